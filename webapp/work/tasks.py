"""The tasks behind live rooms."""

import logging
import time
from collections.abc import Callable
from functools import cache
from typing import Any

from causal.errors import InputError
from planner.decision import Question
from planner.kitchen.layout import Kitchen
from webapp.core.command import local_models
from webapp.work import language
from webapp.work.app import app, send
from webapp.work.replies import reply

REQUEST_SECONDS = 10
log = logging.getLogger(__name__)
models = cache(local_models)
_requested: dict[tuple[str, str], float] = {}


def decide(address: str, questions: list[tuple[int, dict[str, Any]]]) -> None:
    """Answer rooms' questions from the causal model and the scores that are cached."""
    answers, unscored = [], []
    for ticket, asked in questions:
        question = Question.from_json(asked)
        try:
            decision = models().answer(question, wait=False)
        except InputError as error:  # its model was deleted; the room has its own copy for backups
            log.info("%s", error)
            continue
        answers.append((ticket, decision))
        if decision.backup == "unscored":
            unscored.append((question.llm, question.prompt))
    reply(address, answers)
    for llm, prompt in unscored:
        if time.monotonic() > _requested.get((llm, prompt), 0):
            _requested[llm, prompt] = time.monotonic() + REQUEST_SECONDS
            send("score", llm, [prompt], None, queue="llm", expires=REQUEST_SECONDS)


def score(llm: str, prompts: list[str], address: str | None) -> None:
    if address or language.status["state"] == "ready":
        _answer(address, lambda: models().score(llm, prompts))


def score_ahead() -> None:
    if language.status["state"] == "ready" and language.score_ahead(models()):
        send("score_ahead", queue="llm.later", expires=60)


def learn_kitchen(name: str, rows: list[str]) -> None:
    models().default_causal(Kitchen(name, tuple(rows)))


def _answer(address: str | None, work: Callable[[], object]) -> None:
    """Whoever waits at the address hears of a failure too."""
    try:
        outcome = {"result": work()}
    except Exception as error:
        known = isinstance(error, InputError)
        log.warning("The language model failed: %s", error, exc_info=not known)
        outcome = {"error": str(error) if known else f"The language model failed ({type(error).__name__})."}
    if address:
        reply(address, outcome)


for task in (decide, score, score_ahead, learn_kitchen):
    app.task(task, name=task.__name__)
