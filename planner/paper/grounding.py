"""State grounding: a state of the game in plain sentences."""

from collections import Counter

from planner.kitchen.layout import Kitchen
from planner.kitchen.reading import STATIONS
from planner.kitchen.state import COOK_TICKS, Pot, State

HELD = {None: "nothing", "onion": "an onion", "dish": "a dish", "soup": "a soup"}


def ground(kitchen: Kitchen, state: State, seat: int) -> str:
    reach = kitchen.within_reach[seat]
    sentences = [f"Pot {index} {_pot_words(pot)}." for index, pot in enumerate(state.pots.values())]
    if missing := [name for tile, name in STATIONS.items() if reach.isdisjoint(kitchen.cells(tile))]:
        sentences.append(f"I can reach no {' and no '.join(missing)}.")
    if lying := Counter(item for cell, item in state.counters.items() if cell in reach):
        sentences.append(f"On my counters: {', '.join(f'{item} ({lying[item]})' for item in sorted(lying))}.")
    sentences.append(f"My partner holds {HELD[state.bodies[1 - seat].held]}.")
    return " ".join([*sentences, f"I hold {HELD[state.bodies[seat].held]}."])


def _pot_words(pot: Pot) -> str:
    if pot.ready:
        return "has a soup that is ready"
    if pot.cooking:
        return f"is cooking, with {COOK_TICKS - pot.ticks} steps left"
    return ("is empty", "has 1 onion", "has 2 onions")[pot.onions]
