"""Games in overcooked-ai's JSON trajectory format, which `AgentEvaluator.load_traj_from_json` reads."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from tempfile import TemporaryFile
from typing import Any, Protocol

import orjson

from planner.kitchen.engine import ENGINE_ACTIONS, Game, rules, to_overcooked
from planner.kitchen.layout import Kitchen, published_name
from planner.kitchen.state import Joint

CHUNK_BYTES = 2**16
AFTER_STATES = (
    "ep_actions",
    "ep_rewards",
    "ep_dones",
    "ep_returns",
    "ep_lengths",
    "mdp_params",
    "env_params",
)


class Played(Protocol):
    @property
    def kitchen(self) -> Kitchen: ...

    @property
    def actions(self) -> Sequence[Joint]: ...


def trajectory_json(games: Iterable[Played]) -> Iterator[bytes]:
    """One JSON document, in pieces. The games are read once, and only one is in memory at a time."""
    with ExitStack() as stack:
        # The format has a list of all games under each key, so the later keys' lists wait on disk.
        waiting = {key: stack.enter_context(TemporaryFile()) for key in AFTER_STATES}
        yield b'{"ep_states":['
        for number, game in enumerate(games):
            comma, episode = b"," if number else b"", _episode(game)
            yield comma + orjson.dumps(episode["ep_states"])
            for key, file in waiting.items():
                file.write(comma + orjson.dumps(episode[key]))
        for key, file in waiting.items():
            yield f'],"{key}":['.encode()
            file.seek(0)
            yield from iter(partial(file.read, CHUNK_BYTES), b"")
        yield b"]}"


def package_name(kitchen: Kitchen) -> str:
    """overcooked-ai's name for a floor plan: that of its layout file, or else its rows."""
    name = published_name(kitchen) or "|".join(kitchen.rows)
    return "counter_circuit_o_1order" if name == "counter_circuit" else name


def _episode(played: Played) -> dict[str, Any]:
    kitchen, actions = played.kitchen, played.actions
    game, states, rewards = Game(kitchen), [], []
    for joint in actions:
        states.append(to_overcooked(kitchen, game.state).to_dict())
        rewards.append(game.step(joint))
    steps = len(actions)
    return {
        "ep_states": states,
        "ep_actions": [[ENGINE_ACTIONS[action] for action in joint] for joint in actions],
        "ep_rewards": rewards,
        "ep_dones": [step == steps - 1 for step in range(steps)],
        "ep_returns": game.score,
        "ep_lengths": steps,
        "mdp_params": rules(kitchen).mdp_params | {"layout_name": package_name(kitchen)},
        "env_params": {"start_state_fn": None, "horizon": steps, "info_level": 0},
    }
