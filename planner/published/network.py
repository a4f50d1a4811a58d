"""The policy network of Carroll et al. (2019): three convolutions, three dense layers and the logits."""

from collections.abc import Mapping

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from planner.kitchen.layout import Kitchen
from planner.kitchen.state import ACTIONS, State
from planner.published.encoding import CHANNELS, Entry, state_entries, terrain_entries
from planner.weights import Floats

FILTERS = 25
HIDDEN = 64
LEAK = 0.2


def tensor_shapes(kitchen: Kitchen) -> dict[str, tuple[int, ...]]:
    kernels = {
        "conv_initial": (5, 5, CHANNELS, FILTERS),
        "conv_0": (3, 3, FILTERS, FILTERS),
        "conv_1": (3, 3, FILTERS, FILTERS),
        "dense": ((kitchen.width - 2) * (kitchen.height - 2) * FILTERS, HIDDEN),
        "dense_1": (HIDDEN, HIDDEN),
        "dense_2": (HIDDEN, HIDDEN),
    }
    shapes: dict[str, tuple[int, ...]] = {}
    for layer, shape in kernels.items():
        shapes |= {f"{layer}/kernel": shape, f"{layer}/bias": shape[-1:]}
    return shapes | {"w": (HIDDEN, len(ACTIONS)), "b": (len(ACTIONS),)}


def softmax(logits: Floats) -> Floats:
    chances: Floats = np.exp(logits - logits.max())
    chances /= chances.sum()
    return chances


def _leaky(x: Floats) -> Floats:
    leaked: Floats = np.maximum(x, LEAK * x)
    return leaked


def _windows(width: int, height: int) -> np.ndarray:
    """The cell numbers of each 3x3 window of a grid, (windows, 9)."""
    return sliding_window_view(np.arange(width * height).reshape(width, height), (3, 3)).reshape(-1, 9)


class Network:
    def __init__(self, kitchen: Kitchen, tensors: Mapping[str, Floats]) -> None:
        width, height = kitchen.width, kitchen.height
        self._layers = {
            layer: (tensor.reshape(-1, tensor.shape[-1]), tensors[f"{layer}/bias"])
            for name, tensor in tensors.items()
            if (layer := name.removesuffix("/kernel")) != name
        }
        self._w, self._b = tensors["w"], tensors["b"]
        # Few inputs are non-zero, so the first convolution stamps each one's kernel onto the terrain's sum.
        self._stamps = list(tensors["conv_initial/kernel"][::-1, ::-1].transpose(2, 0, 1, 3).copy())
        bias = np.tile(tensors["conv_initial/bias"], (width + 4, height + 4, 1))
        self._terrain = self._stamp(bias, terrain_entries(kitchen))
        self._blank = np.zeros((width + 2, height + 2, FILTERS), np.float32)
        self._windows = {"conv_0": _windows(width + 2, height + 2), "conv_1": _windows(width, height)}

    def probabilities(self, state: State, seat: int) -> Floats:
        """One for each of `ACTIONS`."""
        x: Floats = self._blank.copy()
        x[1:-1, 1:-1] = _leaky(self._stamp(self._terrain.copy(), state_entries(state, seat))[2:-2, 2:-2])
        x = x.reshape(-1, FILTERS)  # (padded cells, filters)
        for layer, windows in self._windows.items():
            x = self._apply(layer, x.take(windows, axis=0).reshape(len(windows), -1))  # (windows, filters)
        x = x.ravel()
        for layer in ("dense", "dense_1", "dense_2"):
            x = self._apply(layer, x)  # (hidden,)
        return softmax(x @ self._w + self._b)

    def _apply(self, layer: str, x: Floats) -> Floats:
        kernel, bias = self._layers[layer]
        return _leaky(x @ kernel + bias)

    def _stamp(self, canvas: Floats, entries: list[Entry]) -> Floats:
        for x, y, channel, value in entries:
            stamp = self._stamps[channel]
            canvas[x : x + 5, y : y + 5] += stamp if value == 1 else value * stamp
        return canvas
