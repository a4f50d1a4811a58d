"""Playing jobs, in a worker or in the command, so that each match is stored exactly once.

A job is claimed, played and stored. Whoever holds a claim shows signs of life; a claim without them is taken
back, and from then on its holder can store nothing.
"""

import logging
import secrets
import time
from collections.abc import Callable
from typing import Any

from django.db import Error, transaction
from django.db.models import F, QuerySet
from django.db.models.functions import Now

from causal.errors import InputError
from planner.match import Match, Record, play
from planner.models import Models
from planner.skills import SKILLS
from webapp.experiments import batches
from webapp.experiments.claims import MAX_LOSSES, long_ago, signs_of_life
from webapp.experiments.models import Batch, Job
from webapp.rooms.models import Segment, StoredMatch
from webapp.rooms.records import new_row, pack, store_match, stored_record

SLICE_SECONDS = 3
log = logging.getLogger(__name__)


def claim(batch: Batch) -> Job | None:
    """The batch's next job, which no one else then gets."""
    waiting = batch.jobs.filter(status=Job.Status.WAITING, batch__status=Batch.Status.RUNNING)
    while first := waiting.order_by("pk").values_list("pk", flat=True).first():
        token, job = secrets.token_hex(8), batch.jobs.filter(pk=first)
        if job.filter(status=Job.Status.WAITING).update(status=Job.Status.PLAYING, claim=token, seen=Now()):
            return job.filter(claim=token).first()
    return None


def play_job(job: Job, models: Models, outages: tuple[type[Exception], ...] = (Error,)) -> None:
    """Play it for some seconds. A slower match is put away, and the job waits to go on from there.

    `outages` are no fault of the match. They are raised, the claim lapses, and it is played again.
    """
    began, record, match, error = time.perf_counter(), Record(), None, ""
    with signs_of_life(_held(job)):
        try:
            if job.match:
                record = stored_record(job.match)
            match = play(job.setup, models, record, _timer())
        except outages:
            raise
        except InputError as refusal:
            error = str(refusal)
        except Exception as fault:
            log.exception("A match of batch %s failed.", job.batch_id)
            error = f"{type(fault).__name__}: {fault}"
        job.seconds += time.perf_counter() - began
        _store(job, record, match, error)


def _timer() -> Callable[[], bool]:
    """It starts at the first step, so that a slice gains ground however long the past takes to relive."""
    created, first = time.monotonic(), None

    def time_is_up() -> bool:
        nonlocal first
        if first is None:
            first = time.monotonic()
            return False
        # Reliving takes longer each time. Slices grow with it, which keeps the total in proportion.
        return time.monotonic() - first > max(SLICE_SECONDS, first - created)

    return time_is_up


def _held(job: Job) -> QuerySet[Job]:
    return Job.objects.filter(pk=job.pk, status=Job.Status.PLAYING, claim=job.claim)


@transaction.atomic
def _store(job: Job, record: Record, match: Match | None, error: str) -> None:
    batch = Batch.objects.select_for_update().filter(pk=job.batch_id).first()
    if not batch or not _held(job).select_for_update().first():
        return
    row = job.match or new_row(job.setup, origin=StoredMatch.Origin.BATCH)
    outcome: dict[str, Any]
    if match and match.over:
        store_match(row, match)
        _note_models(batch, row.made_with)
        outcome = {"status": Job.Status.FINISHED, **_figures(row, record, job.seat)}
    else:
        row.status = StoredMatch.Status.FAILED if error else StoredMatch.Status.OPEN
        row.step, row.error = len(record.actions), error
        row.save()
        Segment.objects.update_or_create(match=row, position=0, defaults={"data": pack(record)})
        outcome = {"status": Job.Status.FAILED if error else Job.Status.WAITING, "error": error}
    _held(job).update(match=row, seconds=job.seconds, losses=0, **outcome)
    batches.settle(batch)


def _figures(row: StoredMatch, record: Record, seat: int) -> dict[str, float | None]:
    own, other = row.stats[seat], row.stats[1 - seat]
    return {
        "score": row.score,
        **{
            name: own.get(name, 0)
            for name in ("decisions", "invalid", "backups", "wait_ms", "idle", "blocked")
        },
        "wasted": sum(decision.wasted for decision in record.decisions if decision.seat == seat),
        "work": sum(own.get(skill, 0) for skill in SKILLS),
        "partner_work": sum(other.get(skill, 0) for skill in SKILLS),
    }


def _note_models(batch: Batch, made_with: dict[str, Any]) -> None:
    """Workers may differ, and a site may be upgraded in the middle of a batch, so each key has a list."""
    used = {
        "version": [made_with["version"]],
        "llm": [name for name in made_with["llm"].split(", ") if name],
        "sca": [name for name in made_with["sca"] if name and name != "none"],
    }
    merged = {key: sorted({*batch.made_with.get(key, ()), *names}) for key, names in used.items()}
    if merged != batch.made_with:
        Batch.objects.filter(pk=batch.pk).update(made_with=merged)


def take_back_lost_jobs() -> None:
    """Those of a process that died. One that keeps killing its worker fails, so that the rest get played."""
    for batch in Batch.objects.exclude(status=Batch.Status.FINISHED).defer("file"):
        lost = batch.jobs.filter(status=Job.Status.PLAYING, seen__lt=long_ago())
        if not lost.exists():
            continue
        cause = f"Its worker died {MAX_LOSSES} times while playing it, perhaps for lack of memory."
        with transaction.atomic():
            Batch.objects.select_for_update().filter(pk=batch.pk).first()
            lost.filter(losses__gte=MAX_LOSSES - 1).update(status=Job.Status.FAILED, error=cause)
            lost.update(status=Job.Status.WAITING, losses=F("losses") + 1)
            if batch.by_command:
                batches.cancel(batch)
            batches.settle(batch)
