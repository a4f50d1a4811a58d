"""Models for the web process, which never learns or scores anything itself."""

import time
from functools import cache

from django.conf import settings

from planner.kitchen.layout import Kitchen
from planner.models import Models
from webapp.core.command import local_models
from webapp.core.store import DatabaseStore
from webapp.work.app import send

RESEND_SECONDS = 10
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
        if time.monotonic() > self._ask_again:
            self._ask_again = time.monotonic() + RESEND_SECONDS
            send("learn_kitchen", kitchen.name, kitchen.rows, queue="batch", expires=RESEND_SECONDS)
        raise StillLearning
