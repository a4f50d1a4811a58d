"""A scripted visitor: the site's own forms over HTTP, and a real WebSocket. Loopback only."""

import asyncio
import random
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from http.cookiejar import CookieJar
from typing import Any
from urllib.parse import urlencode, urlsplit
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

import orjson
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed
from websockets.typing import Origin

from planner.kitchen.state import ACTIONS

KEYS_PER_SECOND = 3
_PRESSED = [action for action in ACTIONS if action != "stay"]


@dataclass
class Timings:
    """In milliseconds: from each tick's due time to its frame's arrival, and from a key to its frame."""

    frames: list[float] = field(default_factory=list)
    keys: list[float] = field(default_factory=list)
    skipped: int = 0


class Visitor:
    def __init__(self, port: int) -> None:
        self.port = port
        self._cookies = CookieJar()
        self._opener = build_opener(ProxyHandler({}), HTTPCookieProcessor(self._cookies))

    def get(self, path: str) -> bytes:
        with self._opener.open(f"http://127.0.0.1:{self.port}{path}", timeout=60) as response:
            return bytes(response.read())

    def submit(self, path: str, form: Mapping[str, object]) -> tuple[str, bytes]:
        """Submit a form, and return the path that it led to and what was there."""
        if not self._cookies:
            self.get("/")
        token = next(cookie.value for cookie in self._cookies if "csrf" in cookie.name)
        body = urlencode({**form, "csrfmiddlewaretoken": token}).encode()
        with self._opener.open(f"http://127.0.0.1:{self.port}{path}", body, timeout=60) as response:
            return urlsplit(response.url).path, response.read()

    def post(self, path: str, form: Mapping[str, object]) -> str:
        return self.submit(path, form)[0]

    def record(self, room: str) -> Any:
        return orjson.loads(self.get(f"{room}record.json"))

    def socket_options(self, room: str) -> dict[str, Any]:
        cookies = "; ".join(f"{cookie.name}={cookie.value}" for cookie in self._cookies)
        return {
            "uri": f"ws://127.0.0.1:{self.port}{room}socket",
            "origin": Origin(f"http://127.0.0.1:{self.port}"),
            "additional_headers": {"Cookie": cookies},
            "proxy": None,
            "open_timeout": 60,
        }

    async def attend(self, room: str, timings: Timings, seat: int | None = 0) -> None:
        """Play with random keys, or with no seat just watch, until the room closes."""
        pressed: dict[int, float] = {}
        async with connect(**self.socket_options(room), ping_interval=None) as socket:
            presser, step = None, None
            try:
                while True:
                    text = await socket.recv(decode=False)
                    if not text.startswith(b'{"type":"frame"'):
                        continue
                    now, frame = time.time(), orjson.loads(text)
                    if step is not None:  # the first frame only catches a newcomer up
                        timings.frames.append((now - frame["due"]) * 1000)
                        timings.skipped += max(0, frame["step"] - step - 1)
                        if seat is not None:
                            presser = presser or asyncio.create_task(_press(socket, pressed))
                            if sent := pressed.pop(frame["played"][seat], None):
                                timings.keys.append((now - sent) * 1000)
                    step = frame["step"]
            except ConnectionClosed:
                pass
            finally:
                if presser:
                    presser.cancel()


async def _press(socket: ClientConnection, pressed: dict[int, float]) -> None:
    number = 0
    while socket.close_code is None:
        await asyncio.sleep(random.uniform(0.5, 1.5) / KEYS_PER_SECOND)
        number += 1
        pressed[number] = time.time()
        try:
            await socket.send(
                orjson.dumps({"type": "key", "value": random.choice(_PRESSED), "number": number}), text=True
            )
        except ConnectionClosed:
            return
