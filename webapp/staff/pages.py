"""What the admin's pages have in common."""

from collections.abc import Callable
from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render


def admin_page(request: HttpRequest, template: str, title: str, **context: Any) -> HttpResponse:
    return render(request, template, {**admin.site.each_context(request), "title": title, **context})


class SiteAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    hint = ""  # above the list: what these are, or how to make one
    list_per_page = 50
    show_full_result_count = False

    def guarded(self, view: Callable[..., HttpResponseBase], may: str) -> Callable[..., Any]:
        """A further page, for staff who `may` view, add or change this model."""

        def checked(request: HttpRequest, **arguments: Any) -> Any:
            if not getattr(self, f"has_{may}_permission")(request):
                raise PermissionDenied
            return view(request, **arguments)

        return self.admin_site.admin_view(checked)


class ReadOnly(SiteAdmin):
    """Records that can be read and deleted, but neither typed in nor edited."""

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False
