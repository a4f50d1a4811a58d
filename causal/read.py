"""Tables from CSV files and pandas DataFrames: one column names the action, and the rest are yes/no."""

import csv
import io
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

from causal.errors import InputError
from causal.table import MAX_ACTIONS, MAX_FACTS, MAX_ROWS, Groups, Table

if TYPE_CHECKING:
    import pandas as pd

MAX_CSV_BYTES = 32 * 2**20
SEPARATORS = ",;\t|"
MAX_TITLE_LINES = 50
# Facts are exclusive only if, were they independent, they would have met in at least this many rows.
EXPECTED_MEETINGS = 10

_ANSWERS = {
    **dict.fromkeys(["1", "yes", "y", "true", "t", "wahr", "vrai", "verdadero"], True),
    **dict.fromkeys(["0", "no", "n", "false", "f", "falsch", "faux", "falso"], False),
}
_MISSING = {"", "n/a", "#n/a", "na", "nan", "null"}

Row = tuple[int, Sequence[str]]  # its number, for messages, and its cells


def from_csv(data: bytes, target: str) -> Table:
    """Read a UTF-8 file, whatever its separator, line ends, letter case, title lines and empty rows."""
    if len(data) > MAX_CSV_BYTES:
        raise InputError(f"A CSV file takes at most {MAX_CSV_BYTES >> 20} MB. Use a sample of the rows.")
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError("This file is not UTF-8 text. Save it as 'CSV UTF-8'.") from error
    # The header is the widest of the first lines that names the target, under any separator.
    starts = [
        (any(_key(cell) == _key(target) for cell in cells), sum(map(bool, cells)), -line, separator, cells)
        for separator in SEPARATORS
        for line, cells in _opening(text, separator)
    ]
    if not starts:
        raise InputError(
            "This file has no header. It needs a line of column names and a line for each decision."
        )
    _, _, minus_line, separator, header = max(starts)
    rows = (row for row in _rows(text, separator) if row[0] > -minus_line)
    return _table(header, rows, target, "line")


def from_frame(frame: "pd.DataFrame", target: str) -> Table:
    """Read a DataFrame whose other columns hold booleans, 1 and 0, or yes and no."""
    if len(frame) > MAX_ROWS:
        raise _too_many_rows()
    cells = frame.astype(str).where(frame.notna(), "").to_numpy().tolist()
    return _table([str(name) for name in frame.columns], enumerate(cells, 1), str(target), "row")


def find_groups(table: Table) -> Groups:
    """Sets of facts that never hold together, although by chance they would have."""
    x, counts = np.ascontiguousarray(table.x.T), table.x.sum(0)
    free = [j for j in range(len(x)) if 0 < counts[j] < len(table)]

    def grow(first: int, candidates: list[int]) -> list[int]:
        members, covered = [first], x[first].copy()
        for j in candidates:
            if j != first and not (covered & x[j]).any():
                members.append(j)
                covered |= x[j]
        return members

    def convincing(members: list[int]) -> list[int]:
        kept, *rest = sorted(members, key=lambda j: -counts[j])
        group = [kept]
        for j in rest:
            complete = len(group) > 1 and counts[members].sum() == len(table)
            if complete or counts[j] * counts[group].sum() >= EXPECTED_MEETINGS * len(table):
                group.append(j)
        return sorted(group)

    # One-hot columns usually stand side by side, so each fact tries the ones after it first.
    options = [convincing(grow(j, free[i:] + free[:i])) for i, j in enumerate(free)]
    groups, used = [], set[int]()
    for option in sorted(options, key=lambda members: (-counts[members].sum(), members[-1] - members[0])):
        left = [j for j in option if j not in used]
        if len(left) > 1 and len(group := convincing(left)) > 1:
            groups.append(group)
            used.update(group)
    return tuple(tuple(table.facts[j] for j in group) for group in sorted(groups))


def _rows(text: str, separator: str) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    try:
        for cells in reader:
            if any(cells):
                yield reader.line_num, cells
    except csv.Error as error:
        raise InputError(
            f"Line {reader.line_num} is not CSV ({error}). Look for an unclosed quote."
        ) from error


def _opening(text: str, separator: str) -> list[Row]:
    try:
        return list(islice(_rows(text[: 2**17], separator), MAX_TITLE_LINES))
    except InputError:  # under the wrong separator, quotes need not pair up
        return []


