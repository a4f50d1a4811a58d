import json
from functools import cache
from pathlib import Path
from statistics import fmean, stdev

import pytest
import torch
from safetensors.numpy import save
from torch.nn.functional import conv2d, leaky_relu

from causal.errors import InputError
from planner.kitchen.engine import from_overcooked, mdp, rules
from planner.kitchen.human import human_games
from planner.kitchen.layout import KITCHENS
from planner.kitchen.state import Body, Pot, State
from planner.match import Setup, play
from planner.models import Models
from planner.published.encoding import state_entries, terrain_entries
from planner.published.network import Network
from planner.published.reading import read_folder, read_upload
from planner.store import MemoryStore
from planner.weights import Weights
from tests.planner.published.networks import random_tensors

PARTNERS = Path(__file__).parents[4] / "shared" / "partners"
needs_agents = pytest.mark.skipif(
    not PARTNERS.is_dir(), reason="the published agents are not beside the checkout"
)
# Self-play means and standard errors of 20 episodes, measured with another implementation.
SCORES = {
    "sp": [(202, 6.1), (171, 3.4), (188, 3.7), (167, 3.3), (130, 2.7)],
    "pbt": [(214, 2.9), (222, 3.2), (207, 9.8), (198, 1.4), (173, 5.1)],
    "mep": [(154, 3.3)],
}


@cache
def agent(name):
    return read_folder(PARTNERS / name)


def in_torch(kitchen, tensors, entries):
    t = {name: torch.tensor(tensor) for name, tensor in tensors.items()}
    x = torch.zeros(20, kitchen.width, kitchen.height)
    for column, row, channel, value in entries:
        x[channel, column, row] = value
    for layer, padding in (("conv_initial", 2), ("conv_0", 1), ("conv_1", 0)):
        x = leaky_relu(
            conv2d(x, t[f"{layer}/kernel"].permute(3, 2, 0, 1), t[f"{layer}/bias"], 1, padding), 0.2
        )
    x = x.permute(1, 2, 0).ravel()
    for layer in ("dense", "dense_1", "dense_2"):
        x = leaky_relu(x @ t[f"{layer}/kernel"] + t[f"{layer}/bias"], 0.2)
    return (x @ t["w"] + t["b"]).softmax(0).numpy()


def test_it_equals_torchs_convolutions():
    kitchen = KITCHENS["counter_circuit"]
    tensors = random_tensors(kitchen)
    network = Network(kitchen, tensors)
    for state in human_games(kitchen, "test")[0].states[::60]:
        expected = in_torch(kitchen, tensors, terrain_entries(kitchen) + state_entries(state, 1))
        assert network.probabilities(state, 1) == pytest.approx(expected, abs=1e-5)


def test_a_held_item_hides_the_others_of_its_kind():
    def things(held):
        bodies = Body((1, 1), "north"), Body((2, 2), "north", held)
        state = State(0, bodies, {(2, 0): Pot(3, 7)}, {(0, 2): "onion"})
        return {entry for entry in state_entries(state, 0) if entry[2] >= 15}

    assert things(None) == {(0, 2, 19, 1), (2, 0, 15, 3), (2, 0, 16, 7)}
    assert things("onion") == {(2, 2, 19, 1), (2, 0, 15, 3), (2, 0, 16, 7)}
    assert things("soup") == {(2, 2, 17, 1), (0, 2, 19, 1)}


@needs_agents
@pytest.mark.parametrize("kitchen", KITCHENS.values(), ids=KITCHENS)
def test_the_reference_vectors(kitchen):
    rules(kitchen)
    cases = json.loads((PARTNERS / "vectors" / f"{kitchen.name}.json").read_text())["cases"]
    assert len(cases) == 25
    for case in cases:
        state = from_overcooked(kitchen, mdp.OvercookedState.from_dict(case["state"]))
        for seat, expected in enumerate(case["seats"]):
            entries = terrain_entries(kitchen) + state_entries(state, seat)
            assert sorted(map(list, entries)) == sorted(expected["cells"])
            for name, chances in expected["probs"].items():
                network = Network(kitchen, Weights.from_bytes(agent(name)[kitchen]).tensors)
                assert network.probabilities(state, seat) == pytest.approx(chances, abs=1e-5)


@needs_agents
@pytest.mark.parametrize("name", SCORES)
def test_self_play_matches_the_reference_scores(name):
    models = Models(MemoryStore(partners={name: agent(name)}))
    for kitchen, (mean, error) in zip(KITCHENS.values(), SCORES[name], strict=False):
        scores = [play(Setup(kitchen, (name, name), episode=i), models).score for i in range(8)]
        spread = max(stdev(scores), error * 20**0.5)
        assert fmean(scores) == pytest.approx(mean, abs=3 * spread * (1 / 8 + 1 / 20) ** 0.5)


@needs_agents
@pytest.mark.parametrize("name", ["sp", "pbt"])
@pytest.mark.parametrize("order", [1, -1])
def test_a_network_for_another_kitchen_of_the_same_size_is_refused(name, order):
    real, claimed = ("coordination_ring", "forced_coordination")[::order]
    tensors = Weights.from_bytes(agent(name)[KITCHENS[real]]).tensors
    with pytest.raises(InputError, match=f"another kitchen than {claimed}.*does in {real}"):
        read_upload(f"{claimed}.safetensors", save(tensors))
