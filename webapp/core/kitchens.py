"""The kitchens that a visitor can choose from."""

from causal.errors import InputError
from planner.kitchen.layout import KITCHENS, Kitchen
from webapp.core.models import UserKitchen, kitchen_fields

LISTED = 20


def kitchen_choices(visitor: str) -> dict[str, Kitchen]:
    """The five by name, then shared ones and the visitor's own by key. A page never names a file."""
    added = (row.kitchen for row in UserKitchen.listed_to(visitor)[:LISTED])
    return KITCHENS | {kitchen.key: kitchen for kitchen in added}


def chosen_kitchen(visitor: str, choice: str) -> Kitchen:
    if kitchen := KITCHENS.get(choice) or kitchen_choices(visitor).get(choice):
        return kitchen
    raise InputError("That kitchen is not on offer. Choose one from the list.")


def keep_kitchen(visitor: str, kitchen: Kitchen) -> str:
    """Add it to the visitor's choices, and return its key there."""
    if KITCHENS.get(kitchen.name) == kitchen:
        return kitchen.name
    UserKitchen.objects.filter(visitor=visitor, grid=kitchen.grid, shared=False).delete()
    UserKitchen.objects.create(visitor=visitor, **kitchen_fields(kitchen))
    return kitchen.key
