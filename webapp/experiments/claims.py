"""Telling a slow job from one whose process died. Times are the database's, so clocks need not agree."""

import contextlib
import threading
from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from django.db import Error, connection
from django.db.models import Expression, QuerySet
from django.db.models.functions import Now

BEAT_SECONDS = 1.5
LOST_SECONDS = 6
MAX_LOSSES = 3


def long_ago() -> Expression:
    """A claim last `seen` before this is lost."""
    return Now() - timedelta(seconds=LOST_SECONDS)


@contextlib.contextmanager
def signs_of_life(claimed: QuerySet[Any]) -> Iterator[None]:
    def beat() -> None:
        while not ended.wait(BEAT_SECONDS):
            with contextlib.suppress(Error), contextlib.closing(connection):
                claimed.update(seen=Now())

    ended = threading.Event()
    threading.Thread(target=beat, daemon=True).start()
    try:
        yield
    finally:
        ended.set()
