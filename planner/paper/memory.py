"""ProAgent's Memory of past decisions, and its beliefs about the partner."""

import heapq
import re
from collections import deque
from collections.abc import Sequence

from planner.chefs.base import Guess
from planner.paper.method import Entry

REVISIONS = 3  # how many wrong guesses the prompt recalls


def recent(entries: Sequence[Entry], scene: str, k: int) -> list[Entry]:
    return list(entries[max(len(entries) - k, 0) :])


def similar(entries: Sequence[Entry], scene: str, k: int) -> list[Entry]:
    """The k whose scenes share most clauses with this one (by Jaccard's index), oldest first."""
    now = _clauses(scene)

    def likeness(index: int) -> tuple[float, int]:
        then = _clauses(entries[index].scene)
        return len(now & then) / len(now | then), index

    return [entries[index] for index in sorted(heapq.nlargest(k, range(len(entries)), key=likeness))]


def _clauses(scene: str) -> set[str]:
    return set(re.split(r"[.,] ", scene))


RETRIEVALS = {"recent": recent, "similar": similar}


class Beliefs:
    """Belief revision: each guess is held against the skill that the partner finishes next."""

    def __init__(self) -> None:
        self.revisions: deque[str] = deque(maxlen=REVISIONS)
        self._expected: str | None = None
        self._hits = self._checked = 0

    @property
    def guess(self) -> Guess | None:
        return Guess(self._expected, 1.0, self._hits, self._checked) if self._expected else None

    def expect(self, skill: str | None) -> None:
        self._expected = skill

    def witness(self, skill: str) -> None:
        if self._expected is None:
            return
        self._checked += 1
        self._hits += skill == self._expected
        if skill != self._expected:
            self.revisions.append(f"You expected {self._expected} of my partner, who did {skill} instead.")
        self._expected = None
