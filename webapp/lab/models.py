"""The lab's jobs, and what it has worked out about each causal model."""

from typing import Any

from django.db import models
from django.db.models.signals import post_delete
from django.dispatch import receiver
from django.urls import reverse
from django.utils import timezone

from webapp.core.models import CausalModel, InKitchen
from webapp.rooms.models import new_token


class Job(InKitchen):
    """Work for a batch worker. This row is the truth; the message that names it may be lost."""

    class Kind(models.TextChoices):
        LEARN = "learn"
        PAPER = "paper"
        IMPORT = "import"
        EDIT = "edit"
        COST = "cost"
        STUDY = "study"
        RESAMPLE = "resample"

    class Status(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    token = models.CharField(max_length=24, unique=True, default=new_token, editable=False)  # its link
    kind = models.CharField(max_length=10, choices=Kind)
    title = models.CharField(max_length=200, blank=True)
    visitor = models.CharField(max_length=32, blank=True, db_index=True, editable=False)
    order = models.JSONField(default=dict)  # what was asked for; each kind reads its own keys
    upload = models.BinaryField(default=b"")  # emptied when the job ends
    # A model holds its training rows, so whatever is made from it is deleted with it.
    parent = models.ForeignKey(CausalModel, models.CASCADE, null=True, blank=True, related_name="uses")
    model = models.OneToOneField(CausalModel, models.CASCADE, null=True, blank=True, related_name="job")

    status = models.CharField(max_length=10, choices=Status, default=Status.WAITING, db_index=True)
    progress = models.JSONField(default=dict)  # as the page shows it
    error = models.TextField(blank=True)
    losses = models.PositiveIntegerField(default=0)  # how many workers stopped while they ran it
    created = models.DateTimeField(auto_now_add=True)
    touched = models.DateTimeField(default=timezone.now)  # last sent, or last heard from its worker

    def __str__(self) -> str:
        return self.title or self.kind

    def get_absolute_url(self) -> str:
        return reverse("lab_job", args=[self.token])


@receiver(post_delete, sender=Job)
def _delete_its_model(instance: Job, **_: Any) -> None:
    if instance.model_id:
        CausalModel.objects.filter(pk=instance.model_id).delete()


class Study(models.Model):
    """JSON that is too slow to make while a page waits. It can be made again from the model, but for
    the moments, which keep no link to a match or a player."""

    FORMAT = 1

    model = models.OneToOneField(CausalModel, models.CASCADE, related_name="study")
    format = models.PositiveSmallIntegerField(default=FORMAT)
    report = models.BinaryField()
    moments = models.BinaryField()
    resampled = models.BooleanField(default=False)  # there is no stability left to work out

    class Meta:
        verbose_name_plural = "studies"

    def __str__(self) -> str:
        return f"Study of model {self.model_id}"
