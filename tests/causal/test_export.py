import csv
import io
import re
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest

from causal import export

HOSTILE = ("<b>x</b>", 'a"b', "=1+1", "Größe: 5 &amp; -> {x};", "end\\", "graph 2", "@x;=2", "wait")


@pytest.fixture
def hostile(cook, cook_model):
    return replace(cook_model, table=replace(cook, facts=HOSTILE, groups=(HOSTILE[:3],)))


def strengths(model):
    return {(e.cause, e.effect.replace("wait", "wait (action)")): e.strength for e in model.edges()}


def test_gml_loads_with_the_same_edges(hostile):
    loaded = nx.read_gml(io.BytesIO(export.gml(hostile).encode()))
    assert nx.get_edge_attributes(loaded, "strength") == pytest.approx(strengths(hostile), abs=1e-6)
    assert len(loaded) == 12


def test_dot_loads_with_the_same_edges(hostile):
    loaded = nx.nx_pydot.read_dot(io.StringIO(export.dot(hostile)))
    # networkx leaves DOT's escapes in the names.
    edges = {(re.sub(r"\\(.)", r"\1", u), v): float(s) for u, v, s in loaded.edges(data="strength")}
    assert edges == pytest.approx(strengths(hostile), abs=1e-6)
    assert len(loaded) == 12


def test_dagitty_quotes_every_name(hostile):
    lines = export.dagitty(hostile).splitlines()
    assert (lines[0], lines[-1]) == ("dag {", "}")
    assert {'"a\\"b" -> "fill_pot"', '"end\\ " -> "fetch_dish"'} <= set(lines)
    assert len(lines) == 2 + 12 + len(hostile.edges())


def test_the_matrix_has_no_formulas(hostile):
    header, *rows = csv.reader(io.StringIO(export.matrix_csv(hostile)))
    assert header[:4] == ["action", "<b>x</b>", 'a"b', "'=1+1"] and "'@x;=2" in header
    assert np.array([row[1:] for row in rows], float) == pytest.approx(hostile.strength, abs=1e-6)
