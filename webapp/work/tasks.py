"""The tasks behind live rooms."""

import logging
import time
from functools import cache
from typing import Any

from causal.errors import InputError
from planner.decision import Question
from planner.kitchen.layout import Kitchen
from planner.paper.training import Training
from webapp.core.command import local_models
from webapp.work import language
from webapp.work.app import app, send
from webapp.work.remote import batch_models
from webapp.work.replies import reply
from webapp.work.scoring import Request, attempt, start_scoring

REQUEST_SECONDS = 10
log = logging.getLogger(__name__)
models = cache(local_models)
_requests = cache(lambda: start_scoring(models()))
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
        _requests().put(Request(llm, prompts, address))


def think(asked: dict[str, Any], address: str) -> None:
    reply(address, attempt(lambda: models().think(Question.from_json(asked))))


def think_for_room(address: str, ticket: int, asked: dict[str, Any]) -> None:
    outcome = attempt(lambda: models().think(Question.from_json(asked)))
    reply(address, [(ticket, outcome.get("result"))])


def score_ahead() -> None:
    if language.status["state"] == "ready" and attempt(lambda: language.score_ahead(models())).get("result"):
        send("score_ahead", queue="llm.later", expires=60)


def learn_kitchen(name: str, rows: list[str]) -> None:
    models().default_causal(Kitchen(name, tuple(rows)))


def learn_paper(name: str, rows: list[str], training: dict[str, Any]) -> None:
    batch_models().paper_causal(Kitchen(name, tuple(rows)), Training(**training))


for task in (decide, score, think, think_for_room, score_ahead, learn_kitchen, learn_paper):
    app.task(task, name=task.__name__)
