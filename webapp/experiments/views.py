"""The admin's pages for one batch: its results, the matches behind a number, and its files."""

from collections.abc import Sized
from typing import Any
from urllib.parse import urlencode

from django.core.paginator import Paginator
from django.db.models import Avg, F, QuerySet
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, QueryDict
from django.shortcuts import redirect
from django.utils.safestring import mark_safe
from django.views.decorators.http import require_POST

from webapp.experiments import batches, exports
from webapp.experiments.composing import watch_live
from webapp.experiments.downloads import batch_files, job_files
from webapp.experiments.figures import figures
from webapp.experiments.models import Batch, Job
from webapp.experiments.pace import in_words
from webapp.experiments.results import Results
from webapp.experiments.tables import Cell, Table, tables
from webapp.experiments.upkeep import batch_workers, wake_workers
from webapp.staff.pages import admin_page

ORDERS = {"cancel": batches.cancel, "resume": batches.resume, "retry": batches.retry_failed}
SORTS = {"best": F("score").desc(nulls_last=True), "worst": F("score").asc(nulls_last=True)}
SHADES = 8


def _places(given: QueryDict, name: str, among: Sized) -> list[int]:
    """Places in one of the plan's lists, as an address gives them."""
    known = {str(place): place for place in range(len(among))}
    try:
        return [known[text] for text in given.getlist(name) if text]
    except KeyError:
        raise Http404 from None


def _place(given: QueryDict, name: str, among: Sized) -> int | None:
    return next(iter(_places(given, name, among)), None)


def _results(request: HttpRequest, batch: Batch) -> tuple[Results, int]:
    kitchen = _place(request.GET, "kitchen", batch.plan.kitchens)
    return Results(batch, kitchen), _place(request.GET, "baseline", batch.plan.chefs) or 0


def results_page(request: HttpRequest, batch: Batch) -> HttpResponse:
    # Progress is read first, so that a page that says "finished" has every match in its tables.
    progress = _progress(batch)
    results, baseline = _results(request, batch)
    made = tables(results, baseline)
    drawn = figures(results, made)
    # Safe, as ElementTree escapes the text in a figure. The cross-play table is its own heatmap.
    svgs = {name: mark_safe(draw()) for name, draw in drawn.items() if name != "cross-play"}
    context = {
        "batch": batch,
        "plan": batch.plan,
        "progress": progress,
        "kitchen": results.scope.get("kitchen"),
        "baseline": baseline,
        "sections": [_section(table, svgs.pop(name, None), name in drawn) for name, table in made.items()],
        "curves": svgs,
        "axes": _axes(batch),
        "data": ["results.csv", "results.jsonl", *job_files(batch, batch.jobs.all())],
        "causes": results.causes().most_common(10) if progress["failed"] else [],
    }
    return admin_page(request, "experiments/results.html", batch.title, **context)


def _progress(batch: Batch) -> dict[str, Any]:
    counts, total = batches.progress(batch), batch.plan.matches
    left, remaining = sum(counts[status] for status in batches.UNFINISHED), ""
    workers = 1 if batch.by_command else batch_workers()
    if batch.status == Batch.Status.RUNNING and workers and counts[Job.Status.FINISHED]:
        mean = batch.jobs.filter(status=Job.Status.FINISHED).aggregate(mean=Avg("seconds", default=0))["mean"]
        remaining = in_words(mean * left / workers)
    return {
        **{status: counts[status] for status in Job.Status.values},
        "done": total - left,
        "total": total,
        "remaining": remaining,
        "workers": workers,
        "moving": batch.status == Batch.Status.RUNNING or counts[Job.Status.PLAYING] > 0,
    }


def _section(table: Table, figure: str | None, has_svg: bool) -> dict[str, Any]:
    def shown(cell: Cell) -> tuple[str, str, str]:
        mean = (cell.estimate and cell.estimate.mean) or 0
        shade = f"shade{round(SHADES * abs(mean) / highest)}{' less' * (mean < 0)}"
        return str(cell), urlencode(cell.where, doseq=True), shade

    highest = table.highest or 1
    rows = [(chef, list(map(shown, cells))) for chef, cells in table.rows.items()]
    return {"table": table, "rows": rows, "figure": figure, "has_svg": has_svg}


def batch_file(request: HttpRequest, batch: Batch, name: str) -> HttpResponseBase:
    return exports.download_one(batch_files(*_results(request, batch)), name, f"batch-{batch.pk}-")


def _axes(batch: Batch) -> dict[str, list[str]]:
    plan = batch.plan
    return {
        "kitchen": [kitchen.title for kitchen in plan.kitchens.values()],
        "chef": list(plan.chefs),
        "partner": list(plan.partners),
        "seat": ["Seat 0", "Seat 1"],
    }


def _picked(request: HttpRequest, batch: Batch) -> QuerySet[Job]:
    jobs = batch.jobs.all()
    for axis, among in _axes(batch).items():
        if places := _places(request.GET, axis, among):
            jobs = jobs.filter(**{f"{axis}__in": places})
    status = request.GET.get("status")
    return jobs.filter(status=status) if status in Job.Status.values else jobs


def matches_page(request: HttpRequest, batch: Batch) -> HttpResponse:
    axes, jobs = _axes(batch), _picked(request, batch)
    order = SORTS.get(request.GET.get("sort", ""), F("pk"))
    page = Paginator(jobs.order_by(order, "pk").prefetch_related("match"), 50).get_page(
        request.GET.get("page")
    )
    context = {
        "batch": batch,
        "page": page,
        "rows": [(job, [among[getattr(job, axis)] for axis, among in axes.items()]) for job in page],
        "filters": [(axis, among, _places(request.GET, axis, among)) for axis, among in axes.items()],
        "sorts": SORTS,
        "statuses": Job.Status.values,
        "files": job_files(batch, jobs),
    }
    return admin_page(request, "experiments/matches.html", "Matches", **context)


def matches_file(request: HttpRequest, batch: Batch, name: str) -> HttpResponseBase:
    return exports.download_one(job_files(batch, _picked(request, batch)), name, f"batch-{batch.pk}-")


@require_POST
def obey(request: HttpRequest, batch: Batch, order: str) -> HttpResponse:
    ORDERS[order](batch)
    wake_workers()
    return redirect(batch)


@require_POST
def watch(request: HttpRequest, batch: Batch) -> HttpResponse:
    plan, given = batch.plan, request.POST if "chef" in request.POST else request.GET
    kitchen, chef, partner, seat = (_place(given, axis, among) or 0 for axis, among in _axes(batch).items())
    pair = plan.chefs[chef], plan.partners[partner]
    return watch_live(request, list(plan.kitchens.values())[kitchen], pair, seat, plan.steps)
