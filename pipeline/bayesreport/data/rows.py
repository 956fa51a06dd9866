"""The rows of a table that pass its filter, as a plugin sees them."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from bayesreport.base.errors import InputError, KeyPath, Problem
from bayesreport.contract.rows import BinaryOutcomes
from bayesreport.contract.table_keys import OutcomeKeys
from bayesreport.data import limits
from bayesreport.data.labels import Labels, read_labels
from bayesreport.kit.outcomes import classify
from bayesreport.text.messages import Plural, Text, sentences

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

    def counts(self, column: str, at: KeyPath) -> NDArray[np.float64]:
        counts = self.numbers([column], at)[:, 0]
        if (wrong := (counts < 0) | (np.floor(counts) < counts) | (counts > limits.COUNT)).any():
            row = int(wrong.argmax())
            message = f"must be a whole number, from 0 to the limit of 1e12; got {counts[row]:.15g}"
            raise self.refusal(row, column, f"{at[-1] if at else column} {message}")
        return counts

    def outcomes(self, column: str, keys: OutcomeKeys, at: KeyPath) -> BinaryOutcomes:
        def refusal(row: int, message: str) -> InputError:
            return self.refusal(row, column, f"{message}; or, to leave such rows out, under missing")

        return classify(self.labels(column, at, outcome=True), keys, at[:-1], refusal)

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

    def account(self, *left_out: Plural | Mapping[str, int]) -> Text:
        grid, totals = self._table.grid, len(self._table.totals)
        count = len(grid.lines) + grid.blank_rows
        reasons = [
            Plural("{count} row is blank.", "{count} rows are blank.", grid.blank_rows),
            Plural("{count} row sums up others.", "{count} rows sum up others.", totals),
            Plural(
                "{count} row is outside the filter {filter}.",
                "{count} rows are outside the filter {filter}.",
                len(grid.lines) - totals - len(self),
            ),
            *(reason for reason in left_out if isinstance(reason, Plural)),
        ]
        dropped = [
            (reason.number, Text(reason, count=reason.number, filter=self._condition)) for reason in reasons
        ]
        dropped += [
            (number, Text("Left out: {count} {reason}.", count=number, reason=reason))
            for given in left_out
            if isinstance(given, Mapping)
            for reason, number in given.items()
        ]
        used = count - sum(number for number, _ in dropped)
        return sentences(
            Text(
                "The data come from {file}."
                if grid.sheet is None
                else "The data come from sheet “{sheet}” of {file}.",
                file=grid.path.name,
                sheet=grid.sheet,
            ),
            Text("Rows used: {used:count} of {count:count}.", used=used, count=count)
            if used < count
            else Text(
                Plural("Its one row was used.", "All {count:count} rows were used.", count), count=count
            ),
            *(text for number, text in dropped if number),
            Text("What stands above the header on line {line} was skipped.", line=str(grid.header.line))
            if grid.header.rows_above
            else None,
            *map(Text, grid.remarks),
        )
