"""Learn a Structural Causal Action model from a table.

1. Search: train the networks behind gates that open at random, each with a learned probability.
2. Settle: in rounds, train, close the gates that do not pay their penalty, and try others.
3. Polish: train on the final parents, and tabulate each network.
"""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor

from causal import selection
from causal.dependence import random_half, repetition
from causal.errors import InputError
from causal.model import Model
from causal.network import Adam, Data, Networks, log_loss
from causal.table import Floats, Table

MAX_SPARSITY = 1000
MAX_RESAMPLES = 100

STEPS = 50  # in one stretch; between stretches, batches are redrawn and progress is reported
RATE, GATE_RATE = 0.03, 0.15
SEARCH_DECAY, SETTLE_DECAY, POLISH_DECAY = 0.2, 0.5, 0.2  # see Networks.restrain
MAX_CANDIDATES = 24  # for each action, out of the search
SHARED = 0.35  # the part of the penalty that is due from a sure cause of another action
FEW_ROWS = 300  # with this many rows, the gates' log-odds are halved and the weight decay is doubled


@dataclass(frozen=True)
class Progress:
    iteration: int
    total: int
    loss: float  # Eq. 2, in nats a decision
    matrix: Floats  # (actions, facts): the edge probabilities so far
    resampling: bool = False  # the model is fitted, and loss and matrix no longer change


@dataclass(frozen=True)
class Schedule:
    """How many stretches each phase takes."""

    search: int
    settle: tuple[int, ...]
    polish: int

    @property
    def steps(self) -> int:
        return STEPS * (self.search + sum(self.settle) + self.polish)


FULL = Schedule(search=12, settle=(4, 4, 4), polish=8)
QUICK = Schedule(search=4, settle=(2, 2), polish=1)


def learn(
    table: Table,
    *,
    seed: int = 0,
    sparsity: float = 1.0,
    progress: Callable[[Progress], None] | None = None,
    resamples: int = 0,
) -> Model:
    """Fit gates and mechanisms. A higher `sparsity` asks more evidence of each edge.

    With `resamples`, that many random halves of the rows are each learned from scratch as well, which
    gives the model its `stability` and `spread`.
    """
    if not len(table):
        raise InputError("There are no decisions to learn from. Record some play first.")
    if not 0 < sparsity <= MAX_SPARSITY:
        raise InputError(f"The sparsity must be above 0 and at most {MAX_SPARSITY}; 1 is usual.")
    if not 0 <= resamples <= MAX_RESAMPLES:
        raise InputError(f"The number of resamples must be from 0 to {MAX_RESAMPLES}; 8 is usual.")
    total, seed = FULL.steps + resamples * QUICK.steps, seed % 2**62
    with one_thread():
        fit = _Fit(table, seed, sparsity)
        for stretch, _ in enumerate(fit.run(FULL), 1):
            if progress:
                progress(Progress(stretch * STEPS, total, fit.loss(), fit.probability()))
        model, kept, strengths = fit.model(), [], []
        for done in range(1, resamples + 1):
            half = _Fit(random_half(table, seed + done), seed + done, sparsity)
            list(half.run(QUICK))
            kept.append(half.gates.numpy())
            strengths.append(half.model().strength)
            if progress:
                progress(
                    Progress(FULL.steps + done * QUICK.steps, total, fit.loss(), model.probability, True)
                )
    if not resamples:
        return model
    # An estimate from half of the rows strays from the whole's as far as the whole's does from the truth.
    spread = np.sqrt(np.mean((np.array(strengths) - model.strength) ** 2, axis=0))
    return replace(model, stability=np.mean(kept, axis=0), spread=spread)


