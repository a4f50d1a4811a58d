import math

import numpy as np
import pytest
import torch

from causal.errors import InputError
from causal.paper import causal_loss, initial, learn_paper, optimise, regularisation
from causal.table import Table
from tests.causal.plain_paper import plain_optimise

PREVIOUS = {"eat": "ate", "sleep": "slept"}


def diary(rows=500):
    """One eats when hungry. The other facts are noise."""
    x = np.random.default_rng(0).random((rows, 6)) < 0.5
    return Table(
        ("hungry", "ate", "slept", "rain", "wind", "sun"), ("eat", "sleep"), x, 1 - x[:, 0].astype(int)
    )


def test_eq_2_is_the_mean_over_rows_of_the_summed_negative_log_likelihoods():
    # Two situations. In the first, action 0 was taken twice and action 1 once; in the second, action 1 once.
    p, counts = torch.tensor([[0.8, 0.1], [0.25, 0.5]]), torch.tensor([[2.0, 0.0], [1.0, 1.0]])
    likelihood = (0.8 * 0.75) ** 2 * (0.2 * 0.25) * (0.9 * 0.5)
    loss, gradient = causal_loss(p.logit(), counts)
    assert loss.item() == pytest.approx(-math.log(likelihood) / 4)
    assert gradient.flatten().tolist() == pytest.approx([0.1, 0.025, -0.0625, -0.125])


def test_eq_3_charges_each_edge_its_negative_log_prior():
    loss, gradient = regularisation(torch.tensor([[1.0, 0.5], [0.0, 0.5]]), strength=0.1, prior=0.25)
    assert (loss.item(), gradient) == pytest.approx((0.277259, 0.138629), abs=1e-6)


def test_the_networks_are_those_of_table_a4():
    shapes = [tuple(weight.shape) for weight in initial(diary(), PREVIOUS, 0).weights]
    assert shapes == [(2, 6, 64), (2, 64, 256), (2, 256, 256), (2, 256, 64), (2, 64, 1)]


def test_the_fast_loop_does_the_plain_loops_mathematics():
    fast = initial(diary(), PREVIOUS, 0)
    plain = plain_optimise(diary(), fast, 25, seed=0, batch=64)
    optimise(diary(), fast, 25, seed=0, batch=64)
    assert plain.abs().max() > 5e-3
    assert fast.eta.flatten().tolist() == pytest.approx(plain.flatten().tolist(), abs=5e-5)


def test_the_true_cause_leads_with_no_self_edges_and_no_two_cycles():
    heard = []
    model = learn_paper(diary(), PREVIOUS, 150, progress=lambda *done: heard.append(done))
    matrix = model.probability
    assert matrix.argmax(1).tolist() == [0, 0]
    assert matrix[0, 1] == matrix[1, 2] == 0
    assert (matrix[0, 2] == 0) != (matrix[1, 1] == 0)
    assert heard == [(100, 150), (150, 150)]
    assert (model.settings["profile"], model.settings["iterations"]) == ("paper", 150)


def test_an_empty_buffer_is_refused():
    with pytest.raises(InputError, match="no rows"):
        learn_paper(diary(0), PREVIOUS, 1)
