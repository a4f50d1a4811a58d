"""Making new rooms: from scratch, as a rematch, or from a moment of another match."""

import secrets
from collections.abc import Iterable
from dataclasses import asdict, replace
from typing import Any

from django.db import transaction

from causal.errors import InputError
from planner.chefs.registry import check_chef
from planner.chefs.spec import parse_spec
from planner.kitchen.layout import Kitchen
from planner.match import PERSON, Force, Record, Setup
from planner.skills import SKILL_WORDS
from planner.tally import tally_of
from webapp.core.models import CausalModel
from webapp.core.store import DatabaseStore
from webapp.rooms.models import Segment, StoredMatch
from webapp.rooms.records import new_row, pack, stored_record

VISITORS_OPTIONS = ("gamma", "sca", "proxy", "profile", "scoring", "level", "verificator", "backup")


def open_room(
    kitchen: Kitchen, chefs: tuple[str, str], visitor: str, *, steps: int = 400, seat: int = 0, **fields: Any
) -> StoredMatch:
    """The visitor takes a person's seat: `seat` if both are. `fields` are the row's own."""
    first, second = (chef if chef == PERSON else _playable(chef, kitchen) for chef in chefs)
    if PERSON in chefs:
        fields[f"holder{seat if chefs[seat] == PERSON else 1 - seat}"] = visitor
    setup = Setup(kitchen, (first, second), steps, secrets.randbelow(2**31), secrets.randbelow(5))
    row = new_row(setup, **{"creator": visitor, **fields})
    row.save()
    return row


def check_visitors_may_use(chefs: Iterable[str]) -> None:
    """The other options choose the operator's endpoints, or ask for hours of training."""
    for chef in chefs:
        for option, value in parse_spec(chef).options.items():
            if option not in VISITORS_OPTIONS and (option, value) != ("llm", "none"):
                raise InputError(
                    f"The chef option {option!r} is not open to visitors. Sign in as staff to use it."
                )


def _playable(chef: str, kitchen: Kitchen) -> str:
    spec = check_chef(chef, DatabaseStore(), kitchen)
    sca = spec.options.get("sca", "none")
    if sca.lower() not in ("none", "shuffled") and not CausalModel.objects.filter(name=sca).exists():
        raise InputError(f"There is no causal model named {sca!r}.")
    return str(spec)


@transaction.atomic
def rematch(token: str, visitor: str) -> StoredMatch:
    """Both players get the same new room, in the same seats. Anyone else gets one of their own."""
    old = StoredMatch.objects.select_for_update().get(token=token)
    kept = {"steps": old.steps, "tick_ms": old.tick_ms, "turn_based": old.turn_based}
    if not old.controlled_by(visitor):
        return open_room(old.kitchen, old.chefs, visitor, **kept)
    if waiting := StoredMatch.objects.filter(token=old.rematch, status=StoredMatch.Status.OPEN).first():
        return waiting
    new = open_room(old.kitchen, old.chefs, visitor, **kept)
    new.holder0, new.holder1 = old.holders
    new.save(update_fields=["holder0", "holder1"])
    old.rematch = new.token
    old.save(update_fields=["rematch"])
    return new


@transaction.atomic
def what_if(old: StoredMatch, visitor: str, step: int, seat: int, skill: str | None) -> StoredMatch:
    """Go on from a moment with the visitor in a seat or, given a skill, with that seat made to play it."""
    record, chefs, force = stored_record(old), list(old.chefs), None
    if not 0 <= step <= min(len(record.actions), old.steps - 1):
        raise InputError("Pick a moment before the end of the match.")
    if skill:
        force = _force(record, step, seat, skill)
        step = force.step
    else:
        chefs[seat] = PERSON
    # The visitor can play one seat. The scripted chef stands in for anyone else who was a person.
    own = chefs.index(PERSON) if skill and PERSON in chefs else seat
    first, second = (
        "expert" if chef == PERSON and index != own else chef for index, chef in enumerate(chefs)
    )
    story = {
        "step": step,
        "force": force and asdict(force),
        "played": len(record.actions),
        "deliveries": tally_of(old.kitchen, record.actions).deliveries,
    }
    holder = {f"holder{own}": visitor} if chefs[own] == PERSON else {}
    setup = replace(old.setup, chefs=(first, second))
    new = new_row(setup, creator=visitor, tick_ms=old.tick_ms, step=step, what_if=story, **holder)
    new.save()
    before = sum(decision.step < step for decision in record.decisions)
    past = Record(
        record.actions[:step], record.decisions[:before], record.waits[:before], record.intents[:step]
    )
    Segment.objects.create(match=new, position=0, data=pack(past))
    return new


def _force(record: Record, step: int, seat: int, skill: str) -> Force:
    """A skill is chosen at a decision point, so the what-if starts at the last one."""
    made = [decision for decision in record.decisions if decision.seat == seat and decision.step <= step]
    if not made:
        raise InputError("That chef makes no decisions to change. Take over its seat instead.")
    candidate = next((candidate for candidate in made[-1].candidates if candidate.skill == skill), None)
    if candidate is None:
        raise InputError(f"The skills are: {', '.join(SKILL_WORDS)}.")
    if not candidate.valid:
        raise InputError(f"“{SKILL_WORDS[skill]}” could not be done then: {candidate.fault}.")
    return Force(made[-1].step, seat, skill)
