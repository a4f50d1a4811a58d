"""A model's matrix and graph in other tools' formats. Names stay text in all of them."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from typing import Literal

import networkx as nx

from causal.model import Edge, Model


def matrix_csv(model: Model, value: Literal["strength", "probability"] = "strength") -> str:
    """A row for each action and a column for each fact."""
    matrix = model.strength if value == "strength" else model.probability
    text = io.StringIO()
    # Quoted, so that a spreadsheet that splits on semicolons cannot find a formula inside a name.
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(["action", *map(spreadsheet_text, model.facts)])
    for action, row in zip(model.actions, (matrix.round(6) + 0.0).tolist(), strict=True):
        writer.writerow([spreadsheet_text(action), *row])
    return text.getvalue()


def spreadsheet_text(text: str) -> str:
    """A cell that a spreadsheet will not run as a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def graph(model: Model, edges: Sequence[Edge] | None = None) -> "nx.DiGraph[str]":
    """Every fact and action as a node, with model.edges() or the edges given."""
    result: nx.DiGraph[str] = nx.DiGraph()
    result.add_nodes_from(model.facts, kind="fact")
    nodes = {}
    for action in model.actions:
        node = action
        while node in result:  # a fact may have an action's name
            node += " (action)"
        result.add_node(node, kind="action")
        nodes[action] = node
    for edge in model.edges() if edges is None else edges:
        result.add_edge(
            edge.cause,
            nodes[edge.effect],
            probability=round(edge.probability, 6),
            strength=round(edge.strength, 6),
        )
    return result


def gml(model: Model, edges: Sequence[Edge] | None = None) -> str:
    return _lines(nx.generate_gml(graph(model, edges)))


def dot(model: Model, edges: Sequence[Edge] | None = None) -> str:
    """For Graphviz. An inhibiting cause has a dashed line that ends in a bar."""
    network = graph(model, edges)
    lines = ["digraph causes {", "  rankdir=LR;"]
    for node in network:
        lines.append(f"  {_quoted(node)} [shape={'ellipse' if node in model.facts else 'box'}];")
    for cause, effect, edge in network.edges(data=True):
        strength = edge["strength"]
        lines.append(
            f"  {_quoted(cause)} -> {_quoted(effect)} [probability={edge['probability']:f}, "
            f"strength={strength:f}, penwidth={1 + 4 * abs(strength):.2f}"
            f"{', style=dashed, arrowhead=tee' if strength < 0 else ''}];"
        )
    return _lines([*lines, "}"])


def dagitty(model: Model, edges: Sequence[Edge] | None = None) -> str:
    """Model code for dagitty.net and its R package, with facts on the left and actions on the right."""
    network = graph(model, edges)
    # In DAGitty a backslash escapes only a quote, so one at the end of a name needs a space after it.
    ids = {node: '"' + re.sub(r"\\$", r"\\ ", node).replace('"', '\\"') + '"' for node in network}
    lines = ["dag {"]
    for x, wanted in enumerate(["fact", "action"]):
        nodes = [node for node in network if network.nodes[node]["kind"] == wanted]
        lines += [f'{ids[node]} [pos="{x},{(i + 0.5) / len(nodes):.3f}"]' for i, node in enumerate(nodes)]
    lines += [f"{ids[cause]} -> {ids[effect]}" for cause, effect in network.edges]
    return _lines([*lines, "}"])


def _quoted(name: str) -> str:
    return '"' + name.replace("\\", "\\\\").replace('"', '\\"') + '"'


def _lines(lines: Iterable[str]) -> str:
    return "".join(f"{line}\n" for line in lines)
