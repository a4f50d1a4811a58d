"""The expected steps to a goal, past a partner who may or may not take its next step.

It is a small Markov decision process. A stage is the partner's position along its forecast; at each
step it tries to advance with some chance, and if we collide nobody moves. The stages are solved from
the last to the first, and cached, so a partner who keeps to the forecast costs nothing more.
"""

from functools import lru_cache
from typing import NamedTuple

from planner.control.floor import FAR, Floor, Spots
from planner.control.forecast import Stages

EFFORT = 0.02  # of two equally quick plans, take the one with fewer moves
UNTANGLING = 3  # steps lost even when the partner does give way
STAY = 4  # after the four directions


class Errand(NamedTuple):
    floor: Floor
    spots: Spots  # where it ends
    onward: Spots  # where the next one is likely to end
    window: tuple[int, ...]  # the places where the partner is reckoned with
    gives_way: float  # the chance that the partner backs off, each time that I block it
    delay: float  # the cost of holding it up for a step, against 1 for a step of my own


class Values(NamedTuple):
    places: dict[int, float]
    spots: dict[int, float]


@lru_cache(maxsize=40_000)
def values(errand: Errand, stages: Stages) -> Values:
    """The expected cost of this errand and the next from each place, with the partner at the first stage."""
    floor, spots = errand.floor, errand.spots
    ends = dict.fromkeys(spots, 0.0)
    if errand.onward:
        after = values(errand._replace(spots=errand.onward, onward=()), stages)
        field = floor.field(errand.onward)
        ends = {spot: 1 + after.places.get(spot >> 2, field[spot]) for spot in spots}
    if not stages:
        field, least = floor.field(spots), min(ends.values())
        rim = sorted({pose >> 2 for place in errand.window for pose in floor.moves[place]} | {*errand.window})
        walk = {place: max(field[4 * place : 4 * place + 4]) for place in rim}
        return Values({p: walk[p] * (1 + EFFORT) + least for p in sorted(rim, key=walk.__getitem__)}, ends)
    free = values(errand, ())
    inside = [place for place in free.places if place in errand.window and place != stages[0][0]]
    found = Values(free.places | dict.fromkeys(errand.window, float(FAR)), ends)
    later = values(errand, stages[1:])
    for _ in range(len(inside)):
        settled = True
        for place in inside:
            best = min(_costs(errand, stages, place, found, later, free))
            settled &= best > found.places[place] - 0.05
            found.places[place] = best
        if settled:
            break
    return found


def key_costs(errand: Errand, stages: Stages, place: int) -> list[float]:
    """The expected cost of pressing each direction, and of staying, and then doing one's best."""
    now = values(errand, stages)
    return _costs(errand, stages, place, now, values(errand, stages[1:]), values(errand, ()))


def _costs(
    errand: Errand, stages: Stages, here: int, now: Values, later: Values, free: Values
) -> list[float]:
    theirs, chance = stages[0]
    next_theirs = stages[1][0] if len(stages) > 1 else theirs
    bump = errand.delay + errand.gives_way * (free.places[here] + UNTANGLING)
    if next_theirs == here:
        staying = (1 + chance * bump) / (chance * errand.gives_way)
    else:
        staying = 1 / chance + later.places[here]
    costs = []
    for pose in errand.floor.moves[here]:
        there = pose >> 2
        if there == here and pose not in now.spots:
            costs.append(staying + 2 * EFFORT)
            continue
        if there not in errand.window and free.places[there] > free.places[here]:
            costs.append(FAR)  # beyond the window every way looks clear
            continue
        # `again` is the chance that nothing changes, so that the same choice comes again.
        if there == theirs:
            cost, again = 1 + EFFORT, 1 - chance
        else:
            reached = now.spots[pose] if pose in now.spots else now.places[there]
            cost, again = 1 + EFFORT + (1 - chance) * reached, 0.0
        if there == theirs == next_theirs:
            cost += chance * later.places[here]
        elif there == next_theirs or (there == theirs and next_theirs == here):
            cost += chance * bump
            again += chance * (1 - errand.gives_way)
        else:
            cost += chance * (later.spots[pose] if pose in later.spots else later.places[there])
        costs.append(cost / (1 - again))
    return [*costs, staying]
