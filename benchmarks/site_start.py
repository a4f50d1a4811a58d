"""From an empty data folder: how soon `serve` can be played, and how soon its games use the language model.

python -m benchmarks.site_start [FOLDER]    The folder, if named, is left warm for the other site benchmarks.
"""

import json
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor

from planner.kitchen.layout import KITCHENS
from tests.servers import Site, until
from tests.webapp.guests import Line, new_game, play_out
from webapp.bench.client import Visitor


def llm(site: Site) -> dict[str, object]:
    time.sleep(0.2)
    return json.loads(Visitor(site.port).get("/healthz"))["llm"]


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        began = time.monotonic()
        with Site(sys.argv[1] if sys.argv[1:] else scratch) as site:
            print(f"Playable from an empty folder: {time.monotonic() - began:.1f} s")
            until(lambda: llm(site)["state"] == "ready", 600)
            loaded = time.monotonic()
            print(f"Language model loaded: {loaded - began:.1f} s")
            for kitchen in list(KITCHENS)[1:]:
                asked = time.monotonic()
                with Line(*new_game(site, kitchen=kitchen, steps=1)) as line:
                    line.wait("frame")
                print(
                    f"First room in {kitchen}, while the model scores ahead: {time.monotonic() - asked:.1f} s"
                )
            time.sleep(max(0, loaded + 60 - time.monotonic()))
            print(f"One minute after loading: {llm(site)}")
            games = [new_game(site, player="bc", kitchen=kitchen, tick_ms=150) for kitchen in KITCHENS]
            with ThreadPoolExecutor(len(games)) as threads:
                list(threads.map(play_out, *zip(*games, strict=True)))
            for kitchen, (visitor, room) in zip(KITCHENS, games, strict=True):
                agent = visitor.record(room)["stats"][1]
                mixed = agent["decisions"] - agent["backups"]
                print(
                    f"{kitchen}: {mixed} of {agent['decisions']} decisions used it, {agent['late']} were late"
                )
        began = time.monotonic()
        with site:
            print(f"Playable again: {time.monotonic() - began:.1f} s")


if __name__ == "__main__":
    main()
