"""The cells of a table as a reader found them, whatever the file's format."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from bayesreport.base.errors import InputError, Problem
from bayesreport.data import limits, numerals
from bayesreport.data.header import Header
from bayesreport.data.spelling import STORED, fault, tidy
from bayesreport.text.messages import Text

Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]

_PROBLEMS_SHOWN = 5
EMPTY = "the file or sheet is empty; a table needs a row of names and rows of data"


@dataclass(frozen=True)
class RawTable:
    """The header, and the rows below it that are not blank. A column holds text or stored numbers.

    A `typed` table has no notes among its rows, and null for what is missing. `remarks` go in the report.
    A text file has `widths`, the number of cells in each row, and `check_widths` for the rows of data.
    """

    path: Path
    header: Header
    columns: list[pl.Series]
    lines: Indices
    blank_rows: int = 0
    remarks: tuple[Text, ...] = ()
    typed: bool = False
    sheet: str | None = None
    separator: str | None = None
    widths: Indices | None = None
    check_widths: Callable[[Mask], Text | None] = lambda rows: None
    guessed_encoding: str | None = None
    bare_na_is_missing: bool = False
    _numbers: dict[tuple[int, str], pl.Series] = field(default_factory=dict)
    _plain: dict[int, bool] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.lines)

    @cached_property
    def lead(self) -> int:
        """The first column that holds anything, where notes and the names of rows stand."""
        return next((index for index, cells in enumerate(self.columns) if cells.count()), 0)

    def without(self, rows: Indices) -> "RawTable":
        """The table less some rows, once the widths of the others have been checked."""
        kept = np.ones(len(self), bool)
        kept[rows] = False
        if not kept.any():
            raise refusal(self.path, self.header.line, 0, "the table has nothing but notes below its header")
        remark = self.check_widths(kept)
        table = replace(self, remarks=(*self.remarks, remark)) if remark else self
        if not len(rows):
            return table
        columns = [cells.filter(kept) for cells in self.columns]
        return replace(table, columns=columns, lines=self.lines[kept], widths=None, _numbers={}, _plain={})

    def cell(self, row: int, column: int) -> str:
        return as_text(self.columns[column].slice(row, 1))[0] or ""

    def numbers(self, column: int, mark: str) -> pl.Series:
        """The number in each cell under a decimal mark; null where there is none."""
        if (column, mark) not in self._numbers:
            self._numbers[column, mark] = numerals.read(self.columns[column], mark)
        return self._numbers[column, mark]

    def has_signs(self, column: int, signs: str) -> Mask:
        """Whether each cell has one of some characters that no plain number has, such as a comma."""
        if column not in self._plain:
            cells = self.columns[column]
            self._plain[column] = cells.cast(pl.Float64, strict=False).count() == cells.count()
        return (
            np.zeros(len(self), bool) if self._plain[column] else matches(self.columns[column], f"[{signs}]")
        )

    def position(self, line: int, column: int) -> str:
        return f"{self.path}:{line}:{column + 1}"

    def problem(self, line: int, column: int, message: str) -> Problem:
        if self.sheet is not None:
            message = f"{message} (sheet {self.sheet!r}, cell {_letters(column)}{line})"
        return Problem(message, position=self.position(line, column))

    def refuse(self, column: int, rows: Indices, what: str | Callable[[str], str] = "") -> None:
        """Raise an error for the first few of these rows, if there are any. `what` describes the cell."""
        problems: list[Problem] = []
        for count, row in enumerate(rows[:_PROBLEMS_SHOWN].tolist(), 1):
            cell = tidy(self.cell(row, column))
            found = fault(cell) or (what if isinstance(what, str) else what(cell))
            message = f"column {self.header.names[column]!r} has {found}"
            if count == _PROBLEMS_SHOWN < len(rows):
                message += f" (and {len(rows) - count:,} more below)"
            problems.append(self.problem(int(self.lines[row]), column, message))
        if problems:
            raise InputError(problems)

    def refusal(self, row: int, column: int, message: str) -> InputError:
        return InputError([self.problem(int(self.lines[row]), column, message)])


def _letters(column: int) -> str:
    return (_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def as_text(cells: pl.Series) -> pl.Series:
    """Cells as text, in which a stored number is marked as one."""
    if cells.dtype == pl.String:
        return cells
    return (STORED + cells.cast(pl.String).str.strip_suffix(".0")).alias(cells.name)


def refusal(path: Path, line: int, column: int, message: str) -> InputError:
    return InputError([Problem(message, position=f"{path}:{line}:{column + 1}")])


def check_size(path: Path, rows: int, columns: int) -> None:
    sizes = ((columns, limits.COLUMNS, "columns"), (rows, limits.ROWS, "rows"))
    for size, limit, unit in (*sizes, (rows * columns, limits.CELLS, "cells")):
        if size > limit:
            raise refusal(path, 1, 0, f"the table is past the limit of {limit:,} {unit}")


def matches(cells: pl.Series, pattern: str) -> Mask:
    """Whether each cell is text in which a regular expression finds something."""
    if cells.dtype != pl.String:
        return np.zeros(len(cells), bool)
    return cells.str.contains(pattern).fill_null(False).to_numpy(writable=True)


def is_filled(cells: pl.Series) -> Mask:
    """Whether each cell holds anything but spaces."""
    if cells.dtype != pl.String:
        return cells.is_not_null().to_numpy(writable=True)
    return matches(cells, r"[^\s\x00\x1a\x{200b}\x{feff}]")


def filled_rows(path: Path, header: Header, columns: list[pl.Series]) -> tuple[Indices, int]:
    """The rows that are not blank, and the number of blank ones among them."""
    blank = np.arange(len(columns[0]) if columns else 0)
    kept = np.ones(len(blank), bool)
    for cells in columns:
        if len(blank):
            blank = blank[~is_filled(cells.gather(blank))]
    kept[blank] = False
    rows = np.flatnonzero(kept)
    if not len(rows):
        raise refusal(path, header.line, 0, "the table has no rows of data below its header")
    return rows, int(np.sum(blank < rows[-1]))


def gathered(cells: pl.Series, rows: Indices) -> pl.Series:
    """The cells of rows in ascending order, with no copy if that is all of them."""
    return cells if len(rows) == len(cells) else cells.gather(rows)
