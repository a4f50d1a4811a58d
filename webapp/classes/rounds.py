"""A round runs by the clock, so that no absent student can hold it up."""

from datetime import timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone

from causal.errors import InputError
from planner.kitchen.state import SOUP_POINTS
from planner.match import PERSON, Match, Setup
from planner.tally import tally_of
from webapp.classes import limits
from webapp.classes.models import Classroom, Game, Round, Rules, Student
from webapp.rooms.models import StoredMatch
from webapp.rooms.opening import open_room
from webapp.rooms.records import stored_parts
from webapp.rooms.waiting import RoomModels, StillLearning

LEAD_IN = timedelta(seconds=6)  # for every phone to hear of the round and load its kitchen
GRACE = timedelta(seconds=8)  # for games that began late, or lost their connection for a moment
OPEN = StoredMatch.Status.OPEN


def partner_is_ready(rules: Rules) -> bool:
    """If it has yet to learn this kitchen, a worker starts on that."""
    try:
        Match(Setup(rules.kitchen, (PERSON, rules.partner)), RoomModels())
    except StillLearning:
        return False
    return True


@transaction.atomic
def start_round(classroom: Classroom, rules: dict[str, Any]) -> Round:
    last = Classroom.objects.select_for_update().get(pk=classroom.pk).latest_round
    if last and last.running:
        raise InputError(f"{last} is still being played. End it first.")
    number = last.number + 1 if last else 1
    if number > limits.ROUNDS:
        raise InputError(f"A class has at most {limits.ROUNDS} rounds. Open a new class.")
    classroom.announce(**rules)
    return classroom.rounds.create(number=number, starts_at=timezone.now() + LEAD_IN, **rules)


def seconds_on_offer(round: Round) -> float:
    """How long a game that is entered now would be. A latecomer plays what is left, if that is worth it."""
    left = (round.ends_at - max(timezone.now(), round.starts_at)).total_seconds()
    return left if round.running and left >= limits.SHORTEST_SECONDS else 0


@transaction.atomic
def enter(student: Student, round: Round) -> Game | None:
    """The student's game in this round. It is made when they come for it, so the absent have none."""
    # Locked and read again: the round may just have ended, or the student been removed.
    round = Round.objects.select_for_update().get(pk=round.pk)
    if not Student.objects.select_for_update().filter(pk=student.pk, removed=False).first():
        return None
    game = round.games.filter(student=student).first()
    if game or not (seconds := seconds_on_offer(round)):
        return game
    match = open_room(
        round.kitchen,
        (round.partner, PERSON) if round.seat else (PERSON, round.partner),
        student.visitor,
        steps=int(seconds * 1000 / round.tick_ms),
        creator="",
        tick_ms=round.tick_ms,
        starts_at=round.starts_at,
    )
    return round.games.create(student=student, match=match)


def is_due_to_end(round: Round) -> bool:
    late = timezone.now() - round.ends_at
    return late >= GRACE or (late >= timedelta() and not round.games.filter(match__status=OPEN).exists())


def end_round(round: Round) -> None:
    """Stop the games that are unfinished. It is safe to do twice, or from two processes at once."""
    _stop_games(round)
    Round.objects.filter(pk=round.pk).update(running=False)
    # Someone may have entered meanwhile. Had the round ended first, a crash here would leave games running.
    _stop_games(round)
    round.classroom.announce()


def end_any_round(classroom: Classroom) -> None:
    for round in classroom.rounds.filter(running=True):
        end_round(round)


def _stop_games(round: Round) -> None:
    for game in round.games.filter(match__status=OPEN).select_related("match"):
        _stop(game)


@transaction.atomic
def _stop(game: Game) -> None:
    """Without its owner the room closes, and with this status it does not open again."""
    match = StoredMatch.objects.filter(pk=game.match_id)
    why = "The round ended before this game did."
    if not match.filter(status=OPEN).update(status=StoredMatch.Status.FAILED, error=why, owner=""):
        return
    actions = [(first, second) for first, second in stored_parts(game.match)["actions"]]
    if not actions:
        match.delete()
        return
    match.update(step=len(actions))
    soups = len(tally_of(game.match.kitchen, actions).deliveries)
    Game.objects.filter(pk=game.pk).update(points_when_stopped=soups * SOUP_POINTS)
