"""The commands of the contract, as scripts call them."""

import json
import random

import pytest

from planner.kitchen.layout import KITCHENS
from planner.tally import tally_of
from tests.servers import ROOT, Site

MATCH = "match", "--layout", "cramped_room", "--chefs"


def test_match_gives_the_same_games_for_the_same_seed(site):
    command = *MATCH, "causalplan", "bc", "--steps", "80", "--both-seats", "--json", "--seed"
    first, again, other = (json.loads(site.run(*command, seed).stdout) for seed in ("1", "1", "2"))
    games = [
        [(game["actions"], game["decisions"]) for game in run["episodes"]] for run in (first, again, other)
    ]
    assert games[0] == games[1] != games[2]
    assert [game["chefs"] for game in first["episodes"]] == [["causalplan", "bc"], ["bc", "causalplan"]]
    assert first["mean_score"] == sum(game["score"] for game in first["episodes"]) / 2
    for game in first["episodes"]:
        assert game["score"] == 20 * len(tally_of(KITCHENS["cramped_room"], game["actions"]).deliveries)
        assert {decision["via"] for decision in game["decisions"]} == {"mix"}


def test_a_trained_model_can_be_played(site):
    trained = json.loads(
        site.run("train_sca", "--layout", "cramped_room", "--source", "expert", "--json").stdout
    )
    strengths = {(edge["cause"], edge["effect"]): edge["strength"] for edge in trained["edges"]}
    assert strengths["hold_onion1", "put_onion_in_pot"] > 0.2
    played = site.run(*MATCH, f"causalplan:sca={trained['name']},llm=none", "expert").stdout
    assert float(played.split()[-1]) >= 100


def test_train_sca_reads_a_spreadsheets_csv(site, tmp_path):
    dice = random.Random(0)
    rows = [(dice.random() < 0.5, dice.random() < 0.5) for _ in range(600)]
    lines = [
        "Rain;[b]Monday;Choice",
        *(f"{rain};{monday};{'bus' if rain else 'walk'}" for rain, monday in rows),
    ]
    (tmp_path / "trips.csv").write_text("\r\n".join(lines), encoding="utf-8-sig")
    edges = json.loads(
        site.run("train_sca", "--csv", tmp_path / "trips.csv", "--target", "choice", "--json").stdout
    )["edges"]
    assert {(edge["cause"], edge["effect"], edge["strength"] > 0) for edge in edges} == {
        ("Rain", "bus", True),
        ("Rain", "walk", False),
    }


def test_an_imported_partner_is_a_chef(site):
    folder = ROOT.parent / "shared" / "partners" / "mep"
    if not folder.is_dir():
        pytest.skip("the published partners are not beside this checkout")
    site.run("import_partner", "MEP", folder)
    assert json.loads(site.run(*MATCH, "mep", "mep", "--json").stdout)["mean_score"] >= 80
    refused = site.run("match", "--layout", "counter_circuit", "--chefs", "mep", "stay", check=False)
    assert "no weights" in refused.stderr


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (["match", "--layout", "pantry", "--chefs", "stay", "stay"], "neither a kitchen"),
        ([*MATCH, "stay", "human"], "no chef named"),
        ([*MATCH, "stay", "causalplan:sca=lost"], "no causal model named"),
        ([*MATCH, "stay", "stay", "--episodes", "0"], "from 1 to"),
        (["train_sca", "--layout", "cramped_room"], "--source"),
        (["train_sca", "--csv", "absent.csv", "--target", "x"], "cannot be read"),
        (["worker", "--queues", "fast"], "no queue"),
        (["serve", "--port", "1", "--host", "127.0.0.1", "--batch-workers", "0"], "from 1 to"),
    ],
)
def test_bad_input_is_named_without_a_traceback(site, command, cause):
    refused = site.run(*command, check=False)
    assert refused.returncode and not refused.stdout
    assert cause in refused.stderr and "Traceback" not in refused.stderr


def test_a_backup_of_a_running_site_restores_its_matches(site, tmp_path):
    site.run(*MATCH, "expert", "expert", "--seed", "77")
    site.run("backup", tmp_path / "copy")
    listing = "print([(s.match.token, bytes(s.data)) for s in Segment.objects.filter(match__seed=77)])"
    assert Site(tmp_path / "copy").shell(listing) == site.shell(listing) != "[]"
    assert "already holds" in site.run("backup", tmp_path / "copy", check=False).stderr


def test_bench_reports_what_its_visitors_saw(site):
    command = (
        "bench",
        "--port",
        str(site.port),
        "--rooms",
        "1",
        "--spectators",
        "2",
        "--seconds",
        "3",
        "--json",
    )
    report = json.loads(site.run(*command).stdout)
    assert report["rooms_finished"] == 1 and report["decisions"] > 0
    assert 40 <= report["frames"] <= 60
