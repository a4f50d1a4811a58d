import random

import pytest

from planner.control.floor import Floor
from planner.control.forecast import LEVELS
from planner.control.lookahead import Errand, outlook
from planner.kitchen.generate import generate
from planner.kitchen.layout import ONIONS, POT
from tests.planner.boards import board


def test_a_slow_partner_ahead_costs_its_expected_delay():
    kitchen, _ = board("""
        XXXOXX
        X1 2 P
        XXX XX
        XXXSDX""")
    floor = Floor(kitchen)
    errand = Errand(floor, floor.sides[0].stations[POT], (), floor.window(0), 0.1, 0.4)
    doorway, aside, behind = (floor.place[cell] for cell in ((3, 1), (3, 2), (2, 1)))
    costs = [outlook(errand, ((doorway, chance), (aside, 0.1))).places[behind] for chance in (1.0, 0.25)]
    assert costs == pytest.approx([2, 5], abs=0.15)


def test_every_value_is_that_of_its_best_key():
    rng = random.Random(0)
    for seed in range(1000, 1030):
        floor = Floor(generate(seed))
        stations, path = floor.sides[0].stations, [min(floor.sides[0].places)]
        if not stations[POT]:
            continue
        for _ in range(5):
            path.append(rng.choice(floor.moves[path[-1]]) >> 2)
        errand = Errand(floor, stations[POT][:1], stations[ONIONS], floor.window(path[0]), 0.1, 0.4)
        ahead = outlook(errand, tuple((place, rng.choice(LEVELS)) for place in path))
        for here in errand.window - {path[0]}:
            best = min(ahead.staying(here), *(ahead.moving(here, pose) for pose in floor.moves[here]))
            assert ahead.places[here] == pytest.approx(best, abs=0.1)
