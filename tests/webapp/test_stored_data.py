"""Data folders of released versions open whole. Never edit one; add a folder when a format changes."""

import shutil
from pathlib import Path

import pytest

from tests.servers import Site

STORED = Path(__file__).parent / "stored"
ROWS = {
    "0.1.0": {
        "core.UserKitchen": 1,
        "core.CausalModel": 2,
        "core.Partner": 1,
        "rooms.StoredMatch": 5,
        "experiments.Job": 2,
        "lab.Job": 1,
        "classes.Game": 1,
    }
}
OPEN_EVERYTHING = """
from django.apps import apps
from django.test import Client
from planner.match import Setup, play
from planner.tally import tally_of
from webapp.core.command import local_models
from webapp.core.database import prepare_database
from webapp.rooms.records import stored_record

prepare_database()
print({label: apps.get_model(label).objects.count() for label in LABELS})
models, client = local_models(), Client(headers={"host": "localhost"})
client.force_login(User.objects.get(username="instructor"))
pages = ["/", "/admin/", "/admin/rooms/storedmatch/"]
for row in StoredMatch.objects.all():
    record = stored_record(row)
    pages += [row.get_absolute_url(), row.get_absolute_url() + "record.json"]
    if row.status == "finished":
        assert row.score == 20 * len(tally_of(row.kitchen, record.actions).deliveries) > 0
    else:
        chefs = tuple(f"{chef}:llm=none,sca=none" if chef == "causalplan" else chef for chef in row.chefs)
        resumed = play(Setup(row.kitchen, chefs, row.steps, row.seed), models, record)
        assert len(resumed.record.actions) == row.steps
for stored in CausalModel.objects.all():
    assert models.causal(stored.name).edges()
    pages.append(f"/lab/models/{stored.name}/")
for partner in Partner.objects.all():
    assert play(Setup(partner.kitchen, (partner.name, "expert")), models).score > 0
for score in LlmScore.objects.all():
    assert models.store.llm_scores(score.model, score.prompt) == score.scores
for label in ("experiments.Batch", "classes.Classroom", "lab.Job"):
    pages += [row.get_absolute_url() for row in apps.get_model(label).objects.all()]
print({page: status for page in pages if (status := client.get(page).status_code) != 200})
"""


@pytest.mark.parametrize("version", sorted(folder.name for folder in STORED.iterdir()))
def test_a_released_versions_data_opens_whole(version, tmp_path):
    site = Site(shutil.copytree(STORED / version, tmp_path / "data"))
    rows, broken = site.shell(f"LABELS = {list(ROWS[version])}\n{OPEN_EVERYTHING}").splitlines()
    assert (rows, broken) == (str(ROWS[version]), "{}")


def test_the_migrations_match_the_models(tmp_path):
    Site(tmp_path).run("makemigrations", "--check", "--dry-run")
