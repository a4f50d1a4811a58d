"""What a chef asks at a decision point, and the record of the answer."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, Self


@dataclass(frozen=True)
class Question:
    """Everything a decision depends on, as JSON values, so that any process can answer it."""

    step: int
    seat: int
    facts: tuple[str, ...]  # those that hold
    faults: Mapping[str, str]  # the verifier's reason for each invalid skill
    prompt: str
    gamma: float
    sca: str  # a stored causal model's name, "shuffled:NAME" or "none"
    llm: str  # a language model's name, or "none"

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        return cls(**{**data, "facts": tuple(data["facts"])})


@dataclass(frozen=True)
class Candidate:
    """One skill's scores. An invalid skill has its `fault` and no mixed score."""

    skill: str
    valid: bool
    fault: str | None = None
    p_llm: float | None = None
    p_causal: float | None = None
    p_mixed: float | None = None
    base: float | None = None
    shares: Mapping[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Decision:
    """One choice of a skill. Panels, replays, exports and tests all read this record."""

    step: int
    seat: int
    skill: str
    via: Literal["mix", "backup", "forced"]  # forced by a person, in a what-if
    gamma: float
    prompt: str
    facts: tuple[str, ...]
    candidates: tuple[Candidate, ...]
    # Why it was a backup: the answer was "late", the prompt "unscored" as yet, or there is "no_llm".
    backup: str | None = None

    @property
    def chosen(self) -> Candidate:
        return next(candidate for candidate in self.candidates if candidate.skill == self.skill)

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        candidates = tuple(Candidate(**candidate) for candidate in data["candidates"])
        return cls(**{**data, "facts": tuple(data["facts"]), "candidates": candidates})
