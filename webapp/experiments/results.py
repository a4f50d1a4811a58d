"""A batch's numbers. Only finished matches count: a failed one is reported, and is no score of zero."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any

from django.db.models import BigIntegerField, Count, F, Q, Sum
from django.db.models.functions import Cast

from planner.chefs.spec import Spec, parse_spec
from webapp.experiments.intervals import Estimate, estimate_of, margin_of
from webapp.experiments.models import FIGURES, Batch, Job

AXES = ("kitchen", "chef", "partner", "seat")
SUMS = ("count", "failed", "score", "squares", *FIGURES)


@dataclass(frozen=True)
class Summary:
    """Some of a batch's matches, taken together."""

    score: Estimate
    failed: int
    rates: dict[str, float | None]  # None where there is nothing to divide by


@dataclass(frozen=True)
class Sweep:
    """Chefs that differ in one numeric option alone."""

    option: str
    curves: dict[str, list[tuple[float, int]]]  # by the rest of the chef: each value, and its chef's place


class Results:
    """Kitchens, chefs and partners go by their places in the plan's lists."""

    def __init__(self, batch: Batch, kitchen: int | None = None) -> None:
        self.batch, self.plan = batch, batch.plan
        self.scope = {} if kitchen is None else {"kitchen": kitchen}
        self._jobs = batch.jobs.filter(**self.scope)
        self._groups = list(
            self._jobs.values_list(*AXES).annotate(
                finished=Count("score"),
                failed=Count("pk", filter=Q(status=Job.Status.FAILED)),
                total=Sum("score"),
                squares=Sum(Cast("score", BigIntegerField()) * F("score")),
                **{f"all_{name}": Sum(name) for name in FIGURES},
            )
        )
        self._summaries: dict[tuple[str, ...], dict[tuple[int, ...], Summary]] = {}

    @property
    def kitchens(self) -> dict[int, str]:
        titles = dict(enumerate(kitchen.title for kitchen in self.plan.kitchens.values()))
        return {place: title for place, title in titles.items() if self.scope.get("kitchen", place) == place}

    def of(self, **where: int) -> Summary:
        """For instance `of(chef=0, seat=1)`."""
        axes = tuple(where)
        if axes not in self._summaries:
            places, found = [AXES.index(axis) for axis in axes], defaultdict(list)
            for group in self._groups:
                found[tuple(group[place] for place in places)].append(group)
            self._summaries[axes] = {key: self._summary(groups) for key, groups in found.items()}
        return self._summaries[axes][tuple(where.values())]

    def _summary(self, groups: list[Any]) -> Summary:
        columns = list(zip(*groups, strict=True))[len(AXES) :]
        sums = {name: sum(filter(None, column)) for name, column in zip(SUMS, columns, strict=True)}
        count, steps = sums["count"], sums["count"] * self.plan.steps
        if len(distinct := self._without_twins(groups)) < len(groups):
            margin = self._summary(distinct).score.margin
        else:
            margin = margin_of(count, float(sums["score"]), float(sums["squares"]))
        score = Estimate(count, _ratio(sums["score"], count), margin)
        return Summary(score, sums["failed"], _rates(sums, steps))

    def _without_twins(self, groups: list[Any]) -> list[Any]:
        """With itself as partner, a chef plays the same game from both seats, which is one observation."""
        chefs, partners = self.plan.chefs, self.plan.partners
        own = {group[:3] for group in groups if group[3] == 0 and chefs[group[1]] == partners[group[2]]}
        return [group for group in groups if group[3] == 0 or group[:3] not in own] if own else groups

    def cells(self) -> Iterator[dict[str, Any]]:
        """One for each kitchen, chef and partner. `episodes` counts the finished matches of both seats."""
        layouts, plan = list(self.plan.kitchens), self.plan
        for kitchen, chef, partner in product(
            self.kitchens, range(len(plan.chefs)), range(len(plan.partners))
        ):
            where = {"kitchen": kitchen, "chef": chef, "partner": partner}
            summary = self.of(**where)
            yield {
                "layout": layouts[kitchen],
                "chef": plan.chefs[chef],
                "partner": plan.partners[partner],
                "episodes": summary.score.count,
                "mean_score": summary.score.mean,
                "ci95": summary.score.margin,
                "failed": summary.failed,
                **{
                    f"mean_score_seat{seat}": self.of(**where, seat=seat).score.mean
                    if seat in plan.seats
                    else None
                    for seat in (0, 1)
                },
                **summary.rates,
            }

    def differences(self, baseline: int) -> dict[tuple[int, int | None], Estimate]:
        """Each chef's score less the baseline's in the same kitchen, seat and episode, with the same partner.

        By chef and kitchen, and by chef and None for all kitchens.
        """
        scores: defaultdict[int, dict[tuple[int, ...], int]] = defaultdict(dict)
        played = self._jobs.exclude(score=None).values_list(
            "chef", "score", "kitchen", "partner", "seat", "episode"
        )
        for row in played:
            scores[row[0]][row[2:]] = row[1] or 0
        found: dict[tuple[int, int | None], Estimate] = {}
        base = scores[baseline]
        for chef in set(range(len(self.plan.chefs))) - {baseline}:
            gaps: dict[int, list[int]] = {kitchen: [] for kitchen in self.kitchens}
            for key, score in scores[chef].items():
                if key in base:
                    gaps[key[0]].append(score - base[key])
            found |= {(chef, kitchen): estimate_of(values) for kitchen, values in gaps.items()}
            found[chef, None] = estimate_of(gap for values in gaps.values() for gap in values)
        return found

    def causes(self) -> Counter[str]:
        """Why matches failed."""
        failed = self._jobs.filter(status=Job.Status.FAILED)
        return Counter(dict(failed.values_list("error").annotate(Count("pk"))))


def _ratio(part: float, whole: float) -> float | None:
    return float(part / whole) if whole else None


def _rates(sums: dict[str, Any], steps: int) -> dict[str, float | None]:
    decisions = sums["decisions"]
    return {
        "invalid_proposals": _ratio(sums["invalid"], decisions),
        "invalid_actions": _ratio(sums["wasted"], decisions),
        "backups": _ratio(sums["backups"], decisions),
        "idle": _ratio(sums["idle"], steps),
        "blocked": _ratio(sums["blocked"], steps),
        "work_share": _ratio(sums["work"], sums["work"] + sums["partner_work"]),
        "decision_ms": _ratio(sums["wait_ms"], decisions),
    }


def sweeps(chefs: tuple[str, ...]) -> list[Sweep]:
    found: defaultdict[str, defaultdict[str, list[tuple[float, int]]]] = defaultdict(
        lambda: defaultdict(list)
    )
    for place, spec in enumerate(map(parse_spec, chefs)):
        for option, text in spec.options.items():
            if option != "sca" and text.replace(".", "", 1).isdecimal():
                rest = {key: value for key, value in sorted(spec.options.items()) if key != option}
                found[option][str(Spec(spec.name, rest))].append((float(text), place))
    swept = (
        Sweep(option, {rest: sorted(points) for rest, points in curves.items() if len(dict(points)) > 1})
        for option, curves in found.items()
    )
    return [sweep for sweep in swept if sweep.curves]
