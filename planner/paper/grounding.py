"""State grounding: a state of the game in plain sentences."""

from collections import Counter

from planner.kitchen.layout import Kitchen
from planner.kitchen.reading import STATIONS
from planner.kitchen.state import COOK_TICKS, Pot, State
from planner.llm.prompt import HAND_WORDS

# Small models copy "I have" from the examples into their analysis, so every hand starts that way.
HANDS = HAND_WORDS | {None: "I have empty hands"}


def ground(kitchen: Kitchen, state: State, seat: int) -> str:
    reach = kitchen.within_reach[seat]
    sentences = [f"Pot {index} {_pot_words(pot)}." for index, pot in enumerate(state.pots.values())]
    if missing := [name for tile, name in STATIONS.items() if reach.isdisjoint(kitchen.cells(tile))]:
        sentences.append(f"I can reach no {' and no '.join(missing)}.")
    if lying := Counter(item for cell, item in state.counters.items() if cell in reach):
        sentences.append(f"On my counters: {', '.join(f'{item} ({lying[item]})' for item in sorted(lying))}.")
    partner = f"Partner holds: {state.bodies[1 - seat].held or 'nothing'}."
    return " ".join([partner, *sentences, f"{HANDS[state.bodies[seat].held]}."])


def _pot_words(pot: Pot) -> str:
    if pot.ready:
        return "has a soup that is ready"
    if pot.cooking:
        return f"is cooking, with {COOK_TICKS - pot.ticks} steps left"
    return ("is empty", "has 1 onion", "has 2 onions")[pot.onions]
