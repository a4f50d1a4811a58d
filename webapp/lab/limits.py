"""The lab's limits. docs/lab.md lists them, and the pages state them."""

from causal.errors import InputError
from causal.table import Table
from webapp.core.limits import Quota

# The web process loads a model to intervene on it, between the ticks of live games.
MAX_CELLS = 5_000_000
MAX_EDITS = 20

TRAININGS = Quota("trainings", per_visitor=40, per_address=800, minutes=10)
SLOW_TRAININGS = Quota("trainings by the paper's method", per_visitor=3, per_address=10, minutes=10)
UPLOADS = Quota("uploads", per_visitor=20, per_address=200, minutes=10)
EDITS = Quota("saved edits", per_visitor=30, per_address=600, minutes=10)
BATCHES = Quota("batches of matches", per_visitor=6, per_address=100, minutes=10)
QUOTAS = (TRAININGS, SLOW_TRAININGS, UPLOADS, EDITS, BATCHES)


def check_size(table: Table) -> None:
    if table.x.size > MAX_CELLS:
        raise InputError(
            f"The lab takes {MAX_CELLS:,} cells, which is {MAX_CELLS // len(table.facts):,} rows of these "
            f"{len(table.facts)} facts, and there are {len(table):,} rows. Use fewer."
        )
