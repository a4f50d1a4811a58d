"""Cloning the people who played here into a partner."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.db.models.functions import Now

from causal.errors import InputError
from planner.chefs.registry import check_partner_name
from planner.kitchen.layout import Kitchen
from planner.match import PERSON, replay
from webapp.core.models import Partner
from webapp.core.store import keep_partner
from webapp.experiments.claims import MAX_LOSSES, long_ago, signs_of_life
from webapp.experiments.models import Cloning
from webapp.rooms.models import StoredMatch
from webapp.rooms.records import stored_parts

MAX_GAMES = 2000


@dataclass(frozen=True)
class Clone:
    weights: dict[Kitchen, bytes]
    steps: dict[Kitchen, int]  # to imitate, also in kitchens that had too few

    def __str__(self) -> str:
        return " ".join(
            f"{kitchen.title}: {'cloned from' if kitchen in self.weights else 'left out, with just'} "
            f"{steps:,} steps."
            for kitchen, steps in self.steps.items()
        )


def peoples_games(matches: QuerySet[StoredMatch]) -> list[int]:
    """The keys of the newest. A what-if is left out, as its first steps may be another chef's."""
    played = matches.filter(Q(chef0=PERSON) | Q(chef1=PERSON), status=StoredMatch.Status.FINISHED)
    keys = list(played.filter(what_if__isnull=True).order_by("-pk").values_list("pk", flat=True)[:MAX_GAMES])
    if not keys:
        raise InputError("None of these matches is a finished game with a person in it. Play some first.")
    return keys


def free_name(text: str) -> str:
    name = check_partner_name(text)
    if Partner.objects.filter(name=name).exists():
        raise InputError(f"There is already a partner named {name!r}. Choose another name.")
    return name


def clone(
    games: Sequence[int], seed: int = 0, track: Callable[[list[Kitchen]], Iterable[Kitchen]] = iter
) -> Clone:
    """A proxy for each kitchen in which people played enough."""
    from planner.cloning import training  # imports torch

    rows, weights, steps = defaultdict(list), {}, Counter[Kitchen]()
    for row in StoredMatch.objects.filter(pk__in=games).order_by("-pk"):
        rows[row.kitchen].append(row)
    for kitchen in track(list(rows)):
        shown = []
        for row in rows[kitchen]:
            actions = [(first, second) for first, second in stored_parts(row)["actions"]]
            # Someone who never pressed a key was not playing.
            people = (seat for seat in (0, 1) if row.chefs[seat] == PERSON)
            seats = [seat for seat in people if any(joint[seat] != "stay" for joint in actions)]
            if steps[kitchen] + len(actions) * len(seats) > training.MAX_PRESSES:
                break
            steps[kitchen] += len(actions) * len(seats)
            shown.append(training.Demonstration(list(replay(kitchen, actions)), actions, seats))
        if steps[kitchen] >= training.MIN_PRESSES:
            weights[kitchen] = training.train_proxy(kitchen, shown, seed)
    if not weights:
        raise InputError(
            f"A proxy needs {training.MIN_PRESSES} steps of people's play in one kitchen, and these games "
            f"have at most {max(steps.values(), default=0)}. Choose more games."
        )
    return Clone(weights, dict(steps))


def unclaimed_clonings() -> QuerySet[Cloning]:
    return Cloning.objects.filter(Q(seen=None) | Q(seen__lt=long_ago()), status=Cloning.Status.WAITING)


def clone_next() -> bool:
    """Carry out an order from the admin. False if there is none."""
    order = unclaimed_clonings().order_by("pk").first()
    if not order or not unclaimed_clonings().filter(pk=order.pk).update(
        seen=Now(), attempts=F("attempts") + 1
    ):
        return False
    held = Cloning.objects.filter(pk=order.pk, status=Cloning.Status.WAITING)
    try:
        if order.attempts >= MAX_LOSSES:
            raise InputError(f"Training broke off {MAX_LOSSES} times; the server's log says why.")
        with signs_of_life(held):
            made = clone(order.matches)
        with transaction.atomic():
            if held.update(status=Cloning.Status.FINISHED, outcome=str(made)):
                keep_partner(free_name(order.name), made.weights)
    except InputError as error:
        held.update(status=Cloning.Status.FAILED, outcome=str(error))
    return True
