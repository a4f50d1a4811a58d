"""A* through space and time, past a partner who keeps to its forecast unless it is held up."""

from heapq import heappop, heappush
from typing import Any, NamedTuple

from planner.control.floor import DIRECTIONS, Field, Floor
from planner.kitchen.state import Action

DELAY = 0.8  # the cost of holding the partner up for a step, against 1 for a step of one's own
EFFORT = 0.01  # of two equally quick plans, take the one with fewer moves
MAX_NODES = 160
KEYS: tuple[Action, ...] = (*DIRECTIONS, "stay", "interact")
STAY, INTERACT = 4, 5


class Target(NamedTuple):
    """One place where a skill could be finished."""

    spot: int
    field: Field  # to the spot
    onward: Field  # to where the chef is likely to go next
    ready: int = 0  # the steps until it can be used
    cost: float = 0.0  # in steps: how much worse than others it is, apart from the walking

    def estimate(self, pose: int) -> float:
        return max(self.field[pose], self.ready) + 1 + self.onward[self.spot] + self.cost


class Plan(NamedTuple):
    target: Target
    keys: list[Action]
    poses: list[int]  # after each key, as far as the target or as the search looked


def search(floor: Floor, start: int, targets: list[Target], partner: list[int], patience: int) -> Plan:
    """The cheapest way to use one of the targets and walk on to the next station.

    `partner` is its place at each step. Held up for `patience` steps, it is expected to give way.
    """
    # A node: estimate, -time, distance left, order, cost so far, target, used it, pose, partner's step, trace.
    heap: list[tuple[Any, ...]] = []
    for index, target in enumerate(targets):
        heappush(
            heap, (target.estimate(start), 0, target.field[start], index, 0.0, index, False, start, 0, None)
        )
    seen, last, order = set(), len(partner) - 1, len(targets)
    while heap:
        _, time, left, _, cost, index, used, pose, step, trace = heappop(heap)
        time, target = -time, targets[index]
        if (node := (index, used, pose, step, time)) in seen:
            continue
        seen.add(node)
        done = step >= last or time - step >= patience or (used and left <= 0)
        if trace and (done or len(seen) > MAX_NODES):
            break
        here, theirs, next_theirs = pose >> 2, partner[step], partner[min(step + 1, last)]
        options = [*enumerate(floor.moves[here]), (STAY, pose)]
        if not used and pose == target.spot and time >= target.ready:
            options = [(INTERACT, pose)]
        field, after = target.field, 1 + target.onward[target.spot] + target.cost
        for key, onward in options:
            spent, next_step = cost + 1 + (EFFORT if key < STAY else 0), step + 1
            if onward >> 2 == next_theirs or (onward >> 2 == theirs and next_theirs == here):
                onward = 4 * here + (onward & 3)
                if next_theirs != theirs:
                    spent, next_step = spent + DELAY, step
            if now_used := used or key == INTERACT:
                left = target.onward[onward]
                rest = left * (1 + EFFORT) + target.cost
            else:
                left = field[onward]
                rest = max(left, target.ready - time - 1) + after + EFFORT * (left + after - 1 - target.cost)
            order += 1
            heappush(
                heap,
                (round(spent + rest, 3), -time - 1, left, order, spent, index, now_used, onward, next_step,
                 (trace, key, onward)),
            )  # fmt: skip
    steps = []
    while trace:
        trace, key, pose = trace
        steps.append((KEYS[key], pose))
    keys, poses = [key for key, _ in reversed(steps)], [pose for _, pose in reversed(steps)]
    return Plan(target, keys, poses[: keys.index("interact")] if "interact" in keys else poses)
