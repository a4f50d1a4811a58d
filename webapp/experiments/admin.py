from collections.abc import Callable
from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import Count, OuterRef, QuerySet, Subquery
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.urls import URLPattern, path

from webapp.experiments import batches, composing, views
from webapp.experiments.models import Batch, Cloning, Job
from webapp.staff.pages import ReadOnly, SiteAdmin

View = Callable[..., HttpResponseBase]


def _jobs(status: str) -> Subquery:
    jobs = Job.objects.filter(batch=OuterRef("pk"), status=status)
    return Subquery(jobs.values("batch").annotate(count=Count("pk")).values("count"))


@admin.register(Batch)
class BatchAdmin(SiteAdmin):
    list_display = ("title", "status", "played", "failed", "author", "created")
    list_filter = ("status", "created")
    list_per_page = 30
    search_fields = ("title", "author", "file")
    search_help_text = "By title, author, chef or kitchen."
    actions = ("cancel", "resume")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Batch]:
        return Batch.objects.annotate(played=_jobs(Job.Status.FINISHED), failed=_jobs(Job.Status.FAILED))

    @admin.display(description="Matches played")
    def played(self, batch: Any) -> str:
        return f"{batch.played or 0:,} of {batch.plan.matches:,}"

    def failed(self, batch: Any) -> int | None:
        return batch.failed or None

    @admin.action(description="Cancel selected batches", permissions=["change"])
    def cancel(self, request: HttpRequest, selected: QuerySet[Batch]) -> None:
        for batch in selected:
            batches.cancel(batch)

    @admin.action(description="Resume selected batches", permissions=["change"])
    def resume(self, request: HttpRequest, selected: QuerySet[Batch]) -> None:
        for batch in selected:
            batches.resume(batch)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> tuple[Any, Any, Any, Any]:
        """Django would list every job."""
        matches = Job.objects.filter(batch__in=[batch.pk for batch in objs]).exclude(match=None).count()
        return [str(batch) for batch in objs], {"batches": len(objs), "matches": matches}, set(), []

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Batch]) -> None:
        for batch in queryset:
            batch.delete()

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        return composing.new_batch(request)

    def get_urls(self) -> list[URLPattern]:
        def of_batch(route: str, view: View, name: str, may: str = "view", **fixed: str) -> URLPattern:
            def found(request: HttpRequest, pk: int, **rest: str) -> HttpResponseBase:
                return view(request, get_object_or_404(Batch, pk=pk), **rest, **fixed)

            return path(f"<int:pk>/{route}", self.guarded(found, may), name=f"experiments_batch_{name}")

        return [
            path("estimate/", self.guarded(composing.estimate, "add"), name="experiments_batch_estimate"),
            of_batch("change/", views.results_page, "results"),
            of_batch("files/<name>", views.batch_file, "file"),
            of_batch("matches/", views.matches_page, "matches"),
            of_batch("matches/<name>", views.matches_file, "matches_file"),
            of_batch("watch/", views.watch, "watch"),
            *(of_batch(f"{order}/", views.obey, order, "change", order=order) for order in views.ORDERS),
            *super().get_urls(),
        ]

    def change_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        """A batch is never edited: its results page has this address."""
        raise Http404


@admin.register(Cloning)
class CloningAdmin(ReadOnly):
    list_display = fields = ("name", "games", "status", "outcome", "created")
    list_filter = ("status",)
    search_fields = ("name",)
    hint = "To clone people into a partner, select their games under Matches and choose that action."

    def games(self, order: Cloning) -> int:
        return len(order.matches)
