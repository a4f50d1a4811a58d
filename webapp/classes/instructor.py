"""What an instructor reaches: their classes, and each one's desk with its wall of kitchens."""

from codecs import BOM_UTF8
from collections.abc import Callable
from functools import wraps
from typing import Any
from urllib.parse import urlsplit

import segno
from django.contrib.auth import logout
from django.contrib.auth.views import redirect_to_login
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from causal.errors import InputError
from planner.kitchen.layout import Kitchen
from webapp.classes import learning, limits, roster, rounds
from webapp.classes.forms import ClassForm, RulesForm
from webapp.classes.models import Classroom, Game, Round, Rules
from webapp.classes.pages import game_page
from webapp.classes.scores import score_rows, standings
from webapp.core.address import LOOPBACK, share_url
from webapp.core.kitchens import kitchen_choices
from webapp.core.visitors import visitor_of
from webapp.experiments.exports import as_csv
from webapp.rooms.lobby import DEFAULTS, PACES, chef_choices

View = Callable[..., HttpResponse]


def is_instructor(request: HttpRequest) -> bool:
    return request.user.is_staff and request.user.has_perm("classes.add_classroom")


def of_own_class(view: View) -> View:
    """Hands the view its class. To anyone else who is signed in, that class does not exist."""

    @never_cache
    @wraps(view)
    def guarded(request: HttpRequest, pk: int, **parts: Any) -> HttpResponse:
        if request.user.is_staff:
            return view(request, get_object_or_404(Classroom, pk=pk, instructor=request.user.pk), **parts)
        if request.headers.get("Accept") == "application/json":
            return JsonResponse({"error": "You are signed out. Reload the page to sign in."}, status=403)
        return redirect_to_login(request.get_full_path())

    return guarded


def _kitchens(request: HttpRequest, rules: Rules | None = None) -> dict[str, Kitchen]:
    """A class keeps its kitchen on offer in a browser that never added it."""
    kitchens = kitchen_choices(visitor_of(request))
    if rules and rules.kitchen not in kitchens.values():
        kitchens[rules.kitchen.key] = rules.kitchen
    return kitchens


def _choices(request: HttpRequest, rules: Rules) -> dict[str, Any]:
    kitchens = _kitchens(request, rules if rules.grid else None)
    chefs = chef_choices(kitchens)
    return {"rules": rules, "kitchens": kitchens, "chefs": chefs, "paces": PACES, "limits": limits}


def own_classes(request: HttpRequest) -> HttpResponse:
    classes = Classroom.objects.filter(instructor=request.user.pk).order_by("-pk")
    sized = classes.annotate(size=Count("students", filter=Q(students__removed=False)))
    context = _choices(request, Classroom(partner=DEFAULTS["partner"]))
    return render(request, "classes/own.html", context | {"classes": sized})


@require_POST
def open_class(request: HttpRequest) -> HttpResponse:
    if not is_instructor(request):
        return redirect_to_login(reverse("classes:home"))
    if Classroom.objects.filter(instructor=request.user.pk).count() >= limits.CLASSES:
        raise InputError(f"An instructor has at most {limits.CLASSES} classes. Delete an old one first.")
    classroom = Classroom(
        instructor_id=request.user.pk, **ClassForm(request.POST).fields_for(_kitchens(request))
    )
    rounds.partner_is_ready(classroom)  # it learns the kitchen while the students join
    classroom.save()
    return redirect(classroom)


@require_POST
def sign_out(request: HttpRequest) -> HttpResponse:
    logout(request)
    return redirect("classes:home")


@of_own_class
def desk(request: HttpRequest, classroom: Classroom) -> HttpResponse:
    link = share_url(request, reverse("classes:join", args=[classroom.code]))
    context = {
        "classroom": classroom,
        "state": _state(request, classroom),
        "link": link,
        "address": share_url(request, reverse("classes:code")).split("://")[1].rstrip("/"),
        "qr": segno.make_qr(link, error="m").svg_data_uri(light="#fff", border=3, omitsize=True),
        "unreachable": urlsplit(link).hostname in LOOPBACK,
    }
    return render(request, "classes/desk.html", context | _choices(request, classroom))


