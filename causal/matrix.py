"""A model that is its causal action matrix and nothing else, scored as in "CausalPlan" (Eq. 23)."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Self

import numpy as np

from causal.errors import InputError
from causal.mechanism import Mechanism
from causal.model import MAX_SCALE, Edge, Explanation, Model
from causal.table import Floats, Table

PROFILE = "paper"
LIKELY = 0.5  # the graph shows the edges that are more likely there than not; Eq. 23 sums them all


def prune_two_cycles(matrix: Floats, pairs: Sequence[tuple[int, int]]) -> Floats:
    """Of two actions that cause each other, the weaker edge goes. `pairs`: each one's row and column."""
    pruned = matrix.copy()
    for row, column in pairs:
        for other_row, other_column in pairs:
            if (matrix[row, other_column], row) < (matrix[other_row, column], other_row):
                pruned[row, other_column] = 0
    return pruned


def causal_scores(matrix: Floats, active: Floats) -> Floats:
    """Eq. 23: each row's sum over the active columns. (actions, F), (..., F) -> (..., actions)."""
    return active @ matrix.T


class MatrixModel(Model):
    """p_c is a sum of edge probabilities: it has no base, no negative share and no upper limit of 1."""

    @classmethod
    def of(cls, table: Table, matrix: Floats, **settings: str | float) -> Self:
        # The paper plans with the matrix alone, so its networks are not kept.
        rates = np.bincount(table.y, minlength=len(table.actions)) / len(table)
        mechanisms = tuple(Mechanism((), np.array([rate])) for rate in rates)
        return cls(table, mechanisms, matrix, settings={"profile": PROFILE, **settings})

    def scores(self, holding: Collection[str]) -> dict[str, float]:
        active = np.array([fact in holding for fact in self.facts], dtype=float)
        return dict(zip(self.actions, causal_scores(self.probability, active).tolist(), strict=True))

    def predict(self, table: Table) -> Floats:
        return causal_scores(self.probability, table.columns(self.facts).astype(float))

    def explain(self, holding: Collection[str], action: str) -> Explanation:
        row = self.probability[self.table.action_index(action)].tolist()
        active = [(fact, p) for fact, p in zip(self.facts, row, strict=True) if p and fact in holding]
        shares = dict(sorted(active, key=lambda share: -share[1]))
        return Explanation(sum(shares.values(), 0.0), 0.0, shares)

    def parents(self, action: str) -> tuple[str, ...]:
        row = self.probability[self.table.action_index(action)]
        return tuple(self.facts[j] for j in np.flatnonzero(row > LIKELY))

    def edges(self, *, weak: bool = False, indirect: bool = True) -> list[Edge]:
        edges = [
            Edge(self.facts[j], self.actions[a], p := float(self.probability[a, j]), p)
            for a, j in np.argwhere(self.probability > (0 if weak else LIKELY))
        ]
        return sorted(edges, key=lambda edge: -edge.strength)

    @cached_property
    def strength(self) -> Floats:
        """What a fact adds to p_c is its edge's probability."""
        return self.probability

    def do(self, fact: str, action: str) -> tuple[float, float]:
        """The mean p_c over the training rows with this fact's column active, and inactive."""
        row, j = self.probability[self.table.action_index(action)], self.table.column(fact)
        rates = self.table.x.mean(0)
        without = float(row @ rates - row[j] * rates[j])
        return without + float(row[j]), without

    def scaled(self, cause: str, effect: str, factor: float) -> Self:
        if not 0 <= factor <= MAX_SCALE:
            raise InputError(f"An edge can be scaled by 0 to {MAX_SCALE:g}, not by {factor}.")
        matrix, cell = self.probability.copy(), (self.table.action_index(effect), self.table.column(cause))
        matrix[cell] = min(matrix[cell] * factor, 1)
        return replace(self, probability=matrix)
