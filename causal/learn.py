"""Learn a model from a table."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits as bce

from causal.errors import InputError
from causal.mechanism import MAX_PARENTS, Mechanism, settings
from causal.model import Model
from causal.table import Floats, Table


@dataclass(frozen=True)
class Progress:
    iteration: int
    total: int
    loss: float
    matrix: Floats  # (actions, facts): the gates so far


def learn(
    table: Table, *, seed: int = 0, sparsity: float = 1.0, progress: Callable[[Progress], None] | None = None
) -> Model:
    if not len(table):
        raise InputError("There are no decisions to learn from.")
    rng = torch.Generator().manual_seed(seed)
    n, f, a, h, total = len(table), len(table.facts), len(table.actions), 16, 900
    x = torch.tensor(table.x).float()
    mean = x.mean(0)
    x -= mean
    y = torch.eye(a)[torch.tensor(table.y)].T
    cost = torch.tensor([table.costs.get(fact, 1.0) for fact in table.facts]) * sparsity * np.log(n + 1) / n
    w1, w2 = torch.randn(a, h, f, generator=rng) * 0.2, torch.randn(a, 1, h, generator=rng) * 0.2
    b1, b2, eta = torch.zeros(a, h, 1), torch.full((a, 1), -2.0), torch.full((a, f), 3.0)
    params = [p.requires_grad_() for p in (w1, b1, w2, b2, eta)]
    moments = [(torch.zeros_like(p), torch.zeros_like(p)) for p in params]
    for step in range(total):
        rows = torch.randint(n, (384,), generator=rng)
        gate = eta.sigmoid()
        if step < 550:
            mask = torch.bernoulli(gate.detach(), generator=rng) + gate - gate.detach()
            keep = (eta > 0) & (eta >= eta.topk(min(MAX_PARENTS, f)).values[:, -1:])
        else:
            mask, gate = keep.float(), gate.detach()
        hidden = ((w1 * mask[:, None]) @ x[rows].T + b1).relu()
        loss = bce((w2 @ hidden)[:, 0] + b2, y[:, rows]) * a + (gate * cost).sum()
        grads = torch.autograd.grad(loss, params, allow_unused=True)
        with torch.no_grad():
            for p, g, (m, v) in zip(params, grads, moments, strict=True):
                if g is not None:
                    m.lerp_(g, 0.1)
                    v.lerp_(g * g, max(0.01, 1 / (step + 1)))
                    p -= (0.1 if p is eta else 0.04 * min(1, (total - step) / 300)) * m / (v.sqrt() + 1e-8)
        if progress and step % 30 == 29:
            progress(Progress(step + 1, total, loss.item(), gate.detach().double().numpy()))
    mechanisms = []
    with torch.no_grad():
        for i in range(a):
            parents = keep[i].nonzero()[:, 0]
            grid = torch.tensor(settings(len(parents))).float() - mean[parents]
            logit = (w2[i] @ (w1[i][:, parents] @ grid.T + b1[i]).relu())[0] + b2[i]
            mechanisms.append(Mechanism(tuple(parents.tolist()), logit.double().sigmoid().numpy()))
        gate = torch.where(keep, eta.sigmoid(), eta.sigmoid().clamp(max=0.49))
    return Model(table, tuple(mechanisms), gate.double().numpy())
