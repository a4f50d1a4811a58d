"""The default profile's prompt: worked examples, then one line that describes the situation."""

import hashlib
import math
import operator
from collections.abc import Iterator
from functools import cache
from itertools import combinations, product
from typing import NamedTuple

from planner.kitchen.layout import Kitchen
from planner.kitchen.state import POT_SIZE, Item, State
from planner.llm.sources import DEFAULT_MODEL as DEFAULT_MODEL
from planner.llm.sources import source_of
from planner.skills import SKILL_WORDS

ITEMS: tuple[Item, ...] = ("onion", "dish", "soup")
POT_WORDS = ("a pot needs onions", "soup is cooking", "soup is ready")
HAND_WORDS = {
    None: "My hands are empty",
    "onion": "I have an onion",
    "dish": "I have a clean dish",
    "soup": "I have hot soup",
}
CUE = "So I"
# Only a phrase's last word is free to score, so the phrases are short and share their verbs.
PHRASES = {
    "pickup_onion": " fetch onions",
    "put_onion_in_pot": " add",
    "pickup_dish": " fetch dishes",
    "fill_dish_with_soup": " fill",
    "deliver_soup": " serve",
    "place_onion_on_counter": " discard the onion",
    "place_dish_on_counter": " discard the dish",
    "pickup_soup": " fetch soup",
    "place_soup_on_counter": " discard the soup",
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
        f"Counter: {', '.join(counters) or 'empty'}. Partner: {partner or 'nothing'}. "
        f"{' and '.join(pots).capitalize()}. {HAND_WORDS[held]}."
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
# Their order matters to a small model. This one was picked from seven by agreement with the expert.
EXAMPLES = (
    (Situation((), "dish", NEEDS + COOKING, None), "pickup_onion"),
    (Situation((), None, READY, "onion"), "place_onion_on_counter"),
    (Situation((), "onion", COOKING, "dish"), "fill_dish_with_soup"),
    (Situation((), None, NEEDS, "dish"), "place_dish_on_counter"),
    (Situation(("onion", "dish"), None, NEEDS + COOKING, None), "pickup_dish"),
    (Situation(("onion",), "onion", NEEDS, "onion"), "put_onion_in_pot"),
    (Situation(("onion",), None, NEEDS + COOKING, "dish"), "fill_dish_with_soup"),
    (Situation((), None, NEEDS, None), "pickup_onion"),
    (Situation((), "onion", COOKING, None), "pickup_dish"),
    (Situation((), "dish", COOKING, "onion"), "wait"),
    (Situation(("onion",), "soup", NEEDS, None), "pickup_onion"),
    (Situation((), None, NEEDS, "soup"), "deliver_soup"),
    (Situation(("onion",), "dish", NEEDS + COOKING, "onion"), "put_onion_in_pot"),
    (Situation(("dish",), "onion", NEEDS + COOKING, "soup"), "deliver_soup"),
    (Situation((), None, READY, None), "pickup_dish"),
    (Situation(("soup",), "onion", NEEDS, None), "pickup_soup"),
    (Situation(("dish",), None, NEEDS + READY, None), "pickup_dish"),
    (Situation(("onion",), "onion", NEEDS, None), "pickup_onion"),
    (Situation((), None, NEEDS, "onion"), "put_onion_in_pot"),
    (Situation((), "onion", READY, "dish"), "fill_dish_with_soup"),
)
INTRO = "Two chefs make onion soup. Three onions cook in a pot, then a chef fills a dish and serves it.\n\n"
PREFIX = INTRO + "".join(f"{wording(seen)} {CUE}{PHRASES[skill]}.\n" for seen, skill in EXAMPLES)
# The same for a chat server: a multiple choice, with the examples as turns.
LETTERS = dict(zip(PHRASES, "ABCDEFGHIJ", strict=True))
_MENU = "".join(f"{letter}. {SKILL_WORDS[skill]}\n" for skill, letter in LETTERS.items())
_TURNS = [turn for seen, skill in EXAMPLES for turn in (wording(seen), LETTERS[skill])]
QUIZ = (f"{INTRO}What should I do next? Answer with one letter.\n{_MENU}\n{_TURNS[0]}", *_TURNS[1:])
_HANDS = (None, *ITEMS)
# A model favours some phrases whatever the situation. Its mean over these is divided out, in part:
# dividing by all of it lifts the rare skills too far.
CALIBRATION_POWER = 0.5
CALIBRATION = tuple(
    wording(Situation((), None, pots, held)) for pots in (NEEDS, COOKING, READY) for held in _HANDS
)
_COUNTER_ODDS = {"onion": 0.7, "dish": 0.2, "soup": 0.03}
_HAND_SHARES = {None: 43, "onion": 33, "dish": 17, "soup": 7}
_POT_SHARES = {
    NEEDS: 47,
    NEEDS + COOKING: 30,
    COOKING: 9,
    NEEDS + READY: 8,
    READY: 4,
    COOKING + READY: 2,
    POT_WORDS: 0.5,
}


def cache_name(model: str) -> str:
    """What a model's scores are stored under, so that a changed prompt never reads old scores."""
    source = source_of(model)
    return f"{source.model}@{_digest(source.url)}"


@cache
def _digest(url: str) -> str:
    asked = (url, QUIZ) if url else (PREFIX, CUE, PHRASES, CALIBRATION, CALIBRATION_POWER)
    return hashlib.sha256(repr(asked).encode()).hexdigest()[:8]


def situations() -> Iterator[str]:
    """Every possible prompt, the commonest first."""
    return iter(_by_prompt())


def likely_next(prompt: str) -> Iterator[str]:
    """The prompts that differ from this one in one part, the commonest first."""
    if now := _by_prompt().get(prompt):
        for other, situation in _by_prompt().items():
            if sum(map(operator.ne, now, situation)) == 1:
                yield other


@cache
def _by_prompt() -> dict[str, Situation]:
    counters = [chosen for size in range(4) for chosen in combinations(ITEMS, size)]
    every = map(Situation._make, product(counters, _HANDS, _POT_SHARES, _HANDS))
    return {wording(seen): seen for seen in sorted(every, key=_commonness, reverse=True)}


def _commonness(situation: Situation) -> float:
    """A rough product of how often each part was seen, in play with people, proxies and the expert."""
    counters, partner, pots, held = situation
    lying = math.prod(_COUNTER_ODDS[item] for item in counters)
    return lying * _HAND_SHARES[partner] * _POT_SHARES[pots] * _HAND_SHARES[held]
