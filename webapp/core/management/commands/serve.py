import contextlib
import os
import socket
import threading
import time
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from filelock import FileLock, Timeout

from causal.errors import InputError
from planner.chefs.registry import kinds
from webapp.core.address import LOOPBACK, network_address
from webapp.core.command import SiteCommand, whole_number
from webapp.core.models import Process
from webapp.core.signals import serving
from webapp.core.store import DatabaseStore
from webapp.work.broker import start_broker
from webapp.work.supervisor import Supervisor

PATIENCE_SECONDS = 15


class Command(SiteCommand):
    help = "Serve the site, with its Celery workers."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets others on the network in")
        parser.add_argument("--port", type=whole_number(1, 65535), default=8000)
        parser.add_argument(
            "--batch-workers",
            type=whole_number(1, 256),
            default=min(os.cpu_count() or 1, 4),
            help="processes for training and batches (default: %(default)s)",
        )
        parser.add_argument("--no-workers", action="store_true", help="leave them to the `worker` command")

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        kinds(DatabaseStore())  # a mistake in the operator's own chefs is reported now, not in the lobby
        with contextlib.ExitStack() as running:
            listener = running.enter_context(_listen(host, port))
            if not settings.REDIS_URL:
                _be_the_only_server(running)
                running.enter_context(start_broker())
            if host not in LOOPBACK and not settings.PUBLIC_URL:
                settings.ALLOWED_HOSTS = ["*"]
            supervisor = Supervisor()
            running.callback(supervisor.stop)
            later = []
            if not options["no_workers"]:
                supervisor.start("batch")
                supervisor.start("live")
                later = ["llm"] + ["batch"] * (options["batch_workers"] - 1)
            threading.Thread(target=self._open, args=[supervisor, later, host, port], daemon=True).start()

            from webapp.server import run_server  # imported while the workers start

            run_server(listener)

    def _open(self, supervisor: Supervisor, later: list[str], host: str, port: int) -> None:
        """Get the first kitchen learned before the other workers compete for the cores."""
        from webapp.work.app import send
        from webapp.work.health import FIRST_KITCHEN, playable

        deadline = time.monotonic() + PATIENCE_SECONDS
        while not send("learn_kitchen", FIRST_KITCHEN.name, FIRST_KITCHEN.rows, queue="batch"):
            self.stderr.write("Waiting for Redis. Check REDIS_URL.")
            time.sleep(5)
        while not playable() and time.monotonic() < deadline:
            time.sleep(0.1)
        for role in later:
            supervisor.start(role)
        everywhere = host in ("0.0.0.0", "::")
        shown = "127.0.0.1" if everywhere else f"[{host}]" if ":" in host else host
        url = settings.PUBLIC_URL or f"http://{shown}:{port}"
        self.stdout.write(f"CausalPlan is at {url}/ (stop it with Ctrl-C). Its data is in {settings.DATA}.")
        if everywhere and not settings.PUBLIC_URL and (address := network_address()):
            self.stdout.write(f"Others on this network can open http://{address}:{port}/")
        serving.send(sender=self, url=url, say=self.stdout.write)
        self.stdout.flush()


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        raise InputError(f"Cannot listen on {host}:{port}: {error.strerror}. Try another --port.") from None


def _be_the_only_server(running: contextlib.ExitStack) -> None:
    try:
        running.enter_context(FileLock(settings.DATA / "serve.lock", timeout=0))
    except Timeout:
        raise InputError(
            f"Another server is using {settings.DATA}. Stop it, set CAUSALPLAN_DATA to another folder, "
            "or set REDIS_URL so that they can work together."
        ) from None
    Process.objects.all().delete()  # the last heartbeats of a server that was killed
