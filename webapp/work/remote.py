"""Models for a process that leaves the language model to the llm worker."""

import time
from collections.abc import Sequence
from functools import cache
from typing import Any

from django.conf import settings

from planner.decision import Decision, Question
from planner.llm.errors import ModelUnavailable
from planner.models import Models
from webapp.core.store import DatabaseStore
from webapp.work.app import send
from webapp.work.health import llm_status
from webapp.work.replies import listening, reply_address

ABSENT_SECONDS = 60
RESEND_SECONDS = 300


class BatchModels(Models):
    """Waits for the llm worker, so that a machine holds the model once however many play matches."""

    def score(self, llm: str, prompts: Sequence[str], ahead: int | None = None) -> None:
        _ask_llm_worker("score", llm, list(prompts))

    def think(self, question: Question) -> Decision:
        return Decision.from_json(_ask_llm_worker("think", vars(question)))


def _ask_llm_worker(task: str, *args: object) -> Any:
    """Ask once a worker is ready, and again if it was replaced or the message may have been lost."""
    address, answers, asked = reply_address(), list[dict[str, Any]](), None
    began = seen = time.monotonic()
    with listening(address, answers.append) as wait:
        while not answers:
            status = llm_status()
            if status["state"] == "unavailable":
                raise ModelUnavailable("The language model could not be loaded; the server's log says why.")
            if status["state"] != "absent":
                seen = time.monotonic()
            elif time.monotonic() - seen > ABSENT_SECONDS:
                raise ModelUnavailable("No llm worker is running. Start one: causalplan worker --queues llm")
            turn = status.get("run"), (time.monotonic() - began) // RESEND_SECONDS
            if status["state"] == "ready" and asked != turn:
                asked = turn if send(task, *args, address, queue="llm", expires=RESEND_SECONDS) else None
            wait()
    if "error" in answers[0]:
        raise ModelUnavailable(answers[0]["error"])
    return answers[0]["result"]


@cache
def batch_models() -> BatchModels:
    """For tasks on the batch queue."""
    return BatchModels(DatabaseStore(), settings.LLM)
