"""Every file that can be had of a batch, by name."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from django.db.models import Exists, F, OuterRef, QuerySet

from webapp.experiments import exports
from webapp.experiments.figures import figures
from webapp.experiments.models import FIGURES, Batch, Job
from webapp.experiments.results import Results
from webapp.experiments.tables import latex, markdown, tables
from webapp.rooms.models import StoredMatch


def batch_files(results: Results, baseline: int = 0) -> exports.Files:
    batch, made = results.batch, tables(results, baseline)
    texts: dict[str, Callable[[], str]] = {"experiment.toml": partial(reproducing_file, batch)}
    for name, table in made.items():
        texts |= {f"{name}.md": partial(markdown, table), f"{name}.tex": partial(latex, table)}
    texts |= {f"{name}.svg": draw for name, draw in figures(results, made).items()}
    return {
        **exports.row_files("results", results.cells),
        **job_files(batch, Job.objects.filter(batch=batch, **results.scope)),
        **{name: partial(_encoded, text) for name, text in texts.items()},
    }


def _encoded(text: Callable[[], str]) -> list[bytes]:
    return [text().encode()]


def reproducing_file(batch: Batch) -> str:
    notes = (f"# Played with {key}: {', '.join(names)}\n" for key, names in batch.made_with.items() if names)
    return "".join(notes) + batch.file


def job_files(batch: Batch, jobs: QuerySet[Job]) -> exports.Files:
    """Here a match's row is from the chef's side, whichever seat it had."""
    matches = StoredMatch.objects.filter(Exists(jobs.filter(match=OuterRef("pk"))))
    return exports.match_files(matches) | exports.row_files("matches", partial(_job_rows, batch, jobs))


def _job_rows(batch: Batch, jobs: QuerySet[Job]) -> Iterator[exports.Row]:
    plan, layouts = batch.plan, list(batch.plan.kitchens)
    # Not select_related: a job and its match would point at each other, and pile up until a full collection.
    joined: QuerySet[Any] = jobs.annotate(token=F("match__token"), made_with=F("match__made_with"))
    for job in exports.in_chunks(joined):
        yield {
            "match": job.match_id,
            "layout": layouts[job.kitchen],
            "chef": plan.chefs[job.chef],
            "partner": plan.partners[job.partner],
            "seat": job.seat,
            "episode": job.episode,
            "seed": plan.seed,
            "steps": plan.steps,
            **{name: getattr(job, name) for name in ("status", "score", "error", *FIGURES)},
            **exports.provenance(job.token, job.made_with or {}),
        }
