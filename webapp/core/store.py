"""The planner's `Store`, in the database."""

import hashlib
import secrets
from collections.abc import Mapping

from django.db import transaction
from django.utils.text import slugify

from causal.errors import InputError
from planner.kitchen.layout import Kitchen
from planner.store import Scores
from webapp.core.models import CausalModel, LlmScore, Partner, kitchen_fields


class DatabaseStore:
    def causal_model(self, name: str) -> bytes | None:
        data = CausalModel.objects.filter(name=name).values_list("data", flat=True).first()
        return None if data is None else bytes(data)

    def add_causal_model(self, name: str, data: bytes, kitchen: Kitchen, source: str) -> None:
        title = f"{kitchen.title}, from {source}"[:200]
        model = CausalModel(name=name, title=title, source=source, data=data, **kitchen_fields(kitchen))
        CausalModel.objects.bulk_create([model], ignore_conflicts=True)

    def llm_scores(self, model: str, prompt: str) -> Scores | None:
        return LlmScore.objects.filter(key=_key(model, prompt)).values_list("scores", flat=True).first()

    def add_llm_scores(self, model: str, scores: Mapping[str, Scores]) -> None:
        rows = [
            LlmScore(key=_key(model, prompt), model=model, prompt=prompt, scores=scored)
            for prompt, scored in scores.items()
        ]
        LlmScore.objects.bulk_create(rows, ignore_conflicts=True)

    def partner_names(self) -> list[str]:
        return list(Partner.objects.order_by("name").values_list("name", flat=True).distinct())

    def partner_weights(self, name: str, kitchen: Kitchen) -> bytes | None:
        found = Partner.objects.filter(name=name, kitchen_key=kitchen.key)
        weights = found.values_list("weights", flat=True).first()
        return None if weights is None else bytes(weights)


def _key(model: str, prompt: str) -> str:
    return hashlib.sha256(f"{model}\0{prompt}".encode()).hexdigest()


def keep_causal_model(
    data: bytes, title: str, source: str, kitchen: Kitchen | None, *, visitor: str = "", shared: bool = False
) -> CausalModel:
    """Store a model under a new name, which cannot be guessed: whoever has it may open the model."""
    name = f"{slugify(title)[:40].strip('-') or 'model'}-{secrets.token_hex(8)}"
    return CausalModel.objects.create(
        name=name,
        title=title[:200],
        source=source[:300],
        data=data,
        visitor=visitor,
        shared=shared,
        **kitchen_fields(kitchen),
    )


@transaction.atomic
def keep_partner(name: str, weights: Mapping[Kitchen, bytes]) -> None:
    """Add a chef's weights. Stored results name the chef, so other weights never replace them."""
    for kitchen, data in weights.items():
        defaults = {"weights": data, **kitchen_fields(kitchen)}
        partner, _ = Partner.objects.get_or_create(name=name, kitchen_key=kitchen.key, defaults=defaults)
        if bytes(partner.weights) != data:
            raise InputError(
                f"{name!r} already has other weights for {kitchen.title}. "
                "Choose another name, or delete that partner in the admin first."
            )
