"""A job in a worker's hands: claiming it, telling the page how it goes, and ending it."""

import contextlib
import logging
import threading
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from django.db import Error, connection, transaction
from django.db.models import QuerySet
from django.utils import timezone

from causal.errors import InputError
from causal.model import Model
from planner.kitchen.layout import Kitchen
from webapp.core.database import reconnecting
from webapp.core.store import keep_causal_model
from webapp.lab.jobs import dispatch
from webapp.lab.models import Job, Study
from webapp.lab.moments import Moment
from webapp.lab.report import study_fields

BEAT_SECONDS = 3
log = logging.getLogger(__name__)


class Abandoned(Exception):
    """The job was deleted, or given to another worker."""


class Run:
    def __init__(self, job: Job) -> None:
        self.job = job

    @property
    def row(self) -> QuerySet[Job]:
        """Empty once the job is no longer this worker's."""
        return Job.objects.filter(pk=self.job.pk, status=Job.Status.RUNNING, losses=self.job.losses)

    def tell(self, stage: str, **progress: Any) -> None:
        self.job.progress |= {"stage": stage, **progress}
        self._update(progress=self.job.progress)

    def pause(self) -> None:
        """Go to the back of the queue, and carry on from `job.progress` later."""
        self._update(status=Job.Status.WAITING)
        dispatch(self.job)

    def finish(self) -> None:
        self._update(status=Job.Status.DONE, upload=b"")

    def finish_with(self, model: Model, source: str, kitchen: Kitchen | None, moments: list[Moment]) -> None:
        # Worked out first, as SQLite lets nobody else write during a transaction.
        data, study = model.to_bytes(), study_fields(model, moments)
        with transaction.atomic():
            stored = keep_causal_model(data, self.job.title, source, kitchen, visitor=self.job.visitor)
            Study.objects.create(model=stored, **study)
            self._update(status=Job.Status.DONE, upload=b"", model=stored, title=stored.title)

    def _update(self, **fields: Any) -> None:
        if not self.row.update(touched=timezone.now(), **fields):
            raise Abandoned


def run_job(pk: int, kinds: Mapping[str, Callable[[Run], None]]) -> None:
    """A job may be sent many times. Only the worker that finds it waiting runs it."""
    waiting = Job.objects.filter(pk=pk, status=Job.Status.WAITING)
    if not waiting.update(status=Job.Status.RUNNING, touched=timezone.now()):
        return
    if (job := Job.objects.filter(pk=pk).first()) is None:
        return
    run = Run(job)
    try:
        with _beating(run):
            kinds[job.kind](run)
    except Abandoned:
        pass
    except Exception as error:
        message = str(error)
        if not isinstance(error, InputError):
            log.exception("A lab job failed.")
            message = f"The job failed ({type(error).__name__}). The server's log says why."
        run.row.update(status=Job.Status.FAILED, error=message, upload=b"", touched=timezone.now())


@contextlib.contextmanager
def _beating(run: Run) -> Iterator[None]:
    """A job that is silent, as while it reads a file, must not look like a dead worker."""
    ended = threading.Event()

    def beat() -> None:
        while not ended.wait(BEAT_SECONDS):
            with contextlib.suppress(Error):
                reconnecting(lambda: run.row.update(touched=timezone.now()))
        connection.close()

    threading.Thread(target=beat, daemon=True).start()
    try:
        yield
    finally:
        ended.set()
