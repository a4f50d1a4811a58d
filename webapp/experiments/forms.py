"""The admin's form for a batch. It fills in the keys of an experiment file, so both are checked alike."""

import contextlib
from typing import Any

from django import forms

from causal.errors import InputError
from planner.chefs.causalplan import CAUSALPLAN_OPTIONS
from planner.chefs.registry import kinds
from planner.cloning.network import PROXIES
from planner.kitchen.layout import KITCHENS, Kitchen
from webapp.core.models import UserKitchen
from webapp.core.store import DatabaseStore
from webapp.experiments.plan import RANGES, Plan, check_plan, no_other_kitchen, plan_from

LISTED = 30
DEFAULT = Plan(KITCHENS, ("causalplan",), tuple(f"bc:proxy={n + 1}" for n in range(PROXIES)), episodes=5)


def stored_kitchen(name: str) -> Kitchen:
    """For an uploaded file, which must never make the server read a path."""
    found = {row.kitchen for row in UserKitchen.objects.filter(kitchen_name__iexact=name)[:LISTED]}
    if len(found) > 1:
        raise InputError(f"Several stored kitchens are named {name!r}. Draw yours under [kitchens].")
    return found.pop() if found else no_other_kitchen(name)


def _choice(name: str, kitchen: Kitchen) -> str:
    """A user's kitchen travels in its checkbox, so one from an uploaded file need not be stored."""
    return name if name in KITCHENS else f"{name}|{'/'.join(kitchen.rows)}"


def _stored_choices() -> list[str]:
    rows = UserKitchen.objects.order_by("-shared", "-created")[:LISTED]
    # Many are called "My kitchen".
    named = {row.kitchen: f"{row.kitchen_name} ({row.kitchen.key[:4]})" for row in reversed(rows)}
    return [_choice(name, kitchen) for kitchen, name in reversed(named.items())]


def _whole(key: str, **words: Any) -> forms.IntegerField:
    return forms.IntegerField(min_value=RANGES[key][0], max_value=RANGES[key][1], **words)


class BatchForm(forms.Form):
    title = forms.CharField(max_length=200, required=False)
    description = forms.CharField(max_length=5000, required=False, widget=forms.Textarea({"rows": 2}))
    layouts = forms.MultipleChoiceField(label="Kitchens", widget=forms.CheckboxSelectMultiple)
    chefs = forms.CharField(
        widget=forms.Textarea({"rows": 5, "spellcheck": "false"}),
        help_text="One a line. Each is compared with the first.",
    )
    partners = forms.CharField(
        widget=forms.Textarea({"rows": 5, "spellcheck": "false"}),
        help_text="One a line. Every chef plays with each.",
    )
    sweep = forms.CharField(
        required=False,
        widget=forms.TextInput({"placeholder": "gamma = 0, 0.25, 0.5, 0.75, 1"}),
        help_text="Repeats each chef that has this option, and draws the scores as a curve.",
    )
    seats = forms.ChoiceField(label="The chef's seat", choices={"01": "Both", "0": "Seat 0", "1": "Seat 1"})
    episodes = _whole("episodes", help_text="In each seat")
    steps = _whole("steps", label="Length", help_text="In steps")
    seed = _whole("seed")

    def __init__(self, data: Any = None, plan: Plan = DEFAULT) -> None:
        initial: dict[str, Any] = {
            **{key: getattr(plan, key) for key in ("title", "description", "episodes", "steps", "seed")},
            "layouts": [_choice(name, kitchen) for name, kitchen in plan.kitchens.items()],
            "chefs": "\n".join(plan.listed),
            "partners": "\n".join(plan.partners),
            "sweep": "".join(f"{key} = {', '.join(map(str, values))}" for key, values in plan.sweep.items()),
            "seats": "".join(map(str, plan.seats)),
        }
        super().__init__(data, initial=initial, label_suffix="")
        picked = data.getlist("layouts") if data else initial["layouts"]
        # The picked ones keep their order, and hide a stored kitchen of the same floor plan.
        offered: dict[str, str] = {}
        for choice in [*picked, *KITCHENS, *_stored_choices()]:
            offered.setdefault(choice.rpartition("|")[2], choice)
        self.fields["layouts"].choices = [  # type: ignore[attr-defined]
            (choice, KITCHENS[choice].title if choice in KITCHENS else choice.rpartition("|")[0])
            for choice in offered.values()
        ]

    def clean(self) -> None:
        if not self.errors:
            try:
                self.plan = plan_from(self._document())
                check_plan(self.plan, DatabaseStore())
            except InputError as error:
                raise forms.ValidationError(str(error)) from None

    def _document(self) -> dict[str, Any]:
        given = self.cleaned_data
        choices = [choice.rpartition("|") for choice in given["layouts"]]
        option, _, values = given["sweep"].partition("=")
        return given | {
            "layouts": [name or rest for name, _, rest in choices],
            "kitchens": {name: rows.replace("/", "\n") for name, _, rows in choices if name},
            **{key: list(filter(str.strip, given[key].splitlines())) for key in ("chefs", "partners")},
            "seats": list(map(int, given["seats"])),
            "description": "\n".join(given["description"].splitlines()),
            "sweep": {option.strip(): _values(values)} if given["sweep"] else {},
        }


def _values(text: str) -> list[str | float]:
    return [_value(word) for word in text.strip(" []").replace(",", " ").split()]


def _value(word: str) -> str | float:
    for kind in (int, float):
        with contextlib.suppress(ValueError):
            return kind(word)
    return word


def chef_options() -> dict[str, dict[str, Any]]:
    """For the page's picker: each chef's title, and what its options allow, the common ones first."""
    offered = {}
    for name, kind in kinds(DatabaseStore()).items():
        keys = [key for key in (*CAUSALPLAN_OPTIONS, "profile", *kind.options) if key in kind.options]
        offered[name] = {"title": kind.title, "options": {key: kind.options[key].allowed for key in keys}}
    return offered
