"""One action's mechanism f_i (Eq. 1), tabulated over its parents, and its exact Shapley shares."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from causal.table import Bools, Floats, Ints

# A table has 2^parents entries, and an explanation reads them all.
MAX_PARENTS = 16


@dataclass(frozen=True, eq=False)
class Mechanism:
    parents: tuple[int, ...]  # columns of the facts that it reads, ascending
    p: Floats  # (2^parents,): the action's probability; bit i of the index says whether parents[i] holds

    def codes(self, x: Bools) -> Ints:
        """Each row's index into `p`."""
        return encode(x[:, list(self.parents)])

    def __call__(self, x: Bools) -> Floats:
        return self.p[self.codes(x)]


def encode(x: Bools) -> Ints:
    # A float product goes through BLAS, and is exact up to 53 columns.
    return (x @ 2.0 ** np.arange(x.shape[1])).astype(np.int64)


@cache
def settings(k: int) -> Floats:
    """Every setting of k facts, (2^k, k), in the order of a mechanism's table."""
    return (np.arange(1 << k)[:, None] >> np.arange(k) & 1).astype(np.float64)


def shapley(p: Floats, background: Floats, code: int) -> Floats:
    """Each parent's Shapley share of p[code] - E[p], where absent parents follow `background` (2^k,).

    Let g(V) be p with the parents in V flipped, and m its Moebius transform. Handing the parents in R
    over to a background row flips those on which that row differs, so the game's dividend for V is m(V)
    times the chance that a row differs on all of V. A Shapley share is an equal part of each dividend.
    That is O(k 2^k), against O(4^k) by the definition.
    """
    k = len(p).bit_length() - 1
    # The transforms are Kronecker products, applied four bits at a time as small matrix products.
    for low in range(0, k, 4):
        bits = min(4, k - low)
        moebius, differs = _transforms(bits, code >> low & (1 << bits) - 1)
        p = moebius @ p.reshape(-1, 1 << bits).T
        background = differs @ background.reshape(-1, 1 << bits).T
    half = k // 2
    parts = (p.ravel() * background.ravel() * _minus_one_over_size(k)).reshape(-1, 1 << half)
    return np.concatenate([parts.sum(0) @ settings(half), parts.sum(1) @ settings(k - half)])


@cache
def _transforms(bits: int, code: int) -> tuple[Floats, Floats]:
    """Matrices (V, setting) for the Moebius transform around `code` and for "differs on all of V"."""
    subset = np.arange(1 << bits)[:, None]
    flipped = subset.T ^ code
    moebius = (flipped & subset == flipped) * (-1.0) ** np.bitwise_count(subset ^ flipped)
    return moebius, (flipped & subset == subset).astype(np.float64)


@cache
def _minus_one_over_size(k: int) -> Floats:
    # Negative because the game runs from the situation to the background, and shares run the other way.
    return -1.0 / np.maximum(np.bitwise_count(np.arange(1 << k)), 1).astype(np.float64)
