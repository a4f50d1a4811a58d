"""Chefs with no plan."""

import random

from planner.chefs.base import Chef, Seat
from planner.kitchen.state import ACTIONS, Action, State


class Stay(Chef):
    def __init__(self, seat: Seat) -> None:
        pass

    def act(self, state: State) -> Action:
        return "stay"


class Random(Chef):
    def __init__(self, seat: Seat) -> None:
        self._random = random.Random(seat.seed)

    def act(self, state: State) -> Action:
        return self._random.choice(ACTIONS)
