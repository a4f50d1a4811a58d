"""How the workers are doing, as their heartbeats tell it."""

from typing import Any

from django.http import HttpRequest, JsonResponse

from planner.kitchen.layout import KITCHENS
from planner.models import default_model_name
from webapp.core.models import CausalModel, Process

FIRST_KITCHEN = KITCHENS["cramped_room"]


def llm_status() -> dict[str, Any]:
    """`state` is absent, loading, downloading, unavailable or ready; the rest depends on it."""
    reports: list[dict[str, Any]] = [process.details for process in Process.alive().filter(role="llm")]
    return max(reports, key=lambda report: report["state"] == "ready", default={"state": "absent"})


def has_worker(role: str) -> bool:
    return Process.alive().filter(role=role).exists()


def playable() -> bool:
    """Whether Play would start a game at once."""
    learned = CausalModel.objects.filter(name=default_model_name(FIRST_KITCHEN)).exists()
    return learned and has_worker("live")


def healthz(request: HttpRequest) -> JsonResponse:
    ready = playable()
    llm = {key: value for key, value in llm_status().items() if key in ("state", "done", "total")}
    response = JsonResponse({"playable": ready, "llm": llm}, status=200 if ready else 503)
    response._has_been_logged = True  # type: ignore[attr-defined]  # starting up is no error
    return response
