"""Many rooms at once, and what their visitors saw."""

import asyncio
import gc
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from planner.kitchen.layout import KITCHENS
from webapp.bench.client import Timings, Visitor
from webapp.rooms.models import TICK_MS

LATE_MS = 50
ARRIVALS_PER_SECOND = 60
GRACE_SECONDS = 90


@dataclass(frozen=True)
class Load:
    rooms: int
    partner: str
    seconds: int
    spectators: int = 0  # of the first room


def run_load(load: Load, ports: Sequence[int]) -> dict[str, Any]:
    """Rooms go round the five kitchens and the servers; spectators go round the servers."""
    steps, kitchens = load.seconds * 1000 // TICK_MS, list(KITCHENS)
    players = [Visitor(ports[index % len(ports)]) for index in range(load.rooms)]
    forms = [
        {"partner": load.partner, "kitchen": kitchens[index % len(kitchens)]} for index in range(load.rooms)
    ]
    timings = Timings()

    async def attend(visits: list[tuple[Visitor, str, int | None]], seen: Timings) -> None:
        async with asyncio.timeout(load.seconds + GRACE_SECONDS), asyncio.TaskGroup() as group:
            for visitor, room, seat in visits:
                group.create_task(visitor.attend(room, seen, seat))
                await asyncio.sleep(1 / ARRIVALS_PER_SECOND)

    # A game of one step in each kitchen first, so that learning its model is not part of the measure.
    opened = [
        (player, player.post("/play/", {**form, "steps": 1}))
        for player, form in zip(players[:5], forms, strict=False)
    ]
    asyncio.run(attend([(player, room, 0) for player, room in opened], Timings()))

    rooms = [
        player.post("/play/", {**form, "steps": steps}) for player, form in zip(players, forms, strict=True)
    ]
    visits: list[tuple[Visitor, str, int | None]] = [
        (Visitor(ports[index % len(ports)]), rooms[0], None) for index in range(load.spectators)
    ]
    visits += [(player, room, 0) for player, room in zip(players, rooms, strict=True)]
    gc.freeze()  # or this process's own collections would count as the server's lateness
    asyncio.run(attend(visits, timings))
    return _report(timings, [_outcome(player, room) for player, room in zip(players, rooms, strict=True)])


def _outcome(player: Visitor, room: str) -> dict[str, Any]:
    record = player.record(room)
    return {"status": record["status"], "stats": record["stats"]}


def _report(timings: Timings, records: list[Any]) -> dict[str, Any]:
    frames = np.array(timings.frames)
    seats = [seat for record in records for seat in record["stats"]]
    decisions = sum(seat["decisions"] for seat in seats)
    return {
        "rooms_finished": sum(record["status"] == "finished" for record in records),
        "frames": len(frames),
        "frames_late_percent": 100
        * (int((frames >= LATE_MS).sum()) + timings.skipped)
        / (len(frames) + timings.skipped),
        "frame_median_ms": float(np.median(frames)),
        "frame_p99_ms": float(np.percentile(frames, 99)),
        "key_to_frame_median_ms": float(np.median(timings.keys)) if timings.keys else None,
        "decisions": decisions,
        "decisions_late_percent": 100 * sum(seat["late"] for seat in seats) / max(decisions, 1),
        "decisions_backup_percent": 100 * sum(seat["backups"] for seat in seats) / max(decisions, 1),
        "decision_mean_ms": sum(seat["wait_ms"] for seat in seats) / max(decisions, 1),
    }
