"""Where the partner is going, by which way, and how surely it takes each step."""

from bisect import bisect
from typing import NamedTuple

from planner.control.floor import FAR
from planner.control.partner import Partner
from planner.kitchen.state import State

HORIZON = 10
AFTER = 6  # steps of its next errand
HABIT = 0.7  # what one earlier trip along a way counts for, against the shortest way's 1
# Chances are rounded to a few levels, so that solved look-aheads can be reused.
LEVELS = (0.08, 0.17, 0.33, 0.55, 0.88)
BETWEEN = (0.12, 0.24, 0.43, 0.7)

Stages = tuple[tuple[int, float], ...]  # each a place, and the chance a step of moving on to the next


class Forecast(NamedTuple):
    stages: Stages
    needs: frozenset[int]  # the places on its way, however long it takes


def forecast(partner: Partner, state: State) -> Forecast:
    """It walks to the goal as it has before, at its own pace, and on to the next station."""
    here, goal = partner.pose >> 2, partner.goal
    if goal is None:
        return Forecast(((here, LEVELS[0]),), frozenset())
    first, second = _walk(partner, partner.pose, goal.spot), []
    if spots := partner.next_spots(goal.skill):
        end = min(spots, key=lambda spot: partner.floor.field((spot,))[goal.spot])
        second = _walk(partner, goal.spot, end)
    pace = partner.pace.speed[state.bodies[partner.seat].held]
    places = [here, *first, goal.spot >> 2, *second[:AFTER]]
    chances = [partner.pace.promptness, *[pace] * (len(places) - 1)]
    if (wait := partner.wait_at(state, goal) - len(first)) > 1:
        chances[len(first)] = min(1 / wait, pace)
    while len(places) > HORIZON:
        del places[-3:]  # counted from the end, so that the next steps' stages are a tail of these
    stages = tuple([(p, LEVELS[bisect(BETWEEN, c)]) for p, c in zip(places, chances, strict=False)])
    return Forecast(stages, frozenset((*first, goal.spot >> 2, *second[:3])))


def _walk(partner: Partner, pose: int, spot: int) -> list[int]:
    floor = partner.floor
    field = floor.field((spot,))
    places: list[int] = []
    behind = floor.moves[pose >> 2][(pose & 3) ^ 1] >> 2
    while 0 < field[pose] < FAR and len(places) < 3 * HORIZON:
        here, best, most = pose >> 2, pose, -1.0
        habits = partner.turns.get((spot, here))
        for onward in floor.moves[here]:
            liking = (field[onward] < field[pose]) * (0.9 if onward >> 2 == behind else 1.0)
            if habits and onward >> 2 not in places and here != spot >> 2:
                liking += HABIT * habits[onward]
            if liking > most:
                best, most = onward, liking
        pose, behind = best, here
        places.append(pose >> 2)
    return places
