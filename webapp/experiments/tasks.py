"""A message names no match. It gives a worker a short turn at whatever is waiting, so losing or repeating
one does no harm."""

import random
import time

from webapp.experiments import playing
from webapp.experiments.models import Batch
from webapp.experiments.upkeep import for_workers, send_turn
from webapp.work.app import app
from webapp.work.remote import batch_models

TURN_SECONDS = 0.5


def play_batches() -> None:
    # By lot, so that a small batch does not wait for a huge one to end.
    running = list(for_workers())
    if any(_take_turn(batch) for batch in random.sample(running, len(running))):
        send_turn()


def _take_turn(batch: Batch) -> bool:
    ends, played = time.monotonic() + TURN_SECONDS, False
    while time.monotonic() < ends and (job := playing.claim(batch)):
        playing.play_job(job, batch_models())
        played = True
    return played


app.task(play_batches, name="play_batches")
