"""A kitchen's floor plan, and the five that the papers use."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property

from planner.kitchen.state import MOVES, Body, Cell, Pot, State

COUNTER, ONIONS, DISHES, POT, SERVING, FLOOR = "X", "O", "D", "P", "S", " "


@dataclass(frozen=True)
class Kitchen:
    """Rows of tiles, with `1` and `2` where the chefs start. Equal grids are the same kitchen."""

    name: str = field(compare=False)
    rows: tuple[str, ...]

    @property
    def title(self) -> str:
        return self.name.replace("_", " ").title() if self.name in KITCHENS else self.name

    @property
    def width(self) -> int:
        return len(self.rows[0])

    @property
    def height(self) -> int:
        return len(self.rows)

    @cached_property
    def grid(self) -> str:
        return "\n".join(self.rows)

    @cached_property
    def key(self) -> str:
        """Names the floor plan itself, for whatever is stored by kitchen."""
        return hashlib.sha256(self.grid.encode()).hexdigest()[:12]

    @cached_property
    def tiles(self) -> dict[Cell, str]:
        return {
            (x, y): FLOOR if tile in "12" else tile
            for y, row in enumerate(self.rows)
            for x, tile in enumerate(row)
        }

    def cells(self, tile: str) -> tuple[Cell, ...]:
        return tuple(cell for cell, found in self.tiles.items() if found == tile)

    @cached_property
    def starts(self) -> tuple[Cell, Cell]:
        found = {tile: (x, y) for y, row in enumerate(self.rows) for x, tile in enumerate(row)}
        return found["1"], found["2"]

    @cached_property
    def regions(self) -> tuple[frozenset[Cell], frozenset[Cell]]:
        """The floor that each seat can walk on."""
        return self._flood(self.starts[0]), self._flood(self.starts[1])

    @cached_property
    def within_reach(self) -> tuple[frozenset[Cell], frozenset[Cell]]:
        """The counters and stations that each seat can face."""
        first, second = (
            frozenset(near for cell in region for near in around(cell)) - region for region in self.regions
        )
        return first, second

    @cached_property
    def start(self) -> State:
        first, second = (Body(cell, "north") for cell in self.starts)
        return State(0, (first, second), dict.fromkeys(self.cells(POT), Pot()), {})

    def _flood(self, start: Cell) -> frozenset[Cell]:
        seen, edge = {start}, [start]
        while edge:
            for near in around(edge.pop()):
                if near not in seen and self.tiles.get(near) == FLOOR:
                    seen.add(near)
                    edge.append(near)
        return frozenset(seen)


def around(cell: Cell) -> list[Cell]:
    return [(cell[0] + dx, cell[1] + dy) for dx, dy in MOVES.values()]


# The floor plans of Carroll et al. (2019). overcooked-ai calls the last `counter_circuit_o_1order`.
KITCHENS: dict[str, Kitchen] = {
    name: Kitchen(name, rows)
    for name, rows in {
        "cramped_room": ("XXPXX", "O  2O", "X1  X", "XDXSX"),
        "asymmetric_advantages": ("XXXXXXXXX", "O XSXOX S", "X   P 1 X", "X2  P   X", "XXXDXDXXX"),
        "coordination_ring": ("XXXPX", "X 1 P", "D2X X", "O   X", "XOSXX"),
        "forced_coordination": ("XXXPX", "O X1P", "O2X X", "D X X", "XXXSX"),
        "counter_circuit": ("XXXPPXXX", "X  2   X", "D XXXX S", "X  1   X", "XXXOOXXX"),
    }.items()
}


def published_name(kitchen: Kitchen) -> str | None:
    """The papers' name for this floor plan, if it is one of the five."""
    return next((name for name, known in KITCHENS.items() if known == kitchen), None)
