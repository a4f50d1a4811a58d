"""Keeping every batch worker busy while there are matches to play, whatever was lost."""

from django.db.models import Exists, OuterRef, QuerySet

from webapp.core.models import Process
from webapp.experiments.cloning import unclaimed_clonings
from webapp.experiments.models import Batch, Job
from webapp.experiments.playing import take_back_lost_jobs
from webapp.work.app import queue_lengths, send


def for_workers() -> QuerySet[Batch]:
    waiting = Job.objects.filter(batch=OuterRef("pk"), status=Job.Status.WAITING)
    return Batch.objects.filter(Exists(waiting), status=Batch.Status.RUNNING, by_command=False)


def batch_workers() -> int:
    return Process.alive().filter(role="batch").count()


def send_turn() -> None:
    """Rooms and the lab use the queue `batch`, which a worker serves first."""
    send("take_turn", queue="batch.later")


def wake_workers() -> None:
    wanted = for_workers().exists() or unclaimed_clonings().exists()
    if wanted and (queued := queue_lengths()["batch"]) is not None:
        for _ in range(batch_workers() - queued):
            send_turn()


CHORES = [take_back_lost_jobs, wake_workers]
