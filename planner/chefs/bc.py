"""Behaviour-cloned proxies of people."""

import random
from collections import deque

from planner.chefs.base import Chef, Seat
from planner.chefs.spec import between
from planner.cloning.features import Watcher
from planner.cloning.network import PROXIES, probabilities, shipped
from planner.kitchen.layout import Kitchen, published_name
from planner.kitchen.state import ACTIONS, Action, State
from planner.weights import Weights

# People rarely block each other for long, so a clone never learns the way out. The rule is that of
# Carroll et al. (2019): after this many steps with no change, draw among the keys not just tried.
STUCK_STEPS = 3
BC_OPTIONS = {"proxy": between(1, PROXIES, int)}


class Proxy(Chef):
    """Samples the key that a person would press, and makes a random move when it is stuck."""

    def __init__(self, seat: Seat, weights: Weights) -> None:
        self._tensors = weights.tensors
        self._watcher = Watcher(seat.kitchen, seat.index)
        self._random = random.Random(seat.seed)
        self._tried: deque[int] = deque(maxlen=STUCK_STEPS)

    def observe(self, state: State) -> None:
        self._watcher.see(state)

    def act(self, state: State) -> Action:
        chances = probabilities(self._tensors, self._watcher.features(state))
        if self._watcher.own.still >= STUCK_STEPS:
            chances += 1e-12  # in case the others have rounded to nothing
            chances[list(self._tried)] = 0
        self._tried.append(self._random.choices(range(len(ACTIONS)), chances.tolist())[0])
        return ACTIONS[self._tried[-1]]


def has_proxies(kitchen: Kitchen) -> bool:
    return published_name(kitchen) is not None


def make_bc(seat: Seat, proxy: int | None = None) -> Chef:
    return Proxy(seat, shipped(seat.kitchen, proxy or seat.episode % PROXIES + 1))
