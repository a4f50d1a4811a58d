"""The causal model on the recorded human games: accuracy, agreement between seeds, and CPU times.

Run it from the checkout: python -m benchmarks.causal_kitchens
"""

import time
from collections.abc import Callable
from functools import partial
from itertools import combinations
from statistics import fmean

import numpy as np
from rich.console import Console
from rich.table import Table as Report

from causal.compare import accuracy, difference
from causal.learn import learn
from causal.mechanism import shapley
from causal.table import Table
from planner.facts import GROUPS
from planner.kitchen.human import human_games
from planner.kitchen.layout import Kitchen
from planner.kitchen.reading import find_kitchen
from planner.labelling import rows_of, table_of

KITCHENS = [
    "cramped_room",
    "asymmetric_advantages",
    "coordination_ring",
    "forced_coordination",
    "counter_circuit",
]
HELD_ITEM = next(group for group in GROUPS if "empty_hand1" in group)


def decisions(kitchen: Kitchen, split: str) -> Table:
    games = human_games(kitchen, split)
    return table_of(row for game in games for seat in (0, 1) for row in rows_of(kitchen, game.states, seat))


def seconds(job: Callable[[], object]) -> float:
    start = time.process_time()
    job()
    return time.process_time() - start


def share_time(parents: int) -> float:
    """Seconds for one explanation that is not in the cache."""
    rng = np.random.default_rng(0)
    p, background = rng.random(2**parents), rng.dirichlet(np.ones(2**parents))
    codes = rng.integers(2**parents, size=2000).tolist()
    return seconds(lambda: [shapley(p, background, code) for code in codes]) / len(codes)


def main() -> None:
    quality = Report("kitchen", "train rows", "test rows", "model", "held item", "count table", "Jaccard")
    speed = Report("kitchen", "fit s", "with 8 resamples s")
    for name in KITCHENS:
        train, test = (decisions(find_kitchen(name), split) for split in ("train", "test"))
        models = [learn(train, seed=seed) for seed in range(4)]
        top1 = accuracy(models[0], test, HELD_ITEM)
        jaccard = fmean(difference(*pair).jaccard for pair in combinations(models, 2))
        figures = top1.model, top1.lookup, top1.count_table, jaccard
        quality.add_row(name, str(len(train)), str(len(test)), *(f"{figure:.3f}" for figure in figures))
        fits = [seconds(partial(learn, train, resamples=resamples)) for resamples in (0, 8)]
        speed.add_row(name, *(f"{figure:.2f}" for figure in fits))
    Console(width=110).print(quality, speed)
    for parents in 8, 12, 16:
        print(f"Shapley shares of {parents} parents: {1000 * share_time(parents):.3f} ms")


if __name__ == "__main__":
    main()
