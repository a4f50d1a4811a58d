import pytest

from causal.evidence import Twins, confounded, evidence, rare_actions, too_little_data, twins
from causal.learn import learn


def test_an_edge_has_counts_examples_and_a_narrow_interval(cook, cook_model):
    found = evidence(cook_model, "cooking", "fetch_dish")
    cooking, fetched = cook.x[:, 3], cook.y == 1
    assert (found.with_fact.rows, found.with_fact.taken) == (cooking.sum(), (cooking & fetched).sum())
    assert found.without_fact.seeing == pytest.approx(fetched[~cooking].mean())
    assert len(found.with_fact.examples) == 5
    assert all(cooking[row] and fetched[row] for row in found.with_fact.examples)
    low, high = found.interval
    assert low < 0.96 * 0.5 * 0.7 < high < low + 0.1
    assert found.stability == 1
    assert evidence(cook_model, "radio", "fetch_dish").stability == 0


def test_seeing_steam_predicts_a_dish_but_making_steam_does_nothing(cook_model):
    case = confounded(cook_model)[0]
    assert case.cause == "steam"
    assert abs(case.association) > 0.2
    assert case.strength == 0


def test_twins_are_marked(cook):
    assert twins(cook) == [Twins("empty", "hands_full", opposite=True, exceptions=0)]
    assert twins(cook.take(slice(1))) == []


def test_few_rows_give_a_message_and_wide_intervals(cook):
    few = cook.take(slice(20))
    model = learn(few)
    assert "Only 20 decisions" in too_little_data(few)
    assert set(rare_actions(few)) == set(few.actions)
    low, high = evidence(model, "radio", "wait").interval
    assert high - low > 0.5
    assert 0.2 < model.probability.min() <= model.probability.max() < 0.8
    assert too_little_data(cook) is None and rare_actions(cook) == {}
