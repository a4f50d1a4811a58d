"""The situation that an intervention starts from: set up by hand, an example, or a moment of a match."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from django.http import QueryDict

from causal.errors import InputError
from planner.chefs.causalplan import GAMMA
from planner.kitchen.layout import COUNTER, Kitchen
from planner.kitchen.state import COOK_TICKS, POT_SIZE, Item, Pot, State
from planner.labelling import Observer, situation
from planner.match import MAX_STEPS, replay
from webapp.lab.moments import state_of
from webapp.lab.report import stored_moments
from webapp.rooms.models import StoredMatch
from webapp.rooms.records import stored_parts

ITEMS: dict[str, Item | None] = {"nothing": None, "onion": "onion", "dish": "dish", "soup": "soup"}
POTS = {
    **{str(onions): Pot(onions) for onions in range(POT_SIZE)},
    "cooking": Pot(POT_SIZE, COOK_TICKS // 2),
    "ready": Pot(POT_SIZE, COOK_TICKS),
}
WATCHED_STEPS = 80  # enough to know the last skill and where the partner is going


@dataclass(frozen=True)
class Scene:
    kitchen: Kitchen
    state: State
    seat: int
    facts: tuple[str, ...]
    faults: dict[str, str]
    gamma: float = GAMMA
    played: str | None = None  # the skill that really followed

    def controls(self) -> dict[str, Any]:
        """The values of the page's fields that describe it."""
        me, you = (self.state.bodies[seat].held or "nothing" for seat in (self.seat, 1 - self.seat))
        pots = [
            "ready" if pot.ready else "cooking" if pot.cooking else str(pot.onions)
            for pot in self.state.pots.values()
        ]
        return {
            "me": me,
            "you": you,
            "pots": pots,
            "counter": next(iter(self.state.counters.values()), "nothing"),
        }


def number(query: QueryDict, name: str, default: float, high: float) -> float:
    try:
        value = float(query.get(name) or default)
    except ValueError:
        value = -1
    if not 0 <= value <= high:
        raise InputError(f"The link's {name} must be a number from 0 to {high:g}.")
    return value


def linked_match(query: QueryDict) -> StoredMatch | None:
    if not (token := query.get("match")):
        return None
    if token.isalnum() and (match := StoredMatch.objects.filter(token=token).first()):
        return match
    raise InputError("That match does not exist, or has been deleted. Set up a situation instead.")


def example(query: QueryDict, model: str) -> dict[str, Any] | None:
    if not query.get("example"):
        return None
    moments = {str(index): moment for index, moment in enumerate(stored_moments(model))}
    if (moment := moments.get(query.get("example", ""))) is None:
        raise InputError("This model has no such example. Open one from its evidence.")
    return moment


def scene_of(query: QueryDict, kitchen: Kitchen, model: str) -> Scene:
    seat, moment = int(number(query, "seat", 0, 1)), example(query, model)
    if match := linked_match(query):
        scene = _of_match(match.token, min(int(number(query, "step", 0, MAX_STEPS)), match.step), seat)
    elif moment and "frames" in moment:
        scene = fresh(kitchen, state_of(moment["frames"][0]), moment["seat"])
        scene = replace(scene, facts=tuple(moment["facts"]), played=moment["skill"])
    else:
        scene = fresh(kitchen, kitchen.start, seat)
    state = _arranged(scene, query)
    return (
        scene if state == scene.state else replace(fresh(scene.kitchen, state, scene.seat), gamma=scene.gamma)
    )


def fresh(kitchen: Kitchen, state: State, seat: int) -> Scene:
    """With no past: no last skill, and no guess about the partner."""
    moment = situation(kitchen, state, seat)
    return Scene(kitchen, state, seat, moment.facts, moment.faults)


def holding(state: State, seat: int, item: Item | None) -> State:
    first, second = (body._replace(held=item) if at == seat else body for at, body in enumerate(state.bodies))
    return state._replace(bodies=(first, second))


def _arranged(scene: Scene, query: QueryDict) -> State:
    def chosen(name: str, choices: dict[str, Any]) -> Any:
        if (value := query.get(name)) not in choices:
            raise InputError(f"The link's {name} must be one of: {', '.join(choices)}.")
        return choices[str(value)]

    state = scene.state
    for name, seat in ("me", scene.seat), ("you", 1 - scene.seat):
        if name in query:
            state = holding(state, seat, chosen(name, ITEMS))
    pots = {
        cell: chosen(f"pot{index}", POTS) if f"pot{index}" in query else pot
        for index, (cell, pot) in enumerate(state.pots.items())
    }
    if "counter" not in query:
        return state._replace(pots=pots)
    mine, yours = (scene.kitchen.within_reach[seat] for seat in (scene.seat, 1 - scene.seat))
    near = [cell for cell in scene.kitchen.cells(COUNTER) if cell in mine]
    item, spots = chosen("counter", ITEMS), sorted(near, key=lambda cell: cell not in yours)[:1]
    return state._replace(pots=pots, counters=dict.fromkeys(spots, item) if item else {})


@lru_cache(maxsize=128)
def _of_match(token: str, step: int, seat: int) -> Scene:
    """An agent's last decision with the facts that it recorded; for another chef, the step itself."""
    match = StoredMatch.objects.get(token=token)
    parts = stored_parts(match)
    made = [
        decision for decision in parts["decisions"] if decision["seat"] == seat and decision["step"] <= step
    ]
    last = made[-1] if made and not made[-1]["note"] else None  # the papers' agents have other facts
    states = list(replay(match.kitchen, parts["actions"][: last["step"] if last else step]))
    if last:
        faults = {one["skill"]: one["fault"] for one in last["candidates"] if not one["valid"]}
        return Scene(
            match.kitchen, states[-1], seat, tuple(last["facts"]), faults, last["gamma"], last["skill"]
        )
    observer = Observer(match.kitchen, seat, match.steps)
    moment = [observer.see(state) for state in states[-WATCHED_STEPS:]][-1]
    return Scene(match.kitchen, states[-1], seat, moment.facts, moment.faults)
