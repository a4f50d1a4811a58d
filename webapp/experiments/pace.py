"""How long a batch will take."""

from collections import defaultdict
from statistics import fmean, median

from planner.chefs.spec import parse_spec
from webapp.experiments.models import Batch, Job
from webapp.experiments.plan import Plan

RECENT = 1000
# Seconds a step, for a chef that has played in no recent batch. Generated text takes half a minute a
# decision on a CPU.
PLAIN, GENERATING = 0.0005, 5.0


def estimate_seconds(plan: Plan, workers: int) -> float:
    """From each chef's recent matches here. A pair is taken to be as slow as the slower of the two."""
    paces = _recent_paces()

    def pace(chef: str, partner: str) -> float:
        alone = (paces.get((one,), _first_guess(one)) for one in (chef, partner))
        return paces.get((chef, partner)) or max(alone)

    mean = fmean(pace(chef, partner) for chef in plan.chefs for partner in plan.partners)
    return mean * plan.steps * plan.matches / max(min(workers, plan.matches), 1)


def _recent_paces() -> dict[tuple[str, ...], float]:
    """By pair; and by chef, that of its fastest pair."""
    jobs = Job.objects.filter(status=Job.Status.FINISHED).order_by("-pk")
    recent = list(jobs.values_list("batch", "chef", "partner", "seconds")[:RECENT])
    batches, seen = Batch.objects.in_bulk({job[0] for job in recent}), defaultdict(list)
    for batch, chef, partner, seconds in recent:
        plan = batches[batch].plan
        seen[plan.chefs[chef], plan.partners[partner]].append(seconds / plan.steps)
    paces: dict[tuple[str, ...], float] = {}
    for pair, each in seen.items():
        paces[pair] = median(each)  # not the mean: a first match also learns its kitchen
        for one in pair:
            paces[one,] = min(paces.get((one,), paces[pair]), paces[pair])
    return paces


def _first_guess(chef: str) -> float:
    spec = parse_spec(chef.lower())
    sampled = spec.options.get("profile") == "paper" and spec.options.get("scoring") != "exact"
    return GENERATING if sampled or spec.name == "proagent" else PLAIN


def in_words(seconds: float) -> str:
    for unit, size in (("days", 86400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * size:
            return f"about {seconds / size:,.0f} {unit}"
    return f"about {max(5, 5 * round(seconds / 5))} seconds"
