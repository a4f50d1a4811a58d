"""Batches played, or made up, in the test's own process."""

from asgiref.sync import async_to_sync

from webapp.core.command import local_models
from webapp.experiments import playing
from webapp.experiments.batches import create_batch
from webapp.experiments.plan import plan_from

AGENT = "causalplan:sca=none"  # decides, with nothing to learn first
SMALL = {"layouts": ["cramped_room"], "chefs": ["expert"], "partners": ["bc"], "episodes": 2, "seed": 3}
MINE = "XXPXX\nO1 2O\nX   X\nXDXSX"


def new_batch(**keys):
    return create_batch(plan_from(SMALL | {"steps": 60} | keys))


def play_all(batch):
    models = local_models()
    while job := playing.claim(batch):
        playing.play_job(job, models)
    batch.refresh_from_db()
    return batch


def made_up(score, **keys):
    """A batch in which `score(job)` gives each score, or None for a failure."""
    batch = new_batch(**keys)
    for job in batch.jobs.all():
        job.score = score(job)
        job.status = "failed" if job.score is None else "finished"
        job.save()
    return batch


@async_to_sync
async def body(response):
    assert response.status_code == 200
    assert response.is_async
    return b"".join([piece async for piece in response.streaming_content]).decode()
