"""Instructors and researchers."""

from typing import Any

from django.apps import apps
from django.contrib.auth.management import create_permissions
from django.contrib.auth.models import Group, Permission

# By app: its permissions' code names, or None for all of them.
GROUPS: dict[str, dict[str, str | None]] = {
    "Instructors": {
        "classes": None,
        "rooms": "view_storedmatch",
        "core": "view_causalmodel change_causalmodel view_userkitchen add_userkitchen change_userkitchen",
    },
    "Researchers": {
        "experiments": None,
        "rooms": "view_storedmatch delete_storedmatch",
        "core": "view_causalmodel change_causalmodel delete_causalmodel view_llmscore "
        "view_userkitchen add_userkitchen change_userkitchen delete_userkitchen "
        "view_partner add_partner delete_partner",
    },
}


def create_groups(**_: Any) -> None:
    """After each migration, so that the groups get the permissions of new tables."""
    for app in apps.get_app_configs():
        create_permissions(app, verbosity=0)  # Django has not yet come to the apps listed after this one
    for name, allowed in GROUPS.items():
        group = Group.objects.get_or_create(name=name)[0]
        for label, codes in allowed.items():
            permissions = Permission.objects.filter(content_type__app_label=label)
            group.permissions.add(*(permissions.filter(codename__in=codes.split()) if codes else permissions))
