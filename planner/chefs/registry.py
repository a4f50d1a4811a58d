"""From a chef's name and options to the chef."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from causal.errors import InputError
from planner.chefs.base import Chef, Seat
from planner.chefs.simple import Random, Stay
from planner.chefs.spec import Option, Spec, parse_spec, read_options
from planner.store import Store


@dataclass(frozen=True)
class Kind:
    """A kind of chef. `make` takes the seat, and each option as a keyword."""

    title: str
    make: Callable[..., Chef]
    options: Mapping[str, Option] = field(default_factory=dict)


BUILT_IN = {
    "random": Kind("Random", Random),
    "stay": Kind("Stands still", Stay),
}


def kinds(store: Store) -> dict[str, Kind]:
    """Every chef that can be picked, by name."""
    return dict(BUILT_IN)


def _kind(spec: Spec, store: Store) -> Kind:
    known = BUILT_IN if spec.name in BUILT_IN else kinds(store)
    if spec.name not in known:
        raise InputError(f"There is no chef named {spec.name!r}. The chefs are: {', '.join(known)}.")
    return known[spec.name]


def check_chef(text: str, store: Store) -> Spec:
    """Refuse an unknown chef or option, without loading any model."""
    spec = parse_spec(text)
    read_options(spec, _kind(spec, store).options)
    return spec


def make_chef(text: str, seat: Seat) -> Chef:
    spec = parse_spec(text)
    kind = _kind(spec, seat.models.store)
    return kind.make(seat, **read_options(spec, kind.options))
