"""Faults of `serve` and its workers, with no Redis."""

import json
import signal
import time

import psutil
import pytest

from tests.servers import Site, until
from tests.webapp.guests import Line, assert_stored_once, new_game, play_out

UNLUCKY = """
import time

def breaks(state, me):
    return "stay" if state.timestep < 5 else 1 / 0

def dawdles(state, me):
    time.sleep(60)
    return "stay"
"""


@pytest.fixture
def own_site(warm_data, tmp_path):
    """Its language model cannot be had, which also makes it quick to start."""
    (tmp_path / "unlucky.py").write_text(UNLUCKY)
    chefs = "breaks=unlucky:breaks,dawdles=unlucky:dawdles"
    env = {"CAUSALPLAN_LLM": str(tmp_path / "absent"), "CAUSALPLAN_CHEFS": chefs, "PYTHONPATH": str(tmp_path)}
    with Site(warm_data, "--batch-workers", "1", **env) as site:
        yield site


def backup_for(reason):
    return lambda message: message["decision"]["backup"] == reason


def assert_gone(processes):
    until(lambda: all(not each.is_running() or each.status() == "zombie" for each in processes), 20)


def test_with_no_language_model_and_a_killed_worker_the_agent_plays_backups(own_site):
    visitor, room = new_game(own_site, player="expert", steps=400, tick_ms=400)
    with Line(visitor, room) as line:
        line.wait("status", lambda status: status["llm"]["state"] == "unavailable")
        line.wait("decision", backup_for("unscored"))  # a worker's answer
        [worker] = own_site.workers("live")
        worker.kill()
        line.wait("decision", backup_for("late"))  # the room's own
        line.wait("decision", backup_for("unscored"))  # the new worker's
        line.send("pace", 50)
    assert play_out(visitor, room)["score"] > 0
    assert_stored_once(own_site, room)
    children = psutil.Process(own_site.process.pid).children()
    own_site.process.send_signal(signal.SIGINT)
    assert own_site.process.wait(30) == 0
    assert_gone(children)
    assert "Traceback" not in own_site.log.read_text()


def test_a_killed_server_leaves_no_workers_and_its_games_resume(own_site):
    visitor, room = new_game(own_site, steps=80, tick_ms=100, seat=1)
    with Line(visitor, room) as line:
        seen = line.step(45)["step"]
        children = psutil.Process(own_site.process.pid).children()
        own_site.kill()
    assert_gone(children)
    own_site.start()
    with Line(visitor, room) as line:
        resumed = line.wait("frame")["step"]
        assert seen - resumed <= 20  # two seconds of play
        line.step(resumed + 5)
        line.send("pause")
        line.phase("paused")
        paused_at = line.latest["frame"]["step"]
        own_site.stop()
    own_site.start()
    with Line(visitor, room) as line:
        assert line.wait("frame")["step"] == paused_at  # a clean stop loses nothing
    play_out(visitor, room)
    assert_stored_once(own_site, room)


def test_a_chef_that_raises_or_dawdles_harms_only_its_own_match(own_site):
    stuck, broken, sound = (
        new_game(own_site, player=chef, partner="stay", steps=30) for chef in ("dawdles", "breaks", "random")
    )
    with Line(*stuck) as line:
        line.wait("frame")
        began = time.monotonic()
        play_out(*broken)
        play_out(*sound)
        assert time.monotonic() - began < 55
    record = broken[0].record(broken[1])
    assert (record["status"], len(record["frames"])) == ("failed", 6) and record["error"]
    assert_stored_once(own_site, sound[1])
    until(lambda: json.loads(own_site.shell("print(Process.objects.get(role='web').details['rooms'])")) == 1)
    own_site.kill()
