"""A model as one safetensors file. Files come from strangers, so loading checks everything."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray
from safetensors import SafetensorError

from causal.errors import InputError
from causal.mechanism import MAX_PARENTS, Mechanism
from causal.table import MAX_ACTIONS, MAX_FACTS, MAX_ROWS, Floats, Table, distinct_rows

FORMAT = "causalplan-sca"
VERSION = 1
MAX_BYTES = 48 * 2**20  # above the largest model that a table within its limits can give
MAX_HEADER_BYTES = 2**21
MATRICES = {"probability": 1, "stability": 1, "spread": 2}  # each with its highest value


def dump(
    table: Table, mechanisms: Sequence[Mechanism], matrices: Mapping[str, Floats], settings: Mapping[str, Any]
) -> bytes:
    first, inverse = distinct_rows(table.x)
    parents = np.zeros((len(table.actions), len(table.facts)), dtype=np.uint8)
    for a, mechanism in enumerate(mechanisms):
        parents[a, list(mechanism.parents)] = 1
    tensors: dict[str, NDArray[Any]] = {
        "situations": np.packbits(table.x[first], axis=1),
        "row_situation": inverse.astype(np.uint32),
        "row_action": table.y.astype(np.uint8),
        "parents": parents,
        **matrices,
        "mechanisms": np.concatenate([mechanism.p for mechanism in mechanisms]),
    }
    about = {
        "version": VERSION,
        "facts": table.facts,
        "actions": table.actions,
        "groups": table.groups,
        "costs": {fact: float(cost) for fact, cost in table.costs.items()},
        "settings": dict(settings),
    }
    contiguous = {name: np.ascontiguousarray(tensor) for name, tensor in tensors.items()}
    return safetensors.numpy.save(contiguous, {FORMAT: json.dumps(about)})


def load(data: bytes) -> tuple[Table, tuple[Mechanism, ...], dict[str, Floats], dict[str, Any]]:
    if len(data) > MAX_BYTES:
        raise InputError(f"A model file takes at most {MAX_BYTES >> 20} MB, and this one is larger.")
    data = bytes(data)  # database drivers hand over a memoryview
    try:
        # safetensors reads metadata from paths only; its header is a length and that much JSON.
        length = int.from_bytes(data[:8], "little")
        _require(length <= MAX_HEADER_BYTES, "it has no safetensors header")
        about = json.loads(json.loads(data[8 : 8 + length])["__metadata__"][FORMAT])
        _require(about["version"] == VERSION, f"its format is not version {VERSION}")
        tensors = safetensors.numpy.load(data)
        table = _table(about, tensors)
        return table, *_mechanisms(table, tensors), _settings(about.get("settings", {}))
    except (SafetensorError, ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        cause = (
            str(error).rstrip(".")
            if isinstance(error, InputError)
            else "it is damaged or another kind of file"
        )
        raise InputError(f"This is not a usable causal model: {cause}. Export the model again.") from error


def _settings(settings: dict[str, Any]) -> dict[str, Any]:
    plain = all(isinstance(value, str | int | float) for value in settings.values())
    _require(
        plain and len(json.dumps(settings, allow_nan=False)) <= 2000, "its settings are not plain values"
    )
    return settings


def _table(about: dict[str, Any], tensors: dict[str, NDArray[Any]]) -> Table:
    facts, actions, groups = about["facts"], about["actions"], about["groups"]
    _require(all(isinstance(names, list) for names in [facts, actions, groups, *groups]), "names are missing")
    _require(len(facts) <= MAX_FACTS >= len(groups) and len(actions) <= MAX_ACTIONS, "it has too many names")
    rows, distinct = len(tensors["row_action"]), len(tensors["situations"])
    _require(0 < distinct <= rows <= MAX_ROWS, f"it must hold 1 to {MAX_ROWS:,} rows")
    situations = _tensor(tensors, "situations", np.uint8, (distinct, (len(facts) + 7) // 8), 255)
    situation = _tensor(tensors, "row_situation", np.uint32, (rows,), distinct - 1)
    y = _tensor(tensors, "row_action", np.uint8, (rows,), len(actions) - 1)
    x = np.unpackbits(situations, axis=1, count=len(facts)).astype(bool)[situation]
    return Table(
        tuple(facts), tuple(actions), x, y.astype(np.int64), tuple(map(tuple, groups)), about["costs"]
    )


def _mechanisms(
    table: Table, tensors: dict[str, NDArray[Any]]
) -> tuple[tuple[Mechanism, ...], dict[str, Floats]]:
    shape = (len(table.actions), len(table.facts))
    parents = [tuple(np.flatnonzero(row).tolist()) for row in _tensor(tensors, "parents", np.uint8, shape, 1)]
    _require(max(map(len, parents)) <= MAX_PARENTS, f"an action has over {MAX_PARENTS} parents")
    ends = np.cumsum([1 << len(columns) for columns in parents])
    tables = np.split(_tensor(tensors, "mechanisms", np.float64, (int(ends[-1]),), 1), ends[:-1])
    matrices = {
        name: _tensor(tensors, name, np.float64, shape, highest)
        for name, highest in MATRICES.items()
        if name in tensors or name == "probability"
    }
    return tuple(map(Mechanism, parents, tables)), matrices


def _tensor(
    tensors: dict[str, NDArray[Any]], name: str, dtype: type, shape: tuple[int, ...], highest: int
) -> NDArray[Any]:
    tensor = tensors[name]
    _require(tensor.dtype == dtype and tensor.shape == shape, f"{name!r} has the wrong shape or type")
    _require(bool(((tensor >= 0) & (tensor <= highest)).all()), f"{name!r} is out of range")
    return tensor


def _require(condition: bool, cause: str) -> None:
    if not condition:
        raise InputError(cause)
