"""One moment as one chef sees it: the counts and distances behind its facts, verdicts and targets."""

from functools import cached_property

from planner.control.floor import FAR, NOWHERE, SOURCE, Field, Floor, Spots
from planner.control.partner import Partner
from planner.kitchen.layout import ONIONS, POT, SERVING
from planner.kitchen.state import COOK_TICKS, POT_SIZE, Cell, Item, State

PARKED = 6  # steps on one cell after which the partner is treated as a wall
IDLE = 20  # steps without progress after which it is not counted on
SURE = 0.6  # the confidence from which a guess counts as a fact
BENEFIT = 6  # the partner keeps a job that it would finish up to this many steps later than I would
ENDGAME = 130  # with fewer steps left, onions are laid out for one more soup only


class View:
    def __init__(
        self,
        floor: Floor,
        state: State,
        partner: Partner,
        last_skill: str | None,
        served: bool,
        time_left: int,
    ) -> None:
        self.floor, self.state, self.seat, self.partner = floor, state, 1 - partner.seat, partner
        self.last_skill, self.served, self.time_left = last_skill, served, time_left
        self.me, self.you = state.bodies[self.seat], state.bodies[partner.seat]
        self.pose = floor.pose(self.me)
        parked = partner.still >= PARKED and not floor.apart
        self.wall = partner.pose >> 2 if parked else NOWHERE
        self.home, self.yours = floor.sides[self.seat], partner.side
        self.side = floor.side(self.pose >> 2, self.wall) if parked else self.home  # what I can reach now
        self.idle = partner.pace.stalled >= IDLE
        self.levels = [pot.onions for pot in state.pots.values()]
        self.open = [cell for cell in self.side.pots if state.pots[cell].onions < POT_SIZE]
        self.soups = sorted((cell for cell in self.side.pots if cell not in self.open), key=self.cook_time)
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
        return goal is not None and goal.skill == skill and not self.idle and self.partner.confidence > SURE

    def sources(self, item: Item) -> Spots:
        return self.side.stations.get(SOURCE.get(item, ""), ()) + self.side.facing(self.lying[item])

    # Who gets to a pot first.

    def _my_time(self, item: Item, pot: Cell) -> int:
        """The steps that I need to bring an item to a pot and use it."""
        there = self.field(self.side.spots[pot])
        if self.me.held == item:
            return there[self.pose] + 1
        trips = (self.field((spot,))[self.pose] + there[spot] for spot in self.sources(item))
        return min(trips, default=FAR) + (4 if self.me.held else 2)

    def _your_time(self, item: Item, pot: Cell) -> float:
        """The same for the partner at its own pace, if it holds the item or is on its way to one."""
        goal = self.partner.goal
        if pot not in self.yours.spots or goal is None or self.idle:
            return FAR
        there = self.floor.field(self.yours.spots[pot])
        if self.you.held == item:
            return self.partner.pace.eta(there[self.partner.pose], item)
        if self.heading(f"pickup_{item}"):
            fetching = self.partner.pace.eta(self.floor.field((goal.spot,))[self.partner.pose], None)
            return fetching + self.partner.pace.eta(there[goal.spot], item)
        return FAR

    def _yours_first(self, item: Item, pot: Cell, ready: int) -> bool:
        yours = self._your_time(item, pot)
        if yours >= FAR or self.me.held == item != self.you.held:
            return False
        mine = self._my_time(item, pot)
        if self.you.held == item != self.me.held:
            return yours <= max(mine, ready) + BENEFIT
        return yours + 0.5 - self.seat < mine  # the seat settles a tie, so that just one chef gives up

    @cached_property
    def your_soup(self) -> Cell | None:
        """The next soup, if the partner will get a dish to it in good time."""
        return next((p for p in self.soups[:1] if self._yours_first("dish", p, self.cook_time(p))), None)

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

    # Timing.

    @cached_property
    def spare_time(self) -> int:
        """How long I would stand at the next soup if I took a dish there now. Negative if it would wait."""
        return min((self.cook_time(pot) - self._my_time("dish", pot) for pot in self.my_soups), default=FAR)

    @property
    def onion_quicker(self) -> bool:
        """Whether I can bring an onion to a pot with room as soon as a dish to a soup."""
        if not self.my_pots or not self.my_soups:
            return False
        onion = min(self._my_time("onion", pot) for pot in self.my_pots)
        return onion <= min(self._my_time("dish", pot) for pot in self.my_soups)

    @property
    def time_short(self) -> bool:
        """Whether no pot that still needs onions could be filled, cooked and served before the end."""
        if self.time_left > 2 * ENDGAME:
            return False
        missing = min((POT_SIZE - level for level in self.levels if level < POT_SIZE), default=POT_SIZE)
        return self.time_left < missing * self._trip(ONIONS) + COOK_TICKS + self._trip(SERVING)

    def _trip(self, tile: str) -> int:
        trips = (self.floor.gap(side.stations[tile], side.stations[POT]) for side in self.floor.sides)
        return min(trips) % FAR + 1

    def handier(self, tile: str) -> bool:
        """Whether the partner's way between this station and the pots that we share is much shorter."""
        if self.home is self.yours:
            return False
        pots = [pot for pot in self.home.pots if pot in self.yours.spots]
        mine, yours = (self.floor.gap(s.stations[tile], s.facing(pots)) for s in (self.home, self.yours))
        return yours + 2 <= mine

    # Passing things over counters.

    def depends(self, item: Item) -> bool:
        """Whether this item is of use only if I pass it to the partner, or the partner has no other."""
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

    def passed(self, item: Item) -> int:
        """How many of these wait for the partner on a hatch, and have not been ignored."""
        hatches = self.floor.hatches if self.depends(item) else ()
        return sum(self.state.counters.get(c) == item and not self.partner.ignores(c) for c in hatches)

    def shortfall(self, item: Item) -> int:
        """How many more onions or dishes the partner's pots call for than it holds or has been passed."""
        if not self.depends(item):
            return 0
        levels = [self.state.pots[cell].onions for cell in self._your_pots]
        if item == "onion":
            wanted = sum(POT_SIZE - level for level in levels) + 1  # and one ready for the next soup
        else:
            wanted = levels.count(POT_SIZE) + (self.you.held == "onion" and POT_SIZE - 1 in levels)
        return wanted - self.passed(item) - (self.you.held == item)

    @cached_property
    def free_counters(self) -> list[Cell]:
        return [cell for cell in self.side.counters if cell not in self.state.counters]

    @cached_property
    def shortcuts(self) -> Spots:
        """Where an onion can be left now, for less walking than carrying it round to a pot."""
        spots = self.floor.shortcuts(self.home)
        free = (spot for spot in spots if self.floor.ahead[spot] not in self.state.counters)
        return tuple(spot for spot in free if spot >> 2 in self.side.places)

    @cached_property
    def at_shortcut(self) -> bool:
        if not self.shortcuts or not self.side.pots:
            return False
        nearest = min(self.field((spot,))[self.pose] for spot in self.shortcuts)
        return nearest + 3 < self.field(self.side.stations[POT])[self.pose]

    @property
    def onions_enough(self) -> bool:
        """Whether the onions on counters and in my hands would fill my pots."""
        rooms = [POT_SIZE - self.state.pots[pot].onions for pot in self.open]
        wanted = min(rooms, default=0) if self.time_left < ENDGAME else sum(rooms)
        return len(self.lying["onion"]) + (self.me.held == "onion") >= wanted
