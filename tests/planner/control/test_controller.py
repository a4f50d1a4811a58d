import random
from itertools import pairwise

import pytest

from planner.kitchen.engine import Game
from planner.kitchen.generate import generate
from planner.kitchen.layout import KITCHENS, around
from planner.kitchen.state import ACTIONS, Pot
from planner.skills import SKILLS, finished_skill
from tests.planner.boards import Habit, Keys, board, expert, run


def finished(kitchen, states, seat=0):
    """The step, skill and cell of everything that a seat finished."""
    done = ((b.step, finished_skill(kitchen, a, b, seat), a.bodies[seat].ahead) for a, b in pairwise(states))
    return [entry for entry in done if entry[1]]


def test_it_goes_round_a_partner_who_stands_in_the_way():
    kitchen, state = board(
        """
        XXXXXXX
        O1 2  P
        X XXX X
        D     S
        XXXXXXX""",
        held=("onion", None),
    )
    _, states = run(kitchen, state, Habit(kitchen, 0, "put_onion_in_pot"), Keys(), 20)
    assert [skill for _, skill, _ in finished(kitchen, states)] == ["put_onion_in_pot"]


def test_it_follows_a_brisk_partner_without_losing_a_step():
    kitchen, state = board(
        """
        XXXXPXSX
        O12    X
        XXXXXX X
        XXXXXXDX""",
        held=("onion", "soup"),
        facing=("east", "east"),
    )
    _, states = run(kitchen, state, Habit(kitchen, 0, "put_onion_in_pot"), Keys(*["east"] * 4), 5)
    assert finished(kitchen, states) == [(5, "put_onion_in_pot", (4, 0))]


def test_it_finishes_the_fullest_pot_and_is_there_when_the_soup_is():
    drawing = """
        XPXXPX
        O1   S
        DXXXXX
        X2   X
        XXXXXX"""
    kitchen, state = board(drawing, held=("onion", None), pots=[Pot(0), Pot(2)])
    _, states = run(kitchen, state, Habit(kitchen, 0, "put_onion_in_pot"), Keys(), 5)
    assert finished(kitchen, states) == [(5, "put_onion_in_pot", (4, 0))]
    kitchen, state = board(drawing, held=("dish", None), pots=[Pot(3, 1), Pot(3, 10)])
    _, states = run(kitchen, state, Habit(kitchen, 0, "fill_dish_with_soup"), Keys(), 12)
    assert finished(kitchen, states) == [(11, "fill_dish_with_soup", (4, 0))]


def test_while_waiting_it_leaves_the_pot_to_the_partner():
    kitchen, state = board(
        """
        XXPXX
        O 1 O
        X2  X
        XDXSX""",
        held=("onion", "dish"),
        pots=[Pot(3, 20)],
    )
    _, states = run(kitchen, state, Habit(kitchen, 0), Keys("north", "east", "north", "interact"), 4)
    assert states[-1].bodies[1].held == "soup"


def test_it_backs_out_of_a_dead_end_for_a_partner_who_will_not():
    kitchen, state = board(
        """
        XXXXXXPX
        O2  1  X
        XXXXX  D
        XXXXXSXX""",
        held=(None, "onion"),
        facing=("west", "east"),
    )
    _, states = run(kitchen, state, Habit(kitchen, 0, "pickup_onion"), Keys(*["east"] * 30), 30)
    assert states[-1].bodies[1].cell == (6, 1)
    assert states[-1].bodies[0].held == "onion"


def test_it_tries_another_counter_when_one_is_ignored():
    kitchen = KITCHENS["forced_coordination"]
    _, states = run(kitchen, kitchen.start, Keys(), expert(kitchen, 1), 120)
    tried = {cell for _, skill, cell in finished(kitchen, states, 1) if skill == "place_onion_on_counter"}
    assert tried == {(2, 1), (2, 2), (2, 3)}
    assert max(len(state.counters) for state in states) == 1


@pytest.mark.parametrize("seed", range(1000, 1012))
def test_given_any_skill_it_finishes_no_other_and_draws_a_walkable_route(seed):
    kitchen, rng = generate(seed), random.Random(seed)
    game, chef = Game(kitchen), Habit(kitchen, 0)
    chef.choose = lambda moment: None
    for _ in range(300):
        before = game.state
        chef.observe(before)
        if rng.random() < 0.15:
            valid = [skill for skill in SKILLS if skill not in chef.moment.faults]
            chef.skill = rng.choice(valid if rng.random() < 0.8 else SKILLS)
        game.step((chef.act(before), rng.choice(ACTIONS)))
        assert finished_skill(kitchen, before, game.state, 0) in (None, chef.skill)
        route = chef.intent().route
        assert set(route) <= kitchen.regions[0]
        assert not route or route[0] in around(before.bodies[0].cell)
