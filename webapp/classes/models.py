"""A class, its students and its rounds. All that is known of a student goes when their class does."""

import secrets
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.db import models
from django.db.models.signals import post_delete
from django.dispatch import receiver
from django.urls import reverse

from webapp.core.models import CausalModel, InKitchen
from webapp.lab.models import Job
from webapp.rooms.models import TICK_MS, StoredMatch

CODE_LETTERS = "BCDFGHJKMNPQRSTVWXZ"  # no vowels, so no words, and nothing that looks like a digit
CODE_LENGTH = 6
NICKNAME_LENGTH = 18  # what fits on a chef's name tag


def new_code() -> str:
    return "".join(secrets.choice(CODE_LETTERS) for _ in range(CODE_LENGTH))


class Rules(InKitchen):
    """What every game of a round has in common."""

    partner = models.CharField(max_length=300)
    seconds = models.PositiveIntegerField(default=60)
    tick_ms = models.PositiveIntegerField(default=TICK_MS)

    class Meta:
        abstract = True


class Classroom(Rules):
    """Its own rules are those offered for the next round."""

    instructor = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="classes")
    title = models.CharField(max_length=80)
    code = models.CharField(max_length=CODE_LENGTH, unique=True, default=new_code, editable=False)
    created = models.DateTimeField(auto_now_add=True)
    locked = models.BooleanField(default=False, help_text="Nobody new can join.")
    shares_leaderboard = models.BooleanField(default=False)
    shared_model = models.ForeignKey(CausalModel, models.SET_NULL, null=True, blank=True, related_name="+")
    # Raised by each change that students should see, so that most of their polls end after one query.
    version = models.PositiveIntegerField(default=1, editable=False)

    class Meta:
        verbose_name = "class"
        verbose_name_plural = "classes"

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("classes:desk", args=[self.pk])

    @property
    def latest_round(self) -> "Round | None":
        return self.rounds.order_by("number").last()

    def announce(self, **changes: Any) -> None:
        """Store the changes, and have the students' pages catch up."""
        Classroom.objects.filter(pk=self.pk).update(version=models.F("version") + 1, **changes)


class Student(models.Model):
    classroom = models.ForeignKey(Classroom, models.CASCADE, related_name="students")
    visitor = models.CharField(max_length=32, db_index=True)
    nickname = models.CharField(max_length=NICKNAME_LENGTH)
    removed = models.BooleanField(default=False)  # the row stays, to keep that browser out

    class Meta:
        constraints = [models.UniqueConstraint("classroom", "visitor", name="one_student_a_visitor")]

    def __str__(self) -> str:
        return self.nickname


class Round(Rules):
    classroom = models.ForeignKey(Classroom, models.CASCADE, related_name="rounds")
    number = models.PositiveIntegerField()
    starts_at = models.DateTimeField()
    running = models.BooleanField(default=True, db_index=True)

    class Meta:
        constraints = [models.UniqueConstraint("classroom", "number", name="one_round_a_number")]

    def __str__(self) -> str:
        return f"Round {self.number}"

    @property
    def ends_at(self) -> datetime:
        return self.starts_at + timedelta(seconds=self.seconds)

    @property
    def seat(self) -> int:
        """Seats swap each round, so a model learned from one round plays the next in the seat that it saw."""
        return (self.number - 1) % 2


class Game(models.Model):
    """One student's match in one round."""

    student = models.ForeignKey(Student, models.CASCADE, related_name="games")
    round = models.ForeignKey(Round, models.CASCADE, related_name="games")
    match = models.OneToOneField(StoredMatch, models.CASCADE, related_name="+")
    # A match that was stopped has no score, but its soups still count in the class.
    points_when_stopped = models.IntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint("student", "round", name="one_game_a_round")]

    def __str__(self) -> str:
        return f"{self.student} in round {self.round.number}"


class Learning(models.Model):
    """A model that is being, or was, learned from the class's games."""

    classroom = models.ForeignKey(Classroom, models.CASCADE, related_name="learnings")
    job = models.OneToOneField(Job, models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return str(self.job)


@receiver(post_delete, sender=Game)
def _delete_match(instance: Game, **_: Any) -> None:
    match = StoredMatch.objects.filter(pk=instance.match_id)
    match.update(owner="")  # or a live room could add a segment between the two deletions
    match.delete()


@receiver(post_delete, sender=Learning)
def _delete_job(instance: Learning, **_: Any) -> None:
    Job.objects.filter(pk=instance.job_id).delete()
