"""What every page gets: a content security policy, and errors in plain words."""

from django.db import DataError, InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string

from causal.errors import InputError
from webapp.core.database import explain_outage
from webapp.core.limits import OverQuota
from webapp.core.visitors import View

POLICY = (
    "default-src 'self'; img-src 'self' data: blob:; object-src 'none'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'"
)


def content_security_policy(view: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = view(request)
        response.setdefault("Content-Security-Policy", POLICY)
        return response

    return middleware


class ExplainErrors:
    """A view may raise `InputError`: its message reaches the page, or a script's `fetch` as JSON."""

    def __init__(self, view: View) -> None:
        self._view = view

    def __call__(self, request: HttpRequest) -> HttpResponse:
        return self._view(request)

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, InputError):
            message, status = str(error), 429 if isinstance(error, OverQuota) else 400
        elif isinstance(error, DataError):
            message, status = "Some text is too long, or holds a character that cannot be stored.", 400
        elif isinstance(error, OperationalError | InterfaceError):
            message, status = explain_outage(error), 503
        else:
            return None
        if request.headers.get("Accept") == "application/json":
            return JsonResponse({"error": message}, status=status)
        return HttpResponse(render_to_string("error.html", {"message": message}), status=status)
