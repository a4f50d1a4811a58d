import re
import zipfile
from contextlib import suppress

import numpy as np
import pytest
import safetensors.torch
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from safetensors.numpy import save

from causal.errors import InputError
from planner.kitchen.layout import KITCHENS, Kitchen
from planner.published.network import Network
from planner.published.reading import MAX_BYTES, MAX_FILES, read_folder, read_partner, read_upload
from planner.weights import Weights
from tests.planner.published.networks import random_tensors, tfjs_files, zipped

ROOM, CIRCUIT = KITCHENS["cramped_room"], KITCHENS["counter_circuit"]
TENSORS = random_tensors(ROOM)
FILES = tfjs_files("cramped_room", TENSORS)
MODEL, SHARD, SINGLE = "cramped_room/model.json", "cramped_room/shard2", "cramped_room.safetensors"
ZIP = zipped(FILES)
STORED = {ROOM: Weights("published", ROOM.key, TENSORS).to_bytes()}


@pytest.mark.parametrize(
    "files",
    [
        FILES,
        tfjs_files("agents/ppo_sp_cramped_room_agent", TENSORS),
        tfjs_files("models/simple/COLE", TENSORS),
        {SINGLE: save(TENSORS), "__MACOSX/._cramped_room.safetensors": b"x", "README.md": b"x"},
        {"Cramped Room (1).SAFETENSORS": save({name: t.astype(np.float64) for name, t in TENSORS.items()})},
        {SINGLE: save({f"agent0/pi/{name}:0": t for name, t in TENSORS.items()} | {"vf/w": TENSORS["w"]})},
    ],
)
def test_every_form_gives_the_same_weights(files):
    assert read_partner(files) == STORED
    assert read_upload("agent.zip", zipped(files)) == STORED


def test_folders_and_single_files(tmp_path, monkeypatch):
    for name, content in (FILES | {"random3.safetensors": save(random_tensors(CIRCUIT))}).items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content)
    assert set(read_folder(tmp_path)) == {ROOM, CIRCUIT}
    assert set(read_folder(tmp_path / "random3.safetensors")) == {CIRCUIT}
    monkeypatch.chdir(tmp_path / "cramped_room")
    assert read_folder(".") == STORED
    with pytest.raises(InputError, match="There is no folder"):
        read_folder(tmp_path / "absent")


def test_a_zip_may_carry_the_kitchens_name():
    loose = {name.removeprefix("cramped_room/"): content for name, content in FILES.items()}
    assert read_upload("cramped_room.zip", zipped(loose)) == STORED


def test_a_network_for_ones_own_kitchen():
    mine = Kitchen("mine", ("XXXPXX", "O 1  X", "X  2 S", "XXDXXX"))
    files = {"mine.safetensors": save(random_tensors(mine)), "mine.layout": mine.grid.encode()}
    assert set(read_partner(files)) == {mine}


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"notes.txt": b""}, "No network was found"),
        (FILES | {SHARD: FILES[SHARD][:-4]}, "shard2 is truncated"),
        (FILES | {SHARD: FILES[SHARD] + b"0000"}, "shard2 is too long"),
        ({MODEL: FILES[MODEL]}, "shard1 is missing"),
        (FILES | {MODEL: FILES[MODEL][:-9]}, "model.json is truncated, or is not a TensorFlow.js model"),
        (FILES | {MODEL: b"[" * 100_000}, "not a TensorFlow.js model"),
        (FILES | {MODEL: FILES[MODEL].replace(b"shard2", b"shard1")}, "lists a shard twice"),
        (FILES | {MODEL: FILES[MODEL].replace(b'"dtype"', b'"quantization": 1, "dtype"')}, "quantisation"),
        ({SINGLE: save(TENSORS)[:-1]}, "is truncated, or is not a safetensors file"),
        (
            {SINGLE: safetensors.torch.save({"w": torch.ones(1, dtype=torch.bfloat16)})},
            "Save them as float32",
        ),
        ({SINGLE: save({"weight": TENSORS["w"]})}, "no tensor 'conv_initial/kernel'"),
        ({SINGLE: save(TENSORS | {"b": np.zeros(5, np.float32)})}, "the network needs (6,)"),
        ({SINGLE: save(TENSORS | {"b": np.full(6, np.nan, np.float32)})}, "b is damaged"),
        ({SINGLE: save(TENSORS | {"b": np.full(6, 1e300)})}, "b is damaged"),
        ({SINGLE: save(TENSORS | {"old/conv_initial/kernel": TENSORS["w"]})}, "several networks"),
        ({SINGLE: save(random_tensors(CIRCUIT))}, "It would fit counter_circuit"),
        ({"agent.safetensors": save(TENSORS)}, "does not say which kitchen"),
        ({"mine.safetensors": save(TENSORS), "mine.layout": b"XT"}, "mine.layout: Row 1, column 2"),
        (FILES | {SINGLE: save(TENSORS)}, "are both for cramped_room"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_the_cause(files, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        read_partner(files)


def test_bad_zips():
    for data, cause in [
        (zipped(FILES)[:-100], "truncated, or is neither a zip"),
        (b"", "truncated, or is neither a zip"),
        (zipped({"zeros": bytes(MAX_BYTES + 1)}), "50 MB, unpacked"),
        (zipped({str(number): b"" for number in range(MAX_FILES + 1)}), "at most 2,000 files"),
        (zipped({"small": b"0"}, zipfile.ZIP_BZIP2), "unusual compression"),
    ]:
        with pytest.raises(InputError, match=cause):
            read_upload("agent.zip", data)


@settings(max_examples=300, deadline=None, derandomize=True)
@given(
    st.sampled_from([MODEL, SINGLE, "agent.zip"]), st.integers(0, 1500), st.binary(max_size=3) | st.just(b"9")
)
def test_a_damaged_file_is_refused_or_gives_a_network_that_runs(name, at, noise):
    data = bytearray({MODEL: FILES[MODEL], SINGLE: STORED[ROOM], "agent.zip": ZIP}[name])
    at = len(data) - at % 250 if name == "agent.zip" else at  # a zip's index is at its end
    data[at : at + len(noise)] = noise
    with suppress(InputError):
        read = read_partner(FILES | {name: bytes(data)}) if name == MODEL else read_upload(name, bytes(data))
        network = Network(ROOM, Weights.from_bytes(read[ROOM]).tensors)
        assert network.probabilities(ROOM.start, 0).sum() == pytest.approx(1)


def test_stored_weights_of_another_version_say_so():
    with pytest.raises(InputError, match="format version 7"):
        Weights.from_bytes(STORED[ROOM].replace(b'version\\": 1', b'version\\": 7'))
