"""The yes/no statements that the causal model sees, said by the agent ("I") to its partner ("you")."""

from collections.abc import Callable
from dataclasses import dataclass

from planner.control.view import View
from planner.kitchen.layout import ONIONS, SERVING
from planner.kitchen.state import Item

Test = Callable[[View], object]


@dataclass(frozen=True)
class Fact:
    words: str
    unless: str  # the same for when it is false
    short: str
    topic: str
    where: str  # what to light up in the kitchen: "me", "partner", "pots", "counters" or ""
    test: Test


def _topic(topic: str, where: str, **facts: tuple[str, str, str, Test]) -> dict[str, Fact]:
    return {
        name: Fact(words, unless, short, topic, where, test)
        for name, (short, words, unless, test) in facts.items()
    }


def _mine(item: Item | None) -> Test:
    return lambda view: view.me.held == item


def _yours(item: Item | None) -> Test:
    return lambda view: view.you.held == item


def _lying(item: Item, some: str) -> tuple[str, str, str, Test]:
    return item, f"{some} lies on a counter", f"no {item} lies on a counter", lambda view: view.for_me(item)


def _last(skill: str, short: str, did: str) -> tuple[str, str, str, Test]:
    return short, f"I have just {did}", f"I have not just {did}", lambda view: view.last_skill == skill


