"""The web process: uvicorn, the rooms and the chores, from start to a clean stop."""

import gc
import signal
import socket
import sys
import threading

import uvicorn
from django.urls import get_resolver

from webapp.asgi import application
from webapp.core.limits import SOCKET_BYTES
from webapp.rooms.hub import hub
from webapp.work.upkeep import keep_up


class Server(uvicorn.Server):
    async def serve(self, sockets: list[socket.socket] | None = None) -> None:
        async with hub.running():
            await super().serve(sockets)


def run_server(listener: socket.socket) -> None:
    config = uvicorn.Config(
        application,
        lifespan="off",
        log_config=None,
        access_log=False,
        server_header=False,
        ws_max_size=SOCKET_BYTES,
        ws_per_message_deflate=False,
        timeout_graceful_shutdown=2,
    )
    stopped = threading.Event()
    # uvicorn raises the signal again once it has stopped; the rooms have still to be saved by then.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stopped.set())
    get_resolver().check()  # loads every view now, not during somebody's game
    threading.Thread(target=keep_up, args=[stopped], daemon=True, name="upkeep").start()
    _keep_ticks_short()
    Server(config).run([listener])


def _keep_ticks_short() -> None:
    # A page being rendered in a thread hands the interpreter back within a millisecond.
    sys.setswitchinterval(0.001)
    # A full collection walks every live object, and would make every room late at once.
    gc.collect()
    gc.freeze()
    gc.set_threshold(5_000, 10, 1_000)
