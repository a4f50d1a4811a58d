import csv
import io
import json
import tracemalloc

import numpy as np
import pytest

from planner.kitchen.engine import ClassicRules
from tests.webapp.experiments.batches import AGENT, MINE, body, new_batch, play_all
from webapp.experiments import exports
from webapp.rooms.models import Segment, StoredMatch, new_token
from webapp.rooms.records import stored_record

pytestmark = pytest.mark.django_db
EXPORT = "/admin/rooms/storedmatch/export/"


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


def test_overcooked_ais_loader_reads_a_download_and_its_actions_give_its_scores(
    admin_client, monkeypatch, tmp_path
):
    monkeypatch.setattr(np, "Inf", np.inf, raising=False)  # gone since numpy 2
    from overcooked_ai_py.agents.benchmarking import AgentEvaluator

    batch = play_all(new_batch(layouts=["cramped_room", "counter_circuit"], episodes=1, steps=150))
    response = admin_client.get(f"/admin/experiments/batch/{batch.pk}/files/trajectories.json")
    (tmp_path / "games.json").write_text(body(response))
    loaded, replayed = AgentEvaluator.load_traj_from_json(str(tmp_path / "games.json")), []
    for parameters, actions in zip(loaded["mdp_params"], loaded["ep_actions"], strict=True):
        world, score = ClassicRules(**parameters), 0
        state = world.get_standard_start_state()
        for joint in actions:
            state, info = world.get_state_transition(state, joint)
            score += sum(info["sparse_reward_by_agent"])
        replayed.append(score)
    assert replayed == loaded["ep_returns"] == [job.score for job in batch.jobs.order_by("match")]
    assert sum(replayed) > 0


def test_decisions_leave_as_they_were_recorded(admin_client, warm, monkeypatch):
    monkeypatch.setattr(exports, "CHUNK", 3)
    play_all(new_batch(chefs=[AGENT]))
    made = [
        (row.pk, one) for row in StoredMatch.objects.order_by("pk") for one in stored_record(row).decisions
    ]
    lines = map(json.loads, body(admin_client.get(EXPORT + "decisions.jsonl")).splitlines())
    flat = rows(body(admin_client.get(EXPORT + "decisions.csv")))
    assert len(made) > 20
    for (match, decision), line, row in zip(made, lines, flat, strict=True):
        assert (line["match"], line["step"], line["prompt"]) == (match, decision.step, decision.prompt)
        assert (int(row["match"]), row["skill"]) == (match, decision.skill)
        assert float(row[f"p_llm_{decision.skill}"]) == decision.chosen.p_llm


def test_an_export_follows_the_lists_filters_and_runs_no_formula(admin_client):
    play_all(new_batch(layouts=["cramped_room", "=1+1"], kitchens={"=1+1": MINE}, partners=["stay"]))
    found = rows(body(admin_client.get(EXPORT + "matches.csv", {"kitchen": "other", "q": "stay"})))
    assert [row["layout"] for row in found] == ["'=1+1"] * 4
    selection = {"action": "export_matches_jsonl", "_selected_action": found[0]["match"]}
    assert json.loads(body(admin_client.post("/admin/rooms/storedmatch/", selection)))["layout"] == "=1+1"


@pytest.mark.parametrize("name", ["matches.csv", "decisions.jsonl"])
def test_memory_stays_flat(name, warm, monkeypatch):
    monkeypatch.setattr(exports, "CHUNK", 10)
    row = play_all(new_batch(chefs=[AGENT], episodes=1, seats=[0], steps=20)).jobs.get().match
    data = row.segments.get().data

    def peak_after_adding(count):
        for _ in range(count):
            row.pk, row.token = None, new_token()
            row.save()
            Segment.objects.create(match=row, position=0, data=data)
        tracemalloc.start()
        try:
            assert sum(map(len, exports.match_files(StoredMatch.objects.all())[name]())) > 100 * count
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    few = peak_after_adding(40)
    assert peak_after_adding(400) < 2 * few
