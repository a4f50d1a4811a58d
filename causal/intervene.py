"""Set a fact by hand in one situation. For the effect over all of the data, see Model.do."""

from collections.abc import Collection

from causal.table import Table


def flip(table: Table, holding: Collection[str], fact: str) -> frozenset[str]:
    """The situation with one fact switched, and its group kept possible.

    Switching a fact on switches its rivals off. Switching it off, in a group of which one fact always
    holds, switches on the commonest rival.
    """
    held, rivals = frozenset(holding), table.rivals(fact)
    column = table.x[:, table.column(fact)]
    if fact not in held:
        return held.difference(rivals) | {fact}
    counts = {rival: int(table.x[:, table.column(rival)].sum()) for rival in rivals}
    if counts and held.isdisjoint(rivals) and sum(counts.values()) + column.sum() == len(table):
        held |= {max(counts, key=counts.__getitem__)}
    return held - {fact}
