"""What instructors and students do, through Django's test client."""

from datetime import timedelta

from django.db.models import F
from django.test import Client

from planner.match import PERSON, Setup, play
from planner.models import Models
from planner.store import MemoryStore
from webapp.classes.models import Game
from webapp.rooms.models import Segment
from webapp.rooms.records import pack, store_match

RULES = {"kitchen": "cramped_room", "partner": "expert", "seconds": 60, "tick_ms": 150}
JSON = {"Accept": "application/json"}


def join(classroom, nickname):
    client = Client()
    client.answer = client.post(f"/c/{classroom.code}/", {"nickname": nickname})
    return client


def act(teacher, classroom, path, **fields):
    return teacher.post(f"{classroom.get_absolute_url()}{path}/", RULES | fields, headers=JSON)


def state(teacher, classroom):
    return teacher.get(f"{classroom.get_absolute_url()}state/").json()


def news(student, classroom):
    return student.get(f"/classes/{classroom.pk}/news/").json()


def enter(student, classroom):
    return Game.objects.get(pk=student.get(news(student, classroom)["play"]).context["game"].pk)


def cook(game, steps, *, finish=True):
    """Store what a room would, with the scripted chef at the student's keys. Returns the score."""
    chefs = tuple("expert" if chef == PERSON else chef for chef in game.match.chefs)
    match = play(Setup(game.match.kitchen, chefs, steps), Models(MemoryStore(), "none"))
    if finish:
        store_match(game.match, match)
    else:
        Segment.objects.create(match=game.match, position=0, data=pack(match.record))
    return match.score


def let_pass(classroom, seconds):
    classroom.rounds.update(starts_at=F("starts_at") - timedelta(seconds=seconds))
