"""The lab's two waits, in Chromium against a real site: Learn on 30 one-minute games, and a flipped fact.

A human proxy's keys stand in for each student's, so the games hold about as many decisions as people's.

Run it from the checkout: python -m benchmarks.lab [--data FOLDER]
"""

import argparse
import shutil
import tempfile
from statistics import median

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


def learning(page: Page, site: Site) -> None:
    tokens, seconds = site.shell(STORE_GAMES), []
    for _ in range(RUNS):
        page.goto(f"{site.url}/lab/learn/?source=matches")
        page.get_by_label("Links to other games").fill(tokens)
        seconds.append(page.evaluate(TIMED_CLICK, ["#learn", "#graph", ".edge"]) / 1000)
    print(f"Learn from {GAMES} games ({page.inner_text('#stage')}): ", end="")
    print(f"median {median(seconds):.2f} s, worst {max(seconds):.2f} s of {RUNS}")


def flipping(page: Page, site: Site) -> None:
    page.goto(f"{site.url}/lab/intervene/?pot0=cooking")
    page.wait_for_selector("#outcome b")
    facts = page.eval_on_selector_all("#facts .chip", "chips => chips.map((chip) => chip.dataset.fact)")
    waits = [
        page.evaluate(TIMED_CLICK, [f'#facts [data-fact="{fact}"]', "#outcome", "#outcome b"])
        for fact in facts
        for _ in ("on", "off")
    ]
    print(f"Flip a fact: median {median(waits):.0f} ms, worst {max(waits):.0f} ms of {len(waits)}")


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
