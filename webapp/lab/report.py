"""Every figure that the lab's pages show about a model. JavaScript only draws them."""

from typing import Any

import numpy as np
import orjson

from causal.compare import difference
from causal.evidence import Evidence, Side, confounded, evidence, rare_actions, too_little_data, twins
from causal.matrix import MatrixModel
from causal.model import Model
from planner.paper.training import PAPER_SIZE
from planner.skills import SKILLS
from webapp.lab.models import Study
from webapp.lab.moments import EXAMPLES, Moment

CASES = 8
MAX_TWINS = 100
Report = dict[str, Any]


def report_of(model: Model) -> Report:
    """Matrices have a row for each skill and a column for each fact."""
    table, summed = model.table, isinstance(model, MatrixModel)
    return {
        "facts": model.facts,
        "skills": model.actions,
        "groups": model.groups,
        "rows": len(table),
        "settings": dict(model.settings),
        "summed": summed,  # its scores are sums of edge probabilities, so "doing" is no probability
        "strength": model.strength.round(4).tolist(),
        "probability": model.probability.round(4).tolist(),
        "cells": [
            [_cell(evidence(model, fact, skill, 0)) for fact in model.facts] for skill in model.actions
        ],
        "edges": [vars(edge) for edge in model.edges()],
        "parents": {skill: model.parents(skill) for skill in model.actions},
        "twins": [vars(pair) for pair in twins(table)[:MAX_TWINS]],
        "constant": [fact for fact, x in zip(model.facts, table.x.T, strict=True) if x.all() or not x.any()],
        "rare": rare_actions(table),
        "warning": too_little_data(table) or _cut_short(model),
        "confounded": [] if summed else [_case(model, case) for case in confounded(model, CASES)],
    }


def _cut_short(model: Model) -> str | None:
    done = model.settings.get("iterations")
    if not (isinstance(model, MatrixModel) and isinstance(done, int) and done < PAPER_SIZE[1]):
        return None
    return (
        f"This ran for {done:,} of the paper's {PAPER_SIZE[1]:,} iterations. Every edge starts at a "
        "probability of one half, and a short run leaves many near there."
    )


def _cell(found: Evidence) -> dict[str, Any]:
    return {
        "with": _side(found.with_fact),
        "without": _side(found.without_fact),
        "association": _rounded(found.association),
        "interval": [_rounded(end) for end in found.interval],
        "stability": found.stability,
    }


def _side(side: Side) -> dict[str, Any]:
    return {
        "rows": side.rows,
        "taken": side.taken,
        "seeing": _rounded(side.seeing),
        "doing": _rounded(side.doing),
    }


def _rounded(value: float | None) -> float | None:
    return None if value is None else round(float(value), 4)


def _case(model: Model, case: Evidence) -> dict[str, Any]:
    """With the skill's cause that best accounts for the gap: it is strong, and goes with the fact."""
    table, a = model.table, model.table.action_index(case.effect)
    held = table.x[:, table.column(case.cause)]
    together = table.x[held].mean(0) - table.x[~held].mean(0)
    gap = (case.association or 0) - case.strength
    lent = model.strength[a] * together * np.sign(gap)
    others = set(model.parents(case.effect)) - {case.cause, *table.rivals(case.cause)}
    best = max(sorted(map(table.column, others)), key=lent.__getitem__, default=None)
    found: dict[str, Any] = {"fact": case.cause, "skill": case.effect, "via": None}
    if best is not None and lent[best] > 0:
        rates = [_rounded(table.x[rows, best].mean()) for rows in (held, ~held)]
        found |= {"via": table.facts[best], "via_rates": rates}
    return found


def study_fields(model: Model, moments: list[Moment]) -> dict[str, Any]:
    return {
        "format": Study.FORMAT,
        "report": orjson.dumps(report_of(model)),
        "moments": orjson.dumps(moments),
        "resampled": model.stability is not None or isinstance(model, MatrixModel),
    }


def stored_report(name: str) -> tuple[bytes, bool] | None:
    """The report as JSON, and whether it has been resampled."""
    found = (
        Study.objects.filter(model__name=name, format=Study.FORMAT).values_list("report", "resampled").first()
    )
    return found and (bytes(found[0]), found[1])


def stored_moments(name: str) -> list[Moment]:
    found = Study.objects.filter(model__name=name).values_list("moments", flat=True).first()
    return orjson.loads(bytes(found)) if found else []


def examples_of(name: str, fact: str, skill: str) -> list[Moment]:
    """Moments when the fact held and the skill followed, each with its `id` among the model's."""
    moments = ({**moment, "id": index} for index, moment in enumerate(stored_moments(name)))
    return [moment for moment in moments if moment["skill"] == skill and fact in moment["facts"]][:EXAMPLES]


def comparison_of(first: Model, second: Model) -> Report:
    change = difference(first, second)

    def aligned(model: Model, matrix: Any) -> Any:
        wide = np.zeros_like(change.strength)
        rows, columns = map(change.actions.index, model.actions), map(change.facts.index, model.facts)
        wide[np.ix_(list(rows), list(columns))] = matrix
        return wide.round(4).tolist()

    return {
        "facts": change.facts,
        "skills": change.actions,
        "strength": change.strength.round(4).tolist(),
        "sides": [
            {
                "strength": aligned(model, model.strength),
                "rows": len(model.table),
                "warning": too_little_data(model.table),
            }
            for model in (first, second)
        ],
        "edges": [vars(edge) for edge in change.edges],
        "jaccard": change.jaccard,
        "only": [change.only_first, change.only_second],
        "mixed": isinstance(first, MatrixModel) != isinstance(second, MatrixModel),
    }


def drives_the_agent(model: Model) -> bool:
    """Whether the default profile can decide with it."""
    return not isinstance(model, MatrixModel) and set(model.actions) <= set(SKILLS)
