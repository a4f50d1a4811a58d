"""Where the partner will be over the next steps."""

from typing import NamedTuple

from planner.control.floor import FAR
from planner.control.partner import Partner
from planner.kitchen.state import State

HORIZON = 14
HABIT = 0.7  # what one earlier trip along a way counts for, against the shortest way's 1


class Forecast(NamedTuple):
    places: list[int]  # one a step, from now
    needs: frozenset[int]  # the places on its way, however long it takes


def forecast(partner: Partner, state: State) -> Forecast:
    """It walks to its likeliest goal as it has before, at its own pace, and on to the next station."""
    here = partner.pose >> 2
    if partner.goal is None:
        return Forecast([here] * HORIZON, frozenset())
    first = _walk(partner, partner.pose, partner.goal.spot)
    second: list[int] = []
    if spots := partner.next_spots(partner.goal.skill):
        end = min(spots, key=lambda spot: partner.floor.field((spot,))[partner.goal.spot])  # type: ignore[union-attr]
        second = _walk(partner, partner.goal.spot, end)
    pace = 1 / max(partner.briskness, 0.3)
    places = [here] * (1 + max(partner.still - 1, 0))
    clock = len(places) - 0.5
    there = partner.goal.spot >> 2
    for leg, pause in ((first, 0), ([there, *second, *second[-1:]], partner.wait_at(state, partner.goal))):
        clock = max(clock, pause)
        for place in leg:
            clock += pace
            places += [places[-1]] * (int(clock) - len(places))
            places.append(place)
    return Forecast(places[:HORIZON], frozenset((*first, there, *second[:3])))


def _walk(partner: Partner, pose: int, spot: int) -> list[int]:
    floor = partner.floor
    field = floor.field((spot,))
    places: list[int] = []
    behind = floor.moves[pose >> 2][(pose & 3) ^ 1] >> 2
    while 0 < field[pose] < FAR and len(places) < 2 * HORIZON:
        here, best, most = pose >> 2, pose, -1.0
        habits = partner.turns.get((spot, here), {})
        for onward in floor.moves[here]:
            liking = (field[onward] < field[pose]) * (0.9 if onward >> 2 == behind else 1.0)
            if onward >> 2 not in places and here != spot >> 2:
                liking += HABIT * habits.get(onward, 0)
            if liking > most:
                best, most = onward, liking
        pose, behind = best, here
        places.append(pose >> 2)
    return places
