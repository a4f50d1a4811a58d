"""Choosing a skill from the two models' scores."""

from collections.abc import Mapping

from causal.model import Model
from planner.decision import Candidate, Decision, Question
from planner.skills import SKILLS


def mixed_score(gamma: float, p_llm: float, p_causal: float) -> float:
    """Eq. 4."""
    return gamma * p_llm + (1 - gamma) * p_causal


def decide(
    question: Question, sca: Model | None, p_llm: Mapping[str, float] | None, missing: str = "unscored"
) -> Decision:
    """The valid skill with the best mixed score or, without the language model's scores, Eq. 7.

    `missing` says why there are no scores. With no causal model, every skill has the same p_c.
    """
    holding = frozenset(question.facts)
    candidates = []
    for skill in SKILLS:
        proposed = p_llm[skill] if p_llm else None
        if skill in question.faults:
            candidates.append(Candidate(skill, False, question.faults[skill], proposed))
            continue
        p_causal, base, shares = _causal_score(sca, holding, skill)
        mixed = None if proposed is None else mixed_score(question.gamma, proposed, p_causal)
        candidates.append(Candidate(skill, True, None, proposed, p_causal, mixed, base, shares))
    best = max(
        (candidate for candidate in candidates if candidate.valid),
        key=lambda candidate: (candidate.p_mixed if p_llm else candidate.p_causal) or 0.0,
    )
    return Decision(
        step=question.step,
        seat=question.seat,
        skill=best.skill,
        via="mix" if p_llm else "backup",
        gamma=question.gamma,
        prompt=question.prompt,
        facts=question.facts,
        candidates=tuple(candidates),
        backup=None if p_llm else missing,
    )


def _causal_score(
    sca: Model | None, holding: frozenset[str], skill: str
) -> tuple[float, float, Mapping[str, float]]:
    if sca is None or skill not in sca.actions:
        flat = 1 / len(SKILLS) if sca is None else 0.0
        return flat, flat, {}
    explanation = sca.explain(holding, skill)
    return explanation.p, explanation.base, explanation.shares
