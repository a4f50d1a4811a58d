"""Phase 2 of "CausalPlan": the language model proposes skills, and Algorithm 2 chooses among them."""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from statistics import fmean
from typing import NamedTuple

from causal.model import Model
from planner.choice import decide, mixed_score
from planner.decision import Decision, Question, Thought
from planner.llm.backend import LanguageModel, Sample, Sampling
from planner.paper.library import PRECONDITIONS, analysis_prompt, one_prompt, planning_prompt
from planner.paper.method import PAPER_SAMPLES, Method
from planner.paper.reading import labelled, planned_skill
from planner.skills import SKILLS


class Proposal(NamedTuple):
    skill: str | None  # None if the text names none
    p: float  # p_a


def softmax(scores: Sequence[float]) -> list[float]:
    """Eqs. 5 and 22."""
    weights = [math.exp(score - max(scores)) for score in scores]
    return [weight / sum(weights) for weight in weights]


def merged(skills: Iterable[str], probabilities: Iterable[float]) -> dict[str, float]:
    """B.2.4: the samples that name the same skill add up."""
    sums: defaultdict[str, float] = defaultdict(float)
    for skill, p in zip(skills, probabilities, strict=True):
        sums[skill] += p
    return dict(sums)


def categorical(chances: Mapping[str, float], seed: int) -> str:
    """Eq. 6."""
    return random.Random(f"choice/{seed}").choices(list(chances), list(chances.values()))[0]


def causal_backup(question: Question, sca: Model | None, cause: str) -> Decision:
    """Eq. 7, over the skills that can be done."""
    return decide(question, sca, None, cause)


def choose(question: Question, method: Method, sca: Model | None, proposals: Sequence[Proposal]) -> Decision:
    """Algorithm 2. A skill's p_llm is the mean p_a of its samples, so its p_mixed is their mean p_f."""
    named = [(skill, p) for skill, p in proposals if skill]
    p_llm = {skill: fmean([p for said, p in named if said == skill] or [0]) for skill in SKILLS}
    scored = decide(question, sca, p_llm)
    if valid := [(skill, p) for skill, p in named if skill not in question.faults]:
        p_causal = {candidate.skill: candidate.p_causal or 0.0 for candidate in scored.candidates}
        final = softmax([mixed_score(question.gamma, p, p_causal[skill]) for skill, p in valid])
        chances = merged((skill for skill, _ in valid), final)
        return replace(scored, skill=categorical(chances, method.seed), chances=chances)
    if named and not method.backup:  # the invalid skill is tried, and comes to nothing
        return replace(scored, skill=named[0][0])
    backup = causal_backup(question, sca, "invalid" if named else "unreadable")
    return replace(backup, candidates=scored.candidates, skill=backup.skill if method.backup else "wait")


def plan_from_scores(
    question: Question, method: Method, sca: Model | None, p_llm: Mapping[str, float]
) -> Decision:
    """Algorithm 2 on skills drawn from the exact cached scores, with no text generated."""
    count, total = method.samples or PAPER_SAMPLES, sum(p_llm[skill] for skill in PRECONDITIONS)
    offered = {skill: p_llm[skill] / total for skill in PRECONDITIONS} if total else {"wait": 1.0}
    drawn = random.Random(method.seed).choices(list(offered), list(offered.values()), k=count)
    decision = choose(question, method, sca, [Proposal(skill, offered[skill]) for skill in drawn])
    return replace(decision, note=f"Samples: {count}, drawn from exact scores")


def plan_from_text(
    question: Question, method: Method, sca: Model | None, planner: LanguageModel, analyst: LanguageModel
) -> Decision:
    """The published procedure: a greedy analysis, then sampled plans (B.2.1, Table A5)."""
    sampling = Sampling(
        method.sample_count(planner.device), method.token_limit(planner.device), seed=method.seed
    )
    if method.prompts == 2:
        greedy = Sampling(tokens=method.token_limit(analyst.device), temperature=0, seed=method.seed)
        analysis = analyst.generate(analysis_prompt(question.prompt, method.memory), greedy)[0].text
        samples = planner.generate(planning_prompt(question.prompt, method.memory, analysis), sampling)
    else:
        samples = planner.generate(one_prompt(question.prompt, 2, method.memory), sampling)
        analysis = labelled(samples[0].text).get("Analysis", "")
    p_a, counts = text_probabilities(samples), Counter(sample.text for sample in samples)
    decision = choose(
        question, method, sca, [Proposal(planned_skill(text), p_a[text]) for text, _ in samples]
    )
    plans = [Thought("Plan" if n == 1 else f"Plan ×{n}", text, p_a[text]) for text, n in counts.most_common()]
    note = f"Samples: {sampling.count}, of up to {sampling.tokens} tokens"
    return replace(decision, thoughts=(Thought("Analysis", analysis), *plans), note=note)


def text_probabilities(samples: Sequence[Sample]) -> dict[str, float]:
    """p_a: each text's probability or, from a server that gives none, its share of the samples."""
    known = {text: math.exp(log_prob) for text, log_prob in samples if log_prob is not None}
    counts = Counter(sample.text for sample in samples)
    return known if known.keys() == counts.keys() else {text: n / len(samples) for text, n in counts.items()}
