"""The jobs that make or study a model. Workers only: this imports torch."""

from dataclasses import replace

import numpy as np
import orjson
from django.db import transaction

from causal.errors import InputError
from causal.evidence import too_little_data
from causal.learn import Progress, learn
from causal.model import Model
from causal.table import Table
from planner.paper.buffer import learn_matrix
from planner.paper.training import Training
from webapp.core.models import CausalModel
from webapp.lab import files
from webapp.lab.editing import Edit, describe, edited
from webapp.lab.gathering import gather, of_chef
from webapp.lab.limits import check_size
from webapp.lab.models import Study
from webapp.lab.moments import table_moments
from webapp.lab.report import report_of, stored_moments, study_fields
from webapp.lab.running import Run
from webapp.lab.shelf import TEACHER, stored_entry
from webapp.work.remote import batch_models

RESAMPLES = 8
TEACHER_ROWS = 1200


def learn_model(run: Run) -> None:
    job, found = run.job, gather(run)
    table, guessing = found.table, _loss_of_guessing(found.table)
    # Iteration, loss and open edges. The networks start at the base rates, with an edge from every fact seen.
    curve = [(0, guessing, len(table.actions) * int(table.x.any(0).sum()))]
    run.tell(
        "Learning",
        facts=table.facts,
        skills=table.actions,
        rows=len(table),
        warning=too_little_data(table),
        guessing=guessing,
    )

    def show(at: Progress) -> None:
        curve.append((at.iteration, round(at.loss, 4), int((at.matrix > 0.5).sum())))
        run.tell(
            "Learning",
            done=at.iteration,
            total=at.total,
            curve=curve,
            probability=at.matrix.round(2).tolist(),
        )

    settings = {"sparsity": job.order.get("sparsity", 1), "seed": job.order.get("seed", 0)}
    model = replace(learn(table, progress=show, **settings), settings=settings)
    run.finish_with(model, found.source, job.kitchen if job.grid else None, found.moments)


def learn_as_the_paper(run: Run) -> None:
    job, order = run.job, run.job.order
    run.tell("Filling the buffer")
    training = Training(order["source"], order["steps"], order["iterations"], order["seed"])
    model = learn_matrix(
        job.kitchen,
        training,
        batch_models(),
        lambda done, total: run.tell("Learning", done=done, total=total),
    )
    source = f"{order['source']} play, by the paper's Algorithm 1"
    run.finish_with(model, source, job.kitchen, table_moments(model.table))


def import_model(run: Run) -> None:
    model, title, kitchen = files.read_model(bytes(run.job.upload))
    check_size(model.table)
    run.job.title = title or run.job.title
    run.finish_with(model, f"the file {run.job.order['file']}", kitchen, table_moments(model.table))


def edit_model(run: Run) -> None:
    parent, edits = run.job.parent, [Edit(*edit) for edit in run.job.order["edits"]]
    assert parent is not None
    entry = stored_entry(parent)
    source = f"{entry.source}; then {describe(edits)}"
    run.finish_with(edited(_load(parent), edits), source, entry.kitchen, stored_moments(parent.name))


def study_model(run: Run) -> None:
    """For a model that the lab did not make, and a stock model, which may have to be learned first."""
    job, moments = run.job, None
    name, source = job.order["name"], job.order["stock"]
    if source == TEACHER:
        run.tell("Learning this kitchen from the scripted expert")
        batch_models().default_causal(job.kitchen)
        # Its lessons are not kept, so its teacher plays a few games to show.
        moments = of_chef(run, job.kitchen, "expert", TEACHER_ROWS).moments
    elif source:
        found = of_chef(run, job.kitchen, source)
        run.tell(f"Learning from {len(found.table):,} decisions")
        batch_models().store.add_causal_model(name, learn(found.table).to_bytes(), job.kitchen, found.source)
        moments = found.moments
    row = _stored(name)
    model = _load(row)
    Study.objects.update_or_create(
        model=row, defaults=study_fields(model, moments or table_moments(model.table))
    )
    run.row.delete()


def resample_model(run: Run) -> None:
    """Stability takes longer than the graph itself, so it is added when someone looks at the evidence."""
    row = _stored(run.job.order["name"])
    model = _load(row)
    try:
        knobs = float(model.settings.get("sparsity", 1)), int(model.settings.get("seed", 0))
    except ValueError:
        raise InputError("This model's file does not say how it was learned.") from None
    again = learn(model.table, sparsity=knobs[0], seed=knobs[1], resamples=RESAMPLES)
    report = report_of(replace(model, stability=again.stability, spread=again.spread))
    with transaction.atomic():
        Study.objects.filter(model=row).update(report=orjson.dumps(report), resampled=True)
        run.row.delete()


def _loss_of_guessing(table: Table) -> float:
    """Eq. 2 for a model with no edges, which knows only how often each action is taken."""
    rates = np.bincount(table.y) / len(table)
    return float(sum(-p * np.log(p) for p in [*rates, *(1 - rates)] if p))


def _stored(name: str) -> CausalModel:
    if row := CausalModel.objects.filter(name=name).first():
        return row
    raise InputError("That model has been deleted.")


def _load(row: CausalModel) -> Model:
    return Model.from_bytes(bytes(row.data))
