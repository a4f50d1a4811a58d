import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from benchmarks.causal_tables import POLICIES, f1, generate
from causal.errors import InputError
from causal.learn import learn
from causal.table import Table


def table_of(x, y):
    return Table(tuple(f"f{j}" for j in range(x.shape[1])), tuple(f"a{a}" for a in range(y.max() + 1)), x, y)


def test_finds_the_cooks_habits_and_not_what_merely_goes_with_them(cook_model):
    assert cook_model.parents("fetch_dish") == ("empty", "cooking", "near")
    assert {"onion", "cooking"} <= set(cook_model.parents("fill_pot")) <= {*cook_model.groups[0], "cooking"}
    assert not {"steam", "radio", "hands_full"} & {edge.cause for edge in cook_model.edges(weak=True)}
    assert cook_model.scores({"empty", "cooking"})["fetch_dish"] == pytest.approx(0.97, abs=0.03)


@pytest.mark.parametrize("kind", POLICIES)
def test_recovers_a_generated_graph(kind):
    case = generate(kind, 0)
    model, signs = learn(case.table), np.zeros(case.truth.shape)
    for edge in model.edges():
        signs[case.table.action_index(edge.effect), case.table.column(edge.cause)] = np.sign(edge.strength)
    assert f1(signs, case.truth) >= 0.95
    assert np.abs(model.strength - case.truth).max() <= 0.05


def test_learns_a_rare_rule_sharply():
    x = np.random.default_rng(0).random((12_000, 40)) < 0.3
    y = np.select([x[:, :4].all(1) & ~x[:, 4], x[:, 5] & ~x[:, 6]], [2, 1], 0)  # the first: 1 row in 175
    table = table_of(x, y)
    model = learn(table.take(slice(6000)))
    assert model.parents("a2") == ("f0", "f1", "f2", "f3", "f4")
    assert model.predict(table)[np.arange(len(y)), y].min() > 0.8


@pytest.mark.parametrize("rows", [30, 200, 5000])
def test_finds_next_to_nothing_in_noise(rows):
    rng = np.random.default_rng(0)
    model = learn(table_of(rng.random((rows, 25)) < 0.4, rng.integers(4, size=rows)))
    assert len(model.edges(weak=True)) <= 1


def test_a_seed_gives_one_model_and_progress_leads_to_it(cook):
    seen = []
    model = learn(cook, seed=3, progress=seen.append)
    assert model.to_bytes() == learn(cook, seed=3).to_bytes()
    assert len(seen) >= 24 and seen[-1].iteration == seen[-1].total
    assert seen[-1].loss < seen[0].loss
    assert (seen[-1].matrix == model.probability).all()


def test_of_two_twins_the_cheaper_is_the_cause(cook):
    assert "hands_full" in learn(replace(cook, costs={"empty": 3})).parents("fetch_dish")


@pytest.mark.parametrize("seed", range(2))
def test_a_costly_near_twin_that_fits_a_little_better_still_gives_way(seed):
    x = np.random.default_rng(seed).random((3000, 6)) < 0.3
    x[1:, 1], x[0, :2] = x[1:, 0], [False, True]
    table = replace(table_of(x, x[:, 1].astype(int)), costs={"f1": 5})
    assert learn(table, seed=seed).parents("a1") == ("f0",)


def test_more_sparsity_gives_fewer_edges(cook, cook_model):
    assert len(learn(cook, sparsity=100).edges(weak=True)) < len(cook_model.edges(weak=True))


def test_one_row_gives_no_edge_and_no_certainty(cook):
    model = learn(cook.take(slice(1)), resamples=1)
    assert model.edges() == []
    assert model.probability.min() > 0.4


@pytest.mark.parametrize("options", [{"sparsity": 0}, {"sparsity": float("nan")}, {"resamples": -1}])
def test_bad_settings_are_refused(cook, options):
    with pytest.raises(InputError, match="must be"):
        learn(cook, **options)


def test_no_rows_are_refused(cook):
    with pytest.raises(InputError, match="no decisions"):
        learn(cook.take(slice(0)))


def test_only_learning_imports_torch():
    modules = ", ".join(f"causal.{name}" for name in ["model", "evidence", "compare", "export", "read"])
    check = f"import sys, {modules}; assert not {{'torch', 'pandas'}} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", check], check=True)
