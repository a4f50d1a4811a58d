"""Causal models, kitchens, partners and cached scores in the admin."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.html import format_html

from causal.errors import InputError
from planner.chefs.registry import check_partner_name
from planner.kitchen.layout import KITCHENS
from planner.kitchen.reading import LEGEND, parse_kitchen
from planner.published.reading import read_upload
from webapp.core.models import CausalModel, InKitchen, LlmScore, Partner, UserKitchen, kitchen_fields
from webapp.core.store import keep_partner
from webapp.staff.pages import ReadOnly, SiteAdmin, admin_page
from webapp.staff.privacy import models_for


class KitchenFilter(admin.SimpleListFilter):
    title = parameter_name = "kitchen"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [*((name, kitchen.title) for name, kitchen in KITCHENS.items()), ("other", "Another")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        if kitchen := KITCHENS.get(self.value() or ""):
            return queryset.filter(grid=kitchen.grid)
        return (
            queryset.exclude(grid__in=[one.grid for one in KITCHENS.values()]) if self.value() else queryset
        )


@admin.display(description="kitchen", ordering="kitchen_name")
def kitchen_title(row: InKitchen) -> str:
    return row.kitchen.title


@admin.display(description="floor plan")
def floor_plan(row: InKitchen) -> str:
    return format_html('<pre class="floor-plan">{}</pre>', row.grid)


@admin.action(description="Offer the selected to every visitor", permissions=["change"])
def share(model_admin: Any, request: HttpRequest, selected: QuerySet[Any]) -> None:
    selected.update(shared=True)


@admin.action(description="Stop offering the selected", permissions=["change"])
def unshare(model_admin: Any, request: HttpRequest, selected: QuerySet[Any]) -> None:
    selected.update(shared=False)


@admin.register(CausalModel)
class CausalModelAdmin(SiteAdmin):
    list_display = ("title", "name", kitchen_title, "source", "shared", "created")
    list_filter = ("shared", KitchenFilter, "created")
    search_fields = ("title", "name", "source", "kitchen_name")
    actions = (share, unshare)
    readonly_fields = ("name", "source", kitchen_title, floor_plan, "created")  # type: ignore[assignment]
    fields = ("title", "shared", *readonly_fields)  # type: ignore[assignment]
    hint = "Learn or import a model in the lab. To measure one, play causalplan:sca=NAME in a batch."

    def view_on_site(self, model: CausalModel) -> str:
        return reverse("lab_model", args=[model.name])

    def get_queryset(self, request: HttpRequest) -> QuerySet[CausalModel]:
        return models_for(request).defer("data")

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False


class KitchenForm(forms.ModelForm):  # type: ignore[type-arg]
    kitchen_name = forms.CharField(label="Name", max_length=100)
    grid = forms.CharField(label="Floor plan", widget=forms.Textarea({"rows": 8}), help_text=LEGEND)

    def clean(self) -> None:
        if not self.errors:
            given = self.cleaned_data
            if not given["kitchen_name"].isprintable():
                raise forms.ValidationError({"kitchen_name": "A name must be plain text on one line."})
            try:
                given |= kitchen_fields(parse_kitchen(given["grid"], given["kitchen_name"]))
            except InputError as error:
                raise forms.ValidationError({"grid": str(error)}) from None


@admin.register(UserKitchen)
class KitchenAdmin(SiteAdmin):
    form = KitchenForm
    fields = ("kitchen_name", "grid", "shared")
    list_display = (kitchen_title, floor_plan, "shared", "created")
    list_filter = ("shared", "created")
    search_fields = ("kitchen_name",)
    actions = (share, unshare)
    hint = "Kitchens beside the five. Matches keep their own copy, so editing one changes no result."

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        return {"shared": True}


class PartnerForm(forms.Form):
    name = forms.CharField(max_length=40, help_text="What to call the chef, such as sp.")
    file = forms.FileField(
        help_text="A zip of <kitchen>/model.json and its shards, or of <kitchen>.safetensors files; "
        "or one such file."
    )


@admin.register(Partner)
class PartnerAdmin(ReadOnly):
    list_display = ("name", kitchen_title, "created")
    list_filter = ("name", KitchenFilter)
    search_fields = ("name", "kitchen_name")
    fields = ("name", kitchen_title, floor_plan, "created")  # type: ignore[assignment]
    readonly_fields = fields  # type: ignore[assignment]
    hint = "Imported agents and proxies cloned here, with a row for each kitchen that they play."

    def get_queryset(self, request: HttpRequest) -> QuerySet[Partner]:
        return Partner.objects.defer("weights")

    def has_add_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("core.add_partner")

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        form = PartnerForm(request.POST or None, request.FILES or None, label_suffix="")
        if form.is_valid():
            try:
                name, file = check_partner_name(form.cleaned_data["name"]), form.cleaned_data["file"]
                keep_partner(name, weights := read_upload(file.name, file.read()))
            except InputError as error:
                form.add_error(None, str(error))
            else:
                kitchens = ", ".join(kitchen.title for kitchen in weights)
                messages.success(request, f"The chef {name} can now play: {kitchens}.")
                return redirect("admin:core_partner_changelist")
        return admin_page(request, "staff/form.html", "Upload a partner", form=form, submit="Upload")


@admin.register(LlmScore)
class LlmScoreAdmin(ReadOnly):
    list_display = ("prompt", "favourite", "model")
    list_filter = ("model",)
    search_fields = ("prompt",)
    fields = ("model", "prompt", "scores")
    hint = "Each situation is scored once. A deleted score is computed again when it is next needed."

    def favourite(self, row: LlmScore) -> str:
        skill = max(row.scores, key=row.scores.get)
        return f"{skill} ({row.scores[skill]:.2f})"
