"""The key `where`: which rows of a table an analysis takes."""

from collections.abc import Sequence

import numpy as np

from bayesreport.base.errors import InputError, KeyPath, did_you_mean, excerpt
from bayesreport.contract.table_keys import TableSource
from bayesreport.data.labels import check_case
from bayesreport.data.rows import Rows
from bayesreport.data.table import Table


def select(table: Table, source: TableSource, at: KeyPath) -> Rows:
    """The rows that meet every condition, apart from totals."""
    kept = np.ones(len(table.grid.lines), bool)
    kept[table.totals] = False
    columns, conditions = [], []
    for name, values in source.conditions():
        key = (*at, "where", name)
        column = table.find(name, key)
        distinct = table.distinct(column)
        # A faulty cell might have matched, so it stays until the other conditions have had their say.
        wanted = distinct.faulty.copy()
        wanted[_matches(table, column, values, key)] = True
        kept &= wanted[distinct.codes]
        columns.append(column)
        conditions.append(f"{name} = {' or '.join(values)}")
    rows = np.flatnonzero(kept)
    for column in columns:
        distinct = table.distinct(column)
        table.refuse(column, rows[distinct.faulty[distinct.codes[rows]]])
    condition, file = " and ".join(conditions), table.grid.path.name
    if not len(rows):
        if conditions:
            raise InputError(f"no row of {file} has {condition}; loosen `where`", (*at, "where"))
        raise InputError(f"{file} has no rows but totals", (*at, "totals"))
    return Rows(table, rows, condition)


def _matches(table: Table, column: int, values: Sequence[str], at: KeyPath) -> list[int]:
    distinct = table.distinct(column)
    labels = distinct.labels
    if not values:
        raise InputError("must list at least one value to keep", at)
    check_case(table, column, values)
    matches: set[int] = set()
    for value in values:
        found = labels.spelt(value) or labels.equal(value)
        if not found:
            names = [
                name for name, missing in zip(labels.names, distinct.missing, strict=True) if not missing
            ]
            raise InputError(
                f"no row of {table.grid.path.name} has {excerpt(value)} in column "
                f"{table.grid.header.names[column]!r}, so `where` cannot keep it; "
                f"{did_you_mean(value, names[:10_000])}",
                at,
            )
        matches.update(found)
    for value in () if table.match_case else values:
        for code in sorted(set(labels.equal(value)) - matches):
            table.refuse(
                column,
                np.flatnonzero(distinct.codes == code)[:1],
                f"{labels.names[code]!r}, which equals {value} but is written differently; list both under "
                "`where`, or add `match_case: true` to keep only the one",
            )
    return list(matches)
