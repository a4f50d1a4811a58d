import time
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from causal.errors import InputError
from causal.model import Edge
from causal.read import MAX_CSV_BYTES, from_csv
from causal.table import Table
from planner.kitchen.reading import find_kitchen
from webapp.core.command import SEED, SiteCommand, local_models, progress_bars
from webapp.core.store import keep_causal_model


class Command(SiteCommand):
    help = "Learn a causal model from a chef's play, the recorded human games or a CSV, and store it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--layout", help="a kitchen's name, or the path of a kitchen file")
        parser.add_argument("--source", help="human, or a chef such as expert")
        parser.add_argument("--csv", type=Path, help="one decision a row: yes/no facts and an action")
        parser.add_argument("--target", help="the CSV's column of actions")
        parser.add_argument("--seed", type=SEED, default=0)
        parser.add_argument("--json", action="store_true")

    def handle(self, *args: Any, seed: int, json: bool, **options: Any) -> None:
        given = {name for name in ("layout", "source", "csv", "target") if options[name] is not None}
        if given not in ({"layout", "source"}, {"csv", "target"}):
            raise InputError("Give either --layout with --source, or --csv with --target.")
        kitchen = find_kitchen(options["layout"]) if "layout" in given else None
        with progress_bars() as bars:
            bar = bars.add_task("Gathering decisions", total=None)
            if kitchen:
                from planner.teaching import record_play

                source = options["source"]
                table = record_play(kitchen, source, local_models(), seed=seed)
            else:
                source, table = options["csv"].name, _read(options["csv"], options["target"])

            from causal.learn import learn

            bars.update(bar, description="Learning")
            began = time.perf_counter()
            model = learn(
                table, seed=seed, progress=lambda at: bars.update(bar, completed=at.iteration, total=at.total)
            )
            seconds = time.perf_counter() - began
        title = f"{kitchen.title}, from {source}" if kitchen else source
        stored = keep_causal_model(model.to_bytes(), title, source, kitchen, shared=bool(kitchen))
        if json:
            self.print_json({"name": stored.name, "seconds": seconds, "edges": model.edges()})
        else:
            self._print_edges(model.edges())
            self.print(
                f"Learned from {len(table):,} decisions in {seconds:.1f} s, and stored as {stored.name}"
            )
            if kitchen:
                self.print(f"Play with it as causalplan:sca={stored.name}")

    def _print_edges(self, edges: list[Edge]) -> None:
        from rich import box, table

        figures = (table.Column(title, justify="right") for title in ("Probability", "Strength"))
        listing = table.Table("Effect", "Cause", *figures, box=box.SIMPLE_HEAD)
        for edge in sorted(edges, key=lambda edge: (edge.effect, -abs(edge.strength))):
            listing.add_row(edge.effect, edge.cause, f"{edge.probability:.2f}", f"{edge.strength:+.2f}")
        self.print(listing)


def _read(path: Path, target: str) -> Table:
    try:
        with path.open("rb") as file:
            return from_csv(file.read(MAX_CSV_BYTES + 1), target)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
