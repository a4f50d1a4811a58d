import time
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from causal.errors import InputError
from planner.kitchen.layout import Kitchen
from planner.kitchen.reading import find_kitchen
from webapp.core.command import SiteCommand, local_models, progress_bars
from webapp.experiments import batches, playing
from webapp.experiments.catalogue import ready_files
from webapp.experiments.downloads import batch_files
from webapp.experiments.models import Batch, Job
from webapp.experiments.plan import MAX_BYTES, Plan, read_plan
from webapp.experiments.results import Results
from webapp.experiments.tables import plain, tables

LARGE = ("decisions.csv", "decisions.jsonl", "trajectories.json")


class Command(SiteCommand):
    help = "Run an experiment file in this process. Its batch shows in the admin too."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", help=f"a TOML file, or a ready one: {', '.join(ready_files())}")
        parser.add_argument("--quick", action="store_true", help="run the file's [quick] size")
        parser.add_argument("--json", action="store_true", help="print each cell's figures")
        parser.add_argument("--csv", metavar="OUT", type=Path, help="write one row for each match")
        parser.add_argument("--out", metavar="FOLDER", type=Path, help="write every table and figure")

    def handle(self, *args: Any, file: str, quick: bool, json: bool, **options: Any) -> None:
        csv, out = options["csv"], options["out"]
        plan = _read(file, quick)
        if csv and (csv.is_dir() or not csv.parent.is_dir()):
            raise InputError(f"Cannot write {csv}: name a file in a folder that exists.")
        batch = batches.create_batch(plan, by_command=True)
        try:
            _play(batch)
        except BaseException:
            batches.cancel(batch)  # the admin can resume it
            raise
        batch.refresh_from_db()
        results = Results(batch)
        if json:
            about = {"batch": batch.get_absolute_url(), "seed": plan.seed, "made_with": batch.made_with}
            self.print_json({"cells": list(results.cells()), **about})
        else:
            for table in tables(results).values():
                self.print(plain(table))
            self.print(f"Figures and replays are in the admin, at {batch.get_absolute_url()}")
        _write(results, csv, out)
        if problems := _problems(results):
            raise CommandError("\n".join(problems))


def _read(file: str, quick: bool) -> Plan:
    def find(layout: str) -> Kitchen:
        beside = path.parent / layout[:255]
        return find_kitchen(str(beside) if beside.is_file() else layout)

    path = Path(file) if Path(file).is_file() else ready_files().get(file, Path(file))
    try:
        with path.open("rb") as opened:
            return read_plan(opened.read(MAX_BYTES + 1), find, quick=quick)
    except OSError as error:
        raise InputError(
            f"Cannot read {file}: {error.strerror}. The ready experiments are: {', '.join(ready_files())}."
        ) from None


def _play(batch: Batch) -> None:
    models, shown = local_models(), 0.0
    with progress_bars() as bars:
        bar = bars.add_task("Playing (a first run also prepares the models)", total=batch.plan.matches)
        while job := playing.claim(batch):
            playing.play_job(job, models)
            if time.monotonic() > shown + 0.5:
                left, shown = batches.progress(batch)[Job.Status.WAITING], time.monotonic()
                bars.update(bar, completed=batch.plan.matches - left)


def _write(results: Results, csv: Path | None, out: Path | None) -> None:
    files = batch_files(results)
    targets = {csv: "matches.csv"} if csv else {}
    try:
        if out:
            out.mkdir(parents=True, exist_ok=True)
            targets |= {out / name: name for name in files if name not in LARGE}
        for target, name in targets.items():
            with target.open("wb") as file:
                file.writelines(files[name]())
    except OSError as error:
        raise InputError(
            f"Cannot write {error.filename}: {error.strerror}. The admin has the results."
        ) from None


def _problems(results: Results) -> list[str]:
    problems = [f"{count} of the matches failed: {cause}" for cause, count in results.causes().most_common(5)]
    if results.batch.status != Batch.Status.FINISHED:
        problems.append("The batch was cancelled in the admin, so these results are incomplete.")
    return problems
