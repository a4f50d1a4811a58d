"""Decision points from played games: a table to learn from, and a few moments to show in the kitchen."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from causal.table import Table
from planner.kitchen.layout import Kitchen
from planner.kitchen.state import Body, Pot, State
from planner.labelling import Row, rows_of
from webapp.rooms.wire import frame

EXAMPLES = 3  # for each cell of the matrix
MAX_MOMENTS = 400
CLIP_STEPS = 14
Moment = dict[str, Any]  # `facts` and `skill`; from a kitchen, also `seat` and the clip's `frames`


class Seen(NamedTuple):
    row: Row
    seat: int
    states: Sequence[State]  # the whole game's, by step

    @property
    def state(self) -> State:
        return self.states[self.row.step]


def decisions_in(kitchen: Kitchen, states: Sequence[State], seats: Iterable[int] = (0, 1)) -> list[Seen]:
    return [Seen(row, seat, states) for seat in seats for row in rows_of(kitchen, states, seat)]


def played_moments(every: Sequence[Seen]) -> list[Moment]:
    # A scripted chef comes back to the very same spot, and three copies would be one example.
    seen = list({(one.seat, one.row.facts, one.row.skill, one.state.bodies): one for one in every}.values())
    picked = [seen[index] for index in _covering([(one.row.facts, one.row.skill) for one in seen])]
    return [
        {"facts": one.row.facts, "skill": one.row.skill, "seat": one.seat, "frames": list(_clip(one))}
        for one in picked
    ]


def table_moments(table: Table) -> list[Moment]:
    """For rows that came with no game."""
    few = table.sample(5000)
    rows = [(tuple(sorted(few.holding(row), key=few.column)), few.actions[a]) for row, a in enumerate(few.y)]
    return [{"facts": rows[index][0], "skill": rows[index][1]} for index in _covering(rows)]


def _covering(rows: Sequence[tuple[Sequence[str], str]]) -> list[int]:
    """A few rows, among which each fact is followed by each skill a few times if it ever is."""
    shown: Counter[tuple[str, str]] = Counter()
    picked = []
    for index in random.Random(0).sample(range(len(rows)), len(rows)):
        facts, skill = rows[index]
        cells = [(fact, skill) for fact in ("", *facts)]
        if any(shown[cell] < EXAMPLES for cell in cells):
            shown.update(cells)
            picked.append(index)
    return picked[:MAX_MOMENTS]


def _clip(seen: Seen) -> Iterator[dict[str, Any]]:
    """From the decision until the chef's hands change."""
    for state in seen.states[seen.row.step : seen.row.step + CLIP_STEPS]:
        yield frame(state, 0, ())
        if state.bodies[seen.seat].held != seen.state.bodies[seen.seat].held:
            return


def state_of(shown: dict[str, Any]) -> State:
    """The state behind a frame."""
    first, second = (Body((x, y), facing, held) for x, y, facing, held in shown["bodies"])
    pots = {(x, y): Pot(onions, ticks) for x, y, onions, ticks in shown["pots"]}
    return State(shown["step"], (first, second), pots, {(x, y): item for x, y, item in shown["counters"]})
