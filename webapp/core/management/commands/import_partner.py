from argparse import ArgumentParser
from typing import Any

from planner.chefs.registry import check_partner_name
from planner.published.reading import read_folder
from webapp.core.command import SiteCommand
from webapp.core.store import keep_partner


class Command(SiteCommand):
    help = "Import a published agent, which can then be picked as a chef."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", help="what to call the chef, such as sp")
        parser.add_argument(
            "folder", help="holds <layout>/model.json and its shards, or <layout>.safetensors"
        )
        parser.add_argument("--json", action="store_true")

    def handle(self, *args: Any, name: str, folder: str, json: bool, **options: Any) -> None:
        name, weights = check_partner_name(name), read_folder(folder)
        keep_partner(name, weights)
        layouts = [kitchen.name for kitchen in weights]
        if json:
            self.print_json({"name": name, "layouts": layouts})
        else:
            self.print(f"The chef {name} can now play: {', '.join(layouts)}.")
