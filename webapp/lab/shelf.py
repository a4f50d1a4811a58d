"""The models on offer: stored ones, and stock ones that are learned when someone first opens them."""

from dataclasses import dataclass
from typing import Any

from django.http import Http404
from django.urls import reverse
from django.utils.text import slugify

from causal.model import Model
from planner.kitchen.layout import KITCHENS, Kitchen
from planner.match import PERSON
from planner.models import RECIPE, default_model_name
from webapp.core.kitchens import kitchen_choices
from webapp.core.models import CausalModel, Partner
from webapp.rooms.waiting import shared_models
from webapp.work.health import FIRST_KITCHEN

TEACHER = "teacher"  # the source of a kitchen's own model
LISTED = 50
SOURCE_WORDS = {
    TEACHER: ("The agent's own", "the scripted expert's advice, in games with all sorts of partners"),
    PERSON: ("People", "the human games recorded by Carroll et al. (2019)"),
    "expert": ("The expert", "the scripted expert playing with itself"),
}


@dataclass(frozen=True)
class Entry:
    name: str
    title: str
    source: str  # in words
    kitchen: Kitchen | None
    stock: str = ""  # for a stock model, who plays for it

    @property
    def url(self) -> str:
        return reverse("lab_model", args=[self.name])

    @property
    def short(self) -> str:
        """Its title where the kitchen goes without saying."""
        return (
            self.title.removesuffix(f", {self.kitchen.title}") if self.stock and self.kitchen else self.title
        )

    @property
    def stored(self) -> CausalModel | None:
        return CausalModel.objects.defer("data").filter(name=self.name).first()

    def load(self) -> Model:
        model = shared_models().causal(self.name)
        assert model is not None  # only the name "none" has no model
        return model

    def json(self) -> dict[str, Any]:
        rows = self.kitchen and self.kitchen.rows
        return {"name": self.name, "title": self.title, "source": self.source, "url": self.url, "rows": rows}


def stock_entry(kitchen: Kitchen, source: str) -> Entry:
    name = default_model_name(kitchen) if source == TEACHER else f"{source}-{kitchen.key}-r{RECIPE}"
    who, words = SOURCE_WORDS.get(source, (source, f"{source} playing with itself"))
    return Entry(name, f"{who}, {kitchen.title}", words, kitchen, source)


AGENT, PEOPLE, EXPERT = (stock_entry(FIRST_KITCHEN, source) for source in SOURCE_WORDS)


def stock(visitor: str) -> list[Entry]:
    partners = list(Partner.objects.order_by("name").values_list("name", "kitchen_key"))
    entries = []
    for kitchen in dict.fromkeys(kitchen_choices(visitor).values()):
        sources = [*SOURCE_WORDS] if kitchen in KITCHENS.values() else [TEACHER]
        # A name that a link cannot carry can still be a source on the Learn page.
        sources += [name for name, key in partners if key == kitchen.key and name == slugify(name) != TEACHER]
        entries += [stock_entry(kitchen, source) for source in sources]
    return entries


def stored_entry(row: CausalModel) -> Entry:
    kitchen = row.kitchen if row.grid else None
    if kitchen and row.name == default_model_name(kitchen):
        return stock_entry(kitchen, TEACHER)
    return Entry(row.name, row.title, row.source, kitchen)


def listed(visitor: str) -> list[Entry]:
    """The visitor's own models and the shared ones, the newest first."""
    return [stored_entry(row) for row in CausalModel.listed_to(visitor).defer("data")[:LISTED]]


def find(name: str, visitor: str) -> Entry:
    """Whoever knows a model's name may open it."""
    if entry := next((entry for entry in stock(visitor) if entry.name == name), None):
        return entry
    if name.isprintable() and (row := CausalModel.objects.defer("data").filter(name=name).first()):
        return stored_entry(row)
    raise Http404
