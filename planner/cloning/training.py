"""Cloning people's key presses, in torch. A proxy is chosen by its likelihood on held-out play alone."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from causal.errors import InputError
from causal.learn import one_thread
from planner.cloning.features import Watcher
from planner.cloning.network import PROXIES, shipped_name
from planner.kitchen.human import human_games
from planner.kitchen.layout import KITCHENS, Kitchen
from planner.kitchen.state import ACTIONS, Joint, State
from planner.weights import Weights

Progress = Callable[[int, int], None]  # done, total
HIDDEN = 64
DROPOUT = 0.2
WEIGHT_DECAY = 0.7
LEARNING_RATE = 3e-3
BATCH = 256
ROUNDS = 24
BATCHES_A_ROUND = 50
STRETCH = 40  # steps; with too few games to hold some out, every fifth stretch is
MIN_PRESSES = PROXIES * STRETCH
MAX_PRESSES = 1_000_000


@dataclass(frozen=True)
class Demonstration:
    """A game to imitate: `actions[i]` was played in `states[i]`."""

    states: Sequence[State]
    actions: Sequence[Joint]
    seats: Sequence[int] = (0, 1)


class Rows(NamedTuple):
    features: Tensor  # (rows, categories)
    keys: Tensor  # (rows,)
    folds: Tensor  # (rows,)


class Policy(nn.Module):
    """The network that `planner.cloning.network.probabilities` runs."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.features = nn.EmbeddingBag(size, HIDDEN, mode="sum")
        self.hidden = nn.Linear(HIDDEN, HIDDEN)
        self.logits = nn.Linear(HIDDEN, len(ACTIONS))
        self.dropout = nn.Dropout(DROPOUT)
        nn.init.normal_(self.features.weight, std=0.03)

    def loss(self, features: Tensor, keys: Tensor) -> Tensor:
        """The mean negative log-likelihood of the keys, in nats."""
        x = self.dropout(self.features(features).relu())  # (rows, hidden)
        x = self.dropout(self.hidden(x).relu())  # (rows, hidden)
        return nn.functional.cross_entropy(self.logits(x), keys)


def train_proxy(
    kitchen: Kitchen, games: Sequence[Demonstration], seed: int = 0, progress: Progress | None = None
) -> bytes:
    """Weights that play like the given seats of these games, to be stored as a partner."""
    presses = sum(len(game.actions) * len(game.seats) for game in games)
    if not MIN_PRESSES <= presses <= MAX_PRESSES:
        raise InputError(
            f"These games have {presses:,} steps to imitate, and a proxy is cloned from {MIN_PRESSES:,} to "
            f"{MAX_PRESSES:,}. Choose {'more' if presses < MIN_PRESSES else 'fewer'} games."
        )
    return fit(kitchen, rows_of(kitchen, games), seed % PROXIES, seed, progress)[0].to_bytes()


def train_shipped(folder: Path, progress: Progress | None = None) -> None:
    """Write the package's proxies. Each holds out its own fifth of the training games."""
    folder.mkdir(parents=True, exist_ok=True)
    for done, kitchen in enumerate(KITCHENS.values()):
        games = [Demonstration(game.states, game.actions) for game in human_games(kitchen, "train")]
        rows = rows_of(kitchen, games)
        for proxy in range(1, PROXIES + 1):
            weights, _ = fit(kitchen, rows, fold=proxy - 1, seed=proxy)
            (folder / shipped_name(kitchen, proxy)).write_bytes(weights.to_bytes())
            if progress:
                progress(done * PROXIES + proxy, len(KITCHENS) * PROXIES)


def rows_of(kitchen: Kitchen, games: Sequence[Demonstration]) -> Rows:
    games = [game for game in games if game.actions and game.seats]
    features, folds = [], []
    keys: list[int] = []
    for number, game in enumerate(games):
        for seat in game.seats:
            watcher, seen = Watcher(kitchen, seat), []
            for state, joint in zip(game.states, game.actions, strict=False):
                watcher.see(state)
                seen.append(watcher.features(state))
                folds.append((number if len(games) >= PROXIES else len(keys) // STRETCH) % PROXIES)
                keys.append(ACTIONS.index(joint[seat]))
            features.append(torch.tensor(seen, dtype=torch.int32))
    return Rows(torch.cat(features), torch.tensor(keys), torch.tensor(folds))


@one_thread()
def fit(
    kitchen: Kitchen, rows: Rows, fold: int, seed: int, progress: Progress | None = None
) -> tuple[Weights, float]:
    """Train on all folds but one. Returns the round that predicts that fold best, and its loss there."""
    held_out = rows.folds == fold
    validation, training = (rows.features[held_out], rows.keys[held_out]), (~held_out).nonzero().ravel()
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed % 2**63)
        policy = Policy(Watcher(kitchen, 0).size)
        optimiser = torch.optim.AdamW(policy.parameters(), weight_decay=WEIGHT_DECAY, fused=True)
        schedule = torch.optim.lr_scheduler.OneCycleLR(
            optimiser, LEARNING_RATE, total_steps=ROUNDS * BATCHES_A_ROUND, pct_start=0.1
        )
        best, tensors = float("inf"), {}
        for done in range(1, ROUNDS + 1):
            policy.train()
            for batch in training[torch.randint(len(training), (BATCHES_A_ROUND, BATCH))]:
                optimiser.zero_grad()
                policy.loss(rows.features[batch], rows.keys[batch]).backward()
                optimiser.step()
                schedule.step()
            with torch.no_grad():
                loss = policy.eval().loss(*validation).item()
            if loss < best:
                best = loss
                tensors = {
                    name: value.numpy().astype(np.float16) for name, value in policy.state_dict().items()
                }
            if progress:
                progress(done, ROUNDS)
    return Weights("proxy", kitchen.key, tensors), best
