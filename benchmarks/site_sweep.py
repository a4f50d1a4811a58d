"""Pages, commands and Python calls, at the usual size and at ten times it. Medians of five, in ms.

python -m benchmarks.site_sweep FOLDER    FOLDER is a warm data folder, as benchmarks.site_start leaves it.
"""

import json
import random
import shutil
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial

from playwright.sync_api import sync_playwright

from tests.servers import Site
from webapp.bench.client import Visitor

SEEK = """() => {
  const scrubber = document.getElementById("scrubber"), began = performance.now();
  for (let jump = 0; jump < 50; jump++) {
    scrubber.value = (jump * 7919) % scrubber.max;
    scrubber.dispatchEvent(new Event("input"));
    document.body.offsetHeight;
  }
  return (performance.now() - began) / 50;
}"""
IN_PYTHON = """
import time
from planner.kitchen.layout import KITCHENS
from planner.match import Setup, play
from webapp.core.command import local_models
for name, kitchen in KITCHENS.items():
    began = time.perf_counter()
    play(Setup(kitchen, ("causalplan", "bc"), {steps}, seed=9), local_models())
    print(round((time.perf_counter() - began) * 1000), end=" ")
"""


def show(name: str, work: Callable[[], object]) -> None:
    took = []
    for _ in range(5):
        began = time.perf_counter()
        work()
        took.append((time.perf_counter() - began) * 1000)
    print(f"{name:<50}{statistics.median(took):>8.0f}", flush=True)


def commands(site: Site) -> dict[int, str]:
    """Returns a stored match of each length."""
    replays, dice = {}, random.Random(0)
    show("causalplan help", partial(site.run, "help"))
    for steps in (400, 4000):
        match = (
            "match",
            "--layout",
            "counter_circuit",
            "--chefs",
            "causalplan",
            "bc",
            "--json",
            "--steps",
            str(steps),
        )
        replays[steps] = json.loads(site.run(*match).stdout)["episodes"][0]["replay"]
        show(f"causalplan match, {steps} steps", partial(site.run, *match))
        print(
            f"play() by kitchen, {steps} steps, models not yet loaded:",
            site.shell(IN_PYTHON.format(steps=steps)),
        )
    for rows in (2000, 20000):
        facts = [[dice.randrange(2) for _ in range(25)] for _ in range(rows)]
        lines = [[*range(25), "action"], *([*row, "abc"[row[0] + row[1] * row[2]]] for row in facts)]
        (site.data / "table.csv").write_text("\n".join(",".join(map(str, line)) for line in lines))
        show(
            f"causalplan train_sca, {rows} rows",
            partial(site.run, "train_sca", "--csv", "table.csv", "--target", "action"),
        )
    return replays


def main() -> None:
    site = Site(sys.argv[1])
    replays = commands(site)
    with site, sync_playwright() as playwright:
        time.sleep(10)  # the other workers' start
        visitor = Visitor(site.port)
        show("Play (the form, then the room's page)", partial(visitor.post, "/play/", {}))
        for path in ("/", "/games/", "/lab/", "/classes/", "/healthz"):
            show(f"GET {path}", partial(visitor.get, path))
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        for steps, replay in replays.items():
            show(f"GET record.json, {steps} steps", partial(visitor.get, f"{replay}record.json"))
            show(
                f"Replay on screen, {steps} steps",
                lambda replay=replay: (
                    page.goto(f"{site.url}{replay}replay/") and page.wait_for_selector("#scrubber")
                ),
            )
            print(f"{f'Replay seek, {steps} steps':<50}{page.evaluate(SEEK):>8.1f}")


if __name__ == "__main__":
    main()
