"""An experiment file: reading it, checking it against the site's chefs, and writing it out again."""

import difflib
import re
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePath
from typing import Any

import tomli_w

from causal.errors import InputError
from planner.chefs.registry import BUILT_IN, check_chef
from planner.chefs.spec import Spec, parse_spec
from planner.kitchen.layout import KITCHENS, Kitchen
from planner.kitchen.reading import parse_kitchen
from planner.match import MAX_STEPS
from planner.store import Store

FORMAT = 1
MAX_BYTES = 100_000
MAX_LISTED = 50
MAX_CELLS = 2000
MAX_MATCHES = 100_000
RANGES = {"episodes": (1, 10_000), "seed": (0, 2**31 - 1), "steps": (1, MAX_STEPS), "format": (1, FORMAT)}
REQUIRED = ("layouts", "chefs", "partners", "episodes", "seed")
ALLOWED = {
    "layouts": f'a list of 1 to {MAX_LISTED} kitchens, such as ["cramped_room"]',
    "chefs": f'a list of 1 to {MAX_LISTED} chefs, such as ["causalplan:gamma=0.7", "expert"]',
    "partners": f'a list of 1 to {MAX_LISTED} chefs, such as ["bc"]',
    **{key: f"a whole number from {low} to {high:,}" for key, (low, high) in RANGES.items()},
    "format": f"{FORMAT}, the newest format that this version reads",
    "seats": "[0], [1] or [0, 1]",
    "title": "one line of at most 200 characters",
    "description": "text of at most 5,000 characters",
    "sweep": "a table with one option and its values, such as gamma = [0, 0.5, 1]",
    "kitchens": "a table that gives each name a floor plan as text",
    "quick": "a table of the keys that differ at the quick size",
}
Finder = Callable[[str], Kitchen]


@dataclass(frozen=True)
class Plan:
    """Every chef plays with every partner in every kitchen, from each of `seats`."""

    kitchens: Mapping[str, Kitchen]  # by their names in `layouts`
    listed: tuple[str, ...]  # the chefs, before the sweep
    partners: tuple[str, ...]
    episodes: int
    seed: int = 0
    steps: int = 400
    seats: tuple[int, ...] = (0, 1)
    sweep: Mapping[str, tuple[str | float, ...]] = field(default_factory=dict)
    title: str = ""
    description: str = ""

    @cached_property
    def chefs(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(swept for chef in self.listed for swept in self._swept(chef)))

    def _swept(self, chef: str) -> list[str]:
        spec = parse_spec(chef)
        for option, values in self.sweep.items():
            if _leaves_open(spec, option):
                return [str(Spec(spec.name, {**spec.options, option: str(value)})) for value in values]
        return [chef]

    @property
    def cells(self) -> int:
        return len(self.kitchens) * len(self.chefs) * len(self.partners)

    @property
    def matches(self) -> int:
        return self.cells * len(self.seats) * self.episodes

    def to_toml(self) -> str:
        """A file that needs no other: a user's kitchen is drawn in it."""
        drawn = {
            name: f"\n{kitchen.grid}\n" for name, kitchen in self.kitchens.items() if name not in KITCHENS
        }
        document = {
            "format": FORMAT,
            "title": self.title,
            "description": self.description,
            "layouts": list(self.kitchens),
            "chefs": self.listed,
            "partners": self.partners,
            "seats": self.seats,
            "episodes": self.episodes,
            "steps": self.steps,
            "seed": self.seed,
            "sweep": self.sweep,
            "kitchens": drawn,
        }
        kept = {key: value for key, value in document.items() if value not in ("", {})}
        return tomli_w.dumps(kept, multiline_strings=True)


def _leaves_open(spec: Spec, option: str) -> bool:
    return spec.name in BUILT_IN and option in BUILT_IN[spec.name].options and option not in spec.options


def no_other_kitchen(name: str) -> Kitchen:
    raise InputError(
        f"There is no kitchen named {name!r}. Use {', '.join(KITCHENS)}, or draw yours under [kitchens]."
    )


def read_plan(data: bytes, find: Finder = no_other_kitchen, *, quick: bool = False) -> Plan:
    """`find` gives a kitchen that is neither one of the five nor drawn in the file."""
    if len(data) > MAX_BYTES:
        raise InputError(f"An experiment file may have at most {MAX_BYTES:,} bytes.")
    try:
        document = _known_keys(tomllib.loads(data.decode("utf-8-sig")))
    except UnicodeDecodeError:
        raise InputError("The experiment file is not UTF-8 text. Save it as UTF-8.") from None
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"The experiment file is not TOML: {error}. Write each line as key = value, with text in "
            'straight double quotes, as in chefs = ["causalplan", "expert"]. A comment starts with #.'
        ) from None
    smaller = _known_keys(_table(document, "quick"))
    if quick and not smaller:
        raise InputError("This experiment has no quick size. Add a [quick] table, or run it as it is.")
    return plan_from(document | smaller if quick else document, find)


def plan_from(document: Mapping[str, Any], find: Finder = no_other_kitchen) -> Plan:
    """A plan from a file's keys and values."""
    numbers = {key: _number(document, key) for key in RANGES if key in document}
    numbers.pop("format", None)
    for key in REQUIRED:
        if key not in document:
            raise InputError(f"The key {key!r} is missing. It must be {ALLOWED[key]}.")
    plan = Plan(
        kitchens=_kitchens(document, find),
        listed=_chefs(document, "chefs"),
        partners=_chefs(document, "partners"),
        seats=_seats(document),
        sweep=_sweep(document),
        title=_text(document, "title", 200),
        description=_text(document, "description", 5000),
        **numbers,
    )
    for option in plan.sweep:
        if not any(_leaves_open(parse_spec(chef), option) for chef in plan.listed):
            raise InputError(f"In 'sweep': no chef has an option {option!r} that it leaves unset.")
    if len(plan.chefs) > MAX_LISTED or plan.cells > MAX_CELLS or plan.matches > MAX_MATCHES:
        raise InputError(
            f"This is {plan.matches:,} matches in {plan.cells:,} cells. A batch may have {MAX_MATCHES:,} "
            f"matches, {MAX_CELLS:,} cells and {MAX_LISTED} chefs: lower 'episodes', or shorten a list."
        )
    return plan


