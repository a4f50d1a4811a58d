from datetime import timedelta

from django.utils import timezone

from webapp.core.models import Process, Usage


def forget_the_past() -> None:
    now = timezone.now()
    for old in (Usage.objects.filter(ends__lt=now), Process.objects.filter(seen__lt=now - timedelta(days=1))):
        if old.exists():
            old.delete()


CHORES = [forget_the_past]
