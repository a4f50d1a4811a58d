"""Iterations a second of Algorithm 1: ours, and a plain loop over the skills.

OMP_NUM_THREADS=1 python -m benchmarks.llm_paper_training
"""

import time
from collections.abc import Callable
from functools import partial

import numpy as np

from causal.paper import BATCH, draws, flushed_denormals, initial, optimise
from causal.table import distinct_rows
from planner.kitchen.layout import KITCHENS
from planner.models import Models
from planner.paper.buffer import buffer_table
from planner.paper.facts import PAPER_SKILLS
from planner.teaching import record_games
from tests.causal.plain_paper import plain_optimise


def rate(run: Callable[[int], object], iterations: int) -> float:
    run(iterations // 10)
    start = time.process_time()
    run(iterations)
    return iterations / (time.process_time() - start)


def main() -> None:
    previous = {skill: skill for skill in PAPER_SKILLS}
    print(
        "| Kitchen | Source | Batch | Distinct rows | Plain | Ours | Ratio |\n|---|---|---|---|---|---|---|"
    )
    for name, source in (("cramped_room", "expert"), ("coordination_ring", "expert"), ("cramped_room", "bc")):
        kitchen = KITCHENS[name]
        table = buffer_table(
            kitchen, record_games(kitchen, source, Models(), seed=0, steps=4000, varied=False)
        )
        for batch in (BATCH, 1024):
            start = partial(initial, table, previous, 0)
            with flushed_denormals():
                plain = rate(partial(plain_optimise, table, start(), seed=0, batch=batch), 30)
                ours = rate(partial(optimise, table, start(), seed=0, batch=batch), 300)
            distinct = len(distinct_rows(np.array(table.x[next(draws(len(table), batch, 0))]))[0])
            print(
                "",
                name,
                source,
                batch,
                distinct,
                round(plain),
                round(ours),
                f"{ours / plain:.1f}",
                "",
                sep=" | ",
            )


if __name__ == "__main__":
    main()
