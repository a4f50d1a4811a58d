"""One decision before and after facts are flipped or edges changed, by the code that plays."""

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import lru_cache, reduce
from typing import Any

from django.conf import settings
from django.http import QueryDict

from causal.errors import InputError
from causal.intervene import flip
from causal.model import Model
from causal.table import MAX_FACTS
from planner.choice import decide
from planner.decision import Candidate, Decision, Question
from planner.explain import why
from planner.llm.prompt import describe
from planner.paper.facts import HANDS
from webapp.lab.editing import Edit, edited, read_edits
from webapp.lab.report import drives_the_agent
from webapp.lab.scenes import ITEMS, Scene, example, fresh, holding, number, scene_of
from webapp.lab.shelf import Entry
from webapp.rooms.waiting import shared_models
from webapp.rooms.wire import frame
from webapp.work.app import send
from webapp.work.health import llm_status

PIVOTS = 60  # facts: a wider table is not searched for the flips that would change the decision
Decide = Callable[[Model, frozenset[str]], Decision]


def intervene(entry: Entry, query: QueryDict) -> dict[str, Any]:
    model, flips = entry.load(), query.getlist("flip")
    if len(flips) > MAX_FACTS:
        raise InputError("That link flips too many facts. Start again.")
    changed = _edited(model, tuple(read_edits(model, query.getlist("edit"))))
    scene = scene_of(query, entry.kitchen, entry.name) if entry.kitchen and drives_the_agent(model) else None
    if scene:
        scene = replace(scene, gamma=number(query, "gamma", scene.gamma, 1))
        start, choose = frozenset(scene.facts), _in_kitchen(scene)
    else:
        moment = example(query, entry.name)
        start, choose = frozenset(moment["facts"]) if moment else model.table.holding(0), _in_table
    facts = reduce(lambda held, fact: flip(model.table, held, fact), flips, start)
    before, after = choose(model, start), choose(changed, facts)
    others = {fact: choose(changed, flip(model.table, facts, fact)).skill for fact in model.facts[:PIVOTS]}
    result: dict[str, Any] = {
        "before": before,
        "after": after,
        "pivots": {fact: skill for fact, skill in others.items() if skill != after.skill},
    }
    if not scene:
        return result
    shown = _with_hands(scene, facts)
    return result | {
        "why": why(after),
        "rows": scene.kitchen.rows,
        "frame": frame(shown.state, 0, ()),
        "controls": scene.controls(),
        "played": scene.played,
        "scoring": _ask_for_scores([before, after]),
    }


@lru_cache(maxsize=16)
def _edited(model: Model, edits: tuple[Edit, ...]) -> Model:
    return edited(model, edits)


def _in_kitchen(scene: Scene) -> Decide:
    def choose(model: Model, facts: frozenset[str]) -> Decision:
        shown = _with_hands(scene, facts)
        prompt = describe(scene.kitchen, shown.state, scene.seat)
        question = Question(
            scene.state.step,
            scene.seat,
            tuple(sorted(facts)),
            shown.faults,
            prompt,
            scene.gamma,
            "",
            settings.LLM,
        )
        if prompt not in scores:
            scores[prompt] = shared_models().cached_scores(settings.LLM, prompt)
        return decide(question, model, scores[prompt])

    scores: dict[str, Any] = {}
    return choose


def _with_hands(scene: Scene, facts: Collection[str]) -> Scene:
    """What a chef holds decides what it can do, so those flips reach the verifier and the prompt too."""
    state = scene.state
    for who, seat in ("1", scene.seat), ("2", 1 - scene.seat):
        for item in ITEMS.values():
            if HANDS[item] + who in facts:
                state = holding(state, seat, item)
    return scene if state == scene.state else fresh(scene.kitchen, state, scene.seat)


def _in_table(model: Model, facts: frozenset[str]) -> Decision:
    """With no kitchen there is no verifier and no language model: the best causal score wins."""
    explained = {action: model.explain(facts, action) for action in model.actions}
    candidates = tuple(
        Candidate(action, True, p_causal=found.p, base=found.base, shares=found.shares)
        for action, found in explained.items()
    )
    best = max(explained, key=lambda action: explained[action].p)
    return Decision(0, 0, best, "backup", 0, "", tuple(sorted(facts)), candidates, "no_llm")


def _ask_for_scores(decisions: list[Decision]) -> bool:
    """Whether the language model is about to score a situation that it has not seen."""
    prompts = list({decision.prompt for decision in decisions if decision.backup})
    if not prompts or llm_status()["state"] != "ready":
        return False
    return send("score", settings.LLM, prompts, None, queue="llm", expires=10)
