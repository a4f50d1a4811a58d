"""The two formats that networks are published in, read into named tensors."""

import json
import math
from collections.abc import Mapping
from pathlib import PurePosixPath
from typing import Any

import numpy as np
import safetensors
import safetensors.numpy
from numpy.typing import NDArray

from causal.errors import InputError

Tensors = dict[str, NDArray[Any]]
_DTYPES = {"float32": "<f4", "int32": "<i4"}


def read_safetensors(path: str, data: bytes) -> Tensors:
    try:
        return dict(safetensors.numpy.load(data))
    except safetensors.SafetensorError as error:
        raise InputError(
            f"{path} is truncated, or is not a safetensors file ({error}). Copy it again."
        ) from None
    except (KeyError, TypeError) as error:
        raise InputError(f"{path} holds numbers of the type {error}. Save them as float32.") from None


def read_tfjs(path: str, files: Mapping[str, bytes]) -> Tensors:
    """A TensorFlow.js `model.json` and the shards that it lists. The graph itself is never run."""
    tensors: Tensors = {}
    for shards, entries in _manifest(path, files[path]):
        paths = [str(PurePosixPath(path).parent / shard) for shard in shards]
        if missing := [shard for shard in paths if shard not in files]:
            raise InputError(f"{missing[0]} is missing: {path} lists it. Copy the whole folder.")
        sizes = [4 * math.prod(shape) for _, shape, _ in entries]
        found = sum(len(files[shard]) for shard in paths)
        if found != sum(sizes):
            fault = "truncated" if found < sum(sizes) else "too long"
            raise InputError(
                f"{', '.join(paths)} is {fault}: it has {found:,} bytes, and {path} describes "
                f"{sum(sizes):,}. Copy the folder again."
            )
        data, start = b"".join(files[shard] for shard in paths), 0
        for (name, shape, dtype), size in zip(entries, sizes, strict=True):
            tensors[name] = np.frombuffer(data, dtype, size // 4, start).reshape(shape)
            start += size
    return tensors


def _manifest(path: str, data: bytes) -> list[tuple[list[str], list[tuple[str, list[int], str]]]]:
    """Each group's shards, and its tensors' names, shapes and types."""
    try:
        groups = [
            ([str(shard) for shard in group["paths"]], [_entry(path, entry) for entry in group["weights"]])
            for group in json.loads(data)["weightsManifest"]
        ]
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, RecursionError):
        raise InputError(
            f"{path} is truncated, or is not a TensorFlow.js model: it has no readable weightsManifest."
        ) from None
    shards = [PurePosixPath(shard) for listed, _ in groups for shard in listed]
    if len(set(shards)) < len(shards):
        raise InputError(f"{path} lists a shard twice. Export the model again.")
    return groups


def _entry(path: str, entry: Any) -> tuple[str, list[int], str]:
    name, shape, dtype = str(entry["name"]), list(entry["shape"]), entry["dtype"]
    if len(shape) > 8 or not all(type(size) is int and size > 0 for size in shape):
        raise ValueError(shape)
    if dtype not in _DTYPES or "quantization" in entry:
        raise InputError(f"In {path}, {name} is not plain float32. Export the model without quantisation.")
    return name, shape, _DTYPES[dtype]
