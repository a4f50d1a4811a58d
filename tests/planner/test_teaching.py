import pytest

from causal.errors import InputError
from causal.learn import learn
from planner.kitchen.layout import KITCHENS
from planner.kitchen.reading import parse_kitchen
from planner.kitchen.state import Body
from planner.match import Setup, play
from planner.models import Models
from planner.teaching import learn_kitchen, record_play
from tests.planner.boards import board

KITCHEN, _ = board("""
    XPXXXXX
    O1 X 2S
    D  X  X
    XXXXXXX""")


def test_a_new_kitchens_model_is_the_same_each_time_and_passes_the_soup():
    models = Models(llm="none")
    model = models.causal(models.default_causal(KITCHEN))
    assert model.edges() == learn_kitchen(KITCHEN).edges()
    assert "dish_with_soup1" in model.parents("place_soup_on_counter")
    assert play(Setup(KITCHEN, ("causalplan", "causalplan")), models).score >= 160


def test_any_chef_is_a_source():
    table = record_play(KITCHEN, "expert", Models(), seed=1, steps=500)
    assert {"place_soup_on_counter", "pickup_soup", "deliver_soup"} <= {table.actions[y] for y in table.y}
    idle = record_play(KITCHENS["cramped_room"], "stay", Models(), seed=1, steps=50)
    assert {idle.actions[y] for y in idle.y} == {"wait"}


def test_people_have_played_only_the_five_kitchens():
    with pytest.raises(InputError):
        record_play(KITCHEN, "human", Models())


def test_a_model_of_the_experts_self_play_can_cook_with_someone_else():
    kitchen, models = KITCHENS["cramped_room"], Models()
    models.store.add_causal_model(
        "own", learn(record_play(kitchen, "expert", models)).to_bytes(), kitchen, ""
    )
    assert play(Setup(kitchen, ("causalplan:sca=own,llm=none", "bc")), models).score >= 120


def test_an_idle_partner_matters_to_serving_only_when_it_is_in_the_way():
    models, chefs = Models(), ("stay", "causalplan:llm=none")
    beside = parse_kitchen("XXPXXX\nO   1X\nX 2  X\nXDXSXX")
    assert play(Setup(beside, chefs), models).score >= 180

    blocked = play(Setup(parse_kitchen("XXPXXX\nO    X\nX 21 X\nXDXSXX"), chefs), models)
    assert blocked.tally.seats[1]["fill_dish_with_soup"] >= 2  # it keeps cooking
    assert blocked.tally.seats[1]["pickup_soup"] == 0  # and does not juggle the soups


def test_it_stops_pacing_beside_a_partner_who_has_left():
    match = play(Setup(parse_kitchen("XXPXX\nO 1 O\nX2  X\nXDXSX"), ("stay", "expert")), Models())
    assert {joint[1] for joint in match.record.actions[100:]} == {"stay"}


def test_cut_off_from_the_onions_it_is_sure_to_wait():
    """Or the language model would tip it into juggling a dish, in the partner's way."""
    kitchen, models = KITCHENS["coordination_ring"], Models()
    start = kitchen.start._replace(bodies=(Body((1, 3), "north", "onion"), Body((1, 2), "east")))
    last = play(Setup(kitchen, ("stay", "causalplan:llm=none"), 400, start=start), models).record.decisions[
        -1
    ]
    assert last.skill == "wait" and last.chosen.p_causal > 0.7
