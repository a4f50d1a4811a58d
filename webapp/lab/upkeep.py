from datetime import timedelta

from django.db.models import F
from django.utils import timezone

from webapp.lab.jobs import dispatch
from webapp.lab.models import Job

SILENT = timedelta(seconds=20)
MAX_LOSSES = 2
LOST = "The worker stopped twice during this job, perhaps for lack of memory. Try again with less data."


def rescue_jobs() -> None:
    """Send again what was lost with a message or a worker."""
    now = timezone.now()
    silent = Job.objects.filter(touched__lt=now - SILENT)
    for job in silent.filter(status__in=[Job.Status.WAITING, Job.Status.RUNNING]).only(
        "kind", "status", "losses"
    ):
        # Another web process does the same chore, and only one of them finds the job still silent.
        same, lost = silent.filter(pk=job.pk, status=job.status), int(job.status == Job.Status.RUNNING)
        if job.losses + lost >= MAX_LOSSES:
            same.update(status=Job.Status.FAILED, error=LOST, upload=b"", touched=now)
        elif same.update(status=Job.Status.WAITING, losses=F("losses") + lost, touched=now):
            dispatch(job)


def forget_failures() -> None:
    """Shared work that failed is tried again when it is next asked for."""
    shared = Job.objects.filter(kind__in=[Job.Kind.STUDY, Job.Kind.RESAMPLE], status=Job.Status.FAILED)
    if (old := shared.filter(touched__lt=timezone.now() - SILENT)).exists():
        old.delete()


CHORES = [rescue_jobs, forget_failures]
