"""The lab with its jobs run in this process, by `work()`, in place of a batch worker."""

from functools import cache

import pytest

from causal.learn import learn
from planner.kitchen.layout import KITCHENS
from planner.match import PERSON, Setup, play
from planner.models import Models
from planner.teaching import record_play
from webapp.core.store import keep_causal_model
from webapp.core.visitors import COOKIE, visitor_from
from webapp.lab import tasks
from webapp.lab.models import Job
from webapp.rooms.records import new_row, store_match

KITCHEN = KITCHENS["cramped_room"]


@cache
def _expert_model():
    return learn(record_play(KITCHEN, "expert", Models(), steps=1200)).to_bytes()


@cache
def _played(seed):
    return play(Setup(KITCHEN, ("expert", "bc"), 200, seed), Models())


@pytest.fixture
def visitor(db, client):
    client.cookies[COOKIE] = "a secret"
    client.defaults["HTTP_ACCEPT"] = "application/json"
    return visitor_from({COOKIE: "a secret"})


@pytest.fixture
def work(db):
    def run_all():
        while job := Job.objects.filter(status=Job.Status.WAITING).first():
            tasks.lab_job(job.pk)

    return run_all


@pytest.fixture
def model(visitor):
    """The visitor's own, learned from the scripted expert."""
    return keep_causal_model(_expert_model(), "Mine", "expert", KITCHEN, visitor=visitor)


@pytest.fixture
def new_game(db):
    """Stores a short match in which the expert's keys pass for a person's, in seat 0."""

    def store(seed=0, **fields):
        match = _played(seed)
        row = new_row(match.setup, **fields)
        row.chef0 = PERSON
        store_match(row, match)
        return row

    return store


@pytest.fixture
def finish(client, visitor, work):
    """Posts an order, lets the worker do it, and returns the job's last status."""

    def post(url, **fields):
        response = client.post(url, fields)
        assert response.status_code < 400, response.content
        work()
        return client.get(f"{response.get('Location') or response.json()['url']}status.json").json()

    return post
