"""Two web processes and a worker that share Redis, PostgreSQL and a secret key, and no folder."""

import contextlib
import subprocess
from types import SimpleNamespace

import pytest

from tests.servers import Postgres, Redis, Site
from tests.webapp.guests import Line, assert_stored_once, new_game, play_out
from webapp.bench.client import Visitor


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with contextlib.ExitStack() as running:
        redis = Redis().start()
        running.callback(redis.stop)
        postgres = Postgres().start()
        running.callback(postgres.remove)
        env = {"REDIS_URL": redis.url, "DATABASE_URL": postgres.url, "CAUSALPLAN_SECRET_KEY": "shared" * 10}
        first, second, machine = (
            Site(tmp_path_factory.mktemp("machine"), "--no-workers", **env) for _ in range(3)
        )
        worker = subprocess.Popen([*machine.program, "worker"], env=machine.env, stdout=subprocess.DEVNULL)
        running.callback(worker.wait)
        running.callback(worker.terminate)
        for web in (first, second):
            web.start(wait=False)
            running.callback(web.stop)
        for web in (first, second):
            web.wait()
        yield SimpleNamespace(first=first, second=second, redis=redis, postgres=postgres)


def from_a_worker(message):
    return message["decision"]["backup"] != "late"


def test_any_process_serves_any_socket_and_takes_over_from_one_that_dies(cluster):
    visitor, room = new_game(cluster.first, steps=200, tick_ms=100)
    with Line(Visitor(cluster.first.port), room) as spectator:
        spectator.phase("waiting")  # the first process owns the room
        visitor.port = cluster.second.port
        with Line(visitor, room) as player:
            player.step(1)
            player.send("key", "west", number=7)
            assert spectator.wait("frame", lambda frame: frame["played"][0] == 7)["bodies"][0][2] == "west"
            seen = player.step(30)["step"]
            cluster.first.kill()
            player.closed()
    assert play_out(visitor, room)["step"] == 200
    assert visitor.record(room)["frames"][seen - 20]["bodies"][0][2] == "west"
    assert_stored_once(cluster.second, room)
    cluster.first.start()


def test_games_go_on_while_redis_is_away(cluster):
    visitor, room = new_game(cluster.first, player="expert", steps=400, tick_ms=400)
    with Line(visitor, room) as line:
        line.wait("decision", lambda message: message["decision"]["via"] == "mix")  # the real model, by Redis
        cluster.redis.stop()
        for _ in range(3):
            line.wait("decision", lambda message: not from_a_worker(message))
        cluster.redis.start()
        line.wait("decision", from_a_worker)
        line.send("pace", 50)
        assert play_out(Visitor(cluster.second.port), room)["step"] == 400  # relayed again
    assert_stored_once(cluster.first, room)


def test_a_game_that_ends_while_postgresql_is_away_is_stored_when_it_returns(cluster, tmp_path):
    visitor, room = new_game(cluster.first, player="expert", steps=100)
    with Line(visitor, room) as line:
        line.step(30)
        cluster.postgres.stop()
        line.wait("status", lambda status: "database" in status["outage"])
        line.phase("saving")
        assert line.latest["frame"]["step"] == 100
        cluster.postgres.start()
        line.closed()
    assert_stored_once(cluster.second, room)

    # The backup and restore of docs/deploy.md.
    tools, url, dump = cluster.postgres.bin, cluster.postgres.url, tmp_path / "causalplan.dump"
    restored = url.rsplit("/", 1)[0] + "/restored"
    subprocess.run([tools / "pg_dump", "--format=custom", "--file", dump, url], check=True)
    subprocess.run([tools / "psql", url, "--quiet", "--command", "CREATE DATABASE restored"], check=True)
    subprocess.run([tools / "pg_restore", "--no-owner", "--dbname", restored, dump], check=True)
    assert_stored_once(Site(tmp_path, DATABASE_URL=restored), room)
