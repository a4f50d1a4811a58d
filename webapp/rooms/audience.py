"""Everyone who has one room open, and the latest of what they were told."""

import time

from causal.errors import InputError
from webapp.core.limits import VIEWERS
from webapp.rooms import wire
from webapp.rooms.viewer import Viewer

QUIET_SECONDS = 1  # a page that hears nothing for much longer knows that its connection is dead


class Audience:
    def __init__(self) -> None:
        self.seats: set[int] = set()  # those whose holder is here
        self._viewers: list[Viewer] = []
        self._latest: dict[str, tuple[str, bool]] = {}
        self._status: wire.Message = {}
        self._spoke = self._changed = time.monotonic()

    def __bool__(self) -> bool:
        return bool(self._viewers)

    def add(self, viewer: Viewer) -> None:
        """A newcomer is caught up at once. Spectators can never crowd out the players."""
        if sum(other.controls == viewer.controls for other in self._viewers) >= VIEWERS:
            raise InputError(f"This room is full: it takes {VIEWERS} spectators.")
        self._viewers.append(viewer)
        self._count()
        for topic, (text, panel) in self._latest.items():
            if viewer.panels or not panel:
                viewer.send(topic, text)

    def remove(self, viewer: Viewer) -> None:
        if viewer in self._viewers:
            self._viewers.remove(viewer)
            self._count()

    def empty_for(self) -> float:
        return 0 if self._viewers else time.monotonic() - self._changed

    def show(self, topic: str, message: wire.Message, *, panel: bool = False) -> None:
        text = wire.encode(message)
        self._latest[topic] = text, panel
        self._spoke = time.monotonic()
        for viewer in self._viewers:
            if viewer.panels or not panel:
                viewer.send(topic, text)

    def announce(self, status: wire.Message) -> None:
        if status != self._status or time.monotonic() - self._spoke > QUIET_SECONDS:
            self._status = status
            self.show("status", status)

    def dismiss(self, code: int) -> None:
        viewers, self._viewers = self._viewers, []
        for viewer in viewers:
            viewer.close(code)

    def _count(self) -> None:
        self.seats = {viewer.seat for viewer in self._viewers if viewer.seat is not None}
        self._changed = time.monotonic()
