"""Reading a user's kitchen, and refusing one that cannot be played."""

import ast
import re
import string
from contextlib import suppress
from itertools import dropwhile
from pathlib import Path

from causal.errors import InputError
from planner.kitchen.layout import (
    COUNTER,
    DISHES,
    KITCHENS,
    ONIONS,
    POT,
    SERVING,
    Kitchen,
    around,
    published_name,
)
from planner.kitchen.state import COOK_TICKS, POT_SIZE, SOUP_POINTS, Cell

MAX_SIDE = 20
MAX_POTS = 4
MAX_BYTES = 20_000
STATIONS = {POT: "pot", ONIONS: "onion dispenser", DISHES: "dish dispenser", SERVING: "serving spot"}
LEGEND = "X counter, O onions, D dishes, P pot, S serving, space floor, 1 and 2 the chefs"
TILES = frozenset("XODPS 12")
# Settings of a .layout file that would change the rules, with the value that leaves them classic.
CLASSIC = {
    "cook_time": COOK_TICKS,
    "delivery_reward": SOUP_POINTS,
    "num_items_for_soup": POT_SIZE,
    "start_all_orders": [{"ingredients": ["onion"] * POT_SIZE}],
    "recipe_values": [SOUP_POINTS],
    "recipe_times": [COOK_TICKS],
    "old_dynamics": True,
}
HARMLESS = frozenset({"grid", "layout_name", "rew_shaping_params", "start_order_list", "order_bonus"})
# str.upper would turn a German sharp s into two serving spots.
_TIDY = str.maketrans(string.ascii_lowercase + "\xa0", string.ascii_uppercase + " ")


def find_kitchen(name_or_path: str) -> Kitchen:
    """One of the five kitchens by name, or the kitchen in a file."""
    name = re.sub(r"[ -]", "_", name_or_path.strip().lower())
    if name in KITCHENS:
        return KITCHENS[name]
    path = Path(name_or_path)
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except (OSError, ValueError):
        raise InputError(
            f"{name_or_path!r} is neither a kitchen ({', '.join(KITCHENS)}) nor a file that can be read."
        ) from None
    return read_kitchen(data, path.stem)


def read_kitchen(data: bytes, name: str) -> Kitchen:
    if len(data) > MAX_BYTES:
        raise InputError(f"A kitchen file may have at most {MAX_BYTES:,} bytes.")
    try:
        return parse_kitchen(data.decode("utf-8-sig"), name)
    except UnicodeDecodeError:
        raise InputError("The kitchen file is not UTF-8 text. Save it as UTF-8.") from None


def parse_kitchen(text: str, name: str = "custom") -> Kitchen:
    """Read an overcooked-ai `.layout` file or a bare grid."""
    if len(text) > MAX_BYTES:
        raise InputError(f"A kitchen may have at most {MAX_BYTES:,} characters.")
    rows = _rows(_grid_of_layout_file(text[text.index("{") :]) if "{" in text else text)
    rows = list(dropwhile(_is_title, rows)) or rows
    # A very short title is told from a mistyped top wall by the rest: under a title it is a whole kitchen.
    if rows and not set(rows[0]) <= TILES | {"T"}:
        with suppress(InputError):
            return _checked(name, rows[1:])
    return _checked(name, rows)


def _is_title(row: str) -> bool:
    return len(set(row) - TILES - {"T"}) > 2


def _grid_of_layout_file(text: str) -> str:
    settings = _settings(text)
    if not isinstance(grid := settings.get("grid"), str):
        raise InputError('A .layout file must be one dictionary of plain values, with a "grid" of text.')
    for key, value in settings.items():
        if key not in HARMLESS and value not in (None, [], CLASSIC.get(key)):
            _check_tiles(_rows(grid))
            raise InputError(
                f"The setting {key!r} asks for other rules than the classic ones (soups of three onions, "
                f"{COOK_TICKS} ticks to cook, {SOUP_POINTS} points). Remove it to play this floor plan."
            )
    return grid


def _settings(text: str) -> dict[str, object]:
    """overcooked-ai reads these files with eval, which would run whatever a user put in them."""
    try:
        tree = ast.parse(text.replace("```", "").strip(), mode="eval").body
    except (ValueError, SyntaxError, MemoryError, RecursionError):
        return {}
    settings: dict[str, object] = {}
    if isinstance(tree, ast.Dict):
        for key, value in zip(tree.keys, tree.values, strict=True):
            if not isinstance(key, ast.Constant) or not isinstance(key.value, str):
                return {}
            settings[key.value] = value  # code, such as float("inf"), stays unrun and equals no classic value
            with suppress(ValueError, TypeError, OverflowError, RecursionError):
                settings[key.value] = ast.literal_eval(value)
    return settings


