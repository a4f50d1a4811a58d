"""The llm worker's model: loading it, saying how that goes, and scoring ahead of need."""

import logging
import secrets
import time
from pathlib import PurePath
from typing import Any

from django.conf import settings

from planner.llm.errors import ModelUnavailable
from planner.llm.prompt import cache_name, situations
from planner.models import Models
from webapp.core.models import LlmScore
from webapp.work.app import send

RETRY_SECONDS = 120
AHEAD = 16  # prompts in one task: a room's own request waits behind at most this many
log = logging.getLogger(__name__)
# Goes out with each heartbeat. Visitors see it, so it names no folder.
status: dict[str, Any] = {
    "state": "loading",
    "model": PurePath(settings.LLM).name,
    "run": secrets.token_hex(4),
}


def keep_ready() -> None:
    """Load the model, trying again now and then, and keep asking for the cache to be filled until it is."""
    from planner.llm.loading import load_scorer

    def downloading(done: int, total: int) -> None:
        status.update(state="downloading" if done < total else "loading", done=done, total=total)

    while status["state"] != "ready":
        try:
            scorer = load_scorer(settings.LLM, downloading)
            status.update(state="ready", device=scorer.device, done=0, total=sum(1 for _ in situations()))
        except Exception as error:
            unexpected = not isinstance(error, ModelUnavailable)
            log.warning("%s The agent plays Causal Backup Actions meanwhile.", error, exc_info=unexpected)
            status.update(state="unavailable")
            time.sleep(RETRY_SECONDS)
    progress = None
    while status["done"] < status["total"]:
        if progress in (None, status["done"]):  # the chain of tasks has not begun, or it broke
            send("score_ahead", queue="llm.later", expires=60)
        progress = status["done"]
        time.sleep(20)


def score_ahead(models: Models) -> bool:
    """Score the commonest situations that are not cached yet. False when there were none."""
    cached = LlmScore.objects.filter(model=cache_name(models.llm))
    known = set(cached.values_list("prompt", flat=True))
    missing = [prompt for prompt in situations() if prompt not in known]
    status["done"] = status["total"] - len(missing)
    models.score(models.llm, missing[:AHEAD])
    return bool(missing)
