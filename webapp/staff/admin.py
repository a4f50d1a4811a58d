"""The admin site itself: its name, its sign-in and its users."""

from typing import Any

from django.contrib import admin
from django.contrib.admin.forms import AdminAuthenticationForm
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.forms import CheckboxSelectMultiple
from django.http import HttpRequest

from webapp.core.limits import OverQuota, Quota

GUESSES = Quota("wrong passwords", per_visitor=10, per_address=30, minutes=10)


class SignIn(AdminAuthenticationForm):
    def clean(self) -> dict[str, Any]:
        assert self.request
        try:
            GUESSES.check(self.request)
            try:
                return super().clean()
            except ValidationError:
                GUESSES.spend(self.request)
                raise
        except OverQuota as error:
            raise ValidationError(str(error)) from None


admin.site.site_header = admin.site.site_title = "CausalPlan"
admin.site.index_title = "Admin"
admin.site.login_form = SignIn
admin.site.enable_nav_sidebar = False
admin.site.empty_value_display = "–"
admin.site.unregister(User)


@admin.register(User)
class StaffAdmin(UserAdmin):  # type: ignore[type-arg]
    """Players need no account, so a new user is staff, and gets a group straight away."""

    add_fieldsets = ((None, {"fields": ("username", "password1", "password2", "groups")}),)
    filter_horizontal = ("user_permissions",)

    def formfield_for_manytomany(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if db_field.name == "groups":
            kwargs |= {"widget": CheckboxSelectMultiple}
        return super().formfield_for_manytomany(db_field, request, **kwargs)

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        obj.is_staff |= not change
        super().save_model(request, obj, form, change)
