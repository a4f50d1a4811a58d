from dataclasses import replace

import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from causal.model import Model
from webapp.core.models import CausalModel
from webapp.lab import forms, limits
from webapp.lab.gathering import gather
from webapp.lab.models import Job
from webapp.lab.running import Run

RAIN, STRIKE = np.random.default_rng(0).random((2, 600)) < 0.4
TRAVEL = np.where(RAIN & ~STRIKE, "bus", "walk")


def sheet(separator=",", yes="1", no="0", end="\n", top="", header=("rain", "strike", "travel")):
    rows = [
        [yes if rain else no, yes if strike else no, travel]
        for rain, strike, travel in zip(RAIN, STRIKE, TRAVEL, strict=True)
    ]
    return top + end.join(separator.join(cells) for cells in [header, *rows])


def upload(text, target="travel"):
    return {"source": "csv", "target": target, "file": SimpleUploadedFile("trips.csv", text.encode())}


def gathered(client, **fields):
    """The rows of an order, without the time that learning takes."""
    assert client.post("/lab/learn/", fields).status_code == 200
    Job.objects.update(status="running")
    return gather(Run(Job.objects.latest("pk"))).table


def test_a_csv_gives_its_graph(client, finish):
    status = finish("/lab/learn/", **upload(sheet()))
    report = client.get(f"{status['model']['url']}report.json").json()["report"]
    signs = {edge["cause"]: edge["strength"] > 0 for edge in report["edges"] if edge["effect"] == "bus"}
    assert signs == {"rain": True, "strike": False}
    assert report["warning"] is None
    assert bytes(Job.objects.get().upload) == b""


@pytest.mark.parametrize(
    "text",
    [
        sheet(";", "TRUE", "FALSE", "\r\n", "\ufeff"),
        sheet("\t", "Yes", "no", "\n\n", "Trips in May\n\n"),
        sheet(header=("rain", "strike", " TRAVEL")),
    ],
    ids=["spreadsheet", "titled", "capitals"],
)
def test_a_csv_as_people_save_it_gives_the_same_rows(client, visitor, text):
    table = gathered(client, **upload(text))
    assert table.facts == ("rain", "strike")
    assert table.x.T.tolist() == [RAIN.tolist(), STRIKE.tolist()]
    assert [table.actions[a] for a in table.y] == TRAVEL.tolist()


@pytest.mark.parametrize(
    ("text", "target", "cause"),
    [
        (sheet(), "mode", "No column is named 'mode'"),
        (sheet() + "\n1,maybe,bus", "travel", "The column 'strike' is not yes/no: on line 602"),
        ("rain,travel\n", "travel", "no decisions under the header"),
    ],
    ids=["target", "cell", "empty"],
)
def test_a_bad_csv_names_its_cause(finish, text, target, cause):
    status = finish("/lab/learn/", **upload(text, target))
    assert status["status"] == "failed"
    assert cause in status["error"]
    assert not CausalModel.objects.exists()


def test_the_size_limit_is_stated_and_enforced(client, finish, monkeypatch):
    assert "5,000,000 cells" in client.get("/lab/learn/").text
    monkeypatch.setattr(limits, "MAX_CELLS", 1000)
    assert "500 rows of these 2 facts, and there are 600" in finish("/lab/learn/", **upload(sheet()))["error"]


def test_little_data_gives_a_warning_and_wide_intervals(client, finish, model):
    def report(name):
        return client.get(f"/lab/models/{name}/report.json").json().get("report")

    def width(found):
        return np.median([high - low for row in found["cells"] for low, high in (c["interval"] for c in row)])

    report(model.name)
    few = report(finish("/lab/learn/", source="model", model=model.name, rows=50)["model"]["name"])
    assert few["rows"] == 50
    assert "too few to trust" in few["warning"]
    assert width(few) > 3 * width(report(model.name))


def test_a_chef_plays_until_there_are_enough_rows(client, visitor):
    assert len(gathered(client, source="chef", chef="expert", kitchen="coordination_ring", rows=100)) == 100


