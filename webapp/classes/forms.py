"""What an instructor chooses for a class or its next round."""

from typing import Any

from django import forms

from causal.errors import InputError
from planner.chefs.registry import check_chef
from planner.chefs.spec import MAX_LENGTH
from planner.kitchen.layout import Kitchen
from webapp.classes.limits import LONGEST_SECONDS, SHORTEST_SECONDS
from webapp.core.models import kitchen_fields
from webapp.core.store import DatabaseStore
from webapp.rooms.lobby import PACES


class RulesForm(forms.Form):
    kitchen = forms.CharField(max_length=100)
    partner = forms.CharField(max_length=MAX_LENGTH)
    seconds = forms.IntegerField(min_value=SHORTEST_SECONDS, max_value=LONGEST_SECONDS)
    tick_ms = forms.TypedChoiceField(label="Pace", choices=PACES, coerce=int)

    def fields_for(self, kitchens: dict[str, Kitchen]) -> dict[str, Any]:
        """The row's fields, or `InputError`."""
        if not self.is_valid():
            raise InputError(" ".join(f"{self[name].label}: {said[0]}" for name, said in self.errors.items()))
        chosen = dict(self.cleaned_data)
        if (kitchen := kitchens.get(chosen.pop("kitchen"))) is None:
            raise InputError("That kitchen is not on offer. Choose one from the list.")
        chosen["partner"] = str(check_chef(chosen["partner"], DatabaseStore(), kitchen))
        return chosen | kitchen_fields(kitchen)


class ClassForm(RulesForm):
    title = forms.CharField(label="Name", max_length=80)
