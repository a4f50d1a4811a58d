"""One live match: its clock, its people and what they are shown."""

import asyncio
import logging
import math
import time
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from django.db import InterfaceError, OperationalError

from causal.errors import InputError
from planner.match import PERSON, Match
from webapp.core import limits
from webapp.core.database import in_thread
from webapp.rooms import wire
from webapp.rooms.asking import Asking
from webapp.rooms.audience import Audience
from webapp.rooms.desk import Desk
from webapp.rooms.keys import Keys
from webapp.rooms.models import StoredMatch
from webapp.rooms.orders import Order
from webapp.rooms.records import causal_names, made_with, stored_record
from webapp.rooms.viewer import Viewer
from webapp.rooms.waiting import RoomModels, StillLearning

COUNTDOWN_SECONDS = 3
RESUME_SECONDS = 1.5
LEARNING_SECONDS = 600
_blocking_chefs = ThreadPoolExecutor(limits.ROOMS, "chef")
log = logging.getLogger(__name__)


class Room:
    def __init__(self, row: StoredMatch, desk: Desk, site: Mapping[str, Any]) -> None:
        """`site` is the news that all rooms pass on: the language model's state, and any outage."""
        self.row = row
        self.audience = Audience()
        self.match: Match | None = None
        self.error = ""
        self.saved = 0, 0  # how many of the record's steps and decisions are in the database
        self._desk, self._site = desk, site
        self._keys = {seat: Keys() for seat, chef in enumerate(row.chefs) if chef == PERSON}
        self._asking: Asking | None = None
        self._on_thread = False  # the match is being advanced there, and must be left alone
        self._tick_ms = row.tick_ms
        self._gamma: float | None = None  # as set in this room, perhaps before its match was loaded
        self._phase = "loading"
        self._paused = False
        self._single_steps = 0
        self._starts = 0.0
        self._moved = time.monotonic()
        self._shown = 0  # how many decisions the audience has been sent

    @property
    def ended(self) -> bool:
        return bool(self.error or (self.match and self.match.over))

    @property
    def stood_still(self) -> bool:
        return time.monotonic() - self._moved > limits.PAUSED_SECONDS

    async def run(self) -> None:
        """Until the match ends or fails, or nobody is playing it."""
        try:
            while self.match is None and not self._deserted():
                await self._load()
            if self.match:
                await self._play(self.match)
        except Exception as error:
            self._fail(error)
        finally:
            if self._asking:
                self._asking.close()
                self._asking = None  # it refers back to the room, which should be freed without a collection

    def announce_closing(self) -> None:
        self._announce("saving" if self.ended else self._phase)

    def join(self, viewer: Viewer) -> None:
        self.audience.add(viewer)
        if viewer.seat in self._keys:
            self._keys[viewer.seat] = Keys()  # a new page numbers its presses afresh

    def obey(self, viewer: Viewer, order: Order) -> None:
        if order.kind == "key":
            if viewer.seat not in self._keys:
                raise InputError("You are watching. Only the holder of a seat can move its chef.")
            if self._phase in ("playing", "thinking"):
                self._keys[viewer.seat].press(order.value, order.number)
            return
        if not viewer.controls:
            raise InputError("You are watching. Only those who play or opened this room can change it.")
        if order.kind == "pace":
            self._tick_ms = round(order.value)
        elif order.kind == "gamma":
            self._gamma = order.value
            for agent in self._agents().values():
                agent.gamma = order.value
        else:
            self._paused = order.kind != "resume"
            self._single_steps = min(self._single_steps + 1, 10) if order.kind == "step" else 0

    async def _load(self) -> None:
        try:
            self.match, models = await in_thread(self._open_match)
        except (StillLearning, OperationalError, InterfaceError):
            if time.monotonic() - self._moved > LEARNING_SECONDS:
                raise InputError(
                    "No worker learned this kitchen's causal model; the server's log says why."
                ) from None
            self._announce("learning")
            await asyncio.sleep(0.25)
            return
        self.saved = len(self.match.record.actions), len(self.match.record.decisions)
        self._asking = Asking(self.match, self._desk, self._hear)
        gammas = {decision.seat: decision.gamma for decision in self.match.record.decisions}
        for seat, agent in self._agents().items():
            agent.gamma = gammas.get(seat, agent.gamma) if self._gamma is None else self._gamma
        self.audience.show("models", models, panel=True)
        self._show_step(self.match, time.time(), worked=True)

    def _open_match(self) -> tuple[Match, wire.Message]:
        models = RoomModels()
        match = Match(self.row.setup, models, stored_record(self.row))
        names = causal_names(match)
        for name in filter(None, names):
            models.causal(name)
        if not self.row.made_with:
            self.row.made_with = made_with(match)
            StoredMatch.objects.filter(pk=self.row.pk).update(made_with=self.row.made_with)
        return match, wire.models(names)

    async def _play(self, match: Match) -> None:
        due = time.monotonic()
        while not match.over and not self._deserted():
            self._hear()
            phase = self._phase_now(match)
            if phase == "playing" or (phase == "paused" and self._single_steps):
                self._single_steps = max(0, self._single_steps - 1)
                await self._tick(match, due)
            self._announce(phase)
            # After a stall whole ticks are let go: no race to catch up, and rooms stay out of step.
            length = (self._tick_ms if phase == "playing" else 100) / 1000
            due += length * max(1, math.ceil((time.monotonic() + 0.02 - due) / length))
            await asyncio.sleep(due - time.monotonic())

    def _phase_now(self, match: Match) -> str:
        now, present = time.monotonic(), self.audience.seats
        if self._paused:
            held = "paused"
        elif match.state.step == 0 and len(present) < len(self._keys):
            held = "waiting"
        elif not (present if self._keys else self.audience):
            held = "away"
        else:
            if not self._starts:
                self._starts = now + self._countdown(match)
            if now < self._starts:
                return "countdown"
            return "thinking" if self.row.turn_based and match.questions else "playing"
        self._starts = 0
        for keys in self._keys.values():
            keys.clear()
        return held

    def _countdown(self, match: Match) -> float:
        if self.row.starts_at and (left := self.row.starts_at.timestamp() - time.time()) > 0:
            return left
        if not self._keys:
            return 0.5  # time for the first answer to come
        return RESUME_SECONDS if match.state.step else COUNTDOWN_SECONDS

    async def _tick(self, match: Match, due: float) -> None:
        hands = [body.held for body in match.state.bodies]
        keys = {seat: keys.take() for seat, keys in self._keys.items()}
        if any(chef.may_block for chef in match.chefs.values()):
            self._on_thread = True
            step = asyncio.get_running_loop().run_in_executor(_blocking_chefs, match.advance, keys)
            try:
                await asyncio.wait_for(step, limits.STEP_SECONDS)
            except TimeoutError:
                raise InputError(f"A chef took over {limits.STEP_SECONDS} s for one step.") from None
            self._on_thread = False
        else:
            match.advance(keys)
        self._moved = time.monotonic()
        worked = match.over or hands != [body.held for body in match.state.bodies]
        self._show_step(match, time.time() - (self._moved - due), worked=worked)

    def _show_step(self, match: Match, due: float, *, worked: bool) -> None:
        assert self._asking
        self._asking.send(can_think=self._site["llm"]["state"] == "ready")
        intents = match.record.intents[-1] if match.record.intents else (None, None)
        played = [self._keys[seat].played if seat in self._keys else 0 for seat in (0, 1)]
        frame = wire.frame(match.state, match.score, intents)
        self.audience.show("frame", {**frame, "played": played, "due": round(due, 3)})
        if worked:
            self.audience.show("work", wire.work(match.state.step, match.tally), panel=True)
        self._show_decisions(match)

    def _hear(self) -> None:
        if self.match and self._asking and not self._on_thread:
            try:
                self._asking.settle()
                self._show_decisions(self.match)
            except Exception as error:
                self._fail(error)

    def _show_decisions(self, match: Match) -> None:
        record = match.record
        latest = {record.decisions[index].seat: index for index in range(self._shown, len(record.decisions))}
        self._shown = len(record.decisions)
        for seat, index in latest.items():
            message = wire.decision(record.decisions[index], record.waits[index], self.row)
            self.audience.show(f"decision{seat}", message, panel=True)

    def _agents(self) -> dict[int, Any]:
        chefs = self.match.chefs if self.match else {}
        return {seat: chef for seat, chef in chefs.items() if hasattr(chef, "gamma")}

    def _announce(self, phase: str) -> None:
        self._phase = phase
        self.audience.announce(
            {
                "type": "status",
                "phase": phase,
                "countdown": math.ceil(self._starts - time.monotonic()) if phase == "countdown" else 0,
                "tick_ms": self._tick_ms,
                "gamma": next((agent.gamma for agent in self._agents().values()), None),
                "pondering": bool(self.match and any(asked.slow for asked in self.match.questions.values())),
                **self._site,
            }
        )

    def _deserted(self) -> bool:
        return bool(self.error) or self.stood_still or self.audience.empty_for() > limits.EMPTY_SECONDS

    def _fail(self, error: Exception) -> None:
        known = isinstance(error, InputError)
        if not known:
            log.error("Match %s failed.", self.row.pk, exc_info=error)
        self.error = (
            str(error) if known else f"A chef failed ({type(error).__name__}); the server's log has more."
        )
