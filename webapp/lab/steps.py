"""The lessons' words. Each fact, figure and right answer in them is read from the live models."""

from dataclasses import dataclass
from typing import Any, Literal

from django.http import QueryDict
from django.utils.http import urlencode

from causal.compare import difference
from causal.evidence import ENOUGH_ROWS
from causal.intervene import flip
from planner.decision import Decision
from planner.paper.facts import KNOWN_FACTS
from planner.skills import SKILL_WORDS
from webapp.lab.intervention import intervene
from webapp.lab.report import Report, examples_of
from webapp.lab.shelf import AGENT, EXPERT, PEOPLE

COOKING = {"model": AGENT.name, "me": "nothing", "you": "onion", "pot0": "cooking"}


@dataclass(frozen=True)
class Step:
    heading: str
    tool: Literal["explore", "intervene", "compare", "learn"]
    query: dict[str, Any]
    text: str
    task: str
    question: str
    right: str
    wrong: tuple[str, ...]
    because: str


def deciding(agent: Report) -> list[Step]:
    asked = _ask(COOKING)
    decision: Decision = asked["after"]
    chosen, doing = decision.chosen, _skill(decision.skill)
    causes = sorted(chosen.shares, key=lambda fact: -chosen.shares[fact]) or list(decision.facts)
    clauses = [_fact(fact, fact in decision.facts) for fact in (*causes, *agent["facts"])]
    # One that leaves the hands alone is the more telling, as the verifier has no part in it.
    pivot = min(asked["pivots"], key=lambda fact: fact not in causes or KNOWN_FACTS[fact].where == "me")
    edge = _direct(agent)[0]
    return [
        Step(
            "The kitchen becomes facts", "intervene", COOKING,
            f"The agent does not see pixels. It sees {len(agent['facts'])} yes/no facts, such as "
            f"{_fact(decision.facts[0])}, and it chooses among {len(agent['skills'])} skills. It chooses "
            "again whenever a fact changes.",
            "Change what the chefs hold and what is in the pot, and watch which facts light up.",
            "What did it choose in the scene that this step began with?",
            doing, _other_skills(decision.skill),
            "The chosen skill is the lit row of the score breakdown.",
        ),
        Step(
            "A verifier rules out the impossible", "intervene", {**COOKING, "me": "onion", "you": "nothing"},
            "Before any score counts, a verifier strikes out the skills that cannot be done now, and says "
            "why. It has no opinion on what is wise: that is for the two models.",
            "Read the reasons in the score breakdown. Then empty the pot, and see which skill comes back.",
            "The pot is cooking. Why can the agent not put its onion in?",
            "No pot has room", ("The causal score is too low", "The language model forbids it"),
            "That is a rule of the kitchen, so no score can overrule it.",
        ),
        Step(
            "Two opinions, one mix", "intervene", COOKING,
            "A language model reads one sentence about the kitchen and scores each skill by common sense. A "
            "causal model, learned from play, scores them from the facts. The agent takes the best of "
            "γ × LLM + (1 − γ) × causal.",
            "Slide γ from one end to the other. Look for a scene in which the two models disagree.",
            "At γ 0.5, a skill has 0.2 from the LLM and 0.8 from the causal model. What is its mixed score?",
            "0.5", ("0.16", "0.8", "1.0"),
            "Half of each: 0.1 + 0.4.",
        ),
        Step(
            "Every score has its causes", "intervene", COOKING,
            "Under the breakdown, the chosen skill's causal score is split into a base rate and a share "
            "for each cause. They add up exactly, and the agent's sentence quotes the largest. A fact that "
            "is false can have a share too.",
            "Point at a share to light its fact in the kitchen. Click another skill to see its causes.",
            f"What adds the most to the score of {doing}?",
            clauses[0], tuple(dict.fromkeys(clauses))[1:3],
            f"Its share is {chosen.shares.get(causes[0], 0):+.2f}.",
        ),
        Step(
            "Change its mind", "intervene", COOKING,
            "If those facts really are its reasons, changing one should change the choice. Flipping a fact "
            "tells the causal model something new and leaves the other facts as they were.",
            f"Guess first, then flip {_chip(pivot)}. Then flip a fact that has no dot.",
            "What does the agent choose after that one flip?",
            _skill(asked["pivots"][pivot]), _other_skills(asked["pivots"][pivot], decision.skill),
            "The explanation on screen is the computation that chose the move, so it can be tested.",
        ),
        Step(
            "All of its habits at once", "explore", {"model": AGENT.name, "threshold": 0.1},
            "One decision uses a few edges. The matrix and the graph show them all: blue makes a skill "
            "likelier and orange less likely. They are the habits of the chef that taught it, not laws of "
            "the kitchen.",
            "Raise the threshold until one edge is left. Afterwards, play a game from the lobby and watch "
            "this matrix light up.",
            "Which skill does the strongest edge lead to?",
            _skill(edge["effect"]), _other_skills(edge["effect"]),
            f"{_fact(edge['cause'])} changes its probability by {edge['strength']:+.2f}.",
        ),
    ]  # fmt: skip


