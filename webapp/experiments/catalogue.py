"""The ready experiments: the files in ready/."""

from pathlib import Path

FOLDER = Path(__file__).parent / "ready"


def ready_files() -> dict[str, Path]:
    return {path.stem: path for path in sorted(FOLDER.glob("*.toml"))}
