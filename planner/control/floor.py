"""Distances on a kitchen's floor, in key presses.

A pose is a floor cell and a facing, as one number: `4 * place + direction`. A spot is a pose that
faces a counter or a station. A field gives every pose's distance to the nearest of some spots.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from planner.kitchen.layout import COUNTER, DISHES, FLOOR, ONIONS, POT, SERVING, Kitchen
from planner.kitchen.state import MOVES, Body, Cell, Item

FAR = 9999
NOWHERE = -1
WINDOW = 30
DIRECTIONS = tuple(MOVES)
SOURCE: dict[Item, str] = {"onion": ONIONS, "dish": DISHES}
DESTINATION: dict[Item, str] = {"onion": POT, "dish": POT, "soup": SERVING}

Field = list[int]
Spots = tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Side:
    """The part of a kitchen that one chef can walk."""

    places: frozenset[int]
    spots: dict[Cell, Spots]  # for each counter and station within reach
    stations: dict[str, Spots]  # by tile
    pots: tuple[Cell, ...]
    counters: tuple[Cell, ...]

    def facing(self, cells: Iterable[Cell]) -> Spots:
        return tuple(spot for cell in cells for spot in self.spots.get(cell, ()))


class Floor:
    def __init__(self, kitchen: Kitchen) -> None:
        self.kitchen = kitchen
        self.cells = kitchen.cells(FLOOR)
        self.place = {cell: place for place, cell in enumerate(self.cells)}
        self.ahead = [(x + dx, y + dy) for x, y in self.cells for dx, dy in MOVES.values()]
        # Where each of the four keys leads from a place: a step, or a turn towards what is in the way.
        self.moves = [
            tuple(4 * self.place.get(self.ahead[4 * place + d], place) + d for d in range(4))
            for place in range(len(self.cells))
        ]
        self.neighbours = [
            tuple(pose >> 2 for pose in poses if pose >> 2 != place) for place, poses in enumerate(self.moves)
        ]
        self.entries: list[list[int]] = [[] for _ in self.ahead]
        for place, poses in enumerate(self.moves):
            for pose in poses:
                self.entries[pose].append(place)
        self.field = lru_cache(maxsize=2048)(self._field)
        self.side = lru_cache(maxsize=1024)(self._side)
        self._side_of = lru_cache(maxsize=64)(self._survey)
        self.shortcuts = lru_cache(maxsize=4)(self._shortcuts)
        self.window = lru_cache(maxsize=None)(self._window)
        self.servings = kitchen.cells(SERVING)
        self.sides = self._sides()
        self.apart = self.sides[0].places.isdisjoint(self.sides[1].places)  # the chefs can never meet
        # Where chefs who cannot reach the same things hand them over.
        differ = self.sides[0] is not self.sides[1]
        self.hatches = tuple(
            cell for cell in self.sides[0].counters if differ and cell in self.sides[1].spots
        )

    def _sides(self) -> tuple[Side, Side]:
        """In a lone corridor the chefs cannot pass each other, so neither gets to the other's end."""
        starts = [self.place[cell] for cell in self.kitchen.starts]
        places = [self.side(start).places for start in starts]
        exits = {p: len(self.neighbours[p]) for p in places[0]}
        ends = {place for place, count in exits.items() if count == 1}
        if places[0] == places[1] and ends and max(exits.values()) <= 2:
            places = [
                places[0] - (ends - self.side(starts[seat], starts[1 - seat]).places) for seat in (0, 1)
            ]
        return self._side_of(places[0]), self._side_of(places[1])

    def pose(self, body: Body) -> int:
        return 4 * self.place[body.cell] + DIRECTIONS.index(body.facing)

    def poses(self, place: int) -> Spots:
        return tuple(range(4 * place, 4 * place + 4))

    def _window(self, place: int) -> frozenset[int]:
        """The nearest places: in a small kitchen, all of them."""
        near = [place]
        for found in near:
            if len(near) < WINDOW:
                near += [other for other in self.neighbours[found] if other not in near]
        return frozenset(near)

    def gap(self, starts: Spots, ends: Spots) -> int:
        """The shortest way from any of some poses to any of others."""
        field = self.field(ends)
        return min((field[start] for start in starts), default=FAR)

    def _field(self, goals: Spots, wall: int = NOWHERE) -> Field:
        """Distances to the goals, never passing through the place `wall`."""
        field = [FAR] * len(self.ahead)
        edge = [goal for goal in goals if goal >> 2 != wall]
        for goal in edge:
            field[goal] = 0
        seen = {wall}
        for pose in edge:
            for place in self.entries[pose]:
                if place not in seen:
                    seen.add(place)
                    for before in range(4 * place, 4 * place + 4):
                        if field[before] == FAR:
                            field[before] = field[pose] + 1
                            edge.append(before)
        return field

    def _shortcuts(self, side: Side) -> Spots:
        """Spots at counters that are near the onions on this side and near a pot on another."""
        onions, pots = side.stations[ONIONS], side.stations[POT]
        if not onions or not pots:
            return ()
        carried = self.gap(onions, pots)
        return tuple(
            spot
            for cell in side.counters
            if len(side.spots[cell]) > 1
            for spot in side.spots[cell]
            if self.gap(onions, (spot,)) + self.gap(side.spots[cell], pots) + 3 <= carried
        )

    def _side(self, start: int, wall: int = NOWHERE) -> Side:
        field = self.field(self.poses(start), wall)
        return self._side_of(frozenset(p for p in range(len(self.cells)) if field[4 * p] < FAR))

    def _survey(self, places: frozenset[int]) -> Side:
        tiles = self.kitchen.tiles
        spots: dict[Cell, Spots] = {}
        for pose, cell in enumerate(self.ahead):
            if pose >> 2 in places and tiles[cell] != FLOOR:
                spots[cell] = (*spots.get(cell, ()), pose)
        stations = {
            tile: tuple(spot for cell in spots if tiles[cell] == tile for spot in spots[cell])
            for tile in (ONIONS, DISHES, POT, SERVING)
        }
        pots, counters = (tuple(cell for cell in spots if tiles[cell] == tile) for tile in (POT, COUNTER))
        return Side(places, spots, stations, pots, counters)


@lru_cache(maxsize=16)
def floor_of(kitchen: Kitchen) -> Floor:
    return Floor(kitchen)
