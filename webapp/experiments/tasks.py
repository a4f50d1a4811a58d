"""A message names no match. It gives a worker a short turn at whatever is waiting, so losing or repeating
one does no harm."""

import random
import time
from functools import cache

from django.db import Error
from kombu.exceptions import OperationalError

from webapp.experiments import playing
from webapp.experiments.cloning import clone_next
from webapp.experiments.models import Batch
from webapp.experiments.upkeep import for_workers, send_turn
from webapp.work.app import app
from webapp.work.remote import batch_models

TURN_SECONDS = 0.5


def take_turn() -> None:
    # By lot, so that a small batch does not wait for a huge one to end.
    running = list(for_workers())
    if clone_next() or any(_play_some(batch) for batch in random.sample(running, len(running))):
        send_turn()


@cache
def _outages() -> tuple[type[Exception], ...]:
    """The database's errors, and the broker's, through which a match reaches the language model."""
    return Error, OperationalError, *app.connection_for_read().connection_errors


def _play_some(batch: Batch) -> bool:
    ends, played = time.monotonic() + TURN_SECONDS, False
    while time.monotonic() < ends and (job := playing.claim(batch)):
        playing.play_job(job, batch_models(), _outages())
        played = True
    return played


app.task(take_turn, name="take_turn")
