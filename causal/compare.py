"""Compare a model with another, and with lookup tables on rows that it has not seen."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from causal.errors import InputError
from causal.model import Model
from causal.table import Floats, Ints, Table, distinct_rows


@dataclass(frozen=True)
class EdgeChange:
    cause: str
    effect: str
    first: float | None  # its strength in each model; None where that graph lacks the edge
    second: float | None
    change: float  # the cell of Difference.strength


@dataclass(frozen=True, eq=False)
class Difference:
    """The second model minus the first. A fact or action that a model lacks counts as 0 in it."""

    facts: tuple[str, ...]  # of either model
    actions: tuple[str, ...]
    strength: Floats  # (actions, facts)
    probability: Floats
    edges: tuple[EdgeChange, ...]  # of either graph, the largest change first
    jaccard: float  # edges in both graphs / edges in either
    only_first: tuple[str, ...]  # facts
    only_second: tuple[str, ...]


@dataclass(frozen=True)
class Accuracy:
    """The share of held-out rows whose action each method ranks first."""

    rows: int
    model: float
    commonest: float  # always the commonest action
    lookup: float  # the commonest action given a few chosen facts
    count_table: float  # the commonest action given every fact; the lookup's in a new situation


def difference(first: Model, second: Model) -> Difference:
    facts = tuple(dict.fromkeys(first.facts + second.facts))
    actions = tuple(dict.fromkeys(first.actions + second.actions))
    strength, probability = np.zeros((2, len(actions), len(facts)))
    for sign, model in (-1, first), (1, second):
        cells = np.ix_(list(map(actions.index, model.actions)), list(map(facts.index, model.facts)))
        strength[cells] += sign * model.strength
        probability[cells] += sign * model.probability
    before, after = ({(e.cause, e.effect): e.strength for e in model.edges()} for model in (first, second))
    edges = [
        EdgeChange(
            cause,
            effect,
            before.get((cause, effect)),
            after.get((cause, effect)),
            float(strength[actions.index(effect), facts.index(cause)]),
        )
        for cause, effect in before | after
    ]
    return Difference(
        facts,
        actions,
        strength,
        probability,
        tuple(sorted(edges, key=lambda edge: -abs(edge.change))),
        len(before.keys() & after.keys()) / len(edges) if edges else 1.0,
        tuple(fact for fact in first.facts if fact not in second.facts),
        tuple(fact for fact in second.facts if fact not in first.facts),
    )


def split(table: Table, held_out: float = 0.2) -> tuple[Table, Table]:
    """Rows to learn from, and the last rows to test on: neighbouring rows are too alike to be mixed."""
    cut = round(len(table) * (1 - held_out))
    if not 0 < cut < len(table):
        raise InputError(f"Holding out {held_out:.0%} of {len(table)} rows leaves one side empty.")
    return table.take(slice(cut)), table.take(slice(cut, None))


def accuracy(model: Model, held_out: Table, lookup: Sequence[str] = ()) -> Accuracy:
    """Top-1 accuracy beside baselines that count the model's own training rows.

    `lookup` names the facts of the small lookup table, such as those that say what is in hand.
    """
    if not len(held_out):
        raise InputError("There are no held-out decisions to test on.")
    train = model.table
    x = np.concatenate([train.x, held_out.columns(train.facts)])
    truth = np.array([train.actions.index(a) if a in train.actions else -1 for a in held_out.actions])

    def counts(facts: Sequence[str]) -> Ints:
        """For each held-out row, the actions of the training rows that agree with it on the facts."""
        keys = distinct_rows(x & np.isin(range(len(train.facts)), list(map(train.column, facts))))[1]
        seen = np.zeros((keys.max() + 1, len(train.actions)), dtype=np.int64)
        np.add.at(seen, (keys[: len(train)], train.y), 1)
        return seen[keys[len(train) :]]

    def top1(scores: Floats) -> float:
        return float((scores.argmax(1) == truth[held_out.y]).mean())

    # Each table breaks the next one's ties, and answers for it in situations that it never saw.
    commonest = counts(()) / (len(train) + 1)
    small = (counts(lookup) + commonest) / (len(train) + 1)
    full = counts(train.facts) + small
    return Accuracy(len(held_out), *map(top1, (model.predict(held_out), commonest, small, full)))
