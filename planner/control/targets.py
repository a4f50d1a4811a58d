"""The places where each skill could be finished, and what speaks for each."""

import math
from typing import NamedTuple

from planner.control.floor import DESTINATION, FAR, SOURCE, Field, Spots
from planner.control.view import View
from planner.kitchen.layout import DISHES, ONIONS, POT, SERVING
from planner.kitchen.state import Cell, Item

MOST = 3  # targets handed to the look-ahead
FULLER = 6  # steps worth walking for each onion already in a pot
TAKEN = 12  # the cost of a place that the partner will get to first
LAST_RESORT = 60
PASSED = 5  # the cost of using up an onion that has been laid out on a shortcut
RESPONSE = 8  # steps worth walking to wait where a stalled partner gets going again
IMPATIENCE = 0.2  # and how much that grows with each step of the stall
GIVE_UP = 60  # steps on one cell after which pacing about for the partner is only a nuisance
IN_THE_WAY = 30


class Target(NamedTuple):
    """One place where a skill could be finished."""

    spot: int
    field: Field  # to the spot
    onward: Spots = ()  # where the chef is likely to go next
    then: int = 0  # the steps from the spot to there
    ready: int = 0  # the steps until it can be used
    cost: float = 0.0  # in steps: how much worse than others it is, apart from the walking

    def estimate(self, pose: int) -> float:
        return max(self.field[pose], self.ready) + 1 + self.then + self.cost


def targets_of(view: View, skill: str) -> list[Target]:
    """The best few, if the partner were not there. Empty for `wait`, which has no end."""
    held, side = view.me.held, view.side
    found: list[Target] = []
    if skill.startswith("pickup") and not held:
        found = [t for item in DESTINATION if skill.endswith(item) for t in _pickups(view, item)]
    elif held and skill == f"place_{held}_on_counter":
        found = _drops(view, held)
    elif skill == "put_onion_in_pot" and held == "onion":
        onward = _onward(view, view.sources("onion"))
        found = [_target(view, s, onward, _pot_cost(view, pot)) for pot in view.open for s in side.spots[pot]]
    elif skill == "fill_dish_with_soup" and held == "dish":
        onward = _onward(view, side.stations[SERVING])
        found = [
            _target(view, spot, onward, TAKEN * (pot == view.your_soup), view.cook_time(pot))
            for pot in view.soups
            for spot in side.spots[pot]
        ]
    elif skill == "deliver_soup" and held == "soup":
        onward = _onward(view, side.stations[ONIONS])
        found = [_target(view, spot, onward) for spot in side.stations[SERVING]]
    return sorted(found, key=lambda target: target.estimate(view.pose))[:MOST]


def _target(view: View, spot: int, onward: Spots, cost: float = 0.0, ready: int = 0) -> Target:
    return Target(spot, view.field((spot,)), onward, view.field(onward)[spot] if onward else 0, ready, cost)


def _onward(view: View, spots: Spots) -> Spots:
    return spots or view.side.facing(view.floor.hatches)


def _pot_cost(view: View, pot: Cell) -> float:
    """Finish the fullest pot first; among equals, take the partner's favourite, or the handiest to serve."""
    partner = view.partner
    serving = min(math.dist(pot, cell) for cell in view.floor.servings)
    liking = min(partner.used[pot], 5) * 0.2 - 0.05 * serving
    return TAKEN * (pot == view.your_pot) - FULLER * view.state.pots[pot].onions - liking


def _pickups(view: View, item: Item) -> list[Target]:
    pots = {"onion": view.my_pots, "dish": view.my_soups, "soup": []}[item]
    onward = _onward(view, view.side.facing(pots) or view.side.stations[DESTINATION[item]])
    found = [_target(view, spot, onward) for spot in view.side.stations.get(SOURCE.get(item, ""), ())]
    partner, floor = view.partner, view.floor
    for cell in view.lying[item]:
        cost = 0.0
        if cell in floor.hatches and view.depends(item):
            # It was passed to the partner: take it back only to try another counter, or to make room.
            unwanted = partner.ignores(cell) or (view.you.held == "soup" and not view.free_hatches)
            cost = -LAST_RESORT - partner.lain.get(cell, 0) if unwanted else LAST_RESORT
        elif cell in floor.hatches and not view.free_hatches:
            cost = -TAKEN
        elif partner.goal and floor.ahead[partner.goal.spot] == cell and view.heading(partner.goal.skill):
            yours = partner.pace.eta(floor.field((partner.goal.spot,))[partner.pose], None)
            cost = TAKEN * (yours <= view.field(view.side.spots[cell])[view.pose])
        # Taking a passed onion back from the near side would undo the shortcut.
        near_side = floor.shortcuts(view.home) if item == "onion" else ()
        cost += PASSED * any(spot in near_side for spot in view.side.spots[cell])
        found += [
            _target(view, s, onward, cost + LAST_RESORT * (s in near_side)) for s in view.side.spots[cell]
        ]
    return found


