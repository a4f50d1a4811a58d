"""Preparing the database, and using it from code that outlives an outage."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from django.conf import settings
from django.core.management import call_command
from django.db import Error, connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

T = TypeVar("T")
MIGRATION_LOCK = 0x0C00C
log = logging.getLogger(__name__)
# Not Channels' one shared thread, where a slow query would hold up every socket.
_threads = ThreadPoolExecutor(4, "database")


def prepare_database() -> None:
    """Bring the tables up to date. Processes that start together take turns, across machines too."""
    with FileLock(settings.DATA / "prepare.lock"):
        shared = connection.vendor == "postgresql"
        if shared:
            connection.cursor().execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, skip_checks=True)
        if shared:
            connection.close()  # which lets go of the lock


def reconnecting(work: Callable[..., T], *args: Any) -> T:
    """A connection that failed is dropped, so that the next call opens a new one."""
    try:
        return work(*args)
    except Error:
        connection.close()
        raise


async def in_thread(work: Callable[..., T], *args: Any) -> T:
    return await asyncio.get_running_loop().run_in_executor(_threads, reconnecting, work, *args)


def explain_outage(error: BaseException) -> str:
    """Words for a visitor; the driver's own, which name hosts and files, go to the log."""
    log.warning("The database failed: %s", error)
    if any(sign in str(error).lower() for sign in ("disk is full", "no space left", "disk i/o error")):
        return "The server's disk is full, so nothing can be saved until space is freed."
    return "The database cannot be reached just now. Try again in a moment."
