from django.db import models


class FirstRunLink(models.Model):
    """In the database, so that any web process honours a link that another printed."""

    digest = models.CharField(max_length=64, primary_key=True)

    def __str__(self) -> str:
        return "First-run link"
