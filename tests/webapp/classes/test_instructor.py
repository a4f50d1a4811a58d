import csv
import io

import pytest
from django.contrib.auth.models import User
from django.test import Client
from django.urls import reverse

from tests.webapp.classes.people import JSON, RULES, act, cook, enter, join, news, state
from webapp.classes import urls
from webapp.classes.models import Classroom, Game, Learning, Round, Student
from webapp.core.models import CausalModel
from webapp.core.store import keep_causal_model
from webapp.core.visitors import visitor_of
from webapp.lab.models import Job
from webapp.rooms.models import Segment, StoredMatch
from webapp.rooms.opening import open_room

STORED = (Classroom, Student, Round, Game, Learning, StoredMatch, Segment, Job, CausalModel)


@pytest.fixture
def played(teacher, classroom):
    """A student, after a round from which a model has been learned."""
    ada = join(classroom, "Ada")
    act(teacher, classroom, "start")
    cook(enter(ada, classroom), 60)
    act(teacher, classroom, "end")
    act(teacher, classroom, "learn")
    model = keep_causal_model(b"rows", "The class", "matches", classroom.kitchen)
    assert Job.objects.update(model=model, status="done") == 1
    return ada


def everything():
    return [list(table.objects.order_by("pk").values()) for table in STORED]


def test_nobody_else_reaches_any_of_the_instructors_addresses(teacher, classroom, played, new_instructor):
    parts = {"pk": classroom.pk, "student": Student.objects.get().pk, "game": Game.objects.get().pk}
    addresses = [
        reverse(f"classes:{url.name}", kwargs={name: parts[name] for name in ("pk", *url.pattern.converters)})
        for url in urls.teaching
    ]
    root, plain = Client(), Client()
    root.force_login(User.objects.create_superuser("root"))
    plain.force_login(User.objects.create_user("plain"))
    others = [(Client(), 302), (played, 302), (plain, 302), (new_instructor("other"), 404), (root, 404)]
    before = everything()
    for address in addresses:
        for client, status in others:
            for answer in (
                client.get(address),
                client.post(address, RULES | {"name": "locked", "on": "true"}),
            ):
                assert answer.status_code == status, address
                assert status == 404 or answer.url.startswith("/admin/login/")
        assert played.get(address, headers=JSON).status_code == 403
        assert teacher.get(address).status_code in (200, 405)
    assert everything() == before


def test_ones_own_class_is_no_door_to_anothers_students_or_games(classroom, played, new_instructor):
    other = new_instructor("other")
    own = other.post("/classes/open/", RULES | {"title": "Mine"}).url
    assert other.get(f"{own}games/{Game.objects.get().pk}/").status_code == 404
    assert other.post(f"{own}students/{Student.objects.get().pk}/remove/").status_code == 404
    for listing in ("/classes/", "/admin/classes/classroom/"):
        assert "Mine" in other.get(listing).text
        assert classroom.title not in other.get(listing).text
    assert "Mine" in other.get(f"/admin/classes/classroom/{own.split('/')[2]}/change/").text
    other.post(f"/admin/classes/classroom/{classroom.pk}/delete/", {"post": "yes"})
    assert Classroom.objects.count() == 2


def test_only_instructors_open_classes(db, client):
    assert client.post("/classes/open/", RULES | {"title": "x"}).url.startswith("/admin/login/")
    client.force_login(User.objects.create_user("researcher", is_staff=True))
    assert client.post("/classes/open/", RULES | {"title": "x"}).url.startswith("/admin/login/")
    assert "group Instructors" in client.get("/classes/").text
    assert not Classroom.objects.exists()


@pytest.mark.parametrize(
    ("field", "value", "said"),
    [
        ("kitchen", "kitchen.layout", "not on offer"),
        ("partner", "nobody", "no chef named"),
        ("partner", "human", "no chef named"),
        ("partner", "causalplan:sca=missing", "missing"),
        ("seconds", "301", "Seconds: "),
        ("seconds", "soon", "Seconds: "),
        ("tick_ms", "1", "Pace: "),
    ],
)
def test_bad_rules_are_named(teacher, classroom, field, value, said):
    assert said in act(teacher, classroom, "start", **{field: value}).json()["error"]
    assert not Round.objects.exists()