def confounding(agent: Report, people: Report) -> list[Step]:
    case = max(agent["confounded"], key=lambda case: _clarity(agent, case))
    fact, skill, via = case["fact"], case["skill"], case["via"] or agent["parents"][case["skill"]][0]
    cell, strength = _cell(agent, fact, skill), _cell(agent, fact, skill, "strength")
    seen, unseen = cell["with"]["seeing"], cell["without"]["seeing"]
    picked = {"model": AGENT.name, "fact": fact, "skill": skill}
    bystanders = [other for other in agent["facts"] if other not in (fact, *agent["parents"][skill])]
    real = _cell(agent, via, skill, "strength")
    moment, moved = _experiment(fact, via, skill)
    flips = [_fact(fact), _fact(via), "Both move it as much"]
    answer = flips.pop(2 if moved[0] == moved[1] else moved.index(max(moved)))
    edge = _direct(agent)[0]
    cause, effect = edge["cause"], edge["effect"]
    steps = [
        Step(
            "A tempting correlation", "explore", picked,
            f"In the agent's training games, when {_fact(fact)} held, the next skill was {_skill(skill)} "
            f"{seen:.0%} of the time. When it did not, {unseen:.0%}. That is seeing: P(skill | fact).",
            "Find those counts under Evidence, and point at the example moments to watch them.",
            "From these counts alone, what do you know?",
            "The fact predicts the skill", ("The fact causes the skill", "The skill causes the fact"),
            "Counts show that two things go together. They do not show why.",
        ),
        Step(
            "Doing is another question", "explore", picked,
            "Now take every situation in the data, set that one fact by hand, leave the rest alone, and "
            "ask the model. That is doing: P(skill | do(fact)). The gap between true and false is the "
            "edge's strength.",
            "Compare the Seeing bars with the Doing bars. Then click a thick edge, and compare again.",
            f"Seeing {_fact(fact)} goes with a change of {cell['association']:+.2f}. What does setting it "
            "change?",
            f"{strength:+.2f}", (f"{cell['association']:+.2f}", f"{-cell['association']:+.2f}"),
            "The correlation is real, but this fact is not what the chef acts on.",
        ),
        Step(
            "Find the real cause", "explore", picked,
            "When a fact predicts a skill without causing it, look for a confounder: something that goes "
            "with the fact and does cause the skill. Once the learner knows that, the first fact tells it "
            "nothing more.",
            f"Point at {_skill(skill)} in the graph to see its causes, and click each one.",
            f"Which of these is a cause of {_skill(skill)}?",
            _fact(via), tuple(_fact(other) for other in bystanders[len(bystanders) // 2 :: 4][:2]),
            f"Setting it changes the skill's probability by {real:+.2f}, and it goes with {_fact(fact)}.",
        ),
        Step(
            "Run the experiment", "intervene", {"model": AGENT.name, **moment},
            f"Here is a moment when {_fact(fact)} held. An experiment changes one thing and keeps the rest, "
            "which is what breaks the tie between a fact and its confounder.",
            f"Flip {_chip(fact)} and watch the causal score of {_skill(skill)}. Undo it, and flip "
            f"{_chip(via)}.",
            "Which flip moves that score more?",
            answer, tuple(flips),
            f"They move it by {moved[0]:.2f} and {moved[1]:.2f}. Set by hand, only a cause moves its effect.",
        ),
        Step(
            "Cut an edge", "intervene",
            {"model": AGENT.name, **_example(cause, effect), "effect": effect},
            "You can also intervene on the mechanism. Cutting an edge makes a skill blind to a fact. "
            "Whether that matters to the score is a causal question too, and paired matches answer it.",
            f"Under “Cut or scale an edge”, cut {_fact(edge['cause'])}, save the model, and measure what it "
            "costs.",
            "Why does each pair of matches share its partner, seat and seed?",
            "So that only the model differs", ("To make the matches faster", "To raise the scores"),
            "It is a controlled experiment: nothing else can explain a difference.",
        ),
    ]  # fmt: skip
    for pair in people["twins"][:1]:
        first, second = pair["first"], pair["second"]
        led = next((edge["effect"] for edge in people["edges"] if edge["cause"] == first), skill)
        steps.append(Step(
            "When the data cannot say", "explore", {"model": PEOPLE.name, "fact": first, "skill": led},
            f"This model is of real people. In their games, {_fact(first)} and {_fact(second)} all but never "
            "came apart. Such twins are marked ≈: the learner gives the edge to one, but it could be either.",
            "Find the ≈ marks, and read “What the data cannot tell” at the foot of the page.",
            "What would tell twins apart?",
            "Situations with one and not the other", ("More of the same games", "A larger network"),
            "No method can separate two facts that never differ. An experiment makes them differ.",
        ))  # fmt: skip
    return steps


def shaping(people: Report, expert: Report) -> list[Step]:
    order = {"source": "model", "model": PEOPLE.name}
    change = difference(EXPERT.load(), PEOPLE.load()).edges[0]
    weakest = _direct(people)[-1]
    return [
        Step(
            "Too little data", "learn", {**order, "rows": 100},
            "The learner starts with every edge possible and keeps those that earn their place. Here it "
            "gets only the first 100 decisions of the recorded human games.",
            "Press Learn. See how many cells stay half-shaded, neither ruled in nor ruled out.",
            "With so few decisions, what does a missing edge mean?",
            "Too little evidence either way", ("The fact has no effect", "The chefs made a mistake"),
            f"Under {ENOUGH_ROWS} decisions, the lab says so beside the graph.",
        ),
        Step(
            "More data", "learn", {**order, "rows": ""},
            f"Now give it all {people['rows']:,} decisions. The loss is how surprised the model is by what "
            "people did. It falls, but not to zero: in the same situation, people do not always do the "
            "same thing.",
            "Press Learn. Then try 500 and 2,000 decisions, and see which edges come first.",
            "Which edges need the most data?",
            "Weak ones, and those of rare skills", ("The strongest ones", "All need the same"),
            "An edge must explain enough decisions to pay for itself.",
        ),
        Step(
            "The price of an edge", "learn", {**order, "rows": 2000, "sparsity": 10},
            "Sparsity is what the learner charges for each edge. It is your assumption, not the data's: "
            "the same games give another graph at another price.",
            "Learn at × 10, and then at × 0.1.",
            "What is the risk of a very low price?",
            "Edges that are only chance", ("Missing the strong edges", "There is none"),
            "A cheap edge can pay for itself by fitting noise.",
        ),
        Step(
            "Would it come out the same again?", "explore",
            {"model": PEOPLE.name, "fact": weakest["cause"], "skill": weakest["effect"], "threshold": 0},
            "Other games would have given a slightly different graph. To see how different, the lab learns "
            "again from random halves of the data, and counts how often each edge comes back.",
            "This is the weakest edge. Read “How sure?” for it, and then for the thickest.",
            "An edge is kept in 25% of the resamples. How should you report it?",
            "As doubtful", ("As certain, since it is in the graph", "As a negative effect"),
            "Most halves of the same data do not support it.",
        ),
        Step(
            "Who played matters", "compare", {"a": EXPERT.name, "b": PEOPLE.name},
            f"A is learned from {expert['rows']:,} decisions of the scripted expert, and B from people, in "
            "the same kitchen with the same facts. A graph of behaviour describes those who played.",
            "Switch between A, B and B − A. Afterwards, play a game and learn a graph of yourself.",
            f"They differ most on {_fact(change.cause)} → {_skill(change.effect)}. For whom is that "
            "strength higher?",
            *(("People", ("The expert",)) if change.change > 0 else ("The expert", ("People",))),
            f"B − A is {change.change:+.2f}. Neither graph is wrong: they are of different chefs.",
        ),
    ]  # fmt: skip


def _ask(query: dict[str, Any]) -> dict[str, Any]:
    return intervene(AGENT, QueryDict(urlencode(query)))


def _example(fact: str, skill: str) -> dict[str, int]:
    found = [moment["id"] for moment in examples_of(AGENT.name, fact, skill)]
    return {"example": found[0]} if found else {}


def _experiment(fact: str, via: str, skill: str) -> tuple[dict[str, int], list[float]]:
    """An example moment, and how far flipping each of the two facts moves the skill's score in it."""
    model, moment = AGENT.load(), _example(fact, skill)
    held = _ask(moment)["after"].facts
    before = model.scores(held)[skill]
    return moment, [abs(model.scores(flip(model.table, held, one))[skill] - before) for one in (fact, via)]


def _clarity(report: Report, case: dict[str, Any]) -> tuple[bool, bool, float]:
    """Best is a fact with no effect and a known confounder, and that does not just echo the last skill."""
    fact, skill = case["fact"], case["skill"]
    idle = _cell(report, fact, skill, "strength") == 0
    return idle and bool(case["via"]), fact not in SKILL_WORDS, _cell(report, fact, skill)["association"]


def _cell(report: Report, fact: str, skill: str, matrix: str = "cells") -> Any:
    return report[matrix][report["skills"].index(skill)][report["facts"].index(fact)]


def _direct(report: Report) -> list[dict[str, Any]]:
    return [edge for edge in report["edges"] if not edge["through"]]


def _fact(name: str, holds: bool = True) -> str:
    return f"“{KNOWN_FACTS[name].words if holds else KNOWN_FACTS[name].unless}”"


def _chip(name: str) -> str:
    return f"“{KNOWN_FACTS[name].short}” under {KNOWN_FACTS[name].topic}"


def _skill(name: str) -> str:
    return f"“{SKILL_WORDS[name].lower()}”"


def _other_skills(right: str, *first: str) -> tuple[str, ...]:
    usual = dict.fromkeys([*first, "pickup_onion", "pickup_dish", "wait", "deliver_soup"])
    return tuple(_skill(skill) for skill in usual if skill != right)[:2]
