"""One room's open questions, from sending each to hearing its answer or giving up on it."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from planner.decision import Decision, Question
from planner.match import Match
from webapp.rooms.desk import SLOW_SECONDS, Desk

QUICK_SECONDS = 2  # how long a turn-based room waits for an answer that needs no generated text


@dataclass(frozen=True)
class _Sent:
    question: Question
    ticket: int
    deadline: float


class Asking:
    def __init__(self, match: Match, desk: Desk, on_answer: Callable[[], None]) -> None:
        self._match, self._desk, self._on_answer = match, desk, on_answer
        self._sent: dict[int, _Sent] = {}
        self._arrived: list[tuple[Question, Decision | None]] = []

    def send(self, *, can_think: bool) -> None:
        """Send what the chefs have newly asked. With no language model to think, they back up at once."""
        for seat, sent in list(self._sent.items()):
            if self._match.questions.get(seat) is not sent.question:
                self._desk.forget(self._sent.pop(seat).ticket)
        for seat, question in list(self._match.questions.items()):
            if question.slow and not can_think:
                self._arrived.append((question, None))
            elif seat not in self._sent:
                ticket = self._desk.ask(question, partial(self._arrive, question))
                patience = SLOW_SECONDS if question.slow else QUICK_SECONDS
                self._sent[seat] = _Sent(question, ticket, time.monotonic() + patience)

    def settle(self) -> None:
        """Give the chefs the answers that have come, and a backup for each that failed or is overdue."""
        arrived, self._arrived = self._arrived, []
        arrived += [(sent.question, None) for sent in self._sent.values() if sent.deadline < time.monotonic()]
        for question, decision in arrived:
            if self._match.questions.get(question.seat) is question:
                self._match.hear(decision or self._match.chefs[question.seat].backup(question))

    def close(self) -> None:
        for sent in self._sent.values():
            self._desk.forget(sent.ticket)

    def _arrive(self, question: Question, decision: Decision | None) -> None:
        self._arrived.append((question, decision))
        self._on_answer()
