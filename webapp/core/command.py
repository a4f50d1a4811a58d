"""What the commands have in common."""

from argparse import ArgumentTypeError
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import orjson
from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.db import OperationalError

from causal.errors import InputError
from planner.models import Models
from webapp.core.database import prepare_database
from webapp.core.store import DatabaseStore

if TYPE_CHECKING:
    from rich.console import RenderableType
    from rich.progress import Progress


class SiteCommand(BaseCommand):
    """Prepares the database first, and reports bad input without a traceback."""

    requires_system_checks: list[str] = []

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            prepare_database()
            return super().execute(*args, **options)
        except InputError as error:
            raise CommandError(str(error)) from None
        except OperationalError as error:
            raise CommandError(f"The database cannot be used: {error}") from None

    def print_json(self, document: object) -> None:
        self.stdout.write(orjson.dumps(document, option=orjson.OPT_SERIALIZE_NUMPY).decode())

    def print(self, renderable: "RenderableType") -> None:
        from rich.console import Console

        # Without markup, users' brackets stay text.
        console = Console(markup=False, highlight=False, emoji=False, soft_wrap=isinstance(renderable, str))
        with console.capture() as captured:
            console.print(renderable)
        self.stdout.write(captured.get(), ending="")


def local_models() -> Models:
    """Models that learn and score in this process, and share the site's database."""
    return Models(DatabaseStore(), settings.LLM)


def progress_bars() -> "Progress":
    """Bars on stderr, which vanish when they are done."""
    from rich import progress
    from rich.console import Console

    console = Console(stderr=True)
    label = progress.TextColumn("{task.description}", markup=False)
    columns = label, progress.BarColumn(), progress.TaskProgressColumn(), progress.TimeElapsedColumn()
    return progress.Progress(
        *columns, console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal
    )


def whole_number(low: int, high: int) -> Callable[[str], int]:
    """An argument type."""

    def read(text: str) -> int:
        if not text.removeprefix("-").isdecimal() or not low <= int(text) <= high:
            raise ArgumentTypeError(f"must be a whole number from {low} to {high:,}, not {text!r}")
        return int(text)

    return read


SEED = whole_number(0, 2**31 - 1)
