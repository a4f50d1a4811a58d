"""The skills that a chef chooses between, and how to read them off a game."""

from planner.kitchen.layout import COUNTER, Kitchen
from planner.kitchen.state import Item, State

# The paper's seven, and three more that play needs; each with its plain words.
SKILL_WORDS = {
    "pickup_onion": "Fetch an onion",
    "put_onion_in_pot": "Put the onion in a pot",
    "pickup_dish": "Fetch a dish",
    "fill_dish_with_soup": "Fill the dish with soup",
    "deliver_soup": "Serve the soup",
    "place_onion_on_counter": "Set the onion down",
    "place_dish_on_counter": "Set the dish down",
    "pickup_soup": "Pick up a soup",
    "place_soup_on_counter": "Set the soup down",
    "wait": "Wait",
}
SKILLS = tuple(SKILL_WORDS)
# What each item is for.
USE: dict[Item, str] = {"onion": "put_onion_in_pot", "dish": "fill_dish_with_soup", "soup": "deliver_soup"}


def finished_skill(kitchen: Kitchen, before: State, after: State, seat: int) -> str | None:
    """The skill that a seat completed in one step, if its hands changed."""
    was, now = before.bodies[seat], after.bodies[seat]
    if was.held == now.held:
        return None
    if was.held is None:
        return f"pickup_{now.held}"
    return f"place_{was.held}_on_counter" if kitchen.tiles[was.ahead] == COUNTER else USE[was.held]
