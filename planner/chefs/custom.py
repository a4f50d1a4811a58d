"""Researchers' own chefs: a function from overcooked-ai's state to an action."""

import os
import random
import re
import reprlib
import traceback
from dataclasses import dataclass, field
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from numbers import Integral
from typing import Any

from causal.errors import InputError
from planner.chefs.base import Chef, Seat
from planner.kitchen.engine import ENGINE_ACTIONS, ORDERS, rules, to_overcooked
from planner.kitchen.state import ACTIONS, POT_SIZE, Action, State

GROUP = "causalplan.chefs"
SETTING = "CAUSALPLAN_CHEFS"
_RETURNS: dict[object, Action] = {
    form: action for index, action in enumerate(ACTIONS) for form in (action, index, ENGINE_ACTIONS[action])
}


@dataclass(frozen=True)
class Me:
    """A policy's second argument. It is made anew for each seat of each match."""

    index: int  # of the chef in `state.players`
    mdp: Any  # the `OvercookedGridworld`, under the classic rules
    random: random.Random  # seeded, so that the same seed gives the same games
    memory: dict[Any, Any] = field(default_factory=dict)


def registered() -> list[EntryPoint]:
    """The policies of installed packages and of the setting. None is imported until it plays."""
    points = list(_installed())
    for part in filter(str.strip, os.environ.get(SETTING, "").split(",")):
        name, _, target = (piece.strip() for piece in part.partition("="))
        if not re.fullmatch(r"[\w.]+:[\w.]+", target):
            raise InputError(f"In {SETTING}, write {part.strip()!r} as name=module:function.")
        points.append(EntryPoint(name, target, GROUP))
    return points


@cache
def _installed() -> tuple[EntryPoint, ...]:
    return tuple(entry_points(group=GROUP))


class Custom(Chef):
    may_block = True

    def __init__(self, point: EntryPoint, seat: Seat) -> None:
        self._title = f"The chef {point.name!r} ({point.value})"
        self._kitchen = seat.kitchen
        self._me = Me(seat.index, rules(seat.kitchen), random.Random(seat.seed))
        try:
            self._policy = point.load()
        except Exception as error:
            raise InputError(
                f"{self._title} cannot be loaded: {type(error).__name__}: {error}. "
                "Its module must be installed, or on PYTHONPATH, on every machine that plays."
            ) from error
        finally:
            self._restore_recipes()

    def _restore_recipes(self) -> None:
        # Recipes are global in overcooked-ai: a policy that builds another gridworld would change our scores.
        self._me.mdp._configure_recipes(ORDERS, POT_SIZE)

    def act(self, state: State) -> Action:
        try:
            returned = self._policy(to_overcooked(self._kitchen, state), self._me)
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)[1:]
            where = f"in {frames[-1].filename}, line {frames[-1].lineno}" if frames else "given (state, me)"
            raise InputError(
                f"{self._title} failed at step {state.step}, {where}: {type(error).__name__}: {error}"
            ) from error
        finally:
            self._restore_recipes()
        if (action := _action(returned)) is None:
            raise InputError(
                f"{self._title} returned {reprlib.repr(returned)} at step {state.step}. Return one of "
                f"{', '.join(map(repr, ACTIONS))}, its index from 0 to 5, or an overcooked-ai action."
            )
        return action


def _action(returned: object) -> Action | None:
    if isinstance(returned, tuple | list) and all(isinstance(part, Integral) for part in returned):
        return _RETURNS.get(tuple(returned))
    # True equals 1, and would walk south.
    plain = isinstance(returned, str | Integral) and not isinstance(returned, bool)
    return _RETURNS.get(returned) if plain else None
