"""The prompt that describes a situation to the language model."""

from planner.kitchen.layout import Kitchen
from planner.kitchen.state import State

DEFAULT_MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"


def cache_name(model: str) -> str:
    return model


def describe(kitchen: Kitchen, state: State, seat: int) -> str:
    return f"I hold {state.bodies[seat].held or 'nothing'}."
