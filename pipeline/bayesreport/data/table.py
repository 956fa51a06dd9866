"""A grid as a spec's keys interpret it: columns by name, as labels or as numbers."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from bayesreport.base.errors import InputError, KeyPath, Problem, did_you_mean, excerpt
from bayesreport.contract.table_keys import TableSource, listed
from bayesreport.data import numerals, spelling
from bayesreport.data.delimited import ONE_COLUMN
from bayesreport.data.grid import Grid, Indices
from bayesreport.data.labels import Labels
from bayesreport.data.totals import summary_rows

_PROBLEMS_SHOWN = 5


@dataclass(frozen=True)
class Distinct:
    """The different tidy cells of a column in order of first appearance, and each row's position in them."""

    names: list[str]
    codes: Indices
    missing: NDArray[np.bool_]
    faulty: NDArray[np.bool_]
    labels: Labels
    """Finds the names that a spec's label may mean."""


class Table:
    """All the rows of a table, before any filter. Columns are given by position."""

    def __init__(self, grid: Grid, source: TableSource) -> None:
        self.grid = grid
        self.match_case = source.match_case
        self.totals = summary_rows(grid, source.totals)
        self.compared = spelling.exact if source.match_case else spelling.folded
        self._decimal = source.decimal
        self._missing = [spelling.tidy(name) for name in listed(source.missing)]
        self._missing_keys = set(map(self.compared, self._missing))
        self.distinct = cache(self._distinct)
        self.mark = cache(self._mark)

    def find(self, name: str, at: KeyPath) -> int:
        """The position of the column that a spec names."""
        grid, wanted = self.grid, spelling.tidy(name)
        names = grid.header.names
        found = self._positions.get(spelling.folded(wanted), [])
        if self.match_case and len(found) > 1:
            found = [index for index in found if names[index] == wanted] or found
        if not found:
            known = [name for name in names if name]
            advice = did_you_mean(wanted, [excerpt(name)[1:-1] if len(name) > 60 else name for name in known])
            if len(known) == 1 and not grid.sheet and any(mark in known[0] for mark in ",;:|~^ "):
                advice += " (if that is several columns, set `separator`)"
            place = f"sheet {grid.sheet!r} of {grid.path.name}" if grid.sheet else grid.path.name
            raise InputError(
                f"{place} has no column {name!r} in its header, line {grid.header.line}; {advice}", at
            )
        if len(found) > 1:
            first, second = found[:2]
            advice = (
                "rename one" if names[first] == names[second] else "rename one, or add `match_case: true`"
            )
            message = f"columns {first + 1} and {second + 1} are both named {name!r}; {advice}"
            raise InputError([grid.problem(grid.header.line, second, message)])
        return found[0]

    @cached_property
    def _positions(self) -> dict[str, list[int]]:
        positions: dict[str, list[int]] = {}
        for index, name in enumerate(self.grid.header.names):
            positions.setdefault(spelling.folded(name), []).append(index)
        return positions

    def refuse(self, column: int, rows: Indices, what: str | Callable[[str], str] = "") -> None:
        """Raise an error for the first few of these rows, if there are any. `what` describes the cell."""
        problems: list[Problem] = []
        for count, row in enumerate(rows[:_PROBLEMS_SHOWN].tolist(), 1):
            cell = spelling.tidy(self.grid.columns[column][row] or "")
            found = spelling.fault(cell) or (what if isinstance(what, str) else what(cell))
            message = f"column {self.grid.header.names[column]!r} has {found}"
            if count == _PROBLEMS_SHOWN < len(rows):
                message += f" (and {len(rows) - count:,} more below)"
            problems.append(self.grid.problem(int(self.grid.lines[row]), column, message))
        if problems:
            raise InputError(problems)

    def _is_missing(self, name: str) -> bool:
        return spelling.is_gap(name) or self.compared(name) in self._missing_keys

    def _distinct(self, column: int) -> Distinct:
        cells = self.grid.columns[column].fill_null("")
        written = cells.unique(maintain_order=True)
        positions: dict[str, int] = {}
        tidied = [positions.setdefault(spelling.tidy(cell), len(positions)) for cell in written]
        codes = np.array(tidied)[cells.cast(pl.Enum(written)).to_physical().to_numpy()]
        missing = np.array([self._is_missing(name) for name in positions])
        faulty = np.array([spelling.fault(name) is not None for name in positions]) & ~missing
        names = list(positions)
        return Distinct(names, codes, missing, faulty, Labels(names, codes, bool(self.match_case)))

    def _cells(self, column: int, rows: Indices) -> pl.Series:
        cells = self.grid.columns[column]
        return cells if len(rows) == len(cells) else cells.gather(rows)

    def _mark(self, column: int) -> tuple[str, bool]:
        """The decimal mark of a column, and whether it also settles cells such as 1,286 and 1.286."""
        if self._decimal:
            return self._decimal, True
        cells, separator = self.grid.columns[column], self.grid.separator
        if shown := numerals.mark_shown(cells):
            return shown, False
        doubtful = cells.filter(numerals.ambiguous(cells))
        if doubtful.is_empty():
            return ".", True
        has_commas = doubtful.str.contains("[,，]").any()
        if not has_commas and separator in (",", ONE_COLUMN):
            return ".", True
        # Among semicolons, a point elsewhere may be part of a date or of a section's number.
        if self._mark_of_file and not (has_commas and separator == ";" and self._mark_of_file == "."):
            return self._mark_of_file, True
        # 1.200 beside 800 looks like thousands; 1.286 beside 2.125 does not.
        beside_whole = cells.str.contains(r"^\s*-?[0-9]{1,3}\s*$").any()
        return ("" if has_commas or separator == ";" or beside_whole else "."), False

    @cached_property
    def _mark_of_file(self) -> str | None:
        return numerals.mark_of_file(self.grid.columns)

    def settled_mark(self, column: int, rows: Indices) -> str:
        """The decimal mark under which these rows have only one reading."""
        mark, settles = self.mark(column)
        if not settles:
            cells = self._cells(column, rows)
            other = numerals.OTHER_MARK.get(mark, "")
            suspects = cells.str.contains(other, literal=True).arg_true()
            doubtful = suspects.filter(numerals.ambiguous(cells.gather(suspects))).to_numpy()
            if len(doubtful) and not (mark and numerals.shows_grouping(self.grid.columns[column], mark)):
                self.refuse(column, rows[doubtful[:1]], _two_readings)
        return mark or "."

    def numbers(self, column: int, rows: Indices) -> NDArray[np.float64]:
        """The numbers in these rows, with NaN where one is missing."""
        mark, cells = self.settled_mark(column, rows), self._cells(column, rows)
        numbers = numerals.read(cells, mark)
        unread = (numbers.is_null() & cells.is_not_null()).arg_true()
        values = numbers.to_numpy(writable=True)
        if self._missing:
            codes = pl.Series(self._missing)
            values[np.isin(values, numerals.read(codes, ".").fill_null(numerals.read(codes, ",")))] = np.nan
        words = cells.gather(unread)
        # A column has few ways to write a missing value, but may have a million wrong words.
        spellings = words.unique(maintain_order=True).head(1_000 + len(self._missing))
        gaps = pl.Series(
            [word for word in spellings if self._is_missing(spelling.tidy(word))], dtype=pl.String
        )
        at_fault = unread.filter(~words.is_in(gaps.implode())).to_numpy()
        if len(at_fault):
            truths = cells.str.strip_chars().str.to_lowercase().replace_strict(spelling.TRUTHS, default=None)
            if numbers.count() == 0 and truths.count() == len(at_fault):
                return truths.to_numpy()
            if merged := [row for row in at_fault[:1] if cells[int(row)].startswith(spelling.MERGED)]:
                self.refuse(column, rows[merged], "a cell merged with the one above; unmerge them")
            self.refuse(column, rows[at_fault], lambda cell: _not_a_number(cell, mark))
        self._check_percentages(column, rows, cells, values)
        return values

    def _check_percentages(
        self, column: int, rows: Indices, cells: pl.Series, values: NDArray[np.float64]
    ) -> None:
        if cells.str.contains("%", literal=True).any():
            signed = cells.str.contains(f"%|{spelling.STORED}").fill_null(True).to_numpy()
            bare = rows[~signed & (np.nan_to_num(values) != 0)]
            self.refuse(column, bare, lambda cell: f"{excerpt(cell)} among percentages; write them all alike")

    def texts(self, column: int, rows: Indices) -> list[str | None]:
        """The tidy cells of these rows, with numbers as a spec writes them."""
        distinct = self.distinct(column)
        codes = distinct.codes[rows]
        self.refuse(column, rows[distinct.faulty[codes]])
        numbers = numerals.with_point(self._cells(column, rows), self.settled_mark(column, rows))
        return [
            None if distinct.missing[code] else number or distinct.names[code]
            for code, number in zip(codes.tolist(), numbers, strict=True)
        ]


def _two_readings(cell: str) -> str:
    mark = "," if "," in cell else "."
    return (
        f"{cell!r}, which may be {cell.replace(',', '.')} or {cell.replace(mark, '')}; add "
        f"`decimal: '{mark}'` for the first, or `decimal: '{numerals.OTHER_MARK[mark]}'` for the second"
    )


def _not_a_number(cell: str, mark: str) -> str:
    if numerals.read(pl.Series([cell]), numerals.OTHER_MARK[mark]).count():
        return (
            f"{excerpt(cell)}, but is read with a decimal {numerals.MARK_NAMES[mark]}; "
            "write all its numbers with one mark, and give that as `decimal`"
        )
    return (
        f"{excerpt(cell)}, which is not a number; correct it, or list it under `missing` if there is no value"
    )
