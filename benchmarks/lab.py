"""The lab's two waits, in Chromium against a real site: Learn on 30 one-minute games, and a flipped fact.

A human proxy's keys stand in for each student's, so the games hold about as many decisions as people's.

Run it from the checkout: python -m benchmarks.lab [--data FOLDER]
"""

import argparse
import contextlib
import shutil
import tempfile
from statistics import fmean, median

import psutil
from playwright.sync_api import Page, sync_playwright

from tests.servers import Site

GAMES, RUNS = 30, 5
STORE_GAMES = f"""
from planner.kitchen.layout import KITCHENS
from planner.match import PERSON, Setup, play
from planner.models import Models
from webapp.rooms.records import new_row, store_match
for seed in range({GAMES}):
    match = play(Setup(KITCHENS["cramped_room"], ("bc", "expert"), 400, seed, seed), Models())
    row = new_row(match.setup)
    row.chef0 = PERSON
    store_match(row, match)
    print(row.token)
"""
# Milliseconds from a click until the page has been painted with a change that leaves `ready` in it.
TIMED_CLICK = """async ([button, watched, ready]) => {
  const began = performance.now();
  document.querySelector(button).click();
  await new Promise((resolve) => new MutationObserver(() => document.querySelector(ready) && resolve())
    .observe(document.querySelector(watched), { childList: true }));
  await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  return performance.now() - began;
}"""


def cpu_ms() -> float:
    """Of the site, its workers and the browser together, which depends little on what else is running."""
    total = 0.0
    for process in psutil.Process().children(recursive=True):
        with contextlib.suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:4])
    return 1000 * total


def timed(page: Page, *selectors: str) -> tuple[float, float]:
    before = cpu_ms()
    return page.evaluate(TIMED_CLICK, selectors), cpu_ms() - before


def report(what: str, clicks: list[tuple[float, float]]) -> None:
    waits, cpu = zip(*clicks, strict=True)
    print(f"{what}: median {median(waits):.0f} ms, worst {max(waits):.0f} ms, mean CPU {fmean(cpu):.0f} ms")


def learning(page: Page, site: Site) -> None:
    tokens, clicks = site.shell(STORE_GAMES), []
    for _ in range(RUNS):
        page.goto(f"{site.url}/lab/learn/?source=matches")
        page.get_by_label("Links to other games").fill(tokens)
        clicks.append(timed(page, "#learn", "#graph", ".edge"))
    report(f"Learn from {GAMES} games ({page.inner_text('#stage')})", clicks)


def flipping(page: Page, site: Site) -> None:
    page.goto(f"{site.url}/lab/intervene/?pot0=cooking")
    page.wait_for_selector("#outcome b")
    facts = page.eval_on_selector_all("#facts .chip", "chips => chips.map((chip) => chip.dataset.fact)")
    chips = [f'#facts [data-fact="{fact}"]' for fact in facts for _ in ("on", "off")]
    report("Flip a fact", [timed(page, chip, "#outcome", "#outcome b") for chip in chips])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", help="a data folder with a full cache leaves the llm worker idle")
    with (
        tempfile.TemporaryDirectory() as scratch,
        Site(parser.parse_args().data or scratch, "--batch-workers", "1") as site,
        sync_playwright() as playwright,
    ):
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_default_timeout(120_000)
        learning(page, site)
        flipping(page, site)


if __name__ == "__main__":
    main()
