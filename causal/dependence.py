"""Rows from one game come in runs, so they are worth less than as many independent rows."""

import numpy as np

from causal.table import Floats, Table

RUN = 100  # rows: about one player's game
MAX_REPETITION = 4.0


def repetition(table: Table, p: Floats) -> float:
    """How many rows count as one, given a model's probabilities for them (rows, actions).

    A chance link between a fact and a model's errors adds up faster within runs of rows than it would
    among independent ones. This is the ratio of the two variances, for the median fact.
    """
    runs = len(table) // RUN
    varying = table.x.any(0) & ~table.x.all(0)
    if runs < 8 or not varying.any():
        return 1.0
    x = table.x[: runs * RUN, varying].astype(np.float32)
    x -= x.mean(0)
    taken = np.eye(len(table.actions), dtype=np.float32)[table.y[: len(x)]]
    errors = taken - p[: len(x)].astype(np.float32)
    in_runs = errors.reshape(runs, RUN, -1).mT @ x.reshape(runs, RUN, -1)  # (runs, actions, facts)
    in_runs -= in_runs.mean(0)  # a link that holds throughout is not chance
    apart = np.square(errors).sum(1) @ np.square(x)
    # Where a rule explains nearly everything, the few errors that are left say nothing about chance.
    floor = 0.1 * len(x) * taken.var(0).sum() * x.var(0) + 1e-6
    ratio = np.median((np.square(in_runs).sum((0, 1)) + floor) / (apart + floor))
    # A ratio near 1 is noise: independent rows give the same model in any order.
    return min(float(ratio), MAX_REPETITION) if ratio > 1.3 else 1.0


def random_half(table: Table, seed: int) -> Table:
    """About half of the rows, in whole runs."""
    length = max(1, min(RUN, len(table) // 40))
    run = np.arange(len(table)) // length
    runs = int(run[-1]) + 1
    return table.take((np.random.default_rng(seed).permutation(runs) < runs / 2)[run])
