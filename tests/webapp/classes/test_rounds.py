from django.test import Client

from tests.webapp.classes.people import act, cook, enter, join, let_pass, news, state
from webapp.classes.models import Game
from webapp.classes.rounds import GRACE, LEAD_IN
from webapp.classes.upkeep import end_rounds_on_time
from webapp.rooms.models import StoredMatch


def test_games_of_a_round_start_together_and_seats_swap_between_rounds(teacher, classroom):
    students = [join(classroom, name) for name in ("Ada", "Bo")]
    for chefs in (("human", "expert"), ("expert", "human")):
        act(teacher, classroom, "start")
        assert "still being played" in act(teacher, classroom, "start").json()["error"]
        matches = [enter(student, classroom).match for student in students * 2]
        assert len({match.pk for match in matches}) == 2
        rules = {(match.starts_at, match.steps, match.chefs) for match in matches}
        assert rules == {(classroom.latest_round.starts_at, 400, chefs)}
        act(teacher, classroom, "end")


def test_a_latecomer_plays_what_is_left_unless_that_is_next_to_nothing(teacher, classroom):
    act(teacher, classroom, "start")
    let_pass(classroom, LEAD_IN.seconds + 30)
    assert 100 < enter(join(classroom, "Ada"), classroom).match.steps < 200
    let_pass(classroom, 27)
    bo = join(classroom, "Bo")
    assert news(bo, classroom)["play"] is None
    assert bo.get(f"/classes/{classroom.pk}/rounds/1/").url == f"/classes/{classroom.pk}/"


def test_sleeping_phones_hold_up_neither_the_round_nor_the_leaderboard(teacher, classroom):
    ada, dozy, still, _ = (join(classroom, name) for name in ("Ada", "Dozy", "Still", "Absent"))
    act(teacher, classroom, "start")
    whole, part = cook(enter(ada, classroom), 120), cook(enter(dozy, classroom), 60, finish=False)
    enter(still, classroom)
    let_pass(classroom, LEAD_IN.seconds + 60)
    end_rounds_on_time()
    assert state(teacher, classroom)["round"]["running"]
    assert state(teacher, classroom)["standings"][0]["points"] == whole
    let_pass(classroom, GRACE.seconds)
    end_rounds_on_time()
    assert not state(teacher, classroom)["round"]["running"]
    assert whole > part > 0
    assert [row["points"] for row in state(teacher, classroom)["standings"]] == [whole, part, None, None]
    # No score of a game that was cut short can reach a researcher's means.
    assert list(StoredMatch.objects.order_by("pk").values_list("score", "step")) == [(whole, 120), (None, 60)]


def test_a_round_ends_with_its_clock_when_every_game_has(teacher, classroom):
    ada, scores = join(classroom, "Ada"), []
    for steps in (60, 120):
        act(teacher, classroom, "start")
        scores.append(cook(enter(ada, classroom), steps))
        end_rounds_on_time()
        assert classroom.latest_round.running  # someone may still join
        let_pass(classroom, LEAD_IN.seconds + 60)
        end_rounds_on_time()
        assert not classroom.latest_round.running
    [row] = state(teacher, classroom)["standings"]
    assert (row["points"], row["total"]) == (scores[1], sum(scores))


def test_a_student_is_told_of_no_game_but_their_own(teacher, classroom):
    ada, bo, stranger = join(classroom, "Ada"), join(classroom, "Bo"), Client()
    act(teacher, classroom, "start")
    games = [enter(student, classroom) for student in (ada, bo)]
    for game in games:
        cook(game, 10)
    act(teacher, classroom, "end")
    paths = ["/games/", *(f"/classes/{classroom.pk}/{path}" for path in ("", "news/", "rounds/1/"))]
    seen = "".join(ada.get(path).text for path in paths)
    assert games[0].match.token in seen and games[1].match.token not in seen
    seen = "".join(stranger.get(path, follow=True).text for path in paths)
    assert not any(secret in seen for secret in ("Ada", classroom.title, classroom.code))
    assert Game.objects.count() == 2


def test_a_poll_with_no_news_costs_one_query(teacher, classroom, django_assert_num_queries):
    ada = join(classroom, "Ada")
    poll = f"/classes/{classroom.pk}/news/?after={news(ada, classroom)['version']}"
    join(classroom, "Bo")
    with django_assert_num_queries(1):
        assert ada.get(poll).status_code == 204
    act(teacher, classroom, "start")
    assert ada.get(poll).json()["play"]
