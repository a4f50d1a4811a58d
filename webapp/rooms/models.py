"""A match is stored as its set-up, joint actions and decisions. States are derived by replay."""

import secrets

from django.db import models

from planner.match import PERSON, Force, Setup
from webapp.core.models import InKitchen

TICK_MS = 150  # the pace of the recorded human games


def new_token() -> str:
    return secrets.token_hex(12)


class StoredMatch(InKitchen):
    class Status(models.TextChoices):
        OPEN = "open", "Unfinished"
        FINISHED = "finished"
        FAILED = "failed"

    class Origin(models.TextChoices):
        ROOM = "room"
        BATCH = "batch"
        COMMAND = "command"

    token = models.CharField(max_length=24, unique=True, default=new_token, editable=False)  # the watch link
    invite = models.CharField(max_length=24, default=new_token, editable=False)  # takes the free seat
    origin = models.CharField(max_length=10, choices=Origin, default=Origin.ROOM)
    created = models.DateTimeField(auto_now_add=True)

    chef0 = models.CharField("first chef", max_length=300)
    chef1 = models.CharField("second chef", max_length=300)
    steps = models.PositiveIntegerField()
    seed = models.BigIntegerField()
    episode = models.PositiveIntegerField(default=0)

    # Visitors: who made the room, and who holds each person's seat.
    creator = models.CharField(max_length=32, blank=True, db_index=True, editable=False)
    holder0 = models.CharField(max_length=32, blank=True, db_index=True, editable=False)
    holder1 = models.CharField(max_length=32, blank=True, db_index=True, editable=False)
    tick_ms = models.PositiveIntegerField(default=TICK_MS)
    turn_based = models.BooleanField(default=False, help_text="The game waits while the agent thinks.")
    starts_at = models.DateTimeField(null=True, blank=True)
    # The web process that runs it. Clearing this makes the room close, and reopen from what is stored.
    owner = models.CharField(max_length=200, blank=True, editable=False)
    rematch = models.CharField(max_length=24, blank=True, editable=False)  # the next match's token
    # For a what-if: the step where it leaves the original, the original's deliveries, and any forced skill.
    what_if = models.JSONField(null=True, blank=True, editable=False)

    status = models.CharField(max_length=10, choices=Status, default=Status.OPEN)
    error = models.TextField(blank=True)
    step = models.PositiveIntegerField(default=0)
    score = models.IntegerField(null=True, blank=True)  # only a finished match has one
    stats = models.JSONField(default=list, blank=True)  # by seat; see records.seat_stats
    made_with = models.JSONField(default=dict, blank=True)  # version and models

    class Meta:
        verbose_name = "match"
        verbose_name_plural = "matches"

    def __str__(self) -> str:
        return f"{self.chef0} and {self.chef1} in {self.kitchen.title}"

    def get_absolute_url(self) -> str:
        return f"/m/{self.token}/"  # `reverse` would make each command import every view

    @property
    def chefs(self) -> tuple[str, str]:
        return self.chef0, self.chef1

    @property
    def holders(self) -> tuple[str, str]:
        return self.holder0, self.holder1

    @property
    def setup(self) -> Setup:
        forced = (self.what_if or {}).get("force")
        return Setup(
            self.kitchen, self.chefs, self.steps, self.seed, self.episode, forced and Force(**forced)
        )

    @property
    def free_seat(self) -> int | None:
        return next((seat for seat in (0, 1) if self.chefs[seat] == PERSON and not self.holders[seat]), None)

    def seat_of(self, visitor: str) -> int | None:
        return self.holders.index(visitor) if visitor in self.holders else None

    def controlled_by(self, visitor: str) -> bool:
        return visitor in (self.creator, *self.holders)


class Segment(models.Model):
    """A stretch of a match's record. A live room adds one each second; a finished match has just one."""

    match = models.ForeignKey(StoredMatch, models.CASCADE, related_name="segments", db_index=False)
    position = models.PositiveIntegerField()
    data = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint("match", "position", name="one_segment_a_position")]

    def __str__(self) -> str:
        return f"Segment {self.position} of match {self.match_id}"
