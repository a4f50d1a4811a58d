"""The expected steps to a goal, past a partner who may or may not take its next step.

It is a small Markov decision process. A stage is the partner's position along its forecast; at each
step it tries to advance with some chance, and if we collide nobody moves. The stages are solved from
the last to the first, and cached, so a partner who keeps to the forecast costs nothing more.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from planner.control.floor import FAR, Floor, Spots
from planner.control.forecast import Stages

EFFORT = 0.02  # of two equally quick plans, take the one with fewer moves
UNTANGLING = 3  # steps lost even when the partner does give way
TOLERANCE = 0.01


class Errand(NamedTuple):
    floor: Floor
    spots: Spots  # where it ends
    onward: Spots  # where the next one is likely to end
    window: frozenset[int]  # the places where the partner is reckoned with
    gives_way: float  # the chance that the partner backs off, each time that I block it
    delay: float  # the cost of holding it up for a step, against 1 for a step of my own


class Outlook:
    """The expected cost of an errand and the next from each place, with the partner at the first stage."""

    __slots__ = ("chance", "clear", "errand", "later", "next_theirs", "places", "spots", "theirs")

    def __init__(self, errand: Errand, stages: Stages) -> None:
        self.errand, floor = errand, errand.floor
        self.spots = dict.fromkeys(errand.spots, 0.0)
        if errand.onward:
            after: dict[int, float] = outlook(errand._replace(spots=errand.onward, onward=()), stages).places
            field = floor.field(errand.onward)
            self.spots = {spot: 1 + after.get(spot >> 2, field[spot]) for spot in errand.spots}
        if not stages:
            field, least = floor.field(errand.spots), min(self.spots.values())
            known = errand.window.union(*(floor.neighbours[place] for place in errand.window))
            walks = sorted((max(field[4 * place : 4 * place + 4]), place) for place in known)
            self.places: dict[int, float] = {place: walk * (1 + EFFORT) + least for walk, place in walks}
            return
        self.theirs, self.chance = stages[0]
        self.next_theirs = stages[1][0] if len(stages) > 1 else self.theirs
        self.later: Outlook = outlook(errand, stages[1:])
        self.clear: dict[int, float] = outlook(errand, ()).places
        self._solve()

    def _solve(self) -> None:
        """Start from standing still everywhere, and spread each improvement to the neighbouring places."""
        floor, window, theirs, chance = self.errand.floor, self.errand.window, self.theirs, self.chance
        later, clear, waiting = self.later.places, self.clear, 1 / self.chance
        self.places = places = {p: waiting + later[p] if p in window else clear[p] for p in clear}
        if self.next_theirs in window:
            places[self.next_theirs] = self.staying(self.next_theirs)
        places[theirs] = FAR
        special = [(place, spot) for spot in self.spots for place in floor.entries[spot]]
        special += [
            (p, pose) for p in floor.neighbours[theirs] for pose in floor.moves[p] if pose >> 2 == theirs
        ]
        for place, pose in special:
            if place in window and place != theirs:
                places[place] = min(places[place], self.moving(place, pose))
        queue = list(places)
        for there in queue:
            if there == theirs:
                continue
            entering = 1 + EFFORT + (1 - chance) * places[there] + chance * later[there]
            for here in floor.neighbours[there]:
                if (
                    here == theirs
                    or here not in window
                    or (there not in window and clear[there] > clear[here])
                ):
                    continue
                cost = (
                    self._entering(here, there, places[there], 0) if there == self.next_theirs else entering
                )
                if cost < places[here] - TOLERANCE:
                    places[here] = cost
                    queue.append(here)

    def staying(self, here: int) -> float:
        if here == self.next_theirs:
            return (1 + self.chance * self._bump(here)) / (self.chance * self.errand.gives_way)
        return 1 / self.chance + self.later.places[here]

    def moving(self, here: int, pose: int) -> float:
        there = pose >> 2
        if pose in self.spots:
            return self._entering(here, there, self.spots[pose], self.later.spots[pose])
        if there == here:
            return self.staying(here) + 2 * EFFORT
        if there not in self.errand.window and self.clear[there] > self.clear[here]:
            return FAR  # beyond the window every way looks clear, so it cannot be judged as a detour
        return self._entering(here, there, self.places[there], self.later.places[there])

    def _entering(self, here: int, there: int, now: float, later: float) -> float:
        """`now` and `later` are what it costs from there on, if the partner pauses and if it advances."""
        chance, theirs, next_theirs = self.chance, self.theirs, self.next_theirs
        # `again` is the chance that nothing changes, so that the same choice comes again.
        cost, again = (1 + EFFORT, 1 - chance) if there == theirs else (1 + EFFORT + (1 - chance) * now, 0.0)
        if there == theirs == next_theirs:
            cost += chance * self.later.places[here]
        elif there == next_theirs or (there == theirs and next_theirs == here):
            cost += chance * self._bump(here)
            again += chance * (1 - self.errand.gives_way)
        else:
            cost += chance * later
        return cost / (1 - again)

    def _bump(self, here: int) -> float:
        return self.errand.delay + self.errand.gives_way * (self.clear[here] + UNTANGLING)


outlook: Callable[[Errand, Stages], Outlook] = lru_cache(maxsize=20_000)(Outlook)
