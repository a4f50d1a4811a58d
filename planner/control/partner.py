"""A model of the other chef, learned during one match from nothing but what it does."""

import math
from collections import Counter, defaultdict
from itertools import pairwise
from typing import NamedTuple

from planner.chefs.base import Guess
from planner.control.floor import DESTINATION, FAR, SOURCE, Floor
from planner.control.pace import Pace
from planner.kitchen.layout import COUNTER, POT, SERVING
from planner.kitchen.state import COOK_TICKS, POT_SIZE, Cell, Item, State
from planner.skills import USE, finished_skill

TRAIL = 4  # how many of its last moves tell where it is heading
PURPOSE = 1.0  # log-odds that a goal gains for each step taken towards it
NEARNESS = 0.2  # and loses for each step that is left
BRISK = 0.7  # steps of progress a step
LATELY = 30  # steps
IGNORED = 8  # steps that an empty-handed partner may leave an item lying before it counts as ignored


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
        self.excused = False  # it has nothing to do but wait
        self.pace = Pace()
        self.used: Counter[Cell] = Counter()  # how often it has used each station and counter
        self.turns: defaultdict[tuple[int, int], Counter[int]] = defaultdict(Counter)  # by goal and place
        self.lain: dict[Cell, int] = {}  # steps that it has passed over what lies on each counter
        self.delay: dict[tuple[Item, Cell], float] = {}  # how long it takes to collect from each counter
        self._roles: Counter[tuple[tuple[bool, bool, bool], str]] = Counter()
        self._spots: Counter[tuple[str, int]] = Counter()
        self._drops: dict[Item, dict[int, None]] = {"onion": {}, "dish": {}, "soup": {}}
        self._trail: list[int] = []
        self._guesses: list[str] = []
        self._filled = -FAR  # when it last filled a dish
        self._yielding = 0.25  # the chance a step that it backs off when it is blocked
        self._last_counter: Cell | None = None
        self._hits = self._checked = 0
        self._nearest: dict[int, int] = {}
        self._state: State | None = None

    @property
    def guess(self) -> Guess:
        return Guess(self.goal.skill if self.goal else "wait", self.confidence, self._hits, self._checked)

    @property
    def gives_way(self) -> bool:
        return self._yielding > 0.14

    @property
    def brisk(self) -> bool:
        """Whether it carries dishes and soups without dawdling."""
        return self.pace.speed["dish"] + self.pace.speed["soup"] > 2 * BRISK

    @property
    def serves(self) -> bool:
        """Whether it has taken on the dishes, and is brisk about them."""
        lately = self._state is not None and self._state.step - self._filled < LATELY
        return lately and self.brisk and self.pace.stalled < 4

    def ignores(self, counter: Cell) -> bool:
        return self.lain.get(counter, 0) > IGNORED

    def watch(self, state: State) -> None:
        was, self.pose = self.pose, self.floor.pose(state.bodies[self.seat])
        before, self._state = self._state, state
        if before is not None:
            skill = finished_skill(self.floor.kitchen, before, state, self.seat)
            self._watch_pace(before, was, skill)
            self._watch_counters(before, state, was, skill)
            if skill:
                self._learn(before, was, skill)
        if not self._trail or self._trail[-1] != self.pose:
            self._trail.append(self.pose)
        self._infer(state)

    def _watch_pace(self, before: State, was: int, skill: str | None) -> None:
        held, other = before.bodies[self.seat].held, self.floor.pose(before.bodies[1 - self.seat])
        moved, still, stalled = was >> 2 != self.pose >> 2, self.still, self.pace.stalled
        if self._blocked(was, other):
            self._yielding += 0.1 * ((moved and self.pose >> 2 != other >> 2) - self._yielding)
        # Setting a thing down and taking it up again is no work, however busy it looks.
        ahead = self.floor.ahead[was]
        fidgeting = skill is not None and ahead == self._last_counter and ahead not in self.floor.hatches
        if skill:
            self._last_counter = ahead if self.floor.kitchen.tiles[ahead] == COUNTER else None
        self.still = 0 if moved or (skill and not fidgeting) else still + (not self.excused)
        if fidgeting:
            self.pace.count(held, 0, False)
        elif skill:
            self.pace.count(held, -1 if skill.startswith("place") and not self.floor.hatches else 1, True)
        elif self.goal and not self.excused:
            field = self.floor.field((self.goal.spot,))
            left = field[self.pose]
            if furthest := left < min(field[was], self._nearest.get(self.goal.spot, FAR)):
                self._nearest[self.goal.spot] = left
            self.pace.count(held, max(field[was] - left, -1), furthest)
        else:
            return
        if stalled:
            # On a shared floor, getting it to leave the cell that it blocks is what matters most.
            cleared = moved and still >= 3 and not self.floor.apart
            self.pace.respond(held, was, other, 2 if cleared else self.pace.stalled == 0)

    def _blocked(self, pose: int, other: int) -> bool:
        """Whether the other chef stood on its shortest way, facing it."""
        if self.goal is None or self.floor.ahead[other] != self.floor.cells[pose >> 2]:
            return False
        field = self.floor.field((self.goal.spot,))
        return any(
            step >> 2 == other >> 2 and field[step] < field[pose] for step in self.floor.moves[pose >> 2]
        )

    def _watch_counters(self, before: State, state: State, was: int, skill: str | None) -> None:
        empty = before.bodies[self.seat].held is None
        for cell, item in before.counters.items():
            waited = self.lain.get(cell, 0)
            if cell in state.counters:
                field = self.floor.field(self.side.spots.get(cell, ()))
                passed_over = empty and field[self.pose] >= field[was]
                self.lain[cell] = waited + passed_over
                if waited + passed_over > self.delay.get((item, cell), 0):
                    self.delay[item, cell] = min(waited + passed_over, 3 * IGNORED)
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
        self.used[self.floor.ahead[spot]] += 1
        if skill == "fill_dish_with_soup":
            self._filled = before.step
        self._roles[self._context(before), skill] += 1
        self._spots[skill, spot] += 1
        held = before.bodies[self.seat].held
        if held and skill.startswith("place"):
            drops = self._drops[held]
            drops[spot] = None
            if len(drops) > 4:
                del drops[next(iter(drops))]
        onward = {a >> 2: b for a, b in pairwise(self._trail) if a >> 2 != b >> 2}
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
        context, earlier = self._context(state), self._trail[-1 - TRAIL :][0]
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
