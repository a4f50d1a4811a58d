"""The training data: one row a decision, with the facts that held and the action that was taken."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from causal.errors import InputError

Bools = NDArray[np.bool_]
Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Groups = tuple[tuple[str, ...], ...]

MAX_FACTS = 200
MAX_ACTIONS = 50
MAX_ROWS = 500_000
MAX_NAME = 200
# Narrower than str.isprintable, which refuses the joiners inside emoji and Persian words.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")


@dataclass(frozen=True, eq=False)
class Table:
    facts: tuple[str, ...]
    actions: tuple[str, ...]
    x: Bools  # (rows, facts)
    y: Ints  # (rows,), indices into actions
    groups: Groups = ()  # facts of which at most one holds at a time
    costs: Mapping[str, float] = field(default_factory=dict)  # multiplies a fact's sparsity penalty

    def __post_init__(self) -> None:
        _check_names("fact", self.facts, MAX_FACTS)
        _check_names("action", self.actions, MAX_ACTIONS)
        if self.y.ndim != 1 or self.x.shape != (len(self.y), len(self.facts)) or self.x.dtype != bool:
            raise InputError("x must be a boolean array with a column for each fact and a row for each y.")
        if len(self) > MAX_ROWS:
            raise InputError(f"There are {len(self):,} rows and the limit is {MAX_ROWS:,}. Use a sample.")
        if self.y.dtype.kind not in "iu" or ((self.y < 0) | (self.y >= len(self.actions))).any():
            raise InputError("y must hold whole numbers that are indices into the actions.")
        for fact, cost in self.costs.items():
            self.column(fact)
            if not 0 < cost < np.inf:
                raise InputError(f"The cost of {fact!r} must be a positive number.")
        for fact, times in Counter(fact for group in self.groups for fact in group).items():
            if times > 1:
                raise InputError(f"The fact {fact!r} is listed in groups twice. Keep it in one.")
        for group in self.groups:
            if (self.x[:, [self.column(fact) for fact in group]].sum(1) > 1).any():
                raise InputError(f"Some rows hold several of {', '.join(group)}, so these are not a group.")

    @classmethod
    def from_rows(
        cls,
        facts: Sequence[str],
        actions: Sequence[str],
        rows: Iterable[tuple[Collection[str], str]],
        groups: Iterable[Sequence[str]] = (),
        costs: Mapping[str, float] | None = None,
    ) -> Self:
        """Each row is (the facts that hold, the action). Names that are not in `facts` are ignored."""
        index = {action: a for a, action in enumerate(actions)}
        x, y = [], []
        for holding, action in rows:
            if action not in index:
                raise InputError(f"Unknown action {action!r}. The actions are {', '.join(actions)}.")
            held = set(holding)
            x.append([fact in held for fact in facts])
            y.append(index[action])
        return cls(
            tuple(facts),
            tuple(actions),
            np.array(x, dtype=bool).reshape(len(y), len(facts)),
            np.array(y, dtype=np.int64),
            tuple(map(tuple, groups)),
            dict(costs or {}),
        )

    def __len__(self) -> int:
        return len(self.y)

    def column(self, fact: str) -> int:
        return _position("fact", fact, self.facts)

    def columns(self, facts: Sequence[str]) -> Bools:
        """(rows, these facts). A fact that the table lacks is false."""
        x = np.zeros((len(self), len(facts)), dtype=bool)
        for j, fact in enumerate(facts):
            if fact in self.facts:
                x[:, j] = self.x[:, self.column(fact)]
        return x

    def action_index(self, action: str) -> int:
        return _position("action", action, self.actions)

    def rivals(self, fact: str) -> tuple[str, ...]:
        """The other facts of this fact's group."""
        return tuple(other for group in self.groups if fact in group for other in group if other != fact)

    def holding(self, row: int) -> frozenset[str]:
        return frozenset(self.facts[j] for j in np.flatnonzero(self.x[row]))

    def take(self, rows: NDArray[Any] | slice) -> Self:
        return replace(self, x=self.x[rows], y=self.y[rows])

    def sample(self, size: int, seed: int = 0) -> Self:
        """At most `size` rows, drawn without replacement and kept in order."""
        return self.take(np.sort(np.random.default_rng(seed % 2**62).permutation(len(self))[:size]))

    def collapsed(self) -> tuple[Bools, Ints]:
        """The distinct situations (situations, facts) and their counts (situations, actions)."""
        first, inverse = distinct_rows(self.x)
        width = len(self.actions)
        counts = np.bincount(inverse * width + self.y, minlength=len(first) * width)
        return self.x[first], counts.reshape(-1, width)


def distinct_rows(x: Bools) -> tuple[Ints, Ints]:
    """Where each distinct row first stands, and which of them each row is."""
    packed = np.ascontiguousarray(np.packbits(x, axis=1))
    keys = packed.view(f"V{packed.shape[1]}").ravel()  # one key a row: far faster than unique(axis=0)
    _, first, inverse = np.unique(keys, return_index=True, return_inverse=True)
    return first, inverse


def _position(kind: str, name: str, names: tuple[str, ...]) -> int:
    if name not in names:
        raise InputError(f"Unknown {kind} {name!r}. The {kind}s are {', '.join(names)}.")
    return names.index(name)


def _check_names(kind: str, names: Sequence[str], limit: int) -> None:
    if not 0 < len(names) <= limit:
        raise InputError(f"There are {len(names):,} {kind}s, and a table takes 1 to {limit}.")
    for name in names:
        if not isinstance(name, str) or not 0 < len(name) <= MAX_NAME or _UNPRINTABLE.search(name):
            raise InputError(
                f"The {kind} {str(name)[:40]!r} needs a name of 1 to {MAX_NAME} printable characters."
            )
        if names.count(name) > 1:
            raise InputError(f"Two {kind}s are named {name!r}. Rename one.")
