"""From a skill to key presses: which target, by which way, and when to give way."""

import random

from planner.control.floor import DIRECTIONS, FAR
from planner.control.forecast import forecast
from planner.control.search import Plan, search
from planner.control.targets import next_stop, targets_of, waiting_place
from planner.control.view import View
from planner.kitchen.state import Action, Cell

PATIENCE = 4  # steps that a partner is expected to press on before it gives way
LOYALTY = 0.5  # in steps: keeps the target unless another is clearly better


class Controller:
    """Carries out the skill that it is given, and never another."""

    def __init__(self, seed: int) -> None:
        self._random = random.Random(seed)
        self._plan: Plan | None = None
        self._skill = "wait"
        self._nearest = FAR
        self._stuck = 0  # steps since it was last nearer to its target than ever

    def act(self, view: View, skill: str) -> Action:
        floor, ahead = view.floor, forecast(view.partner, view.state)
        kept = self._plan.target.spot if self._plan and skill == self._skill else None
        targets = [t._replace(cost=t.cost - LOYALTY * (t.spot == kept)) for t in targets_of(view, skill)]
        waiting = not targets
        if waiting:
            targets = [waiting_place(view, next_stop(view), ahead)]
        elif (best := targets[0]).ready > best.field[view.pose] + 2 and best.spot >> 2 in ahead.needs:
            if view.you.held == "onion" and view.open and not view.idle and not floor.split:
                targets, waiting = [waiting_place(view, (best.spot,), ahead)], True
        places = ahead.places[:2] if floor.split else ahead.places
        self._plan = plan = search(floor, view.pose, targets, places, PATIENCE + self._stuck)
        self._count_progress(view, skill, min(t.field[view.pose] for t in targets))
        key = self._unstick(view, plan.keys[0])
        return "stay" if waiting and key == "interact" else key

    def _count_progress(self, view: View, skill: str, left: int) -> None:
        if skill != self._skill or left < self._nearest or left == 0:
            self._skill, self._nearest, self._stuck = skill, left, 0
        else:
            self._stuck += 1

    def _unstick(self, view: View, key: Action) -> Action:
        """Two chefs who reason alike can mirror each other for ever; chance tells them apart."""
        if self._stuck < 3 or key == "interact" or self._random.random() > 0.3:
            return key
        if self._stuck < 12:
            return "stay"
        return self._random.choice(DIRECTIONS)

    def route(self, view: View) -> tuple[Cell | None, tuple[Cell, ...]]:
        """The counter or station that it is going to, and the cells on the way."""
        if self._plan is None:
            return None, ()
        floor, target = view.floor, self._plan.target
        poses = [view.pose, *self._plan.poses]
        while 0 < target.field[poses[-1]] < FAR:
            poses.append(min(floor.moves[poses[-1] >> 2], key=target.field.__getitem__))
        cells = [floor.cells[b >> 2] for a, b in zip(poses, poses[1:], strict=False) if a >> 2 != b >> 2]
        goal = floor.ahead[target.spot]
        return None if self._skill == "wait" or goal in floor.place else goal, tuple(cells)
