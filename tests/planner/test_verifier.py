import pytest

from planner.kitchen.state import Pot
from planner.labelling import Observer, situation
from planner.skills import SKILLS
from tests.planner.boards import board

TWO_ROOMS = """
    XXXPX
    O s1X
    D2X X
    XXXSX"""


@pytest.mark.parametrize(
    ("seat", "held", "pot", "valid"),
    [
        (0, None, Pot(), {"pickup_soup"}),
        (1, None, Pot(), {"pickup_onion", "pickup_dish", "pickup_soup"}),
        (0, "onion", Pot(2), {"put_onion_in_pot", "place_onion_on_counter"}),
        (0, "onion", Pot(3, 4), {"place_onion_on_counter"}),
        (1, "onion", Pot(), {"place_onion_on_counter"}),
        (0, "dish", Pot(2), {"place_dish_on_counter"}),
        (0, "dish", Pot(3, 4), {"fill_dish_with_soup", "place_dish_on_counter"}),
        (0, "soup", Pot(), {"deliver_soup", "place_soup_on_counter"}),
        (1, "soup", Pot(), {"place_soup_on_counter"}),
    ],
)
def test_only_what_cannot_be_done_is_rejected(seat, held, pot, valid):
    kitchen, state = board(TWO_ROOMS, held=(held, held), pots=[pot])
    assert set(SKILLS) - set(situation(kitchen, state, seat).faults) == {"wait", *valid}


def test_full_counters_and_a_blocked_doorway_are_given_as_reasons():
    kitchen, state = board(
        """
        XooXXX
        O1 2 P
        XDd XX
        XXXSXX""",
        held=("onion", None),
    )
    observer = Observer(kitchen, 0)
    faults = [observer.see(state._replace(step=step)).faults for step in range(10)]
    assert "put_onion_in_pot" not in faults[0]
    assert faults[-1]["put_onion_in_pot"] == "you are in the way"
    assert faults[-1]["place_onion_on_counter"] == "no free counter"
