"""One moment as one chef sees it: the counts and distances behind its facts, verdicts and targets."""

from functools import cached_property

from planner.control.floor import FAR, NOWHERE, SOURCE, Field, Floor, Spots
from planner.control.partner import Partner
from planner.kitchen.layout import ONIONS, POT, SERVING
from planner.kitchen.state import COOK_TICKS, POT_SIZE, Cell, Item, State

PARKED = 7  # steps on one cell after which the partner is treated as a wall
IDLE = 16  # steps without progress after which it is not counted on
BENEFIT = 4  # the partner keeps a job that it would finish up to this many steps later than I would
SOON = -1
SPARE = 0
END = 1.0
X: dict = {}


class View:
    def __init__(
        self,
        floor: Floor,
        state: State,
        seat: int,
        partner: Partner,
        last_skill: str | None,
        served: bool,
        time_left: int,
    ) -> None:
        self.floor, self.state, self.seat, self.partner = floor, state, seat, partner
        self.last_skill, self.served, self.time_left = last_skill, served, time_left
        self.me, self.you = state.bodies[seat], state.bodies[1 - seat]
        self.pose = floor.pose(self.me)
        parked = partner.still >= PARKED and not floor.apart
        self.wall = partner.pose >> 2 if parked else NOWHERE
        self.home, self.yours = floor.sides[seat], partner.side
        self.side = floor.side(self.pose >> 2, self.wall) if parked else self.home  # what I can reach now
        self.idle = partner.stalled >= IDLE
        self.levels = [pot.onions for pot in state.pots.values()]
        self.open = [cell for cell in self.side.pots if state.pots[cell].onions < POT_SIZE]
        self.soups = sorted(
            (cell for cell in self.side.pots if state.pots[cell].onions == POT_SIZE), key=self.cook_time
        )
        self.lying: dict[Item, list[Cell]] = {"onion": [], "dish": [], "soup": []}
        for cell in sorted(state.counters):
            if cell in self.side.spots:
                self.lying[state.counters[cell]].append(cell)
        self.free_hatches = [cell for cell in floor.hatches if cell not in state.counters]

    def field(self, spots: Spots) -> Field:
        return self.floor.field(spots, self.wall)

    def cook_time(self, pot: Cell) -> int:
        return COOK_TICKS - self.state.pots[pot].ticks

    def heading(self, skill: str) -> bool:
        goal = self.partner.goal
        return goal is not None and goal.skill == skill and not self.idle and self.partner.confidence > 0.6

    def sources(self, item: Item) -> Spots:
        return self.side.stations.get(SOURCE.get(item, ""), ()) + self.side.facing(self.lying[item])

    def my_time(self, item: Item, pot: Cell) -> int:
        """The steps that I need to bring an item to a pot and use it."""
        there = self.field(self.side.spots[pot])
        if self.me.held == item:
            return there[self.pose] + 1
        trips = (self.field((spot,))[self.pose] + there[spot] for spot in self.sources(item))
        return min(trips, default=FAR) + (4 if self.me.held else 2)

    def your_time(self, item: Item, pot: Cell) -> float:
        """The same for the partner at its own pace, if it holds the item or is on its way to one."""
        goal = self.partner.goal
        if pot not in self.yours.spots or goal is None or self.idle:
            return FAR
        there = self.floor.field(self.yours.spots[pot])
        if self.you.held == item:
            return self.partner.eta(there[self.partner.pose], item)
        if self.heading(f"pickup_{item}"):
            fetching = self.partner.eta(self.floor.field((goal.spot,))[self.partner.pose], None)
            return fetching + self.partner.eta(there[goal.spot], item)
        return FAR

    def _yours_first(self, item: Item, pot: Cell, ready: int) -> bool:
        yours = self.your_time(item, pot)
        if yours >= FAR:
            return False
        mine = self.my_time(item, pot)
        if self.you.held == item and self.me.held != item:
            return yours <= max(mine, ready) + BENEFIT
        if self.you.held != item and self.me.held == item:
            return False
        return yours + 0.5 - self.seat < mine

    @cached_property
    def your_soup(self) -> Cell | None:
        """The soup that the partner will get a dish to in good time."""
        return next(
            (pot for pot in self.soups[:1] if self._yours_first("dish", pot, self.cook_time(pot))), None
        )

    @cached_property
    def my_soups(self) -> list[Cell]:
        can_serve = self.home.stations[SERVING] or self.floor.hatches
        return [pot for pot in self.soups if pot != self.your_soup and can_serve]

    @cached_property
    def your_pot(self) -> Cell | None:
        """The pot that the partner's onion will complete before mine could."""
        if self.you.held != "onion":
            return None
        nearly = (pot for pot in self.open if self.state.pots[pot].onions == POT_SIZE - 1)
        return next((pot for pot in nearly if self._yours_first("onion", pot, 0)), None)

    @cached_property
    def my_pots(self) -> list[Cell]:
        return [pot for pot in self.open if pot != self.your_pot]

    @cached_property
    def soup_soon(self) -> bool:
        return any(self.cook_time(pot) <= max(self.my_time("dish", pot) + SOON, 0) for pot in self.my_soups)

    @property
    def time_short(self) -> bool:
        """Whether no pot that still needs onions could be filled, cooked and served before the end."""
        if self.time_left > 200:
            return False
        missing = min((POT_SIZE - level for level in self.levels if level < POT_SIZE), default=POT_SIZE)
        onion, serving = (min(self.trip(0, tile), self.trip(1, tile)) + 1 for tile in (ONIONS, SERVING))
        return self.time_left < (2 * missing - 1) * onion * END + COOK_TICKS + serving

    def depends(self, item: Item) -> bool:
        """Whether the partner can get this item only from me, and has a use for it."""
        if not self.floor.hatches:
            return False
        if item == "soup":
            return not self.home.stations[SERVING]
        return bool(self._your_pots) and not self.yours.stations[SOURCE[item]]

    @cached_property
    def _your_pots(self) -> list[Cell]:
        return [pot for pot in self.yours.pots if pot not in self.home.spots]

    def for_me(self, item: Item) -> bool:
        """Whether one lies within my reach, other than those that I have passed to the partner."""
        passing = self.floor.hatches if self.depends(item) else ()
        return any(cell not in passing for cell in self.lying[item])

    def shortfall(self, item: Item) -> int:
        """How many more onions or dishes the partner's pots call for than it holds or has been passed."""
        if not self.depends(item):
            return 0
        pots = [self.state.pots[cell] for cell in self._your_pots]
        if item == "onion":
            wanted = sum(POT_SIZE - pot.onions for pot in pots)
        else:
            coming = self.you.held == "onion"
            wanted = sum(pot.onions == POT_SIZE for pot in pots)
            wanted += any(POT_SIZE - coming <= pot.onions < POT_SIZE for pot in pots)
        return wanted - self.passed(item) - (self.you.held == item)

    @cached_property
    def free_counters(self) -> list[Cell]:
        return [cell for cell in self.side.counters if cell not in self.state.counters]

    @cached_property
    def shortcuts(self) -> Spots:
        """Where an onion can be left for less walking than carrying it round to a pot."""
        return tuple(
            s for s in self.floor.shortcuts(self.home) if self.floor.ahead[s] not in self.state.counters
        )

    @cached_property
    def at_shortcut(self) -> bool:
        if not self.shortcuts or not self.side.pots:
            return False
        return self.field(self.shortcuts)[self.pose] + 3 < self.field(self.side.stations[POT])[self.pose]

    @property
    def onions_enough(self) -> bool:
        """Whether the onions on counters and in hands would fill my pots."""
        room = sum(POT_SIZE - self.state.pots[pot].onions for pot in self.open)
        return len(self.lying["onion"]) + (self.me.held == "onion") >= room + SPARE

    def passed(self, item: Item) -> int:
        """How many of these wait for the partner on a hatch, and have not been ignored."""
        counters = self.state.counters
        return sum(
            counters.get(cell) == item and not self.partner.ignores(cell) for cell in self.floor.hatches
        )

    def trip(self, seat: int, tile: str) -> int:
        side = self.floor.sides[seat]
        return self.floor.gap(side.stations[tile], side.stations[POT])

    def handier(self, tile: str) -> bool:
        """Whether the partner's way between this station and a pot is much shorter than mine."""
        if self.home is self.yours:
            return False
        pots = [pot for pot in self.home.pots if pot in self.yours.spots]
        mine, yours = (
            self.floor.gap(side.stations[tile], side.facing(pots)) for side in (self.home, self.yours)
        )
        return yours + 2 <= mine

    @property
    def nearer_pot(self) -> bool:
        yours = self.floor.field(self.yours.stations[POT])[self.partner.pose]
        return yours < self.floor.field(self.home.stations[POT])[self.pose]
