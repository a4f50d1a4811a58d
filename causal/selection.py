"""Settle an action's gates by what each edge is worth: the log-likelihood that it gains, in nats.

Gradient descent finds the candidates, but it splits credit between correlated facts. Here a fact gets
credit only for what the action's other parents cannot stand in for.
"""

import torch
from torch import Tensor

from causal.mechanism import MAX_PARENTS
from causal.network import Data, Networks, log_loss, squared_error

NEWCOMERS = 3  # for each action and round
STAND_IN = 0.7  # the correlation from which a cheaper fact is tried in a parent's place
ADMIT = 0.4  # the part of its penalty that a fact must promise in order to be tried


def prune(networks: Networks, a: int, gates: Tensor, penalty: Tensor) -> Tensor:
    """Close those of `gates` (F,) that gain less than `penalty` (F,), weakest first. Returns the gains."""
    data, parents = networks.data, gates.nonzero()[:, 0]
    x = torch.cat([data.x.index_select(1, parents).T, torch.ones(1, len(data.x))])  # (parents + 1, N)
    inputs = networks.inputs(a, parents, x[:-1].T)
    p = networks.output(a, inputs).sigmoid()
    loss = log_loss(p, data.y[a])
    kept = torch.ones(len(x), dtype=torch.bool)

    def without(i: int) -> tuple[float, Tensor]:
        """The loss from guessing parent i from the others, and the guess's coefficients."""
        held = x[i] + data.mean[parents[i]]
        flip = 1 - 2 * held
        change = networks.output(a, torch.addr(inputs, networks.w1[a, :, parents[i]], flip)).sigmoid() - p
        others = kept.clone()
        others[i] = False
        # The guess need be good only in the situations where the fact matters.
        coefficients = _regress(x, x[i : i + 1].T, data.count * (change.abs() + 1e-4), others)[:, 0]
        wrong = ((coefficients @ x - x[i]) * flip).clamp_(0, 1)
        return float((log_loss(p + wrong * change, data.y[a]) - loss) @ data.count), coefficients

    gains = torch.zeros(len(gates))
    gains[parents] = torch.tensor([without(i)[0] for i in range(len(parents))])
    for i in (gains - penalty)[parents].argsort(stable=True).tolist():
        j, crowded = parents[i], gates.sum() > MAX_PARENTS
        if gains[j] > penalty[j] and not crowded:
            break
        # Its stand-in may have gone meanwhile: of two twins, one must stay.
        gains[j], coefficients = without(i)
        if gains[j] <= penalty[j] or crowded:
            kept[i] = gates[j] = False
            weights = networks.w1[a, :, j].clone()
            networks.w1[a, :, parents] += torch.outer(weights, coefficients[:-1])
            networks.b1[a, :, 0] += weights * coefficients[-1]
            networks.w1[a, :, j] = 0
            inputs = networks.inputs(a, parents, x[:-1].T)
            p = networks.output(a, inputs).sigmoid()
            loss = log_loss(p, data.y[a])
    return gains


def promise(networks: Networks, a: int, gates: Tensor) -> Tensor:
    """What opening each closed gate would gain, (F,), by a score test on the network's errors."""
    data, parents = networks.data, gates.nonzero()[:, 0]
    x = torch.cat([data.x.index_select(1, parents).T, torch.ones(1, len(data.x))])
    p, y = networks.output(a, networks.inputs(a, parents, x[:-1].T)).sigmoid(), data.y[a]
    # Mostly the variance that the network expects, so that a few exceptions to a sure rule stand out.
    variance = data.count * (0.85 * p * (1 - p) + 0.15 * squared_error(p, y))
    new = data.x - x.T @ _regress(x, data.x, variance, torch.ones(len(x), dtype=torch.bool))
    score = (data.count * (y - p)) @ new
    return score**2 / (2 * variance @ new.square_() + 0.1) * ~gates


def cheaper_twins(data: Data, penalty: Tensor) -> Tensor:
    """(F, F): for each fact, the cheaper ones that say nearly the same.

    Beside it they promise nothing, so they would never get the chance to replace it.
    """
    covariance = (data.x.T * data.count) @ data.x
    variance = covariance.diagonal()
    alike = covariance.square() > STAND_IN**2 * torch.outer(variance, variance)
    return alike & (penalty < penalty[:, None])


def admit(networks: Networks, a: int, gates: Tensor, worth: Tensor, stand_ins: Tensor) -> None:
    """Open the gates that promise most for their penalty, and the parents' stand-ins, with no weight yet."""
    best = worth.topk(min(NEWCOMERS, len(gates)))
    newcomers = stand_ins[gates].any(0) & ~gates
    newcomers[best.indices[best.values > ADMIT]] = True
    gates |= newcomers
    networks.w1[a, :, newcomers] = 0


def _regress(x: Tensor, targets: Tensor, weight: Tensor, usable: Tensor) -> Tensor:
    """Weighted least squares of targets (N, T) on the usable rows of x (K, N). Returns (K, T)."""
    weighted = x * (weight / (weight.sum() + 1e-12))
    gram = (weighted @ x.T) * torch.outer(usable, usable) + 1e-4 * torch.eye(len(x))
    solution: Tensor = torch.linalg.solve(gram.double(), (weighted @ targets * usable[:, None]).double())
    return solution.float()
