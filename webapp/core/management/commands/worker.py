import signal
import threading
from argparse import ArgumentParser
from typing import Any

from django.conf import settings

from causal.errors import InputError
from webapp.core.command import SiteCommand
from webapp.work import broker
from webapp.work.app import ROLES
from webapp.work.supervisor import Supervisor


class Command(SiteCommand):
    help = "Run Celery workers on this machine: one process for each queue that is listed."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--queues", default=",".join(ROLES), help="for example llm, or batch,batch (default: %(default)s)"
        )

    def handle(self, *args: Any, queues: str, **options: Any) -> None:
        roles = [role.strip().lower() for role in queues.split(",")]
        if unknown := [role for role in roles if role not in ROLES]:
            raise InputError(f"There is no queue {unknown[0]!r}. The queues are: {', '.join(ROLES)}.")
        if not settings.REDIS_URL:
            try:
                broker.connect().close()
            except OSError:
                raise InputError("There is no broker. Set REDIS_URL, or start `serve` here first.") from None
        stopped, supervisor = threading.Event(), Supervisor()
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: stopped.set())
        for role in roles:
            supervisor.start(role)
        self.stdout.write(f"Working on: {', '.join(roles)}. Stop with Ctrl-C.")
        while not stopped.wait(0.5):
            pass
        supervisor.stop()