@contextmanager
def one_thread() -> Iterator[None]:
    """Tensors this small gain nothing from threads, and sums would depend on how many there are."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


class _Fit:
    def __init__(self, table: Table, seed: int, sparsity: float) -> None:
        self.table, self.data = table, Data.of(table)
        self.rng = torch.Generator().manual_seed(seed)
        self.networks = Networks(self.data, self.rng)
        self.adam = Adam(self.networks.weights)
        # Eq. 3: what the prior charges for an edge from each fact, in nats. As in the BIC, it grows
        # with the logarithm of the rows.
        costs = torch.tensor([float(table.costs.get(fact, 1)) for fact in table.facts])
        self.penalty = costs * sparsity * max(0.7 * math.log(len(table)), 4)
        # The gates' log-odds, (A, F).
        self.eta = torch.where(self.data.x.any(0), 2.0, -10.0).repeat(len(table.actions), 1)
        self.gates = self.eta > 0
        self.p = self.networks.probabilities(self.gates)
        # Few rows are easy to memorise, and must not make an edge look sure either way.
        self.trust = len(table) / (len(table) + FEW_ROWS)
        self.repeats = 1.0  # how many rows count as one

    def run(self, schedule: Schedule) -> Iterator[None]:
        """Yields after each stretch."""
        yield from self._search(schedule.search)
        sure = self.eta > 2
        for turn, stretches in enumerate(schedule.settle, 1):
            yield from self._train(stretches, SETTLE_DECAY)
            self._settle(sure, last=turn == len(schedule.settle))
            sure = self.eta > self.penalty
        yield from self._train(schedule.polish, POLISH_DECAY)

    def model(self) -> Model:
        mechanisms = (self.networks.mechanism(a, gates.nonzero()[:, 0]) for a, gates in enumerate(self.gates))
        return Model(self.table, tuple(mechanisms), self.probability())

    def probability(self) -> Floats:
        return (self.eta.double() * self.trust).sigmoid().numpy()

    def loss(self) -> float:
        return float(log_loss(self.p, self.data.y).sum(0) @ self.data.count) / self.data.rows

    def _batches(self, decay: float) -> Iterator[tuple[Tensor, Tensor]]:
        self.networks.restrain(self.p, decay * math.sqrt(self.repeats) / self.trust)
        # Situations that the networks still get wrong come up more often, so that rare rules are learned.
        error = (self.p - self.data.y).square_().sum(0).sqrt_()
        return zip(*self.data.batches(error + 0.5 * error.mean() + 1e-4, STEPS, self.rng), strict=True)

    def _search(self, stretches: int) -> Iterator[None]:
        gate_adam = Adam(self.eta)
        for stretch in range(stretches):
            if stretch == stretches // 2:
                self.repeats = repetition(self.table, self.p.T[self.data.situation].numpy())
            # At half price: a spurious candidate is cheap to drop later, and a lost one is hard to find.
            # Rows in runs offer chance links for the seed to choose among, so there the price is higher.
            price = 0.5 * self.penalty * self.repeats**2 / self.data.rows
            draws = torch.rand((STEPS, *self.eta.shape), generator=self.rng)
            for (batch, weight), draw in zip(self._batches(SEARCH_DECAY), draws, strict=True):
                chance = self.eta.sigmoid()
                d_weights, d_gates = self.networks.gradients((draw < chance).float(), batch, weight)
                self.adam.step(d_weights, RATE)
                # Straight through the draw, as if the gate had been its probability.
                gate_adam.step(d_gates.add_(price).mul_(chance * (1 - chance)), GATE_RATE)
            self.p = self.networks.probabilities(self.eta.sigmoid())
            yield
        best = self.eta.topk(min(MAX_CANDIDATES, len(self.penalty))).indices
        self.gates = torch.zeros_like(self.gates).scatter_(1, best, True) & (self.eta > 0)

    def _settle(self, sure: Tensor, last: bool) -> None:
        stand_ins = selection.cheaper_twins(self.data, self.penalty)
        # What makes one action likelier makes some others less likely, so that needs less evidence.
        # Where rows come in runs, chance links are too common to allow for that.
        shared = min(1, SHARED * self.repeats)
        # Squared, as in the search: at the plain discount the seed chose among the weakest links.
        discount = self.repeats**2
        for a, gates in enumerate(self.gates):
            penalty = self.penalty * torch.where(sure.sum(0) > sure[a].int(), shared, 1.0)
            gains = selection.prune(self.networks, a, gates, penalty * discount) / discount
            promise = selection.promise(self.networks, a, gates) / discount
            odds = torch.where(gates, gains, promise) - penalty
            self.eta[a] = torch.where(gates, odds.clamp(min=0.05), odds.clamp(max=-0.05))
            if not last:
                selection.admit(self.networks, a, gates, promise / penalty, stand_ins)

    def _train(self, stretches: int, decay: float) -> Iterator[None]:
        gates = self.gates.float()
        for stretch in range(stretches):
            for step, (batch, weight) in enumerate(self._batches(decay), stretch * STEPS):
                rate = RATE * (1 - step / (stretches * STEPS))
                self.adam.step(self.networks.gradients(gates, batch, weight)[0], rate)
            self.p = self.networks.probabilities(gates)
            yield
