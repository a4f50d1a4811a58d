"""The rooms that this web process runs. Exactly one process owns a match, as its row says."""

import asyncio
import contextlib
import logging
import os
import secrets
import socket
from collections.abc import AsyncIterator
from typing import Any

from django.conf import settings
from django.db import Error

from causal.errors import InputError
from webapp.core.database import explain_outage, in_thread
from webapp.core.limits import ROOMS
from webapp.core.models import Process
from webapp.rooms import saving
from webapp.rooms.desk import Desk
from webapp.rooms.models import StoredMatch
from webapp.rooms.relay import Door, LocalDoor, Relay
from webapp.rooms.room import Room
from webapp.rooms.viewer import AGAIN, IDLE, OVER, Viewer
from webapp.work.health import llm_status

SAVE_SECONDS = 1
log = logging.getLogger(__name__)


class Hub:
    def __init__(self) -> None:
        self.name = f"web.{secrets.token_hex(6)}"
        self.rooms: dict[str, Room] = {}
        self._tasks: dict[str, asyncio.Task[None]] = {}
        self._site: dict[str, Any] = {"llm": {"state": "loading"}, "outage": ""}

    @contextlib.asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        self._desk = Desk()
        self._relay = Relay(self.name, self.rooms)
        self._stopping, self._due = False, asyncio.Event()
        keeper = asyncio.create_task(self._keep())
        relaying = asyncio.create_task(self._relay.run()) if settings.REDIS_URL else None
        try:
            yield
        finally:
            tasks = [*self._tasks.values(), *filter(None, [relaying])]
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
            self._stopping = True
            self._due.set()
            await keeper
            with contextlib.suppress(Error):
                await in_thread(Process.objects.filter(name=self.name).delete)

    async def enter(self, row: StoredMatch, viewer: Viewer) -> Door | None:
        """Join the room wherever it runs, opening it here if it runs nowhere. None means: try again."""
        if row.token not in self.rooms:
            if row.owner not in ("", self.name) and await self._is_alive(row.owner):
                return self._relay.visit(row.owner, row.token, viewer)
            if len(self.rooms) >= ROOMS:
                raise InputError(f"The server is full: it runs {ROOMS} rooms at once. Try again shortly.")
            unchanged = StoredMatch.objects.filter(
                pk=row.pk, owner__in=[row.owner, self.name], status=StoredMatch.Status.OPEN
            )
            if not await in_thread(lambda: unchanged.update(owner=self.name)):
                return None
            if row.token not in self.rooms:  # another socket may have opened it meanwhile
                room = self.rooms[row.token] = Room(row, self._desk, self._site)
                self._tasks[row.token] = asyncio.create_task(room.run())
                self._tasks[row.token].add_done_callback(lambda _: self._due.set())
        return LocalDoor(self.rooms[row.token], viewer)

    async def _is_alive(self, owner: str) -> bool:
        if not settings.REDIS_URL:
            return False  # without Redis, this is the only server
        beating = Process.alive().filter(name=owner)
        if await in_thread(beating.exists):
            return True
        # Just after the database returns, every heartbeat is old. A living owner renews its own.
        await asyncio.sleep(1.5 * SAVE_SECONDS)
        return await in_thread(beating.exists)

    async def _keep(self) -> None:
        last = False
        while not last:
            last = self._stopping
            self._due.clear()
            try:
                await self._save()
                self._site["outage"] = ""
            except Exception as error:  # whatever it was, the rooms hold their records until a save works
                if not self._site["outage"]:
                    self._site["outage"] = explain_outage(error)
            if not last:
                await asyncio.sleep(SAVE_SECONDS / 4)
                with contextlib.suppress(TimeoutError):
                    await asyncio.wait_for(self._due.wait(), SAVE_SECONDS * 3 / 4)

    async def _save(self) -> None:
        saves = [
            saving.unsaved(room, closing=self._tasks[token].done()) for token, room in self.rooms.items()
        ]
        details = {"rooms": len(saves), "host": socket.gethostname(), "pid": os.getpid()}

        def write() -> set[int]:
            Process.beat(self.name, "web", details)
            self._site["llm"] = llm_status()
            return saving.write(self.name, saves) if saves else set()

        for save in saves:
            if save.closing:
                save.room.announce_closing()
        owned = await in_thread(write)
        for save in saves:
            saving.mark_saved(save)
            room = save.room
            if save.closing or room.row.pk not in owned:
                self._tasks.pop(room.row.token).cancel()
                del self.rooms[room.row.token]
                stored = room.ended and room.row.pk in owned
                room.audience.dismiss(OVER if stored else IDLE if room.stood_still else AGAIN)


hub = Hub()
