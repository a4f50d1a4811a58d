"""The ready experiments: the files in ready/."""

import tomllib
from pathlib import Path

from webapp.experiments.plan import Plan, read_plan

FOLDER = Path(__file__).parent / "ready"


def ready_files() -> dict[str, Path]:
    return {path.stem: path for path in sorted(FOLDER.glob("*.toml"))}


def ready_experiments() -> list[tuple[str, Plan, Plan | None]]:
    """Each one's name, and its plans at the full size and at the quick one if it has that."""
    found = []
    for name, path in ready_files().items():
        data = path.read_bytes()
        quick = read_plan(data, quick=True) if "quick" in tomllib.loads(data.decode()) else None
        found.append((name, read_plan(data), quick))
    return found
