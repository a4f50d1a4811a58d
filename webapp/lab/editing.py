"""Edges that are cut or scaled, as a link carries them."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from causal.errors import InputError
from causal.model import Model
from webapp.lab.limits import MAX_EDITS

_EDIT = re.compile(r"(\d{1,3})-(\d{1,3})x(\d(?:\.\d{1,2})?)", re.ASCII)


class Edit(NamedTuple):
    cause: str
    effect: str
    factor: float


def read_edits(model: Model, texts: Sequence[str]) -> list[Edit]:
    """`12-3x0.5` halves the edge from fact 12 to skill 3: names may hold any character, numbers cannot."""
    if len(texts) > MAX_EDITS:
        raise InputError(f"At most {MAX_EDITS} edges can be changed at once. Save these, then change more.")
    edits = []
    for text in texts:
        found = _EDIT.fullmatch(text)
        if not found or int(found[1]) >= len(model.facts) or int(found[2]) >= len(model.actions):
            raise InputError(f"{text[:30]!r} is no edge of this model. Choose the edge again.")
        edits.append(Edit(model.facts[int(found[1])], model.actions[int(found[2])], float(found[3])))
    return edits


def edited(model: Model, edits: Sequence[Edit]) -> Model:
    for edit in edits:
        model = model.scaled(*edit)
    return model


def describe(edits: Sequence[Edit]) -> str:
    return ", ".join(
        f"{cause} → {effect} {f'scaled by {factor:g}' if factor else 'cut'}"
        for cause, effect, factor in edits
    )
