import pickle
from dataclasses import replace

import numpy as np
import pytest

from causal.errors import InputError


def strength(model, fact, action):
    return model.strength[model.actions.index(action), model.facts.index(fact)]


def test_shares_add_up_to_the_score_after_any_edit(cook, cook_model):
    edits = [cook_model.scaled(fact, "fetch_dish", by) for fact in ("empty", "near") for by in (0, 0.5, 3)]
    for model in [cook_model, cook_model.shuffled(), *edits]:
        averages = model.predict(cook).mean(0)
        for row in range(20):
            holding = cook.holding(row) | {"unknown"}
            for (action, p), average in zip(model.scores(holding).items(), averages, strict=True):
                why = model.explain(holding, action)
                assert 0 <= why.p == p <= 1
                assert why.base == pytest.approx(average)
                assert why.base + sum(why.shares.values()) == pytest.approx(p, abs=1e-12)


def test_a_false_inhibitor_has_a_positive_share_and_callers_cannot_spoil_the_cache(cook_model):
    cook_model.explain({"empty", "cooking"}, "fetch_dish").shares.clear()
    assert cook_model.explain({"empty", "cooking"}, "fetch_dish").shares["near"] > 0.1


def test_strengths_are_the_true_effects(cook_model):
    assert strength(cook_model, "cooking", "fetch_dish") == pytest.approx(0.96 * 0.5 * 0.7, abs=0.02)
    assert strength(cook_model, "near", "fetch_dish") == pytest.approx(-0.96 * 0.5 * 0.4, abs=0.02)
    assert strength(cook_model, "steam", "fetch_dish") == 0


def test_a_group_is_switched_as_one(cook, cook_model):
    def mean_holding(hand):
        x = cook.x.copy()
        x[:, :3] = np.eye(3)[hand]
        return cook_model.predict(replace(cook, x=x))[:, 1]

    empty, onion, dish = cook.x[:, :3].T
    otherwise = (empty.sum() * mean_holding(0) + dish.sum() * mean_holding(2)) / (~onion).sum()
    without = np.where(onion, otherwise, cook_model.predict(cook)[:, 1])
    assert cook_model.do("onion", "fetch_dish") == pytest.approx((mean_holding(1).mean(), without.mean()))


def test_ruling_out_a_parent_is_an_indirect_edge(cook_model):
    edge = next(e for e in cook_model.edges() if (e.cause, e.effect) == ("onion", "fetch_dish"))
    assert edge.through == ("empty",) and edge.strength < -0.1
    assert edge not in cook_model.edges(indirect=False)
    with pytest.raises(InputError, match="through empty"):
        cook_model.scaled("onion", "fetch_dish", 0)


@pytest.mark.parametrize("factor", [0, 0.25, 1])
@pytest.mark.parametrize("fact", ["near", "empty"])
def test_scaling_an_edge_scales_its_strength_and_spares_other_actions(cook_model, fact, factor):
    scaled = cook_model.scaled(fact, "fetch_dish", factor)
    before = strength(cook_model, fact, "fetch_dish")
    assert strength(scaled, fact, "fetch_dish") == pytest.approx(factor * before)
    assert (fact in scaled.parents("fetch_dish")) == (factor > 0)
    assert (scaled.strength[0] == cook_model.strength[0]).all()


@pytest.mark.parametrize("factor", [-1, 5, float("nan")])
def test_a_wild_factor_is_refused(cook_model, factor):
    with pytest.raises(InputError, match="scaled by 0 to 4"):
        cook_model.scaled("near", "fetch_dish", factor)


@pytest.mark.parametrize("seed", range(5))
def test_shuffling_leaves_no_action_its_own_mechanism(cook_model, seed):
    moved = cook_model.shuffled(seed).mechanisms
    assert set(moved) == set(cook_model.mechanisms)
    assert all(new is not old for new, old in zip(moved, cook_model.mechanisms, strict=True))


def test_a_used_model_can_go_to_another_process(cook_model):
    why = cook_model.explain({"empty"}, "wait")
    assert pickle.loads(pickle.dumps(cook_model)).explain({"empty"}, "wait") == why
