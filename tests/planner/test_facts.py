import pytest

from planner.facts import FACTS, GROUPS
from planner.kitchen.generate import generate
from planner.kitchen.layout import KITCHENS
from planner.kitchen.state import Pot
from planner.labelling import Observer, situation
from tests.planner.boards import board, expert, run

ROOM = """
    XPXPX
    O1 2s
    X   X
    XDXSX"""


def test_the_facts_of_a_picture():
    kitchen, state = board(ROOM, held=("onion", "dish"), pots=[Pot(1), Pot(3, 20)])
    assert set(situation(kitchen, state, 0).facts) == {
        *("hold_onion1", "reach_pot1", "reach_onion1", "reach_dish1", "reach_serving1"),
        *("hold_dish2", "reach_serving2"),
        *("pot1", "pot_finished", "pot_short", "soup_far", "soup_on_counter"),
    }


def test_a_soup_is_unclaimed_once_the_partner_has_sat_on_its_dish():
    kitchen, state = board(ROOM, held=(None, "dish"), pots=[Pot(3, 20), Pot(0)])
    observer = Observer(kitchen, 0)
    seen = [observer.see(state._replace(step=step)).facts for step in range(25)]
    assert ["soup_unclaimed" in seen[step] for step in (0, 12)] == [False, True]
    assert ["idle2" in seen[step] for step in (12, 24)] == [False, True]


def test_time_is_short_only_near_a_known_end():
    kitchen, state = board(ROOM)
    late = state._replace(step=380)
    assert "time_short" in Observer(kitchen, 0, 400).see(late).facts
    assert "time_short" not in Observer(kitchen, 0, 400).see(state).facts
    assert "time_short" not in situation(kitchen, late, 0).facts


@pytest.mark.parametrize("kitchen", [*KITCHENS.values(), generate(1003)], ids=lambda kitchen: kitchen.name)
def test_facts_of_a_group_never_hold_together(kitchen):
    observer = Observer(kitchen, 1)
    for state in run(kitchen, None, expert(kitchen, 0), expert(kitchen, 1), 150)[1]:
        facts = set(observer.see(state).facts)
        assert all(len(facts.intersection(group)) <= 1 for group in GROUPS)


def test_every_fact_fits_its_column():
    assert max(len(fact.short) for fact in FACTS.values()) <= 16
    assert len({fact.words for fact in FACTS.values()}) == len(FACTS)
