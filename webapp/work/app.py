"""The Celery application.

A worker has one role. It takes from that role's queue first, and from `<role>.later` when that is empty.
Messages may be lost with a worker or the broker, so a task must be safe to send again.
"""

import logging
from typing import Any

from celery import Celery
from django.conf import settings
from kombu.exceptions import OperationalError

ROLES = ("live", "llm", "batch")
log = logging.getLogger(__name__)

app = Celery("causalplan", include=["webapp.work.tasks"])
app.conf.update(
    broker_url=settings.REDIS_URL or "localhost",
    broker_transport=None if settings.REDIS_URL else "webapp.work.broker:Transport",
    broker_transport_options={"queue_order_strategy": "sorted", "max_retries": 0},
    broker_connection_max_retries=None,
    broker_connection_retry_on_startup=True,
    accept_content=["json"],
    task_serializer="json",
    task_ignore_result=True,
    task_default_queue="batch",
    task_publish_retry_policy={"max_retries": 1, "interval_start": 0},
    worker_prefetch_multiplier=1,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    worker_redirect_stdouts=False,
)
app.autodiscover_tasks()


def send(task: str, *args: Any, queue: str, expires: float | None = None) -> bool:
    """Queue a task by name, which needs none of its imports here. False if the broker is away."""
    try:
        app.send_task(task, args, queue=queue, expires=expires, ignore_result=True, argsrepr="")
    except (OperationalError, OSError) as error:
        log.debug("The broker is away: %s", error)
        return False
    return True


def queue_lengths() -> dict[str, int | None]:
    """Messages waiting for each role; None while the broker is away."""
    try:
        with app.connection_for_read() as connection:
            size = connection.default_channel._size
            return {role: size(role) + size(f"{role}.later") for role in ROLES}
    except (OperationalError, OSError):
        return dict.fromkeys(ROLES)
