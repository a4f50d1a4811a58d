"""Learning a causal model from a class's games, and sharing it."""

from typing import Any

from django.urls import reverse

from causal.errors import InputError
from planner.chefs.spec import Spec
from webapp.classes.models import Classroom, Game
from webapp.classes.rounds import OPEN
from webapp.core.models import CausalModel
from webapp.lab.jobs import MAX_MATCHES, learn_from_matches
from webapp.lab.models import Job

LISTED = 15


def learn(classroom: Classroom, visitor: str) -> Job:
    """From the ended games in the kitchen that was played last. The same games are not learned twice."""
    ended = Game.objects.filter(round__classroom=classroom).exclude(match__status=OPEN)
    newest = ended.select_related("round").order_by("pk").last()
    if newest is None:
        raise InputError("There are no games to learn from yet. Play a round first.")
    games = ended.filter(round__grid=newest.round.grid).order_by("-pk")
    matches = sorted(games.values_list("match", flat=True)[:MAX_MATCHES])
    job = _latest_job(classroom)
    if job is None or job.status == Job.Status.FAILED or job.order["matches"] != matches:
        title = f"{classroom.title}, after round {newest.round.number}"
        job = learn_from_matches(matches, title=title, visitor=visitor, kitchen=newest.round.kitchen)
        classroom.learnings.create(job=job)
        classroom.announce(shared_model=None)  # the desk's switch speaks of the latest model alone
    return job


def _latest_job(classroom: Classroom) -> Job | None:
    learning = classroom.learnings.select_related("job").order_by("pk").last()
    return learning.job if learning else None


def share(classroom: Classroom, on: bool) -> None:
    job = _latest_job(classroom)
    if on and not (job and job.model_id):
        raise InputError("There is no model to share yet. Learn one first.")
    classroom.announce(shared_model=job.model_id if job and on else None)


def model_url(name: str) -> str:
    return reverse("lab_model", args=[name])


def _partner(name: str) -> str:
    return str(Spec("causalplan", {"sca": name}))


def lab_partners(visitor: str) -> list[tuple[str, str]]:
    """The agent with each of this browser's latest models, such as the class's with an edge cut."""
    models = CausalModel.listed_to(visitor).exclude(grid="").exclude(job__kind=Job.Kind.PAPER)
    return [(_partner(name), title) for name, title in models.values_list("name", "title")[:LISTED]]


def summary(classroom: Classroom) -> dict[str, Any] | None:
    """The latest model, for the desk. It is polled, so it leaves the model's own bytes in the database."""
    fields = "job__title", "job__status", "job__error", "job__model", "job__model__name"
    found = classroom.learnings.order_by("pk").values_list(*fields).last()
    if found is None:
        return None
    title, status, error, model, name = found
    ready = {
        "url": name and model_url(name),
        "partner": name and _partner(name),
        "shared": model is not None and model == classroom.shared_model_id,
    }
    return {"title": title, "status": status, "error": error} | ready
