import pytest
from django.test import Client

from planner.kitchen.layout import KITCHENS
from planner.match import Setup, play
from planner.models import Models
from webapp.core import limits
from webapp.rooms.models import StoredMatch
from webapp.rooms.records import new_row, store_match, stored_record

pytestmark = pytest.mark.django_db


def opened(client, **form):
    response = client.post("/play/", form)
    assert response.status_code == 302, response.content
    return StoredMatch.objects.get(token=response.url.split("/")[2])


def test_play_needs_no_choices(client):
    row = opened(client)
    assert (row.kitchen_name, row.chefs, row.steps, row.tick_ms) == (
        "cramped_room",
        ("human", "causalplan"),
        400,
        150,
    )
    assert row.holder0 and not row.holder1


def test_the_seat_swaps_the_chefs(client):
    row = opened(client, seat=1, partner="BC:proxy=2")
    assert row.chefs == ("bc:proxy=2", "human") and row.holder1


@pytest.mark.parametrize(
    ("form", "cause"),
    [
        ({"kitchen": "/etc/hostname"}, "not on offer"),
        ({"partner": "gordon"}, "no chef named"),
        ({"partner": "causalplan:gamma=2"}, "from 0 to 1"),
        ({"model": "missing"}, "no causal model"),
        ({"partner": "proagent:llm=small"}, "not open to visitors"),
        ({"partner": "causalplan:profile=paper,iterations=500000"}, "not open to visitors"),
        ({"steps": 4001}, "4000"),
    ],
)
def test_a_bad_choice_is_named(client, form, cause):
    response = client.post("/play/", form)
    assert response.status_code == 400 and cause in response.text
    assert not StoredMatch.objects.exists()


def test_the_invite_gives_the_free_seat_once_and_is_hidden_from_spectators(client):
    row, friend, stranger = opened(client, partner="human"), Client(), Client()
    invite = f"{row.get_absolute_url()}join/{row.invite}/"
    assert row.invite in client.get(row.get_absolute_url()).text
    assert row.invite not in stranger.get(row.get_absolute_url()).text
    assert stranger.post(f"{row.get_absolute_url()}join/{row.token}/").status_code == 404
    assert "Take the seat" in stranger.get(invite).text
    assert friend.post(invite).status_code == 302
    assert "taken" in stranger.post(invite).text

    rematches = {player.post(f"{row.get_absolute_url()}rematch/").url for player in (friend, client)}
    assert len(rematches) == 1
    assert stranger.post(f"{row.get_absolute_url()}rematch/").url not in rematches


def test_my_games_lists_ones_own_alone(client):
    own, other = opened(client), opened(Client())
    page = client.get("/games/").text
    assert own.token in page and other.token not in page


def test_a_visitors_kitchen_is_not_offered_to_others(client):
    key = client.post("/kitchens/", {"grid": "XPXX\nO1 S\nX 2X\nXDXX", "name": "Galley"}).url.split("=")[1]
    assert opened(client, kitchen=key).kitchen_name == "Galley"
    assert "Galley" not in Client().get("/").text


def test_past_the_quota_a_visitor_waits_and_others_do_not(client, monkeypatch):
    monkeypatch.setattr(limits, "NEW_GAMES", limits.Quota("new games", 2, 3, 10))
    assert [client.post("/play/").status_code for _ in range(3)] == [302, 302, 429]
    assert [Client().post("/play/").status_code for _ in range(2)] == [302, 429]


@pytest.fixture
def finished():
    setup = Setup(KITCHENS["cramped_room"], ("bc", "causalplan:llm=none,sca=none"), steps=60, seed=4)
    row, match = new_row(setup), play(setup, Models())
    store_match(row, match)
    return row, match


def test_a_replay_holds_every_step_and_decision(client, finished):
    row, match = finished
    record = client.get(f"{row.get_absolute_url()}record.json").json()
    assert [frame["step"] for frame in record["frames"]] == list(range(61))
    assert [tuple(body[:2]) for body in record["frames"][-1]["bodies"]] == [
        body.cell for body in match.state.bodies
    ]
    assert [made["decision"]["skill"] for made in record["decisions"]] == [
        d.skill for d in match.record.decisions
    ]


def test_a_match_resumed_from_storage_goes_on_as_it_would_have(finished):
    row, match = finished
    longer = Setup(row.kitchen, row.chefs, steps=60, seed=4)
    past = stored_record(row)
    kept = sum(decision.step < 30 for decision in past.decisions)
    del past.actions[30:], past.intents[30:], past.decisions[kept:], past.waits[kept:]
    assert play(longer, Models(), past).record.actions == match.record.actions


def test_a_forced_skill_is_played_and_recorded_as_forced(client, finished):
    row, match = finished
    assert match.record.decisions[0].skill != "pickup_dish"
    url = f"{row.get_absolute_url()}what-if/"
    assert "no soup in hand" in client.post(url, {"step": 0, "change": "1:deliver_soup"}).text
    fork = StoredMatch.objects.get(
        token=client.post(url, {"step": 0, "change": "1:pickup_dish"}).url.split("/")[2]
    )
    first = play(fork.setup, Models(), stored_record(fork)).record.decisions[0]
    assert (first.skill, first.via) == ("pickup_dish", "forced")
