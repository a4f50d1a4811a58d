import csv
import io
import json

import pytest
import tomli_w
from django.core.management import CommandError, call_command

from planner.kitchen.layout import KITCHENS
from planner.match import PERSON, Setup, play
from tests.webapp.experiments.batches import MINE, SMALL
from webapp.core.command import local_models
from webapp.core.models import Partner
from webapp.experiments import cloning
from webapp.experiments.models import Batch, Cloning
from webapp.rooms.models import StoredMatch
from webapp.rooms.records import new_row, store_match

pytestmark = pytest.mark.django_db
CRAMPED = KITCHENS["cramped_room"]


def printed(*args):
    call_command(*args, stdout=(out := io.StringIO()))
    return out.getvalue()


@pytest.fixture
def file(tmp_path):
    def write(**keys):
        (tmp_path / "study.toml").write_text(tomli_w.dumps(SMALL | {"steps": 60} | keys))
        return str(tmp_path / "study.toml")

    return write


def test_experiment_prints_the_contracts_cells_and_writes_files(file, tmp_path):
    (tmp_path / "mine.layout").write_text(MINE)
    study = file(layouts=["cramped_room", "mine.layout"], partners=["random"])
    out = printed("experiment", study, "--json", "--csv", tmp_path / "a.csv", "--out", tmp_path / "out")
    with (tmp_path / "a.csv").open(newline="") as opened:
        rows = list(csv.DictReader(opened))
    cells = json.loads(out)["cells"]
    for cell, layout in zip(cells, ["cramped_room", "mine.layout"], strict=True):
        scores = [int(row["score"]) for row in rows if row["layout"] == layout]
        contract = [cell[key] for key in ("layout", "chef", "partner", "episodes", "mean_score")]
        assert contract == [layout, "expert", "random", 4, sum(scores) / 4]
    (tmp_path / "mine.layout").unlink()
    assert (
        json.loads(printed("experiment", str(tmp_path / "out/experiment.toml"), "--json"))["cells"] == cells
    )
    assert "Cross-play" in printed("experiment", file())


def test_experiment_fails_when_a_match_did(file, gate):
    out = io.StringIO()
    with pytest.raises(CommandError, match=r"2 of the matches failed: .*dropped"):
        call_command("experiment", file(partners=["fragile"]), "--json", stdout=out)
    assert json.loads(out.getvalue())["cells"][0]["failed"] == 2


def test_experiment_refuses_before_it_plays(file, tmp_path):
    with pytest.raises(CommandError, match=r"Cannot read nothing.toml.*proxies"):
        printed("experiment", "nothing.toml")
    with pytest.raises(CommandError, match="Cannot write"):
        printed("experiment", file(), "--csv", tmp_path / "no/a.csv")
    with pytest.raises(CommandError, match="no quick size"):
        printed("experiment", file(), "--quick")
    assert not Batch.objects.exists()


def played_by_a_person(chef="expert", steps=400, kitchen=CRAMPED):
    """A scripted chef presses the person's keys."""
    match = play(Setup(kitchen, (chef, "stay"), steps), local_models())
    store_match(new_row(Setup(kitchen, (PERSON, "stay"), steps)), match)
    return match.score


def test_train_bc_clones_the_people_who_played_here():
    with pytest.raises(CommandError, match="Play some first"):
        printed("train_bc", "us")
    played_by_a_person("stay")
    with pytest.raises(CommandError, match=r"needs 200 steps.*at most 0"):
        printed("train_bc", "us")
    score = played_by_a_person()
    played_by_a_person(steps=50, kitchen=KITCHENS["counter_circuit"])
    said = printed("train_bc", "Us")
    assert "Cramped Room: cloned from 400 steps" in said
    assert "Counter Circuit: left out" in said
    assert play(Setup(CRAMPED, ("us", "stay")), local_models()).score >= score / 2 > 0
    with pytest.raises(CommandError, match="already a partner named 'us'"):
        printed("train_bc", "us")


def test_the_admin_orders_a_clone_and_a_worker_makes_it(admin_client):
    played_by_a_person()
    selection = {"action": "clone", "_selected_action": StoredMatch.objects.get().pk}
    assert "Games with people: 1" in admin_client.post("/admin/rooms/storedmatch/", selection).text
    assert "already names" in admin_client.post("/admin/rooms/storedmatch/", selection | {"name": "bc"}).text
    admin_client.post("/admin/rooms/storedmatch/", selection | {"name": "class-a"})
    Cloning.objects.create(name="class-b", matches=[0])
    assert [cloning.clone_next() for _ in range(3)] == [True, True, False]
    assert [order.status for order in Cloning.objects.order_by("pk")] == ["finished", "failed"]
    assert Partner.objects.get().name == "class-a"
    assert "cloned from 400 steps" in admin_client.get("/admin/experiments/cloning/").text
