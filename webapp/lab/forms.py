"""What a visitor may ask a worker to do, checked before any quota is spent."""

import re
from typing import Any

from django import forms
from django.db.models import Q, QuerySet
from django.http import HttpRequest

from causal.errors import InputError
from planner.chefs.registry import check_chef
from planner.kitchen.layout import Kitchen, published_name
from planner.match import PERSON
from planner.skills import SKILLS
from webapp.core.kitchens import chosen_kitchen
from webapp.core.models import CausalModel
from webapp.core.store import DatabaseStore
from webapp.core.visitors import visitor_of
from webapp.lab import limits, shelf
from webapp.lab.editing import edited, read_edits
from webapp.lab.files import one_line
from webapp.lab.jobs import MAX_MATCHES, start
from webapp.lab.models import Job
from webapp.rooms.lobby import with_model
from webapp.rooms.models import StoredMatch

AMOUNTS = (50, 100, 200, 500, 1000, 2000, 5000)
SPARSITIES = (0.1, 0.25, 0.5, 1, 2, 4, 10, 30)
PAPER_STEPS, PAPER_ITERATIONS = 4000, 3000
WRITERS = ("proagent",)  # they generate text for each decision, which takes minutes a game
_TOKEN = re.compile(r"\b[0-9a-f]{24}\b")


class LearnForm(forms.Form):
    source = forms.ChoiceField(choices=[(name, name) for name in (PERSON, "chef", "matches", "model", "csv")])
    kitchen = forms.CharField(required=False, max_length=100)
    chef = forms.RegexField(r"^[\w.-]+$", required=False, max_length=40)
    links = forms.CharField(required=False, max_length=200 * MAX_MATCHES)
    people = forms.BooleanField(required=False)
    model = forms.SlugField(required=False, max_length=100)
    target = forms.CharField(required=False, max_length=200)
    method = forms.ChoiceField(required=False, choices=[("default", "default"), ("paper", "paper")])
    rows = forms.IntegerField(required=False, min_value=1, max_value=limits.MAX_CELLS)
    sparsity = forms.FloatField(required=False, min_value=0.01, max_value=1000)
    seed = forms.IntegerField(required=False, min_value=0, max_value=2**31 - 1)
    title = forms.CharField(required=False, max_length=200)


class CostForm(forms.Form):
    against = forms.SlugField(max_length=100)
    partner = forms.RegexField(r"^[\w.-]+$", max_length=40)
    pairs = forms.TypedChoiceField(coerce=int, choices=[(20, 20), (60, 60)])
    llm = forms.BooleanField(required=False)


def _cleaned(form: forms.Form) -> dict[str, Any]:
    if not form.is_valid():
        raise InputError(" ".join(f"{name}: {errors[0]}" for name, errors in form.errors.items()))
    return form.cleaned_data


def own_matches(visitor: str) -> QuerySet[StoredMatch]:
    own = Q(creator=visitor) | Q(holder0=visitor) | Q(holder1=visitor)
    return StoredMatch.objects.filter(own, step__gt=0).order_by("-pk")


def start_learning(request: HttpRequest) -> Job:
    asked, visitor = _cleaned(LearnForm(request.POST)), visitor_of(request)
    source, paper = asked["source"], asked["method"] == "paper"
    order = {
        "source": source,
        "rows": asked["rows"],
        "sparsity": asked["sparsity"] or 1,
        "seed": asked["seed"] or 0,
    }
    kitchen: Kitchen | None = None
    fields: dict[str, Any] = {"visitor": visitor}
    if paper and source not in (PERSON, "chef"):
        raise InputError(
            "The paper's method learns from the recorded human games or a chef. Choose one of those."
        )
    if source == "csv":
        if not asked["target"]:
            raise InputError("Name the column that holds the action.")
        title, fields["upload"] = _upload(request)
        order |= {"file": title, "target": asked["target"]}
    elif source == "model":
        entry = shelf.find(asked["model"], visitor)
        title, kitchen, fields["parent"] = (
            f"Relearned: {entry.title.removeprefix('Relearned: ')}",
            entry.kitchen,
            stored(entry),
        )
    elif source == "matches":
        matches = _linked_matches(" ".join([asked["links"], *request.POST.getlist("match")]))
        kitchen = matches[0].kitchen
        title = f"{len(matches)} game{'' if len(matches) == 1 else 's'}, {kitchen.title}"
        order |= {"matches": [match.pk for match in matches], "people": asked["people"]}
        if asked["people"] and not any(PERSON in match.chefs for match in matches):
            raise InputError("No person played in those games. Untick “Only the people’s seats”.")
    else:
        kitchen = chosen_kitchen(visitor, asked["kitchen"])
        if source == "chef":
            order["source"] = _chef(request, asked["chef"], kitchen)
        elif not published_name(kitchen):
            raise InputError("People were recorded in the five published kitchens only. Choose one of them.")
        title = shelf.stock_entry(kitchen, order["source"]).title
    if paper:
        limits.SLOW_TRAININGS.spend(request)
        order |= {"steps": PAPER_STEPS, "iterations": PAPER_ITERATIONS}
        return start(
            Job.Kind.PAPER,
            order,
            kitchen,
            title=one_line(asked["title"]) or f"{title} (the paper's method)",
            **fields,
        )
    if source == "csv":
        limits.UPLOADS.spend(request)
    limits.TRAININGS.spend(request)
    knobs = [f"first {asked['rows']:,} decisions"] if asked["rows"] else []
    knobs += [f"sparsity {order['sparsity']:g}"] if order["sparsity"] != 1 else []
    title += f" ({', '.join(knobs)})" if knobs else ""
    return start(Job.Kind.LEARN, order, kitchen, title=one_line(asked["title"]) or title, **fields)


