"""A learned Structural Causal Action model: its matrix, its scores and their explanations."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property, lru_cache
from typing import Any, Self

import numpy as np

from causal import storage
from causal.errors import InputError
from causal.mechanism import Mechanism, shapley
from causal.table import Floats, Groups, Ints, Table

MAX_SCALE = 4.0
MIN_STRENGTH, MIN_RARE_STRENGTH, MIN_INDIRECT_STRENGTH = 0.03, 0.01, 0.04


@dataclass(frozen=True)
class Edge:
    cause: str
    effect: str
    probability: float
    strength: float
    through: tuple[str, ...] = ()  # for an indirect edge, the parents that its cause rules out


@dataclass(frozen=True)
class Explanation:
    """base + sum(shares) == p. Every parent has a share, whether it holds or not; the largest is first."""

    p: float
    base: float
    shares: dict[str, float]


@dataclass(frozen=True, eq=False)
class Model:
    table: Table  # the training rows, in their order
    mechanisms: tuple[Mechanism, ...]  # one an action
    probability: Floats  # (actions, facts): each edge's gate, above 0.5 for a parent
    # These two are (actions, facts) as well, and need learn(resamples=...).
    stability: Floats | None = None  # the share of resamples in which the fact was a parent
    spread: Floats | None = None  # the standard error of the strength
    settings: Mapping[str, str | float] = field(default_factory=dict)  # how it was learned, to show with it

    @property
    def facts(self) -> tuple[str, ...]:
        return self.table.facts

    @property
    def actions(self) -> tuple[str, ...]:
        return self.table.actions

    @property
    def groups(self) -> Groups:
        return self.table.groups

    def scores(self, holding: Collection[str]) -> dict[str, float]:
        """p_c of every action. Each has its own mechanism, so they add up to about 1, not exactly."""
        held = frozenset(holding)
        return {
            action: float(self.mechanisms[a].p[self._code(a, held)]) for a, action in enumerate(self.actions)
        }

    def predict(self, table: Table) -> Floats:
        """p_c for every row, (rows, this model's actions). A fact that the table lacks is false."""
        x = table.columns(self.facts)
        return np.stack([mechanism(x) for mechanism in self.mechanisms], axis=1)

    def explain(self, holding: Collection[str], action: str) -> Explanation:
        """p_c as the training data's average plus each parent's exact Shapley share."""
        a = self.table.action_index(action)
        code = self._code(a, frozenset(holding))
        return Explanation(float(self.mechanisms[a].p[code]), self._bases[a], dict(self._shares(a, code)))

    def parents(self, action: str) -> tuple[str, ...]:
        return tuple(self.facts[j] for j in self.mechanisms[self.table.action_index(action)].parents)

    def edges(self, *, weak: bool = False, indirect: bool = True) -> list[Edge]:
        """The causal graph, the strongest edge first.

        `weak` adds the parents that make next to no difference on average. `indirect` includes facts
        that matter because they rule out a parent in their group.
        """
        edges = []
        for a, action in enumerate(self.actions):
            # A rare action cannot change by much, so its bar is lower.
            bar = 0 if weak else np.clip(self._bases[a], MIN_RARE_STRENGTH, MIN_STRENGTH)
            for j, fact in enumerate(self.facts):
                strength = float(self.strength[a, j])
                if fact in self._bits[a]:
                    if abs(strength) >= bar:
                        edges.append(Edge(fact, action, float(self.probability[a, j]), strength))
                elif indirect and abs(strength) >= MIN_INDIRECT_STRENGTH:
                    through = self._rival_parents(a, fact)
                    gate = max(self.probability[a, self.table.column(rival)] for rival in through)
                    edges.append(Edge(fact, action, float(gate), strength, through))
        return sorted(edges, key=lambda edge: -abs(edge.strength))

    @cached_property
    def strength(self) -> Floats:
        """(actions, facts): P(action | do(fact)) - P(action | do(not fact))."""
        return np.array(
            [[np.subtract(*self.do(fact, action)) for fact in self.facts] for action in self.actions]
        )

    def do(self, fact: str, action: str) -> tuple[float, float]:
        """The action's mean probability over the training rows with the fact set true, and set false.

        Setting it true makes the rest of its group false. Where setting it false leaves the group
        empty, the group is filled as in the rows without the fact.
        """
        a, j = self.table.action_index(action), self.table.column(fact)
        bits, p = self._bits[a], self.mechanisms[a].p
        own, rivals = bits.get(fact, 0), self._rival_parents(a, fact)
        if not own and not rivals:
            return self._bases[a], self._bases[a]
        codes, held = self._codes[a], self.table.x[:, j]
        group = own + sum(bits[rival] for rival in rivals)
        rest = codes & ~group
        fillings = np.bincount(codes[~held] & group) if not held.all() else np.ones(1)
        refilled = sum(fillings[f] * p[rest[held] | f].sum() for f in np.flatnonzero(fillings))
        without = p[codes[~held]].sum() + refilled / fillings.sum()
        return float(p[rest | own].mean()), float(without / len(codes))

    def scaled(self, cause: str, effect: str, factor: float) -> Self:
        """A new model in which one parent counts `factor` times as much; 0 cuts its edge.

        A cut mechanism no longer sees the fact, and averages over how often it held in training.
        """
        if not 0 <= factor <= MAX_SCALE:
            raise InputError(f"An edge can be scaled by 0 to {MAX_SCALE:g}, not by {factor}.")
        a, j = self.table.action_index(effect), self.table.column(cause)
        parents, rivals = self.mechanisms[a].parents, self._rival_parents(a, cause)
        if j not in parents:
            hint = f"It acts through {', '.join(rivals)}: change that." if rivals else "Choose another edge."
            raise InputError(f"The mechanism of {effect!r} does not read {cause!r}. {hint}")
        own, group = self._bits[a][cause], sum(self._bits[a][rival] for rival in rivals)
        p = self.mechanisms[a].p.reshape(-1, 2, own)  # the middle axis is the fact
        # Where a rival holds, the mechanism still knows that the fact does not.
        possible = (np.arange(p.size) & group == 0).reshape(p.shape)
        seen = self._backgrounds[a].reshape(p.shape) * possible
        rate = possible[:, :1] * seen[:, 1].sum() / (seen.sum() or 1)
        blind = (1 - rate) * p[:, :1] + rate * p[:, 1:]
        probability = self.probability.copy()
        if factor == 0:
            probability[a, j] = 0
            changed = Mechanism(tuple(parent for parent in parents if parent != j), blind.clip(0, 1).ravel())
        else:
            changed = Mechanism(parents, (blind + factor * (p - blind)).clip(0, 1).ravel())
        mechanisms = (*self.mechanisms[:a], changed, *self.mechanisms[a + 1 :])
        return replace(self, mechanisms=mechanisms, probability=probability)

    def shuffled(self, seed: int = 0) -> Self:
        """A control: every action gets another action's mechanism."""
        cycle = np.random.default_rng(seed % 2**62).permutation(len(self.actions))
        source = np.roll(cycle, 1)[np.argsort(cycle)]
        mechanisms = tuple(self.mechanisms[a] for a in source)
        return type(self)(self.table, mechanisms, self.probability[source], settings=self.settings)

    def to_bytes(self) -> bytes:
        matrices = {name: matrix for name in storage.MATRICES if (matrix := getattr(self, name)) is not None}
        return storage.dump(self.table, self.mechanisms, matrices, self.settings)

    @classmethod
    def from_bytes(cls, data: bytes) -> "Model":
        from causal.matrix import PROFILE, MatrixModel  # which imports this module

        table, mechanisms, matrices, settings = storage.load(data)
        kind = MatrixModel if settings.get("profile") == PROFILE else Model
        return kind(table, mechanisms, **matrices, settings=settings)

    def __reduce__(self) -> tuple[Any, ...]:
        # The caches stay behind when a model goes to another process.
        return type(self), tuple(getattr(self, field.name) for field in fields(self))

    def _rival_parents(self, a: int, fact: str) -> tuple[str, ...]:
        return tuple(rival for rival in self.table.rivals(fact) if rival in self._bits[a])

    def _code(self, a: int, held: frozenset[str]) -> int:
        return sum(bit for fact, bit in self._bits[a].items() if fact in held)

    @cached_property
    def _bits(self) -> list[dict[str, int]]:
        return [{self.facts[j]: 1 << i for i, j in enumerate(m.parents)} for m in self.mechanisms]

    @cached_property
    def _codes(self) -> list[Ints]:
        return [mechanism.codes(self.table.x) for mechanism in self.mechanisms]

    @cached_property
    def _backgrounds(self) -> list[Floats]:
        """For each action, how often its parents had each setting in training."""
        return [
            np.bincount(codes, minlength=len(mechanism.p)) / len(codes)
            for mechanism, codes in zip(self.mechanisms, self._codes, strict=True)
        ]

    @cached_property
    def _bases(self) -> list[float]:
        return [float(m.p @ q) for m, q in zip(self.mechanisms, self._backgrounds, strict=True)]

    @cached_property
    def _shares(self) -> Callable[[int, int], list[tuple[str, float]]]:
        mechanisms, backgrounds, bits = self.mechanisms, self._backgrounds, self._bits

        @lru_cache(maxsize=8192)
        def shares(a: int, code: int) -> list[tuple[str, float]]:
            values = shapley(mechanisms[a].p, backgrounds[a], code).tolist()
            return sorted(zip(bits[a], values, strict=True), key=lambda share: -abs(share[1]))

        return shares
