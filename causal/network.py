"""The SCA model's trainable form: for each action, a gate on every fact and a small network behind them.

Shapes: A actions, F facts, H hidden units, N distinct situations, B of them in a batch.
Gradients and Adam are written out. At this size autograd's bookkeeping takes longer than the arithmetic,
and the first use of torch.optim imports a compiler, which takes longer than the whole fit.
"""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
import torch
from torch import Tensor

from causal.mechanism import Mechanism, settings
from causal.table import Bools, Table, distinct_rows

# Wide networks depend less on the seed, and narrow ones keep a table of many situations quick.
WIDE, NARROW, MANY_SITUATIONS = 32, 16, 4000
BATCH = 384


@dataclass(frozen=True)
class Data:
    x: Tensor  # (N, F), centred, so that a closed gate shows the network the fact's average
    mean: Tensor  # (F,)
    y: Tensor  # (A, N): the share of each action in the situation
    count: Tensor  # (N,)
    situation: Tensor  # (rows,): which of them each row of the table is
    rows: int

    @classmethod
    def of(cls, table: Table) -> Self:
        situations, counts = table.collapsed()
        x, y = torch.from_numpy(situations).float(), torch.from_numpy(counts).float()
        x[:, _repeats(table, situations)] = 0
        count = y.sum(1)
        mean = count @ x / len(table)
        situation = torch.from_numpy(distinct_rows(table.x)[1])
        return cls(x - mean, mean, (y.T / count).contiguous(), count, situation, len(table))

    def batches(self, need: Tensor, steps: int, rng: torch.Generator) -> tuple[Tensor, Tensor]:
        """Situations for each step (steps, B), drawn by `need` (N,), and weights that undo that bias."""
        if len(self.x) <= BATCH:
            return torch.arange(len(self.x)).expand(steps, -1), (self.count / self.rows).expand(steps, -1)
        chance = (need * self.count).double()
        chance /= chance.sum()
        # Evenly spaced draws, shuffled, use the rows more evenly than independent ones.
        size = steps * BATCH
        spots = (torch.arange(size) + torch.rand(1, generator=rng, dtype=torch.float64)) / size
        picked = torch.searchsorted(chance.cumsum(0), spots).clamp_(max=len(chance) - 1)
        picked = picked[torch.randperm(size, generator=rng)].view(steps, BATCH)
        return picked, (self.count / (chance * self.rows * BATCH)).float()[picked]


def _repeats(table: Table, situations: Bools) -> list[int]:
    """Columns that never vary, or that copy or negate a cheaper or earlier one.

    The networks never see them, so the seed does not get to choose between exact twins.
    """
    order = np.argsort([table.costs.get(fact, 1) for fact in table.facts], kind="stable")
    changes = (situations ^ situations[0]).T[order]
    first = distinct_rows(changes)[0]
    seen = set(order[first[changes[first].any(1)]])
    return [j for j in range(len(order)) if j not in seen]


class Adam:
    def __init__(self, values: Tensor) -> None:
        self.values, self.steps = values, 0
        self.mean, self.square = torch.zeros_like(values), torch.zeros_like(values)

    def step(self, gradient: Tensor, rate: float) -> None:
        self.steps += 1
        self.mean.lerp_(gradient, 0.1)
        self.square.lerp_(gradient.square(), max(0.01, 1 / self.steps))
        self.values.addcdiv_(self.mean, self.square.sqrt().add_(1e-7), value=-rate)


