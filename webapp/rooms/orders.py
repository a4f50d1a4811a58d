"""Reading what a page sends to its room."""

from dataclasses import dataclass
from typing import Any

import orjson

from causal.errors import InputError
from planner.kitchen.state import ACTIONS
from webapp.core.limits import MESSAGE_BYTES

FASTEST_MS, SLOWEST_MS = 50, 2000
PLAIN = ("pause", "resume", "step")
RANGES = {"gamma": (0, 1), "pace": (FASTEST_MS, SLOWEST_MS)}


@dataclass(frozen=True)
class Order:
    kind: str
    value: Any = None
    number: int = 0  # a key's; frames say which number was played last


def read_order(text: str | None) -> Order:
    if text is None or len(text) > MESSAGE_BYTES:
        raise InputError(f"A message must be text of at most {MESSAGE_BYTES} characters.")
    try:
        message = orjson.loads(text)
    except orjson.JSONDecodeError:
        message = None
    if not isinstance(message, dict) or not isinstance(kind := message.get("type"), str):
        raise InputError('A message must be a JSON object with a "type".')
    value = message.get("value")
    if kind == "key":
        number = message.get("number", 0)
        if value not in ACTIONS or type(number) is not int:
            raise InputError(f'A key has a "value" among {", ".join(ACTIONS)}, and a whole "number".')
        return Order(kind, value, number)
    if kind in RANGES:
        low, high = RANGES[kind]
        if not isinstance(value, int | float) or not low <= value <= high:
            raise InputError(f'The "value" of {kind} must be a number from {low} to {high}.')
        return Order(kind, float(value))
    if kind not in PLAIN:
        raise InputError(f"The types of message are: key, {', '.join([*PLAIN, *RANGES])}.")
    return Order(kind)