def _table(header: Sequence[str], rows: Iterable[Row], target: str, unit: str) -> Table:
    names = [_name(cell) for cell in header]
    named = [i for i, name in enumerate(names) if name]
    _check_header([names[i] for i in named], target)
    at = next(i for i in named if _key(names[i]) == _key(target))
    columns = [i for i in named if i != at]
    answer, name = lru_cache(maxsize=4096)(_answer), lru_cache(maxsize=4096)(_name)
    x, taken = bytearray(), list[str]()
    for number, cells in rows:
        if cells == header or not "".join(cells).strip():
            continue
        if len(taken) == MAX_ROWS:
            raise _too_many_rows()
        where = f"{unit} {number}"
        if len(cells) <= named[-1]:
            raise InputError(
                f"On {where}, {len(cells)} of {named[-1] + 1} columns are filled. Mend or delete it."
            )
        if len(cells) > len(named):
            _check_unnamed(names, cells, where, len(taken))
        try:
            x.extend([answer(cells[i]) for i in columns])
        except KeyError:
            i = next(i for i in columns if _spelling(cells[i]) not in _ANSWERS)
            raise InputError(
                f"The column {names[i][:60]!r} is not yes/no: on {where} it "
                f"{f'holds {cells[i][:40]!r}' if cells[i].strip() else 'is empty'}. "
                "Use yes/no, true/false or 1/0, or delete the column."
            ) from None
        if "\n" in cells[at].strip():
            raise InputError(
                f"The action that ends on {where} has several lines. Look for an unclosed quote."
            )
        if name(cells[at]).casefold() in _MISSING:
            raise InputError(
                f"On {where}, the column {names[at]!r} names no action. Fill it in or delete it."
            )
        taken.append(name(cells[at]))
    if not taken:
        raise InputError(f"There are no decisions under the header. Add a {unit} for each.")
    actions, y = _actions(taken, names[at])
    facts = tuple(names[i] for i in columns)
    table = Table(facts, actions, np.frombuffer(x, dtype=bool).reshape(len(y), -1), np.array(y))
    return replace(table, groups=find_groups(table))


def _check_header(names: list[str], target: str) -> None:
    if len(names) > MAX_FACTS + 1:
        raise InputError(f"There are {len(names):,} columns and the limit is {MAX_FACTS + 1}. Delete some.")
    keys = [_key(name) for name in names]
    if _key(target) not in keys:
        shown = ", ".join(repr(name[:40]) for name in names[:40])
        raise InputError(f"No column is named {target!r}. Name the column of actions, one of: {shown}.")
    for name, key in zip(names, keys, strict=True):
        if keys.count(key) > 1:
            raise InputError(f"Two columns are named {name[:60]!r}. Rename or delete one.")
    if len(names) == 1:
        raise InputError(f"There is only the column {names[0]!r}. Add a yes/no column for each fact.")


def _check_unnamed(names: list[str], cells: Sequence[str], where: str, before: int) -> None:
    for i, cell in enumerate(cells):
        # pandas and R write the row numbers into a first column with no name.
        if (
            not (i < len(names) and names[i])
            and cell.strip()
            and not (i == 0 and cell in (str(before), str(before + 1)))
        ):
            raise InputError(
                f"On {where}, column {i + 1} holds {cell[:40]!r} but has no name. Name or delete the column."
            )


def _actions(taken: list[str], target: str) -> tuple[tuple[str, ...], list[int]]:
    """Spellings that differ only in letter case are one action, under the commonest of them."""
    spellings = {action.casefold(): action for action, _ in reversed(Counter(taken).most_common())}
    if not 2 <= len(spellings) <= MAX_ACTIONS:
        raise InputError(
            f"The column {target!r} must hold 2 to {MAX_ACTIONS} different actions, and it holds "
            f"{len(spellings):,}. Check that it is the column of actions."
        )
    index = {key: a for a, key in enumerate(sorted(spellings))}
    return tuple(spellings[key] for key in index), [index[action.casefold()] for action in taken]


def _name(cell: str) -> str:
    return " ".join(cell.split())


def _key(name: str) -> str:
    return _name(name).casefold()


def _spelling(cell: str) -> str:
    """'1.00', '1,0' and '1e+00' are '1', but '1,000' may be a thousand."""
    try:
        number = float(cell.replace(",", "."))
    except ValueError:
        return _key(cell)
    return str(int(number)) if number in (0, 1) and cell.strip() != "1,000" else cell


def _answer(cell: str) -> bool:
    return _ANSWERS[_spelling(cell)]


def _too_many_rows() -> InputError:
    return InputError(f"There are over {MAX_ROWS:,} decisions, which is the limit. Use a sample.")
