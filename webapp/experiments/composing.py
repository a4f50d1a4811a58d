"""The admin's page for a new batch."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from causal.errors import InputError
from planner.kitchen.layout import Kitchen
from webapp.core import limits
from webapp.core.visitors import visitor_of
from webapp.experiments.batches import create_batch
from webapp.experiments.catalogue import ready_experiments, ready_files
from webapp.experiments.forms import DEFAULT, BatchForm, chef_options, stored_kitchen
from webapp.experiments.models import Batch
from webapp.experiments.pace import estimate_seconds, in_words
from webapp.experiments.plan import MAX_BYTES, Plan, read_plan
from webapp.experiments.upkeep import batch_workers, wake_workers
from webapp.rooms.opening import open_room
from webapp.staff.pages import admin_page


def new_batch(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        form = BatchForm(plan=_starting_point(request))
    elif "upload" in request.POST:
        form = BatchForm(plan=_uploaded(request))
    elif (form := BatchForm(request.POST)).is_valid():
        plan = form.plan
        if "watch" in request.POST:
            pair = plan.chefs[0], plan.partners[0]
            return watch_live(request, next(iter(plan.kitchens.values())), pair, plan.seats[0], plan.steps)
        batch = create_batch(plan, request.user.get_username())
        wake_workers()
        return redirect(batch)
    context = {"form": form, "ready": ready_experiments(), "chefs": chef_options()}
    return admin_page(request, "experiments/new.html", "New batch", **context)


def _starting_point(request: HttpRequest) -> Plan:
    if (copy := request.GET.get("copy", "")).isdecimal():
        return get_object_or_404(Batch, pk=copy[:18]).plan
    if name := request.GET.get("ready"):
        if name not in ready_files():
            raise Http404
        return read_plan(ready_files()[name].read_bytes(), quick="quick" in request.GET)
    return DEFAULT


def _uploaded(request: HttpRequest) -> Plan:
    try:
        if not (file := request.FILES.get("file")):
            raise InputError("Choose an experiment file to upload.")
        return read_plan(file.read(MAX_BYTES + 1), stored_kitchen)
    except InputError as error:
        messages.error(request, str(error))
        return DEFAULT


@require_POST
def estimate(request: HttpRequest) -> HttpResponse:
    """What the form would run, as it is typed."""
    form = BatchForm(request.POST)
    if not form.is_valid():
        name, errors = next(iter(form.errors.items()))
        label = f"{form[name].label}: " if name in form.fields else ""
        return JsonResponse({"ok": False, "text": f"{label}{errors[0]}"})
    workers, count = batch_workers(), form.plan.matches
    time = in_words(estimate_seconds(form.plan, workers))
    where = f"on {workers} worker{'s' * (workers > 1)}" if workers else "once a batch worker is running"
    return JsonResponse({"ok": True, "text": f"{count:,} match{'es' * (count > 1)}, {time} {where}."})


def watch_live(
    request: HttpRequest, kitchen: Kitchen, pair: tuple[str, str], seat: int, steps: int
) -> HttpResponse:
    """A new room in which the chef, the first of the pair, has `seat`."""
    limits.NEW_GAMES.spend(request)
    return redirect(open_room(kitchen, pair[::-1] if seat else pair, visitor_of(request), steps=steps))
