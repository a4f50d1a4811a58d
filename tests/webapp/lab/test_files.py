import csv
import io

import networkx as nx
import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from causal.mechanism import Mechanism
from causal.model import Model
from causal.table import Table
from webapp.core.models import CausalModel
from webapp.core.store import keep_causal_model


@pytest.mark.filterwarnings("ignore::DeprecationWarning")  # pydot's use of pyparsing
def test_graphs_load_in_networkx_with_the_edges_on_the_page(client, model):
    every = Model.from_bytes(model.data).edges()
    shown = {(e.cause, e.effect) for e in every if not e.through and abs(e.strength) >= 0.2}
    assert 0 < len(shown) < len(every)
    readers = {"gml": nx.parse_gml, "dot": lambda text: nx.nx_pydot.read_dot(io.StringIO(text))}
    for kind, read in readers.items():
        text = client.get(f"/lab/models/{model.name}/export.{kind}?threshold=0.2&indirect=0").text
        assert {(cause, effect.removesuffix(" (action)")) for cause, effect in read(text).edges()} == shown
    assert client.get(f"/lab/models/{model.name}/export.dagitty").text.count("->") == len(every)


def test_names_stay_text_in_a_spreadsheet_and_its_header(client, visitor):
    table = Table(("=1+1", 'a"b', "<b>x</b>"), ("@go",), np.eye(3, dtype=bool), np.zeros(3, dtype=int))
    data = Model(table, (Mechanism((0,), np.array([0.25, 0.75])),), np.array([[1.0, 0, 0]])).to_bytes()
    row = keep_causal_model(data, 'a"b\r\nSet-Cookie: x', "a file", None)
    response = client.get(f"/lab/models/{row.name}/export.csv")
    rows = list(csv.reader(io.StringIO(response.content.decode("utf-8-sig"))))
    assert rows == [["action", "'=1+1", 'a"b', "<b>x</b>"], ["'@go", "0.5", "0.0", "0.0"]]
    assert response["Content-Disposition"] == 'attachment; filename="ab-set-cookie-x.csv"'


def test_a_whole_model_moves_to_another_site(client, finish, model):
    file, original = client.get(f"/lab/models/{model.name}/export.safetensors").content, bytes(model.data)
    kitchen = model.kitchen
    model.delete()
    assert finish("/lab/import/", file=SimpleUploadedFile("x.safetensors", file))["status"] == "done"
    copy = CausalModel.objects.get()
    assert (copy.title, copy.kitchen.title, copy.kitchen, bytes(copy.data)) == (
        "Mine",
        kitchen.title,
        kitchen,
        original,
    )


@pytest.mark.parametrize("data", [b"rain,travel\n1,bus\n", b"\xff" * 100])
def test_another_kind_of_file_is_refused(finish, data):
    assert "not a usable causal model" in finish("/lab/import/", file=SimpleUploadedFile("x", data))["error"]
