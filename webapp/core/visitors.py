"""A visitor is a browser, known by a random cookie and needing no account."""

import hashlib
import secrets
from collections.abc import Callable, Mapping

from django.conf import settings
from django.http import HttpRequest, HttpResponse

COOKIE = "causalplan_visitor"
View = Callable[[HttpRequest], HttpResponse]


def visitor_from(cookies: Mapping[str, str]) -> str:
    """Only this digest is stored, so that no table or export holds what would take someone's seat."""
    secret = cookies.get(COOKIE) or secrets.token_urlsafe()
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()[:32]


def visitor_of(request: HttpRequest) -> str:
    return visitor_from(request.COOKIES)


def remember_visitor(view: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        if request.COOKIES.get(COOKIE):
            return view(request)
        secret = request.COOKIES[COOKIE] = secrets.token_urlsafe()
        response = view(request)
        # Another site's form comes without the cookie, and must not replace it.
        if request.method == "GET" or response.status_code < 400:
            response.set_cookie(
                COOKIE, secret, max_age=400 * 86400, httponly=True, samesite="Lax", secure=settings.HTTPS
            )
        return response

    return middleware
