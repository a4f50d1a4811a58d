"""Random playable kitchens, to check that nothing depends on the five that the papers use."""

import contextlib
import random

from causal.errors import InputError
from planner.kitchen.layout import COUNTER, DISHES, FLOOR, ONIONS, POT, SERVING, Kitchen, around
from planner.kitchen.reading import MAX_POTS, parse_kitchen


def generate(seed: int, width: int | None = None, height: int | None = None) -> Kitchen:
    """Open rooms, mazes with dead ends and, about one time in three, two rooms with a counter between."""
    rng = random.Random(seed)
    while True:
        rows = _draw(rng, width or rng.randint(5, 11), height or rng.randint(4, 8))
        with contextlib.suppress(InputError):
            return parse_kitchen("\n".join(rows), f"generated {seed}")


def _draw(rng: random.Random, width: int, height: int) -> list[str]:
    clutter = rng.choice((0.0, 0.1, 0.2, 0.3))
    wall = rng.randint(2, width - 3) if rng.random() < 1 / 3 else None
    tiles = {(x, y): COUNTER for y in range(height) for x in range(width)}
    for x, y in tiles:
        if 0 < x < width - 1 and 0 < y < height - 1 and x != wall and rng.random() >= clutter:
            tiles[x, y] = FLOOR
    floor = [cell for cell, tile in tiles.items() if tile == FLOOR]
    edges = sorted({near for cell in floor for near in around(cell) if tiles[near] == COUNTER})
    stations = POT * rng.randint(1, MAX_POTS) + "".join(
        t * rng.randint(1, 2) for t in (ONIONS, DISHES, SERVING)
    )
    rooms = (
        (floor, floor)
        if wall is None
        else ([c for c in floor if c[0] < wall], [c for c in floor if c[0] > wall])
    )
    if len(edges) < len(stations) + 2 or not all(rooms):
        return []
    tiles |= zip(rng.sample(edges, len(stations)), stations, strict=True)
    for room, chef in zip(rooms, rng.sample("12", 2), strict=True):
        tiles[rng.choice(room)] = chef
    return ["".join(tiles[x, y] for x in range(width)) for y in range(height)]
