"""The SCA model as published in "CausalPlan": Algorithm 1, with the network and settings of Table A4."""

import math
import platform
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import softplus

from causal.errors import InputError
from causal.matrix import MatrixModel, prune_two_cycles
from causal.table import Table, distinct_rows

HIDDEN = (64, 256, 256, 64)
LEARNING_RATE = 3e-4
LAMBDA = 1e-7
# The paper gives neither the prior of an edge nor the size of a mini-batch.
PRIOR = 0.5
BATCH = 256
ONEDNN = torch.backends.mkldnn.is_available() and platform.machine().lower() in ("x86_64", "amd64")


@dataclass(frozen=True)
class Parameters:
    """Every action's network, stacked. A is the number of actions and F of facts."""

    weights: list[Tensor]  # delta: (A, inputs, outputs) for each layer
    biases: list[Tensor]  # delta: (A, 1, outputs)
    eta: Tensor  # (A, F), before the sigmoid
    allowed: Tensor  # (A, F): 0 from an action to itself

    def gates(self) -> Tensor:
        return self.eta.sigmoid() * self.allowed


def initial(table: Table, previous: Mapping[str, str], seed: int, device: str = "cpu") -> Parameters:
    """Layers start as torch's `Linear` does, and every edge at one half."""
    generator, count = torch.Generator().manual_seed(seed), len(table.actions)

    def uniform(rows: int, inputs: int, outputs: int) -> Tensor:
        drawn = torch.rand(count, rows, outputs, generator=generator)
        return ((2 * drawn - 1) / math.sqrt(inputs)).to(device)

    shapes = list(pairwise((len(table.facts), *HIDDEN, 1)))
    allowed = [[float(fact != previous.get(action)) for fact in table.facts] for action in table.actions]
    return Parameters(
        [uniform(inputs, inputs, outputs) for inputs, outputs in shapes],
        [uniform(1, inputs, outputs) for inputs, outputs in shapes],
        torch.zeros(count, len(table.facts), device=device),
        torch.tensor(allowed, device=device),
    )


def mechanisms(parameters: Parameters, x: Tensor) -> list[Tensor]:
    """Eq. 1 on rows of facts (rows, F): each layer's input (A, rows, width), and last the logits."""
    layers = [x * parameters.gates()[:, None]]
    for weight, bias in zip(parameters.weights, parameters.biases, strict=True):
        h = _product(layers[-1], weight).add_(bias)
        layers.append(h if len(layers) > len(HIDDEN) else h.relu_())
    return layers


def causal_loss(logits: Tensor, counts: Tensor) -> tuple[Tensor, Tensor]:
    """Eq. 2 over distinct rows, and its gradient by the logits. `counts` (A, rows) are the actions taken."""
    seen, total = counts.sum(0), counts.sum()
    loss = (seen * softplus(logits) - counts * logits).sum() / total
    return loss, (seen * logits.sigmoid() - counts) / total


def regularisation(gates: Tensor, strength: float = LAMBDA, prior: float = PRIOR) -> tuple[Tensor, float]:
    """Eq. 3, and its gradient by any one gate."""
    cost = -strength * math.log(prior)
    return cost * gates.sum(), cost


# The two backward passes are written out: with so few rows, autograd's bookkeeping is a third of the time.
def _delta_gradients(parameters: Parameters, layers: list[Tensor], grad: Tensor) -> None:
    for depth in reversed(range(len(parameters.weights))):
        weight, bias = parameters.weights[depth], parameters.biases[depth]
        torch.bmm(layers[depth].mT, grad, out=weight.grad)
        torch.sum(grad, 1, keepdim=True, out=bias.grad)
        if depth:
            grad = _through_relu(_product(grad, weight.mT), layers[depth])


