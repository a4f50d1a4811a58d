import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from causal import read
from causal.errors import InputError
from causal.read import find_groups, from_csv, from_frame
from causal.table import Table

CLEAN = "rain,late,action\n1,0,bus\n0,0,walk\n0,1,bus\n"


def contents(table):
    return table.facts, table.actions, table.x.astype(int).tolist(), table.y.tolist()


EXPECTED = ("rain", "late"), ("bus", "walk"), [[1, 0], [0, 0], [0, 1]], [0, 1, 0]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace(",", ";").replace("\n", "\r\n"),
        CLEAN.replace(",", "\t").replace("\n", "\r"),
        CLEAN.replace(",", " , ").replace("action", "ACTION"),
        CLEAN.replace("1", "Yes").replace("0", "no"),
        CLEAN.replace("1", "TRUE").replace("0", "FALSE"),
        CLEAN.replace(",", ";").replace("0", "0,0").replace("1", "1,00"),
        CLEAN.replace("1", "1.0e+00"),
        CLEAN.replace("1,bus", "1,BUS"),
        CLEAN.replace("\n", ",,\n\n,,,,\n"),
        CLEAN.replace("0,1,", "rain,late,action\n0,1,"),
        "Survey, by class, week 2, draft, v3\n\nTarget,action\n" + CLEAN,
        "sep=;\n" + CLEAN.replace(",", ";"),
        ",rain,late,action\n0,1,0,bus\n1,0,0,walk\n2,0,1,bus",
        '"action";"rain";"late"\n"bus";1;0\n"walk";0;0\n"bus";0;1',
    ],
)
def test_a_file_as_people_save_it_gives_the_clean_table(text):
    assert contents(from_csv(text.encode(), "action")) == EXPECTED


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no header"),
        ("rain,late,action\n", "no decisions"),
        ("action\nbus\n", "only the column"),
        (CLEAN.replace("action", "move"), "No column is named 'action'.*'rain', 'late', 'move'"),
        (CLEAN.replace("0,1", "0,2"), "'late' is not yes/no: on line 4 it holds '2'"),
        (CLEAN.replace("0,1", "0,0.5"), "'late' is not yes/no"),
        (CLEAN.replace("0,1", '0,"1,000"'), "'late' is not yes/no"),
        (CLEAN.replace("0,1", "0,"), "'late' is not yes/no: on line 4 it is empty"),
        (CLEAN.replace("walk", ""), "line 3.*names no action"),
        (CLEAN.replace("walk", "bus"), "2 to 50 different actions"),
        (CLEAN.replace("late", "Rain"), "Two columns"),
        (CLEAN.replace("walk", "walk,fast"), "line 3, column 4"),
        (CLEAN.replace("late", ""), "column 2.*no name"),
        (CLEAN.replace("rain", ""), "column 1.*no name"),
        (CLEAN.replace("walk", '"walk'), "quote"),
        (CLEAN + "Total\n", "line 5"),
        ("action," + ",".join(map(str, range(201))), "limit is 201"),
    ],
)
def test_a_file_that_cannot_be_read_names_the_cause(text, message):
    with pytest.raises(InputError, match=message):
        from_csv(text.encode(), "action")


def test_encoding_and_size_limits(monkeypatch):
    with pytest.raises(InputError, match="CSV UTF-8"):
        from_csv(CLEAN.encode("utf-16"), "action")
    with pytest.raises(InputError, match="32 MB"):
        from_csv(bytes(read.MAX_CSV_BYTES + 1), "action")
    monkeypatch.setattr(read, "MAX_ROWS", 2)
    with pytest.raises(InputError, match="over 2 decisions"):
        from_csv(CLEAN.encode(), "action")


def test_a_frame_of_any_yes_no_types():
    frame = pd.DataFrame(
        {"rain": [True, False, False], "late": [0.0, 0, 1], "action": ["bus", "walk", "bus"]}
    )
    assert contents(from_frame(frame, "action")) == EXPECTED
    frame.loc[1, "late"] = np.nan
    with pytest.raises(InputError, match="'late' is not yes/no: on row 2 it is empty"):
        from_frame(frame, "action")


@pytest.mark.parametrize("seed", range(5))
def test_groups_are_found_in_any_order_and_not_by_chance(seed):
    rng, n = np.random.default_rng(seed), 2000
    hand = np.eye(4, dtype=bool)[rng.choice(4, n, p=[0.6, 0.3, 0.097, 0.003])]
    pot = np.eye(3, dtype=bool)[rng.integers(3, size=n)][:, :2]
    x = np.column_stack([hand, pot, rng.random((n, 6)) < [0.5, 0.2, 0.01, 0.01, 0.001, 0]])
    order = rng.permutation(12)
    table = Table(
        tuple(np.array(list("abcdpquvwxyz"))[order].tolist()), ("go",), x[:, order], np.zeros(n, int)
    )
    assert sorted("".join(sorted(group)) for group in find_groups(table)) == ["abcd", "pq"]


def test_the_manuals_example_prints_what_it_says(capsys):
    manual = (Path(__file__).parents[2] / "docs" / "causal.md").read_text()
    code, printed = re.search(r"```python\n(.*?)```\s*```text\n(.*?)```", manual, re.S).groups()
    exec(code, {})
    assert capsys.readouterr().out == printed
