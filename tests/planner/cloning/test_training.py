from statistics import fmean

import numpy as np
import pytest
import torch

from causal.errors import InputError
from planner.cloning.features import INTERACT, Watcher, _ways
from planner.cloning.network import PROXIES, probabilities, shipped
from planner.cloning.training import Demonstration, fit, rows_of, train_proxy
from planner.kitchen.human import human_games
from planner.kitchen.layout import KITCHENS, Kitchen
from planner.kitchen.state import ACTIONS
from planner.match import Setup, play, replay
from planner.models import Models
from planner.store import MemoryStore

GALLEY = Kitchen("galley", ("XPXXX", "O1X2X", "D XXX", "XSXXX"))
ONION = ["west", "interact", "north", "interact"]
SOUP = [*ONION * 3, "south", "west", "interact", "north", *["interact"] * 17, "south", "interact", "north"]


def loss(tensors, rows):
    pairs = zip(rows.features.tolist(), rows.keys.tolist(), strict=True)
    return -fmean(np.log(probabilities(tensors, features)[key]) for features, key in pairs)


def human_rows(kitchen, split, count=None):
    games = human_games(kitchen, split)[:count]
    return rows_of(kitchen, [Demonstration(game.states, game.actions) for game in games])


def test_a_clone_of_one_seat_cooks_in_a_kitchen_of_ones_own():
    actions = [(key, "stay") for key in SOUP * 10]
    game = Demonstration(list(replay(GALLEY, actions)), actions, seats=[0])
    progress, before = [], torch.get_rng_state()
    data = train_proxy(GALLEY, [game], 0, lambda done, total: progress.append(done / total))
    models = Models(MemoryStore(partners={"clone": {GALLEY: data}}))
    assert play(Setup(GALLEY, ("clone", "stay")), models).score >= 100
    assert progress == sorted(progress)
    assert progress[-1] == 1
    assert torch.equal(torch.get_rng_state(), before)


def test_too_little_play_is_refused():
    actions = [("stay", "stay")] * 50
    with pytest.raises(InputError, match=r"100 steps to imitate.*Choose more games"):
        train_proxy(GALLEY, [Demonstration(list(replay(GALLEY, actions)), actions)])


def test_training_gives_the_shipped_proxy_and_numpy_runs_what_torch_trained():
    kitchen = KITCHENS["forced_coordination"]
    rows = human_rows(kitchen, "train")
    _, best = fit(kitchen, rows, fold=2, seed=3)
    held_out = type(rows)(*(column[rows.folds == 2] for column in rows))
    # Another processor rounds otherwise, and training carries the difference along.
    assert loss(shipped(kitchen, 3).tensors, held_out) == pytest.approx(best, abs=0.02)


@pytest.mark.parametrize("kitchen", KITCHENS.values(), ids=KITCHENS)
def test_shipped_proxies_predict_test_games_better_than_the_keys_own_frequencies(kitchen):
    rows = human_rows(kitchen, "test", 2)
    shares = np.bincount(rows.keys) / len(rows.keys)
    losses = {loss(shipped(kitchen, proxy).tensors, rows) for proxy in range(1, PROXIES + 1)}
    assert len(losses) == PROXIES
    assert max(losses) < -(shares * np.log(shares)).sum() - 0.1


def test_ways_count_turns_and_leave_out_what_cannot_be_reached():
    ways = _ways(GALLEY, (1, 1), "north")
    assert ways[1, 0] == (0, INTERACT)
    assert ways[1, 3] == (1, ACTIONS.index("south"))
    assert ways[0, 2] == (2, ACTIONS.index("south"))
    assert (4, 1) not in ways


def test_features_are_distinct_and_within_the_network():
    kitchen = KITCHENS["coordination_ring"]
    rows = human_rows(kitchen, "test", 2)
    assert (rows.features.diff() > 0).all()
    assert rows.features.max() < Watcher(kitchen, 0).size
