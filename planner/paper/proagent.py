"""ProAgent's Planner and Verificator."""

import random
from dataclasses import replace

from planner.choice import decide
from planner.decision import Decision, Question, Thought
from planner.llm.backend import LanguageModel, Sampling
from planner.paper.library import PRECONDITIONS, one_prompt
from planner.paper.method import Method
from planner.paper.reading import labelled, planned_skill
from planner.skills import SKILLS

REPLANS = 2
CONCLUDE = "Check that once more, and state the error in one sentence."


def failed_precondition(question: Question, skill: str) -> str | None:
    """The Verificator's check, in words for the language model."""
    if skill not in question.faults:
        return None
    return f"{skill} can be done when {PRECONDITIONS[skill]}. It failed: {question.faults[skill]}."


def plan(question: Question, method: Method, llm: LanguageModel) -> Decision:
    """Plan, and while the Verificator objects, analyse the failure and plan again."""
    greedy = Sampling(tokens=method.token_limit(llm.device), temperature=0, seed=method.seed)
    chat = one_prompt(question.prompt, method.level, method.memory, method.revisions)

    def say(*turns: str) -> str:
        chat.extend(turns)
        chat.append(llm.generate(chat, greedy)[0].text or "...")
        return chat[-1]

    reply = say()
    thoughts = [Thought(*line) for line in (labelled(reply) or {"Plan": reply}).items()]
    skill = named = planned_skill(reply)
    for _ in range(REPLANS if method.verificator else 0):
        if skill is None:
            error = f"That names no skill. The skills are {', '.join(PRECONDITIONS)}."
        elif failure := failed_precondition(question, skill):
            thoughts.append(
                Thought("Failure analysis", say(f"{failure} Work out step by step why it failed."))
            )
            thoughts.append(Thought("Error", error := say(CONCLUDE)))
        else:
            break
        reply = say(f'That plan failed. {error}\nAnswer with "Plan:" and another skill. {question.prompt}')
        thoughts.append(Thought("Replanning", reply))
        skill = planned_skill(reply)
        named = named or skill
    if skill and not (method.verificator and skill in question.faults):
        decision = replace(
            decide(question, None, {other: float(other == skill) for other in SKILLS}), skill=skill
        )
    else:
        decision = replace(decide(question, None, None, "invalid" if named else "unreadable"), skill="wait")
    return replace(
        decision, thoughts=tuple(thoughts), note=f"Level {method.level}, up to {greedy.tokens} tokens"
    )


def random_backup(question: Question, seed: int, cause: str) -> Decision:
    """With no causal model, a live game goes on with any skill that can be done."""
    possible = [skill for skill in SKILLS if skill not in question.faults and skill != "wait"]
    return replace(
        decide(question, None, None, cause), skill=random.Random(seed).choice(possible or ["wait"])
    )
