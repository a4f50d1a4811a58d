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
    slow: bool = False  # answering takes generated text, so a live game goes on meanwhile
    method: Mapping[str, Any] | None = None  # a `planner.paper.method.Method`, for the papers' agents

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
class Thought:
    """A language model's own words, which may well be false."""

    label: str
    text: str
    p: float | None = None  # p_a of a sampled plan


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
    # Why it was a backup: the answer was "late", the prompt "unscored" as yet, or there is "no_llm";
    # every proposal was "invalid" or "unreadable"; or the answer was "stale" by the time it came.
    backup: str | None = None
    # The rest is for the papers' agents.
    thoughts: tuple[Thought, ...] = ()
    chances: Mapping[str, float] = field(default_factory=dict)  # what the skill was drawn from (Eq. 6)
    asked: int | None = None  # the step of the question, if the answer came at a later one
    note: str | None = None  # the sizes that were used

    @property
    def chosen(self) -> Candidate:
        return next(candidate for candidate in self.candidates if candidate.skill == self.skill)

    @property
    def wasted(self) -> bool:
        """Whether the chef tried a skill that could not be done: an invalid action of Fig. 1a."""
        return not self.chosen.valid

    def said(self, label: str) -> str:
        return next((thought.text for thought in self.thoughts if thought.label == label), "")

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        thoughts = tuple(Thought(**thought) for thought in data.get("thoughts", ()))
        candidates = tuple(Candidate(**candidate) for candidate in data["candidates"])
        return cls(**{**data, "facts": tuple(data["facts"]), "candidates": candidates, "thoughts": thoughts})
