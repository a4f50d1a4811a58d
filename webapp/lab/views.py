"""The lab's pages. A page's state is its query, which a lesson can preset through `guide`."""

from collections.abc import Mapping
from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from planner.chefs.bc import has_proxies
from planner.facts import FACTS
from planner.kitchen.layout import KITCHENS
from planner.match import PERSON
from webapp.core.address import share_url
from webapp.core.kitchens import kitchen_choices
from webapp.core.limits import NEW_GAMES, UPLOAD_BYTES
from webapp.core.models import CausalModel
from webapp.core.visitors import visitor_of
from webapp.lab import data, forms, limits, shelf
from webapp.lab.models import Job
from webapp.lab.scenes import linked_match, number
from webapp.lab.shelf import AGENT, EXPERT, PEOPLE
from webapp.rooms.lobby import chef_choices
from webapp.rooms.models import StoredMatch
from webapp.rooms.opening import open_room
from webapp.rooms.views import chef_title
from webapp.rooms.wire import VOCABULARY

Guide = Mapping[str, Any] | None
OWN_GAMES = 30


def page(
    request: HttpRequest, tool: str, setup: dict[str, Any], guide: Guide = None, **context: Any
) -> HttpResponse:
    setup |= {
        "words": VOCABULARY,
        "preset": guide["preset"].urlencode() if guide else "",
        "guided": bool(guide),
        "origin": share_url(request, "/").rstrip("/"),
    }
    return render(request, f"lab/{tool}.html", {"tool": tool, "setup": setup, "guide": guide, **context})


def _query(request: HttpRequest, guide: Guide) -> Any:
    return request.GET or (guide["preset"] if guide else request.GET)


def _offer(request: HttpRequest, *shown: shelf.Entry) -> dict[str, list[shelf.Entry]]:
    """The groups of a list of models. One that was opened by its link is offered on its own page only."""
    visitor = visitor_of(request)
    own, stock = shelf.listed(visitor), shelf.stock(visitor)
    groups = {"Yours and shared": [entry for entry in dict.fromkeys([*shown, *own]) if entry not in stock]}
    for entry in stock:
        groups.setdefault(entry.kitchen.title if entry.kitchen else "", []).append(entry)
    return {title: entries for title, entries in groups.items() if entries}


@never_cache
def home(request: HttpRequest) -> HttpResponse:
    from webapp.lab.lessons import LESSONS  # which imports these pages

    visitor = visitor_of(request)
    unfinished = Job.objects.filter(visitor=visitor, model=None).exclude(status=Job.Status.FAILED)
    return page(
        request,
        "home",
        {"model": AGENT.json()},
        model=AGENT,
        lessons=LESSONS,
        offer=_offer(request),
        jobs=unfinished.defer("upload", "progress").order_by("-pk")[:8],
        quotas=limits.QUOTAS,
    )


@never_cache
def explore(request: HttpRequest, name: str, guide: Guide = None) -> HttpResponse:
    entry = shelf.find(name, visitor_of(request))
    row = entry.stored
    mine = bool(row and not entry.stock and _may_delete(request, row))
    offer = _offer(request, entry)
    return page(
        request, "explore", {"model": entry.json()}, guide, model=entry, row=row, mine=mine, offer=offer
    )


@never_cache
def intervene(request: HttpRequest, guide: Guide = None) -> HttpResponse:
    query, visitor = _query(request, guide), visitor_of(request)
    entry, match = AGENT, linked_match(query)
    if name := query.get("model"):
        entry = shelf.find(name, visitor)
    elif match:
        entry = _model_behind(match, int(number(query, "seat", 0, 1)), visitor)
    context = {"model": entry, "offer": _offer(request, entry)}
    return page(request, "intervene", {"model": entry.json()}, guide, **context)


def _model_behind(match: StoredMatch, seat: int, visitor: str) -> shelf.Entry:
    """The one that the seat played with, or else the nearest that the default profile can decide with."""
    played = match.made_with.get("sca", [None, None])[seat]
    own = shelf.stock_entry(match.kitchen, shelf.TEACHER)
    if played and "profile=paper" not in match.chefs[seat].lower():
        row = CausalModel.objects.defer("data").filter(name=played).first()
        if row and row.grid:
            return shelf.stored_entry(row)
    return own if own.stored or own in shelf.stock(visitor) else AGENT


@never_cache
def compare(request: HttpRequest, guide: Guide = None) -> HttpResponse:
    query, visitor = _query(request, guide), visitor_of(request)
    second = shelf.find(query.get("b") or PEOPLE.name, visitor)
    first = EXPERT if second == PEOPLE else _baseline(second)
    if name := query.get("a"):
        first = shelf.find(name, visitor)
    setup = {"models": [first.json(), second.json()]}
    return page(
        request, "compare", setup, guide, model=second, first=first, offer=_offer(request, first, second)
    )


