"""Starting, stopping and following a batch."""

from collections import Counter
from itertools import islice, product

from django.db import transaction
from django.db.models import Count

from webapp.core.store import DatabaseStore
from webapp.experiments.models import Batch, Job, delete_matches
from webapp.experiments.plan import Plan, check_plan, read_plan

UNFINISHED = (Job.Status.WAITING, Job.Status.PLAYING)


def create_batch(plan: Plan, author: str = "", *, by_command: bool = False) -> Batch:
    """Within seconds the batch workers take it up, unless the command is to play it."""
    file = plan.to_toml()
    check_plan(read_plan(file.encode()), DatabaseStore())  # as the workers will read it
    title = plan.title or f"{', '.join(plan.listed)} with {', '.join(plan.partners)}"[:200]
    # Episode by episode, so that an unfinished table is a smaller sample of the whole.
    sizes = plan.episodes, len(plan.kitchens), len(plan.partners), len(plan.chefs)
    with transaction.atomic():
        batch = Batch.objects.create(title=title, file=file, author=author, by_command=by_command)
        jobs = (
            Job(batch_id=batch.pk, episode=episode, kitchen=kitchen, partner=partner, chef=chef, seat=seat)
            for episode, kitchen, partner, chef, seat in product(*map(range, sizes), plan.seats)
        )
        while some := list(islice(jobs, 2000)):
            Job.objects.bulk_create(some)
    return batch


def progress(batch: Batch) -> Counter[str]:
    """The number of its jobs in each status."""
    return Counter(dict(batch.jobs.values_list("status").annotate(Count("pk"))))


def cancel(batch: Batch) -> None:
    """The matches being played are kept, and no more are begun."""
    Batch.objects.filter(pk=batch.pk, status=Batch.Status.RUNNING).update(status=Batch.Status.CANCELLED)


def resume(batch: Batch) -> None:
    stopped = Batch.objects.filter(pk=batch.pk).exclude(status=Batch.Status.RUNNING)
    stopped.update(status=Batch.Status.RUNNING, by_command=False)
    settle(batch)


@transaction.atomic
def retry_failed(batch: Batch) -> None:
    Batch.objects.select_for_update().get(pk=batch.pk)
    failed = batch.jobs.filter(status=Job.Status.FAILED)
    delete_matches(failed)
    if failed.update(status=Job.Status.WAITING, error="", losses=0, seconds=0):
        resume(batch)


@transaction.atomic
def settle(batch: Batch) -> None:
    """Mark it finished if nothing is left to play."""
    row = Batch.objects.filter(pk=batch.pk)
    if row.select_for_update().first() and not batch.jobs.filter(status__in=UNFINISHED).exists():
        row.update(status=Batch.Status.FINISHED)
