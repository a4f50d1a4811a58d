"""Chefs whose weights are in the store: published agents, and proxies cloned from games played here."""

import random

from planner.chefs.base import Chef, Seat
from planner.chefs.bc import Proxy
from planner.kitchen.state import ACTIONS, Action, State
from planner.published.network import Network
from planner.weights import Weights


class Published(Chef):
    def __init__(self, seat: Seat, weights: Weights) -> None:
        self._network = Network(seat.kitchen, weights.tensors)
        self._seat = seat.index
        self._random = random.Random(seat.seed)

    def act(self, state: State) -> Action:
        return self._random.choices(ACTIONS, self._network.probabilities(state, self._seat).tolist())[0]


def make_imported(name: str, seat: Seat) -> Chef:
    data = seat.models.store.partner_weights(name, seat.kitchen)
    assert data is not None, "the registry checks the kitchen first"
    weights = Weights.from_bytes(data)
    return Proxy(seat, weights) if weights.network == "proxy" else Published(seat, weights)
