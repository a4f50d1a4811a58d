"""Starting worker processes, replacing those that die, and stopping them."""

import contextlib
import logging
import multiprocessing
import os
import socket
import threading
import time
from collections import Counter
from multiprocessing.process import BaseProcess

from django.db import Error

from webapp.core.models import Process
from webapp.work import worker

STEADY_SECONDS = 60
log = logging.getLogger(__name__)


class Supervisor:
    def __init__(self) -> None:
        self._running: dict[str, BaseProcess] = {}
        self._count: Counter[str] = Counter()
        self._lock = threading.Lock()
        self._stopped = threading.Event()

    def start(self, role: str) -> None:
        self._count[role] += 1
        name = f"{role}{self._count[role]}.{os.getpid()}@{socket.gethostname()}"
        threading.Thread(target=self._keep, args=[role, name], daemon=True).start()

    def _keep(self, role: str, name: str) -> None:
        pause = 0.25
        while True:
            process = multiprocessing.get_context("spawn").Process(
                target=worker.run, args=[role, name], name=role
            )
            with self._lock:
                if self._stopped.is_set():
                    return
                process.start()
                self._running[name] = process
            began = time.monotonic()
            process.join()
            # One that keeps dying, for lack of memory say, is tried less and less often.
            pause = 0.5 if time.monotonic() - began > STEADY_SECONDS else min(pause * 2, 300)
            if self._stopped.wait(pause):
                return
            log.warning("The %s worker ended (code %s); starting another.", role, process.exitcode)

    def stop(self) -> None:
        with self._lock:
            self._stopped.set()
        for process in self._running.values():
            process.kill()
        for process in self._running.values():
            process.join()
        with contextlib.suppress(Error):
            Process.objects.filter(name__in=self._running).delete()
