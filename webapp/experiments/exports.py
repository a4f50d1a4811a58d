"""Matches and decisions as files of any size: rows are read a few at a time and written as they come."""

import csv
import io
from collections.abc import AsyncIterator, Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import PurePath
from typing import Any, TypeVar

import orjson
from asgiref.sync import sync_to_async
from django.db.models import Model, QuerySet
from django.http import Http404, StreamingHttpResponse
from django.urls import reverse
from django.utils.http import content_disposition_header

from causal.export import spreadsheet_text
from planner.kitchen.layout import Kitchen
from planner.kitchen.state import Joint
from planner.kitchen.trajectory import trajectory_json
from planner.skills import SKILLS
from webapp.rooms.models import StoredMatch
from webapp.rooms.records import stored_parts

Row = Mapping[str, Any]
Files = dict[str, Callable[[], Iterable[bytes]]]  # by name
M = TypeVar("M", bound=Model)
CHUNK = 200
SEAT_STATS = ("decisions", "invalid", "backups", "wait_ms", "idle", "blocked", *SKILLS[:-1])
SCORES = ("p_llm", "p_causal", "p_mixed")
TYPES = {
    ".csv": "text/csv; charset=utf-8",
    ".jsonl": "application/jsonl",
    ".json": "application/json",
    ".svg": "image/svg+xml",
}


def in_chunks(rows: QuerySet[M]) -> Iterator[M]:
    """Short queries by key. An open cursor would pin a snapshot for as long as a slow download takes."""
    last = 0
    while chunk := list(rows.filter(pk__gt=last).order_by("pk")[:CHUNK]):
        yield from chunk
        last = chunk[-1].pk


def as_jsonl(rows: Iterable[Row]) -> Iterator[bytes]:
    rest = iter(rows)
    while chunk := list(islice(rest, CHUNK)):
        yield b"".join(orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE) for row in chunk)


def as_csv(rows: Iterable[Row]) -> Iterator[bytes]:
    """Every row has the first one's keys."""
    rest, headed = iter(rows), False
    while chunk := list(islice(rest, CHUNK)):
        writer = csv.writer(text := io.StringIO(), quoting=csv.QUOTE_NONNUMERIC)
        if not headed:
            writer.writerow(chunk[0])
            headed = True
        writer.writerows(map(_inert, row.values()) for row in chunk)
        yield text.getvalue().encode()


def _inert(value: object) -> object:
    return spreadsheet_text(value) if isinstance(value, str) else value


def _names(row: StoredMatch) -> dict[str, Any]:
    return {"match": row.pk, "layout": row.kitchen_name, "chef0": row.chef0, "chef1": row.chef1}


def provenance(token: str | None, made_with: Row) -> dict[str, Any]:
    first, second = made_with.get("sca") or (None, None)
    return {
        "version": made_with.get("version"),
        "llm": made_with.get("llm"),
        "sca0": first,
        "sca1": second,
        "replay": token and reverse("replay", args=[token]),
    }


def match_rows(matches: QuerySet[StoredMatch]) -> Iterator[Row]:
    for row in in_chunks(matches):
        yield {
            **_names(row),
            **{
                name: getattr(row, name) for name in ("origin", "steps", "seed", "episode", "status", "score")
            },
            "error": row.error,
            "created": row.created.isoformat(timespec="seconds"),
            **{
                f"{name}{seat}": row.stats[seat].get(name, 0) if row.stats else None
                for seat in (0, 1)
                for name in SEAT_STATS
            },
            **provenance(row.token, row.made_with),
        }


def decision_rows(matches: QuerySet[StoredMatch]) -> Iterator[Row]:
    """Each decision's whole record."""
    for row in in_chunks(matches):
        parts, names = stored_parts(row), _names(row) | {"seed": row.seed, "episode": row.episode}
        for decision, wait in zip(parts["decisions"], parts["waits"], strict=True):
            yield names | decision | {"wait_ms": wait}


def flat_decision(decision: Row) -> Row:
    """For a spreadsheet: each skill's three scores as columns, without the shares or generated text."""
    candidates = {candidate["skill"]: candidate for candidate in decision["candidates"]}
    kept = ("match", "layout", "chef0", "chef1", "seed", "episode", "step", "seat", "skill", "via", "backup")
    return {
        **{name: decision[name] for name in (*kept, "gamma", "wait_ms")},
        "facts": " ".join(decision["facts"]),
        "valid": " ".join(skill for skill, candidate in candidates.items() if candidate["valid"]),
        **{f"{name}_{skill}": candidates.get(skill, {}).get(name) for name in SCORES for skill in SKILLS},
    }


@dataclass(frozen=True)
class _Game:
    kitchen: Kitchen
    actions: list[Joint]


def trajectories(matches: QuerySet[StoredMatch]) -> Iterator[bytes]:
    """The finished matches, in the order of the other exports."""
    finished = in_chunks(matches.filter(status=StoredMatch.Status.FINISHED))
    return trajectory_json(
        _Game(row.kitchen, list(map(tuple, stored_parts(row)["actions"]))) for row in finished
    )


def row_files(name: str, rows: Callable[[], Iterable[Row]]) -> Files:
    return {f"{name}.csv": lambda: as_csv(rows()), f"{name}.jsonl": lambda: as_jsonl(rows())}


def match_files(matches: QuerySet[StoredMatch]) -> Files:
    return {
        **row_files("matches", partial(match_rows, matches)),
        "decisions.csv": lambda: as_csv(map(flat_decision, decision_rows(matches))),
        "decisions.jsonl": lambda: as_jsonl(decision_rows(matches)),
        "trajectories.json": partial(trajectories, matches),
    }


def download(filename: str, pieces: Iterable[bytes]) -> StreamingHttpResponse:
    """Under ASGI, Django would gather all of an ordinary iterator before it sent any."""

    async def one_by_one() -> AsyncIterator[bytes]:
        rest = iter(pieces)
        while (piece := await sync_to_async(lambda: next(rest, None))()) is not None:
            yield piece

    kind = TYPES.get(PurePath(filename).suffix, "text/plain; charset=utf-8")
    headers = {"Content-Disposition": content_disposition_header(True, filename)}
    return StreamingHttpResponse(one_by_one(), content_type=kind, headers=headers)


def download_one(files: Files, name: str, prefix: str = "") -> StreamingHttpResponse:
    if name not in files:
        raise Http404
    return download(prefix + name, files[name]())
