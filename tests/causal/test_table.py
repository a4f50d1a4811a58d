import numpy as np
import pytest

from causal.errors import InputError
from causal.table import Table


def test_rows_become_columns_and_collapse_to_counts():
    rows = [({"a"}, "go"), (["a", "other"], "stop"), ((), "go"), ({"a"}, "go")]
    table = Table.from_rows(["a", "b"], ["go", "stop"], rows)
    assert table.x.tolist() == [[True, False], [True, False], [False, False], [True, False]]
    situations, counts = table.collapsed()
    assert situations.tolist() == [[False, False], [True, False]]
    assert counts.tolist() == [[1, 0], [2, 1]]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"facts": ("a", "a")}, "Two facts are named 'a'"),
        ({"facts": ("a", "b\n")}, "printable"),
        ({"y": np.array([2])}, "indices"),
        ({"x": np.ones((1, 2))}, "boolean"),
        ({"groups": (("a", "b"),)}, "not a group"),
        ({"groups": (("a", "c"),)}, "Unknown fact 'c'"),
        ({"costs": {"a": float("nan")}}, "positive"),
    ],
)
def test_a_bad_table_is_refused(change, message):
    good = {"facts": ("a", "b"), "actions": ("go", "stop"), "x": np.ones((1, 2), bool), "y": np.array([0])}
    with pytest.raises(InputError, match=message):
        Table(**good | change)
