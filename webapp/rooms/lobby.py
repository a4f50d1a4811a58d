"""The lobby's form: what a new room can be made of."""

from typing import Any

from django import forms

from causal.errors import InputError
from causal.matrix import MatrixModel
from planner.chefs.registry import kinds
from planner.chefs.spec import MAX_LENGTH, Spec, parse_spec
from planner.kitchen.layout import Kitchen
from planner.match import MAX_STEPS, PERSON
from webapp.core.kitchens import chosen_kitchen
from webapp.core.store import DatabaseStore
from webapp.rooms.models import TICK_MS, StoredMatch
from webapp.rooms.opening import check_visitors_may_use, open_room
from webapp.rooms.orders import FASTEST_MS, SLOWEST_MS
from webapp.rooms.waiting import shared_models

PACES = {400: "Slow", 250: "Relaxed", TICK_MS: "Normal", 100: "Fast"}
LENGTHS = {steps: f"{steps:,} steps" for steps in (200, 400, 800, 2000)}
VARIANTS = {"causalplan:profile=paper": "CausalPlan, as published"}
DEFAULTS: dict[str, Any] = {
    "kitchen": "cramped_room",
    "player": PERSON,
    "partner": "causalplan",
    "model": "",
    "seat": 0,
    "tick_ms": TICK_MS,
    "steps": 400,
}


class NewRoom(forms.Form):
    """Any field may be left out for its default."""

    kitchen = forms.CharField(required=False, max_length=100)
    player = forms.CharField(required=False, max_length=MAX_LENGTH)
    partner = forms.CharField(required=False, max_length=MAX_LENGTH)
    model = forms.SlugField(required=False, max_length=100)
    seat = forms.IntegerField(required=False, min_value=0, max_value=1)
    tick_ms = forms.IntegerField(required=False, min_value=FASTEST_MS, max_value=SLOWEST_MS)
    steps = forms.IntegerField(required=False, min_value=1, max_value=MAX_STEPS)
    turn_based = forms.BooleanField(required=False)

    def open(self, visitor: str, *, staff: bool) -> StoredMatch:
        if not self.is_valid():
            raise InputError(" ".join(f"{name}: {errors[0]}" for name, errors in self.errors.items()))
        chosen = DEFAULTS | {name: value for name, value in self.cleaned_data.items() if value}
        chefs = [with_model(chosen[role], chosen["model"]) for role in ("player", "partner")]
        if not staff:
            check_visitors_may_use(chefs)
        return open_room(
            chosen_kitchen(visitor, chosen["kitchen"]),
            (chefs[chosen["seat"]], chefs[1 - chosen["seat"]]),
            visitor,
            steps=chosen["steps"],
            seat=chosen["seat"],
            tick_ms=chosen["tick_ms"],
            turn_based=self.cleaned_data["turn_based"],
        )


def with_model(chef: str, model: str) -> str:
    """The agent that this stored model drives. The paper's kind of matrix needs the paper's profile."""
    spec = parse_spec(chef)
    if not model or spec.name != "causalplan":
        return str(spec)
    published = isinstance(shared_models().causal(model), MatrixModel)
    if spec.options.get("profile") == "paper" and not published:
        raise InputError("The published method needs a model learned its own way. Leave the kitchen's own.")
    profile = {"profile": "paper", "scoring": "exact"} if published and "profile" not in spec.options else {}
    return str(Spec(spec.name, {**spec.options, **profile, "sca": model}))


def chef_choices(kitchens: dict[str, Kitchen]) -> list[dict[str, str]]:
    """Each chef, with the kitchens that it can play."""
    choices = [
        {
            "value": name,
            "title": kind.title,
            "kitchens": " ".join(key for key, kitchen in kitchens.items() if kind.plays(kitchen)),
        }
        for name, kind in kinds(DatabaseStore()).items()
    ]
    return choices + [
        {"value": chef, "title": title, "kitchens": " ".join(kitchens)} for chef, title in VARIANTS.items()
    ]
