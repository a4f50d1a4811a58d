"""Celery's broker when there is no Redis: queues in the `serve` process, behind a local socket and a key.

Messages last as long as that process. Whatever must outlast it is in the database, and is sent again.
"""

import contextlib
import secrets
import threading
from collections import defaultdict, deque
from collections.abc import Iterable
from multiprocessing import AuthenticationError
from multiprocessing.connection import Client, Connection, Listener
from queue import Empty
from typing import Any

import orjson
from django.conf import settings
from kombu.transport import virtual

from webapp.home import write_private

CAPACITY = 10_000  # a queue that nobody reads drops its oldest messages
ADDRESS_FILE = "broker.json"


class Queues:
    def __init__(self) -> None:
        self._queues: defaultdict[str, deque[str]] = defaultdict(lambda: deque(maxlen=CAPACITY))
        self._changed = threading.Condition()

    def put(self, queue: str, message: str) -> None:
        with self._changed:
            self._queues[queue].append(message)
            self._changed.notify_all()

    def get(self, queues: list[str], timeout: float) -> tuple[str, str] | None:
        """The next message of the first of these queues that has one."""
        with self._changed:
            queue = self._changed.wait_for(lambda: next(filter(self._queues.get, queues), None), timeout)
            return (queue, self._queues[queue].popleft()) if queue else None

    def size(self, queue: str) -> int:
        return len(self._queues.get(queue, ()))

    def purge(self, queue: str) -> int:
        with self._changed:
            return len(self._queues.pop(queue, ()))


def start_broker() -> Listener:
    key = secrets.token_hex()
    listener, queues = Listener(backlog=64, authkey=key.encode()), Queues()
    write_private(settings.DATA / ADDRESS_FILE, orjson.dumps([listener.address, key]).decode())

    def answer(client: Connection) -> None:
        with client, contextlib.suppress(EOFError, OSError):
            while True:
                verb, *args = orjson.loads(client.recv_bytes())
                result = getattr(queues, verb)(*args)
                if verb != "put":
                    client.send_bytes(orjson.dumps(result))

    def accept() -> None:
        while True:
            try:
                threading.Thread(target=answer, args=[listener.accept()], daemon=True).start()
            except (AuthenticationError, EOFError, ConnectionError):
                continue
            except OSError:  # the listener was closed
                return

    threading.Thread(target=accept, daemon=True, name="broker").start()
    return listener


def connect() -> Connection:
    address, key = orjson.loads((settings.DATA / ADDRESS_FILE).read_bytes())
    return Client(address, authkey=key.encode())


class Channel(virtual.Channel):  # type: ignore[misc]
    do_restore = False

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._broker = connect()

    def _ask(self, *request: object) -> Any:
        self._broker.send_bytes(orjson.dumps(request))
        return orjson.loads(self._broker.recv_bytes())

    def _put(self, queue: str, message: object, **kwargs: object) -> None:
        self._broker.send_bytes(orjson.dumps(["put", queue, orjson.dumps(message).decode()]))

    def _get_many(self, queues: Iterable[str], timeout: float | None = None) -> None:
        found = self._ask("get", sorted(queues), min(timeout or 1, 1))
        if found is None:
            raise Empty
        self.connection._deliver(orjson.loads(found[1]), found[0])

    def _size(self, queue: str) -> int:
        return int(self._ask("size", queue))

    def _purge(self, queue: str) -> int:
        return int(self._ask("purge", queue))

    def close(self) -> None:
        super().close()
        self._broker.close()


class Transport(virtual.Transport):  # type: ignore[misc]
    Channel = Channel
    polling_interval = 0.001  # `_get_many` does the waiting
    connection_errors = (*virtual.Transport.connection_errors, OSError, EOFError)
    driver_type = driver_name = "embedded"
