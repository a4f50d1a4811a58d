"""Saving live matches as they go, all of a process's rooms in one transaction."""

from dataclasses import dataclass

from django.db import transaction

from planner.match import Record
from webapp.rooms.models import Segment, StoredMatch
from webapp.rooms.records import pack, store_match
from webapp.rooms.room import Room


@dataclass(frozen=True)
class Save:
    """What a room has played since its last save."""

    room: Room
    position: int
    news: Record
    closing: bool


def unsaved(room: Room, *, closing: bool) -> Save:
    steps, decisions = room.saved
    record = room.match.record if room.match else Record()
    # A chef's thread may be between two appends, so each pair of lists is cut at the shorter.
    played, decided = slice(steps, len(record.intents)), slice(decisions, len(record.waits))
    news = Record(
        record.actions[played], record.decisions[decided], record.waits[decided], record.intents[played]
    )
    return Save(room, steps + decisions, news, closing)


def mark_saved(save: Save) -> None:
    steps, decisions = save.room.saved
    save.room.saved = steps + len(save.news.actions), decisions + len(save.news.decisions)


def write(owner: str, saves: list[Save]) -> set[int]:
    """Returns the matches that this process still owned. The others were taken over or deleted."""
    packed = {save.room.row.pk: pack(save.news) for save in saves if save.news.actions or save.news.decisions}
    with transaction.atomic():
        rows = StoredMatch.objects.filter(pk__in=[save.room.row.pk for save in saves], owner=owner)
        owned = set(rows.select_for_update().values_list("pk", flat=True))
        saves = [save for save in saves if save.room.row.pk in owned]
        segments = [
            Segment(match_id=pk, position=save.position, data=packed[pk])
            for save in saves
            if (pk := save.room.row.pk) in packed
        ]
        # A commit that was never confirmed is written again, from the same position.
        Segment.objects.bulk_create(
            segments, update_conflicts=True, update_fields=["data"], unique_fields=["match", "position"]
        )
        for save in saves:
            if save.closing:
                _close(save.room)
    return owned


def _close(room: Room) -> None:
    row = StoredMatch.objects.filter(pk=room.row.pk)
    # Text that the database refuses would hold up the saves of every room.
    error = room.error.encode(errors="replace").decode().replace("\0", "")
    if room.match and room.ended:
        store_match(room.row, room.match, error)
    elif error:
        row.update(owner="", status=StoredMatch.Status.FAILED, error=error)
    else:
        row.update(owner="", step=room.match.state.step if room.match else room.row.step)