@of_own_class
def state(request: HttpRequest, classroom: Classroom) -> HttpResponse:
    return JsonResponse(_state(request, classroom))


def _state(request: HttpRequest, classroom: Classroom) -> dict[str, Any]:
    latest = classroom.latest_round
    return {
        "standings": [vars(standing) for standing in standings(classroom, latest)],
        "removed": classroom.students.filter(removed=True).count(),
        "round": latest and _round(latest),
        "locked": classroom.locked,
        "shares_leaderboard": classroom.shares_leaderboard,
        "learned": learning.summary(classroom),
        "lab_partners": learning.lab_partners(visitor_of(request)),
    }


def _round(round: Round) -> dict[str, Any]:
    games = round.games.values_list("student", "pk", "match__token", "match__status")
    return {
        "number": round.number,
        "running": round.running,
        "rows": round.kitchen.rows,
        "seconds": round.seconds,
        "ends_in": (round.ends_at - timezone.now()).total_seconds(),
        "games": {
            student: {"id": pk, "token": token, "open": status == rounds.OPEN}
            for student, pk, token, status in games
        },
    }


def _changed(request: HttpRequest, classroom: Classroom) -> HttpResponse:
    classroom.refresh_from_db()
    return JsonResponse(_state(request, classroom))


@of_own_class
@require_POST
def start(request: HttpRequest, classroom: Classroom) -> HttpResponse:
    rules = RulesForm(request.POST).fields_for(_kitchens(request, classroom))
    if not rounds.partner_is_ready(Round(**rules)):
        return JsonResponse({"again": "The partner is learning this kitchen…"}, status=202)
    rounds.start_round(classroom, rules)
    return _changed(request, classroom)


@of_own_class
@require_POST
def end(request: HttpRequest, classroom: Classroom) -> HttpResponse:
    rounds.end_any_round(classroom)
    return _changed(request, classroom)


@of_own_class
@require_POST
def switch(request: HttpRequest, classroom: Classroom) -> HttpResponse:
    name, on = request.POST.get("name"), request.POST.get("on") == "true"
    if name == "shares_model":
        learning.share(classroom, on)
    elif name in ("locked", "shares_leaderboard"):
        classroom.announce(**{name: on})
    else:
        raise InputError("The switches are locked, shares_leaderboard and shares_model.")
    return _changed(request, classroom)


@of_own_class
@require_POST
def remove(request: HttpRequest, classroom: Classroom, student: int) -> HttpResponse:
    roster.remove(get_object_or_404(classroom.students, pk=student))
    return _changed(request, classroom)


@of_own_class
@require_POST
def readmit(request: HttpRequest, classroom: Classroom) -> HttpResponse:
    classroom.students.filter(removed=True).delete()
    return _changed(request, classroom)


@of_own_class
@require_POST
def learn(request: HttpRequest, classroom: Classroom) -> HttpResponse:
    return redirect(learning.learn(classroom, visitor_of(request)))


@of_own_class
def project(request: HttpRequest, classroom: Classroom, game: int) -> HttpResponse:
    shown = get_object_or_404(Game, pk=game, round__classroom=classroom)
    return game_page(request, shown, back=classroom.get_absolute_url())


@of_own_class
def scores(request: HttpRequest, classroom: Classroom) -> HttpResponse:
    pieces = [BOM_UTF8, *as_csv(score_rows(classroom))]  # without the mark, Excel misreads accented nicknames
    headers = {"Content-Disposition": 'attachment; filename="scores.csv"'}
    return HttpResponse(pieces, content_type="text/csv; charset=utf-8", headers=headers)


@of_own_class
@require_POST
def delete(request: HttpRequest, classroom: Classroom) -> HttpResponse:
    rounds.end_any_round(classroom)
    classroom.delete()
    return redirect("classes:home")