# Each is: the column's header, the words when it holds, the words when it does not, and the test.
# fmt: off
FACTS: dict[str, Fact] = {
    **_topic(
        "Me", "me",
        empty_hand1=("empty hands", "my hands are empty", "my hands are full", _mine(None)),
        hold_onion1=("onion", "I hold an onion", "I hold no onion", _mine("onion")),
        hold_dish1=("dish", "I hold a dish", "I hold no dish", _mine("dish")),
        dish_with_soup1=("soup", "I hold a soup", "I hold no soup", _mine("soup")),
        reach_pot1=("reach a pot", "I can reach a pot", "I cannot reach a pot", lambda v: v.side.pots),
        reach_onion1=(
            "reach an onion", "I can reach an onion", "I cannot reach an onion", lambda v: v.sources("onion"),
        ),
        reach_dish1=(
            "reach a dish", "I can reach a dish", "I cannot reach a dish", lambda v: v.sources("dish"),
        ),
        reach_serving1=(
            "can serve", "I have a serving spot", "I have no serving spot",
            lambda v: v.home.stations[SERVING],
        ),
        serving_blocked1=(
            "serving blocked", "you stand between me and serving", "you are not keeping me from serving",
            lambda v: v.home.stations[SERVING] and not v.side.stations[SERVING],
        ),
        onion_quicker=(
            "onion is quicker", "I can bring an onion sooner than a dish",
            "an onion is no quicker to bring than a dish", lambda v: v.onion_quicker,
        ),
    ),
    **_topic(
        "You", "partner",
        empty_hand2=("empty hands", "your hands are empty", "your hands are full", _yours(None)),
        hold_onion2=("onion", "you hold an onion", "you hold no onion", _yours("onion")),
        hold_dish2=("dish", "you hold a dish", "you hold no dish", _yours("dish")),
        dish_with_soup2=("soup", "you hold a soup", "you hold no soup", _yours("soup")),
        reach_serving2=(
            "can serve", "you have a serving spot", "you have no serving spot",
            lambda v: v.yours.stations[SERVING],
        ),
        handy_onions2=(
            "handier onions", "your onions are nearer the pots than mine",
            "your onions are no nearer the pots than mine", lambda v: v.handier(ONIONS),
        ),
        handy_serving2=(
            "handier serving", "your serving spot is nearer the pots than mine",
            "your serving spot is no nearer the pots than mine", lambda v: v.handier(SERVING),
        ),
        lacks_onion2=(
            "short of onions", "you are short of onions", "you are not short of onions",
            lambda v: v.shortfall("onion") > 0,
        ),
        lacks_dish2=(
            "short of dishes", "you are short of dishes", "you are not short of dishes",
            lambda v: v.shortfall("dish") > 0,
        ),
    ),
    **_topic(
        "I think you", "partner",
        heading_onion2=(
            "go for an onion", "you seem to be going for an onion",
            "you do not seem to be going for an onion", lambda v: v.heading("pickup_onion"),
        ),
        heading_dish2=(
            "go for a dish", "you seem to be going for a dish", "you do not seem to be going for a dish",
            lambda v: v.heading("pickup_dish"),
        ),
        serves2=(
            "do the serving", "you have taken on the serving", "you have not taken on the serving",
            lambda v: v.partner.serves,
        ),
        idle2=("have stopped", "you seem to have stopped", "you are at work", lambda v: v.idle),
    ),
    **_topic(
        "Pots", "pots",
        pot0=("empty", "a pot is empty", "no pot is empty", lambda v: 0 in v.levels),
        pot1=("1 onion", "a pot has one onion", "no pot has just one onion", lambda v: 1 in v.levels),
        pot2=("2 onions", "a pot has two onions", "no pot has just two onions", lambda v: 2 in v.levels),
        pot3=(
            "cooking", "a pot is cooking", "no pot is cooking",
            lambda v: any(pot.cooking for pot in v.state.pots.values()),
        ),
        pot_finished=(
            "ready", "a soup is ready", "no soup is ready",
            lambda v: any(pot.ready for pot in v.state.pots.values()),
        ),
        pot_short=(
            "short of onions", "a pot is short of onions", "no pot within my reach is short of onions",
            lambda v: v.my_pots,
        ),
        soup_unclaimed=(
            "no dish coming", "a soup has no dish coming from you", "no soup is left without a dish",
            lambda v: v.my_soups,
        ),
        soup_soon=(
            "ready soon", "a soup will be ready when I get there", "no unclaimed soup is nearly ready",
            lambda v: v.spare_time < 0,
        ),
        soup_far=(
            "time to spare", "there is time to spare before the next soup", "a soup is due before long",
            lambda v: v.spare_time > 3,
        ),
        time_short=(
            "time is short", "it is too late to cook another soup", "there is time for another soup",
            lambda v: v.time_short,
        ),
        goal_delivered=(
            "just served", "a soup has just been served", "no soup has just been served", lambda v: v.served,
        ),
    ),
    **_topic(
        "Counters", "counters",
        onion_on_counter=_lying("onion", "an onion"),
        dish_on_counter=_lying("dish", "a dish"),
        soup_on_counter=_lying("soup", "a soup"),
        onions_enough=(
            "enough onions", "enough onions are at hand to fill the pots",
            "the pots need more onions than are at hand", lambda v: v.onions_enough,
        ),
        item_passed=(
            "waits for you", "what I passed still waits for you", "nothing that I passed waits for you",
            lambda v: v.passed("onion") or v.passed("dish"),
        ),
        counters_full=(
            "none to share", "the counters between us are full", "the counters between us are not full",
            lambda v: v.floor.hatches and not v.free_hatches,
        ),
        counter_shortcut=(
            "shortcut", "a free counter is a shortcut to the pots", "no counter is a shortcut to the pots",
            lambda v: v.at_shortcut,
        ),
    ),
    **_topic(
        "Last skill", "me",
        pickup_onion=_last("pickup_onion", "took onion", "picked up an onion"),
        put_onion_in_pot=_last("put_onion_in_pot", "potted onion", "put an onion in a pot"),
        pickup_dish=_last("pickup_dish", "took dish", "picked up a dish"),
        fill_dish_with_soup=_last("fill_dish_with_soup", "filled dish", "filled a dish"),
        deliver_soup=_last("deliver_soup", "served", "served a soup"),
        place_onion_on_counter=_last("place_onion_on_counter", "set onion down", "set an onion down"),
        place_dish_on_counter=_last("place_dish_on_counter", "set dish down", "set a dish down"),
    ),
}
# fmt: on
LAST_SKILLS = tuple(name for name, fact in FACTS.items() if fact.topic == "Last skill")
GROUPS = (
    ("empty_hand1", "hold_onion1", "hold_dish1", "dish_with_soup1"),
    ("empty_hand2", "hold_onion2", "hold_dish2", "dish_with_soup2"),
    ("heading_onion2", "heading_dish2", "idle2"),
    ("soup_soon", "soup_far"),
    LAST_SKILLS,
)
_TESTS = [(name, fact.test) for name, fact in FACTS.items()]


def facts_of(view: View) -> tuple[str, ...]:
    """The names of those that hold, in display order."""
    return tuple([name for name, test in _TESTS if test(view)])
