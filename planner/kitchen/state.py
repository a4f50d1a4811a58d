"""A moment of a game, as plain values that are never changed once made."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

Cell = tuple[int, int]  # x runs east, y runs south
Direction = Literal["north", "south", "east", "west"]
Action = Literal["north", "south", "east", "west", "stay", "interact"]
Item = Literal["onion", "dish", "soup"]
Joint = tuple[Action, Action]

ACTIONS: tuple[Action, ...] = ("north", "south", "east", "west", "stay", "interact")
MOVES: dict[Direction, Cell] = {"north": (0, -1), "south": (0, 1), "east": (1, 0), "west": (-1, 0)}
COOK_TICKS = 20
POT_SIZE = 3
SOUP_POINTS = 20


class Body(NamedTuple):
    """Where a chef stands, which way it faces and what it holds."""

    cell: Cell
    facing: Direction
    held: Item | None = None

    @property
    def ahead(self) -> Cell:
        dx, dy = MOVES[self.facing]
        return self.cell[0] + dx, self.cell[1] + dy


class Pot(NamedTuple):
    onions: int = 0
    ticks: int = 0

    @property
    def ready(self) -> bool:
        return self.ticks >= COOK_TICKS

    @property
    def cooking(self) -> bool:
        return self.onions == POT_SIZE and self.ticks < COOK_TICKS


class State(NamedTuple):
    step: int
    bodies: tuple[Body, Body]
    pots: Mapping[Cell, Pot]  # every pot, empty ones too, in reading order
    counters: Mapping[Cell, Item]  # only the counters that hold something
