"""A proxy's network in numpy, and the proxies that ship with the package."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

import numpy as np

from planner.kitchen.layout import Kitchen, published_name
from planner.published.network import softmax
from planner.weights import Floats, Weights

PROXIES = 5
SHIPPED = Path(__file__).parent / "weights"


def probabilities(tensors: Mapping[str, Floats], features: list[int]) -> Floats:
    """One for each of `ACTIONS`."""
    x = np.maximum(tensors["features.weight"].take(features, axis=0).sum(axis=0), 0)  # (hidden,)
    x = np.maximum(tensors["hidden.weight"] @ x + tensors["hidden.bias"], 0)  # (hidden,)
    return softmax(tensors["logits.weight"] @ x + tensors["logits.bias"])


def shipped_name(kitchen: Kitchen, proxy: int) -> str:
    return f"{published_name(kitchen)}-{proxy}.safetensors"


@cache
def shipped(kitchen: Kitchen, proxy: int) -> Weights:
    return Weights.from_bytes((SHIPPED / shipped_name(kitchen, proxy)).read_bytes())
