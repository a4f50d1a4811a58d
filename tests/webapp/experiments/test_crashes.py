"""Real workers and a real server are killed in the middle of a match."""

import json
import sqlite3
from contextlib import closing

import psycopg
import pytest
import tomli_w

from tests.servers import ROOT, Site, until
from tests.webapp.experiments.batches import AGENT, SMALL

STUDY = SMALL | {"chefs": [AGENT, "expert"], "partners": ["bc", "gated"], "steps": 100}
START = """
from django.conf import settings
from tests.webapp.experiments.chefs import warm_cache
from webapp.core.store import DatabaseStore
from webapp.experiments import batches, plan
warm_cache(DatabaseStore(), settings.LLM)
batches.create_batch(plan.read_plan(open("study.toml", "rb").read()))
"""
# Through the admin's own pages, so that their queries run on each database.
TABLES = """
import json
from django.test import Client
from webapp.experiments.downloads import batch_files
from webapp.experiments.results import Results
client = Client(headers={"host": "localhost"})
client.force_login(User.objects.create_superuser("researcher"))
for page in ("", "add/", "1/change/", "1/matches/?sort=best", "1/delete/"):
    assert client.get(f"/admin/experiments/batch/{page}").status_code == 200
for page in ("status/", "rooms/storedmatch/?q=bc&people=no", "core/causalmodel/", "core/llmscore/"):
    assert client.get(f"/admin/{page}").status_code == 200
files = [batch_files(Results(batch)) for batch in Batch.objects.order_by("pk")]
assert all(b"".join(make()) for make in files[0].values())
print(json.dumps([[str(of[name]()) for name in ("cross-play.md", "paired.md")] for of in files]))
"""
GAMES = """select score, idle, blocked, work, partner_work, decisions from experiments_job
where batch_id = {} order by id"""


@pytest.mark.parametrize("services", ["embedded", "postgresql and redis"])
def test_the_table_is_that_of_an_undisturbed_run(services, request, tmp_path, gate):
    env = {"CAUSALPLAN_LLM": str(tmp_path / "no-model"), "PYTHONPATH": str(ROOT)}
    if services != "embedded":
        env["DATABASE_URL"] = request.getfixturevalue("postgres_server").url
        env["REDIS_URL"] = request.getfixturevalue("redis_server").url

    def ask(query):
        url = env.get("DATABASE_URL")
        with closing(
            psycopg.connect(url) if url else sqlite3.connect(site.data / "causalplan.sqlite3")
        ) as db:
            return db.execute(query).fetchall()

    def held_at_the_gate():
        return ask("select claim from experiments_job where status = 'playing' and partner = 1")

    with Site(tmp_path / "data", "--batch-workers", "2", **env) as site:
        (site.data / "study.toml").write_text(tomli_w.dumps(STUDY))
        site.shell(START)
        until(lambda: len(held_at_the_gate()) == 2, what="a match on each worker")
        site.workers("batch")[0].kill()
        # The other worker is slow but alive, and keeps its match.
        until(lambda: ask("select sum(losses) from experiments_job") == [(1,)], what="taking a match back")
        until(lambda: len(held_at_the_gate()) == 2, what="a new worker")
        workers = site.workers("batch")
        site.kill()
        until(lambda: not any(one.is_running() and one.status() != "zombie" for one in workers))
        assert ask("select count(score), count(*) from experiments_job") == [(4, 16)]
        gate.unlink()
        site.start()
        site.run("experiment", "study.toml")
        until(lambda: set(ask("select status from experiments_batch")) == {("finished",)}, what="the end")

    disturbed, undisturbed = json.loads(site.shell(TABLES))
    assert disturbed == undisturbed
    assert ask(GAMES.format(1)) == ask(GAMES.format(2))
    assert ask("select count(*), count(score), sum(score) > 0 from rooms_storedmatch") == [(32, 32, True)]