def _rows(grid: str) -> list[str]:
    lines = [line.strip() for line in grid.translate(_TIDY).splitlines()]
    rows = [_tiles_of(line) for line in lines if not line.startswith("```")]
    return [row for row in rows if row]


def _tiles_of(line: str) -> str:
    """A kitchen drawn in a spreadsheet has one tile a cell, and empty cells for floor."""
    cells = re.split(r"[,;\t]", line)
    return line if len(cells) == 1 else "".join(cell.strip(' "') or " " for cell in cells).strip()


def _checked(name: str, rows: list[str]) -> Kitchen:
    if not rows:
        raise InputError(f"The kitchen is empty. Draw it with: {LEGEND}.")
    _check_tiles(rows)
    _check_shape(rows)
    kitchen = Kitchen(name, tuple(rows))
    _check_playable(kitchen)
    known = published_name(kitchen)
    if known is None and name in KITCHENS:
        return Kitchen(f"{name} (edited)", kitchen.rows)
    return KITCHENS[known] if known else kitchen


def _at(x: int, y: int) -> str:
    return f"Row {y + 1}, column {x + 1}"


def _check_tiles(rows: list[str]) -> None:
    for y, row in enumerate(rows):
        for x, tile in enumerate(row):
            if tile == "T":
                raise InputError(f"{_at(x, y)}: tomatoes are not part of the classic game. Use O or X.")
            if tile not in TILES:
                raise InputError(f"{_at(x, y)}: {tile!r} is not a tile. Use {LEGEND}.")


def _check_shape(rows: list[str]) -> None:
    width, height = len(rows[0]), len(rows)
    if max(width, height) > MAX_SIDE:
        raise InputError(f"The kitchen is {width}x{height}; the largest is {MAX_SIDE}x{MAX_SIDE}.")
    chefs: set[str] = set()
    pots = 0
    for y, row in enumerate(rows):
        if len(row) != width:
            raise InputError(
                f"{_at(min(len(row), width), y)}: ragged rows. This one has {len(row)} tiles and the "
                f"first has {width}; every row needs the same number, with no floor at either end."
            )
        for x, tile in enumerate(row):
            if tile in " 12" and (x in (0, width - 1) or y in (0, height - 1)):
                raise InputError(f"{_at(x, y)}: the outer wall has a gap. Close it with a counter (X).")
            if tile in chefs:
                raise InputError(f"{_at(x, y)}: chef {tile} appears twice.")
            if tile in "12":
                chefs.add(tile)
            pots += tile == POT
            if pots > MAX_POTS:
                raise InputError(f"{_at(x, y)}: one pot too many; a kitchen has at most {MAX_POTS}.")
    if missing := sorted({"1", "2"} - chefs):
        raise InputError(f"The kitchen has no chef {missing[0]}. Put a {missing[0]} on the floor.")


def _reach(kitchen: Kitchen) -> tuple[frozenset[Cell], frozenset[Cell]]:
    """What each chef can face. Two chefs in one bare corridor cannot pass, so each misses one end."""
    floor = kitchen.regions[0]
    exits = {cell: len(floor.intersection(around(cell))) for cell in floor}
    ends = [cell for cell, count in exits.items() if count == 1]
    if floor != kitchen.regions[1] or max(exits.values()) > 2 or not ends:
        return kitchen.within_reach
    first, second = (
        frozenset(near for cell in floor - {end} for near in around(cell)) - floor for end in ends
    )
    return first, second


def _check_playable(kitchen: Kitchen) -> None:
    reach = _reach(kitchen)
    for tile, station in STATIONS.items():
        cells = kitchen.cells(tile)
        if not cells:
            raise InputError(f"The kitchen has no {station} ({tile}).")
        if (reach[0] | reach[1]).isdisjoint(cells):
            raise InputError(f"{_at(*cells[0])}: no chef can reach this {station}, or any other.")
    if not (reach[0] & reach[1]).isdisjoint(kitchen.cells(COUNTER)):
        return

    def worked_with(pot: Cell, *tiles: str) -> bool:
        return any(pot in own and set(tiles) <= {kitchen.tiles[cell] for cell in own} for own in reach)

    pots = kitchen.cells(POT)
    if not any(worked_with(pot, ONIONS) and worked_with(pot, DISHES, SERVING) for pot in pots):
        raise InputError(
            f"{_at(*pots[0])}: no soup can be both cooked and served from this pot, or any other, "
            "because no chef reaches all that it takes, and they share no counter to pass things over."
        )
