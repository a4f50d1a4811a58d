"""The paper's factorisation of states and actions (Tables A7 and A8)."""

from functools import partial

from planner.control.view import View
from planner.facts import FACTS, Fact
from planner.kitchen.layout import POT, Kitchen
from planner.kitchen.reading import MAX_POTS
from planner.kitchen.state import Pot, State
from planner.skills import SKILLS, finished_skill

PAPER_SKILLS = SKILLS[:7]  # each is also a fact: that it was the last one finished
HANDS = {None: "empty_hand", "onion": "hold_onion", "dish": "hold_dish", "soup": "dish_with_soup"}
# Each stage of a pot: its name, its column's header, and the words for when it holds and when not.
STAGES = (
    ("pot0", "empty", "is empty", "is not empty"),
    ("pot1", "1 onion", "has one onion", "does not have just one onion"),
    ("pot2", "2 onions", "has two onions", "does not have just two onions"),
    ("pot3", "cooking", "is cooking", "is not cooking"),
    ("pot_finished", "ready", "is ready", "is not ready"),
)


def _stage(pot: Pot) -> int:
    return pot.onions + pot.ready


def _pot_fact(stage: int, pot: int, pots: int) -> str:
    return STAGES[stage][0] + (f"_{pot}" if pots > 1 else "")


def _is_at(stage: int, pot: int, view: View) -> bool:
    return [_stage(found) for found in view.state.pots.values()][pot : pot + 1] == [stage]


# Every fact that either profile uses, for whatever puts facts into words.
KNOWN_FACTS = FACTS | {
    f"{name}_{pot}": Fact(
        f"pot {pot} {words}", f"pot {pot} {unless}", short, f"Pot {pot}", "pots", partial(_is_at, stage, pot)
    )
    for pot in range(MAX_POTS)
    for stage, (name, short, words, unless) in enumerate(STAGES)
}


def fact_groups(kitchen: Kitchen) -> list[tuple[str, ...]]:
    """All the columns in the tables' order, in groups of which at most one holds."""
    pots = len(kitchen.cells(POT))
    mine, yours = (tuple(hand + who for hand in HANDS.values()) for who in "12")
    stages = [tuple(_pot_fact(stage, pot, pots) for stage in range(len(STAGES))) for pot in range(pots)]
    return [mine, *stages, ("goal_delivered",), PAPER_SKILLS, yours]


class Tracker:
    """Follows a match from one seat, a state at a time (B.2.3)."""

    def __init__(self, kitchen: Kitchen, seat: int) -> None:
        self._kitchen, self._seat = kitchen, seat
        self._state: State | None = None
        self._delivered = False
        self.last_skill: str | None = None
        self.mine: str | None = None  # what this chef finished in the step that led here
        self.partners: str | None = None

    def see(self, state: State) -> tuple[str, ...]:
        """The facts that hold."""
        seats = self._seat, 1 - self._seat
        if before := self._state:
            self.mine, self.partners = (finished_skill(self._kitchen, before, state, seat) for seat in seats)
        self._state = state
        if self.mine in PAPER_SKILLS:
            self.last_skill = self.mine
        if self.mine or self.partners:
            self._delivered = "deliver_soup" in (self.mine, self.partners)
        me, you = (HANDS[state.bodies[seat].held] for seat in seats)
        pots = [
            _pot_fact(_stage(pot), index, len(state.pots)) for index, pot in enumerate(state.pots.values())
        ]
        facts = f"{me}1", *pots, self._delivered and "goal_delivered", self.last_skill, f"{you}2"
        return tuple(fact for fact in facts if fact)
