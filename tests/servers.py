"""Real processes for tests, all on loopback: the site, Redis and PostgreSQL."""

import contextlib
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path

import psutil
import pytest

ROOT = Path(__file__).parent.parent
MANAGE = (sys.executable, str(ROOT / "manage.py"))


def need(program, package, *, also=()):
    """A program's path. Without it the test skips, except in CI, where everything must really run."""
    found = shutil.which(program) or next(filter(None, map(shutil.which, also)), None)
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{program} is missing: install {package}")
    return found


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def until(check, seconds=90, what="the condition"):
    deadline = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < deadline, f"{what} was not met in {seconds} s"
        time.sleep(0.05)
    return result


def listens(port):
    with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True
    return False


class Site:
    """`causalplan serve` over a data folder."""

    def __init__(self, data, *options, program=MANAGE, **env):
        self.data, self.options, self.program, self.port = Path(data), options, program, free_port()
        self.data.mkdir(parents=True, exist_ok=True)
        self.url = f"http://127.0.0.1:{self.port}"
        self.env = {**os.environ, "CAUSALPLAN_DATA": str(data), **env}
        self.log = self.data / f"serve-{self.port}.log"
        self.process = None

    def start(self, wait=True):
        with self.log.open("ab") as log:
            command = [*self.program, "serve", "--port", str(self.port), *self.options]
            self.process = subprocess.Popen(command, env=self.env, stdout=log, stderr=log, cwd=self.data)
        return self.wait() if wait else self

    def wait(self):
        until(self.healthy, what="a playable site")
        return self

    def healthy(self):
        assert self.process.poll() is None, self.log.read_text()
        with contextlib.suppress(OSError), urllib.request.urlopen(f"{self.url}/healthz", timeout=30):
            return True
        return False

    def stop(self):
        if self.process:
            self.process.terminate()
            self.process.wait(30)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def run(self, *args, check=True):
        """Another command over the same data."""
        done = subprocess.run(
            [*self.program, *args], env=self.env, capture_output=True, text=True, cwd=self.data
        )
        assert not check or done.returncode == 0, done.stderr
        return done

    def shell(self, code):
        """What some Python prints, run with the site's models imported."""
        return self.run("shell", "--verbosity", "0", "--command", code).stdout.strip()

    def workers(self, role):
        code = f"print(*[p.details['pid'] for p in Process.alive().filter(role={role!r})])"
        children = {child.pid: child for child in psutil.Process(self.process.pid).children()}
        return [children[pid] for pid in map(int, self.shell(code).split()) if pid in children]

    def __enter__(self):
        try:
            return self.start()
        except BaseException:
            self.stop()
            raise

    def __exit__(self, *_):
        self.stop()


class Redis:
    def __init__(self):
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.program = need("redis-server", "redis-server")

    def start(self):
        command = [self.program, "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self.process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        until(lambda: listens(self.port), what="Redis")
        return self

    def stop(self):
        self.process.kill()
        self.process.wait()


class Postgres:
    def __init__(self):
        debian = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin/initdb")), reverse=True)
        self.bin = Path(need(debian[0] if debian else "initdb", "postgresql")).resolve().parent
        self.port, self.folder = free_port(), tempfile.mkdtemp(prefix="causalplan-postgres-")
        self.url = f"postgresql://postgres@127.0.0.1:{self.port}/postgres"
        self.user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root
        if self.user:
            shutil.chown(self.folder, self.user)
        self._run("initdb", "--username=postgres", "--auth=trust", "--no-sync", "--encoding=UTF8")

    def _run(self, program, *args, check=True):
        command = [self.bin / program, "-D", self.folder, *args]
        subprocess.run(command, user=self.user, cwd=self.folder, check=check, stdout=subprocess.DEVNULL)

    def start(self):
        options = f"-p {self.port} -h 127.0.0.1 -k {self.folder}"
        self._run("pg_ctl", "start", "--wait", "--log", f"{self.folder}/log", "-o", options)
        return self

    def stop(self):
        self._run("pg_ctl", "stop", "--mode=immediate", check=False)

    def remove(self):
        self.stop()
        shutil.rmtree(self.folder)
