"""A lesson with scripted students, all behind one address, over real pages and WebSockets on loopback.

Thirty play a round, and the time from Learn to the finished graph is taken. Then forty play with that
model while another trains. The instructor's wall watches every kitchen throughout. Students press the keys
that the human proxies choose, so that their games hold as many decisions as people's.

Run it from the checkout: python -m benchmarks.classroom [--seconds 60] [--data FOLDER]
"""

import argparse
import asyncio
import contextlib
import gc
import re
import secrets
import tempfile
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import orjson
import psutil
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed

from planner.chefs.base import Seat
from planner.chefs.registry import make_chef
from planner.kitchen.layout import KITCHENS
from planner.kitchen.state import Body, Pot, State
from planner.models import Models
from planner.store import MemoryStore
from tests.servers import Site
from webapp.bench.client import Timings, Visitor

KITCHEN = KITCHENS["cramped_room"]
LATE_MS = 50
POLL_SECONDS = 1.5  # as in static/js/classes/news.js
JOB_POLL_SECONDS = 0.15
PATIENCE = 120


class Researcher(Visitor):
    def train(self, seed: int) -> str:
        """Start learning from the recorded human games, and return the job's page."""
        form = {"source": "human", "kitchen": KITCHEN.name, "seed": seed}
        return str(orjson.loads(self.submit("/lab/learn/", form)[1])["url"])


def state_of(frame: dict[str, Any]) -> State:
    first, second = (Body((x, y), facing, held) for x, y, facing, held in frame["bodies"])
    pots = {(x, y): Pot(onions, ticks) for x, y, onions, ticks in frame["pots"]}
    return State(frame["step"], (first, second), pots, {(x, y): item for x, y, item in frame["counters"]})


async def fetch(visitor: Visitor, path: str) -> Any:
    return orjson.loads(await asyncio.to_thread(visitor.get, path) or b"{}")


async def play_round(student: Visitor, home: str, number: int, timings: Timings) -> None:
    """What a student's browser does: poll, load the game's page, play it and go back."""
    news: dict[str, Any] = {}
    await asyncio.sleep(POLL_SECONDS * (number % 10) / 10)
    while not (news := await fetch(student, f"{home}news/?after={news.get('version')}") or news)["play"]:
        await asyncio.sleep(POLL_SECONDS)
    page = await asyncio.to_thread(student.get, news["play"])
    setup = orjson.loads(re.findall(rb'<script id="setup"[^>]*>(.*?)</script>', page)[0])
    chef = make_chef("bc", Seat(KITCHEN, setup["seat"], number, number, Models(MemoryStore(), "none")))
    step = None
    async with connect(**student.socket_options(setup["base"]), ping_interval=None) as socket:
        with contextlib.suppress(ConnectionClosed):
            async for text in socket:
                now, frame = time.time(), orjson.loads(text)
                if frame["type"] != "frame":
                    continue
                if step is not None:  # the first frame only catches a newcomer up
                    timings.frames.append((now - frame["due"]) * 1000)
                    timings.skipped += frame["step"] - step - 1
                step = frame["step"]
                chef.observe(state := state_of(frame))
                if (key := chef.act(state)) != "stay":
                    await socket.send(orjson.dumps({"type": "key", "value": key}), text=True)
    await asyncio.to_thread(student.get, home)


async def watch_wall(instructor: Visitor, desk: str, number: int) -> Any:
    """Returns the desk's state once the round is over."""

    async def thumbnail(token: str) -> None:
        options = instructor.socket_options(f"/m/{token}/")
        async with connect(**options | {"uri": options["uri"] + "?thumbnail"}, ping_interval=None) as socket:
            with contextlib.suppress(ConnectionClosed):
                async for _ in socket:
                    pass

    watched: set[str] = set()
    async with asyncio.TaskGroup() as group:
        while True:
            state = await fetch(instructor, f"{desk}state/")
            if state["round"] and state["round"]["number"] == number:
                if not state["round"]["running"]:
                    return state
                for token in {game["token"] for game in state["round"]["games"].values()} - watched:
                    watched.add(token)
                    group.create_task(thumbnail(token))
            await asyncio.sleep(1)


