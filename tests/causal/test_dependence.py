import numpy as np

from causal.dependence import random_half, repetition


def test_repeated_rows_count_once(cook):
    rates = np.bincount(cook.y) / len(cook)
    tripled = cook.take(np.arange(len(cook)).repeat(3))
    assert repetition(cook, np.tile(rates, (len(cook), 1))) == 1
    assert 2 < repetition(tripled, np.tile(rates, (len(tripled), 1))) < 3.5


def test_halves_differ_by_seed(cook):
    first, second = random_half(cook, 1), random_half(cook, 2)
    assert len(first) == len(second) == len(cook) / 2
    assert (first.y != second.y).any()
