"""A person's key presses, waiting for their ticks."""

from collections import deque

from planner.kitchen.state import Action

WAITING = 8


class Keys:
    """One press is played a tick, in order. The page repeats a held key only as presses are played."""

    def __init__(self) -> None:
        self._waiting: deque[tuple[Action, int]] = deque()
        self.played = 0  # the number of the last press that was played

    def press(self, action: Action, number: int) -> None:
        if len(self._waiting) < WAITING:
            self._waiting.append((action, number))

    def take(self) -> Action:
        if not self._waiting:
            return "stay"
        action, self.played = self._waiting.popleft()
        return action

    def clear(self) -> None:
        self._waiting.clear()
