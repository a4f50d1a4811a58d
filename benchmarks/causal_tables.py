"""Tables with a known graph. The learner's settings were fixed before these generators were written."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from causal.table import Bools, Floats, Table

Policy = Callable[[Bools], Floats]  # (rows, facts) -> (rows, actions), the true probabilities


@dataclass(frozen=True)
class Case:
    table: Table
    truth: Floats  # (actions, facts): the true strengths


def hidden_causes(rng: Generator, rows: int, facts: int) -> Bools:
    """Facts in clusters, each driven by something that the table does not show."""
    cluster, loading = rng.integers(facts // 4, size=facts), rng.uniform(0, 0.95, facts)
    hidden = rng.normal(size=(rows, facts // 4))[:, cluster]
    value = loading * hidden + np.sqrt(1 - loading**2) * rng.normal(size=(rows, facts))
    return value > rng.uniform(-0.5, 0.9, facts)


def chains(rng: Generator, rows: int, facts: int) -> Bools:
    """Every third fact is the AND, or the OR, of two earlier ones, wrong one time in eight."""
    x = rng.random((rows, facts)) < rng.uniform(0.25, 0.65, facts)
    for j in range(4, facts, 3):
        pair = x[:, rng.choice(j, 2, replace=False)]
        x[:, j] = (pair.all(1) if j % 2 else pair.any(1)) ^ (rng.random(rows) < 1 / 8)
    return x


def noisy_or(rng: Generator, facts: int, actions: int) -> Policy:
    """Each action's urge has two triggers and a pair that works only together; an inhibitor damps it."""
    causes = np.array([rng.choice(facts, 5, replace=False) for _ in range(actions)])
    power = rng.uniform(0.4, 0.9, (actions, 4))

    def policy(x: Bools) -> Floats:
        c = x[:, causes]  # (rows, actions, 5)
        triggers = np.stack([c[..., 0], c[..., 1], c[..., 2] & c[..., 3]], axis=2)
        urge = (1 - 0.95 * (1 - triggers * power[:, :3]).prod(2)) * (1 - c[..., 4] * power[:, 3])
        return urge**2 / (urge**2).sum(1, keepdims=True)

    return policy


def tree(rng: Generator, facts: int, actions: int) -> Policy:
    """A decision tree, four facts deep, with a favourite action in each leaf."""
    tests = rng.choice(facts, 15, replace=False)
    leaves = 0.75 * np.eye(actions)[rng.permutation(16) % actions] + 0.25 * rng.dirichlet(
        np.ones(actions), 16
    )

    def policy(x: Bools) -> Floats:
        node = np.zeros(len(x), dtype=int)
        for _ in range(4):
            node = 2 * node + 1 + x[np.arange(len(x)), tests[node]]
        return leaves[node - 15]

    return policy


def utilities(rng: Generator, facts: int, actions: int) -> Policy:
    """A softmax over a cause, an inhibitor and a three-way "A and B unless C", with 8% random slips."""
    causes = np.array([rng.choice(facts, 5, replace=False) for _ in range(actions)])
    weight = rng.uniform(1.5, 3.5, (actions, 3)) * [1, -1, 1]

    def policy(x: Bools) -> Floats:
        c = x[:, causes]
        terms = np.stack([c[..., 0], c[..., 1], c[..., 2] & c[..., 3] & ~c[..., 4]], axis=2)
        odds = np.exp((terms * weight).sum(2))
        return 0.92 * odds / odds.sum(1, keepdims=True) + 0.08 / actions

    return policy


POLICIES = {"noisy-or": noisy_or, "tree": tree, "utilities": utilities}


def generate(kind: str, seed: int, rows: int = 20_000) -> Case:
    rng = np.random.default_rng([seed, list(POLICIES).index(kind)])
    facts, actions = int(rng.integers(20, 31)), int(rng.integers(4, 8))
    x = (chains if seed % 2 else hidden_causes)(rng, rows, facts)
    policy = POLICIES[kind](rng, facts, actions)
    y = rng.multinomial(1, policy(x)).argmax(1)
    truth = np.stack([(policy(x | one) - policy(x & ~one)).mean(0) for one in np.eye(facts, dtype=bool)], 1)
    names = tuple(f"fact{j}" for j in range(facts)), tuple(f"action{a}" for a in range(actions))
    return Case(Table(*names, x, y), truth)


def f1(signs: Floats, truth: Floats) -> float:
    """An edge is real from a strength of 0.05, and absent under 0.01. A wrong sign errs both ways."""
    real, found = np.abs(truth) >= 0.05, signs != 0
    hits = (real & (signs == np.sign(truth))).sum()
    return float(2 * hits / (real.sum() + (found & (real | (np.abs(truth) < 0.01))).sum()))
