"""The places where each skill could be finished, and what speaks for each."""

from planner.control.floor import DESTINATION, FAR, SOURCE, Field, Spots
from planner.control.forecast import Forecast
from planner.control.search import Target
from planner.control.view import View
from planner.kitchen.layout import DISHES, ONIONS, POT, SERVING
from planner.kitchen.state import Cell, Item

MOST = 3  # targets handed to the search
FULLER = 4  # steps worth walking for each onion already in a pot
TAKEN = 12  # the cost of a place that the partner will get to first
LAST_RESORT = 60


def targets_of(view: View, skill: str) -> list[Target]:
    """The best few, as the crow walks. Empty for `wait`, which has no end."""
    match skill.split("_"):
        case ["pickup", "onion" | "dish" | "soup" as item]:
            found = _pickups(view, item)  # type: ignore[arg-type]
        case ["place", *_] if view.me.held:
            found = _drops(view, view.me.held)
        case ["put", *_]:
            onward = _onward(view, view.sources("onion"))
            found = [
                _target(
                    view,
                    spot,
                    onward,
                    0,
                    TAKEN * (pot == view.your_pot) - FULLER * view.state.pots[pot].onions,
                )
                for pot in view.open
                for spot in view.side.spots[pot]
            ]
        case ["fill", *_]:
            onward = _onward(view, view.side.stations[SERVING])
            found = [
                _target(view, spot, onward, view.cook_time(pot), TAKEN * (pot == view.your_soup))
                for pot in view.soups
                for spot in view.side.spots[pot]
            ]
        case ["deliver", _]:
            onward = _onward(view, view.side.stations[ONIONS])
            found = [_target(view, spot, onward) for spot in view.side.stations[SERVING]]
        case _:
            found = []
    return sorted(found, key=lambda target: target.estimate(view.pose))[:MOST]


def _target(view: View, spot: int, onward: Field, ready: int = 0, cost: float = 0.0) -> Target:
    return Target(spot, view.field((spot,)), onward, ready, cost)


def _onward(view: View, spots: Spots) -> Field:
    for field in (view.field(spots), view.field(view.side.facing(view.floor.hatches))):
        if field[view.pose] < FAR:
            return field
    return [0] * len(view.floor.ahead)


def _pickups(view: View, item: Item) -> list[Target]:
    pots = {"onion": view.my_pots, "dish": view.my_soups, "soup": []}[item]
    onward = _onward(view, view.side.facing(pots) or view.side.stations[DESTINATION[item]])
    found = [_target(view, spot, onward) for spot in view.side.stations.get(SOURCE.get(item, ""), ())]
    goal, floor = view.partner.goal, view.floor
    for cell in view.lying[item]:
        cost = 0.0
        if cell in floor.hatches and view.depends(item):
            # It was passed to the partner: take it back only to make room.
            cost = LAST_RESORT if view.free_hatches else -LAST_RESORT - view.partner.lain.get(cell, 0)
        elif cell in floor.hatches:
            cost = -min(view.partner.lain.get(cell, 0), 1)
        elif goal and floor.ahead[goal.spot] == cell and view.heading(goal.skill):
            yours = view.partner.eta(floor.field((goal.spot,))[view.partner.pose], None)
            cost = TAKEN * (yours <= view.field(view.side.spots[cell])[view.pose])
        passed = item == "onion" and not set(view.side.spots[cell]).isdisjoint(floor.shortcuts(view.home))
        found += [_target(view, spot, onward, 0, cost + 5 * passed) for spot in view.side.spots[cell]]
    return found


def _drops(view: View, item: Item) -> list[Target]:
    floor, side = view.floor, view.side
    passing = view.depends(item) and (item == "soup" or view.shortfall(item) > 0)
    if passing and view.free_hatches:
        onward = _onward(view, side.stations[ONIONS])
        there = floor.field(view.yours.stations[DESTINATION[item]])
        return [
            _target(view, spot, onward, 0, _welcome(view, item, cell, there))
            for cell in view.free_hatches
            for spot in side.spots[cell]
        ]
    if item == "onion" and view.at_shortcut and not view.my_soups[:0]:
        onward, there = _onward(view, side.stations[ONIONS]), floor.field(side.stations[POT])
        spots = [spot for spot in view.shortcuts if spot >> 2 in side.places]
        return [
            _target(view, spot, onward, 0, min(there[s] for s in view.home.spots[floor.ahead[spot]]))
            for spot in spots
        ]
    onward = _onward(view, side.stations[DISHES if item == "onion" else ONIONS])
    there = floor.field(view.home.stations[DESTINATION[item]])
    near = view.field(tuple(range(view.pose & ~3, (view.pose & ~3) + 4)))
    found = []
    for cell in sorted(view.free_counters, key=lambda c: (c in floor.hatches, near[side.spots[c][0]]))[:10]:
        cost = min(there[spot] for spot in side.spots[cell]) % FAR + LAST_RESORT * (cell in floor.hatches)
        found += [_target(view, spot, onward, 0, cost) for spot in side.spots[cell]]
    return found


def _welcome(view: View, item: Item, hatch: Cell, there: Field) -> float:
    """The partner's walk from a hatch, and how long it has left such items lying there."""
    return min(there[spot] for spot in view.yours.spots[hatch]) + view.partner.delay.get((item, hatch), 4.0)


def waiting_place(view: View, near: Spots, ahead: Forecast) -> Target:
    """The pose nearest to these spots that is out of the partner's way."""
    floor = view.floor
    theirs = view.partner.pose >> 2
    here = floor.field(tuple(range(view.pose & ~3, (view.pose & ~3) + 4)), theirs)
    there = floor.field(near)
    needs = frozenset() if floor.split else ahead.needs

    def cost(pose: int) -> float:
        return there[pose] % FAR + 0.3 * here[pose] + 30 * (pose >> 2 in needs) + 0.2 * (pose != view.pose)

    poses = [pose for place in view.side.places for pose in floor.moves[place] if here[pose] < FAR]
    spot = min((view.pose, *sorted(poses)), key=cost)
    return Target(spot, view.field((spot,)), [0] * len(here), ready=6)


def next_stop(view: View) -> Spots:
    """Where a waiting chef is likely to be needed."""
    held, side = view.me.held, view.side
    if held is None:
        return side.stations[ONIONS] or side.facing(view.floor.hatches)
    if held == "onion" and view.soups:
        return side.spots[view.soups[0]]
    return side.stations[DESTINATION[held]] or side.facing(view.floor.hatches)
