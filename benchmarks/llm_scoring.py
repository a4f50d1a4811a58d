"""The default prompt: how soon an empty cache covers real games, and how good its scores are.

OMP_NUM_THREADS=1 python -m benchmarks.llm_scoring [MODEL]
"""

import sys
import time
from itertools import islice
from statistics import fmean

from benchmarks.llm_play import decision_points
from planner.kitchen.layout import KITCHENS
from planner.llm.loading import load_scorer
from planner.llm.prompt import DEFAULT_MODEL, describe, situations

BATCH = 16  # as the worker fills the cache


def main(name: str = DEFAULT_MODEL) -> None:
    model, waiting = load_scorer(name), situations()
    scores: dict[str, dict[str, float]] = {}
    ready: dict[str, float] = {}
    start = time.process_time()
    while batch := list(islice(waiting, BATCH)):
        scores.update(zip(batch, model.score(batch), strict=True))
        ready.update(dict.fromkeys(batch, time.process_time() - start))
    print(f"{len(scores)} situations in {max(ready.values()):.0f} s of CPU time")
    print("| Kitchen | Decisions | Scored by 20 s | By 60 s | Best is valid | Best valid is the expert's |")
    print("|---|---|---|---|---|---|")
    for kitchen in KITCHENS.values():
        rows = []
        for _, moment, advice in decision_points(kitchen, "bc", 3, seed=1):  # the prompt was chosen on seed 0
            prompt = describe(kitchen, moment.view.state, moment.view.seat)
            ranked = sorted(scores[prompt], key=scores[prompt].__getitem__, reverse=True)
            valid = next(skill for skill in ranked if skill not in moment.faults)
            rows.append((ready[prompt] <= 20, ready[prompt] <= 60, ranked[0] == valid, valid == advice))
        shares = " | ".join(f"{fmean(column):.1%}" for column in zip(*rows, strict=True))
        print(f"| {kitchen.title} | {len(rows)} | {shares} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
