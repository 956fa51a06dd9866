"""The key `wide`: one row for each ID, made of that ID's rows."""

import numpy as np

from bayesreport.base.errors import InputError, KeyPath, did_you_mean, excerpt
from bayesreport.contract.table_keys import Wide, listed
from bayesreport.data.columns import Columns
from bayesreport.data.raw import Indices


class Widened:
    """Says where in the long table each cell of the wide one stands, so errors can still point at it."""

    def __init__(self, table: Columns, rows: Indices, keys: Wide, at: KeyPath) -> None:
        self._table, self._keys = table, keys
        self._values = table.find(keys.values, (*at, "values"))
        self._naming = table.find(keys.names, (*at, "names"))
        ids = [table.find(name, (*at, "id")) for name in listed(keys.id)]
        if len({*ids, self._naming, self._values}) < len(ids) + 2:
            raise InputError("id, names and values must be different columns", at)
        owners = np.zeros(len(rows), np.intp)
        for column in ids:
            codes = table.labels(column, rows).codes
            table.refuse(column, rows[codes < 0], "no ID here; `wide` needs one in every row")
            _, firsts, owners = np.unique(owners * len(rows) + codes, return_index=True, return_inverse=True)
        self._rows, self._owners = rows, np.argsort(np.argsort(firsts))[owners]
        self.first_rows: Indices = rows[np.sort(firsts)]
        self._names = table.labels(self._naming, rows)
        self._check()

    def _check(self) -> None:
        table, rows, codes = self._table, self._rows, self._names.codes
        if len(unnamed := rows[codes < 0]):
            values = table.distinct(self._values)
            lost = unnamed[~values.missing[values.codes[unnamed]]]
            table.refuse(self._naming, lost, "nothing here, so `wide` has no column for this row's value")
        named = np.flatnonzero(codes >= 0)
        cells = self._owners[named] * len(rows) + codes[named]
        _, firsts, places = np.unique(cells, return_index=True, return_inverse=True)
        for again in np.flatnonzero(firsts[places] != np.arange(len(cells)))[:1]:
            line = table.raw.lines[rows[named[firsts[places[again]]]]]
            table.refuse(
                self._naming,
                rows[named[[again]]],
                lambda cell, line=line: (  # type: ignore[misc]
                    f"{excerpt(cell)} again for the ID of line {line}; remove one row, narrow the rows with "
                    "`where`, or list another column under `wide.id`"
                ),
            )

    def locate(self, name: str, at: KeyPath) -> tuple[int, Indices]:
        """The long table's column, and its row for each ID, or -1 where the ID has none."""
        table, code = self._table, self._names.position(name)
        if code is not None and table.has_column(name) and table.find(name, at) != self._values:
            raise InputError(f"{name!r} is a column of the file and one that `wide` makes; rename one", at)
        if code is None and table.has_column(name):
            return self._constant(table.find(name, at))
        if code is None:
            choices = [*self._names.names[:10_000], *filter(None, table.raw.header.names)]
            raise InputError(f"after `wide`, there is no column {name!r}; {did_you_mean(name, choices)}", at)
        rows, chosen = np.full(len(self.first_rows), -1), self._names.codes == code
        rows[self._owners[chosen]] = self._rows[chosen]
        return self._values, rows

    def _constant(self, column: int) -> tuple[int, Indices]:
        """A column that each ID fills with one value, in some of its rows or in all."""
        codes = np.full(len(self._table.raw), -1)
        codes[self._rows] = self._table.labels(column, self._rows).codes
        filled = codes[self._rows] >= 0
        given, owners = self._rows[filled], self._owners[filled]
        rows = self.first_rows.copy()
        present, firsts = np.unique(owners, return_index=True)
        rows[present] = given[firsts]
        self._table.refuse(
            column,
            given[codes[given] != codes[rows[owners]]][:1],
            lambda cell: (
                f"{excerpt(cell)} here and another value in an earlier row of the same ID; `wide` keeps only "
                f"the columns that are constant within an ID, and those that {self._keys.names!r} names"
            ),
        )
        return column, rows
