"""What all processes share, apart from matches."""

from datetime import timedelta
from typing import Self

from django.db import models
from django.db.models import Q
from django.db.models.functions import Now

from planner.kitchen.layout import Kitchen

SILENT_SECONDS = 5


class InKitchen(models.Model):
    """Carries its kitchen's whole floor plan, so that it opens whatever else is deleted."""

    kitchen_name = models.CharField(max_length=100, blank=True)
    grid = models.TextField(blank=True)

    class Meta:
        abstract = True

    @property
    def kitchen(self) -> Kitchen:
        return Kitchen(self.kitchen_name, tuple(self.grid.split("\n")))


def kitchen_fields(kitchen: Kitchen | None) -> dict[str, str]:
    return {"kitchen_name": kitchen.name[:100], "grid": kitchen.grid} if kitchen else {}


class Owned(models.Model):
    """A visitor's own is listed to them alone, until staff share it."""

    visitor = models.CharField(max_length=32, blank=True, db_index=True, editable=False)
    shared = models.BooleanField(default=False, help_text="Offer it to every visitor.")
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        abstract = True

    @classmethod
    def listed_to(cls, visitor: str) -> models.QuerySet[Self]:
        return cls._default_manager.filter(Q(shared=True) | Q(visitor=visitor)).order_by("-created")


class UserKitchen(InKitchen, Owned):
    class Meta:
        verbose_name = "kitchen"

    def __str__(self) -> str:
        return self.kitchen_name


class CausalModel(InKitchen, Owned):
    """`data` never changes: results and replays refer to a model by name. A CSV's model has no kitchen."""

    name = models.SlugField(max_length=100, unique=True)
    title = models.CharField(max_length=200)
    source = models.CharField(max_length=300)
    data = models.BinaryField()

    def __str__(self) -> str:
        return self.title


class Partner(InKitchen):
    """An imported or cloned chef's weights for one kitchen."""

    name = models.SlugField(max_length=100)
    kitchen_key = models.CharField(max_length=12)
    weights = models.BinaryField()
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint("name", "kitchen_key", name="one_partner_a_kitchen")]

    def __str__(self) -> str:
        return f"{self.name} in {self.kitchen.title}"


class LlmScore(models.Model):
    key = models.CharField(max_length=64, primary_key=True)  # a digest of the model and the prompt
    model = models.CharField(max_length=500, db_index=True)
    prompt = models.TextField()
    scores = models.JSONField()

    class Meta:
        verbose_name = "language model score"

    def __str__(self) -> str:
        return self.prompt


class Process(models.Model):
    """The heartbeat of a web process or a worker. Times are the database's, so clocks need not agree."""

    name = models.CharField(max_length=200, primary_key=True)
    role = models.CharField(max_length=10)  # web, live, llm or batch
    details = models.JSONField(default=dict)
    seen = models.DateTimeField()

    class Meta:
        verbose_name_plural = "processes"

    def __str__(self) -> str:
        return self.name

    @classmethod
    def alive(cls) -> "models.QuerySet[Process]":
        return cls.objects.filter(seen__gt=Now() - timedelta(seconds=SILENT_SECONDS))

    @classmethod
    def beat(cls, name: str, role: str, details: object) -> None:
        if not cls.objects.filter(name=name).update(details=details, seen=Now()):
            cls.objects.create(name=name, role=role, details=details, seen=Now())


class Usage(models.Model):
    """How much of a quota has been used."""

    key = models.CharField(max_length=200, primary_key=True)
    count = models.PositiveIntegerField(default=0)
    ends = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return self.key
