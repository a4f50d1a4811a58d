"""The one loop that plays a match, for live rooms, batches and the command line alike."""

import hashlib
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from planner.chefs.base import Chef, Intent, Seat
from planner.chefs.registry import make_chef
from planner.decision import Decision, Question
from planner.kitchen.engine import Game
from planner.kitchen.layout import Kitchen
from planner.kitchen.state import Action, Joint, State
from planner.llm.errors import ModelUnavailable
from planner.models import Models
from planner.skills import finished_skill
from planner.tally import Tally

PERSON = "human"
MAX_STEPS = 4000
FORCED_STEPS = 25
NONSENSE = 3  # unreadable answers in a row at which a headless match fails


@dataclass(frozen=True)
class Force:
    """A what-if: from `step`, a seat plays this skill until done or invalid, `FORCED_STEPS` at most."""

    step: int
    seat: int
    skill: str


@dataclass(frozen=True)
class Setup:
    kitchen: Kitchen
    chefs: tuple[str, str]  # by seat; `PERSON` is a seat played by keys
    steps: int = 400
    seed: int = 0
    episode: int = 0
    force: Force | None = None
    start: State | None = None  # for recording varied play; stored matches begin at the kitchen's own

    def seat_seed(self, seat: int) -> int:
        """Depends on the seed, seat and episode alone, so results do not depend on batching."""
        return int.from_bytes(hashlib.sha256(f"{self.seed}/{seat}/{self.episode}".encode()).digest()[:8])


@dataclass
class Record:
    """What happened in a match. Its states follow from the actions."""

    actions: list[Joint] = field(default_factory=list)
    decisions: list[Decision] = field(default_factory=list)
    waits: list[float] = field(default_factory=list)  # each decision's milliseconds from question to answer
    intents: list[tuple[Intent | None, Intent | None]] = field(default_factory=list)  # behind each action


