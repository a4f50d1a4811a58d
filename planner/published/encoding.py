"""The 2019 encoding of a state as (width, height, 20) numbers, given as its non-zero entries."""

from planner.kitchen.layout import COUNTER, DISHES, ONIONS, POT, SERVING, Kitchen
from planner.kitchen.state import MOVES, State

CHANNELS = 20
Entry = tuple[int, int, int, int]  # x, y, channel, value

_FACING = {direction: index for index, direction in enumerate(MOVES)}
_TERRAIN = {POT: 10, COUNTER: 11, ONIONS: 12, DISHES: 13, SERVING: 14}
_POT_ONIONS, _POT_TICKS = 15, 16
_ITEMS = {"soup": 17, "dish": 18, "onion": 19}


def terrain_entries(kitchen: Kitchen) -> list[Entry]:
    return [(x, y, _TERRAIN[tile], 1) for (x, y), tile in kitchen.tiles.items() if tile in _TERRAIN]


def state_entries(state: State, seat: int) -> list[Entry]:
    entries: list[Entry] = []
    for who, body in enumerate((state.bodies[seat], state.bodies[1 - seat])):
        entries += [(*body.cell, who, 1), (*body.cell, 2 + 4 * who + _FACING[body.facing], 1)]
        if body.held:
            entries.append((*body.cell, _ITEMS[body.held], 1))
    # The 2019 library let a held item hide all others of its kind, and the agents were trained on that.
    held = state.bodies[0].held, state.bodies[1].held
    entries += [(*cell, _ITEMS[item], 1) for cell, item in state.counters.items() if item not in held]
    if "soup" not in held:
        for cell, pot in state.pots.items():
            if pot.onions:
                entries.append((*cell, _POT_ONIONS, pot.onions))
            if pot.ticks:
                entries.append((*cell, _POT_TICKS, pot.ticks))
    return entries