def start_import(request: HttpRequest) -> Job:
    name, data = _upload(request)
    limits.UPLOADS.spend(request)
    return start(Job.Kind.IMPORT, {"file": name}, None, title=name, visitor=visitor_of(request), upload=data)


def start_edit(request: HttpRequest, entry: shelf.Entry) -> Job:
    parent, model = stored(entry), entry.load()
    if not (edits := read_edits(model, request.POST.getlist("edit"))):
        raise InputError("Cut or scale an edge first.")
    edited(model, edits)  # which refuses an edge that is not there
    limits.EDITS.spend(request)
    title = one_line(request.POST.get("title", "")) or f"Edited: {entry.title.removeprefix('Edited: ')}"
    return start(
        Job.Kind.EDIT,
        {"edits": edits},
        entry.kitchen,
        title=title,
        visitor=visitor_of(request),
        parent=parent,
    )


def start_cost(request: HttpRequest, entry: shelf.Entry) -> Job:
    asked, visitor = _cleaned(CostForm(request.POST)), visitor_of(request)
    against = shelf.find(asked["against"], visitor)
    kitchen, parent = kitchen_of(entry), stored(entry)
    kitchen_of(against)
    partner = asked["partner"] if asked["partner"] == "itself" else _chef(request, asked["partner"], kitchen)
    chefs = [chef_with(one) + ("" if asked["llm"] else ",llm=none") for one in (against, entry)]
    limits.BATCHES.spend(request)
    order = {**asked, "chefs": chefs, "partner": partner, "titles": [against.title, entry.title]}
    return start(Job.Kind.COST, order, kitchen, title=entry.title, visitor=visitor, parent=parent)


def kitchen_of(entry: shelf.Entry) -> Kitchen:
    if entry.kitchen is None:
        raise InputError(f"“{entry.title}” was not learned in a kitchen, so no chef can play with it.")
    return entry.kitchen


def chef_with(entry: shelf.Entry) -> str:
    """The agent that this model drives."""
    if entry.stock == shelf.TEACHER and entry.kitchen and not entry.stored:
        return "causalplan:profile=default"  # which learns it
    stored(entry)
    if not set(entry.load().actions) <= set(SKILLS):
        raise InputError(
            f"The actions of “{entry.title}” are not the chefs' skills, so no chef can play with it."
        )
    return with_model("causalplan", entry.name)


def stored(entry: shelf.Entry) -> CausalModel:
    if row := entry.stored:
        return row
    raise InputError(f"“{entry.title}” has not been learned yet. Open it in the lab once, then try again.")


def _chef(request: HttpRequest, name: str, kitchen: Kitchen) -> str:
    chef = check_chef(name, DatabaseStore(), kitchen).name
    if chef in WRITERS and not request.user.is_staff:
        raise InputError(
            f"{chef} takes minutes to play a game, so only staff can use it here. Choose another chef."
        )
    return chef


def _upload(request: HttpRequest) -> tuple[str, bytes]:
    upload = request.FILES.get("file")
    if not upload:
        raise InputError("Choose a file first.")
    return one_line(str(upload.name))[:100], upload.read()


def _linked_matches(text: str) -> list[StoredMatch]:
    """A match's link is the right to learn from it. In an invitation, it is the first token."""
    tokens = {found[0] for word in re.split(r"[\s,;]+", text.lower()) if (found := _TOKEN.search(word))}
    if not 0 < len(tokens) <= MAX_MATCHES:
        raise InputError(f"Tick some of your games, or paste the links of 1 to {MAX_MATCHES} games.")
    matches = list(StoredMatch.objects.filter(token__in=tokens).order_by("pk"))
    if missing := tokens - {match.token for match in matches}:
        raise InputError(f"There is no game {min(missing)} on this site. Remove its link.")
    if len({match.grid for match in matches}) > 1:
        raise InputError("Those games were played in several kitchens. Choose games from one.")
    return matches
