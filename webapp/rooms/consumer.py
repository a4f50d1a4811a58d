"""One browser's socket to one room."""

import asyncio
import contextlib
import time
from typing import Any

from channels.generic.websocket import AsyncWebsocketConsumer
from django.db import Error

from causal.errors import InputError
from webapp.core.database import in_thread
from webapp.core.limits import MESSAGES_PER_SECOND
from webapp.core.visitors import visitor_from
from webapp.rooms.hub import hub
from webapp.rooms.models import StoredMatch
from webapp.rooms.orders import read_order
from webapp.rooms.relay import Door, tell_error
from webapp.rooms.viewer import AGAIN, FULL, GONE, OVER, Viewer


class RoomConsumer(AsyncWebsocketConsumer):  # type: ignore[misc]
    # The hub talks to the channel layer for all of its sockets at once.
    channel_layer_alias = None

    def __init__(self) -> None:
        super().__init__()
        self._door: Door | None = None
        self._viewer = Viewer(None, False, True, self._queue, self._end)
        self._unsent: dict[str, str] = {}  # one text a topic, however far behind the browser is
        self._closing: int | None = None
        self._wake = asyncio.Event()
        self._allowance, self._allowed_at = float(MESSAGES_PER_SECOND), time.monotonic()

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        writer = asyncio.create_task(self._write())
        try:
            await super().__call__(scope, receive, send)
        finally:
            writer.cancel()
            if self._door:
                self._door.leave()
            # Both lead back to this consumer, and the cycle would keep the room until a full collection.
            del self._door, self._viewer

    async def dispatch(self, message: dict[str, Any]) -> None:
        """Channels' own would queue every key press behind its one database thread."""
        await getattr(self, message["type"].replace(".", "_"))(message)

    async def connect(self) -> None:
        await self.accept()
        viewer = self._viewer
        viewer.panels = b"thumbnail" not in self.scope["query_string"]
        visitor = visitor_from(self.scope["cookies"])
        try:
            row = await in_thread(StoredMatch.objects.filter(**self.scope["url_route"]["kwargs"]).first)
            if row is None:
                return self._end(GONE)
            if row.status != StoredMatch.Status.OPEN or row.origin != StoredMatch.Origin.ROOM:
                return self._end(OVER)
            if viewer.panels:
                viewer.seat, viewer.controls = row.seat_of(visitor), row.controlled_by(visitor)
            self._door = await hub.enter(row, viewer)
        except InputError as error:
            tell_error(viewer, error)
            return self._end(FULL)
        except Error:
            pass
        if self._door is None:
            self._end(AGAIN)

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        try:
            await self._keep_to_rate()
            order = read_order(text_data)
        except InputError as error:
            return tell_error(self._viewer, error)
        if self._door:
            self._door.order(order)

    async def _keep_to_rate(self) -> None:
        now = time.monotonic()
        earned = (now - self._allowed_at) * MESSAGES_PER_SECOND
        self._allowance, self._allowed_at = min(self._allowance + earned, MESSAGES_PER_SECOND), now
        if self._allowance < 1:
            await asyncio.sleep(0.002)  # a flood then waits in the sender's buffers, not in this process
            raise InputError(f"Too many messages: the limit is {MESSAGES_PER_SECOND} a second.")
        self._allowance -= 1

    def _queue(self, topic: str, text: str) -> None:
        self._unsent[topic] = text
        self._wake.set()

    def _end(self, code: int) -> None:
        self._closing = code
        self._wake.set()

    async def _write(self) -> None:
        with contextlib.suppress(OSError, RuntimeError):  # the browser has gone
            while await self._wake.wait():
                self._wake.clear()
                while self._unsent:
                    await self.send(self._unsent.pop(next(iter(self._unsent))))
                if self._closing:
                    await self.close(self._closing)
                    return
