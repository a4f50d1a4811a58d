"""The leaderboard, for pages and for a spreadsheet."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.db.models import Q, Sum
from django.db.models.functions import Coalesce

from webapp.classes.models import Classroom, Game, Round

POINTS = Coalesce("match__score", "points_when_stopped")


@dataclass(frozen=True)
class Standing:
    id: int
    nickname: str
    points: int | None  # in the latest round; None without a game in it
    total: int


def standings(classroom: Classroom, latest: Round | None) -> list[Standing]:
    """In the order of joining. The page ranks them, as it adds the scores of games still in play."""
    points = Coalesce("games__match__score", "games__points_when_stopped")
    students = classroom.students.filter(removed=False).annotate(
        points=Sum(points, filter=Q(games__round=latest)), total=Sum(points, default=0)
    )
    return [
        Standing(*row) for row in students.order_by("pk").values_list("pk", "nickname", "points", "total")
    ]


def score_rows(classroom: Classroom) -> Iterator[dict[str, object]]:
    """A row for each student and a column for each round, empty where they did not play."""
    numbers = list(classroom.rounds.order_by("number").values_list("number", flat=True))
    games = Game.objects.filter(round__classroom=classroom).values_list("student", "round__number", POINTS)
    points = {(student, number): scored for student, number, scored in games}
    for student in standings(classroom, None):
        by_round = {f"round {number}": points.get((student.id, number)) for number in numbers}
        yield {"nickname": student.nickname, **by_round, "total": student.total}
