"""Recording play, and learning a kitchen's own causal model from the teacher's."""

import random

from causal.learn import learn
from causal.model import Model
from causal.table import Table
from planner.chefs.base import Seat
from planner.chefs.expert import Expert, advise
from planner.kitchen.engine import Game
from planner.kitchen.human import human_games
from planner.kitchen.layout import Kitchen
from planner.kitchen.state import ACTIONS, State
from planner.labelling import Row, rows_of, table_of
from planner.match import PERSON, Setup, play, replay
from planner.models import Models

EPISODE = 400


def learn_kitchen(kitchen: Kitchen) -> Model:
    rows, rng, models = [], random.Random(0), Models()
    for episode in range(16):
        game = Game(kitchen)
        chefs = [Expert(Seat(kitchen, seat, episode, episode, models)) for seat in (0, 1)]
        noise = [0.0, 0.0]
        noise[episode % 2] = (0.0, 0.3, 0.6, 1.0)[episode // 2 % 4]
        for _ in range(200):
            keys = []
            for seat, chef in enumerate(chefs):
                chef.observe(game.state)
                if chef.moment.deciding:
                    rows.append(Row(game.state.step, chef.moment.facts, advise(chef.moment)))
                keys.append(rng.choice(ACTIONS) if rng.random() < noise[seat] else chef.act(game.state))
            game.step((keys[0], keys[1]))
    return learn(table_of(rows))


def record_games(kitchen: Kitchen, source: str, models: Models, *, seed: int, steps: int) -> list[list[State]]:
    """The states of each game."""
    if source.strip().lower() == PERSON:
        return [list(game.states) for game in human_games(kitchen, "all")]
    setups = [
        Setup(kitchen, (source, source), min(EPISODE, steps - start), seed, episode)
        for episode, start in enumerate(range(0, steps, EPISODE))
    ]
    return [list(replay(kitchen, play(setup, models).record.actions)) for setup in setups]


def record_play(kitchen: Kitchen, source: str, models: Models, *, seed: int = 0, steps: int = 4000) -> Table:
    """Both seats' decisions in the recorded human games, or in `steps` steps of a chef playing with itself."""
    games = record_games(kitchen, source, models, seed=seed, steps=steps)
    return table_of(row for states in games for seat in (0, 1) for row in rows_of(kitchen, states, seat))
