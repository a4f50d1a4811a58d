"""The result tables, each written once for the page, the terminal, Markdown and LaTeX."""

import re
import textwrap
from collections.abc import Mapping
from dataclasses import dataclass

from webapp.experiments.intervals import Estimate
from webapp.experiments.results import Results

BESIDE = {
    "invalid_proposals": "Invalid proposals",
    "invalid_actions": "Invalid actions",
    "backups": "Backups",
    "idle": "Idle",
    "blocked": "Blocked",
    "work_share": "Share of work",
}
_LATEX = str.maketrans(
    {sign: f"\\{sign}" for sign in "&%$#_{}"}
    | {sign: f"{{{sign}}}" for sign in "[]*"}  # after \\ they would be read as its options
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "±": r"$\pm$", "–": "--"}
)


@dataclass(frozen=True)
class Cell:
    text: str
    where: Mapping[str, object]  # picks the matches behind it
    estimate: Estimate | None = None
    failed: int = 0

    def __str__(self) -> str:
        return self.text + (f" ({self.failed} failed)" if self.failed else "")


@dataclass(frozen=True)
class Table:
    name: str
    title: str
    note: str
    columns: list[str]
    rows: dict[str, list[Cell]]  # by chef

    def lines(self) -> list[list[str]]:
        return [["Chef", *self.columns], *([chef, *map(str, cells)] for chef, cells in self.rows.items())]

    @property
    def highest(self) -> float:
        cells = (cell for row in self.rows.values() for cell in row)
        return max((abs(cell.estimate.mean or 0) for cell in cells if cell.estimate), default=0)


def plain(table: Table) -> str:
    first, *widths = (max(map(len, column)) for column in zip(*table.lines(), strict=True))
    lines = ("   ".join([chef.ljust(first), *map(str.rjust, rest, widths)]) for chef, *rest in table.lines())
    return "\n".join([textwrap.fill(f"{table.title}. {table.note}", 100), *lines, ""])


def markdown(table: Table) -> str:
    head, *body = ([re.sub(r"([\\`*_\[\]<>|&~$])", r"\\\1", text) for text in line] for line in table.lines())
    lines = [head, ["---", *["---:"] * len(table.columns)], *body]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def latex(table: Table) -> str:
    head, *body = (" & ".join(text.translate(_LATEX) for text in line) + r" \\" for line in table.lines())
    begin = rf"\begin{{tabular}}{{l{'r' * len(table.columns)}}}"
    lines = [r"% Needs \usepackage{booktabs}", begin, r"\toprule", head, r"\midrule", *body, r"\bottomrule"]
    return "\n".join([*lines, r"\end{tabular}", ""])


def tables(results: Results, baseline: int = 0) -> dict[str, Table]:
    plan = results.plan
    seats = {seat: f"Seat {seat}" for seat in plan.seats}
    made = [
        _scores(results, "kitchen", results.kitchens, "kitchens", "Score by kitchen"),
        _scores(results, "partner", dict(enumerate(plan.partners)), "cross-play", "Cross-play"),
        _scores(results, "seat", seats, "seats", "Score by seat"),
        *([_paired(results, baseline)] if len(plan.chefs) > 1 else []),
        _beside(results),
    ]
    return {table.name: table for table in made}


def _scores(results: Results, axis: str, columns: dict[int, str], name: str, title: str) -> Table:
    def cell(**where: int) -> Cell:
        summary = results.of(**where)
        return Cell(summary.score.text(), results.scope | where, summary.score, summary.failed)

    overall = len(columns) > 1
    rows = {
        label: [cell(chef=chef, **{axis: place}) for place in columns] + [cell(chef=chef)] * overall
        for chef, label in enumerate(results.plan.chefs)
    }
    note = f"Mean score in {results.plan.steps} steps, ± its 95% interval."
    return Table(name, title, note, [*columns.values(), *["All"] * overall], rows)


def _paired(results: Results, baseline: int) -> Table:
    def cell(chef: int, kitchen: int | None) -> Cell:
        where = results.scope if kitchen is None else {"kitchen": kitchen}
        difference = differences[chef, kitchen]
        return Cell(difference.text("+"), {**where, "chef": (chef, baseline)}, difference)

    differences, chefs = results.differences(baseline), results.plan.chefs
    columns: dict[int | None, str] = {**results.kitchens}  # type: ignore[dict-item]
    if len(columns) > 1:
        columns[None] = "All"
    rows = {
        label: [cell(chef, kitchen) for kitchen in columns]
        for chef, label in enumerate(chefs)
        if chef != baseline
    }
    note = f"Score less that of {chefs[baseline]} with the same partner, seat and seed, ± its 95% interval."
    return Table("paired", "Paired differences", note, list(columns.values()), rows)


def _beside(results: Results) -> Table:
    def cells(chef: int) -> list[Cell]:
        summary, where = results.of(chef=chef), results.scope | {"chef": chef}
        rates, shown = summary.rates, dict.fromkeys(BESIDE, "{:.1%}") | {"decision_ms": "{:,.1f} ms"}
        texts = ["–" if rates[name] is None else form.format(rates[name]) for name, form in shown.items()]
        count = Cell(f"{summary.score.count:,}", where, failed=summary.failed)
        return [count, *(Cell(text, where) for text in texts)]

    note = (
        "Of the chef's decisions: the model's favourite skill could not be done (invalid proposals), such a "
        "skill was tried (invalid actions), or the backup chose. Of its steps: idle, or blocked by the "
        "partner. Its share of the pair's finished skills, and its mean wait for a decision."
    )
    rows = {label: cells(chef) for chef, label in enumerate(results.plan.chefs)}
    return Table("beside", "Beside the score", note, ["Matches", *BESIDE.values(), "Latency"], rows)
