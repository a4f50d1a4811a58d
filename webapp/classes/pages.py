"""The room's own page, as a class shows it."""

from typing import Any

from django.http import HttpRequest, HttpResponse

from webapp.classes.models import Game
from webapp.rooms.views import room


def game_page(request: HttpRequest, game: Game, **extra: Any) -> HttpResponse:
    """With the student's nickname on their chef, and no pause or pace: a round is the same for everyone."""
    page = room(request, game.match.token)
    page.template_name = "classes/game.html"
    assert page.context_data
    setup = page.context_data["setup"]
    setup["controls"] = False
    if setup["seat"] is None:
        setup["names"][game.round.seat] = game.student.nickname
    page.context_data.update(game=game, **extra)
    return page
