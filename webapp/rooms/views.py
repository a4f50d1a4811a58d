import secrets

from django.core.paginator import Paginator
from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.response import TemplateResponse
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_POST

from causal.errors import InputError
from planner.chefs.registry import BUILT_IN
from planner.kitchen.reading import MAX_BYTES, parse_kitchen, read_kitchen
from planner.match import PERSON
from webapp.core import limits
from webapp.core.address import share_url
from webapp.core.kitchens import keep_kitchen, kitchen_choices
from webapp.core.models import CausalModel
from webapp.core.visitors import visitor_of
from webapp.rooms import lobby, opening, wire
from webapp.rooms.models import StoredMatch
from webapp.rooms.replay import replay_of

AGENTS = ("causalplan", "proagent")  # the chefs whose decisions have panels


def home(request: HttpRequest, **problem: str) -> HttpResponse:
    """The address can preset any field, as in /?kitchen=counter_circuit&model=NAME."""
    visitor = visitor_of(request)
    kitchens = kitchen_choices(visitor)
    chosen = {name: request.GET.get(name, str(default)) for name, default in lobby.DEFAULTS.items()}
    if chosen["kitchen"] not in kitchens:
        chosen["kitchen"] = lobby.DEFAULTS["kitchen"]
    listed = CausalModel.listed_to(visitor) | CausalModel.objects.filter(name=chosen["model"][:100])
    context = {
        "kitchens": kitchens,
        "chefs": lobby.chef_choices(kitchens),
        "models": listed.exclude(grid="").values("name", "title")[:50],
        "paces": lobby.PACES,
        "lengths": lobby.LENGTHS,
        "chosen": chosen,
    }
    return render(request, "rooms/lobby.html", context | problem, status=400 if problem else 200)


@require_POST
def add_kitchen(request: HttpRequest) -> HttpResponse:
    text, name = request.POST.get("grid", ""), request.POST.get("name", "").strip()
    try:
        if upload := request.FILES.get("file"):
            kitchen = read_kitchen(upload.read(MAX_BYTES + 1), name or str(upload.name).rsplit(".", 1)[0])
        else:
            kitchen = parse_kitchen(text, name or "My kitchen")
        if not kitchen.name.isprintable():
            raise InputError("A kitchen's name must be plain text on one line.")
        limits.NEW_KITCHENS.spend(request)
    except InputError as error:
        return home(request, kitchen_error=str(error), kitchen_text=text, kitchen_name=name)
    return redirect(f"/?kitchen={keep_kitchen(visitor_of(request), kitchen)}")


@require_POST
def play(request: HttpRequest) -> HttpResponse:
    limits.NEW_GAMES.spend(request)
    return redirect(lobby.NewRoom(request.POST).open(visitor_of(request), staff=request.user.is_staff))


def chef_title(chef: str) -> str:
    name, _, options = chef.partition(":")
    title = "Person" if name == PERSON else BUILT_IN[name].title if name in BUILT_IN else name
    return f"{title} ({options})" if options else title


@never_cache
def room(request: HttpRequest, token: str, replay: bool = False) -> TemplateResponse:
    row, visitor = get_object_or_404(StoredMatch, token=token), visitor_of(request)
    seat, controls = row.seat_of(visitor), row.controlled_by(visitor)
    live = not replay and row.status == StoredMatch.Status.OPEN and row.origin == StoredMatch.Origin.ROOM
    links = {"watch": share_url(request, row.get_absolute_url())}
    if live and controls and row.free_seat is not None:
        links["invite"] = share_url(request, reverse("join", args=[token, row.invite]))
    thinks = [chef.partition(":")[0] in AGENTS for chef in row.chefs]
    setup = {
        "base": row.get_absolute_url(),
        "token": token,
        "live": live,
        "rows": row.kitchen.rows,
        "steps": row.steps,
        "tick_ms": row.tick_ms,
        "seat": seat,
        "controls": controls,
        "names": ["You" if index == seat else chef_title(chef) for index, chef in enumerate(row.chefs)],
        "thinks": thinks,
        "what_if": row.what_if,
        "links": links,
        **wire.VOCABULARY,
    }
    context = {"match": row, "setup": setup, "thinks": any(thinks), "paces": lobby.PACES}
    return TemplateResponse(request, "rooms/room.html", context)  # a class shows it in a page of its own


@gzip_page
def record(request: HttpRequest, token: str) -> HttpResponse:
    row = get_object_or_404(StoredMatch, token=token)
    return HttpResponse(wire.encode(replay_of(row)), content_type="application/json")


def join(request: HttpRequest, token: str, invite: str) -> HttpResponse:
    """Taking the seat needs a click, or a chat's link preview would take it."""
    row, visitor = get_object_or_404(StoredMatch, token=token), visitor_of(request)
    if not secrets.compare_digest(invite, row.invite):
        raise Http404
    if row.seat_of(visitor) is not None:
        return redirect(row)
    if request.method == "POST" and row.free_seat is not None:
        holder = f"holder{row.free_seat}"
        if StoredMatch.objects.filter(pk=row.pk, **{holder: ""}).update(**{holder: visitor}):
            return redirect(row)
        row.refresh_from_db()
    return render(request, "rooms/join.html", {"match": row})


def _match_to_build_on(request: HttpRequest, token: str) -> StoredMatch:
    row = get_object_or_404(StoredMatch, token=token)
    if not (request.user.is_staff or row.controlled_by(visitor_of(request))):
        opening.check_visitors_may_use(row.chefs)
    limits.NEW_GAMES.spend(request)
    return row


@require_POST
def rematch(request: HttpRequest, token: str) -> HttpResponse:
    _match_to_build_on(request, token)
    return redirect(opening.rematch(token, visitor_of(request)))


@require_POST
def what_if(request: HttpRequest, token: str) -> HttpResponse:
    row = _match_to_build_on(request, token)
    step, (seat, _, skill) = request.POST.get("step", ""), request.POST.get("change", "").partition(":")
    if not (step.isdecimal() and len(step) < 6 and seat in ("0", "1")):
        raise InputError("Pick a moment and what to change.")
    return redirect(opening.what_if(row, visitor_of(request), int(step), int(seat), skill or None))


def my_games(request: HttpRequest) -> HttpResponse:
    visitor = visitor_of(request)
    rows = StoredMatch.objects.filter(Q(creator=visitor) | Q(holder0=visitor) | Q(holder1=visitor))
    page = Paginator(rows.order_by("-pk"), 30).get_page(request.GET.get("page"))
    games = [
        (
            row,
            [
                "You" if holder == visitor else chef_title(chef)
                for chef, holder in zip(row.chefs, row.holders, strict=True)
            ],
        )
        for row in page
    ]
    return render(request, "rooms/my_games.html", {"page": page, "games": games})
