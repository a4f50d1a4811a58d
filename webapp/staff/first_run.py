"""The one-time link that creates the first administrator. There is no default password."""

import hashlib
import secrets
from collections.abc import Callable
from typing import Any

from django.contrib.auth.models import User
from django.db.models import QuerySet

from webapp.staff.models import FirstRunLink


def _has_administrator() -> bool:
    return User.objects.filter(is_superuser=True, is_staff=True, is_active=True).exists()


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def announce_link(url: str, say: Callable[[str], object], **_: Any) -> None:
    if _has_administrator():
        FirstRunLink.objects.all().delete()
        return
    token = secrets.token_hex(20)
    FirstRunLink.objects.create(digest=_digest(token))
    say(f"There is no administrator yet. This link creates one, once: {url}/first-run/{token}/")


def valid_link(token: str) -> QuerySet[FirstRunLink]:
    links = FirstRunLink.objects
    return links.none() if _has_administrator() else links.filter(digest=_digest(token))
