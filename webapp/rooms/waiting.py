"""Models for the web process, which never learns or scores anything itself."""

import time
from dataclasses import asdict
from functools import cache

from django.conf import settings

from planner.kitchen.layout import Kitchen
from planner.models import Models
from planner.paper.training import Training
from webapp.core.command import local_models
from webapp.core.store import DatabaseStore
from webapp.work.app import send

RESEND_SECONDS = 10
PAPER_SECONDS = 120
shared_models = cache(local_models)


class StillLearning(Exception):
    """A worker has been asked to learn the model. Try again shortly."""


class RoomModels(Models):
    """Holds on to the causal models that one room uses, so that a backup never waits for the database."""

    def __init__(self) -> None:
        super().__init__(DatabaseStore(), settings.LLM)
        self.causal = cache(shared_models().causal)
        self._ask_again = 0.0

    def learn_default(self, kitchen: Kitchen) -> None:
        self._request("learn_kitchen", kitchen)

    def learn_paper(self, kitchen: Kitchen, training: Training, progress: object = None) -> None:
        # It takes a minute, so it waits for its turn behind whatever takes seconds.
        self._request("learn_paper", kitchen, asdict(training), queue="batch.later", again=PAPER_SECONDS)

    def _request(
        self, task: str, kitchen: Kitchen, *args: object, queue: str = "batch", again: int = RESEND_SECONDS
    ) -> None:
        if time.monotonic() > self._ask_again and send(
            task, kitchen.name, kitchen.rows, *args, queue=queue, expires=again
        ):
            self._ask_again = time.monotonic() + again
        raise StillLearning
