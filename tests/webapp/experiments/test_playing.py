from datetime import timedelta

import pytest
from django.utils import timezone

from planner.match import play
from tests.webapp.experiments.batches import AGENT, new_batch, play_all
from webapp.core.command import local_models
from webapp.experiments import batches, playing, tasks
from webapp.experiments.models import Job
from webapp.rooms.models import StoredMatch
from webapp.rooms.records import stored_record

pytestmark = pytest.mark.django_db


def lose(job):
    Job.objects.filter(pk=job.pk).update(seen=timezone.now() - timedelta(minutes=1))
    playing.take_back_lost_jobs()


def test_a_worker_that_was_given_up_for_dead_stores_nothing():
    batch = new_batch(episodes=1, seats=[0])
    slow = playing.claim(batch)
    playing.take_back_lost_jobs()
    assert playing.claim(batch) is None
    lose(slow)
    again = playing.claim(batch)
    playing.play_job(slow, local_models())
    assert not StoredMatch.objects.exists()
    for job in (again, again, slow):
        playing.play_job(job, local_models())
    assert (StoredMatch.objects.count(), batches.progress(batch)) == (1, {"finished": 1})


def test_a_match_that_keeps_killing_its_worker_fails_and_the_batch_ends():
    batch = new_batch(episodes=1)
    for _ in range(3):
        lose(playing.claim(batch))
    assert play_all(batch).status == "finished"
    failed, finished = batch.jobs.order_by("pk")
    assert (failed.status, failed.score, finished.status) == ("failed", None, "finished")
    assert "died 3 times" in failed.error


def test_a_killed_commands_batch_can_be_resumed_by_the_workers():
    batch = batches.create_batch(new_batch().plan, by_command=True)
    assert batch not in tasks.for_workers()
    lose(playing.claim(batch))
    batch.refresh_from_db()
    assert batch.status == "cancelled"
    batches.resume(batch)
    assert batch in tasks.for_workers()


def test_an_outage_is_not_held_against_the_match(monkeypatch):
    def away(*_):
        raise EOFError

    monkeypatch.setattr(tasks.batch_models(), "answer", away)
    batch = new_batch(chefs=[AGENT])
    with pytest.raises(EOFError):
        tasks.take_turn()
    assert batches.progress(batch) == {"playing": 1, "waiting": 3}


def test_every_slice_gains_ground_however_short(monkeypatch):
    monkeypatch.setattr(playing, "SLICE_SECONDS", 0)
    batch, reached = new_batch(episodes=1, seats=[0]), [0]
    while job := playing.claim(batch):
        playing.play_job(job, local_models())
        reached.append(StoredMatch.objects.get().step)
        assert reached[-1] > reached[-2]
    assert reached[-1] == 60


@pytest.mark.parametrize("chef", [AGENT, f"{AGENT},profile=paper,scoring=exact"])
def test_a_match_played_in_slices_is_the_same_match(chef, warm, monkeypatch):
    monkeypatch.setattr(playing, "_timer", lambda: iter([False] * 23 + [True]).__next__)
    batch = new_batch(chefs=[chef], episodes=1, steps=100)
    playing.play_job(playing.claim(batch), local_models())
    paused = batch.jobs.earliest("pk")
    assert (paused.status, paused.score, paused.match.step) == ("waiting", None, 23)
    for job in play_all(batch).jobs.all():
        whole, sliced = play(job.setup, local_models()), stored_record(job.match)
        assert (sliced.actions, sliced.decisions) == (whole.record.actions, whole.record.decisions)
        assert job.score == whole.score
    assert StoredMatch.objects.count() == 2


def test_turns_are_shared_between_batches_and_stop_when_all_is_played(monkeypatch):
    sent = []
    monkeypatch.setattr(tasks, "send_turn", lambda: sent.append("turn"))
    monkeypatch.setattr(tasks, "TURN_SECONDS", 0.01)
    huge, small = (new_batch(episodes=episodes, chefs=["random"], steps=200) for episodes in (1000, 1))
    for _ in range(40):
        if small in tasks.for_workers():
            tasks.take_turn()
    assert batches.progress(small) == {"finished": 2}
    batches.cancel(huge)
    before = len(sent)
    tasks.take_turn()
    assert len(sent) == before > 0
