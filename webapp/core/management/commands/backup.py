import sqlite3
from argparse import ArgumentParser
from contextlib import closing
from pathlib import Path
from typing import Any

from django.db import connection

from causal.errors import InputError
from webapp.core.command import SiteCommand


class Command(SiteCommand):
    help = "Copy everything that is stored into a new data folder. The server may be running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folder", type=Path, help="to restore, point CAUSALPLAN_DATA at it")

    def handle(self, *args: Any, folder: Path, **options: Any) -> None:
        if connection.vendor != "sqlite":
            raise InputError("With DATABASE_URL, everything is in PostgreSQL: back it up with pg_dump.")
        target = folder / Path(connection.settings_dict["NAME"]).name
        draft = target.with_suffix(".partial")
        if target.exists():
            raise InputError(f"{folder} already holds a database. Name a new folder.")
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            draft.touch(mode=0o600)
            connection.ensure_connection()
            with closing(sqlite3.connect(draft)) as copy:
                connection.connection.backup(copy)
            draft.replace(target)
        except (OSError, sqlite3.Error) as error:
            raise InputError(f"The backup could not be written: {error}.") from None
        self.print(f"Backed up to {folder}. To restore it, set CAUSALPLAN_DATA to that folder.")
