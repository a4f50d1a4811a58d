import pytest

from planner.chefs.expert import RULES
from planner.facts import FACTS
from planner.kitchen.generate import generate
from planner.kitchen.layout import KITCHENS
from planner.skills import SKILLS
from tests.planner.boards import Habit, Keys, board, expert, run

HARD = {
    "dead ends": """
        XXXPXXX
        XXX XXX
        O1   2S
        XXX XXX
        XXXDXXX""",
    "a corridor too narrow to pass in": """
        XXXXDXX
        O 1 2 P
        XXXXXSX""",
    "the soup crosses a counter": """
        XPXXXXX
        O1 X 2S
        D  X  X
        XXXXXXX""",
    "everything crosses one counter": """
        XXPXXOX
        X1 X 2S
        XXXXXDX""",
    "each side lacks something": """
        XPXXXPX
        O1 X 2D
        X  X  S
        XXXXXXX""",
    "four pots": """
        XPPXPPX
        O1   2D
        X     X
        XXXSXXX""",
}
AWKWARD = {
    "hoards a dish": ("pickup_dish",),
    "only fetches onions": ("pickup_onion", "put_onion_in_pot"),
    "fills the counters": ("pickup_onion", "place_onion_on_counter"),
    "leaves soups lying": ("pickup_dish", "fill_dish_with_soup", "place_soup_on_counter"),
}


class Litterer(Habit):
    """Takes nothing back from a counter, because it sees only soups there."""

    def observe(self, state):
        super().observe(state._replace(counters=dict.fromkeys(state.counters, "soup")))


def test_the_rules_name_real_facts_and_skills():
    for hands, rules in RULES.items():
        for skill, conditions in rules:
            assert skill in SKILLS
            assert {hands, *(fact.lstrip("-") for fact in conditions.split())} <= set(FACTS)


@pytest.mark.parametrize("name", KITCHENS)
def test_two_experts_score_in_the_five_kitchens(name):
    kitchen = KITCHENS[name]
    assert run(kitchen, None, expert(kitchen, 0), expert(kitchen, 1), 400)[0] >= 200


@pytest.mark.parametrize("name", HARD)
@pytest.mark.parametrize("seed", range(2))
def test_two_experts_keep_serving_in_a_hard_kitchen(name, seed):
    kitchen, state = board(HARD[name])
    assert run(kitchen, state, expert(kitchen, 0, seed), expert(kitchen, 1, seed), 400)[0] >= 100


@pytest.mark.parametrize(
    "kitchen", [*map(generate, range(1000, 1015)), generate(1000, 20, 20)], ids=lambda kitchen: kitchen.key
)
def test_two_experts_serve_in_a_generated_kitchen(kitchen):
    assert run(kitchen, None, expert(kitchen, 0), expert(kitchen, 1), 300)[0] > 0


@pytest.mark.parametrize("name", [name for name in KITCHENS if name != "forced_coordination"])
@pytest.mark.parametrize("habit", AWKWARD)
def test_it_carries_on_with_an_awkward_partner(name, habit):
    kitchen = KITCHENS[name]
    assert run(kitchen, None, expert(kitchen, 0), Litterer(kitchen, 1, *AWKWARD[habit]), 400)[0] >= 100


def test_a_partner_who_fidgets_with_one_onion_is_not_waited_for():
    kitchen = KITCHENS["counter_circuit"]
    fidget = Habit(kitchen, 1, "pickup_onion", "place_onion_on_counter")
    assert run(kitchen, None, expert(kitchen, 0), fidget, 400)[0] >= 100


def test_it_cooks_alone_round_a_partner_idle_in_a_doorway():
    kitchen, state = board("""
        XXXXXPX
        O  2  X
        X1 X  D
        X     X
        XXXXXSX""")
    assert run(kitchen, state, expert(kitchen, 0), Keys(), 400)[0] >= 100


def test_it_clears_the_counters_that_the_partner_has_filled():
    kitchen, state = board("""
        XXXPX
        O d1P
        O2d X
        D d X
        XXXSX""")
    assert run(kitchen, state, expert(kitchen, 0), expert(kitchen, 1), 200)[0] >= 60
