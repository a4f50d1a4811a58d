"""A batch has one job for each match. These rows, and not the queue, say what is still to be played."""

from functools import cached_property
from typing import Any

from django.db import models, transaction
from django.urls import reverse

from planner.match import Setup
from webapp.experiments.plan import Plan, read_plan
from webapp.rooms.models import StoredMatch


class Batch(models.Model):
    class Status(models.TextChoices):
        RUNNING = "running"
        CANCELLED = "cancelled"
        FINISHED = "finished"

    title = models.CharField(max_length=200)
    file = models.TextField(editable=False)  # the experiment file, which never changes
    author = models.CharField(max_length=150, blank=True)
    created = models.DateTimeField(auto_now_add=True)
    status = models.CharField(max_length=10, choices=Status, default=Status.RUNNING, db_index=True)
    by_command = models.BooleanField(default=False)  # the `experiment` command plays it, and no worker
    made_with = models.JSONField(default=dict)  # each version and model that played a match

    class Meta:
        verbose_name_plural = "batches"

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("admin:experiments_batch_change", args=[self.pk])

    @transaction.atomic
    def delete(self, *args: Any, **kwargs: Any) -> tuple[int, dict[str, int]]:
        """Its matches go with it."""
        Batch.objects.select_for_update().filter(pk=self.pk).first()
        delete_matches(self.jobs.all())
        return super().delete(*args, **kwargs)

    @cached_property
    def plan(self) -> Plan:
        return read_plan(self.file.encode())


class Job(models.Model):
    class Status(models.TextChoices):
        WAITING = "waiting"
        PLAYING = "playing"
        FINISHED = "finished"
        FAILED = "failed"

    batch = models.ForeignKey(Batch, models.CASCADE, related_name="jobs", db_index=False)
    # Places in the plan's lists.
    kitchen = models.PositiveSmallIntegerField()
    chef = models.PositiveSmallIntegerField()
    partner = models.PositiveSmallIntegerField()
    seat = models.PositiveSmallIntegerField()  # the chef's
    episode = models.PositiveIntegerField()

    status = models.CharField(max_length=10, choices=Status, default=Status.WAITING)
    claim = models.CharField(max_length=16, blank=True)  # only its holder may store the match
    seen = models.DateTimeField(null=True)  # the holder's last sign of life
    losses = models.PositiveSmallIntegerField(default=0)
    error = models.TextField(blank=True)
    match = models.OneToOneField(StoredMatch, models.PROTECT, null=True, related_name="job")
    seconds = models.FloatField(default=0)

    # A finished match's figures, as columns that the database can add up. See FIGURES.
    score = models.IntegerField(null=True)
    decisions = models.IntegerField(null=True)
    invalid = models.IntegerField(null=True)
    wasted = models.IntegerField(null=True)
    backups = models.IntegerField(null=True)
    wait_ms = models.FloatField(null=True)
    idle = models.IntegerField(null=True)
    blocked = models.IntegerField(null=True)
    work = models.IntegerField(null=True)
    partner_work = models.IntegerField(null=True)

    class Meta:
        verbose_name = "match of a batch"
        verbose_name_plural = "matches of a batch"
        indexes = [models.Index(fields=["batch", "status", "id"])]
        constraints = [
            models.UniqueConstraint(
                fields=["batch", "kitchen", "chef", "partner", "seat", "episode"], name="one_job_a_match"
            )
        ]

    def __str__(self) -> str:
        return f"Job {self.pk}"

    @property
    def setup(self) -> Setup:
        plan = self.batch.plan
        chef, partner = plan.chefs[self.chef], plan.partners[self.partner]
        chefs = (partner, chef) if self.seat else (chef, partner)
        return Setup(list(plan.kitchens.values())[self.kitchen], chefs, plan.steps, plan.seed, self.episode)


class Cloning(models.Model):
    """An order to clone the people in some matches into a partner."""

    class Status(models.TextChoices):
        WAITING = "waiting", "Under way"
        FINISHED = "finished"
        FAILED = "failed"

    name = models.CharField("partner", max_length=40)
    matches = models.JSONField()  # their keys
    created = models.DateTimeField(auto_now_add=True)
    status = models.CharField(max_length=10, choices=Status, default=Status.WAITING)
    seen = models.DateTimeField(null=True)  # the trainer's last sign of life
    attempts = models.PositiveSmallIntegerField(default=0)
    outcome = models.TextField(blank=True)

    def __str__(self) -> str:
        return self.name


# Beside the score: the chef's totals over one match, and the skills that each of the two finished.
FIGURES = ("decisions", "invalid", "wasted", "backups", "wait_ms", "idle", "blocked", "work", "partner_work")


def delete_matches(jobs: models.QuerySet[Job]) -> None:
    stored = list(jobs.exclude(match=None).values_list("match", flat=True))
    jobs.update(match=None)
    for start in range(0, len(stored), 500):
        StoredMatch.objects.filter(pk__in=stored[start : start + 500]).only("pk").delete()