def test_matches_are_chosen_by_their_links(client, visitor, new_game):
    own, linked, _ = new_game(0, creator=visitor), new_game(1), new_game(2)
    page = client.get("/lab/learn/").text
    assert own.token in page
    assert linked.token not in page
    links = f"see http://site/m/{linked.token}/join/{linked.invite}/,\r\n"
    people = gathered(client, source="matches", match=own.token, links=links, people="on")
    assert Job.objects.get().order["matches"] == [own.pk, linked.pk]
    assert len(gathered(client, source="matches", match=own.token, links=links)) > 1.5 * len(people)


def test_the_papers_method_gives_a_matrix_to_compare_with_ours(client, finish, model, monkeypatch):
    monkeypatch.setattr(forms, "PAPER_STEPS", 400)
    monkeypatch.setattr(forms, "PAPER_ITERATIONS", 20)
    made = finish("/lab/learn/", source="chef", chef="expert", kitchen="cramped_room", method="paper")[
        "model"
    ]
    assert (
        client.get(f"{made['url']}report.json").json()["report"]["warning"].startswith("This ran for 20 of")
    )
    assert client.get(f"{made['url']}against/{model.name}.json").json()["report"]["mixed"]
    flipped = client.get(f"{made['url']}decision.json?flip=pot_finished").json()
    assert set(flipped["after"]["facts"]) - set(flipped["before"]["facts"]) == {"pot_finished"}
    assert client.post(f"{made['url']}play/").status_code == 302


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"source": "human", "kitchen": "/etc/passwd"}, "not on offer"),
        ({"source": "chef", "kitchen": "cramped_room", "chef": "nobody"}, "no chef named"),
        ({"source": "chef", "kitchen": "cramped_room", "chef": "proagent"}, "only staff"),
        ({"source": "chef", "kitchen": "cramped_room", "chef": "causalplan:profile=paper"}, "chef:"),
        ({"source": "human", "kitchen": "cramped_room", "sparsity": "nan"}, "sparsity:"),
        ({"source": "matches", "links": "1 2 3"}, "paste the links"),
        ({"source": "matches", "links": "0" * 24}, "no game"),
        ({"source": "csv", "target": "a"}, "Choose a file"),
        ({"source": "csv", "method": "paper"}, "paper's method"),
    ],
)
def test_a_bad_order_is_refused_at_once(client, visitor, fields, cause):
    response = client.post("/lab/learn/", fields)
    assert response.status_code == 400
    assert cause in response.json()["error"]
    assert not Job.objects.exists()


def test_each_visitor_has_a_quota(client, visitor, monkeypatch):
    monkeypatch.setattr(limits, "TRAININGS", replace(limits.TRAININGS, per_visitor=2))
    order = {"source": "human", "kitchen": "cramped_room"}
    assert [client.post("/lab/learn/", order).status_code for _ in range(3)] == [200, 200, 429]
    assert Client().post("/lab/learn/", order).status_code == 200


def test_a_saved_edit_is_a_new_model_and_its_cost_is_measured(client, finish, model, monkeypatch):
    monkeypatch.setattr("webapp.lab.cost.STEPS", 60)
    original = Model.from_bytes(model.data)
    skill = original.actions.index("pickup_onion")
    cuts = [f"{original.facts.index(fact)}-{skill}x0" for fact in original.parents("pickup_onion")]
    made = finish(f"/lab/models/{model.name}/edit/", edit=cuts, title="Blind")["model"]
    assert Model.from_bytes(CausalModel.objects.get(title="Blind").data).parents("pickup_onion") == ()
    assert f'value="{model.name}" selected' in client.get(f"{made['url']}cost/").text

    result = finish(f"{made['url']}cost/", against=model.name, partner="stay", pairs=20)
    changes = [after - before for before, after in result["pairs"]]
    assert (result["status"], len(changes)) == ("done", 20)
    assert result["change"] == pytest.approx(np.mean(changes))
    assert result["interval"][1] - result["change"] == pytest.approx(
        2.093 * np.std(changes, ddof=1) / 20**0.5, rel=0.01, abs=1e-6
    )
    assert Job.objects.get(kind="cost").order["chefs"] == [
        f"causalplan:sca={name},llm=none" for name in (model.name, made["name"])
    ]
