"""Columns as numbers. A cell with two readings, or none, is refused."""

from collections.abc import Callable
from functools import cache, cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from bayesreport.base.errors import excerpt
from bayesreport.data import numerals, spelling
from bayesreport.data.raw import Indices, RawTable, as_text, matches


class NumberColumns:
    """`decimal` and `missing` are a spec's keys, and `is_missing` judges a tidy cell."""

    def __init__(
        self, raw: RawTable, decimal: str | None, missing: list[str], is_missing: Callable[[str], bool]
    ) -> None:
        self._raw, self._decimal, self._missing, self._is_missing = raw, decimal, missing, is_missing
        self._mark = cache(self._find_mark)

    def _find_mark(self, column: int, counts: bool) -> tuple[str, bool]:
        """The decimal mark of a column, and whether it also settles cells such as 1,286 and 1.286."""
        cells, separator = self._raw.columns[column], self._raw.separator
        if self._decimal or cells.dtype != pl.String:
            return self._decimal or ".", True
        if shown := numerals.mark_shown(cells):
            return shown, False
        doubtful = cells.filter(numerals.ambiguous(cells))
        if doubtful.is_empty():
            return ".", True
        has_commas = doubtful.str.contains("[,，]").any()
        if has_commas and doubtful.str.contains("[.．]").any():
            return "", False
        used = "," if has_commas else "."
        point_is_usual = not has_commas and (separator in (",", spelling.ONE_COLUMN) or self._raw.typed)
        if numerals.looks_grouped(cells, doubtful, counts):
            other = numerals.OTHER_MARK[used]
            is_decimal = point_is_usual or (has_commas and separator == ";" and not counts)
            if self._mark_of_file == other and not (has_commas and is_decimal):
                return other, True
            return ("", False) if is_decimal or self._mark_of_file == used else (other, True)
        if point_is_usual:
            return ".", True
        # Among semicolons, a point elsewhere may be part of a date or of a section's number.
        if self._mark_of_file and not (has_commas and separator == ";" and self._mark_of_file == "."):
            return self._mark_of_file, True
        # 1.286 beside 800 may be thousands; beside 2.125 it is not, unless they are counts.
        beside_whole = cells.str.contains(r"^\s*-?[0-9]{1,3}\s*$").any()
        return ("" if has_commas or separator == ";" or beside_whole or counts else "."), False

    @cached_property
    def _mark_of_file(self) -> str | None:
        return numerals.mark_of_file(self._raw.columns)

    def settled_mark(self, column: int, rows: Indices, counts: bool = False) -> str:
        """The decimal mark under which these rows have only one reading."""
        mark, settles = self._mark(column, counts)
        if not settles:
            whole = self._raw.columns[column]
            marked = (
                self._raw.has_signs(column, ",，")
                if mark == "."
                else matches(whole, "[.．]" if mark else "[.,．，]")
            )
            suspects = rows[marked[rows]]
            doubtful = suspects[numerals.ambiguous(whole.gather(suspects)).to_numpy()]
            if len(doubtful) and not (mark and numerals.shows_grouping(whole, mark)):
                self._raw.refuse(column, doubtful[:1], _two_readings)
        return mark or "."

    def read(self, column: int, rows: Indices, counts: bool) -> NDArray[np.float64]:
        raw, mark = self._raw, self.settled_mark(column, rows, counts)
        cells, numbers = raw.columns[column], raw.numbers(column, mark)
        values: NDArray[np.float64] = numbers.to_numpy()[rows]
        unread = rows[np.isnan(values) & cells.is_not_null().to_numpy()[rows]]
        if self._missing:
            codes = pl.Series(self._missing)
            values[np.isin(values, numerals.read(codes, ".").fill_null(numerals.read(codes, ",")))] = np.nan
        words = as_text(cells.gather(unread))
        # A column has few ways to write a missing value, but may have a million wrong words.
        spellings = words.unique(maintain_order=True).head(1_000 + len(self._missing))
        gaps = pl.Series(
            [word for word in spellings if self._is_missing(spelling.tidy(word))], dtype=pl.String
        )
        at_fault = unread[~words.is_in(gaps.implode()).to_numpy()]
        if len(at_fault):
            plain = as_text(cells.gather(rows)).str.strip_chars().str.to_lowercase()
            truths = plain.replace_strict(spelling.TRUTHS, default=None, return_dtype=pl.Float64)
            if np.isnan(values).all() and truths.count() == len(at_fault):
                return truths.to_numpy()
            if raw.cell(int(at_fault[0]), column).startswith(spelling.MERGED):
                raw.refuse(column, at_fault[:1], "a cell merged with the one above; unmerge them")
            raw.refuse(column, at_fault, lambda cell: _not_a_number(cell, mark))
        self._check_percentages(column, rows, np.nan_to_num(values))
        return values

    def _check_percentages(self, column: int, rows: Indices, values: NDArray[np.float64]) -> None:
        """Refuse 98 beside 97.5%. A spreadsheet stores 98% as 0.98, so a stored fraction is in no doubt."""
        cells = self._raw.columns[column]
        signed = self._raw.has_signs(column, f"%％{spelling.PERCENT}")[rows]
        if signed.any():
            fractions = matches(cells, f"^{spelling.STORED}")[rows] & (np.abs(values) <= 1)
            bare = rows[~signed & ~fractions & (values != 0)]
            example = self._raw.cell(int(rows[signed.argmax()]), column)
            shown = f"{float(example[1:]) * 100:.6g}%" if example[0] == spelling.PERCENT else example
            advice = f"among percentages such as {excerpt(spelling.tidy(shown))}; write them all alike"
            self._raw.refuse(column, bare, lambda cell: f"{excerpt(cell)} {advice}")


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
