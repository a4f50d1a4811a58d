import json

import numpy as np
import pytest
import safetensors.numpy

from causal import storage
from causal.errors import InputError
from causal.model import Model


def rewritten(data, about=None, **tensors):
    header = json.loads(data[8 : 8 + int.from_bytes(data[:8], "little")])
    about = json.loads(header["__metadata__"][storage.FORMAT]) | (about or {})
    old = safetensors.numpy.load(data)
    new = {name: change(old[name]) for name, change in tensors.items()}
    return safetensors.numpy.save(old | new, {storage.FORMAT: json.dumps(about)})


def test_a_model_comes_back_whole(cook, cook_model):
    loaded = Model.from_bytes(memoryview(cook_model.to_bytes()))
    assert (loaded.table.x == cook.x).all() and (loaded.table.y == cook.y).all()
    assert loaded.edges() == cook_model.edges()
    assert (loaded.stability == cook_model.stability).all()
    assert loaded.explain({"empty"}, "wait") == cook_model.explain({"empty"}, "wait")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"about": {"version": 2}}, "not version 1"),
        ({"about": {"facts": list(range(8))}}, "needs a name"),
        ({"about": {"actions": "abcd"}}, "names are missing"),
        ({"about": {"groups": [["cooking", "steam"]]}}, "not a group"),
        ({"about": {"costs": [1]}}, "damaged"),
        ({"mechanisms": lambda p: p * np.nan}, "out of range"),
        ({"mechanisms": lambda p: p[1:]}, "wrong shape"),
        ({"row_situation": lambda rows: rows + 1000}, "out of range"),
        ({"row_action": lambda y: y[:0]}, "rows"),
        ({"probability": lambda p: p.astype(np.float32)}, "wrong shape or type"),
    ],
)
def test_a_doctored_file_is_refused(cook_model, change, message):
    with pytest.raises(InputError, match=message):
        Model.from_bytes(rewritten(cook_model.to_bytes(), **change))


def test_other_files_are_refused(cook_model):
    weights = safetensors.numpy.save({"w": np.ones(2)})
    for data in b"", b"a,b\n1,0\n", weights, cook_model.to_bytes()[:-1], bytes(storage.MAX_BYTES + 1):
        with pytest.raises(InputError, match="model"):
            Model.from_bytes(data)


def test_a_damaged_header_is_refused_or_harmless(cook_model):
    rng, data, refused = np.random.default_rng(0), cook_model.to_bytes(), 0
    for at in rng.integers(900, size=300):
        try:
            model = Model.from_bytes(data[:at] + bytes([rng.integers(32, 127)]) + data[at + 1 :])
            assert np.isfinite(model.strength).all()
        except InputError:
            refused += 1
    assert refused > 200
