"""The site's limits, each set well above real use. docs/deploy.md lists them."""

from dataclasses import dataclass
from datetime import timedelta

from django.db import transaction
from django.db.models import F
from django.http import HttpRequest
from django.utils import timezone

from causal.errors import InputError
from webapp.core.models import Usage
from webapp.core.visitors import visitor_of

UPLOAD_BYTES = 32 * 2**20
ROOMS = 1000  # open in one web process
VIEWERS = 300  # of one room
MESSAGE_BYTES = 1000  # a longer one gets an error
SOCKET_BYTES = 2**21  # a longer one closes its socket, and the page reconnects
MESSAGES_PER_SECOND = 60
STEP_SECONDS = 120  # for one step of an operator's own chef
EMPTY_SECONDS = 30  # a room that nobody has open is put away after this
PAUSED_SECONDS = 900  # and so is one that stands still


class OverQuota(InputError):
    pass


@dataclass(frozen=True)
class Quota:
    """How often one visitor may do something. An address gets enough for a large class behind it."""

    what: str
    per_visitor: int
    per_address: int
    minutes: int

    def spend(self, request: HttpRequest) -> None:
        """Count one use, or raise `OverQuota`."""
        with transaction.atomic():
            self.check(request)
            ends = timezone.now() + timedelta(minutes=self.minutes)
            for key in self._allowances(request):
                Usage.objects.filter(key=key, ends__lte=timezone.now()).delete()
                Usage.objects.get_or_create(key=key, defaults={"ends": ends})
                Usage.objects.filter(key=key).update(count=F("count") + 1)

    def check(self, request: HttpRequest) -> None:
        """Raise `OverQuota` if it is used up. For guesses: check first, and spend on a wrong one."""
        allowances = self._allowances(request)
        for used in Usage.objects.filter(key__in=allowances, ends__gt=timezone.now()):
            if used.count >= allowances[used.key]:
                wait = (used.ends - timezone.now()).seconds // 60 + 1
                raise OverQuota(
                    f"Too many {self.what}: the limit is {allowances[used.key]} in {self.minutes} minutes. "
                    f"Try again in {wait} min."
                )

    def _allowances(self, request: HttpRequest) -> dict[str, int]:
        return {
            f"{self.what}/{visitor_of(request)}": self.per_visitor,
            f"{self.what}/{request.META.get('REMOTE_ADDR')}": self.per_address,
        }


NEW_GAMES = Quota("new games", per_visitor=120, per_address=3000, minutes=10)
NEW_KITCHENS = Quota("new kitchens", per_visitor=20, per_address=200, minutes=10)
