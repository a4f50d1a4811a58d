from itertools import groupby
from statistics import fmean

import numpy as np
import pytest

from causal.errors import InputError
from planner.chefs.bc import STUCK_STEPS
from planner.chefs.registry import check_chef
from planner.cloning.network import shipped
from planner.kitchen.layout import KITCHENS, Kitchen
from planner.match import Setup, play
from planner.models import Models
from planner.store import MemoryStore
from planner.weights import Weights

ROOM = KITCHENS["cramped_room"]


def test_with_themselves_they_score_in_every_kitchen_and_average_45_to_100():
    means = [
        fmean(play(Setup(kitchen, ("bc", "bc"), episode=i), Models()).score for i in range(15))
        for kitchen in KITCHENS.values()
    ]
    assert min(means) > 0
    assert 45 <= fmean(means) <= 100


def test_plain_bc_rotates_through_the_proxies():
    def actions(chef, episode):
        return play(Setup(ROOM, (chef, "stay"), steps=100, episode=episode), Models()).record.actions

    for episode, proxy in [(0, 1), (4, 5), (5, 1)]:
        assert actions("bc", episode) == actions(f"bc:proxy={proxy}", episode)
    assert actions("bc", 0) != actions("bc:proxy=2", 0)


def test_a_stuck_proxy_tries_another_key():
    tensors = {**shipped(ROOM, 1).tensors, "logits.bias": np.array([0, 0, 0, 0, 500, 0], np.float32)}
    store = MemoryStore(partners={"idler": {ROOM: Weights("proxy", ROOM.key, tensors).to_bytes()}})
    keys = [joint[0] for joint in play(Setup(ROOM, ("idler", "stay"), 100), Models(store)).record.actions]
    assert max(len(list(run)) for key, run in groupby(keys) if key == "stay") == STUCK_STEPS


def test_refusals():
    with pytest.raises(InputError, match="a whole number from 1 to 5"):
        check_chef("bc:proxy=0", MemoryStore())
    with pytest.raises(InputError, match="'bc' has no weights for the kitchen mine"):
        check_chef("bc", MemoryStore(), Kitchen("mine", ("XPXX", "O12S", "XDXX")))
