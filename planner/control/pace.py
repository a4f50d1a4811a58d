"""How briskly the partner works, and what gets it going again when it stalls."""

from planner.kitchen.state import Item

MEMORY = 0.06  # the weight of one step in the running averages
RESPONSE_MEMORY = 0.45  # a stall is short, so each of its steps counts for much
HOPE = 0.7  # what is expected of a pose that has not been tried
SAME_POSE = 0.85  # how much of a response is put down to both chefs' exact poses, and not just my cell


class Pace:
    def __init__(self) -> None:
        self.stalled = 0  # steps since it last got nearer than ever to finishing anything
        # Steps of progress a step, by what it holds.
        self.speed: dict[Item | None, float] = dict.fromkeys((None, "onion", "dish", "soup"), 0.8)
        # The chance of progress after a stall of 0, 1, 2 to 3, 4 to 7, 8 to 15 and more steps.
        self._restarts = [0.8, 0.65, 0.5, 0.3, 0.15, 0.08]
        self._responses: dict[tuple[object, ...], float] = {}

    @property
    def promptness(self) -> float:
        """The chance that it gets on with its errand at the next step."""
        return self._restarts[self._stall]

    @property
    def _stall(self) -> int:
        return min(self.stalled.bit_length(), len(self._restarts) - 1)

    def eta(self, distance: int, held: Item | None) -> float:
        """How long it will take over a walk and the key press at the end."""
        return (distance + 1) / max(self.speed[held], 0.05) + self.stalled

    def count(self, held: Item | None, progress: int, furthest: bool) -> None:
        """One step, which took it `progress` nearer its goal, and perhaps further than it had been."""
        self.speed[held] += MEMORY * (progress - self.speed[held])
        self._restarts[self._stall] += MEMORY * (furthest - self.promptness)
        self.stalled = 0 if furthest else self.stalled + 1

    def response(self, held: Item | None, its: int, mine: int) -> float:
        """How well it gets going again from its pose when I take this one."""
        exact, rough = (
            self._responses.get((held, its, mine), HOPE),
            self._responses.get((held, mine >> 2), HOPE),
        )
        return SAME_POSE * exact + (1 - SAME_POSE) * rough

    def respond(self, held: Item | None, its: int, mine: int, outcome: float) -> None:
        for key in ((held, its, mine), (held, mine >> 2)):
            known = self._responses.get(key, HOPE)
            self._responses[key] = known + RESPONSE_MEMORY * (outcome - known)
