"""The shipped proxies: their likelihood on the human test games, their self-play scores and their speed.

Run it from the checkout: python -m benchmarks.proxies [--episodes 20] [--published FOLDER ...]
"""

import argparse
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator
from pathlib import Path
from statistics import fmean, stdev

import numpy as np

from planner.chefs.base import Seat
from planner.chefs.registry import kinds, make_chef
from planner.cloning.features import Watcher
from planner.cloning.network import PROXIES, probabilities, shipped
from planner.kitchen.human import Split, human_games
from planner.kitchen.layout import KITCHENS, Kitchen
from planner.kitchen.state import ACTIONS, Body
from planner.match import Setup, play
from planner.models import Models
from planner.published.reading import read_folder
from planner.store import MemoryStore


def presses(kitchen: Kitchen, split: Split) -> Iterator[tuple[list[int], Body, int]]:
    """For each step of each person: the proxies' features, the person's body and the key pressed."""
    for game in human_games(kitchen, split):
        for seat in (0, 1):
            watcher = Watcher(kitchen, seat)
            for state, joint in zip(game.states, game.actions, strict=False):
                watcher.see(state)
                yield watcher.features(state), state.bodies[seat], ACTIONS.index(joint[seat])


def likelihoods(kitchen: Kitchen) -> list[str]:
    """Nats a step on the test games: the keys' frequencies, a lookup on the body, and the proxies."""
    train, test = list(presses(kitchen, "train")), list(presses(kitchen, "test"))

    def lookup(view: Callable[[Body], Hashable]) -> float:
        counts: defaultdict[Hashable, Counter[int]] = defaultdict(lambda: Counter(range(len(ACTIONS))))
        for _, body, key in train:
            counts[view(body)][key] += 1
        return -fmean(np.log(counts[view(body)][key] / counts[view(body)].total()) for _, body, key in test)

    losses = [
        -fmean(np.log(probabilities(shipped(kitchen, proxy).tensors, seen)[key]) for seen, _, key in test)
        for proxy in range(1, PROXIES + 1)
    ]
    return [
        f"{lookup(lambda body: None):.3f}",
        f"{lookup(lambda body: body):.3f}",
        f"{fmean(losses):.3f} ({min(losses):.3f} to {max(losses):.3f})",
    ]


def self_play(kitchen: Kitchen, chef: str, episodes: int, models: Models) -> list[int]:
    return [play(Setup(kitchen, (chef, chef), episode=episode), models).score for episode in range(episodes)]


def step_time(kitchen: Kitchen, name: str, models: Models) -> float:
    """CPU milliseconds for one chef to observe and act, over a human game's states."""
    chef = make_chef(name, Seat(kitchen, 0, 0, 0, models))
    states = human_games(kitchen, "test")[0].states
    start = time.process_time()
    for state in states:
        chef.observe(state)
        chef.act(state)
    return (time.process_time() - start) / len(states) * 1000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--episodes", type=int, default=20, help="for each proxy and each published agent")
    parser.add_argument("--published", type=Path, nargs="*", default=[], help="folders of published agents")
    arguments = parser.parse_args()
    store = MemoryStore(partners={folder.name: read_folder(folder) for folder in arguments.published})
    models = Models(store)

    print("| Kitchen | Key frequencies | Lookup on the body | Proxies | People's score |")
    for kitchen in KITCHENS.values():
        people = fmean(sum(game.rewards) / len(game.rewards) * 400 for game in human_games(kitchen))
        print("|", " | ".join([kitchen.title, *likelihoods(kitchen), f"{people:.0f}"]), "|")

    print("\n| Chef | Kitchen | Self-play ± standard error | ms a step |")
    for chef in ["bc", *store.partners]:
        means = []
        for kitchen in filter(kinds(store)[chef].plays, KITCHENS.values()):
            episodes = arguments.episodes * (PROXIES if chef == "bc" else 1)
            scores = self_play(kitchen, chef, episodes, models)
            means.append(fmean(scores))
            cell = f"{means[-1]:.0f} ± {stdev(scores) / episodes**0.5:.1f}"
            if chef == "bc":
                cell += f" ({', '.join(f'{fmean(scores[i::PROXIES]):.0f}' for i in range(PROXIES))})"
            print(f"| {chef} | {kitchen.title} | {cell} | {step_time(kitchen, chef, models):.3f} |")
        print(f"| {chef} | Mean | {fmean(means):.0f} | |")


if __name__ == "__main__":
    main()
