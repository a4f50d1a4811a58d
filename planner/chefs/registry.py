"""From a chef's name and options to the chef."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial

from causal.errors import InputError
from planner.chefs.base import Chef, Seat
from planner.chefs.bc import BC_OPTIONS, has_proxies, make_bc
from planner.chefs.causalplan import CAUSALPLAN_OPTIONS, CausalPlan
from planner.chefs.expert import Expert
from planner.chefs.imported import make_imported
from planner.chefs.simple import Random, Stay
from planner.chefs.spec import Option, Spec, parse_spec, read_options
from planner.kitchen.layout import KITCHENS, Kitchen
from planner.store import Store


@dataclass(frozen=True)
class Kind:
    """A kind of chef. `make` takes the seat, and each option as a keyword."""

    title: str
    make: Callable[..., Chef]
    options: Mapping[str, Option] = field(default_factory=dict)
    plays: Callable[[Kitchen], bool] = lambda kitchen: True  # answers without loading a model


BUILT_IN = {
    "causalplan": Kind("CausalPlan", CausalPlan, CAUSALPLAN_OPTIONS),
    "expert": Kind("Scripted expert", Expert),
    "bc": Kind("Human proxy", make_bc, BC_OPTIONS, has_proxies),
    "random": Kind("Random", Random),
    "stay": Kind("Stands still", Stay),
}


def kinds(store: Store) -> dict[str, Kind]:
    """Every chef that can be picked, by name."""
    imported = {name: _imported(name, store) for name in store.partner_names() if name not in BUILT_IN}
    return BUILT_IN | imported


def _imported(name: str, store: Store) -> Kind:
    def plays(kitchen: Kitchen) -> bool:
        return store.partner_weights(name, kitchen) is not None

    return Kind(name, partial(make_imported, name), plays=plays)


def check_partner_name(name: str) -> str:
    """The name as it is stored and typed, in lower case. Whether it is taken is for the store to say."""
    name = name.strip().lower()
    if not re.fullmatch(r"[a-z0-9][a-z0-9_.-]{0,39}", name):
        raise InputError(
            "A partner's name has 1 to 40 letters (a to z), digits, dots, dashes and underscores, "
            "and starts with a letter or a digit."
        )
    if name == "human" or name in BUILT_IN:
        raise InputError(f"{name!r} already names a chef. Choose another name.")
    return name


def _kind(spec: Spec, store: Store, kitchen: Kitchen | None) -> Kind:
    known = BUILT_IN if spec.name in BUILT_IN else kinds(store)
    if spec.name not in known:
        raise InputError(f"There is no chef named {spec.name!r}. The chefs are: {', '.join(known)}.")
    kind = known[spec.name]
    if kitchen is not None and not kind.plays(kitchen):
        others = [name for name, other in KITCHENS.items() if kind.plays(other)]
        offer = f", or a kitchen that it plays: {', '.join(others)}" if others else ""
        raise InputError(
            f"The chef {spec.name!r} has no weights for the kitchen {kitchen.name}. Pick another chef{offer}."
        )
    return kind


def check_chef(text: str, store: Store, kitchen: Kitchen | None = None) -> Spec:
    """Refuse an unknown chef or option, or a kitchen that it cannot play, without loading any model."""
    spec = parse_spec(text)
    read_options(spec, _kind(spec, store, kitchen).options)
    return spec


def make_chef(text: str, seat: Seat) -> Chef:
    spec = parse_spec(text)
    kind = _kind(spec, seat.models.store, seat.kitchen)
    return kind.make(seat, **read_options(spec, kind.options))
