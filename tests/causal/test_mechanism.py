from math import comb

import numpy as np
import pytest

from causal.mechanism import MAX_PARENTS, shapley


def by_definition(p, background, code, k):
    codes = np.arange(2**k)
    value = [background @ p[code & known | codes & ~known] for known in range(2**k)]
    return [
        sum(
            (value[s | 1 << i] - value[s]) / (k * comb(k - 1, s.bit_count()))
            for s in range(2**k)
            if not s >> i & 1
        )
        for i in range(k)
    ]


@pytest.mark.parametrize("k", range(11))
def test_shares_are_shapleys(k):
    rng = np.random.default_rng(k)
    p, background, code = rng.random(2**k), rng.dirichlet(np.full(2**k, 0.2)), int(rng.integers(2**k))
    assert shapley(p, background, code) == pytest.approx(by_definition(p, background, code, k), abs=1e-12)


def test_shares_add_up_for_the_most_parents_and_the_roughest_mechanism():
    rng, size = np.random.default_rng(0), 2**MAX_PARENTS
    p, background = np.bitwise_count(np.arange(size)) % 2 * 0.999, rng.dirichlet(np.full(size, 0.001))
    for code in rng.integers(size, size=5).tolist():
        assert shapley(p, background, code).sum() == pytest.approx(p[code] - p @ background, abs=1e-10)