def _eta_gradient(parameters: Parameters, layers: list[Tensor], grad: Tensor, x: Tensor) -> None:
    for weight, layer in zip(parameters.weights[:0:-1], layers[-2:0:-1], strict=True):
        grad = _through_relu(_product(grad, weight.mT), layer)
    gates = parameters.gates()
    by_gates = (grad.bmm(parameters.weights[0].mT) * x).sum(1) + regularisation(gates)[1]
    parameters.eta.grad = by_gates * gates * (1 - gates)


def _through_relu(grad: Tensor, output: Tensor) -> Tensor:
    passed: Tensor = torch.ops.aten.threshold_backward(grad, output, 0)
    return passed


def _product(h: Tensor, weight: Tensor) -> Tensor:
    """`h.bmm(weight)`. On an x86 CPU, oneDNN does the large ones nearly twice as fast."""
    if not (ONEDNN and h.is_cpu and h.shape[1] * weight[0].numel() > 2**20):
        return h.bmm(weight)
    linear = torch.ops.mkldnn._linear_pointwise.default
    return torch.stack([linear(x, w, None, "none", [], "") for x, w in zip(h, weight.mT, strict=True)])


def draws(rows: int, batch: int, seed: int) -> Iterator[np.ndarray]:
    """The rows of each mini-batch."""
    random = np.random.default_rng(seed)
    while True:
        yield random.integers(rows, size=batch)


def optimise(
    table: Table,
    parameters: Parameters,
    iterations: int,
    seed: int,
    batch: int = BATCH,
    progress: Callable[[int, int], None] | None = None,
) -> None:
    """Algorithm 1. Equal rows of a mini-batch are computed once and weighted, for the same loss."""
    device, width = parameters.eta.device, len(table.actions)
    first, situation = distinct_rows(table.x)
    situations = torch.tensor(table.x[first], dtype=parameters.eta.dtype, device=device)
    delta = [*parameters.weights, *parameters.biases]
    for tensor in delta:
        tensor.grad = torch.zeros_like(tensor)
    fit_delta, fit_eta = (
        torch.optim.Adam(free, LEARNING_RATE, fused=True) for free in (delta, [parameters.eta])
    )

    def forward(x: Tensor, counts: Tensor) -> tuple[list[Tensor], Tensor]:
        layers = mechanisms(parameters, x)
        return layers, causal_loss(layers[-1][..., 0], counts)[1][..., None]

    for iteration, rows in zip(range(iterations), draws(len(table), batch, seed), strict=False):
        drawn, which = np.unique(situation[rows], return_inverse=True)
        tallied = np.bincount(table.y[rows] * len(drawn) + which, minlength=width * len(drawn))
        x, counts = situations[drawn], torch.from_numpy(tallied).view(width, -1).to(situations)
        _delta_gradients(parameters, *forward(x, counts))
        fit_delta.step()
        _eta_gradient(parameters, *forward(x, counts), x)
        fit_eta.step()
        if progress and ((iteration + 1) % 100 == 0 or iteration + 1 == iterations):
            progress(iteration + 1, iterations)


@contextmanager
def flushed_denormals() -> Iterator[None]:
    """Adam's moments of idle units decay into denormal numbers, which slow a CPU several times over."""
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)


def learn_paper(
    table: Table,
    previous: Mapping[str, str],
    iterations: int,
    seed: int = 0,
    progress: Callable[[int, int], None] | None = None,
) -> MatrixModel:
    """The causal action matrix. `previous` names, for each action, the fact that it was the last one."""
    if not len(table):
        raise InputError("There are no rows to learn from. Choose players who finish some skills.")
    device = "cuda" if torch.cuda.is_available() else "cpu"
    parameters = initial(table, previous, seed, device)
    with flushed_denormals():
        optimise(table, parameters, iterations, seed, progress=progress)
    gates = parameters.gates().cpu().double().numpy()
    pairs = [(table.action_index(action), table.column(fact)) for action, fact in previous.items()]
    return MatrixModel.of(table, prune_two_cycles(gates, pairs), iterations=iterations, device=device)
