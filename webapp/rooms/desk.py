"""Rooms' questions go to the workers, and the answers come back, with no room ever waiting."""

import asyncio
import itertools
import logging
import threading
import time
from collections.abc import Callable
from queue import SimpleQueue
from typing import Any

from planner.decision import Decision, Question
from webapp.work.app import send
from webapp.work.replies import listening, reply_address

Hear = Callable[[Decision | None], None]  # None: the worker could not answer
SLOW_SECONDS = 180  # the longest that a room waits for generated text
GATHER_SECONDS = 0.012
log = logging.getLogger(__name__)


class Desk:
    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._address = reply_address()
        self._outgoing: SimpleQueue[tuple[int, Question]] = SimpleQueue()
        self._tickets = itertools.count()
        self._open: dict[int, Hear] = {}
        for job in (self._send, self._listen):
            threading.Thread(target=job, daemon=True, name="desk").start()

    def ask(self, question: Question, hear: Hear) -> int:
        """Returns a ticket, to `forget` once the answer is of no more use."""
        ticket = next(self._tickets)
        self._open[ticket] = hear
        self._outgoing.put((ticket, question))
        return ticket

    def forget(self, ticket: int) -> None:
        self._open.pop(ticket, None)

    def _send(self) -> None:
        while True:
            waiting = [self._outgoing.get()]
            waiting += [self._outgoing.get() for _ in range(self._outgoing.qsize())]
            quick = []
            for ticket, question in waiting:
                if not question.slow:
                    quick.append((ticket, vars(question)))
                else:
                    send(
                        "think_for_room",
                        self._address,
                        ticket,
                        vars(question),
                        queue="llm",
                        expires=SLOW_SECONDS,
                    )
            if quick := [asked for asked in quick if asked[0] in self._open]:
                send("decide", self._address, quick, queue="live", expires=2)
            # A task costs far more than a decision, so in a busy process many rooms share each one.
            time.sleep(GATHER_SECONDS)

    def _listen(self) -> None:
        def hand_over(answers: list[Any]) -> None:
            self._loop.call_soon_threadsafe(self._deliver, answers)

        while not self._loop.is_closed():
            try:
                with listening(self._address, hand_over) as wait:
                    while not self._loop.is_closed():
                        wait()
            except Exception as error:  # the transports share no base class for a lost connection
                log.info("The broker is away, and agents play backups: %s", error)
                time.sleep(0.5)

    def _deliver(self, answers: list[tuple[int, dict[str, Any] | None]]) -> None:
        for ticket, answer in answers:
            if hear := self._open.pop(ticket, None):
                hear(Decision.from_json(answer) if answer else None)
