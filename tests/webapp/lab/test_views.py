import subprocess
import sys

import numpy as np
import pytest
from django.test import Client

from causal.model import Model
from webapp.core.models import CausalModel
from webapp.lab.models import Job
from webapp.rooms.models import StoredMatch


def test_a_model_is_studied_when_it_is_first_opened(client, model, work):
    url, learned = f"/lab/models/{model.name}/report.json?resample", Model.from_bytes(model.data)
    assert all("pending" in client.get(url).json() for _ in range(2))
    assert Job.objects.count() == 1
    work()
    assert client.get(url).json()["resampling"]["status"] == "waiting"
    work()
    answer = client.get(url).json()
    assert answer["resampling"] is None
    assert not Job.objects.exists()

    report, edge = answer["report"], learned.edges(indirect=False)[0]
    a, j = learned.actions.index(edge.effect), learned.facts.index(edge.cause)
    cell, held = report["cells"][a][j], learned.table.x[:, j]
    assert (cell["with"]["rows"], cell["with"]["taken"]) == (held.sum(), (learned.table.y[held] == a).sum())
    assert cell["with"]["doing"] - cell["without"]["doing"] == pytest.approx(edge.strength, abs=1e-3)
    assert cell["stability"] >= 0.5
    assert np.allclose(report["strength"], learned.strength, atol=1e-4)
    assert all(case["via"] in (None, *learned.parents(case["skill"])) for case in report["confounded"])


def test_a_model_does_not_differ_from_itself(client, model):
    report = client.get(f"/lab/models/{model.name}/against/{model.name}.json").json()["report"]
    assert report["jaccard"] == 1
    assert not np.any(report["strength"])


@pytest.mark.parametrize("page", ["/lab/", "/lab/learn/", "/lab/compare/", "/lab/intervene/"])
def test_a_model_is_listed_to_its_owner_alone(client, model, page):
    assert model.name in client.get(page).text
    assert model.name not in Client().get(page).text


def test_its_link_opens_a_model_but_does_not_change_it(client, admin_client, model):
    url, stranger = f"/lab/models/{model.name}/", Client()
    assert stranger.get(url).status_code == 200
    assert stranger.post(f"{url}delete/").status_code == 403
    assert client.post(f"{url}share/", {"shared": "1"}).status_code == 403
    admin_client.post(f"{url}share/", {"shared": "1"})
    assert model.name in stranger.get("/lab/").text
    assert client.post(f"{url}delete/").status_code == 403
    admin_client.post(f"{url}share/", {"shared": "0"})
    client.post(f"{url}delete/")
    assert not CausalModel.objects.exists()
    assert {client.get(url + end).status_code for end in ("", "decision.json", "export.csv")} == {404}


def test_play_opens_a_room_with_the_model(client, model, visitor):
    response = client.post(f"/lab/models/{model.name}/play/")
    room = StoredMatch.objects.get()
    assert response["Location"] == room.get_absolute_url()
    assert (room.holder0, room.chef1) == (visitor, f"causalplan:sca={model.name}")


def test_the_pages_and_the_list_of_tasks_import_nothing_heavy():
    code = (
        "import sys, django; django.setup(); import webapp.lab.urls, webapp.lab.tasks, webapp.lab.upkeep;"
        "print(*{'torch', 'pandas', 'networkx'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert done.stdout.strip() == ""
