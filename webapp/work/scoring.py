"""The llm worker's requests for scores: all that wait, from any room or match, share one pass."""

import logging
import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from operator import attrgetter
from queue import SimpleQueue

from causal.errors import InputError
from planner.models import Models
from webapp.core.database import reconnecting
from webapp.work.replies import reply

log = logging.getLogger(__name__)
# A model's cached prefix serves one caller at a time.
_model_in_use = threading.Lock()


@dataclass(frozen=True)
class Request:
    llm: str
    prompts: list[str]
    address: str | None  # told when the scores are stored


def attempt(work: Callable[[], object]) -> dict[str, object]:
    """Use the model. Gives its `result`, or an `error` that whoever waits for it can be shown."""
    try:
        with _model_in_use:
            return {"result": reconnecting(work)}
    except Exception as error:
        known = isinstance(error, InputError)
        log.warning("The language model failed: %s", error, exc_info=not known)
        return {"error": str(error) if known else f"The language model failed ({type(error).__name__})."}


def start_scoring(models: Models) -> SimpleQueue[Request]:
    requests: SimpleQueue[Request] = SimpleQueue()

    def serve() -> None:
        while True:
            waiting = [requests.get()]
            waiting += [requests.get() for _ in range(requests.qsize())]
            try:
                score_together(models, waiting)
            except Exception as error:  # those who wait ask again
                log.warning("The broker is away: %s", error)

    threading.Thread(target=serve, daemon=True, name="scoring").start()
    return requests


def score_together(models: Models, waiting: list[Request]) -> None:
    for llm, group in groupby(sorted(waiting, key=attrgetter("llm")), attrgetter("llm")):
        alike = list(group)
        outcome = attempt(partial(models.score, llm, [prompt for each in alike for prompt in each.prompts]))
        for address in filter(None, (each.address for each in alike)):
            reply(address, outcome)
