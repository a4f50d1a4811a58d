"""The scripted teacher. It reads only the facts, so the causal model can learn all that it knows."""

from collections.abc import Collection, Iterator

from planner.chefs.skilled import Skilled
from planner.control.view import X
from planner.labelling import Moment


class Expert(Skilled):
    def choose(self, moment: Moment) -> None:
        self.skill = advise(moment)


def advise(moment: Moment) -> str:
    """The first of its wishes that is valid."""
    facts = frozenset(moment.facts)
    wishes = next(wishes for fact, wishes in _BY_HAND.items() if fact in facts)
    return next((skill for skill in wishes(facts) if skill not in moment.faults), "wait")


def _empty_handed(facts: Collection[str]) -> Iterator[str]:
    if "soup_on_counter" in facts and ("reach_serving1" in facts or "counters_full" not in facts):
        yield "pickup_soup"
    if "counters_full" in facts and _soup_coming(facts):
        yield from ("pickup_onion", "pickup_dish")
    if "time_short" in facts and ("soup_unclaimed" in facts or "lacks_dish2" in facts):
        yield "pickup_dish"
    helped = [
        True,
        False,
        "handy_onions2" in facts,
        "idle2" not in facts
        and (
            "handy_onions2" in facts
            or ("handy_serving2" not in facts and ("hold_onion2" in facts or "heading_onion2" in facts))
        ),
        "handy_serving2" not in facts,
    ][X.get("h", 4)]
    if "soup_unclaimed" in facts and (("soup_soon" in facts and helped) or "pot_short" not in facts):
        yield "pickup_dish"
    if "lacks_dish2" in facts:
        yield "pickup_dish"
    if "pot_short" in facts or (
        "lacks_onion2" in facts
        and "onion_passed" not in facts
        and not (
            X.get("one")
            and "reach_pot1" not in facts
            and ("pot3" in facts or "pot_finished" in facts)
            and "hold_dish2" not in facts
        )
    ):
        yield "pickup_onion"
    if X.get("busy") and "reach_pot1" not in facts and "idle2" in facts and "onion_on_counter" not in facts:
        yield "pickup_onion"
    if "reach_pot1" in facts and (
        "soup_unclaimed" not in facts or ("counters_full" in facts and "onion_on_counter" in facts)
    ):
        yield "pickup_onion"
    if "soup_unclaimed" in facts or ("counters_full" in facts and "dish_on_counter" in facts):
        yield "pickup_dish"


def _with_onion(facts: Collection[str]) -> Iterator[str]:
    if _soup_coming(facts) or ("time_short" in facts and "soup_unclaimed" in facts):
        yield "place_onion_on_counter"
    if "counter_shortcut" in facts and "onions_enough" not in facts:
        yield "place_onion_on_counter"
    if "pot_short" in facts:
        yield "put_onion_in_pot"
    if "soup_unclaimed" in facts or "lacks_dish2" in facts:
        yield "place_onion_on_counter"
    if "lacks_onion2" in facts and "counters_full" not in facts:
        yield "place_onion_on_counter"
    if X.get("busy") and "reach_pot1" not in facts and "onions_enough" not in facts:
        yield "place_onion_on_counter"
    if "soup_on_counter" in facts:
        yield "place_onion_on_counter"


def _with_dish(facts: Collection[str]) -> Iterator[str]:
    if "soup_unclaimed" in facts:
        yield "fill_dish_with_soup"
    if "lacks_dish2" in facts and "counters_full" not in facts:
        yield "place_dish_on_counter"
    if (
        "pot_short" in facts
        or "lacks_onion2" in facts
        or "hold_dish2" in facts
        or "soup_on_counter" in facts
        or _soup_coming(facts)
        or (X.get("busy") and "reach_pot1" not in facts)
    ):
        yield "place_dish_on_counter"
    if "reach_serving1" in facts:
        yield "fill_dish_with_soup"


def _soup_coming(facts: Collection[str]) -> bool:
    return "dish_with_soup2" in facts and "reach_serving2" not in facts


def _with_soup(facts: Collection[str]) -> Iterator[str]:
    yield "deliver_soup"
    if "reach_serving1" not in facts or "pot_short" in facts or "soup_unclaimed" in facts:
        yield "place_soup_on_counter"


_BY_HAND = {
    "empty_hand1": _empty_handed,
    "hold_onion1": _with_onion,
    "hold_dish1": _with_dish,
    "dish_with_soup1": _with_soup,
}
