"""Rows that sum up others. Read as data, a row of totals would count every trial twice."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from bayesreport.base.errors import InputError
from bayesreport.data import numerals
from bayesreport.data.grid import Grid, Indices, has_text
from bayesreport.data.spelling import tidy

_TOTAL = (
    "(?:sub-?)?total(?:s|e|es|en)?|totaal|totalt|totaux|sum|summe|suma|somme|summa|gesamt|insgesamt"
    "|итого|合计|合計"
)
_OTHER_SUMMARY = "all|overall|mean|average|avg|median|sd|std ?dev|mittelwert|moyenne|promedio|gesamtergebnis"
_MARKED = rf"(?i)^\s*(?:grand )?(?:{_TOTAL}|{_OTHER_SUMMARY})[\s:.]*$"
_MENTIONS_TOTAL = rf"(?i)\b(?:{_TOTAL})\b"
_LABEL_COLUMNS = 3


def summary_rows(grid: Grid, declared: bool | None) -> Indices:
    """The rows to leave out: those that are marked as totals and add up, or as the key `totals` declares."""
    none = np.empty(0, np.intp)
    if declared is False or len(grid.columns) < 2:
        return none
    first = next(index for index, name in enumerate(grid.header.names) if name)
    leading = grid.columns[: first + _LABEL_COLUMNS]
    marked = _rows_with(leading, _MARKED)
    # "North total" may be a subtotal, but "Total knee replacement" is data.
    for rows in (marked | _rows_with(leading, _MENTIONS_TOTAL), marked):
        if rows.any() and any(_sums_up(_numbers(cells), rows) for cells in grid.columns):
            return np.flatnonzero(rows)
    if not marked.any():
        return np.array([len(marked) - 1]) if _ends_in_bare_sums(grid.columns[first:]) else none
    if declared:
        return np.flatnonzero(marked)
    for column, cells in enumerate(leading):
        _refuse_lone_total(grid, column, cells)
    return none


def _rows_with(columns: list[pl.Series], pattern: str) -> NDArray[np.bool_]:
    found = pl.DataFrame(columns).select(pl.any_horizontal(pl.all().str.contains(pattern)))
    return found.to_series().fill_null(False).to_numpy()


def _refuse_lone_total(grid: Grid, column: int, cells: pl.Series) -> None:
    """A label that many rows share is a category. One that stands alone may be a total out of date."""
    suspect = _rows_with([cells], _MARKED) & _rows_with([cells], _MENTIONS_TOTAL)
    suspect[-1] |= _rows_with([cells.tail(1)], r"(?i)^\s*(?:mean|average)[\s:.]*$")[0]
    if len(cells) > 1 and suspect.any() and (lone := suspect & cells.is_unique().to_numpy()).any():
        row = int(lone.argmax())
        message = (
            f"this row is marked {tidy(cells[row])!r}, but does not clearly sum up the others; "
            "add `totals: true` to leave it out, or `totals: false` to read it as data"
        )
        raise InputError([grid.problem(int(grid.lines[row]), column, message)])


def _numbers(cells: pl.Series) -> NDArray[np.float64]:
    return numerals.read(cells, numerals.mark_shown(cells) or ".").to_numpy()


def _sums_up(numbers: NDArray[np.float64], marked: NDArray[np.bool_]) -> bool:
    """Whether each marked row holds the sum of its block or of the table, or stands below one that does."""
    rows = np.flatnonzero(marked)
    data = np.where(marked, np.nan, numbers)
    stated = numbers[rows]
    # One value alone equals its own sum, and so proves nothing.
    if np.count_nonzero(np.nan_to_num(data)) < 2:
        return False
    with np.errstate(all="ignore"):
        running = np.nancumsum(data)
        blocks = np.diff(running[rows], prepend=0)
        sums = np.isclose(stated, blocks, 1e-9, 0) | np.isclose(stated, running[-1], 1e-9, 0)
        at_foot = rows > np.flatnonzero(~np.isnan(data))[-1]
        means = at_foot & np.isclose(stated, np.nanmean(data), 1e-6, 0) & (np.nanmax(data) > np.nanmin(data))
        telling = (sums & (np.abs(stated) > np.nanmax(np.abs(data)))) | ((sums | means) & (stated % 1 != 0))
    return bool(telling.any() and np.all(sums | (at_foot & np.any((sums | means) & at_foot))))


def _ends_in_bare_sums(columns: list[pl.Series]) -> bool:
    """Whether the last row alone has no first cell, and holds nothing but the sums of its columns."""
    first, *others = columns
    if has_text(first.tail(1))[0] or not has_text(first)[:-1].all():
        return False
    last = np.arange(len(first)) == len(first) - 1
    stated = [cells for cells in others if has_text(cells.tail(1))[0]]
    return len(first) > 2 and bool(stated) and all(_sums_up(_numbers(cells), last) for cells in stated)
