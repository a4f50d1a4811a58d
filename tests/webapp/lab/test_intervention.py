import orjson
import pytest
from django.conf import settings

from causal.model import Model
from planner.decision import Decision
from planner.llm.prompt import cache_name, situations
from planner.match import Setup, play
from planner.models import Models
from planner.skills import SKILLS
from webapp.core.store import DatabaseStore
from webapp.rooms.records import new_row, store_match
from webapp.rooms.waiting import shared_models


@pytest.fixture
def ask(client, model):
    shared_models.cache_clear()
    yield lambda **query: client.get(f"/lab/models/{model.name}/decision.json", query).json()
    shared_models.cache_clear()


def scores(decision):
    return {one["skill"]: one["p_causal"] for one in decision["candidates"] if one["valid"]}


def test_a_moment_of_a_match_gives_the_decision_that_was_played(ask, client, model):
    store = DatabaseStore()
    liking = {skill: (index + 1) / 55 for index, skill in enumerate(SKILLS)}
    store.add_llm_scores(cache_name(settings.LLM), dict.fromkeys(situations(), liking))
    chefs = "bc", f"causalplan:sca={model.name},gamma=0.3"
    match = play(Setup(model.kitchen, chefs, 120), Models(store, settings.LLM))
    store_match(row := new_row(match.setup), match)
    for made in match.record.decisions[::4]:
        shown = Decision.from_json(ask(match=row.token, step=made.step, seat=1)["after"])
        assert (shown.skill, shown.via, shown.candidates) == (made.skill, "mix", made.candidates)
    assert f'value="{model.name}" selected' in client.get(f"/lab/intervene/?match={row.token}&seat=1").text
    assert ask(match=row.token, step=4000, seat=0)["frame"]["step"] == 120


def test_every_marked_flip_changes_the_decision_and_no_other_does(ask, model):
    learned, start = Model.from_bytes(model.data), ask(pot0="cooking")
    assert start["pivots"]
    for fact in learned.facts:
        answer = ask(pot0="cooking", flip=fact)
        after = answer["after"]
        assert answer["before"] == start["before"]
        assert (fact in after["facts"]) != (fact in start["after"]["facts"])
        assert after["skill"] == start["pivots"].get(fact, start["after"]["skill"])
        assert scores(after).items() <= learned.scores(after["facts"]).items()


def test_flipping_a_hand_reaches_the_kitchen_the_verifier_and_the_prompt(ask):
    answer = ask(flip="hold_onion1")
    assert answer["frame"]["bodies"][0][3] == "onion"
    assert "empty_hand1" not in answer["after"]["facts"]
    assert "put_onion_in_pot" in scores(answer["after"])
    assert answer["after"]["prompt"] != answer["before"]["prompt"]


def test_a_scene_is_set_by_hand(ask):
    answer = ask(me="dish", you="soup", pot0="ready", counter="onion")
    assert answer["controls"] == {"me": "dish", "you": "soup", "pots": ["ready"], "counter": "onion"}
    assert {"hold_dish1", "dish_with_soup2", "pot_finished", "onion_on_counter"} <= set(
        answer["after"]["facts"]
    )


def test_an_edit_is_previewed(ask, model):
    learned = Model.from_bytes(model.data)
    edge = next(edge for edge in learned.edges(indirect=False) if edge.effect == "pickup_onion")
    answer = ask(edit=f"{learned.facts.index(edge.cause)}-{learned.actions.index(edge.effect)}x0")
    expected = learned.scaled(edge.cause, edge.effect, 0).scores(answer["after"]["facts"])[edge.effect]
    assert scores(answer["after"])[edge.effect] == expected != scores(answer["before"])[edge.effect]


def test_an_example_opens_as_it_was(ask, client, finish, new_game):
    url = finish("/lab/learn/", source="matches", match=new_game().token)["model"]["url"]
    moments = client.get(f"{url}moments.json?fact=hold_onion1&skill=put_onion_in_pot").json()["moments"]
    assert len(moments) == 3
    for moment in moments:
        answer = orjson.loads(client.get(f"{url}decision.json?example={moment['id']}").content)
        assert (answer["frame"], answer["played"]) == (moment["frames"][0], "put_onion_in_pot")
        assert answer["frame"]["bodies"][moment["seat"]][3] == "onion"
        assert set(answer["after"]["facts"]) == set(moment["facts"])


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ({"flip": "raining"}, "Unknown fact 'raining'"),
        ({"me": "cake"}, "me must be one of"),
        ({"gamma": "nan"}, "gamma must be a number from 0 to 1"),
        ({"edit": "999-0x0"}, "no edge of this model"),
        ({"edit": "0-0x9"}, "scaled by 0 to 4"),
        ({"match": "gone\0"}, "does not exist"),
        ({"example": "5"}, "no such example"),
    ],
)
def test_a_broken_link_names_its_fault(ask, query, cause):
    assert cause in ask(**query)["error"]