async def run_round(instructor: Visitor, desk: str, students: list[Visitor], number: int, rules: Any) -> None:
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(len(students) + 2))
    timings, home = Timings(), desk.removesuffix("teach/")
    async with asyncio.timeout(rules["seconds"] + PATIENCE), asyncio.TaskGroup() as group:
        for index, student in enumerate(students):
            group.create_task(play_round(student, home, index, timings))
        wall = group.create_task(watch_wall(instructor, desk, number))
        while ((await fetch(instructor, f"{desk}state/"))["round"] or {}).get("number") != number:
            await asyncio.sleep(POLL_SECONDS)
            await asyncio.to_thread(instructor.post, f"{desk}start/", rules)
    late = np.array(timings.frames)
    due = len(students) * (rules["seconds"] * 1000 // rules["tick_ms"])
    points = [row["points"] or 0 for row in wall.result()["standings"]]
    print(
        f"Round {number}, {len(students)} students: {(late < LATE_MS).sum() / due:.2%} of {due:,} frames "
        f"under {LATE_MS} ms late ({due - len(late)} never came); median {np.median(late):.1f} ms, "
        f"99th percentile {np.percentile(late, 99):.1f} ms; mean score {np.mean(points):.0f}",
        flush=True,
    )


def join(port: int, code: str, numbers: range) -> list[Visitor]:
    """All at once."""
    students = [Visitor(port) for _ in numbers]
    with ThreadPoolExecutor(len(numbers)) as pool:
        list(pool.map(lambda one, n: one.post(f"/c/{code}/", {"nickname": f"Cook {n}"}), students, numbers))
    return students


def wait_for_job(visitor: Visitor, job: str) -> None:
    for _ in range(int(PATIENCE / JOB_POLL_SECONDS)):
        status = orjson.loads(visitor.get(f"{job}status.json"))
        if status["status"] in ("done", "failed"):
            break
        time.sleep(JOB_POLL_SECONDS)
    if status["status"] != "done":
        raise SystemExit(status["error"] or f"Training took over {PATIENCE} s.")


def time_learning(instructor: Visitor, desk: str) -> str:
    """Returns the partner that the model drives."""
    began = time.monotonic()
    wait_for_job(instructor, instructor.post(f"{desk}learn/", {}))
    learned = orjson.loads(instructor.get(f"{desk}state/"))["learned"]
    instructor.get(f"{learned['url']}report.json")
    print(f"From Learn to the finished graph's data: {time.monotonic() - began:.2f} s", flush=True)
    return str(learned["partner"])


@contextlib.contextmanager
def training(port: int) -> Iterator[None]:
    """Another visitor trains one model after another in the lab."""
    stop = threading.Event()

    def train() -> int:
        count = 0
        while not stop.is_set():
            visitor = Researcher(port)  # a new one each time, for the quota
            wait_for_job(visitor, visitor.train(count))
            count += 1
        return count

    with ThreadPoolExecutor(1) as pool:
        trained = pool.submit(train)
        try:
            yield
        finally:
            stop.set()
    print(f"Models trained back to back during that round: {trained.result()}")


@contextlib.contextmanager
def processor_time(site: Site) -> Iterator[None]:
    """Unlike lateness, this says much the same on a busy machine as on a quiet one."""
    web = psutil.Process(site.process.pid)
    groups = {"web process": [web], "workers": web.children(), "these students": [psutil.Process()]}

    def used() -> list[float]:
        return [sum(sum(process.cpu_times()[:2]) for process in group) for group in groups.values()]

    before = used()
    yield
    spent = (f"{name} {now - then:.1f} s" for name, then, now in zip(groups, before, used(), strict=True))
    print(f"  CPU time: {', '.join(spent)}; load average {psutil.getloadavg()[0]:.1f}", flush=True)


def lesson(site: Site, seconds: int) -> None:
    account = {"username": f"benchmark-{secrets.token_hex(4)}", "password": secrets.token_urlsafe()}
    site.shell(f"User.objects.create_superuser(**{account!r})")
    try:
        instructor = Visitor(site.port)
        instructor.post("/admin/login/", account | {"next": "/classes/"})
        rules = {"kitchen": KITCHEN.name, "partner": "causalplan", "seconds": seconds, "tick_ms": 150}
        desk = instructor.post("/classes/open/", rules | {"title": "Benchmark"})
        code = re.findall(r"/c/([A-Z]+)/", instructor.get(desk).decode())[0]
        students = join(site.port, code, range(30))
        gc.freeze()  # or this process's own collections would count as the server's lateness
        with processor_time(site):
            asyncio.run(run_round(instructor, desk, students, 1, rules))
        with processor_time(site):
            rules["partner"] = time_learning(instructor, desk)
        students += join(site.port, code, range(30, 40))
        with training(site.port), processor_time(site):
            asyncio.run(run_round(instructor, desk, students, 2, rules))
    finally:
        site.shell(f"User.objects.filter(username={account['username']!r}).delete()")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--seconds", type=int, default=60, help="of each round")
    parser.add_argument(
        "--data", help="a data folder to reuse; in a new one, the language model's cache is cold"
    )
    options = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as folder,
        Site(options.data or folder, "--batch-workers", "1") as site,
    ):
        lesson(site, options.seconds)


if __name__ == "__main__":
    main()
