"""Every worker imports this module, so the jobs' own imports wait until a batch worker needs them."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from celery import signals

from webapp.work.app import app

if TYPE_CHECKING:
    from webapp.lab.running import Run


def _kinds() -> "dict[str, Callable[[Run], None]]":
    from webapp.lab import cost, making
    from webapp.lab.models import Job

    return {
        Job.Kind.LEARN: making.learn_model,
        Job.Kind.PAPER: making.learn_as_the_paper,
        Job.Kind.IMPORT: making.import_model,
        Job.Kind.EDIT: making.edit_model,
        Job.Kind.STUDY: making.study_model,
        Job.Kind.RESAMPLE: making.resample_model,
        Job.Kind.COST: cost.measure_cost,
    }


def lab_job(pk: int) -> None:
    from webapp.core.database import reconnecting
    from webapp.lab.running import run_job

    reconnecting(run_job, pk, _kinds())


def _import_early(sender: Any, **_: object) -> None:
    """Importing torch takes seconds, which a class should not spend after its click on Learn."""
    if sender.hostname.removeprefix("celery@").startswith("batch"):
        _kinds()


app.task(lab_job, name="lab_job")
signals.worker_ready.connect(_import_early)
