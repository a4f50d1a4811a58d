import json
import os
import re
import subprocess
import sys
import tracemalloc
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from planner.kitchen.engine import ClassicRules, from_overcooked
from planner.kitchen.layout import KITCHENS, Kitchen
from planner.kitchen.trajectory import trajectory_json
from planner.match import Setup, play
from planner.models import Models


@pytest.fixture
def load(monkeypatch, tmp_path):
    monkeypatch.setattr(np, "Inf", np.inf, raising=False)  # gone since numpy 2
    from overcooked_ai_py.agents.benchmarking import AgentEvaluator

    def load(games):
        (tmp_path / "games.json").write_bytes(b"".join(trajectory_json(games)))
        return AgentEvaluator.load_traj_from_json(str(tmp_path / "games.json"))

    return load


def played(kitchen, steps):
    match = play(Setup(kitchen, ("bc", "bc"), steps), Models())
    return SimpleNamespace(kitchen=kitchen, actions=match.record.actions, score=match.score)


def test_the_packages_loader_reads_it_and_its_actions_give_its_score(load):
    games = [played(kitchen, 300) for kitchen in KITCHENS.values()]
    # One more wall leaves the game as it was, in a kitchen that the package does not have.
    games.append(played(KITCHENS["cramped_room"], 250))
    games[-1].kitchen = Kitchen("mine", (*games[-1].kitchen.rows, "XXXXX"))
    loaded = load(iter(games))
    assert loaded["ep_returns"] == [game.score for game in games]
    assert sum(loaded["ep_returns"]) >= 100
    assert loaded["ep_lengths"] == [300] * 5 + [250]
    for number, game in enumerate(games):
        world = ClassicRules(**loaded["mdp_params"][number])
        state = world.get_standard_start_state()
        steps = (loaded[key][number] for key in ("ep_states", "ep_actions", "ep_rewards"))
        for recorded, joint, reward in zip(*steps, strict=True):
            assert from_overcooked(game.kitchen, recorded) == from_overcooked(game.kitchen, state)
            state, info = world.get_state_transition(state, joint)
            assert sum(info["sparse_reward_by_agent"]) == reward
        assert sum(loaded["ep_rewards"][number]) == game.score
        assert loaded["ep_dones"][number] == [False] * (len(game.actions) - 1) + [True]


def test_the_package_builds_its_environments_from_the_parameters(load):
    from overcooked_ai_py.agents.benchmarking import AgentEvaluator

    loaded = load([played(kitchen, 5) for kitchen in KITCHENS.values()])
    _, environments = AgentEvaluator.get_mdps_and_envs_from_trajectories(loaded)
    for kitchen, environment in zip(KITCHENS.values(), environments, strict=True):
        assert from_overcooked(kitchen, environment.state) == kitchen.start
        assert environment.horizon == 5


def test_the_example_in_the_docs_runs_in_a_new_process(tmp_path):
    root, game = Path(__file__).parents[3], played(KITCHENS["cramped_room"], 400)
    example = re.search(r"```python\n(.*?)```", (root / "docs/kitchens.md").read_text("utf-8"), re.DOTALL)[1]
    (tmp_path / "games.json").write_bytes(b"".join(trajectory_json([game])))
    command = [sys.executable, "-c", example + "print(score)"]
    printed = subprocess.check_output(command, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(root)})
    assert int(printed.split()[-1]) == game.score > 0


def test_no_games_and_a_game_of_no_steps():
    assert set(map(str, json.loads(b"".join(trajectory_json([]))).values())) == {"[]"}
    assert json.loads(b"".join(trajectory_json([played(KITCHENS["cramped_room"], 0)])))["ep_states"] == [[]]


def test_memory_does_not_grow_with_the_number_of_games():
    game = played(KITCHENS["cramped_room"], 40)

    def peak(count):
        tracemalloc.start()
        try:
            return sum(map(len, trajectory_json([game] * count))), tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    (few_bytes, few), (many_bytes, many) = peak(3), peak(60)
    assert many - few < (many_bytes - few_bytes) / 4
