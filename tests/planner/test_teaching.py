import pytest

from causal.errors import InputError
from planner.kitchen.layout import KITCHENS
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
