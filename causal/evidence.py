"""What the data says about a model's edges, and how far to trust it."""

import math
from dataclasses import dataclass

import numpy as np

from causal.model import Model
from causal.table import Bools, Table

ENOUGH_ROWS = 500
ENOUGH_CASES = 20
TWIN_CORRELATION = 0.95


@dataclass(frozen=True)
class Side:
    """One side of an edge: the fact true, or the fact false."""

    rows: int  # decisions with the fact on this side
    taken: int  # those of them in which the action followed
    seeing: float | None  # P(action | fact): taken / rows, or None with no rows
    doing: float  # P(action | do(fact))
    examples: tuple[int, ...]  # rows of model.table, on this side, in which the action followed


@dataclass(frozen=True)
class Evidence:
    cause: str
    effect: str
    with_fact: Side
    without_fact: Side
    probability: float
    strength: float  # with_fact.doing - without_fact.doing
    interval: tuple[float, float]  # about 95%, for the strength
    stability: float | None  # None unless the model was learned with resamples

    @property
    def association(self) -> float | None:
        """What the strength would be if seeing were doing."""
        if self.with_fact.seeing is None or self.without_fact.seeing is None:
            return None
        return self.with_fact.seeing - self.without_fact.seeing


@dataclass(frozen=True)
class Twins:
    """Two facts that the data cannot tell apart: an edge from one might as well be from the other."""

    first: str
    second: str
    opposite: bool  # one holds when the other does not
    exceptions: int  # rows that break the pattern


def evidence(model: Model, cause: str, effect: str, examples: int = 5) -> Evidence:
    """The evidence for any cell of the matrix, whether or not it is an edge."""
    table = model.table
    a, j = table.action_index(effect), table.column(cause)
    held, taken = table.x[:, j], table.y == a
    do_true, do_false = model.do(cause, effect)
    sides = _side(held, taken, do_true, examples), _side(~held, taken, do_false, examples)
    # Resamples that all miss an edge agree on a strength of 0, so the counts' own error is added.
    variance = sum(map(_variance, sides)) + (0 if model.spread is None else model.spread[a, j] ** 2)
    strength, margin = do_true - do_false, 1.96 * math.sqrt(variance)
    return Evidence(
        cause,
        effect,
        *sides,
        float(model.probability[a, j]),
        strength,
        (max(strength - margin, -1), min(strength + margin, 1)),
        None if model.stability is None else float(model.stability[a, j]),
    )


def confounded(model: Model, limit: int = 5) -> list[Evidence]:
    """The cases in which seeing differs most from doing, among those with enough rows on both sides."""
    table = model.table
    held = table.x.sum(0)
    gaps = []
    for j in np.flatnonzero(np.minimum(held, len(table) - held) >= ENOUGH_CASES):
        counts = np.bincount(table.y * 2 + table.x[:, j], minlength=2 * len(table.actions)).reshape(-1, 2)
        seeing = counts / counts.sum(0)  # (actions, false and true)
        gap = np.abs(seeing[:, 1] - seeing[:, 0] - model.strength[:, j])
        gaps += [(gap[a], table.facts[j], action) for a, action in enumerate(table.actions)]
    # A twin's gap says only that the learner had to pick one of the two.
    unsure = {fact for pair in twins(table) for fact in (pair.first, pair.second)}
    gaps.sort(key=lambda case: (case[1] in unsure, -case[0]))
    return [evidence(model, cause, effect) for _, cause, effect in gaps[:limit]]


def twins(table: Table) -> list[Twins]:
    """Pairs of facts that are equal, or opposite, in nearly every row."""
    varying = np.flatnonzero(table.x.any(0) & ~table.x.all(0))
    if len(varying) < 2:
        return []
    correlation = np.atleast_2d(np.corrcoef(table.x[:, varying], rowvar=False, dtype=np.float32))
    pairs = []
    for i, k in np.argwhere(np.triu(np.abs(correlation) >= TWIN_CORRELATION, 1)):
        opposite, first, second = bool(correlation[i, k] < 0), varying[i], varying[k]
        exceptions = int((table.x[:, first] ^ table.x[:, second] ^ opposite).sum())
        pairs.append(Twins(table.facts[first], table.facts[second], opposite, exceptions))
    return pairs


def too_little_data(table: Table) -> str | None:
    """A message to show beside the graph, or None when there are enough rows."""
    if len(table) >= ENOUGH_ROWS:
        return None
    return (
        f"Only {len(table):,} decision{'' if len(table) == 1 else 's'} to learn from, which is too few to "
        f"trust this graph: real edges will be missing, and some of these may be chance. "
        f"Collect at least {ENOUGH_ROWS}."
    )


def rare_actions(table: Table) -> dict[str, int]:
    """The actions taken too seldom for their edges to be trusted, with how often each was taken."""
    counts = np.bincount(table.y, minlength=len(table.actions)).tolist()
    return {action: n for action, n in zip(table.actions, counts, strict=True) if n < ENOUGH_CASES}


def _side(rows: Bools, taken: Bools, doing: float, examples: int) -> Side:
    total, cases = int(rows.sum()), np.flatnonzero(rows & taken)
    # Spread over the table, so that they come from different games.
    picked = cases[np.linspace(0, len(cases) - 1, min(examples, len(cases))).astype(int)]
    return Side(total, len(cases), len(cases) / total if total else None, doing, tuple(picked.tolist()))


def _variance(side: Side) -> float:
    """Of a rate, with one success and one failure added, so that it is large when the rows are few."""
    rate = (side.taken + 1) / (side.rows + 2)
    return rate * (1 - rate) / (side.rows + 2)
