"""What every chef must do. A new entry in the registry is tested here without more ado."""

import copy
import random

import numpy as np
import pytest

from planner.chefs.registry import BUILT_IN, check_chef, kinds
from planner.cloning.network import shipped
from planner.kitchen.layout import KITCHENS
from planner.kitchen.state import ACTIONS
from planner.match import Match, Setup, play
from planner.models import Models
from planner.store import MemoryStore
from planner.weights import Weights
from tests.planner.published.networks import random_tensors

KITCHEN = KITCHENS["cramped_room"]
STEPS = 60
pytestmark = pytest.mark.parametrize("chef", [*BUILT_IN, "published", "cloned", "own"])


def wander(state, me):
    return me.random.randrange(6)


@pytest.fixture(scope="module")
def models():
    partners = {
        "published": {KITCHEN: Weights("published", KITCHEN.key, random_tensors(KITCHEN)).to_bytes()},
        "cloned": {KITCHEN: shipped(KITCHEN, 1).to_bytes()},
    }
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CAUSALPLAN_CHEFS", f"own={__name__}:wander")
        yield Models(MemoryStore(partners=partners), llm="none")


@pytest.mark.parametrize("seat", [0, 1])
def test_contract(chef, seat, models):
    kind = kinds(models.store)[chef]
    assert kind.title
    assert kind.plays(KITCHEN)
    assert str(check_chef(chef, models.store, KITCHEN)) == chef
    setup = Setup(KITCHEN, (chef, "random") if seat == 0 else ("random", chef), STEPS)

    # No answer ever arrives, as in a room whose workers are down.
    match = Match(setup, models)
    while match.state.step < STEPS // 2:
        state = match.state
        before = copy.deepcopy(state)
        assert all(question.seat == seat for question in match.questions.values())
        match.advance()
        assert state == before
        if intent := match.record.intents[-1][seat]:
            assert set(intent.route) <= set(KITCHEN.tiles)
            assert intent.goal is None or intent.goal in KITCHEN.tiles

    # A new chef takes over from the record, as after a restart.
    resumed = play(setup, models, copy.deepcopy(match.record))
    assert resumed.record.actions[: STEPS // 2] == match.record.actions
    assert len(resumed.record.actions) == STEPS
    assert {joint[seat] for joint in resumed.record.actions} <= set(ACTIONS)
    assert all(decision.chosen.valid for decision in resumed.record.decisions)


def test_the_same_seed_gives_the_same_game(chef, models):
    def game(seed, elsewhere):
        random.seed(elsewhere)
        np.random.seed(elsewhere)
        record = play(Setup(KITCHEN, (chef, "random"), STEPS, seed), models).record
        return record.actions, [(decision.step, decision.skill) for decision in record.decisions]

    first, other, again = game(1, elsewhere=1), game(2, elsewhere=1), game(1, elsewhere=2)
    assert first == again
    assert first != other
