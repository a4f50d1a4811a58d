"""The interface of every chef."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from planner.decision import Decision, Question
from planner.kitchen.layout import Kitchen
from planner.kitchen.state import Action, Cell, State

if TYPE_CHECKING:
    from planner.models import Models


@dataclass(frozen=True)
class Seat:
    """What a chef is given when it sits down."""

    kitchen: Kitchen
    index: int
    seed: int  # all of the chef's randomness comes from this
    episode: int
    models: "Models"
    steps: int | None = None  # the length of the match, where it is known


@dataclass(frozen=True)
class Guess:
    """What a chef believes its partner will finish next, and how its guesses have fared."""

    skill: str
    confidence: float
    hits: int
    checked: int


@dataclass(frozen=True)
class Intent:
    """Where a chef is going, for the room to draw."""

    goal: Cell | None = None
    route: tuple[Cell, ...] = ()
    guess: Guess | None = None


class Chef:
    """At each step a chef observes the state, hears the answer if it asked a question, and acts.

    Asking is apart from acting so that a live room can have the question answered in another
    process between two ticks. When a match is resumed, a chef lives through its past again, with the
    stored actions played in place of its own.
    """

    may_block = False  # true of code from elsewhere, which a live room runs on a thread of its own

    def observe(self, state: State) -> Question | None:
        return None

    def hear(self, decision: Decision) -> None:
        """Take the answer to the question that `observe` returned."""

    def backup(self, question: Question) -> Decision:
        """Answer one's own question at once, because the answer from elsewhere is late."""
        raise NotImplementedError

    def verify(self, decision: Decision) -> Decision:
        """Check the answer to a slow question against the state now, and replace it if it no longer fits."""
        return decision

    def act(self, state: State) -> Action:
        raise NotImplementedError

    def intent(self) -> Intent | None:
        """The plan behind the last action."""
        return None
