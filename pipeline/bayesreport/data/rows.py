"""The rows of a table that pass its filter, as a plugin sees them."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from bayesreport.base.errors import InputError, KeyPath, Problem
from bayesreport.data.labels import Labels, read_labels
from bayesreport.text.messages import Text

if TYPE_CHECKING:
    from bayesreport.data.table import Table

__all__ = ["Labels", "Rows"]


class Rows:
    """`at` is the key, within the analysis, that named the column. Results are kept for re-runs."""

    def __init__(self, table: "Table", rows: NDArray[np.intp], condition: str) -> None:
        self._table = table
        self._rows = rows
        self._condition = condition
        self._numbers: dict[tuple[str, ...], NDArray[np.float64]] = {}
        self._labels: dict[tuple[str, bool], Labels] = {}

    def __len__(self) -> int:
        return len(self._rows)

    def numbers(self, columns: Sequence[str], at: KeyPath) -> NDArray[np.float64]:
        """A read-only array with one column for each name, and NaN where a value is missing."""
        key = tuple(columns)
        if key not in self._numbers:
            values = np.empty((len(self), len(key)), order="F")
            problems: list[Problem] = []
            for index, name in enumerate(key):
                try:
                    values[:, index] = self._table.numbers(self._table.find(name, at), self._rows)
                except InputError as error:
                    problems.extend(error.problems)
            if problems:
                raise InputError(problems)
            values.flags.writeable = False
            self._numbers[key] = values
        return self._numbers[key]

    def labels(self, column: str, at: KeyPath, outcome: bool = False) -> Labels:
        """Labels in order of first appearance. Those of an `outcome` column may fold to two by case."""
        key = (column, outcome)
        if key not in self._labels:
            self._labels[key] = read_labels(self._table, self._table.find(column, at), self._rows, outcome)
        return self._labels[key]

    def cells(self, column: str, at: KeyPath) -> list[str | None]:
        """Cells as a spec would hold them: trimmed text, numbers with a decimal point, None if missing."""
        return self._table.texts(self._table.find(column, at), self._rows)

    def position(self, row: int, column: str) -> str:
        """`FILE:LINE:COLUMN` of a cell. `row` counts these rows from 0."""
        return self._table.grid.position(*self._place(row, column))

    def refusal(self, row: int, column: str, message: str) -> InputError:
        """An error that points at a cell."""
        return InputError([self._table.grid.problem(*self._place(row, column), message)])

    def _place(self, row: int, column: str) -> tuple[int, int]:
        return int(self._table.grid.lines[self._rows[row]]), self._table.find(column, ())

    def account(self, left_out: Mapping[str, int]) -> Text:
        """Sentences on what was read. `left_out` counts the rows that the plugin dropped, by reason.

        A reason follows a count of rows, as in "3 with no outcome".
        """
        grid, totals = self._table.grid, len(self._table.totals)
        count = len(grid.lines) + grid.blank_rows
        reasons = {
            "blank": grid.blank_rows,
            "summing up other rows": totals,
            f"outside the filter {self._condition}": len(grid.lines) - totals - len(self),
            **left_out,
        }
        used = count - sum(reasons.values())
        if used < count:
            template = "Rows used: {used:count} of {count:count}. Left out: {reasons}."
        else:
            template = "Its one row was used." if count == 1 else "All {count:count} rows were used."
        listed = "; ".join(f"{number:,} {reason}" for reason, number in reasons.items() if number)
        origin = (
            "The data come from {file}."
            if grid.sheet is None
            else "The data come from sheet “{sheet}” of {file}."
        )
        titled = (
            ["What stands above the header on line {line} was skipped."] if grid.header.rows_above else []
        )
        return Text(
            " ".join((origin, template, *titled, *grid.remarks)),
            line=str(grid.header.line),
            file=grid.path.name,
            sheet=grid.sheet,
            used=used,
            count=count,
            reasons=listed,
        )
