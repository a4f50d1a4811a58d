"""Chores that each web process does every few seconds, such as sending lost jobs again.

An app lists its own as `CHORES` in a module named `upkeep`.
"""

import logging
import threading
from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec

from django.apps import apps
from django.db import InterfaceError, OperationalError

from webapp.core.database import reconnecting

SECONDS = 2
log = logging.getLogger(__name__)


def keep_up(stopped: threading.Event) -> None:
    modules = [f"{app.name}.upkeep" for app in apps.get_app_configs() if app.name.startswith("webapp.")]
    chores: list[Callable[[], object]] = [
        chore for module in modules if find_spec(module) for chore in import_module(module).CHORES
    ]
    while not stopped.is_set():
        for chore in chores:
            try:
                reconnecting(chore)
            except (OperationalError, InterfaceError):
                break  # the rooms report an outage
            except Exception:
                log.exception("A chore failed.")
        stopped.wait(SECONDS)