def check_plan(plan: Plan, store: Store) -> None:
    """Refuse, before any match is played, a chef that this site lacks or that cannot play a kitchen."""
    for key, chefs in (("chefs", plan.chefs), ("partners", plan.partners)):
        for chef in chefs:
            try:
                for kitchen in plan.kitchens.values():
                    check_chef(chef, store, kitchen)
                sca = parse_spec(chef).options.get("sca", "none")
                if sca.lower() not in ("none", "shuffled") and store.causal_model(sca) is None:
                    raise InputError(f"There is no causal model named {sca!r}.")
            except InputError as error:
                raise InputError(f"In {key!r}: {error}") from None


def _wrong(key: str, value: object) -> InputError:
    return InputError(f"The key {key!r} must be {ALLOWED[key]}, not {repr(value)[:60]}.")


def _known_keys(table: Mapping[str, Any]) -> dict[str, Any]:
    known: dict[str, Any] = {}
    for written, value in table.items():
        key = written.strip().lower()
        if key not in ALLOWED:
            guess = "".join(f" Did you mean {near!r}?" for near in difflib.get_close_matches(key, ALLOWED, 1))
            raise InputError(f"There is no key {written[:60]!r}.{guess} The keys are: {', '.join(ALLOWED)}.")
        if key in known:
            raise InputError(f"The key {key!r} is given twice.")
        known[key] = value
    return known


def _table(document: Mapping[str, Any], key: str) -> dict[str, Any]:
    if not isinstance(table := document.get(key, {}), dict):
        raise _wrong(key, table)
    return table


def _number(document: Mapping[str, Any], key: str) -> int:
    value, (low, high) = document[key], RANGES[key]
    if type(value) is not int or not low <= value <= high:
        raise _wrong(key, value)
    return value


def _text(document: Mapping[str, Any], key: str, longest: int) -> str:
    value = document.get(key, "")
    if not isinstance(value, str) or len(value) > longest:
        raise _wrong(key, value)
    if not (value if key == "title" else "".join(value.split())).isprintable():
        raise _wrong(key, value)
    return value.strip()


def _names(document: Mapping[str, Any], key: str) -> list[str]:
    names = [document[key]] if isinstance(document[key], str) else document[key]
    if not isinstance(names, list) or not 1 <= len(names) <= MAX_LISTED:
        raise _wrong(key, names)
    if not all(isinstance(name, str) and name.strip() and name.isprintable() for name in names):
        raise _wrong(key, names)
    return [name.strip() for name in names]


def _chefs(document: Mapping[str, Any], key: str) -> tuple[str, ...]:
    names = _names(document, key)
    try:
        chefs = tuple(str(parse_spec(name)) for name in names)
    except InputError as error:
        raise InputError(f"In {key!r}: {error}") from None
    if twice := [chef for chef in chefs if chefs.count(chef) > 1]:
        raise InputError(f"In {key!r}: {twice[0]!r} is listed twice. For more matches, raise 'episodes'.")
    return chefs


def _kitchens(document: Mapping[str, Any], find: Finder) -> dict[str, Kitchen]:
    drawn = _table(document, "kitchens")
    if not all(isinstance(grid, str) for grid in drawn.values()):
        raise _wrong("kitchens", drawn)
    kitchens: dict[str, Kitchen] = {}
    for name in _names(document, "layouts"):
        usual = re.sub(r"[ -]", "_", name.lower())
        try:
            if usual in KITCHENS and name in drawn:
                raise InputError(f"{name!r} is one of the five. Give the one in [kitchens] another name.")
            kitchen = _drawn(name, drawn[name]) if name in drawn else KITCHENS.get(usual) or find(name)
            if kitchen in kitchens.values():
                raise InputError(f"The floor plan of {name!r} is listed twice.")
        except InputError as error:
            raise InputError(f"In {'kitchens' if name in drawn else 'layouts'!r}: {error}") from None
        kitchens[usual if usual in KITCHENS else name] = kitchen
    return kitchens


def _drawn(name: str, grid: str) -> Kitchen:
    """Anyone with a replay's link sees its kitchen's name, so a file's folder is left out of it."""
    path = PurePath(name)
    return parse_kitchen(grid, path.stem if path.is_absolute() or path.suffix == ".layout" else name)


def _seats(document: Mapping[str, Any]) -> tuple[int, ...]:
    seats = document.get("seats", [0, 1])
    if seats not in ([0], [1], [0, 1], [1, 0]):
        raise _wrong("seats", seats)
    return tuple(sorted(map(int, seats)))


def _sweep(document: Mapping[str, Any]) -> dict[str, tuple[str | float, ...]]:
    sweep = _table(document, "sweep")
    for values in sweep.values():
        if len(sweep) > 1 or not isinstance(values, list) or not 1 <= len(values) <= MAX_LISTED:
            raise _wrong("sweep", sweep)
        if not all(type(value) in (int, float, str) and "," not in str(value) for value in values):
            raise _wrong("sweep", sweep)
    return {option.lower(): tuple(values) for option, values in sweep.items()}
