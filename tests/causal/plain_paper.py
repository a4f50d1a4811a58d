"""Algorithm 1 as it reads: a network for each action, a loop over them, and every row computed."""

import math

import torch
from torch import nn

from causal.paper import draws


def network(parameters, action):
    layers = []
    for weight, bias in zip(parameters.weights, parameters.biases, strict=True):
        linear = nn.Linear(*weight[action].shape)
        linear.load_state_dict({"weight": weight[action].T, "bias": bias[action, 0]})
        layers += [linear, nn.ReLU()]
    return nn.Sequential(*layers[:-1], nn.Sigmoid())


def plain_optimise(table, parameters, iterations, seed, batch):
    """Returns eta, learned from these starting parameters."""
    networks = nn.ModuleList(network(parameters, action) for action in range(len(table.actions)))
    eta = parameters.eta.detach().clone().requires_grad_()
    fit_delta, fit_eta = torch.optim.Adam(networks.parameters(), 3e-4), torch.optim.Adam([eta], 3e-4)
    for _, rows in zip(range(iterations), draws(len(table), batch, seed), strict=False):
        x, y = torch.tensor(table.x[rows]).float(), torch.tensor(table.y[rows])
        for optimiser in (fit_delta, fit_eta):
            networks.requires_grad_(optimiser is fit_delta)
            eta.requires_grad_(optimiser is fit_eta)
            gates = eta.sigmoid() * parameters.allowed
            loss = -1e-7 * gates.sum() * math.log(0.5)
            for action, f in enumerate(networks):
                loss = loss + nn.functional.binary_cross_entropy(
                    f(x * gates[action])[:, 0], (y == action).float()
                )
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
    return eta.detach()
