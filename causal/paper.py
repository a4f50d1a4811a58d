"""The SCA model as published in "CausalPlan": Algorithm 1, with the network and settings of Table A4."""

import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from causal.errors import InputError
from causal.matrix import MatrixModel, prune_two_cycles
from causal.table import Table, distinct_rows

HIDDEN = (64, 256, 256, 64)
LEARNING_RATE = 3e-4
LAMBDA = 1e-7
# The paper gives neither the prior of an edge nor the size of a mini-batch.
PRIOR = 0.5
BATCH = 256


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


def mechanisms(parameters: Parameters, x: Tensor) -> Tensor:
    """Eq. 1: the logit of each action from its gated facts. (rows, F) -> (A, rows)."""
    h = x * parameters.gates()[:, None]
    for layer, (weight, bias) in enumerate(zip(parameters.weights, parameters.biases, strict=True)):
        h = torch.baddbmm(bias, h.relu_() if layer else h, weight)
    return h[..., 0]


def causal_loss(logits: Tensor, counts: Tensor) -> Tensor:
    """Eq. 2 over distinct rows. `counts` (A, rows) says how often each action was taken in each."""
    seen = counts.sum(0)
    return binary_cross_entropy_with_logits(logits, counts / seen, seen / seen.sum(), reduction="sum")


def regularisation(gates: Tensor, strength: float = LAMBDA, prior: float = PRIOR) -> Tensor:
    """Eq. 3."""
    return -strength * gates.sum() * math.log(prior)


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
    delta, eta = [*parameters.weights, *parameters.biases], [parameters.eta]
    optimisers = [torch.optim.Adam(group, LEARNING_RATE, fused=True) for group in (delta, eta)]
    for iteration, rows in zip(range(iterations), draws(len(table), batch, seed), strict=False):
        drawn, which = np.unique(situation[rows], return_inverse=True)
        tallied = np.bincount(table.y[rows] * len(drawn) + which, minlength=width * len(drawn))
        x, counts = situations[drawn], torch.from_numpy(tallied).view(width, -1).to(situations)
        for free, optimiser in zip((delta, eta), optimisers, strict=True):
            for tensor in (*delta, *eta):
                tensor.requires_grad_((tensor is parameters.eta) == (free is eta))
            loss = causal_loss(mechanisms(parameters, x), counts)
            (loss + regularisation(parameters.gates()) if free is eta else loss).backward()
            optimiser.step()
            optimiser.zero_grad()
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
    gates = parameters.gates().detach().cpu().double().numpy()
    pairs = [(table.action_index(action), table.column(fact)) for action, fact in previous.items()]
    return MatrixModel.of(table, prune_two_cycles(gates, pairs), iterations=iterations, device=device)
