"""The games of pairs of people that Carroll et al. (2019) recorded and overcooked-ai ships."""

import json
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal

from causal.errors import InputError
from planner.kitchen.engine import ENGINE_ACTIONS
from planner.kitchen.layout import KITCHENS, Kitchen, published_name
from planner.kitchen.sprites import package_data
from planner.kitchen.state import COOK_TICKS, MOVES, SOUP_POINTS, Body, Joint, Pot, State

Split = Literal["train", "test", "all"]
RECORDED_NAMES = {"forced_coordination": "random0", "counter_circuit": "random3"}
RECORDED_SOUP_POINTS = 5
_ACTIONS = {native: action for action, native in ENGINE_ACTIONS.items()}
_FACING = {offset: direction for direction, offset in MOVES.items()}


@dataclass(frozen=True)
class HumanGame:
    """`actions[i]` leads from `states[i]` to `states[i + 1]`, and earns `rewards[i]`.

    Replay it from `states[0]`: in Counter Circuit people started on other cells than agents do.
    """

    states: tuple[State, ...]
    actions: tuple[Joint, ...]
    rewards: tuple[int, ...]


def human_games(kitchen: Kitchen, split: Split = "all") -> list[HumanGame]:
    """The three-minute games in one of the five kitchens. The splits are the package's."""
    name = published_name(kitchen)
    if name is None:
        raise InputError(
            f"There are no recorded human games in the kitchen {kitchen.name}, only in {', '.join(KITCHENS)}."
        )
    return [game for part in ("train", "test") if split in (part, "all") for game in _games(name, part)]


@cache
def _games(name: str, part: str) -> tuple[HumanGame, ...]:
    import pandas

    # A pickle can run code, and so can the installed package that this one is part of.
    trials = pandas.read_pickle(package_data() / "human_data" / f"clean_{part}_trials.pickle")
    trials = trials[trials.layout_name == RECORDED_NAMES.get(name, name)]
    games = []
    for _, rows in trials.groupby("workerid_num"):
        texts = [rows.state.iloc[0], *rows.next_state]
        games.append(
            HumanGame(
                tuple(_state(KITCHENS[name], step, _literal(text)) for step, text in enumerate(texts)),
                tuple(_joint(text) for text in rows.joint_action),
                tuple(int(reward) // RECORDED_SOUP_POINTS * SOUP_POINTS for reward in rows.reward),
            )
        )
    return tuple(games)


def _literal(text: str) -> Any:
    # These reprs differ from JSON only in quotes and letter case, and JSON is read ten times faster.
    return json.loads(text.replace("'", '"').lower())


@cache
def _joint(text: str) -> Joint:
    first, second = (_ACTIONS[key if isinstance(key, str) else (key[0], key[1])] for key in _literal(text))
    return first, second


def _state(kitchen: Kitchen, step: int, recorded: Any) -> State:
    first, second = (
        Body(
            tuple(player["position"]),
            _FACING[tuple(player["orientation"])],
            (player.get("held_object") or {}).get("name"),
        )
        for player in recorded["players"]
    )
    pots, counters = dict(kitchen.start.pots), {}
    for thing in recorded["objects"].values():
        if (cell := tuple(thing["position"])) in pots:
            _, onions, ticks = thing["state"]
            pots[cell] = Pot(onions, min(ticks, COOK_TICKS))
        else:
            counters[cell] = thing["name"]
    return State(step, (first, second), pots, counters)
