"""overcooked-ai's engine under the classic rules that the papers use."""

import contextlib
import io
from functools import lru_cache
from typing import Any

from planner.kitchen.layout import Kitchen
from planner.kitchen.state import COOK_TICKS, MOVES, POT_SIZE, Action, Body, Cell, Item, Joint, Pot, State

with contextlib.redirect_stderr(io.StringIO()):  # gym prints a banner when it is imported
    from overcooked_ai_py.mdp import overcooked_mdp as mdp

ORDERS = [{"ingredients": ["onion"] * POT_SIZE}]
ENGINE_ACTIONS: dict[Action, Cell | str] = {"stay": (0, 0), "interact": "interact"}
ENGINE_ACTIONS.update(MOVES.items())
_FACING = {offset: direction for direction, offset in MOVES.items()}


class ClassicRules(mdp.OvercookedGridworld):  # type: ignore[misc]
    """A pot starts by itself at three onions, and interacting never starts it."""

    def step_environment_effects(self, state: Any) -> None:
        for soup in state.objects.values():
            if soup.name == "soup" and soup.is_idle and len(soup.ingredients) == POT_SIZE:
                soup.begin_cooking()
        super().step_environment_effects(state)

    def soup_to_be_cooked_at_location(self, state: Any, pos: Cell) -> bool:
        return False


@lru_cache(maxsize=64)
def rules(kitchen: Kitchen) -> ClassicRules:
    terrain = [[kitchen.tiles[x, y] for x in range(kitchen.width)] for y in range(kitchen.height)]
    return ClassicRules(terrain, list(kitchen.starts), layout_name=kitchen.name, start_all_orders=ORDERS)


def to_overcooked(kitchen: Kitchen, state: State) -> Any:
    """The same moment as an `OvercookedState`."""
    rules(kitchen)  # recipes are configured globally, by making a gridworld

    def thing(item: Item, cell: Cell) -> Any:
        if item == "soup":
            return mdp.SoupState.get_soup(cell, num_onions=POT_SIZE, cooking_tick=COOK_TICKS)
        return mdp.ObjectState(item, cell)

    players = [
        mdp.PlayerState(body.cell, MOVES[body.facing], body.held and thing(body.held, body.cell))
        for body in state.bodies
    ]
    objects = {cell: thing(item, cell) for cell, item in state.counters.items()}
    for cell, pot in state.pots.items():
        if pot.onions:
            objects[cell] = mdp.SoupState.get_soup(cell, num_onions=pot.onions, cooking_tick=pot.ticks or -1)
    return mdp.OvercookedState(players, objects, all_orders=ORDERS, timestep=state.step)


def from_overcooked(kitchen: Kitchen, native: Any) -> State:
    first, second = (
        Body(player.position, _FACING[player.orientation], player.held_object and player.held_object.name)
        for player in native.players
    )
    pots, counters = dict(kitchen.start.pots), {}
    for cell, thing in native.objects.items():
        if cell in pots:
            pots[cell] = Pot(len(thing.ingredients), min(max(thing._cooking_tick, 0), COOK_TICKS))
        else:
            counters[cell] = thing.name
    return State(native.timestep, (first, second), pots, counters)


class Game:
    """One running game: `state` now, and `step` to move it on."""

    def __init__(self, kitchen: Kitchen, state: State | None = None) -> None:
        self.kitchen = kitchen
        self.state = state or kitchen.start
        self.score = 0
        self._rules = rules(kitchen)
        self._native = to_overcooked(kitchen, self.state)
        # The engine logs events here; nothing reads them.
        self._events = {event: [False, False] for event in mdp.EVENT_TYPES}

    def step(self, joint: Joint) -> int:
        """Play both chefs' actions and return the points that they earned."""
        actions = ENGINE_ACTIONS[joint[0]], ENGINE_ACTIONS[joint[1]]
        # The three phases of `get_state_transition`, without its deep copy, which is most of its time.
        points = 0
        if "interact" in joint:
            points = sum(self._rules.resolve_interacts(self._native, actions, self._events)[0])
        self._rules.resolve_movement(self._native, actions)
        self._rules.step_environment_effects(self._native)
        self.state = from_overcooked(self.kitchen, self._native)
        self.score += points
        return points
