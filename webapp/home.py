"""The data folder, which holds everything that this machine stores."""

import os
import secrets
from pathlib import Path

import platformdirs
from filelock import FileLock

from causal.errors import InputError


def data_folder() -> Path:
    named = os.environ.get("CAUSALPLAN_DATA") or platformdirs.user_data_dir("causalplan", appauthor=False)
    folder = Path(named).expanduser().resolve()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        # SQLite gives its journals the database's permissions, so this keeps them private as well.
        if not (database := folder / "causalplan.sqlite3").exists():
            database.touch(mode=0o600)
    except OSError as error:
        raise InputError(
            f"The data folder {folder} cannot be used ({error.strerror}). Set CAUSALPLAN_DATA to another."
        ) from None
    return folder


def write_private(path: Path, text: str) -> None:
    """Readers see the whole text or none, and only this user can be one."""
    draft = path.with_suffix(".new")
    draft.touch(mode=0o600)
    draft.write_text(text)
    draft.replace(path)


def secret_key(folder: Path) -> str:
    path = folder / "secret-key"
    if not path.exists():
        with FileLock(folder / "prepare.lock"):
            if not path.exists():
                write_private(path, secrets.token_urlsafe(50))
    return path.read_text()
