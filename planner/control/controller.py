"""From a skill to key presses: which target, by which way, and when to give way."""

import random

from planner.control.floor import DIRECTIONS, FAR, NOWHERE
from planner.control.forecast import LEVELS, Forecast, Stages, forecast
from planner.control.lookahead import Errand, outlook
from planner.control.targets import Target, next_stop, targets_of, waiting_place
from planner.control.view import View
from planner.kitchen.state import Action, Cell

KEYS: tuple[Action, ...] = (*DIRECTIONS, "stay")
STAY = 4
LOYALTY = 0.5  # in steps: keeps the target unless another is clearly better
REVERSING = 0.7  # in steps: keeps the way unless turning back is clearly better
DELAY = 0.4  # the cost of holding the partner up for a step, against 1 for a step of one's own
POLITE, PUSHY, STUBBORN = 0.25, 0.1, 0.04  # chances a step that a blocked partner gives way
# Two chefs who reason alike can mirror each other for ever, so chance tells them apart.
YIELDING = 0.75  # after a collision, the chance of letting the partner go first
HESITATION = 0.12  # when stuck, the chance of pausing or, later, of a step in any direction


class Controller:
    """Carries out the skill that it is given, and never another."""

    def __init__(self, seed: int) -> None:
        self._random = random.Random(seed)
        self._target: Target | None = None
        self._skill = "wait"
        self._key = STAY
        self._place = self._behind = NOWHERE
        self._been: set[int] = set()
        self._stuck = 0  # steps since it last stood on a new place on this errand

    def act(self, view: View, skill: str) -> Action:
        ahead = self._foresee(view)
        here = view.pose >> 2
        if here != self._place:
            self._behind, self._place = self._place, here
        if skill != self._skill:
            self._skill, self._target, self._been, self._behind = skill, None, set(), NOWHERE
        targets = targets_of(view, skill)
        if waiting := not targets or _too_early(view, targets[0]):
            targets = [waiting_place(view, (targets[0].spot,) if targets else next_stop(view), ahead.needs)]
        self._target, self._key = self._best(view, targets, ahead.stages)
        if view.pose == self._target.spot:
            self._key, self._stuck, self._been = STAY, 0, set()
            return "stay" if waiting or self._target.ready else "interact"
        self._stuck = self._stuck + 1 if here in self._been else 0
        self._been.add(here)
        if self._stuck >= 3 and self._random.random() < HESITATION:
            self._key = STAY if self._stuck < 12 else self._random.randrange(4)
        return KEYS[self._key]

    def _foresee(self, view: View) -> Forecast:
        """The partner's forecast. If we have just collided, it will most likely try the same step again."""
        if view.floor.apart:
            return Forecast((), frozenset())
        ahead = forecast(view.partner, view.state)
        if self._key == STAY or view.pose >> 2 != self._place:
            return ahead
        contested = view.floor.moves[self._place][self._key] >> 2
        collided = contested == view.floor.place.get(view.you.ahead) != self._place
        if not collided or self._random.random() > YIELDING:
            return ahead
        rest = ahead.stages[1:]
        if not rest or rest[0][0] != contested:
            rest = ((contested, LEVELS[-2]),)
        return ahead._replace(stages=((view.partner.pose >> 2, LEVELS[-1]), *rest))

    def _best(self, view: View, targets: list[Target], stages: Stages) -> tuple[Target, int]:
        kept = self._target.spot if self._target else NOWHERE
        least, best = float("inf"), (targets[0], STAY)
        for target in targets:
            bonus = LOYALTY * (target.spot == kept)
            if target.estimate(view.pose) - bonus >= least:
                continue
            costs = self._key_costs(view, target, stages)
            key = min(range(len(KEYS)), key=costs.__getitem__)
            cost = max(costs[key], target.ready + 1 + target.then) + target.cost - bonus
            if cost < least:
                least, best = cost, (target, key)
        return best

    def _key_costs(self, view: View, target: Target, stages: Stages) -> list[float]:
        floor, here = view.floor, view.pose >> 2
        window = floor.window(view.partner.pose >> 2)
        if view.wall != NOWHERE or not stages or here not in window:
            walks = [1.0 + target.field[pose] for pose in floor.moves[here]]
            walks.append(0 if view.pose == target.spot else 1.0 + target.field[view.pose])
            return [walk + 1 + target.then for walk in walks]
        gives_way = STUBBORN if self._stuck >= 6 else POLITE if view.partner.gives_way else PUSHY
        ahead = outlook(Errand(floor, (target.spot,), target.onward, window, gives_way, DELAY), stages)
        if view.pose == target.spot:
            return [*[FAR] * 4, ahead.spots[target.spot]]
        costs = [ahead.moving(here, p) + REVERSING * (p >> 2 == self._behind) for p in floor.moves[here]]
        return [*costs, ahead.staying(here)]

    def route(self, view: View) -> tuple[Cell | None, tuple[Cell, ...]]:
        """The counter or station that it is going to, and the cells on the way."""
        if self._target is None:
            return None, ()
        floor, field, here = view.floor, self._target.field, view.pose >> 2
        pose = view.pose if self._key == STAY else floor.moves[here][self._key]
        if field[pose] > field[view.pose] and (detour := floor.field((self._target.spot,), here))[pose] < FAR:
            field = detour
        places = [here, pose >> 2]
        while 0 < field[pose] < FAR:
            pose = min(floor.moves[pose >> 2], key=field.__getitem__)
            places.append(pose >> 2)
        goal = floor.ahead[self._target.spot]
        cells = tuple(floor.cells[place] for place in dict.fromkeys(places) if place != here)
        return None if self._skill == "wait" or goal in floor.place else goal, cells


def _too_early(view: View, target: Target) -> bool:
    """Whether it would stand at a cooking pot, in the way of a partner who has work to do there."""
    goal = view.partner.goal
    if target.ready <= target.field[view.pose] + 2 or goal is None or view.idle:
        return False
    pot = view.floor.ahead[goal.spot]
    return goal.spot >> 2 == target.spot >> 2 and pot in view.open and view.partner.used[pot] > 0
