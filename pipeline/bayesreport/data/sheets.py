"""Rows of typed cells among titles and notes, as spreadsheets hold them, and the choice of a sheet."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from itertools import zip_longest
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from bayesreport.base.errors import InputError, did_you_mean
from bayesreport.contract.readers import DataFile
from bayesreport.contract.table_keys import TableSource
from bayesreport.data.frames import column_of, text_of
from bayesreport.data.header import Header, find_header
from bayesreport.data.raw import EMPTY, RawTable, as_text, check_size, filled_rows, gathered, refusal
from bayesreport.data.spelling import MERGED, PERCENT, STORED, folded, tidy
from bayesreport.text.messages import Text


@dataclass
class Sheet:
    """Rows count from 0 here. `merges` holds the column, first row and last row of each merged range."""

    path: Path
    rows: Sequence[Sequence[Any]]
    name: str | None = None
    hidden: Collection[int] = ()
    merges: Collection[tuple[int, int, int]] = ()
    _tables: dict[tuple[int, tuple[str, ...]], RawTable] = field(default_factory=dict)

    def header(self, wanted: Sequence[str]) -> Header | None:
        filled = ((line, row) for line, row in enumerate(self.rows, 1) if row.count(None) < len(row))
        return find_header(((line, [text_of(cell) or "" for cell in row]) for line, row in filled), wanted)

    def table(self, header: Header | None) -> RawTable:
        if header is None:
            raise refusal(self.path, 1, 0, EMPTY)
        key = (header.line, tuple(header.names))
        if key not in self._tables:
            self._tables[key] = self._read(header)
        return self._tables[key]

    def _read(self, header: Header) -> RawTable:
        below = self.rows[header.line :]
        width = max(index for index, name in enumerate(header.names) if name) + 1
        check_size(self.path, len(below), width)
        found = zip(range(width), zip_longest(*below), strict=False)
        columns = [_as_shown(column_of(cells)) for _, cells in found]
        kept, blank_rows = filled_rows(self.path, header, columns)
        columns += [pl.repeat(None, len(below), dtype=pl.String, eager=True)] * (width - len(columns))
        columns, rows = [gathered(cells, kept) for cells in columns], kept + header.line
        for column, (copies, tops) in self._merged_down(rows).items():
            if column < width:
                cells = as_text(columns[column]).clone()
                columns[column] = cells.scatter(copies, MERGED + cells.gather(tops))
        hides = np.isin(list(self.hidden), rows).any()
        remarks = (Text("Rows that the sheet hides were read too."),) if hides else ()
        return RawTable(self.path, header.cut(width), columns, rows + 1, blank_rows, remarks, sheet=self.name)

    def _merged_down(self, rows: np.ndarray) -> dict[int, tuple[list[int], list[int]]]:
        """By column, the rows whose cell is part of one above, and the row of that one."""
        merged: dict[int, tuple[list[int], list[int]]] = {}
        for column, first, last in self.merges:
            top, end = np.searchsorted(rows, [first, last + 1]).tolist()
            if end > top + 1 and rows[top] == first:
                copies, tops = merged.setdefault(column, ([], []))
                copies.extend(range(top + 1, end))
                tops.extend([top] * (end - top - 1))
        return merged


def _as_shown(cells: pl.Series) -> pl.Series:
    """Numbers with the 15 digits that a spreadsheet shows, so that a formula's 2.9999999999999996 is 3."""
    if cells.dtype == pl.String:
        longer = cells.str.contains(rf"^[{STORED}{PERCENT}]-?[0-9]*\.[0-9]{{12}}").arg_true()
        shown = [f"{cell[0]}{float(cell[1:]):.15g}" for cell in cells.gather(longer)]
        return cells.scatter(longer, shown) if shown else cells
    if cells.dtype.is_integer():
        return cells
    number = pl.first()
    short = number.round(9)
    return cells.to_frame().select(
        pl.when((short - number).abs() <= 2e-15 * number.abs()).then(short).otherwise(number)
    )[:, 0]


def number_style(code: str) -> Callable[[float], object] | None:
    """What a number format makes of a cell, if it makes a percentage or an ID such as 00042."""
    bare = re.sub(r'"[^"]*"|\\.|\[[^\]]*\]', "", code.partition(";")[0])
    if "%" in bare:
        return lambda number: f"{PERCENT}{number:.15g}"
    if re.fullmatch("00+", code):
        return lambda number: f"{STORED}{number:0{len(code)}.0f}" if number % 1 == 0 else number
    return None


class Workbook:
    """Chooses the sheet that a spec means. `sheets` says whether each is visible, and `load` reads one."""

    def __init__(self, file: DataFile, sheets: dict[str, bool], load: Callable[[str], Sheet]) -> None:
        self._file, self._sheets, self._load = file, sheets, cache(load)

    def __call__(self, source: TableSource) -> RawTable:
        given, name = source.sheet, self._file.path.name
        sheets = [sheet for sheet, visible in self._sheets.items() if visible]
        if given is not None:
            sheets = [sheet for sheet in self._sheets if folded(tidy(sheet)) == folded(tidy(given))]
            if not sheets:
                advice = did_you_mean(given, self._sheets)
                raise InputError(f"{name} has no sheet {given!r}; {advice}", ("sheet",))
            sheets = [given] if given in sheets else sheets
        with damage_refused(self._file):
            loaded = [self._load(sheet) for sheet in sheets]
        wanted = source.named_columns()
        found = [(sheet, header) for sheet in loaded if (header := sheet.header(wanted))]
        if not found:
            raise self._file.refusal(EMPTY)
        merits = [(header.found, bool(header.below)) for _, header in found]
        best = [each for each, merit in zip(found, merits, strict=True) if merit == max(merits)]
        if len(best) > 1:
            names = [str(sheet.name) for sheet, _ in best[:20]]
            raise InputError(
                f"{name} has several sheets that could be meant ({', '.join(names)}); "
                f"name one, as in `sheet: {names[0]}`",
                ("sheet",),
            )
        sheet, header = best[0]
        return sheet.table(header)


@contextmanager
def damage_refused(file: DataFile) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # A damaged file can make a library raise nearly anything.
        raise file.refusal(
            "the file is damaged, has a password, or is an archive and no workbook; "
            "unpack it, or save it again as plain XLSX or CSV"
        ) from error
