"""A model of the other chef, learned during one match from nothing but what it does."""

import math
from collections import Counter, defaultdict
from typing import NamedTuple

from planner.chefs.base import Guess
from planner.control.floor import DESTINATION, FAR, SOURCE, Floor
from planner.kitchen.layout import COUNTER, POT, SERVING
from planner.kitchen.state import COOK_TICKS, POT_SIZE, Cell, Item, State
from planner.skills import USE, finished_skill

TRAIL = 3  # how many of its last moves tell where it is heading
PURPOSE = 1.0  # log-odds that a goal gains for each step taken towards it
NEARNESS = 0.2  # and loses for each step that is left
MEMORY = 0.08  # the weight of one step in the running averages
YIELD = 0.1
RATE = 0.45
MIX = 0.5
HOPE = 0.8
REWARD = 2
IGNORED = 10  # steps that an empty-handed partner may leave an item lying before it counts as ignored


class Goal(NamedTuple):
    weight: float
    skill: str
    spot: int


class Partner:
    """Call `watch` with each state in turn."""

    def __init__(self, floor: Floor, seat: int) -> None:
        self.floor, self.seat, self.side = floor, seat, floor.sides[seat]
        self.pose = 0
        self.goal: Goal | None = None
        self.confidence = 0.0
        self.still = 0  # steps on the same cell, not counting those spent waiting for a pot
        self.stalled = 0  # steps since it last got nearer to finishing anything
        self.excused = False  # it has nothing to do but wait
        self.speed: dict[Item | None, float] = dict.fromkeys((None, "onion", "dish", "soup"), 0.8)
        self.gives_way = 0.25  # the chance a step that it backs off when it is blocked
        self.rival: Goal | None = None  # the likeliest goal elsewhere
        self.pots: Counter[Cell] = Counter()  # how often it has used each pot and counter
        self._restarts = [
            0.8,
            0.65,
            0.5,
            0.3,
            0.15,
            0.08,
        ]  # the chance of progress, by how long it has stalled
        self._responses: dict[object, float] = {}
        self.turns: defaultdict[tuple[int, int], Counter[int]] = defaultdict(Counter)  # by goal and place
        self.lain: dict[Cell, int] = {}  # steps that it has passed over what lies on each counter
        self.delay: dict[tuple[Item, Cell], float] = {}  # how long it takes to collect from each counter
        self._roles: Counter[tuple[tuple[bool, bool, bool], str]] = Counter()
        self._spots: Counter[tuple[str, int]] = Counter()
        self._drops: dict[Item, dict[int, None]] = {"onion": {}, "dish": {}, "soup": {}}
        self._trail: list[int] = []
        self._steps: Counter[tuple[int, int]] = Counter()
        self._guesses: list[str] = []
        self._hits = self._checked = 0
        self._nearest: dict[int, int] = {}
        self._state: State | None = None

    @property
    def guess(self) -> Guess:
        return Guess(self.goal.skill if self.goal else "wait", self.confidence, self._hits, self._checked)

    @property
    def promptness(self) -> float:
        """The chance that it gets on with its errand at the next step."""
        return self._restarts[min(self.stalled.bit_length(), 5)]

    def response(self, held: Item | None, mine: int) -> float:
        """How well it gets going again when the other chef takes this pose. Untried poses get the benefit."""
        exact, rough = self._keys(held, mine, self.pose)
        return MIX * self._responses.get(exact, HOPE) + (1 - MIX) * self._responses.get(rough, HOPE)

    @staticmethod
    def _keys(held: Item | None, mine: int, its: int) -> tuple[object, object]:
        return (held, mine, its), (held, mine >> 2)

    def eta(self, distance: int, held: Item | None) -> float:
        """How long it will take over a walk and the key press at the end, at the pace it has shown."""
        return (distance + 1) / max(self.speed[held], 0.05) + self.stalled

    def against(self, place: int, onward: int) -> float:
        """From -1 to 1: how much a step goes against the way in which it usually walks."""
        along, against = self._steps[place, onward], self._steps[onward, place]
        return (against - along) / (against + along + 1)

    def ignores(self, counter: Cell) -> bool:
        return self.lain.get(counter, 0) > IGNORED

    def watch(self, state: State) -> None:
        was, self.pose = self.pose, self.floor.pose(state.bodies[self.seat])
        before, self._state = self._state, state
        if before is not None:
            skill = finished_skill(self.floor.kitchen, before, state, self.seat)
            self._watch_pace(before, was, skill)
            self._watch_counters(before, state, skill)
            if skill:
                self._learn(before, was, skill)
        if not self._trail or self._trail[-1] != self.pose:
            self._trail.append(self.pose)
        self._infer(state)

    def _watch_pace(self, before: State, was: int, skill: str | None) -> None:
        moved, still = was >> 2 != self.pose >> 2, self.still
        self._steps[was >> 2, self.pose >> 2] += moved
        if self._blocked(before, was):
            self.gives_way += YIELD * (
                (moved and self.pose >> 2 != self.floor.pose(before.bodies[1 - self.seat]) >> 2)
                - self.gives_way
            )
        if moved or skill:
            self.still = 0
        elif not self.excused:
            self.still += 1
        if self.excused and not skill:
            return
        progress, stall = 0, min(self.stalled.bit_length(), 5)
        if skill:
            progress = -1 if skill.startswith("place") and not self.floor.apart else 1
            self.stalled = 0
        elif self.goal:
            field = self.floor.field((self.goal.spot,))
            progress = max(field[was] - field[self.pose], -1)
            self.stalled += 1
            if progress > 0 and field[self.pose] < self._nearest.get(self.goal.spot, FAR):
                self._nearest[self.goal.spot] = field[self.pose]
                self.stalled = 0
        held = before.bodies[self.seat].held
        self.speed[held] += MEMORY * (progress - self.speed[held])
        self._restarts[stall] += MEMORY * ((self.stalled == 0) - self._restarts[stall])
        if stall:
            woke = REWARD if moved and still >= 3 and not self.floor.apart else self.stalled == 0
            for key in self._keys(held, self.floor.pose(before.bodies[1 - self.seat]), was):
                known = self._responses.get(key, HOPE)
                self._responses[key] = known + RATE * (woke - known)

    def _blocked(self, state: State, pose: int) -> bool:
        """Whether the other chef stood on its shortest way, facing it."""
        if self.goal is None or state.bodies[1 - self.seat].ahead != state.bodies[self.seat].cell:
            return False
        field, mine = self.floor.field((self.goal.spot,)), self.floor.place[state.bodies[1 - self.seat].cell]
        return any(
            onward >> 2 == mine and field[onward] < field[pose] for onward in self.floor.moves[pose >> 2]
        )

    def _watch_counters(self, before: State, state: State, skill: str | None) -> None:
        empty, was = before.bodies[self.seat].held is None, self.floor.pose(before.bodies[self.seat])
        for cell, item in before.counters.items():
            waited = self.lain.get(cell, 0)
            if cell in state.counters:
                field = self.floor.field(self.side.spots.get(cell, ()))
                free = empty and field[self.pose] >= field[was]
                self.lain[cell] = waited + free
                if waited + free > self.delay.get((item, cell), 0):
                    self.delay[item, cell] = min(waited + free, 3 * IGNORED)
            else:
                self.lain.pop(cell, None)
                if skill and self.floor.ahead[self.pose] == cell:
                    self.delay[item, cell] = (self.delay.get((item, cell), waited) + waited) / 2
                elif waited > IGNORED:
                    self.delay[item, cell] = self.delay.get((item, cell), waited) + IGNORED / 2

    def _learn(self, before: State, spot: int, skill: str) -> None:
        if self._guesses:  # judged by the guess made half-way, when there was still time to act on it
            self._checked += 1
            self._hits += self._guesses[(len(self._guesses) - 1) // 2] == skill
        self.pots[self.floor.ahead[spot]] += 1
        self._roles[self._context(before), skill] += 1
        self._spots[skill, spot] += 1
        held = before.bodies[self.seat].held
        if held and skill.startswith("place"):
            drops = self._drops[held]
            drops[spot] = None
            if len(drops) > 4:
                del drops[next(iter(drops))]
        onward = {a >> 2: b for a, b in zip(self._trail, self._trail[1:], strict=False) if a >> 2 != b >> 2}
        for place, pose in onward.items():
            self.turns[spot, place][pose] += 1
        self._trail, self._guesses, self._nearest = [], [], {}

    def _context(self, state: State) -> tuple[bool, bool, bool]:
        """What its choice may depend on: is there a soup, is there room, does the other chef hold a dish."""
        onions = [pot.onions for pot in state.pots.values()]
        return max(onions) == POT_SIZE, min(onions) < POT_SIZE, state.bodies[1 - self.seat].held == "dish"

    def _options(self, state: State) -> list[tuple[str, float, list[tuple[int, float]]]]:
        """Each skill that it could be on, with a first belief in it and in each of its spots."""
        side, held = self.side, state.bodies[self.seat].held
        soup, room, other_dish = self._context(state)
        if held is None:
            beliefs: dict[Item, float] = {
                "onion": 1.0 if room or other_dish else 0.4,
                "dish": 0.8 if soup and not other_dish else 0.1,
                "soup": 0.7,
            }
            spots = {
                item: [(s, 1.0) for s in side.stations.get(SOURCE.get(item, ""), ())] for item in beliefs
            }
            for cell, item in state.counters.items():
                belief = 0.05 if self.ignores(cell) else 0.6
                spots[item] += [(spot, belief) for spot in side.spots.get(cell, ())]
            return [(f"pickup_{item}", beliefs[item], spots[item]) for item in beliefs]
        uses = [(spot, self._appeal(state, held, spot)) for spot in side.stations[DESTINATION[held]]]
        drops = dict.fromkeys((*self._drops[held], *side.facing(self.floor.hatches[:6])))
        if self.floor.kitchen.tiles[self.floor.ahead[self.pose]] == COUNTER:
            drops.setdefault(self.pose)
        free = [(spot, 1.0) for spot in drops if self.floor.ahead[spot] not in state.counters]
        useful = {"onion": room, "dish": soup, "soup": True}[held]
        return [(USE[held], 1.5, uses), (f"place_{held}_on_counter", 0.03 if useful else 0.15, free)]

    def _appeal(self, state: State, held: Item, spot: int) -> float:
        if held == "soup":
            return 1.0
        pot = state.pots[self.floor.ahead[spot]]
        if held == "onion":
            return 1.0 + pot.onions if pot.onions < POT_SIZE else 0.01 + 0.002 * pot.ticks
        return 1.0 + pot.ticks / 5 if pot.onions == POT_SIZE else 0.01 + 0.02 * pot.onions

    def _infer(self, state: State) -> None:
        """Bayes' rule: its habits so far, times how well its last moves fit each goal."""
        context, earlier = self._context(state), self._trail[max(len(self._trail) - 1 - TRAIL, 0)]
        goals, by_skill = [], {}
        for skill, belief, spots in self._options(state):
            if not spots:
                continue
            spots = [(spot, first * (1 + self._spots[skill, spot])) for spot, first in spots]
            role = (belief + 0.5 * self._roles[context, skill]) / max(sum(w for _, w in spots), 1.0)
            total = 0.0
            for spot, habit in spots:
                field = self.floor.field((spot,))
                left = field[self.pose]
                weight = role * habit * math.exp(PURPOSE * (field[earlier] - left) - NEARNESS * left)
                goals.append(Goal(weight, skill, spot))
                total += weight
            by_skill[skill] = total
        if not goals:
            self.goal, self.confidence, self.excused = None, 1.0, True
            return
        skill = max(by_skill, key=by_skill.__getitem__)
        self.goal = max(goal for goal in goals if goal.skill == skill)
        self.rival = max((goal for goal in goals if goal.spot >> 2 != self.goal.spot >> 2), default=None)
        self.confidence = by_skill[skill] / sum(by_skill.values())
        self._guesses.append(skill)
        self.excused = self.wait_at(state, self.goal) > self.floor.field((self.goal.spot,))[self.pose]

    def wait_at(self, state: State, goal: Goal) -> int:
        """The steps until a goal's pot will take what it brings."""
        cell = self.floor.ahead[goal.spot]
        if cell not in state.pots:
            return 0
        pot = state.pots[cell]
        if goal.skill == "fill_dish_with_soup":
            return COOK_TICKS - pot.ticks
        return COOK_TICKS - pot.ticks + 3 if pot.onions == POT_SIZE else 0

    def next_spots(self, skill: str) -> tuple[int, ...]:
        """Where it is likely to go once this skill is done."""
        if skill in ("pickup_onion", "pickup_dish"):
            return self.side.stations[POT]
        if skill in ("pickup_soup", "fill_dish_with_soup"):
            return self.side.stations[SERVING]
        return self.side.stations[SOURCE["onion"]]
