"""A model in other tools' formats, and as one file that another site can import."""

from dataclasses import replace

from causal.model import Model
from planner.kitchen.layout import KITCHENS, Kitchen, published_name
from planner.kitchen.reading import parse_kitchen

TYPES = {
    "csv": "text/csv; charset=utf-8",
    "dot": "text/vnd.graphviz; charset=utf-8",
    "gml": "text/plain; charset=utf-8",
    "dagitty": "text/plain; charset=utf-8",
    "safetensors": "application/octet-stream",
}


def export_text(model: Model, kind: str, measure: str, threshold: float, indirect: bool) -> str:
    """A graph has the edges that the page shows with these settings. The matrix is always whole."""
    from causal import export  # networkx would slow the server's start

    if kind == "csv":
        # With the mark, Excel reads names as UTF-8.
        return "\ufeff" + export.matrix_csv(model, "probability" if measure == "probability" else "strength")
    edges = [edge for edge in model.edges(indirect=indirect) if abs(getattr(edge, measure)) >= threshold]
    return {"dot": export.dot, "gml": export.gml, "dagitty": export.dagitty}[kind](model, edges)


def write_model(model: Model, title: str, kitchen: Kitchen | None) -> bytes:
    # Cut short, as a file's settings take 2,000 characters and an emoji counts twelve.
    about = {"title": title[:70]} | ({"kitchen": kitchen.name[:30], "grid": kitchen.grid} if kitchen else {})
    return replace(model, settings={**model.settings, **about}).to_bytes()


def read_model(data: bytes) -> tuple[Model, str, Kitchen | None]:
    """The model, its title and its kitchen. A file straight from `Model.to_bytes` has neither."""
    model = Model.from_bytes(data)
    settings = dict(model.settings)
    title, name = (one_line(str(settings.pop(key, ""))) for key in ("title", "kitchen"))
    grid = str(settings.pop("grid", ""))
    kitchen = parse_kitchen(grid, name[:100] or "Imported kitchen") if grid else None
    if kitchen and (published := published_name(kitchen)):
        kitchen = KITCHENS[published]
    return replace(model, settings=settings), title, kitchen


def one_line(text: str) -> str:
    return " ".join("".join(letter if letter.isprintable() else " " for letter in text).split())
