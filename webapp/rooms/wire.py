"""What the room page is told, live or in a replay. docs/architecture.md lists the messages."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import orjson

from causal.errors import InputError
from planner.decision import Decision
from planner.explain import why
from planner.kitchen.state import COOK_TICKS, SOUP_POINTS, State
from planner.match import PERSON
from planner.paper.facts import KNOWN_FACTS
from planner.skills import SKILL_WORDS
from planner.tally import Tally
from webapp.rooms.models import StoredMatch
from webapp.rooms.waiting import shared_models

Message = dict[str, Any]
_FACT_WORDS = {
    name: {part: getattr(fact, part) for part in ("words", "unless", "short", "topic", "where")}
    for name, fact in KNOWN_FACTS.items()
}
VOCABULARY = {
    "facts": _FACT_WORDS,
    "skills": SKILL_WORDS,
    "cook_ticks": COOK_TICKS,
    "soup_points": SOUP_POINTS,
}


def encode(message: Message) -> str:
    return orjson.dumps(message, option=orjson.OPT_SERIALIZE_NUMPY).decode()


def frame(state: State, score: int, intents: Sequence[object]) -> Message:
    """A whole moment, so that a slow page can skip frames."""
    return {
        "type": "frame",
        "step": state.step,
        "score": score,
        "bodies": [(*body.cell, body.facing, body.held) for body in state.bodies],
        "pots": [(*cell, *pot) for cell, pot in state.pots.items()],
        "counters": [(*cell, item) for cell, item in state.counters.items()],
        "intents": intents,
    }


def work(step: int, tally: Tally) -> Message:
    seats = [dict(counts) for counts in tally.seats]
    return {"type": "work", "step": step, "seats": seats, "deliveries": list(tally.deliveries)}


def decision(made: Decision, wait_ms: float, row: StoredMatch) -> Message:
    sentence = why(made, you=row.chefs[1 - made.seat] == PERSON)
    return {"type": "decision", "decision": made, "why": sentence, "wait_ms": wait_ms}


def models(names: Sequence[str | None]) -> Message:
    return {"type": "models", "seats": [_matrix_or_none(name) for name in names]}


def _matrix_or_none(name: str | None) -> orjson.Fragment | None:
    try:
        return _matrix(name) if name else None
    except InputError:  # it has been deleted since; the decisions still hold their scores
        return None


@lru_cache(maxsize=64)
def _matrix(name: str) -> orjson.Fragment | None:
    model = shared_models().causal(name)
    if model is None:
        return None
    cells = {"strength": model.strength.round(3).tolist(), "probability": model.probability.round(3).tolist()}
    return orjson.Fragment(encode({"name": name, "facts": model.facts, "skills": model.actions, **cells}))