def _baseline(entry: shelf.Entry) -> shelf.Entry:
    """What a model is first held against: the one that it was edited from, or its kitchen's."""
    edit = Job.objects.filter(model__name=entry.name, kind=Job.Kind.EDIT).defer("upload").first()
    if edit and edit.parent:
        return shelf.stored_entry(edit.parent)
    if entry.kitchen is None:
        return entry
    recorded = entry.stock == shelf.TEACHER and entry.kitchen in KITCHENS.values()
    return shelf.stock_entry(entry.kitchen, PERSON if recorded else shelf.TEACHER)


@never_cache
def learn(request: HttpRequest, guide: Guide = None, job: Job | None = None) -> HttpResponse:
    if request.method == "POST":
        return data.answer(data.job_status(forms.start_learning(request)))
    visitor = visitor_of(request)
    kitchens = kitchen_choices(visitor)
    name = job.model.name if job and job.model else _query(request, guide).get("model")
    shown = [shelf.find(name, visitor)] if name else []
    games = [
        (match, " and ".join(map(chef_title, match.chefs)))
        for match in forms.own_matches(visitor)[:OWN_GAMES]
    ]
    setup = {
        "job": job and data.job_status(job),
        "facts": list(FACTS),
        "name": (shown[0] if shown else AGENT).name,
        "amounts": forms.AMOUNTS,
        "sparsities": forms.SPARSITIES,
        "upload_bytes": UPLOAD_BYTES,
    }
    return page(
        request,
        "learn",
        setup,
        guide,
        model=shown[0] if shown else AGENT,
        job=job,
        kitchens=kitchens,
        chefs=chef_choices(kitchens),
        games=games,
        offer=_offer(request, *shown),
        quota=limits.TRAININGS,
        max_cells=f"{limits.MAX_CELLS:,}",
        paper_iterations=f"{forms.PAPER_ITERATIONS:,}",
    )


@never_cache
def cost(request: HttpRequest, name: str, job: Job | None = None) -> HttpResponse:
    entry = shelf.find(name, visitor_of(request))
    if request.method == "POST":
        return redirect(forms.start_cost(request, entry))
    kitchen = forms.kitchen_of(entry)
    against = _baseline(entry)
    chefs = [chef for chef in chef_choices({"here": kitchen}) if chef["kitchens"]]
    partner = "bc" if has_proxies(kitchen) else "expert"
    asked = job.order if job else {"against": against.name, "partner": partner, "pairs": 20, "llm": True}
    setup = {"job": job and data.job_status(job), "titles": asked.get("titles"), "name": name}
    context = {"model": entry, "offer": _offer(request, against), "chefs": chefs, "asked": asked, "job": job}
    return page(request, "cost", setup, None, quota=limits.BATCHES, **context)


def job(request: HttpRequest, token: str) -> HttpResponse:
    found = data.job_at(token)
    if found.kind == Job.Kind.COST and found.parent:
        return cost(request, found.parent.name, found)
    return learn(request, job=found)


@require_POST
def import_model(request: HttpRequest) -> HttpResponse:
    return redirect(forms.start_import(request))


@require_POST
def save_edit(request: HttpRequest, name: str) -> HttpResponse:
    return data.answer(data.job_status(forms.start_edit(request, shelf.find(name, visitor_of(request)))))


@require_POST
def play(request: HttpRequest, name: str) -> HttpResponse:
    entry = shelf.find(name, visitor_of(request))
    kitchen, chef = forms.kitchen_of(entry), forms.chef_with(entry)
    NEW_GAMES.spend(request)
    return redirect(open_room(kitchen, (PERSON, chef), visitor_of(request)))


@require_POST
def share(request: HttpRequest, name: str) -> HttpResponse:
    if not request.user.is_staff:
        raise PermissionDenied
    CausalModel.objects.filter(name=name).update(shared=request.POST.get("shared") == "1")
    return redirect("lab_model", name)


@require_POST
def delete(request: HttpRequest, name: str) -> HttpResponse:
    row = get_object_or_404(CausalModel.objects.defer("data"), name=name)
    if not _may_delete(request, row):
        raise PermissionDenied
    row.delete()
    messages.success(request, f"Deleted “{row.title}”, and the models that were made from it.")
    return redirect("lab")


def _may_delete(request: HttpRequest, row: CausalModel) -> bool:
    """Once a model is shared, others rely on it."""
    return request.user.is_staff or (row.visitor == visitor_of(request) and not row.shared)
