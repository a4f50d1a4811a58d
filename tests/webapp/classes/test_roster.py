import pytest
from django.test import Client
from hypothesis import given, settings
from hypothesis import strategies as st

from causal.errors import InputError
from tests.webapp.classes.people import act, enter, join, news, state
from webapp.classes import limits
from webapp.classes.models import NICKNAME_LENGTH, Student
from webapp.classes.roster import read_nickname
from webapp.rooms.models import StoredMatch


def test_a_code_is_found_however_it_is_typed(classroom, client):
    code = classroom.code
    for typed in (code, code.lower(), f" {code[:3]} {code[3:]} ", f"{code[:3]}-{code[3:]}"):
        assert classroom.title in client.get("/classes/", {"code": typed}).text
    for typed in ("", "\0", "é" * 5000):
        assert "No class has that code" in client.get("/classes/", {"code": typed}).text


def test_past_the_quota_a_guess_tells_nothing_but_a_member_gets_in(classroom):
    ada, guesser = join(classroom, "Ada"), Client()
    for client in (ada, guesser):
        for _ in range(limits.WRONG_CODES.per_visitor):
            assert client.get("/c/AAAAAA/").status_code == 400
    right, wrong = guesser.get(f"/c/{classroom.code}/"), guesser.get("/c/AAAAAA/")
    assert right.status_code == wrong.status_code == 429
    assert guesser.post(f"/c/{classroom.code}/", {"nickname": "Eve"}).status_code == 429
    assert ada.get(f"/c/{classroom.code}/").url == f"/classes/{classroom.pk}/"


def test_a_full_class_of_clumsy_typists_behind_one_address_gets_in(classroom):
    for number in range(limits.STUDENTS):
        client = Client()
        for _ in range(2):
            client.get("/c/AAAAAA/")
        assert client.post(f"/c/{classroom.code}/", {"nickname": f"Cook {number}"}).status_code == 302
    assert "it takes 100 students" in join(classroom, "One more").answer.text


@pytest.mark.parametrize(
    ("nickname", "said"),
    [
        (" ADA ", "has that nickname"),
        ("Ａda", "has that nickname"),
        ("A\u200dda", "has that nickname"),
        ("  ", "Type a nickname"),
        ("\u200d", "Type a nickname"),
        ("x" * 19, "at most 18"),
        ("a\0b", "invisible"),
        ("a\u202eb", "invisible"),
    ],
)
def test_a_bad_nickname_says_why(classroom, nickname, said):
    join(classroom, "Ada")
    assert said in join(classroom, nickname).answer.text
    assert Student.objects.count() == 1


@settings(derandomize=True, database=None)
@given(st.text(max_size=25))
def test_any_nickname_is_refused_or_fit_to_store(typed):
    try:
        nickname = read_nickname(typed)
    except InputError:
        return
    assert 0 < len(nickname) <= NICKNAME_LENGTH and "\0" not in nickname
    assert read_nickname(nickname) == nickname


def test_joining_twice_keeps_the_first_place(classroom):
    ada = join(classroom, "Ada 👩‍🍳")
    assert ada.post(f"/c/{classroom.code}/", {"nickname": "Bo"}).status_code == 302
    assert Student.objects.get().nickname == "Ada 👩‍🍳"


def test_a_locked_class_keeps_its_students_and_takes_no_more(teacher, classroom):
    ada = join(classroom, "Ada")
    act(teacher, classroom, "switch", name="locked", on="true")
    assert "is locked" in join(classroom, "Bo").answer.text
    assert ada.get(f"/c/{classroom.code}/", follow=True).status_code == 200


def test_a_removed_student_loses_their_game_and_stays_out_until_let_back(teacher, classroom):
    eve = join(classroom, "Eve")
    act(teacher, classroom, "start")
    play = news(eve, classroom)["play"]
    act(teacher, classroom, f"students/{enter(eve, classroom).student_id}/remove")
    for answer in (
        eve.get(play, follow=True),
        eve.post(f"/c/{classroom.code}/", {"nickname": "E"}, follow=True),
    ):
        assert answer.status_code == 403 and "You were removed" in answer.text
    assert not StoredMatch.objects.exists()
    assert Student.objects.get().nickname == ""
    assert state(teacher, classroom)["standings"] == []
    act(teacher, classroom, "readmit")
    eve.post(f"/c/{classroom.code}/", {"nickname": "Eve"})
    assert news(eve, classroom)["play"] == play
