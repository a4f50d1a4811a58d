"""Kitchens drawn as boards, and partners who follow a script."""

from planner.chefs.base import Seat
from planner.chefs.expert import Expert
from planner.chefs.skilled import Skilled
from planner.kitchen.engine import Game
from planner.kitchen.layout import Kitchen
from planner.kitchen.state import Body
from planner.models import Models

ITEMS = {"o": "onion", "d": "dish", "s": "soup"}


def board(drawing, held=(None, None), facing=("north", "north"), pots=()):
    """A kitchen and a state. `o`, `d` and `s` are counters with an item; `pots` are in reading order."""
    rows = [row.strip() for row in drawing.strip().splitlines()]
    kitchen = Kitchen("drawn", tuple(row.translate(str.maketrans("ods", "XXX")) for row in rows))
    counters = {
        (x, y): ITEMS[tile] for y, row in enumerate(rows) for x, tile in enumerate(row) if tile in ITEMS
    }
    return kitchen, kitchen.start._replace(
        bodies=tuple(map(Body, kitchen.starts, facing, held)),
        pots=kitchen.start.pots | dict(zip(kitchen.start.pots, pots, strict=False)),
        counters=counters,
    )


def seat(kitchen, index, seed=0):
    return Seat(kitchen, index, 2 * seed + index, 0, Models())


def expert(kitchen, index, seed=0):
    return Expert(seat(kitchen, index, seed))


class Habit(Skilled):
    """Plays the first of its skills that is valid, and no others."""

    def __init__(self, kitchen, index, *skills):
        super().__init__(seat(kitchen, index))
        self.skills = skills

    def choose(self, moment):
        self.skill = next((skill for skill in self.skills if skill not in moment.faults), "wait")


class Keys:
    """Presses these keys, whatever happens, and then stands still."""

    def __init__(self, *keys):
        self.keys = iter(keys)

    def observe(self, state):
        pass

    def act(self, state):
        return next(self.keys, "stay")


def run(kitchen, state, first, second, steps):
    """The score, and every state."""
    game = Game(kitchen, state)
    states = [game.state]
    for _ in range(steps):
        first.observe(game.state)
        second.observe(game.state)
        game.step((first.act(game.state), second.act(game.state)))
        states.append(game.state)
    return game.score, states
