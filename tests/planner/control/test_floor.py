import random

from planner.control.floor import DIRECTIONS, FAR, Floor
from planner.kitchen.engine import Game
from planner.kitchen.generate import generate
from planner.kitchen.layout import KITCHENS, POT
from tests.planner.boards import board


def test_a_distance_counts_the_turn_at_the_end():
    kitchen, state = board("""
        XXXPX
        X1  X
        O2  S
        XXDXX""")
    floor = Floor(kitchen)
    assert floor.field(floor.sides[0].stations[POT])[floor.pose(state.bodies[0])] == 3


def test_a_wall_closes_the_only_way():
    kitchen, state = board("""
        XXXXX
        O1 2P
        XDXSX""")
    floor = Floor(kitchen)
    pot = floor.sides[1].stations[POT]
    assert floor.field(pot, floor.place[2, 1])[floor.pose(state.bodies[0])] == FAR


def test_moves_agree_with_the_engine():
    rng = random.Random(0)
    for seed in range(1000, 1010):
        kitchen = generate(seed)
        floor, game = Floor(kitchen), Game(kitchen)
        for _ in range(100):
            key = rng.randrange(4)
            expected = floor.moves[floor.pose(game.state.bodies[0]) >> 2][key]
            game.step((DIRECTIONS[key], "stay"))
            if floor.cells[expected >> 2] != game.state.bodies[1].cell:
                assert floor.pose(game.state.bodies[0]) == expected


def test_hatches_and_shortcuts_follow_from_the_floor_plan():
    floors = {name: Floor(kitchen) for name, kitchen in KITCHENS.items()}
    assert {name: f.hatches for name, f in floors.items() if f.hatches} == {
        "forced_coordination": ((2, 1), (2, 2), (2, 3))
    }
    shortcuts = {name: {f.ahead[spot] for spot in f.shortcuts(f.sides[0])} for name, f in floors.items()}
    assert {name: cells for name, cells in shortcuts.items() if cells} == {
        "counter_circuit": {(2, 2), (3, 2), (4, 2), (5, 2)}
    }
