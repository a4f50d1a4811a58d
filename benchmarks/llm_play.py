"""Decision points from real play, for the other language-model benchmarks."""

from typing import NamedTuple

from planner.chefs.expert import advise
from planner.kitchen.layout import Kitchen
from planner.labelling import Moment, Observer
from planner.match import pairings, play, replay
from planner.models import Models


class Point(NamedTuple):
    kitchen: Kitchen
    moment: Moment
    advice: str  # what the scripted expert does


def decision_points(kitchen: Kitchen, partner: str, episodes: int, seed: int) -> list[Point]:
    """The expert's, in `episodes` games in each seat."""
    points = []
    for setup in pairings(kitchen, ("expert", partner), episodes, 400, seed, both_seats=True):
        observer = Observer(kitchen, setup.chefs.index("expert"))
        for state in replay(kitchen, play(setup, Models()).record.actions):
            if (moment := observer.see(state)).deciding:
                points.append(Point(kitchen, moment, advise(moment)))
    return points
