"""A worker's answers, on a queue that belongs to the process that asked."""

import contextlib
import secrets
from collections.abc import Callable, Iterator
from typing import Any

import orjson
from kombu import Consumer, Queue

from webapp.work.app import app


def reply_address() -> str:
    return f"reply.{secrets.token_hex(8)}"


def reply(address: str, answer: object) -> None:
    with app.producer_or_acquire() as producer:
        producer.publish(
            orjson.dumps(answer),
            routing_key=address,
            content_type="application/json",
            content_encoding="utf-8",
        )


@contextlib.contextmanager
def listening(address: str, hear: Callable[[Any], None]) -> Iterator[Callable[[], None]]:
    """Gives a function that waits up to a second for an answer, and passes it to `hear`."""

    def wait() -> None:
        with contextlib.suppress(TimeoutError):
            connection.drain_events(timeout=1)

    def on_message(message: Any) -> None:
        hear(orjson.loads(message.body))

    with (
        app.connection_for_read() as connection,
        Consumer(connection, [Queue(address)], no_ack=True, on_message=on_message),
    ):
        yield wait
