from dataclasses import replace

import pytest

from causal.compare import accuracy, difference, split
from causal.errors import InputError
from causal.learn import learn


def test_a_cut_edge_is_the_largest_difference(cook_model):
    change = difference(cook_model, cook_model.scaled("near", "fetch_dish", 0))
    edge = change.edges[0]
    assert (edge.cause, edge.effect, edge.second) == ("near", "fetch_dish", None)
    assert edge.change == pytest.approx(-edge.first)
    assert change.jaccard == pytest.approx(1 - 1 / len(cook_model.edges()))


def test_models_are_aligned_by_name(cook, cook_model):
    facts = ("rain", *cook.facts[:4][::-1])
    other = learn(replace(cook, facts=facts, x=cook.columns(facts)))
    change = difference(cook_model, other)
    assert change.only_second == ("rain",) and "near" in change.only_first
    assert change.strength[1, change.facts.index("cooking")] == pytest.approx(0, abs=0.03)
    assert change.strength[1, change.facts.index("near")] == pytest.approx(0.19, abs=0.03)


def test_accuracy_beside_the_lookups(cook):
    train, test = split(cook)
    result = accuracy(learn(train), test, lookup=cook.groups[0])
    assert result.rows == 800
    assert result.model == pytest.approx(0.97, abs=0.02)
    assert result.count_table == pytest.approx(0.97, abs=0.02)
    assert result.lookup == pytest.approx(0.96 * (0.5 * 0.72 + 0.3 * 0.6 + 0.2) + 0.01, abs=0.04)
    assert result.commonest == pytest.approx(0.36, abs=0.04)


def test_one_row_cannot_be_split(cook):
    with pytest.raises(InputError, match="empty"):
        split(cook.take(slice(1)))
