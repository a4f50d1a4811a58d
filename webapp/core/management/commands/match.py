from argparse import ArgumentParser
from statistics import fmean
from typing import Any

import orjson

from planner.chefs.registry import check_chef
from planner.kitchen.reading import find_kitchen
from planner.match import MAX_STEPS, pairings, play
from webapp.core.command import SEED, SiteCommand, local_models, progress_bars, whole_number
from webapp.rooms.models import StoredMatch
from webapp.rooms.records import new_row, store_match


class Command(SiteCommand):
    help = "Play matches between two chefs, headless, and store them."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--layout", required=True, help="a kitchen's name, or the path of a kitchen file")
        parser.add_argument(
            "--chefs", nargs=2, required=True, metavar=("A", "B"), help="such as causalplan bc"
        )
        parser.add_argument("--episodes", type=whole_number(1, 10_000), default=1)
        parser.add_argument("--steps", type=whole_number(1, MAX_STEPS), default=400)
        parser.add_argument("--seed", type=SEED, default=0)
        parser.add_argument("--both-seats", action="store_true", help="play the episodes each way")
        parser.add_argument("--json", action="store_true", help="print every action and decision")

    def handle(self, *args: Any, layout: str, chefs: list[str], json: bool, **options: Any) -> None:
        kitchen, models = find_kitchen(layout), local_models()
        first, second = (str(check_chef(chef, models.store, kitchen)) for chef in chefs)
        setups = pairings(
            kitchen,
            (first, second),
            options["episodes"],
            options["steps"],
            options["seed"],
            both_seats=options["both_seats"],
        )
        rows, episodes = [], []
        with progress_bars() as bars:
            for setup in bars.track(setups, description="Playing (a first run also prepares the models)"):
                match, row = play(setup, models), new_row(setup, origin=StoredMatch.Origin.COMMAND)
                store_match(row, match)
                rows.append(row)
                if json:
                    played = {"actions": match.record.actions, "decisions": match.record.decisions}
                    episode = {"chefs": setup.chefs, "score": match.score, "replay": row.get_absolute_url()}
                    episodes.append(orjson.Fragment(orjson.dumps(episode | played)))
        mean = fmean(row.score or 0 for row in rows)
        if json:
            self.print_json({"mean_score": mean, "episodes": episodes})
        else:
            self._print_table(rows)
            self.print(f"Mean score in {kitchen.title}: {mean:.1f}")

    def _print_table(self, rows: list[StoredMatch]) -> None:
        from rich import box
        from rich.table import Column, Table

        columns = (
            "Episode",
            "Seat 0",
            "Seat 1",
            Column("Score", justify="right"),
            Column("Replay", no_wrap=True),
        )
        table = Table(*columns, box=box.SIMPLE_HEAD)
        for row in rows:
            table.add_row(str(row.episode + 1), *row.chefs, str(row.score), row.get_absolute_url())
        self.print(table)
