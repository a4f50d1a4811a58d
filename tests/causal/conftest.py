import numpy as np
import pytest

from causal.learn import learn
from causal.table import Table

FACTS = ("empty", "onion", "dish", "cooking", "near", "steam", "radio", "hands_full")
ACTIONS = ("fetch_onion", "fetch_dish", "fill_pot", "wait")
HAND = ("empty", "onion", "dish")


@pytest.fixture(scope="session")
def cook():
    """A cook with known habits. Steam only goes with cooking, the radio with nothing, and hands_full
    is the opposite of empty."""
    rng, n = np.random.default_rng(0), 4000
    empty, onion, dish = np.eye(3, dtype=bool)[rng.choice(3, n, p=[0.5, 0.3, 0.2])].T
    cooking, near, radio = rng.random((3, n)) < [[0.4], [0.3], [0.5]]
    steam = cooking ^ (rng.random(n) < 0.1)
    y = np.select([empty & cooking & ~near, empty, onion & ~cooking], [1, 0, 2], 3)
    y = np.where(rng.random(n) < 0.04, rng.integers(4, size=n), y)
    x = np.column_stack([empty, onion, dish, cooking, near, steam, radio, ~empty])
    return Table(FACTS, ACTIONS, x, y, (HAND,))


@pytest.fixture(scope="session")
def cook_model(cook):
    return learn(cook, resamples=3)
