"""Which models there are. The operator says so in the environment; a visitor can only pick an alias.

CAUSALPLAN_LLM names the default model, and CAUSALPLAN_MODEL_<ALIAS> each further one. Beside either,
<variable>_URL makes it a model on an OpenAI-compatible server, with <variable>_KEY if that needs one.
"""

import os
import re
from dataclasses import dataclass, field

DEFAULT_MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"
BUILT_IN = {"small": "HuggingFaceTB/SmolLM2-135M-Instruct"}
ALIAS = "alias:"  # no model on Hugging Face starts so
_VARIABLE = re.compile(r"CAUSALPLAN_MODEL_([A-Z0-9]+)")


@dataclass(frozen=True)
class Source:
    model: str
    url: str = field(default="", repr=False)
    key: str = field(default="", repr=False)


def aliases() -> list[str]:
    named = (
        found[1].lower()
        for name, value in os.environ.items()
        if value and (found := _VARIABLE.fullmatch(name))
    )
    return sorted({*BUILT_IN, *named} - {"none"})


def source_of(name: str) -> Source:
    """`name` is the default model's, or `ALIAS` and an alias."""
    if name.startswith(ALIAS):
        alias = name.removeprefix(ALIAS)
        variable = f"CAUSALPLAN_MODEL_{alias.upper()}"
        model = _setting(variable) or BUILT_IN.get(alias, name)
    else:
        variable, model = "CAUSALPLAN_LLM", name
        if name != (_setting(variable) or DEFAULT_MODEL):
            return Source(model)
    return Source(model, _setting(f"{variable}_URL"), _setting(f"{variable}_KEY"))


def _setting(variable: str) -> str:
    return os.environ.get(variable, "").strip()
