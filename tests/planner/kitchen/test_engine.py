import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from planner.kitchen.engine import ENGINE_ACTIONS, Game, from_overcooked, mdp, rules, to_overcooked
from planner.kitchen.layout import KITCHENS
from planner.kitchen.state import ACTIONS, MOVES, Body, Pot, State
from planner.kitchen.trajectory import package_name

ITEMS = st.sampled_from(["onion", "dish", "soup"])
POTS = st.builds(Pot, st.integers(0, 2), st.just(0)) | st.builds(Pot, st.just(3), st.integers(1, 20))


@st.composite
def moments(draw):
    kitchen = draw(st.sampled_from(list(KITCHENS.values())))
    cells = draw(st.permutations(kitchen.cells(" ")))[:2]
    bodies = tuple(Body(cell, draw(st.sampled_from(list(MOVES))), draw(st.none() | ITEMS)) for cell in cells)
    pots = {cell: draw(POTS) for cell in kitchen.cells("P")}
    counters = draw(st.dictionaries(st.sampled_from(kitchen.cells("X")), ITEMS))
    return kitchen, State(draw(st.integers(0, 400)), bodies, pots, counters)


@settings(max_examples=80, deadline=None, derandomize=True)
@given(moments(), st.integers(0, 2**32))
def test_a_step_equals_the_engines_own_transition(moment, seed):
    kitchen, state = moment
    game, native, chance = Game(kitchen, state), to_overcooked(kitchen, state), random.Random(seed)
    assert from_overcooked(kitchen, native) == state
    for _ in range(30):
        joint = tuple(chance.choices(ACTIONS, [1, 1, 1, 1, 1, 3], k=2))
        native, info = rules(kitchen).get_state_transition(native, [ENGINE_ACTIONS[key] for key in joint])
        assert game.step(joint) == sum(info["sparse_reward_by_agent"])
        assert game.state == from_overcooked(kitchen, native)


@pytest.mark.parametrize(
    ("held", "before", "after"),
    [("onion", Pot(2), Pot(3, 1)), (None, Pot(2), Pot(2)), ("dish", Pot(3, 19), Pot(3, 20))],
    ids=["the third onion starts it", "interacting does not", "it cannot be emptied early"],
)
def test_a_pot_under_the_classic_rules(held, before, after):
    bodies = Body((2, 1), "north", held), Body((3, 2), "north")
    game = Game(KITCHENS["cramped_room"], State(0, bodies, {(2, 0): before}, {}))
    game.step(("interact", "stay"))
    assert game.state.pots == {(2, 0): after}


@pytest.mark.parametrize("kitchen", KITCHENS.values(), ids=KITCHENS)
def test_the_floor_plans_are_the_packages(kitchen):
    theirs = mdp.OvercookedGridworld.from_layout_name(package_name(kitchen))
    assert rules(kitchen).terrain_mtx == theirs.terrain_mtx
    assert kitchen.start == from_overcooked(kitchen, theirs.get_standard_start_state())
