"""Stored matches in the admin: finding them, replaying them, and taking their data away."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.admin.options import IncorrectLookupParameters
from django.db.models import Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html

from causal.errors import InputError
from planner.match import PERSON
from webapp.core.admin import KitchenFilter, floor_plan, kitchen_title
from webapp.experiments import cloning
from webapp.experiments.exports import download_one, match_files
from webapp.experiments.models import Cloning
from webapp.rooms.models import StoredMatch
from webapp.staff.pages import ReadOnly, admin_page
from webapp.staff.privacy import matches_for

FILES = tuple(match_files(StoredMatch.objects.none()))


class PeopleFilter(admin.SimpleListFilter):
    title = parameter_name = "people"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("yes", "With a person"), ("no", "Agents only")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        people = Q(chef0=PERSON) | Q(chef1=PERSON)
        return queryset.filter({"yes": people, "no": ~people}.get(self.value() or "", Q()))


class CloneForm(forms.Form):
    name = forms.CharField(max_length=40, help_text="What to call the chef, such as class-a.")


def _export_action(name: str) -> Any:
    @admin.action(description=f"Download the selected as {name}", permissions=["view"])
    def export(model_admin: Any, request: HttpRequest, selected: QuerySet[StoredMatch]) -> Any:
        return download_one(match_files(selected), name)

    export.__name__ = f"export_{name.replace('.', '_')}"
    return export


@admin.register(StoredMatch)
class MatchAdmin(ReadOnly):
    list_display = ("id", "replay", kitchen_title, "chef0", "chef1", "score", "status", "origin", "created")
    list_filter = ("status", "origin", PeopleFilter, KitchenFilter, "created")
    search_fields = ("chef0", "chef1", "kitchen_name", "=token")
    search_help_text = "By chef, kitchen, or the code in a match's link."
    actions = (*map(_export_action, FILES), "clone")
    fields = readonly_fields = (  # type: ignore[assignment]
        *("replay", "batch", kitchen_title, floor_plan, "chef0", "chef1", "score", "status", "error"),
        *("steps", "step", "seed", "episode", "origin", "created", "made_with", "stats"),
    )
    change_list_template = "admin/match_list.html"
    files = FILES
    view_on_site = False

    def get_queryset(self, request: HttpRequest) -> QuerySet[StoredMatch]:
        return matches_for(request)

    def replay(self, row: StoredMatch) -> str:
        return format_html('<a href="{}">Replay</a>', reverse("replay", args=[row.token]))

    def batch(self, row: StoredMatch) -> str | None:
        job = getattr(row, "job", None)
        return job and format_html('<a href="{}">{}</a>', job.batch.get_absolute_url(), job.batch)

    def get_urls(self) -> list[URLPattern]:
        export = path("export/<name>", self.guarded(self.export, "view"), name="rooms_storedmatch_export")
        return [export, *super().get_urls()]

    def export(self, request: HttpRequest, name: str) -> HttpResponseBase:
        """All that the list's search and filters find."""
        try:
            return download_one(match_files(self.get_changelist_instance(request).queryset), name)
        except IncorrectLookupParameters:
            raise Http404 from None

    def has_clone_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perms(["core.add_partner", "experiments.add_cloning"])

    @admin.action(description="Clone the people in the selected into a partner", permissions=["clone"])
    def clone(self, request: HttpRequest, selected: QuerySet[StoredMatch]) -> HttpResponse | None:
        form = CloneForm(request.POST if "name" in request.POST else None, label_suffix="")
        try:
            games = cloning.peoples_games(selected)
        except InputError as error:
            messages.error(request, str(error))
            return None
        if form.is_valid():
            try:
                Cloning.objects.create(name=cloning.free_name(form.cleaned_data["name"]), matches=games)
            except InputError as error:
                form.add_error("name", str(error))
            else:
                return redirect("admin:experiments_cloning_changelist")
        selection = ("action", "select_across", "_selected_action")
        context = {
            "form": form,
            "hidden": [(name, value) for name in selection for value in request.POST.getlist(name)],
            "note": f"Games with people: {len(games):,}. A proxy is trained for each of their kitchens.",
        }
        return admin_page(request, "staff/form.html", "Clone a partner", submit="Clone", **context)
