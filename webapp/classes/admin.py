from typing import TYPE_CHECKING

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from webapp.classes.models import Classroom

# Only the stubs make ModelAdmin generic.
if TYPE_CHECKING:
    ModelAdmin = admin.ModelAdmin[Classroom]
else:
    ModelAdmin = admin.ModelAdmin


@admin.register(Classroom)
class ClassroomAdmin(ModelAdmin):
    """For finding and deleting classes. They are opened and run under /classes/."""

    list_display = ["title", "instructor", "kitchen_name", "locked", "created"]
    search_fields = ["title"]
    readonly_fields = ["code", "created"]
    fields = ["title", "instructor", "code", "kitchen_name", "partner", "locked", "created"]
    view_on_site = False

    def get_queryset(self, request: HttpRequest) -> QuerySet[Classroom]:
        """A superuser looks after the site, and may have to delete anyone's class."""
        classes = super().get_queryset(request)
        return classes if request.user.is_superuser else classes.filter(instructor=request.user.pk)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Classroom | None = None) -> bool:
        return False
