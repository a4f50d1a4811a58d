import pickle

import numpy as np
import pytest

from causal.matrix import MatrixModel, prune_two_cycles
from causal.model import Model
from causal.table import Table

TABLE = Table.from_rows("abc", ("x", "y"), [("ab", "x"), ("c", "y")])
MODEL = MatrixModel.of(TABLE, np.array([[0.9, 0.6, 0.2], [0.0, 0.3, 0.7]]), iterations=5)


def test_eq_23_sums_the_active_columns():
    assert MODEL.scores({"a", "b", "unknown"}) == pytest.approx({"x": 1.5, "y": 0.3})
    assert MODEL.predict(TABLE).ravel() == pytest.approx([1.5, 0.3, 0.2, 0.7])


def test_the_shares_are_the_active_entries():
    explanation = MODEL.explain({"c", "a"}, "x")
    assert (explanation.p, explanation.base) == pytest.approx((1.1, 0))
    assert list(explanation.shares.items()) == [("a", 0.9), ("c", 0.2)]


def test_the_weaker_edge_of_a_two_cycle_goes():
    matrix = np.array([[0.1, 0.0, 0.4, 0.5], [0.2, 0.6, 0.0, 0.9], [0.3, 0.5, 0.8, 0.0]])
    pruned = prune_two_cycles(matrix, [(0, 1), (1, 2), (2, 3)])
    assert pruned.tolist() == [[0.1, 0, 0, 0], [0.2, 0.6, 0, 0.9], [0.3, 0.5, 0, 0]]


def test_the_graph_and_interventions_follow_the_matrix():
    assert [(edge.cause, edge.effect) for edge in MODEL.edges()] == [("a", "x"), ("c", "y"), ("b", "x")]
    assert MODEL.parents("x") == ("a", "b")
    assert MODEL.do("a", "x") == pytest.approx((1.3, 0.4))
    assert MODEL.scaled("a", "x", 0).scores("ab")["x"] == 0.6
    assert MODEL.shuffled().scores("c") == {"x": 0.7, "y": 0.2}


def test_it_is_stored_like_any_model():
    for copy in (Model.from_bytes(MODEL.to_bytes()), pickle.loads(pickle.dumps(MODEL))):
        assert copy.scores("ab") == MODEL.scores("ab")
        assert copy.settings == {"profile": "paper", "iterations": 5}
