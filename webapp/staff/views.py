from django.conf import settings
from django.contrib.auth import login
from django.contrib.auth.forms import UserCreationForm
from django.contrib.auth.models import User
from django.db import connection, transaction
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from webapp import __version__
from webapp.core.models import Process
from webapp.rooms.models import StoredMatch
from webapp.staff.first_run import valid_link
from webapp.staff.models import FirstRunLink
from webapp.staff.pages import admin_page
from webapp.staff.privacy import matches_for
from webapp.work.app import ROLES, queue_lengths
from webapp.work.health import llm_status

ROOMS_LISTED = 50
USED = "This link is wrong or has been used. Sign in at /admin/, or restart the server to print a new one."


@never_cache
@sensitive_post_parameters()
def first_run(request: HttpRequest, token: str) -> HttpResponse:
    form: UserCreationForm[User] = UserCreationForm(request.POST or None, label_suffix="")
    if not valid_link(token).exists():
        return render(request, "error.html", {"message": USED}, status=404)
    if not form.is_valid():
        return render(request, "staff/first_run.html", {"form": form})
    user = form.save(commit=False)
    user.is_staff = user.is_superuser = True
    with transaction.atomic():
        # Of two requests at once, only one finds links to delete.
        if FirstRunLink.objects.all().delete()[0]:
            user.save()
            login(request, user)
    return redirect("admin:index")


def status(request: HttpRequest) -> HttpResponse:
    processes, waiting = list(Process.alive().order_by("role", "name")), queue_lengths()
    names = [process.name for process in processes]
    live = Q(status=StoredMatch.Status.OPEN, owner__in=names)
    listed = matches_for(request).filter(live).order_by("-pk")[:ROOMS_LISTED]
    context = {
        "version": __version__,
        "database": connection.display_name,
        "broker": "Redis" if settings.REDIS_URL else "built in",
        "llm": llm_status(),
        "processes": processes,
        "queues": [(role, sum(one.role == role for one in processes), waiting[role]) for role in ROLES],
        "room_count": StoredMatch.objects.filter(live).count(),
        # A room's link lets its holder watch.
        "rooms": listed if request.user.has_perm("rooms.view_storedmatch") else [],
    }
    return admin_page(request, "staff/status.html", "Status", **context)
