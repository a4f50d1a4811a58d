"""The `causalplan` command."""

import os
import sys

from django.core.management import execute_from_command_line

from causal.errors import InputError


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "webapp.settings"
    try:
        execute_from_command_line(sys.argv)
    except InputError as error:
        sys.exit(f"Error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
