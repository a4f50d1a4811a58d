"""What a question says beyond the default profile's: which method answers it, and how."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Self

# Table A5's tokens and the samples of the authors' code, and what a CPU can bear.
PAPER_TOKENS, PAPER_SAMPLES = 256, 20
CPU_TOKENS, CPU_SAMPLES = 80, 8


class Entry(NamedTuple):
    """One decision as Memory keeps it. The worked examples have the same form."""

    scene: str
    analysis: str
    intention: str
    skill: str


@dataclass(frozen=True)
class Method:
    agent: Literal["paper", "proagent"]
    seed: int = 0
    memory: tuple[Entry, ...] = ()  # those retrieved for this scene
    tokens: int | None = None  # None, here and for `samples`, goes by the model's device
    # CausalPlan
    samples: int | None = None
    prompts: int = 2
    backup: bool = True
    analyst: str | None = None  # the model that writes the analysis, if not the one that plans
    # ProAgent
    level: int = 2
    verificator: bool = True
    revisions: tuple[str, ...] = ()  # wrong guesses about the partner, each with what it did

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        memory = tuple(map(Entry._make, data["memory"]))
        return cls(**{**data, "memory": memory, "revisions": tuple(data["revisions"])})

    def to_json(self) -> dict[str, Any]:
        return {
            **vars(self),
            "memory": [list(entry) for entry in self.memory],
            "revisions": [*self.revisions],
        }

    def token_limit(self, device: str) -> int:
        return self.tokens or (CPU_TOKENS if device == "cpu" else PAPER_TOKENS)

    def sample_count(self, device: str) -> int:
        return self.samples or (CPU_SAMPLES if device == "cpu" else PAPER_SAMPLES)
