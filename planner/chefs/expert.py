"""The scripted teacher. It reads only facts and verdicts, so the causal model can learn what it knows."""

from planner.chefs.skilled import Skilled
from planner.labelling import Moment

# For what the hands hold: a skill, and the facts that call for it. A minus means that the fact is false.
# The first rule that fits and whose skill is valid is played; with none, the teacher waits.
RULES: dict[str, list[tuple[str, str]]] = {
    "empty_hand1": [
        ("pickup_soup", "soup_on_counter reach_serving1 -serving_blocked1"),
        ("pickup_soup", "soup_on_counter -counters_full -serving_blocked1"),
        # Clear a counter between us for what has to cross next.
        ("pickup_onion", "counters_full lacks_dish2 onion_on_counter"),
        ("pickup_onion", "counters_full dish_with_soup2 -reach_serving2"),
        ("pickup_dish", "counters_full dish_with_soup2 -reach_serving2"),
        ("pickup_dish", "time_short soup_unclaimed"),
        # Take the role that the partner leaves open, and use spare time to bring far onions nearer.
        ("pickup_onion", "serves2 handy_serving2"),
        ("pickup_onion", "soup_far handy_onions2"),
        # Both pots ready at once means both cooking at once, and then there is nothing to do but wait.
        ("pickup_dish", "soup_unclaimed -pot_short"),
        ("pickup_dish", "soup_soon -handy_serving2 -onion_quicker"),
        ("pickup_dish", "soup_soon -handy_serving2 hold_onion2 pot2 -idle2"),
        ("pickup_dish", "lacks_dish2"),
        ("pickup_onion", "pot_short"),
        ("pickup_onion", "lacks_onion2 -item_passed"),
        ("pickup_onion", "reach_pot1 -soup_unclaimed"),
        ("pickup_onion", "reach_pot1 counters_full onion_on_counter"),
        ("pickup_dish", "soup_unclaimed"),
        ("pickup_dish", "counters_full dish_on_counter"),
    ],
    "hold_onion1": [
        ("place_onion_on_counter", "dish_with_soup2 -reach_serving2 -pot_short"),
        ("place_onion_on_counter", "time_short soup_unclaimed reach_dish1"),
        ("place_onion_on_counter", "counter_shortcut -onions_enough"),
        ("put_onion_in_pot", "pot_short"),
        ("wait", "serves2 handy_serving2 -lacks_onion2"),
        ("place_onion_on_counter", "soup_unclaimed reach_dish1"),
        ("place_onion_on_counter", "soup_unclaimed counters_full"),
        ("place_onion_on_counter", "lacks_dish2"),
        ("place_onion_on_counter", "lacks_onion2 -counters_full"),
        ("place_onion_on_counter", "soup_on_counter -serving_blocked1"),
    ],
    "hold_dish1": [
        ("fill_dish_with_soup", "soup_unclaimed"),
        ("place_dish_on_counter", "lacks_dish2 -counters_full"),
        ("place_dish_on_counter", "lacks_dish2 onion_on_counter"),
        ("place_dish_on_counter", "pot_short"),
        ("place_dish_on_counter", "lacks_onion2 -lacks_dish2"),
        ("place_dish_on_counter", "hold_dish2"),
        ("place_dish_on_counter", "soup_on_counter -serving_blocked1"),
        ("place_dish_on_counter", "dish_with_soup2 -reach_serving2"),
        ("fill_dish_with_soup", "reach_serving1"),
    ],
    "dish_with_soup1": [
        ("deliver_soup", ""),
        ("place_soup_on_counter", "-reach_serving1"),
        ("place_soup_on_counter", "serving_blocked1 pot_short"),
        ("place_soup_on_counter", "serving_blocked1 soup_unclaimed"),
    ],
}


class Expert(Skilled):
    def choose(self, moment: Moment) -> None:
        self.skill = advise(moment)


def advise(moment: Moment) -> str:
    facts = frozenset(moment.facts)
    for skill, conditions in next(rules for hands, rules in RULES.items() if hands in facts):
        if skill not in moment.faults and all(
            (fact.lstrip("-") in facts) != fact.startswith("-") for fact in conditions.split()
        ):
            return skill
    return "wait"
