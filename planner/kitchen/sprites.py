"""Where overcooked-ai keeps its sprites and recorded games."""

from importlib.metadata import distribution
from pathlib import Path


def package_data() -> Path:
    """overcooked-ai's data folder, found without importing the package, which would load gym."""
    return Path(str(distribution("overcooked-ai").locate_file("overcooked_ai_py/data")))


def sprite_folder() -> Path:
    """The atlases `chefs`, `objects`, `soups` and `terrain`, each a .png and a .json."""
    return package_data() / "graphics"
