"""Starting the lab's jobs. `tasks.py` runs them."""

import hashlib
from collections.abc import Iterable
from functools import partial
from typing import Any

from django.db import transaction

from causal.errors import InputError
from planner.kitchen.layout import Kitchen
from webapp.core.models import kitchen_fields
from webapp.lab.models import Job
from webapp.work.app import send
from webapp.work.health import has_worker

MAX_MATCHES = 500
# Nobody watches these from second to second, so a class's model goes first.
PATIENT = (Job.Kind.PAPER, Job.Kind.COST, Job.Kind.RESAMPLE)


def learn_from_matches(match_ids: Iterable[int], *, title: str, visitor: str, kitchen: Kitchen) -> Job:
    """Learn from the people's seats in these matches. The caller has checked who may, and any quota."""
    matches = list(dict.fromkeys(match_ids))
    if not 0 < len(matches) <= MAX_MATCHES:
        raise InputError(f"A model is learned from 1 to {MAX_MATCHES} games, and there are {len(matches)}.")
    order = {"source": "matches", "matches": matches, "people": True}
    return start(Job.Kind.LEARN, order, kitchen, title=title, visitor=visitor)


def start(kind: str, order: dict[str, Any], kitchen: Kitchen | None, *, title: str, **fields: Any) -> Job:
    job = Job.objects.create(kind=kind, order=order, title=title[:200], **kitchen_fields(kitchen), **fields)
    dispatch(job)
    return job


def start_once(kind: str, order: dict[str, Any], kitchen: Kitchen | None) -> Job:
    """Work on the model `order["name"]` that everyone shares. Its row is deleted when it is done."""
    token = hashlib.sha256(f"{kind}/{order['name']}".encode()).hexdigest()[:24]
    defaults = {"kind": kind, "order": order, **kitchen_fields(kitchen)}
    job, new = Job.objects.get_or_create(token=token, defaults=defaults)
    if new:
        dispatch(job)
    return job


def dispatch(job: Job) -> None:
    queue = "batch.later" if job.kind in PATIENT else "batch"
    transaction.on_commit(partial(send, "lab_job", job.pk, queue=queue))


def status_of(job: Job) -> dict[str, Any]:
    """What a page that polls is told."""
    stage = job.progress.get("stage", "Starting")
    if job.status == Job.Status.WAITING and not job.progress:
        ahead = Job.objects.filter(status=Job.Status.WAITING, pk__lt=job.pk).exclude(kind__in=PATIENT).count()
        stage = "Waiting for a free worker" + (f", with {ahead} ahead in the queue" if ahead else "")
    if job.status == Job.Status.WAITING and not has_worker("batch"):
        stage = "Waiting, as no batch worker is running (causalplan worker --queues batch starts one)"
    return {**job.progress, "status": job.status, "stage": stage, "error": job.error}
