"""Turning anyone's play into decision points, each with its facts and the skill that came next."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from causal.table import Table
from planner.control.floor import FAR, floor_of
from planner.control.partner import Partner
from planner.control.view import View
from planner.facts import FACTS, GROUPS, LAST_SKILLS, facts_of
from planner.kitchen.layout import Kitchen
from planner.kitchen.state import State
from planner.skills import SKILLS, finished_skill
from planner.verifier import faults

IDLING = 6  # steps without moving that count as a choice to wait
# The last skill is a twin of what the hands hold, so an edge from it has to earn more.
COSTS = dict.fromkeys(LAST_SKILLS, 3.0)


class Moment(NamedTuple):
    view: View
    facts: tuple[str, ...]
    faults: dict[str, str]
    deciding: bool  # a skill has ended, or a fact or a verdict has changed


class Row(NamedTuple):
    step: int
    facts: tuple[str, ...]
    skill: str


class Observer:
    """Follows a match from one seat. Chefs and the labeller share it, so they see the same facts."""

    def __init__(self, kitchen: Kitchen, seat: int, steps: int | None = None) -> None:
        self._steps = steps or FAR
        self._floor, self._seat = floor_of(kitchen), seat
        self.partner = Partner(self._floor, 1 - seat)
        self._last_skill: str | None = None
        self._moment: Moment | None = None

    def see(self, state: State) -> Moment:
        before, served = self._moment, False
        if before:
            done = [finished_skill(self._floor.kitchen, before.view.state, state, seat) for seat in (0, 1)]
            self._last_skill = done[self._seat] or self._last_skill
            served = "deliver_soup" in done if any(done) else before.view.served
        self.partner.watch(state)
        view = View(self._floor, state, self.partner, self._last_skill, served, self._steps - state.step)
        facts, invalid = facts_of(view), faults(view)
        deciding = not before or facts != before.facts or invalid.keys() != before.faults.keys()
        self._moment = Moment(view, facts, invalid, deciding)
        return self._moment


def situation(kitchen: Kitchen, state: State, seat: int) -> Moment:
    """The `facts` and `faults` of a state with no past."""
    return Observer(kitchen, seat).see(state)


def rows_of(kitchen: Kitchen, states: Sequence[State], seat: int) -> list[Row]:
    """One seat's decision points. It waited if it stood idle, or if its next skill was not yet possible."""
    upcoming: list[tuple[int, str] | None] = [None] * len(states)
    for index in reversed(range(len(states) - 1)):
        skill = finished_skill(kitchen, states[index], states[index + 1], seat)
        upcoming[index] = (index, skill) if skill else upcoming[index + 1]
    observer, rows = Observer(kitchen, seat, states[-1].step if states else None), []
    for index, state in enumerate(states):
        moment = observer.see(state)
        if not moment.deciding:
            continue
        ahead = states[index : index + IDLING + 1]
        idle = len(ahead) > IDLING and all(later.bodies[seat] == state.bodies[seat] for later in ahead)
        if (next_one := upcoming[index]) is not None:
            end, skill = next_one
            at_pot = skill == "fill_dish_with_soup" and states[end].bodies[seat] == state.bodies[seat]
            waited = skill in moment.faults or (idle and not at_pot)
            rows.append(Row(state.step, moment.facts, "wait" if waited else skill))
        elif idle:
            rows.append(Row(state.step, moment.facts, "wait"))
    return rows


def table_of(rows: Iterable[Row]) -> Table:
    return Table.from_rows(tuple(FACTS), SKILLS, ((row.facts, row.skill) for row in rows), GROUPS, COSTS)
