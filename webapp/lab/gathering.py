"""The rows that a job learns from. Workers only: this imports torch and pandas."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

from causal.errors import InputError
from causal.read import from_csv
from causal.table import Table
from planner.kitchen.human import human_games
from planner.kitchen.layout import Kitchen
from planner.labelling import table_of
from planner.match import PERSON, replay
from planner.teaching import EPISODE, record_games
from webapp.core.models import CausalModel
from webapp.lab.limits import check_size
from webapp.lab.moments import Moment, Seen, decisions_in, played_moments, table_moments
from webapp.lab.report import stored_moments
from webapp.lab.running import Run
from webapp.lab.shelf import stored_entry
from webapp.rooms.models import StoredMatch
from webapp.rooms.records import stored_parts
from webapp.work.remote import batch_models

SELF_PLAY_GAMES = 10


@dataclass(frozen=True)
class Gathered:
    table: Table
    moments: list[Moment]
    source: str  # in words


def gather(run: Run) -> Gathered:
    """The first `order["rows"]` decisions, as if the play had stopped there."""
    order, parent = run.job.order, run.job.parent
    rows = order.get("rows")
    if order["source"] == "csv":
        run.tell("Reading the file")
        table = from_csv(bytes(run.job.upload), order["target"]).take(slice(rows))
        check_size(table)
        return Gathered(table, table_moments(table), f"the file {order['file']}")
    if parent:
        return _of_model(parent, rows)
    if order["source"] == "matches":
        games = len(order["matches"])
        who = "the people" if order["people"] else "both chefs"
        return _of_games(run, _matches(run), rows, f"{who} in {games} game{'' if games == 1 else 's'}")
    return of_chef(run, run.job.kitchen, order["source"], rows, order.get("seed", 0))


def of_chef(run: Run, kitchen: Kitchen, chef: str, rows: int | None = None, seed: int = 0) -> Gathered:
    if chef == PERSON:
        run.tell("Reading the recorded games")
        recorded = (decisions_in(kitchen, game.states) for game in human_games(kitchen))
        return _of_games(run, recorded, rows, "the human games recorded by Carroll et al. (2019)")
    run.tell("Playing game 1")
    games = chain.from_iterable(
        record_games(kitchen, chef, batch_models(), seed=seed * SELF_PLAY_GAMES + game, steps=EPISODE)
        for game in range(SELF_PLAY_GAMES)
    )
    played = (decisions_in(kitchen, states) for states in games)
    return _of_games(run, played, rows, f"{chef} playing with itself")


def _of_model(parent: CausalModel, rows: int | None) -> Gathered:
    whole = batch_models().causal(parent.name)
    assert whole is not None
    table = whole.table.take(slice(rows))
    kept = {(table.holding(row), table.actions[a]) for row, a in enumerate(table.y)}
    moments = [one for one in stored_moments(parent.name) if (frozenset(one["facts"]), one["skill"]) in kept]
    return Gathered(table, moments or table_moments(table), stored_entry(parent).source)


def _matches(run: Run) -> Iterator[list[Seen]]:
    order = run.job.order
    for match in StoredMatch.objects.filter(pk__in=order["matches"]).order_by("pk"):
        seats = [seat for seat in (0, 1) if match.chefs[seat] == PERSON or not order["people"]]
        states = list(replay(match.kitchen, stored_parts(match)["actions"]))
        # What came before a what-if was played in the original, and perhaps by another chef.
        since = (match.what_if or {}).get("step", 0)
        yield [seen for seen in decisions_in(match.kitchen, states, seats) if seen.row.step >= since]


def _of_games(run: Run, games: Iterator[list[Seen]], rows: int | None, source: str) -> Gathered:
    seen: list[Seen] = []
    for count, game in enumerate(games, 1):
        seen += game
        run.tell(f"Found {len(seen):,} decisions in {count} game{'' if count == 1 else 's'}")
        if rows and len(seen) >= rows:
            break
    if not (seen := seen[:rows]):
        raise InputError("Those games hold no decisions to learn from. Play a little longer, then try again.")
    return Gathered(table_of(one.row for one in seen), played_moments(seen), source)
