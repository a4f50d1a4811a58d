"""Which skills cannot be done now, and why. Whether a skill is wise is for the models to say."""

from planner.control.floor import SOURCE
from planner.control.view import View
from planner.kitchen.layout import SERVING
from planner.kitchen.state import POT_SIZE, Item
from planner.skills import USE

BLOCKED = "you are in the way"


def faults(view: View) -> dict[str, str]:
    """The reason against each invalid skill. `wait` is always valid."""
    found = {}
    held = view.me.held
    for item, use in USE.items():
        pickup, place = f"pickup_{item}", f"place_{item}_on_counter"
        if fault := "my hands are full" if held else _pickup_fault(view, item):
            found[pickup] = fault
        if held != item:
            found[use] = found[place] = f"no {item} in hand"
            continue
        if fault := _use_fault(view, item):
            found[use] = fault
        if not view.free_counters:
            found[place] = "no free counter"
    return found


def _pickup_fault(view: View, item: Item) -> str | None:
    if view.sources(item):
        return None
    lying = any(found == item and cell in view.home.spots for cell, found in view.state.counters.items())
    return BLOCKED if lying or view.home.stations.get(SOURCE.get(item, "")) else f"no {item} within reach"


def _use_fault(view: View, item: Item) -> str | None:
    if item == "soup":
        if view.side.stations[SERVING]:
            return None
        return BLOCKED if view.home.stations[SERVING] else "no serving spot within reach"
    if view.open if item == "onion" else view.soups:
        return None
    if not view.home.pots:
        return "no pot within reach"
    if any((view.state.pots[pot].onions == POT_SIZE) == (item == "dish") for pot in view.home.pots):
        return BLOCKED
    return "no pot has room" if item == "onion" else "no soup is cooking"
