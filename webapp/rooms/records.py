"""Between a played `Match` and its rows."""

import zlib
from collections.abc import Iterable
from pathlib import PurePath
from typing import Any

import orjson
from django.db import transaction

from causal.errors import InputError
from planner.chefs.base import Guess, Intent
from planner.decision import Decision
from planner.llm.sources import source_of
from planner.match import Match, Record, Setup
from webapp import __version__
from webapp.core.models import kitchen_fields
from webapp.rooms.models import Segment, StoredMatch

FORMAT = 1
PARTS = ("actions", "decisions", "waits", "intents")


def pack(record: Record) -> bytes:
    return zlib.compress(orjson.dumps({"format": FORMAT, **vars(record)}), 3)


def unpack(segments: Iterable[bytes]) -> dict[str, list[Any]]:
    """A record's parts as JSON values, which is all that a replay or an export needs."""
    parts: dict[str, list[Any]] = {part: [] for part in PARTS}
    for data in segments:
        segment = orjson.loads(zlib.decompress(data))
        if segment["format"] > FORMAT:
            raise InputError("This match was stored by a newer CausalPlan. Upgrade to open it.")
        for part, values in parts.items():
            values += segment[part]
    return parts


def stored_parts(row: StoredMatch) -> dict[str, list[Any]]:
    return unpack(bytes(data) for data in row.segments.order_by("position").values_list("data", flat=True))


def stored_record(row: StoredMatch) -> Record:
    parts = stored_parts(row)
    return Record(
        actions=[(first, second) for first, second in parts["actions"]],
        decisions=[Decision.from_json(decision) for decision in parts["decisions"]],
        waits=parts["waits"],
        intents=[(_intent(first), _intent(second)) for first, second in parts["intents"]],
    )


def _intent(data: dict[str, Any] | None) -> Intent | None:
    return Intent(**{**data, "guess": data["guess"] and Guess(**data["guess"])}) if data else None


def new_row(setup: Setup, **fields: Any) -> StoredMatch:
    """An unsaved row for this set-up."""
    first, second = setup.chefs
    fields |= {"steps": setup.steps, "seed": setup.seed, "episode": setup.episode}
    return StoredMatch(chef0=first, chef1=second, **kitchen_fields(setup.kitchen), **fields)


def causal_names(match: Match) -> list[str | None]:
    """The causal model behind each seat."""
    return [getattr(match.chefs.get(seat), "sca", None) for seat in (0, 1)]


def made_with(match: Match) -> dict[str, Any]:
    llms = [getattr(match.chefs.get(seat), "llm", "none") for seat in (0, 1)]
    used = [_public(source_of(llm).model) for llm in dict.fromkeys(llms) if llm != "none"]
    return {"version": __version__, "llm": ", ".join(used), "sca": causal_names(match)}


def _public(model: str) -> str:
    """Whoever has a match's link sees this, so a model's folder goes by its last part."""
    return PurePath(model).name if PurePath(model).is_absolute() else model


def seat_stats(match: Match, seat: int) -> dict[str, float]:
    """Each skill's count, `idle` and `blocked` steps, and totals over the seat's decisions."""
    record = match.record
    own = [pair for pair in zip(record.decisions, record.waits, strict=False) if pair[0].seat == seat]
    return {
        **match.tally.seats[seat],
        "decisions": len(own),
        "backups": sum(decision.via == "backup" for decision, _ in own),
        "late": sum(decision.backup == "late" for decision, _ in own),
        "invalid": sum(_proposed_invalid(decision) for decision, _ in own),
        "wasted": sum(decision.wasted for decision, _ in own),
        "wait_ms": round(sum(wait for _, wait in own), 2),
    }


def _proposed_invalid(decision: Decision) -> bool:
    """Whether the verifier rejected the language model's favourite."""
    favourite = max(decision.candidates, key=lambda candidate: candidate.p_llm or 0)
    return bool(favourite.p_llm) and not favourite.valid


@transaction.atomic
def store_match(row: StoredMatch, match: Match, error: str = "") -> None:
    """Save a match that has ended, whole. One that failed has no score."""
    row.status = StoredMatch.Status.FAILED if error else StoredMatch.Status.FINISHED
    row.error, row.owner, row.step = error, "", match.state.step
    row.score = None if error else match.score
    row.stats = [seat_stats(match, seat) for seat in (0, 1)]
    row.made_with = made_with(match)
    if row.pk:
        row.save(update_fields=["status", "error", "owner", "step", "score", "stats", "made_with"])
        row.segments.all().delete()
    else:
        row.save()
    Segment.objects.create(match=row, position=0, data=pack(match.record))
