"""The `bench` command at each stated load, and the web process's memory as rooms come and go.

python -m benchmarks.site_load FOLDER [random] [agent] [spectators] [cluster] [memory]
FOLDER is a warm data folder, as benchmarks.site_start leaves it. Matches are added to it.
"""

import contextlib
import json
import sys
import tempfile
import time
from collections.abc import Iterator

import psutil

from tests.servers import Postgres, Redis, Site, until
from webapp.bench.client import Visitor

LOADS = {
    "random": ["--rooms", "300", "--partner", "random"],
    "agent": ["--rooms", "100"],
    "spectators": ["--rooms", "1", "--spectators", "200"],
}


def scored(site: Site) -> bool:
    time.sleep(0.5)
    llm = json.loads(Visitor(site.port).get("/healthz"))["llm"]
    return llm["state"] == "ready" and llm["done"] == llm["total"]


def bench(sites: list[Site], *options: str) -> dict[str, float]:
    ports = [str(site.port) for site in sites]
    report = json.loads(sites[0].run("bench", "--json", "--port", *ports, *options).stdout)
    return {name: round(figure, 2) for name, figure in report.items() if figure is not None}


@contextlib.contextmanager
def cluster(folder: str) -> Iterator[list[Site]]:
    with contextlib.ExitStack() as running:
        redis, postgres = Redis().start(), Postgres().start()
        running.callback(redis.stop)
        running.callback(postgres.remove)
        env = {"REDIS_URL": redis.url, "DATABASE_URL": postgres.url, "CAUSALPLAN_SECRET_KEY": "shared" * 10}
        first, second = (running.enter_context(tempfile.TemporaryDirectory()) for _ in range(2))
        Site(folder).run("dumpdata", "core.LlmScore", "core.CausalModel", "--output", f"{first}/warm.json")
        main = Site(first, **env)
        main.run("migrate")
        main.run("loaddata", f"{first}/warm.json")
        yield [running.enter_context(main), running.enter_context(Site(second, "--no-workers", **env))]


def memory(site: Site) -> None:
    for rooms in range(100, 2001, 100):
        bench([site], "--rooms", "100", "--seconds", "1")
        if rooms in (100, 500, 1000, 1500, 2000):
            print(
                f"memory after {rooms} rooms: {psutil.Process(site.process.pid).memory_info().rss >> 20} MB"
            )


def main() -> None:
    folder, *names = sys.argv[1:]
    for name in names or [*LOADS, "cluster", "memory"]:
        with contextlib.ExitStack() as running:
            sites = (
                running.enter_context(cluster(folder))
                if name == "cluster"
                else [running.enter_context(Site(folder))]
            )
            until(lambda sites=sites: scored(sites[0]), 600)
            if name == "memory":
                memory(sites[0])
            else:
                print(name, bench(sites, *LOADS.get(name, ["--rooms", "60"])), flush=True)


if __name__ == "__main__":
    main()
