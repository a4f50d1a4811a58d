"""Who did what in a match."""

from collections import Counter
from collections.abc import Iterator, Sequence

from planner.kitchen.engine import Game
from planner.kitchen.layout import FLOOR, Kitchen
from planner.kitchen.state import MOVES, Joint, State
from planner.skills import finished_skill


class Tally:
    """By seat: each skill finished, steps spent `idle` (nothing changed) and steps `blocked` by the other."""

    def __init__(self, kitchen: Kitchen) -> None:
        self._kitchen = kitchen
        self.seats: tuple[Counter[str], Counter[str]] = Counter(), Counter()
        self.deliveries: list[tuple[int, int]] = []  # step and seat

    def count(self, before: State, joint: Joint, after: State) -> None:
        for seat, counts in enumerate(self.seats):
            was, now = before.bodies[seat], after.bodies[seat]
            if skill := finished_skill(self._kitchen, before, after, seat):
                counts[skill] += 1
                if skill == "deliver_soup":
                    self.deliveries.append((after.step, seat))
            elif joint[seat] in MOVES and now.cell == was.cell and self._kitchen.tiles[now.ahead] == FLOOR:
                counts["blocked"] += 1
            elif now == was:
                counts["idle"] += 1


def tallies(kitchen: Kitchen, actions: Sequence[Joint]) -> Iterator[tuple[Game, Tally]]:
    """The same game and tally, at the start and after each action."""
    game, tally = Game(kitchen), Tally(kitchen)
    yield game, tally
    for joint in actions:
        before = game.state
        game.step(joint)
        tally.count(before, joint, game.state)
        yield game, tally


def tally_of(kitchen: Kitchen, actions: Sequence[Joint]) -> Tally:
    *_, (_, tally) = tallies(kitchen, actions)
    return tally
