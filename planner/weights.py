"""The stored form of a partner's network, published or cloned: one safetensors file a kitchen."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, Self

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from causal.errors import InputError

VERSION = 1
Floats = NDArray[np.float32]


@dataclass(frozen=True)
class Weights:
    network: Literal["published", "proxy"]
    kitchen: str  # its key
    tensors: Mapping[str, NDArray[Any]]

    def to_bytes(self) -> bytes:
        # One entry, because safetensors writes several in an order that changes from run to run.
        about = json.dumps({"version": VERSION, "network": self.network, "kitchen": self.kitchen})
        tensors = {name: np.ascontiguousarray(tensor) for name, tensor in self.tensors.items()}
        return safetensors.numpy.save(tensors, metadata={"causalplan.partner": about})

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        data = bytes(data)  # database drivers hand over a memoryview
        # safetensors gives the metadata of files only. It is in the JSON header, after the header's length.
        header = json.loads(data[8 : 8 + int.from_bytes(data[:8], "little")])
        about = json.loads(header["__metadata__"]["causalplan.partner"])
        if about["version"] != VERSION:
            raise InputError(
                f"These weights have format version {about['version']} and this CausalPlan reads "
                f"version {VERSION}. Import the partner again."
            )
        tensors = {name: tensor.astype(np.float32) for name, tensor in safetensors.numpy.load(data).items()}
        return cls(about["network"], about["kitchen"], tensors)