class Networks:
    """Every action's network at once. The weights are views of one vector, which Adam updates in one go."""

    def __init__(self, data: Data, rng: torch.Generator) -> None:
        self.data = data
        actions, facts = len(data.y), len(data.mean)
        hidden = WIDE if len(data.x) < MANY_SITUATIONS else NARROW
        self._shapes = [(actions, hidden, facts), (actions, hidden, 1), (actions, 1, hidden), (actions, 1, 1)]
        self.weights = torch.zeros(sum(map(math.prod, self._shapes)))
        self.w1, self.b1, self.w2, self.b2 = self._views(self.weights)
        self.w1.normal_(0, 0.1, generator=rng)
        self.w2[..., ::2], self.w2[..., 1::2] = 0.3, -0.3  # units that argue for the action, and against
        self.b2[:, 0, 0] = ((data.y @ data.count + 0.5) / (data.rows + 1)).logit()
        self._decay = torch.zeros_like(self.weights)

    def restrain(self, p: Tensor, firmness: float) -> None:
        """Set each network's weight decay from the size of its errors, as the square-root lasso does.

        Chance patterns are as strong as the root of the summed squared errors. So a noisy action is held
        too firmly to memorise its noise, and one that follows a rule is left free to become sharp.
        """
        noise = (squared_error(p, self.data.y) @ self.data.count).sqrt()
        for view in self._views(self._decay)[::2]:
            view.copy_((firmness * noise / self.data.rows)[:, None, None])

    def _views(self, vector: Tensor) -> list[Tensor]:
        parts = vector.split([math.prod(shape) for shape in self._shapes])
        return [part.view(shape) for part, shape in zip(parts, self._shapes, strict=True)]

    def gradients(self, gates: Tensor, batch: Tensor, weight: Tensor) -> tuple[Tensor, Tensor]:
        """The gradient of Eq. 2 and the weights' prior, for the weights and for the gates (A, F)."""
        x, y = self.data.x.index_select(0, batch), self.data.y.index_select(1, batch)
        gates = gates[:, None]
        hidden = torch.addmm(self.b1.view(-1, 1), (self.w1 * gates).flatten(0, 1), x.T).relu_()
        hidden = hidden.view(len(y), -1, len(x))  # (A, H, B)
        error = torch.baddbmm(self.b2, self.w2, hidden).sigmoid_().sub_(y[:, None]).mul_(weight)  # (A, 1, B)
        d_w2 = error @ hidden.mT
        active = hidden.sign_().mul_(error)  # (A, H, B)
        d_gated = (active.flatten(0, 1) @ x).view_as(self.w1).mul_(self.w2.mT)  # (A, H, F)
        parts = [d_gated * gates, active.sum(2, keepdim=True).mul_(self.w2.mT), d_w2, error.sum(2)]
        d_weights = torch.cat([part.view(-1) for part in parts]).addcmul_(self.weights, self._decay)
        return d_weights, d_gated.mul_(self.w1).sum(1)

    def inputs(self, a: int, parents: Tensor, x: Tensor) -> Tensor:
        """What action a's hidden units receive, (H, n), from its parents' centred values (n, parents)."""
        return torch.addmm(self.b1[a], self.w1[a][:, parents], x.T)

    def output(self, a: int, inputs: Tensor) -> Tensor:
        """Action a's logit, (n,)."""
        return torch.addmm(self.b2[a], self.w2[a], inputs.relu())[0]

    def probabilities(self, gates: Tensor) -> Tensor:
        """(A, N), with each fact let through as far as its gate is open."""
        inputs = (torch.addmm(self.b1[a], self.w1[a] * gate, self.data.x.T) for a, gate in enumerate(gates))
        return torch.stack([self.output(a, one) for a, one in enumerate(inputs)]).sigmoid_()

    def mechanism(self, a: int, parents: Tensor) -> Mechanism:
        """Action a's network, tabulated over every setting of its parents."""
        grid = torch.from_numpy(settings(len(parents))).float() - self.data.mean[parents]
        p = self.output(a, self.inputs(a, parents, grid)).sigmoid()
        return Mechanism(tuple(parents.tolist()), p.numpy().astype(np.float64))


def log_loss(p: Tensor, y: Tensor) -> Tensor:
    """Eq. 2 for each entry."""
    p = p.clamp(1e-6, 1 - 1e-6)
    return -(y * p.log() + (1 - y) * (1 - p).log())


def squared_error(p: Tensor, y: Tensor) -> Tensor:
    """The mean of (taken - p)^2 over a situation's rows, where `y` is the share that took the action."""
    return y * (1 - p).square() + (1 - y) * p.square()
