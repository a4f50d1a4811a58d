import torch

from causal.network import Data, Networks, log_loss


def test_the_written_gradients_are_autograds(cook):
    rng, data = torch.Generator().manual_seed(0), Data.of(cook)
    networks = Networks(data, rng)
    gates = torch.rand((len(cook.actions), len(cook.facts)), generator=rng)
    weight = data.count / data.rows
    d_weights, d_gates = networks.gradients(gates, torch.arange(len(data.x)), weight)

    leaves = [t.clone().requires_grad_() for t in (networks.w1, networks.b1, networks.w2, networks.b2, gates)]
    w1, b1, w2, b2, gates = leaves
    p = (w2 @ ((w1 * gates[:, None]) @ data.x.T + b1).relu() + b2)[:, 0].sigmoid()
    *expected, expected_gates = torch.autograd.grad(log_loss(p, data.y).sum(0) @ weight, leaves)
    torch.testing.assert_close(d_weights, torch.cat([part.flatten() for part in expected]))
    torch.testing.assert_close(d_gates, expected_gates)
