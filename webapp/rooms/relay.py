"""A socket's way into its room: directly, or over the channel layer to the process that owns it."""

import asyncio
import contextlib
import itertools
import logging
import time
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import astuple, dataclass, field
from typing import Any, Protocol

from channels.layers import get_channel_layer

from causal.errors import InputError
from webapp.rooms import wire
from webapp.rooms.orders import Order
from webapp.rooms.room import Room
from webapp.rooms.viewer import AGAIN, FULL, Viewer

SILENT_SECONDS = 3.5
log = logging.getLogger(__name__)


class Door(Protocol):
    def order(self, order: Order) -> None: ...

    def leave(self) -> None: ...


def tell_error(viewer: Viewer, error: InputError) -> None:
    viewer.send("error", wire.encode({"type": "error", "message": str(error)}))


class LocalDoor:
    def __init__(self, room: Room, viewer: Viewer) -> None:
        room.join(viewer)
        self._room, self._viewer = room, viewer

    def order(self, order: Order) -> None:
        try:
            self._room.obey(self._viewer, order)
        except InputError as error:
            tell_error(self._viewer, error)

    def leave(self) -> None:
        self._room.audience.remove(self._viewer)


@dataclass
class RemoteDoor:
    relay: "Relay"
    owner: str
    number: int
    viewer: Viewer
    heard: float = field(default_factory=time.monotonic)

    def order(self, order: Order) -> None:
        self.relay.post(self.owner, "order", self.number, *astuple(order))

    def leave(self) -> None:
        self.relay.visits.pop(self.number, None)
        self.relay.post(self.owner, "leave", self.number)


class Relay:
    """Messages can be lost, so either end gives up on a silent one, and the page then reconnects."""

    def __init__(self, name: str, rooms: Mapping[str, Room]) -> None:
        self.visits: dict[int, RemoteDoor] = {}  # our sockets, in other processes' rooms
        self._guests: dict[tuple[str, int], tuple[Door, float]] = {}  # theirs in ours, and when last heard
        self._name, self._rooms = name, rooms
        self._numbers = itertools.count()
        self._outbox: defaultdict[str, list[tuple[Any, ...]]] = defaultdict(list)
        self._posted = asyncio.Event()

    def visit(self, owner: str, token: str, viewer: Viewer) -> Door:
        number = next(self._numbers)
        self.post(owner, "join", number, token, viewer.seat, viewer.controls, viewer.panels)
        self.visits[number] = RemoteDoor(self, owner, number, viewer)
        return self.visits[number]

    def post(self, process: str, *letter: object) -> None:
        self._outbox[process].append(letter)
        self._posted.set()

    async def run(self) -> None:
        await asyncio.gather(self._send(), self._receive(), self._watch())

    async def _send(self) -> None:
        while await self._posted.wait():
            self._posted.clear()
            outbox, self._outbox = self._outbox, defaultdict(list)
            for process, letters in outbox.items():
                with contextlib.suppress(Exception):  # Redis is away, which the silence shows
                    message = {"type": "relay", "from": self._name, "letters": letters}
                    await get_channel_layer().send(process, message)

    async def _receive(self) -> None:
        while True:
            try:
                message = await get_channel_layer().receive(self._name)
            except Exception as error:
                log.info("Redis is away: %s", error)
                await get_channel_layer().flush()  # or the layer would think that it had subscribed
                await asyncio.sleep(1)
                continue
            for kind, number, *rest in message["letters"]:
                if kind in ("text", "close"):
                    self._for_visit(kind, number, rest)
                else:
                    self._from_guest(message["from"], kind, number, rest)

    def _for_visit(self, kind: str, number: int, rest: list[Any]) -> None:
        if visit := self.visits.get(number):
            visit.heard = time.monotonic()
            (visit.viewer.send if kind == "text" else visit.viewer.close)(*rest)

    def _from_guest(self, process: str, kind: str, number: int, rest: list[Any]) -> None:
        door, _ = self._guests.pop((process, number), (None, 0))
        if kind == "join":
            door = self._admit(process, number, *rest)
        elif door and kind == "order":
            door.order(Order(*rest))
        if door and kind == "leave":
            door.leave()
        elif door:
            self._guests[process, number] = door, time.monotonic()

    def _admit(
        self, process: str, number: int, token: str, seat: int | None, controls: bool, panels: bool
    ) -> Door | None:
        viewer = Viewer(
            seat,
            controls,
            panels,
            send=lambda topic, text: self.post(process, "text", number, topic, text),
            close=lambda code: self.post(process, "close", number, code),
        )
        try:
            return LocalDoor(self._rooms[token], viewer)
        except KeyError:
            viewer.close(AGAIN)
        except InputError as error:
            tell_error(viewer, error)
            viewer.close(FULL)
        return None

    async def _watch(self) -> None:
        while True:
            await asyncio.sleep(1)
            silent = time.monotonic() - SILENT_SECONDS
            for visit in list(self.visits.values()):
                self.post(visit.owner, "here", visit.number)
                if visit.heard < silent:
                    visit.viewer.close(AGAIN)
            for guest, (door, heard) in list(self._guests.items()):
                if heard < silent:
                    del self._guests[guest]
                    door.leave()
