"""A lesson is a few steps, each of which sets up one of the lab's own pages and asks a question about it."""

import random
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import orjson
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.urls import reverse
from django.utils.http import urlencode
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from webapp.lab import steps, views
from webapp.lab.report import Report, stored_report
from webapp.lab.shelf import AGENT, EXPERT, PEOPLE, Entry


@dataclass(frozen=True)
class Lesson:
    title: str
    summary: str
    models: tuple[Entry, ...]
    write: Callable[..., list[steps.Step]]  # takes the models' reports


LESSONS = {
    "decide": Lesson(
        "How the agent decides",
        "Follow one decision from the kitchen to the facts, two models' scores and the choice.",
        (AGENT,),
        steps.deciding,
    ),
    "confounding": Lesson(
        "Correlation, confounding and intervention",
        "Find a fact that predicts a skill without causing it, and see why.",
        (AGENT, PEOPLE),
        steps.confounding,
    ),
    "data": Lesson(
        "How the data shapes the graph",
        "Learn from too little and from plenty, from people and from the expert.",
        (PEOPLE, EXPERT),
        steps.shaping,
    ),
}


@never_cache
@require_safe
def lesson(request: HttpRequest, slug: str, number: int = 1) -> HttpResponse:
    if slug not in LESSONS:
        raise Http404
    chosen, reports = LESSONS[slug], list[Report]()
    for entry in chosen.models:
        if not (found := stored_report(entry.name)):
            return views.page(request, "preparing", {"model": entry.json()}, heading=chosen.title)
        reports.append(orjson.loads(found[0]))
    written = chosen.write(*reports)
    if not 1 <= number <= len(written):
        raise Http404
    step, urls = written[number - 1], [reverse("lab_lesson", args=[slug, n + 1]) for n in range(len(written))]
    choices = [step.right, *step.wrong]
    random.Random(step.question).shuffle(choices)
    guide: dict[str, Any] = {
        "title": chosen.title,
        "number": number,
        "step": step,
        "choices": choices,
        "steps": [(one.heading, url) for one, url in zip(written, urls, strict=True)],
        "next": [*urls, reverse("lab")][number],
        "preset": QueryDict(urlencode(step.query, doseq=True)),
    }
    if step.tool == "explore":
        return views.explore(request, step.query["model"], guide)
    tools: dict[str, Callable[..., HttpResponse]] = {
        "intervene": views.intervene,
        "compare": views.compare,
        "learn": views.learn,
    }
    return tools[step.tool](request, guide)
