"""One worker process. Django is set up only after it starts, so imports of the site come late."""

import contextlib
import gc
import multiprocessing
import os
import threading
import time
import warnings
from collections.abc import Mapping

# Ticks and live decisions come first when cores are few.
NICENESS = {"live": 0, "batch": 5, "llm": 10}
BEAT_SECONDS = 1.5


def run(role: str, name: str) -> None:
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    if os.name == "posix":
        os.setpgid(0, 0)  # Ctrl-C is the parent's to handle
        os.nice(NICENESS[role])
    threads = max(1, (os.cpu_count() or 1) // 2) if role == "llm" else 1
    os.environ.setdefault("OMP_NUM_THREADS", str(threads))
    os.environ.update(CELERY_SKIP_CHECKS="1", C_FORCE_ROOT="1", HF_HUB_DISABLE_PROGRESS_BARS="1")

    warnings.filterwarnings("ignore", "You're running the worker with superuser")

    import django

    django.setup()

    from celery import signals

    from webapp.work import language
    from webapp.work.app import app

    def on_ready(**_: object) -> None:
        details = language.status if role == "llm" else {}
        threading.Thread(target=_beat, args=[name, role, details], daemon=True).start()
        if role == "llm":
            threading.Thread(target=language.keep_ready, daemon=True).start()
        gc.freeze()

    signals.worker_ready.connect(on_ready, weak=False)
    signals.setup_logging.connect(lambda **_: None, weak=False)  # Django's logging stays as it is
    app.Worker(
        hostname=name,
        queues=[role, f"{role}.later"],
        pool_cls="solo",
        quiet=True,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    ).start()


def _exit_with_parent() -> None:
    """Also when the parent is killed outright. Every task is safe to cut short."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)


def _beat(name: str, role: str, details: Mapping[str, object]) -> None:
    from django.db import Error

    from webapp.core.database import reconnecting
    from webapp.core.models import Process

    while True:
        with contextlib.suppress(Error):
            reconnecting(Process.beat, name, role, {**details, "pid": os.getpid()})
        time.sleep(BEAT_SECONDS)
