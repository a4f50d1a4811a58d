"""From a chef's name and options to the chef."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from causal.errors import InputError
from planner.chefs.base import Chef, Seat
from planner.chefs.bc import BC_OPTIONS, has_proxies, make_bc
from planner.chefs.custom import Custom, registered
from planner.chefs.expert import Expert
from planner.chefs.imported import make_imported
from planner.chefs.paper import PROFILE_OPTIONS, check_profile, make_causalplan
from planner.chefs.proagent import PROAGENT_OPTIONS, ProAgent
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
    "causalplan": Kind("CausalPlan", make_causalplan, PROFILE_OPTIONS),
    "proagent": Kind("ProAgent", ProAgent, PROAGENT_OPTIONS),
    "expert": Kind("Scripted expert", Expert),
    "bc": Kind("Human proxy", make_bc, BC_OPTIONS, has_proxies),
    "random": Kind("Random", Random),
    "stay": Kind("Stands still", Stay),
}


def kinds(store: Store) -> dict[str, Kind]:
    """Every chef that can be picked, by name."""
    known = _in_code()
    for name in store.partner_names():
        if name in known:
            raise InputError(f"{name!r} names both an imported partner and a chef of your own. Rename yours.")
        known[name] = _imported(name, store)
    return known


def _in_code() -> dict[str, Kind]:
    known = dict(BUILT_IN)
    for point in registered():
        known[_free_name(point.name, known)] = Kind(point.name, partial(Custom, point))
    return known


def _imported(name: str, store: Store) -> Kind:
    def plays(kitchen: Kitchen) -> bool:
        return store.partner_weights(name, kitchen) is not None

    return Kind(name, partial(make_imported, name), plays=plays)


def check_partner_name(name: str) -> str:
    """The name as it is stored and typed, in lower case. Whether a partner has it is for the store to say."""
    return _free_name(name, _in_code())


def _free_name(text: str, known: Mapping[str, Kind]) -> str:
    name = text.strip().lower()
    if not re.fullmatch(r"[a-z0-9][a-z0-9_.-]{0,39}", name):
        raise InputError(
            f"{text[:50]!r} cannot name a chef. Use 1 to 40 letters (a to z), digits, dots, dashes and "
            "underscores, starting with a letter or a digit."
        )
    if name == "human" or name in known:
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


def _options(spec: Spec, kind: Kind, store: Store, kitchen: Kitchen | None) -> dict[str, Any]:
    options = read_options(spec, kind.options)
    if kind.make is make_causalplan:
        check_profile(options)
        if (source := options.get("source", "llm")) not in ("human", "llm"):
            _kind(Spec(source, {}), store, kitchen)
    return options


def check_chef(text: str, store: Store, kitchen: Kitchen | None = None) -> Spec:
    """Refuse an unknown chef or option, or a kitchen that it cannot play, without loading any model."""
    spec = parse_spec(text)
    _options(spec, _kind(spec, store, kitchen), store, kitchen)
    return spec


def make_chef(text: str, seat: Seat) -> Chef:
    spec = parse_spec(text)
    kind = _kind(spec, seat.models.store, seat.kitchen)
    return kind.make(seat, **_options(spec, kind, seat.models.store, seat.kitchen))
