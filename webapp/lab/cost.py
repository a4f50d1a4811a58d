"""What a change of model is worth: the same seeds played with each, a pair of matches at a time."""

from statistics import fmean
from typing import Any

from planner.match import pairings, play
from webapp.experiments.intervals import estimate_of
from webapp.lab.running import Run
from webapp.work.remote import batch_models

STEPS = 400


def measure_cost(run: Run) -> None:
    order, pairs = run.job.order, run.job.progress.get("pairs", [])
    episodes, turn = order["pairs"] // 2, len(pairs)
    scores = []
    for chef in order["chefs"]:
        partner = chef if order["partner"] == "itself" else order["partner"]
        setups = pairings(run.job.kitchen, (chef, partner), episodes, STEPS, 0, both_seats=True)
        scores.append(play(setups[turn], batch_models()).score)
    pairs = [*pairs, scores]
    run.tell("Playing", pairs=pairs, done=len(pairs), total=2 * episodes, **summary(pairs))
    if len(pairs) < 2 * episodes:
        run.pause()
    else:
        run.finish()


def summary(pairs: list[list[int]]) -> dict[str, Any]:
    """The second score minus the first, with its 95% interval once there are two pairs."""
    change = estimate_of(after - before for before, after in pairs)
    if change.mean is None or change.margin is None:
        return {}
    return {
        "means": [fmean(scores) for scores in zip(*pairs, strict=True)],
        "change": change.mean,
        "interval": [change.mean - change.margin, change.mean + change.margin],
    }
