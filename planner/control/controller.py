"""From a skill to key presses: which target, by which way, and when to give way."""

import random

from planner.control.floor import DIRECTIONS, FAR, NOWHERE
from planner.control.forecast import Stages, forecast
from planner.control.lookahead import STAY, Errand, key_costs, values
from planner.control.targets import Target, next_stop, targets_of, waiting_place
from planner.control.view import View
from planner.kitchen.state import Action, Cell

KEYS: tuple[Action, ...] = (*DIRECTIONS, "stay")
LOYALTY = 0.5  # in steps: keeps the target unless another is clearly better
REVERSING = 1.2  # in steps: keeps the way unless turning back is clearly better
GIVES_WAY = 0.2
SECOND = 0.25
DELAY = 0.4
FLOW = 0.0
CHANCE = 0.12
YIELD = 0.75
OCCUPIED = 4
LEARN = 1
TOO_EARLY = 2


class Controller:
    """Carries out the skill that it is given, and never another."""

    def __init__(self, seed: int) -> None:
        self._random = random.Random(seed)
        self._target: Target | None = None
        self._skill = "wait"
        self._key = STAY
        self._place = self._behind = NOWHERE
        self._been: set[int] = set()
        self._stuck = 0  # steps since it was last nearer to its target than ever

    def act(self, view: View, skill: str) -> Action:
        contested = self._contested(view)
        if view.pose >> 2 != self._place:
            self._behind, self._place = self._place, view.pose >> 2
        if skill != self._skill:
            self._skill, self._target, self._been, self._behind = skill, None, set(), NOWHERE
        targets, futures = targets_of(view, skill), []
        if not view.floor.apart:
            ahead = forecast(view.partner, view.partner.goal, view.state)
            futures = [(1.0, ahead.stages)]
            if (rival := view.partner.rival) and rival.weight > SECOND * view.partner.goal.weight:
                share = rival.weight / (rival.weight + view.partner.goal.weight)
                futures = [
                    (1 - share, ahead.stages),
                    (share, forecast(view.partner, rival, view.state).stages),
                ]
            if contested != NOWHERE and self._random.random() < YIELD:
                stages = (
                    ahead.stages[1:]
                    if ahead.stages[1:2] and ahead.stages[1][0] == contested
                    else ((contested, 0.55),)
                )
                futures = [(1.0, ((view.partner.pose >> 2, 0.88), *stages))]
        needs = frozenset() if view.floor.apart else ahead.needs
        waiting = not targets or _too_early(view, targets[0]) or all(_occupied(view, t) for t in targets)
        if waiting:
            targets = [waiting_place(view, (targets[0].spot,) if targets else next_stop(view), needs)]
        self._target, self._key = self._best(view, targets, futures)
        self._count_progress(view.pose, self._target.spot)
        if view.pose == self._target.spot:
            self._key = STAY
            return "stay" if waiting or self._target.ready else "interact"
        if self._stuck >= 3 and self._random.random() < CHANCE:
            # Two chefs who reason alike can mirror each other for ever; chance tells them apart.
            self._key = STAY if self._stuck < 12 else self._random.randrange(4)
        return KEYS[self._key]

    def _contested(self, view: View) -> int:
        """The place that both chefs have just tried to step on."""
        if self._key == STAY or view.pose >> 2 != self._place:
            return NOWHERE
        place = view.floor.moves[self._place][self._key] >> 2
        theirs = view.floor.place.get(view.you.ahead)
        return place if place == theirs and place != self._place else NOWHERE

    def _best(
        self, view: View, targets: list[Target], futures: list[tuple[float, Stages]]
    ) -> tuple[Target, int]:
        kept = self._target.spot if self._target else NOWHERE
        least, best = float("inf"), (targets[0], STAY)
        for target in targets:
            bonus = LOYALTY * (target.spot == kept)
            if target.estimate(view.pose) - bonus >= least:
                continue
            costs = self._key_costs(view, target, futures)
            key = min(range(5), key=costs.__getitem__)
            cost = max(costs[key], target.ready + 1 + target.then) + target.cost - bonus
            if cost < least:
                least, best = cost, (target, key)
        return best

    def _key_costs(self, view: View, target: Target, futures: list[tuple[float, Stages]]) -> list[float]:
        floor, here = view.floor, view.pose >> 2
        window = floor.window(view.partner.pose >> 2)
        if view.wall != NOWHERE or not futures or here not in window:
            costs = [1.0 + target.field[pose] for pose in (*floor.moves[here], view.pose)]
            costs = [cost + 1 + target.then for cost in costs]
            return [*costs[:4], costs[4] - 1] if view.pose == target.spot else costs
        errand = Errand(
            floor,
            (target.spot,),
            target.onward,
            window,
            (
                GIVES_WAY
                if not LEARN
                else 0.08
                if view.partner.gives_way < 0.14
                else 0.2
                if view.partner.gives_way < 0.3
                else 0.4
            )
            / (1 + 2 * min(self._stuck // 4, 2)),
            DELAY,
        )
        if view.pose == target.spot:
            return [FAR] * 4 + [sum(p * values(errand, stages).spots[target.spot] for p, stages in futures)]
        costs = [
            REVERSING * (pose >> 2 == self._behind) + FLOW * view.partner.against(here, pose >> 2)
            for pose in floor.moves[here]
        ] + [0.0]
        for chance, stages in futures:
            for key, cost in enumerate(key_costs(errand, stages, here)):
                costs[key] += chance * cost
        return costs

    def _count_progress(self, pose: int, spot: int) -> None:
        self._stuck = self._stuck + 1 if pose >> 2 in self._been and pose != spot else 0
        self._been = self._been | {pose >> 2} if pose != spot else set()

    def route(self, view: View) -> tuple[Cell | None, tuple[Cell, ...]]:
        """The counter or station that it is going to, and the cells on the way."""
        if self._target is None:
            return None, ()
        floor, field, here = view.floor, self._target.field, view.pose >> 2
        pose = view.pose if self._key == STAY else floor.moves[here][self._key]
        if (
            field[pose] > field[view.pose]
            and (round_about := floor.field((self._target.spot,), here))[pose] < FAR
        ):
            field = round_about
        places = [here, pose >> 2]
        while 0 < field[pose] < FAR:
            pose = min(floor.moves[pose >> 2], key=field.__getitem__)
            places.append(pose >> 2)
        goal = floor.ahead[self._target.spot]
        cells = tuple(floor.cells[place] for place in dict.fromkeys(places) if place != here)
        return None if self._skill == "wait" or goal in floor.place else goal, cells


def _occupied(view: View, target: Target) -> bool:
    return target.spot >> 2 == view.partner.pose >> 2 and view.partner.still >= OCCUPIED


def _too_early(view: View, target: Target) -> bool:
    """Whether it would stand at a cooking pot, in the way of a partner who has work to do there."""
    early = target.ready > target.field[view.pose] + TOO_EARLY
    goal = view.partner.goal
    if not early or goal is None or view.idle or goal.spot >> 2 != target.spot >> 2:
        return False
    pot = view.floor.ahead[goal.spot]
    return pot in view.open and view.partner.pots[pot] > 0
