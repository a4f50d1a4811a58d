import pytest

from causal.errors import InputError
from planner.kitchen.engine import Game
from planner.kitchen.human import human_games
from planner.kitchen.layout import KITCHENS, Kitchen


def test_all_recorded_transitions_replay_exactly():
    transitions = 0
    for kitchen in KITCHENS.values():
        for recorded in human_games(kitchen):
            game = Game(kitchen, recorded.states[0])
            for joint, state, reward in zip(
                recorded.actions, recorded.states[1:], recorded.rewards, strict=True
            ):
                assert (game.step(joint), game.state) == (reward, state)
            transitions += len(recorded.actions)
    assert transitions == 91_102


def test_the_splits_share_no_game():
    for kitchen in KITCHENS.values():
        train, test = human_games(kitchen, "train"), human_games(kitchen, "test")
        assert min(len(train), len(test)) >= 6
        assert {game.actions for game in train}.isdisjoint(game.actions for game in test)
        assert human_games(kitchen) == train + test


def test_another_kitchen_has_none():
    with pytest.raises(InputError, match="no recorded human games in the kitchen mine"):
        human_games(Kitchen("mine", ("XPXX", "O12S", "XDXX")))