class Match:
    """Alternate `hear` (for each of `questions`) and `advance` until it is `over`."""

    def __init__(self, setup: Setup, models: Models, past: Record | None = None) -> None:
        """With `past`, the match carries on from the end of that record."""
        self.setup = setup
        self.game = Game(setup.kitchen, setup.start)
        self.tally = Tally(setup.kitchen)
        self.record = past or Record()
        self.chefs: dict[int, Chef] = {
            seat: make_chef(
                chef, Seat(setup.kitchen, seat, setup.seat_seed(seat), setup.episode, models, setup.steps)
            )
            for seat, chef in enumerate(setup.chefs)
            if chef != PERSON
        }
        self.questions: dict[int, Question] = {}  # by seat, those not yet answered
        self._asked: dict[int, float] = {}
        self._force = setup.force
        self._observe()
        self._relive()

    @property
    def state(self) -> State:
        return self.game.state

    @property
    def score(self) -> int:
        return self.game.score

    @property
    def over(self) -> bool:
        return self.state.step >= self.setup.steps

    def hear(self, decision: Decision) -> bool:
        """Give a chef its answer. Once its step has been played, only a slow question's is still of use."""
        question = self.questions.get(decision.seat)
        if question is None or question.step != decision.step:
            return False
        if decision.step != self.state.step:
            verified = self.chefs[decision.seat].verify(decision)
            decision = replace(verified, step=self.state.step, asked=question.step)
        if (skill := self._forced(decision)) and skill not in question.faults:
            decision = replace(decision, skill=skill, via="forced")
        self._tell(decision)
        self.record.decisions.append(decision)
        self.record.waits.append(round((time.perf_counter() - self._asked[decision.seat]) * 1000, 2))
        return True

    def advance(self, keys: Mapping[int, Action] | None = None) -> None:
        """Play one step: people's keys by seat, and a backup for each open question but a slow one."""
        for seat, question in list(self.questions.items()):
            if not question.slow:
                self.hear(self.chefs[seat].backup(question))
        chefs, keys = self.chefs, keys or {}
        first, second = (
            chefs[seat].act(self.state) if seat in chefs else keys.get(seat, "stay") for seat in (0, 1)
        )
        intents = [chefs[seat].intent() if seat in chefs else None for seat in (0, 1)]
        self.record.actions.append((first, second))
        self.record.intents.append((intents[0], intents[1]))
        before = self.state
        self._step((first, second))
        # A finished skill's goal would otherwise be drawn beside the reason for the next one.
        for seat, intent in enumerate(intents):
            if intent and self.state.bodies[seat].held != before.bodies[seat].held:
                intents[seat] = Intent(guess=intent.guess)
        self.record.intents[-1] = intents[0], intents[1]

    def _forced(self, decision: Decision) -> str | None:
        force = self._force
        if force and force.seat == decision.seat and 0 <= decision.step - force.step < FORCED_STEPS:
            return force.skill
        return None

    def _tell(self, decision: Decision) -> None:
        del self.questions[decision.seat]
        self.chefs[decision.seat].hear(decision)

    def _step(self, joint: Joint) -> None:
        before = self.state
        self.game.step(joint)
        self.tally.count(before, joint, self.state)
        force = self._force
        if (
            force
            and before.step >= force.step
            and finished_skill(self.setup.kitchen, before, self.state, force.seat)
        ):
            self._force = None
        self._observe()

    def _observe(self) -> None:
        self.questions = {
            seat: asked for seat, asked in self.questions.items() if asked.slow and not self.over
        }
        for seat, chef in self.chefs.items():
            if not self.over and (question := chef.observe(self.state)):
                self.questions[seat], self._asked[seat] = question, time.perf_counter()

    def _relive(self) -> None:
        made = {(decision.step, decision.seat): decision for decision in self.record.decisions}
        for joint in [*self.record.actions, None]:
            for seat in list(self.questions):
                if decision := made.get((self.state.step, seat)):
                    self._tell(decision)
            if joint:
                for chef in self.chefs.values():
                    chef.act(self.state)  # so that its dice and memory end up as they were
                self._step(joint)


def play(
    setup: Setup, models: Models, past: Record | None = None, stop: Callable[[], bool] = lambda: False
) -> Match:
    """Play a match to its end or until `stop`, waiting for every model."""
    match = Match(setup, models, past)
    while not match.over and not stop():
        for question in list(match.questions.values()):
            match.hear(decision := models.answer(question))
            if decision.backup == "unreadable":
                _refuse_nonsense(match, question.seat, NONSENSE)
        match.advance()
    for seat in match.chefs if match.over else ():
        _refuse_nonsense(match, seat, 1, latest=False)
    return match


def _refuse_nonsense(match: Match, seat: int, least: int, *, latest: bool = True) -> None:
    """Backups must not pass for the score of a model that talks nonsense, in its latest answers or all."""
    causes = [decision.backup for decision in match.record.decisions if decision.seat == seat]
    if len(causes) >= least and set(causes[-least:] if latest else causes) == {"unreadable"}:
        raise ModelUnavailable(
            f"The language model of {match.setup.chefs[seat]!r} keeps answering without naming a skill. "
            "Use a model that follows instructions, or allow it more tokens."
        )


def replay(kitchen: Kitchen, actions: Sequence[Joint], start: State | None = None) -> Iterator[State]:
    """The starting state, and the state after each action."""
    game = Game(kitchen, start)
    yield game.state
    for joint in actions:
        game.step(joint)
        yield game.state


def pairings(
    kitchen: Kitchen, chefs: tuple[str, str], episodes: int, steps: int, seed: int, *, both_seats: bool
) -> list[Setup]:
    """The matches of two chefs: all episodes in the given seats, then all with the seats swapped."""
    orders = [chefs, (chefs[1], chefs[0])] if both_seats else [chefs]
    return [Setup(kitchen, order, steps, seed, episode) for order in orders for episode in range(episodes)]
