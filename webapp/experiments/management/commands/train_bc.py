from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from causal.errors import InputError
from planner.kitchen.reading import find_kitchen
from webapp.core.command import SEED, SiteCommand, progress_bars
from webapp.core.store import keep_partner
from webapp.experiments.cloning import clone, free_name, peoples_games
from webapp.rooms.models import StoredMatch


class Command(SiteCommand):
    help = "Clone the people who played on this site into a partner, which can then be picked as a chef."

    def add_arguments(self, parser: ArgumentParser) -> None:
        goal = parser.add_mutually_exclusive_group(required=True)
        goal.add_argument("name", nargs="?", help="what to call the chef, such as class-a")
        goal.add_argument("--shipped", metavar="FOLDER", type=Path, help="instead, train the proxies of `bc`")
        parser.add_argument("--layout", help="only games in this kitchen")
        parser.add_argument("--seed", type=SEED, default=0)
        parser.add_argument("--json", action="store_true")

    def handle(
        self, *args: Any, shipped: Path | None, layout: str | None, json: bool, **options: Any
    ) -> None:
        if shipped:
            if layout or options["seed"]:
                raise InputError("--shipped has fixed kitchens and seeds: drop --layout and --seed.")
            _train_shipped(shipped)
            document, words = {"folder": str(shipped)}, f"The proxies are in {shipped}."
            return self.print_json(document) if json else self.print(words)
        name, matches = free_name(options["name"]), StoredMatch.objects.all()
        games = peoples_games(matches.filter(grid=find_kitchen(layout).grid) if layout else matches)
        with progress_bars() as bars:
            made = clone(games, options["seed"], lambda kitchens: bars.track(kitchens, description="Cloning"))
        keep_partner(name, made.weights)
        if json:
            self.print_json({"name": name, "layouts": [kitchen.name for kitchen in made.weights]})
        else:
            self.print(f"{name} is now a chef. {made}")


def _train_shipped(folder: Path) -> None:
    from planner.cloning.training import train_shipped  # imports torch

    with progress_bars() as bars:
        bar = bars.add_task("Training")
        try:
            train_shipped(folder, lambda done, total: bars.update(bar, completed=done, total=total))
        except OSError as error:
            raise InputError(f"Cannot write to {folder}: {error.strerror}.") from None
