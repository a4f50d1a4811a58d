"""What the strength benchmarks share: their options, their matches and their intervals."""

import argparse
import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import fmean, variance

from planner.kitchen.layout import KITCHENS, Kitchen
from planner.match import pairings, play
from planner.models import Models
from planner.published.reading import read_folder
from planner.store import MemoryStore

ITSELF = "itself"
STEPS = 400


def options(description: str | None, episodes: int) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--published", type=Path, help="the folder that holds sp/ and pbt/")
    parser.add_argument("--episodes", type=int, default=episodes, help="in each seat")
    parser.add_argument("--seed", type=int, default=0, help="tuning used 1000 and up")
    parser.add_argument("--scores", type=Path, help="JSON of saved language-model scores: cache_name, scores")
    return parser


def models_for(arguments: argparse.Namespace) -> Models:
    """Prompts that `--scores` does not cover are scored by the default language model as they come up."""
    store = MemoryStore()
    if arguments.published:
        store.partners = {name: read_folder(arguments.published / name) for name in ("sp", "pbt")}
    if arguments.scores:
        saved = json.loads(arguments.scores.read_text())
        store.add_llm_scores(saved["cache_name"], saved["scores"])
    return Models(store)


def scores(
    kitchen: Kitchen, chef: str, partner: str, arguments: argparse.Namespace, models: Models
) -> list[int]:
    """Of `--episodes` matches in each seat. A chef that plays an invalid skill stops the benchmark."""
    if partner == ITSELF:
        setups = pairings(
            kitchen, (chef, chef), 2 * arguments.episodes, STEPS, arguments.seed, both_seats=False
        )
    else:
        setups = pairings(
            kitchen, (chef, partner), arguments.episodes, STEPS, arguments.seed, both_seats=True
        )
    found = []
    for setup in setups:
        match = play(setup, models)
        if not all(decision.chosen.valid for decision in match.record.decisions):
            raise SystemExit(f"An invalid skill was played in {setup}.")
        found.append(match.score)
    return found


def row(chef: str, partner: str, arguments: argparse.Namespace, models: Models) -> list[list[int]]:
    return [scores(kitchen, chef, partner, arguments, models) for kitchen in KITCHENS.values()]


def interval(*samples: Sequence[float]) -> str:
    """The mean of the samples' means, and half the width of its 95% interval."""
    error = sum(variance(sample) / len(sample) for sample in samples) ** 0.5 / len(samples)
    return f"{fmean(map(fmean, samples)):.0f} ± {1.96 * error:.0f}"


def print_row(cells: Iterable[object]) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_head(*cells: str) -> None:
    print()
    print_row(cells)
    print_row("---" for _ in cells)
