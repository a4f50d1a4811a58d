from argparse import ArgumentParser
from typing import Any
from urllib.error import HTTPError

from causal.errors import InputError
from webapp.bench.load import Load, run_load
from webapp.core import limits
from webapp.core.command import SiteCommand, progress_bars, whole_number


class Command(SiteCommand):
    help = (
        "Load a server that runs on this machine with rooms of a scripted person and a chef. "
        "It stores the matches, so give that server a CAUSALPLAN_DATA of its own."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--port", type=whole_number(1, 65535), nargs="+", default=[8000], help="one for each web process"
        )
        parser.add_argument("--rooms", type=whole_number(1, limits.ROOMS), default=100)
        parser.add_argument("--partner", default="causalplan")
        parser.add_argument(
            "--spectators", type=whole_number(0, limits.VIEWERS), default=0, help="of the first room"
        )
        parser.add_argument("--seconds", type=whole_number(1, 600), default=60)
        parser.add_argument("--json", action="store_true")

    def handle(self, *args: Any, port: list[int], json: bool, **options: Any) -> None:
        load = Load(options["rooms"], options["partner"], options["seconds"], options["spectators"])
        try:
            with progress_bars() as bars:
                bars.add_task(f"Playing {load.rooms} rooms for {load.seconds} s", total=None)
                report = run_load(load, port)
        except HTTPError as error:
            raise InputError(
                f"The server refused a room ({error.code} {error.reason}). Check --partner."
            ) from None
        except TimeoutError:
            raise InputError("The games did not end in time. Try fewer --rooms.") from None
        except (OSError, ExceptionGroup):
            raise InputError(
                "No server answers on that --port of this machine. Start `serve` first."
            ) from None
        if json:
            self.print_json(report)
        else:
            for name, figure in report.items():
                self.print(f"{name.replace('_', ' '):<26}{'-' if figure is None else round(figure, 2):>10}")
