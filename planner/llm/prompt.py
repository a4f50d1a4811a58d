"""The default profile's prompt: worked examples, then one line that describes the situation."""

import hashlib
import math
from collections.abc import Iterator
from functools import cache
from itertools import combinations, product
from typing import NamedTuple

from planner.kitchen.layout import Kitchen
from planner.kitchen.state import POT_SIZE, Item, State

DEFAULT_MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"
ITEMS: tuple[Item, ...] = ("onion", "dish", "soup")
POT_WORDS = ("needs onions", "is cooking", "is ready")
CUE = "Next:"
# Only a phrase's last word is free to score, so the phrases are short and share their verbs.
PHRASES = {
    "pickup_onion": " get onion",
    "put_onion_in_pot": " cook",
    "pickup_dish": " get dish",
    "fill_dish_with_soup": " fill",
    "deliver_soup": " serve",
    "place_onion_on_counter": " drop onion",
    "place_dish_on_counter": " drop dish",
    "pickup_soup": " get soup",
    "place_soup_on_counter": " drop soup",
    "wait": " wait",
}


class Situation(NamedTuple):
    """All that the language model is told. The held item is last: a small model heeds that most."""

    counters: tuple[Item, ...]  # what lies within this chef's reach
    partner: Item | None
    pots: tuple[str, ...]  # which of `POT_WORDS` are true of some pot
    held: Item | None


@cache
def wording(situation: Situation) -> str:
    counters, partner, pots, held = situation
    return (
        f"Counter: {', '.join(counters) or 'empty'}. Partner holds {partner or 'nothing'}. "
        f"A pot {', a pot '.join(pots)}. I hold {held or 'nothing'}."
    )


def situation_of(kitchen: Kitchen, state: State, seat: int) -> Situation:
    reach = kitchen.within_reach[seat]
    lying = {item for cell, item in state.counters.items() if cell in reach}
    stages = {0 if pot.onions < POT_SIZE else 1 + pot.ready for pot in state.pots.values()}
    return Situation(
        tuple(item for item in ITEMS if item in lying),
        state.bodies[1 - seat].held,
        tuple(POT_WORDS[stage] for stage in sorted(stages)),
        state.bodies[seat].held,
    )


def describe(kitchen: Kitchen, state: State, seat: int) -> str:
    return wording(situation_of(kitchen, state, seat))


NEEDS, COOKING, READY = ((words,) for words in POT_WORDS)
EXAMPLES = (
    (Situation((), None, NEEDS, None), "pickup_onion"),
    (Situation((), "onion", READY, "dish"), "fill_dish_with_soup"),
    (Situation((), None, NEEDS, "onion"), "put_onion_in_pot"),
    (Situation((), "onion", COOKING, None), "pickup_dish"),
    (Situation((), None, NEEDS, "soup"), "deliver_soup"),
    (Situation(("soup",), "onion", NEEDS, None), "pickup_soup"),
    (Situation((), None, READY, "onion"), "place_onion_on_counter"),
    (Situation((), "dish", COOKING, None), "pickup_onion"),
    (Situation((), None, NEEDS, "dish"), "place_dish_on_counter"),
    (Situation((), "dish", COOKING, "onion"), "wait"),
)
INTRO = "Two chefs make onion soup. Three onions cook in a pot, then a chef fills a dish and serves it.\n\n"
PREFIX = INTRO + "".join(f"{wording(seen)} {CUE}{PHRASES[skill]}\n" for seen, skill in EXAMPLES)
_HANDS = (None, *ITEMS)
# A model favours some phrases whatever the situation. Its mean over these is divided out.
CALIBRATION = tuple(
    wording(Situation((), None, pots, held)) for pots in (NEEDS, COOKING, READY) for held in _HANDS
)
_DIGEST = hashlib.sha256(repr((PREFIX, CUE, PHRASES, CALIBRATION)).encode()).hexdigest()[:8]


def cache_name(model: str) -> str:
    """What a model's scores are stored under, so that a changed prompt never reads old scores."""
    return f"{model}@{_DIGEST}"


def situations() -> Iterator[str]:
    """Every possible prompt, the commonest first."""
    counters = [chosen for size in range(4) for chosen in combinations(ITEMS, size)]
    pots = [chosen for size in range(1, 4) for chosen in combinations(POT_WORDS, size)]
    every = map(Situation._make, product(counters, _HANDS, pots, _HANDS))
    return map(wording, sorted(every, key=_commonness, reverse=True))


def _commonness(situation: Situation) -> float:
    return -math.prod((1 + len(situation.counters), len(situation.pots)))
