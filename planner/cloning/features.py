"""What a proxy sees: a few dozen categories, each with one value, in any kitchen."""

from bisect import bisect_right
from collections import deque
from functools import lru_cache

from planner.kitchen.layout import COUNTER, DISHES, FLOOR, ONIONS, POT, SERVING, Kitchen
from planner.kitchen.state import ACTIONS, MOVES, POT_SIZE, Action, Body, Cell, Direction, Pot, State

Category = tuple[int, int]  # its value, and how many values it can take
Way = tuple[int, int]  # the key presses until a target is faced, and the first one's index in ACTIONS

HELD = {None: 0, "onion": 1, "dish": 2, "soup": 3}
FACING = {direction: index for index, direction in enumerate(MOVES)}
TILES = {tile: len(HELD) + index for index, tile in enumerate((FLOOR, ONIONS, DISHES, SERVING, POT))}
TICK_BANDS = (8, 14, 18, 20)
DISTANCE_BANDS = (1, 2, 3, 5, 8, 100)
STILL_BANDS = (1, 2, 3, 4, 6, 10, 20)
POT_STAGES = POT_SIZE + len(TICK_BANDS) + 1
STAY, INTERACT = ACTIONS.index("stay"), ACTIONS.index("interact")
NO_WAY = (1000, STAY)
NEAR = 2  # how far off the partner's exact place is told


class Motion:
    """A chef's recent key presses, as far as they show in the states."""

    def __init__(self) -> None:
        self.body: Body | None = None
        self.keys = deque([STAY] * 3, maxlen=3)  # the latest first
        self.still = 0  # steps since its place, facing or hands changed

    def see(self, body: Body) -> None:
        before, self.body = self.body or body, body
        key: Action = "stay" if body == before else "interact" if body.held != before.held else body.facing
        self.keys.appendleft(ACTIONS.index(key))
        self.still = self.still + 1 if key == "stay" else 0


class Watcher:
    """Shown every state of a game in order, it gives one seat's features of each."""

    def __init__(self, kitchen: Kitchen, seat: int) -> None:
        self._kitchen, self._seat = kitchen, seat
        self._floor = {cell: index for index, cell in enumerate(kitchen.cells(FLOOR))}
        self._stations = {tile: kitchen.cells(tile) for tile in (ONIONS, DISHES, SERVING)}
        shared = kitchen.within_reach[0] & kitchen.within_reach[1]
        self._shared = [cell for cell in kitchen.cells(COUNTER) if cell in shared]
        self.own, self._partner = Motion(), Motion()

    @property
    def size(self) -> int:
        """How many features there are, of which each state has a few."""
        return sum(size for _, size in self._categories(self._kitchen.start))

    def see(self, state: State) -> None:
        self.own.see(state.bodies[self._seat])
        self._partner.see(state.bodies[1 - self._seat])

    def features(self, state: State) -> list[int]:
        """The numbers of the features that hold in the state last seen."""
        features, start = [], 0
        for value, size in self._categories(state):
            features.append(start + value)
            start += size
        return features

    def _categories(self, state: State) -> list[Category]:
        own, partner = state.bodies[self._seat], state.bodies[1 - self._seat]
        held = HELD[own.held], len(HELD)
        dx, dy = (max(-NEAR, min(NEAR, partner.cell[i] - own.cell[i])) + NEAR for i in (0, 1))
        categories = [
            _both(held, (HELD[partner.held], len(HELD))),
            _both(held, (self._floor[own.cell], len(self._floor))),
            _both(held, self._ahead(state, own)),
            _both((dx, 2 * NEAR + 1), (dy, 2 * NEAR + 1)),
            *((_stage(pot), POT_STAGES) for pot in state.pots.values()),
        ]
        for body, motion in ((own, self.own), (partner, self._partner)):
            categories += [
                (self._floor[body.cell], len(self._floor)),
                (FACING[body.facing], len(FACING)),
                (bisect_right(STILL_BANDS, motion.still), len(STILL_BANDS) + 1),
                *((key, len(ACTIONS)) for key in motion.keys),
            ]
        ways = _ways(self._kitchen, own.cell, own.facing)
        for cells in self._targets(state):
            distance, key = min((ways.get(cell, NO_WAY) for cell in cells), default=NO_WAY)
            categories += [
                _both(held, (key, len(ACTIONS))),
                (bisect_right(DISTANCE_BANDS, distance), len(DISTANCE_BANDS) + 1),
            ]
        return categories

    def _ahead(self, state: State, body: Body) -> Category:
        cell = body.ahead
        if (tile := self._kitchen.tiles[cell]) == COUNTER:
            value = HELD[state.counters.get(cell)]
        else:
            value = TILES[tile] + (_stage(state.pots[cell]) if tile == POT else 0)
        return value, TILES[POT] + POT_STAGES

    def _targets(self, state: State) -> list[list[Cell]]:
        """The places that a chef may be heading for, by kind."""
        lying: dict[str, list[Cell]] = {"onion": [], "dish": [], "soup": []}
        for cell, item in state.counters.items():
            lying[item].append(cell)
        pots = state.pots.items()
        return [
            *(list(cells) for cells in self._stations.values()),
            *lying.values(),
            [cell for cell, pot in pots if pot.onions == 0],
            [cell for cell, pot in pots if 0 < pot.onions < POT_SIZE],
            [cell for cell, pot in pots if pot.cooking],
            [cell for cell, pot in pots if pot.ready],
            [cell for cell in self._shared if cell not in state.counters],
        ]


def _both(first: Category, second: Category) -> Category:
    return first[0] * second[1] + second[0], first[1] * second[1]


def _stage(pot: Pot) -> int:
    return pot.onions + bisect_right(TICK_BANDS, pot.ticks)


@lru_cache(maxsize=2048)
def _ways(kitchen: Kitchen, cell: Cell, facing: Direction) -> dict[Cell, Way]:
    """The shortest way to face each counter and station, were the partner not there."""
    start = Body(cell, facing)
    found, queue = {start: (0, INTERACT)}, deque([start])
    ways: dict[Cell, Way] = {}
    while queue:
        body = queue.popleft()
        ways.setdefault(body.ahead, found[body])
        distance, first = found[body]
        for key, direction in enumerate(MOVES):
            turned = Body(body.cell, direction)
            moved = Body(turned.ahead, direction) if kitchen.tiles[turned.ahead] == FLOOR else turned
            if moved not in found:
                found[moved] = distance + 1, first if distance else key
                queue.append(moved)
    return ways