def _drops(view: View, item: Item) -> list[Target]:
    floor, side = view.floor, view.side
    if view.free_hatches and view.depends(item) and (item == "soup" or _wanted(view, item)):
        there = floor.field(view.yours.stations[DESTINATION[item]])
        return [
            _target(view, spot, (), _welcome(view, item, cell, there))
            for cell in view.free_hatches
            for spot in side.spots.get(cell, ())
        ]
    if item == "onion" and view.at_shortcut:
        there = floor.field(side.stations[POT])
        return [
            _target(view, spot, side.stations[ONIONS], _welcome(view, item, floor.ahead[spot], there, 0.2))
            for spot in view.shortcuts
        ]
    onward = _onward(view, side.stations[DISHES if item == "onion" else ONIONS])
    there = floor.field(view.home.stations[DESTINATION[item]])
    near = view.field(floor.poses(view.pose >> 2))
    found = []
    for cell in sorted(view.free_counters, key=lambda c: (c in floor.hatches, near[side.spots[c][0]]))[:10]:
        cost = min(there[spot] for spot in side.spots[cell]) % FAR + LAST_RESORT * (cell in floor.hatches)
        found += [_target(view, spot, onward, cost) for spot in side.spots[cell]]
    return found


def _wanted(view: View, item: Item) -> bool:
    """Whether the partner is short of the item, and does not need the last free hatch for a soup."""
    soup = view.you.held == "soup" and not view.yours.stations[SERVING]
    return view.shortfall(item) > 0 and len(view.free_hatches) > soup


def _welcome(view: View, item: Item, counter: Cell, there: Field, weight: float = 1.0) -> float:
    """The partner's walk from a counter, and how long it has left such items lying there."""
    taker = view.yours if view.depends(item) and counter in view.floor.hatches else view.home
    spots = taker.spots[counter]
    walk = min(there[spot] for spot in spots) + view.floor.gap(taker.stations[DESTINATION[item]], spots)
    return (0.5 + 4 * weight) * walk + weight * max(view.partner.delay.get((item, counter), 0), 4.0)


def waiting_place(view: View, near: Spots, needs: frozenset[int]) -> Target:
    """A pose near these spots and out of the partner's way. If it stalls, other poses are tried."""
    floor, partner = view.floor, view.partner
    here = floor.field(floor.poses(view.pose >> 2), partner.pose >> 2)
    there = floor.field(near)

    stalled = partner.pace.stalled >= 2 and partner.still < GIVE_UP
    keen = RESPONSE * stalled * (1 + IMPATIENCE * min(partner.pace.stalled, 40))

    courtesy = IN_THE_WAY if partner.still < 4 else IN_THE_WAY / 10  # it may not be coming this way at all

    def cost(pose: int) -> float:
        walking = there[pose] % FAR + 0.3 * here[pose] + 0.2 * (pose != view.pose)
        return (
            walking
            + courtesy * (pose >> 2 in needs)
            - keen * partner.pace.response(view.you.held, partner.pose, pose)
        )

    places = [place for place in sorted(floor.window(view.pose >> 2)) if here[4 * place] < FAR]
    poses = [pose for place in places for pose in floor.moves[place] if here[pose] < FAR]
    spot = min((view.pose, *poses), key=cost)
    return Target(spot, view.field((spot,)))


def next_stop(view: View) -> Spots:
    """Where a waiting chef is likely to be needed."""
    held, side = view.me.held, view.side
    if held == "onion" and view.soups:
        return side.spots[view.soups[0]]
    if held and view.home.stations[DESTINATION[held]]:
        return view.home.stations[DESTINATION[held]]
    if not held and view.home.pots and view.home.stations[ONIONS]:
        return view.home.stations[ONIONS]
    busiest = sorted(view.floor.hatches, key=lambda cell: -view.partner.used[cell])
    return view.home.facing(
        cell for cell in busiest if view.partner.used[cell] == view.partner.used[busiest[0]]
    )
