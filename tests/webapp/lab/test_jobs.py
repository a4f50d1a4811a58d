from datetime import timedelta

import pytest
from django.utils import timezone

from causal.errors import InputError
from causal.model import Model
from planner.labelling import rows_of
from planner.match import replay
from webapp.core.models import CausalModel
from webapp.lab import jobs, upkeep
from webapp.lab.models import Job, Study
from webapp.lab.report import stored_moments
from webapp.lab.running import run_job
from webapp.rooms.records import stored_parts


def order_for(games):
    return jobs.learn_from_matches(
        [game.pk for game in games], title="Class", visitor="teacher", kitchen=games[0].kitchen
    )


def test_a_class_model_has_the_peoples_decisions_and_leaves_nothing_behind(new_game, work, finish):
    games = [new_game(0), new_game(1)]
    job = order_for(games)
    work()
    job.refresh_from_db()
    expected = [
        row.skill
        for game in games
        for row in rows_of(game.kitchen, list(replay(game.kitchen, stored_parts(game)["actions"])), 0)
    ]
    learned = Model.from_bytes(job.model.data)
    assert [learned.actions[a] for a in learned.table.y] == expected
    assert (job.status, job.model.visitor, job.model.shared) == ("done", "teacher", False)
    assert job.progress["curve"][-1][1] < job.progress["guessing"] / 2
    assert {moment["seat"] for moment in stored_moments(job.model.name)} == {0}
    assert games[0].token.encode() not in bytes(job.model.study.moments)

    edge = learned.edges(indirect=False)[0]
    cut = f"{learned.facts.index(edge.cause)}-{learned.actions.index(edge.effect)}x0"
    assert finish(f"/lab/models/{job.model.name}/edit/", edit=cut)["status"] == "done"
    job.delete()
    assert not (CausalModel.objects.exists() or Job.objects.exists() or Study.objects.exists())


def test_a_job_deleted_while_it_runs_stores_nothing(model, new_game):
    job = order_for([new_game()])

    def overtaken(run):
        Job.objects.filter(pk=job.pk).delete()
        run.finish_with(Model.from_bytes(model.data), "a class", None, [])

    run_job(job.pk, {"learn": overtaken})
    assert list(CausalModel.objects.all()) == [model]


def test_a_job_sent_twice_runs_once(new_game):
    job, runs = order_for([new_game()]), []
    for _ in range(2):
        run_job(job.pk, {"learn": lambda run: runs.append(run.finish())})
    assert len(runs) == 1


def test_a_crash_fails_the_job_without_showing_its_details(new_game):
    def crash(run):
        raise OSError("/a/private/path")

    job = order_for([new_game()])
    run_job(job.pk, {"learn": crash})
    job.refresh_from_db()
    assert (job.status, job.error) == ("failed", "The job failed (OSError). The server's log says why.")


def test_games_without_decisions_say_so(new_game, work):
    game = new_game()
    job = order_for([game])
    game.delete()
    work()
    job.refresh_from_db()
    assert "no decisions to learn from" in job.error
    with pytest.raises(InputError, match="1 to 500 games"):
        jobs.learn_from_matches([], title="", visitor="", kitchen=game.kitchen)


def test_lost_jobs_are_sent_again_and_then_fail_visibly(new_game, monkeypatch):
    job, sent = order_for([new_game()]), []
    monkeypatch.setattr(upkeep, "dispatch", sent.append)

    def after_silence(status, seconds=60):
        Job.objects.update(status=status, touched=timezone.now() - timedelta(seconds=seconds))
        upkeep.rescue_jobs()
        job.refresh_from_db()
        return job.status, len(sent)

    assert after_silence("running", seconds=1) == ("running", 0)
    assert after_silence("waiting") == ("waiting", 1)
    assert "no batch worker" in jobs.status_of(job)["stage"]
    assert after_silence("running") == ("waiting", 2)
    assert after_silence("running") == ("failed", 2)
    assert job.error == upkeep.LOST
