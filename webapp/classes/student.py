"""What a student reaches: joining, the waiting page and their own games."""

from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache

from causal.errors import InputError
from webapp.classes import limits, roster, rounds
from webapp.classes.instructor import is_instructor, own_classes
from webapp.classes.learning import model_url
from webapp.classes.models import NICKNAME_LENGTH, Classroom, Round, Student
from webapp.classes.pages import game_page
from webapp.classes.scores import POINTS, standings
from webapp.core.limits import OverQuota
from webapp.core.visitors import visitor_of


def _me(request: HttpRequest, pk: int) -> Student | None:
    found = Student.objects.filter(classroom=pk, visitor=visitor_of(request), removed=False)
    return found.select_related("classroom").first()


def _status(error: InputError) -> int:
    return 429 if isinstance(error, OverQuota) else 400


@never_cache
def home(request: HttpRequest) -> HttpResponse:
    if "code" in request.GET:
        return join(request, request.GET["code"])
    return own_classes(request) if is_instructor(request) else ask_for_code(request)


@never_cache
def ask_for_code(request: HttpRequest, code: str = "", error: InputError | None = None) -> HttpResponse:
    joined = Student.objects.filter(visitor=visitor_of(request), removed=False).select_related("classroom")
    context = {"code": code[:20], "error": error, "joined": joined.order_by("-pk")[:5]}
    return render(request, "classes/code.html", context, status=_status(error) if error else 200)


@never_cache
def join(request: HttpRequest, code: str) -> HttpResponse:
    try:
        classroom = roster.find_class(request, code)
    except InputError as error:
        return ask_for_code(request, code, error)
    context = {
        "classroom": classroom,
        "length": NICKNAME_LENGTH,
        "nickname": request.POST.get("nickname", ""),
    }
    if request.method == "POST":
        try:
            limits.JOINS.spend(request)
            roster.admit(classroom, visitor_of(request), str(context["nickname"]))
        except InputError as error:
            return render(request, "classes/nickname.html", context | {"error": error}, status=_status(error))
    if classroom.students.filter(visitor=visitor_of(request)).exists():
        return redirect("classes:wait", classroom.pk)
    return render(request, "classes/nickname.html", context)


@never_cache
def wait(request: HttpRequest, pk: int) -> HttpResponse:
    if student := _me(request, pk):
        return render(request, "classes/wait.html", {"student": student, "news": _news(student)})
    removed = Student.objects.filter(classroom=pk, visitor=visitor_of(request)).exists()
    return render(request, "classes/outside.html", {"removed": removed}, status=403 if removed else 404)


@never_cache
def news(request: HttpRequest, pk: int) -> HttpResponse:
    """Polled between games. `?after=` is the version that the page has."""
    if not (student := _me(request, pk)):
        return JsonResponse({"outside": True})
    if request.GET.get("after") == str(student.classroom.version):
        return HttpResponse(status=204)
    return JsonResponse(_news(student))


def _news(student: Student) -> dict[str, Any]:
    classroom = student.classroom
    latest = classroom.latest_round
    games = student.games.order_by("round__number").values_list("round__number", POINTS, "match__status")
    played = [
        {"round": number, "points": points, "url": _game_url(student, number)}
        for number, points, status in games
        if status != rounds.OPEN
    ]
    model = Classroom.objects.values_list("shared_model__name", flat=True).filter(pk=classroom.pk).first()
    shown = classroom.shares_leaderboard and latest and not latest.running
    return {
        "version": classroom.version,
        "url": reverse("classes:news", args=[classroom.pk]),
        "home": reverse("classes:wait", args=[classroom.pk]),
        "me": student.pk,
        "round": latest and {"number": latest.number, "running": latest.running},
        "play": _game_url(student, latest.number) if latest and _should_play(student, latest) else None,
        "games": played,
        "standings": [vars(standing) for standing in standings(classroom, latest)] if shown else None,
        "model": model and model_url(model),
    }


def _game_url(student: Student, number: int) -> str:
    return reverse("classes:play", args=[student.classroom_id, number])


def _should_play(student: Student, round: Round) -> bool:
    if not round.running:
        return False
    status = round.games.filter(student=student).values_list("match__status", flat=True).first()
    return status == rounds.OPEN if status else bool(rounds.seconds_on_offer(round))


@never_cache
def play(request: HttpRequest, pk: int, number: int) -> HttpResponse:
    """The student's own game in a round: live, or its replay."""
    if student := _me(request, pk):
        game = rounds.enter(student, get_object_or_404(Round, classroom=pk, number=number))
        if game:
            urls = {"url": reverse("classes:news", args=[pk]), "home": reverse("classes:wait", args=[pk])}
            return game_page(request, game, back=urls["home"], news=urls)
    return redirect("classes:wait", pk)
