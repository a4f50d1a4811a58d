"""A chef as users write it: a name with options, such as `causalplan:gamma=0.7,sca=none`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from causal.errors import InputError

MAX_LENGTH = 300


@dataclass(frozen=True)
class Spec:
    name: str
    options: Mapping[str, str]

    def __str__(self) -> str:
        listed = ",".join(f"{key}={value}" for key, value in self.options.items())
        return f"{self.name}:{listed}" if listed else self.name


@dataclass(frozen=True)
class Option:
    """`read` turns the text into a value, and raises ValueError if it is not `allowed`."""

    allowed: str
    read: Callable[[str], Any]


def parse_spec(text: str) -> Spec:
    if len(text) > MAX_LENGTH or not text.isprintable():
        raise InputError(f"A chef is written on one line, in at most {MAX_LENGTH} characters.")
    name, _, listed = text.partition(":")
    options: dict[str, str] = {}
    for part in filter(str.strip, listed.split(",")):
        key, _, value = (piece.strip() for piece in part.partition("="))
        if not key or not value:
            raise InputError(f"In {text!r}, write each option as name=value, with commas between them.")
        if key.lower() in options:
            raise InputError(f"In {text!r}, the option {key!r} is given twice.")
        options[key.lower()] = value
    return Spec(name.strip().lower(), options)


def read_options(spec: Spec, known: Mapping[str, Option]) -> dict[str, Any]:
    values = {}
    for key, text in spec.options.items():
        if key not in known:
            offered = f"Its options are: {', '.join(known)}." if known else "It takes none."
            raise InputError(f"The chef {spec.name!r} has no option {key!r}. {offered}")
        try:
            values[key] = known[key].read(text)
        except ValueError:
            raise InputError(f"In {str(spec)!r}, {key} must be {known[key].allowed}.") from None
    return values


def between(low: float, high: float, kind: Callable[[str], float] = float) -> Option:
    def read(text: str) -> float:
        if not low <= (value := kind(text)) <= high:
            raise ValueError(text)
        return value

    return Option(f"a {'whole ' if kind is int else ''}number from {low} to {high}", read)


def one_of(*words: str) -> Option:
    return Option(" or ".join(words), lambda text: words[words.index(text.lower())])
