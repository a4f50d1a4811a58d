"""A room's socket, against the running site."""

import json
import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from websockets.exceptions import InvalidStatus

from tests.servers import until
from tests.webapp.guests import Line, assert_stored_once, new_game, play_out
from webapp.bench.client import Visitor
from webapp.rooms.viewer import GONE, OVER


def test_workers_answer_with_the_real_language_model(site):
    until(lambda: json.loads(Visitor(site.port).get("/healthz"))["llm"]["state"] == "ready", 300)
    visitor, room = new_game(site, player="expert", steps=4000, tick_ms=150)
    with Line(visitor, room) as line:
        line.send("gamma", 0.25)
        decision = line.wait(
            "decision", lambda m: (m["decision"]["via"], m["decision"]["gamma"]) == ("mix", 0.25)
        )
    candidates = decision["decision"]["candidates"]
    assert sum(candidate["p_llm"] for candidate in candidates) == pytest.approx(1, abs=1e-3)
    valid = [candidate for candidate in candidates if candidate["valid"]]
    for candidate in valid:
        assert candidate["p_mixed"] == pytest.approx(0.25 * candidate["p_llm"] + 0.75 * candidate["p_causal"])
        assert candidate["base"] + sum(candidate["shares"].values()) == pytest.approx(candidate["p_causal"])
    assert decision["decision"]["skill"] == max(valid, key=lambda candidate: candidate["p_mixed"])["skill"]


def test_a_turn_based_room_waits_for_generated_text(site):
    until(lambda: json.loads(Visitor(site.port).get("/healthz"))["llm"]["state"] == "ready", 300)
    visitor, room = new_game(site, player="stay", partner="proagent:level=1,verificator=off", turn_based="on")
    with Line(visitor, room) as line:
        decision = line.wait("decision")["decision"]
    assert decision["step"] == 0
    assert decision["thoughts"][0]["text"]


@pytest.mark.parametrize("origin", ["http://elsewhere.example", "http://127.0.0.1:1", "null", None])
def test_another_site_cannot_open_a_socket(site, origin):
    visitor, room = new_game(site, partner="stay")
    with pytest.raises(InvalidStatus):
        Line(visitor, room, origin=origin)


def test_a_guessed_room_is_not_there(site):
    with Line(Visitor(site.port), "/m/0123/") as line:
        assert line.closed() == GONE


def test_a_spectator_can_change_nothing(site):
    visitor, room = new_game(site, partner="stay", steps=4000)
    with Line(visitor, room) as player, Line(Visitor(site.port), room) as spectator:
        player.step(1)
        for order in [("key", "east"), ("pause",), ("pace", 1000), ("gamma", 1), ("step",)]:
            spectator.send(*order)
            assert "watching" in spectator.wait("error")["message"]
        frame = player.step(spectator.latest["frame"]["step"] + 5)
    assert frame["bodies"][0] == [1, 2, "north", None]


def test_a_solo_game_pauses_while_its_player_is_away(site):
    visitor, room = new_game(site, partner="random", steps=4000)
    with Line(Visitor(site.port), room) as spectator:
        with Line(visitor, room) as player:
            player.step(3)
        spectator.phase("away")
        left_at = spectator.latest["frame"]["step"]
        spectator.phase("away")  # a second later
        with Line(visitor, room) as player:
            assert player.wait("frame")["step"] == left_at
            player.step(left_at + 1)


def junk(dice):
    values = [None, True, -1, 1e308, 10**30, "north", "\0", [], {}, [["east"]], "x" * 2000, 0.5]
    message = {key: dice.choice(values) for key in dice.sample(["value", "number", "seat", "type"], 3)}
    if dice.random() < 0.7:
        message["type"] = dice.choice(["key", "gamma", "pace", "frame", "__class__"])
    text = json.dumps(message)
    return dice.choice([text, text, text[: dice.randrange(len(text))], text.encode(), "[" * 900, "NaN"])


def test_bad_messages_get_an_error_and_the_game_goes_on(site):
    visitor, room = new_game(site, steps=120)
    dice = random.Random(0)
    with Line(visitor, room) as line:
        for text, cause in [("{", "JSON"), ("x" * 100_000, "at most"), ('{"type":"key"}', "north")]:
            line.socket.send(text)
            assert cause in line.wait("error")["message"]
        line.step(1)
        for _ in range(400):
            line.socket.send(junk(dice))
        line.wait("error", lambda error: "Too many messages" in error["message"])
        assert line.closed() == OVER
    assert_stored_once(site, room)
    assert "Traceback" not in site.log.read_text()


def test_fifty_games_begun_together_are_each_stored_once(site):
    games = [new_game(site, partner="expert", steps=20) for _ in range(50)]
    with ThreadPoolExecutor(len(games)) as threads:
        assert [frame["step"] for frame in threads.map(play_out, *zip(*games, strict=True))] == [20] * 50
    assert_stored_once(site, *(room for _, room in games))