def test_the_desk_warns_when_phones_cannot_reach_the_site(teacher, classroom, settings):
    assert "Phones cannot reach" in teacher.get(classroom.get_absolute_url(), SERVER_NAME="localhost").text
    settings.PUBLIC_URL = "https://cook.example.org"
    page = teacher.get(classroom.get_absolute_url(), SERVER_NAME="localhost")
    assert "Phones cannot reach" not in page.text
    assert page.context["link"] == f"https://cook.example.org/c/{classroom.code}/"


@pytest.mark.parametrize("way", ["desk", "admin", "admin action", "with its instructor"])
def test_deleting_a_class_deletes_all_that_came_of_it_and_nothing_else(teacher, classroom, played, way):
    act(teacher, classroom, "switch", name="shares_model", on="true")
    act(teacher, classroom, "start")
    cook(enter(played, classroom), 5, finish=False)
    edited = keep_causal_model(b"rows", "Edited", "edit", classroom.kitchen)
    Job.objects.create(kind="edit", parent=Job.objects.get().model, model=edited)
    unrelated = open_room(classroom.kitchen, ("human", "stay"), Student.objects.get().visitor)
    if way == "desk":
        act(teacher, classroom, "delete")
    elif way == "admin":
        teacher.post(f"/admin/classes/classroom/{classroom.pk}/delete/", {"post": "yes"})
    elif way == "admin action":
        chosen = {"action": "delete_selected", "_selected_action": classroom.pk, "post": "yes"}
        teacher.post("/admin/classes/classroom/", chosen)
    else:
        teacher.user.delete()
    assert unrelated.delete()[0] == 1
    assert not any(everything())
    assert news(played, classroom) == {"outside": True}


def test_learning_takes_the_ended_games_of_the_last_kitchen_once(teacher, classroom):
    ada, bo = join(classroom, "Ada"), join(classroom, "Bo")
    assert "Play a round first" in act(teacher, classroom, "learn").json()["error"]
    ended = []
    for kitchen in ("coordination_ring", "cramped_room", "coordination_ring"):
        act(teacher, classroom, "end")
        act(teacher, classroom, "start", kitchen=kitchen)
        ended.append(enter(ada, classroom))
        cook(ended[-1], 10)
    cook(enter(bo, classroom), 10, finish=False)
    first, again = (act(teacher, classroom, "learn").url for _ in range(2))
    job = Job.objects.get()
    assert first == again == job.get_absolute_url()
    assert job.order["matches"] == [ended[0].match_id, ended[2].match_id]
    assert job.kitchen.name == "coordination_ring"


def test_students_get_the_model_and_the_leaderboard_only_while_they_are_shared(teacher, classroom, played):
    assert news(played, classroom)["model"] is news(played, classroom)["standings"] is None
    for name in ("shares_model", "shares_leaderboard"):
        act(teacher, classroom, "switch", name=name, on="true")
    assert news(played, classroom)["model"] == state(teacher, classroom)["learned"]["url"]
    assert [row["nickname"] for row in news(played, classroom)["standings"]] == ["Ada"]
    for name in ("shares_model", "shares_leaderboard"):
        act(teacher, classroom, "switch", name=name, on="false")
    assert news(played, classroom)["model"] is news(played, classroom)["standings"] is None


def test_the_instructors_own_lab_models_are_offered_as_partners(teacher, classroom):
    visitor = visitor_of(teacher.get("/classes/").wsgi_request)
    own = keep_causal_model(b"", "Cut", "edit", classroom.kitchen, visitor=visitor)
    keep_causal_model(b"", "Another's", "edit", classroom.kitchen, visitor="another")
    assert state(teacher, classroom)["lab_partners"] == [[f"causalplan:sca={own.name}", "Cut"]]


def test_nicknames_stay_text_in_the_spreadsheet_and_on_the_projector(teacher, classroom):
    students = [join(classroom, nickname) for nickname in ("<b>x</b>", 'a"b', "=1+1", "Zoë; Jo")]
    act(teacher, classroom, "start")
    game = enter(students[0], classroom)
    score = cook(game, 60)
    sheet = teacher.get(f"{classroom.get_absolute_url()}scores.csv").content.decode("utf-8-sig")
    assert list(csv.reader(io.StringIO(sheet))) == [
        ["nickname", "round 1", "total"],
        ["<b>x</b>", str(score), str(score)],
        ['a"b', "", "0"],
        ["'=1+1", "", "0"],
        ["Zoë; Jo", "", "0"],
    ]
    page = teacher.get(f"{classroom.get_absolute_url()}games/{game.pk}/")
    assert page.context["setup"]["names"] == ["<b>x</b>", "Scripted expert"]
    assert "<b>x</b>" not in page.text
