from django.apps import AppConfig
from django.db.models.signals import post_migrate

from webapp.core.signals import serving


class StaffConfig(AppConfig):
    name = "webapp.staff"

    def ready(self) -> None:
        from webapp.staff.first_run import announce_link
        from webapp.staff.groups import create_groups

        post_migrate.connect(create_groups, sender=self)
        serving.connect(announce_link)
