"""The cells of a file as text, whatever its format."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from typing import Protocol

import numpy as np
import polars as pl
from numpy.typing import NDArray

from bayesreport.base.errors import InputError, KeyPath, Problem
from bayesreport.contract.table_keys import TableSource
from bayesreport.data import limits
from bayesreport.data.header import Header, Record

Indices = NDArray[np.intp]

_BATCH_CELLS = 200_000


@dataclass(frozen=True)
class Body:
    """Rows of text, null where a cell is empty, with the line and the number of cells of each."""

    cells: pl.DataFrame
    lines: Indices
    widths: Indices


@dataclass(frozen=True)
class Grid:
    """The header and the rows below it that are not blank. `remarks` are sentences for the report."""

    path: Path
    header: Header
    columns: list[pl.Series]
    lines: Indices
    blank_rows: int
    separator: str | None = None
    sheet: str | None = None
    remarks: tuple[str, ...] = ()

    def position(self, line: int, column: int) -> str:
        return f"{self.path}:{line}:{column + 1}"

    def problem(self, line: int, column: int, message: str) -> Problem:
        if self.sheet is not None:
            from openpyxl.utils import get_column_letter

            message = f"{message} (sheet {self.sheet!r}, cell {get_column_letter(column + 1)}{line})"
        return Problem(message, position=self.position(line, column))


class Reader(Protocol):
    def grid(self, source: TableSource, at: KeyPath) -> Grid: ...


def refusal(path: Path, line: int, column: int, message: str) -> InputError:
    return InputError([Problem(message, position=f"{path}:{line}:{column + 1}")])


def check_size(path: Path, rows: int, columns: int) -> None:
    sizes = ((columns, limits.COLUMNS, "columns"), (rows, limits.ROWS, "rows"))
    for size, limit, unit in (*sizes, (rows * columns, limits.CELLS, "cells")):
        if size > limit:
            raise refusal(path, 1, 0, f"the table is past the limit of {limit:,} {unit}")


def gather(path: Path, records: Iterable[Record]) -> Body:
    """Records as a body. They pass in batches, since Python's strings take five times the memory."""
    frames, lines, widths = [pl.DataFrame()], [np.empty(0, np.intp)], [np.empty(0, np.intp)]
    height = width = 0
    for numbers, rows in _batches(records):
        lines.append(np.array(numbers))
        widths.append(np.fromiter(map(len, rows), np.intp))
        height, width = height + len(rows), max(width, int(widths[-1].max()))
        check_size(path, height, width)
        columns = enumerate(zip_longest(*rows, fillvalue=""))
        frames.append(pl.DataFrame([pl.Series(str(index), cells, pl.String) for index, cells in columns]))
    cells = pl.concat(frames, how="diagonal").select(pl.all().replace("", None))
    return Body(cells, np.concatenate(lines), np.concatenate(widths))


def _batches(records: Iterable[Record]) -> Iterator[tuple[list[int], list[list[str]]]]:
    lines: list[int] = []
    rows: list[list[str]] = []
    width = 0
    for line, cells in records:
        if cells:
            lines.append(line)
            rows.append(cells)
            width = max(width, len(cells))
            if len(rows) * width >= _BATCH_CELLS:
                yield lines, rows
                lines, rows, width = [], [], 0
    if rows:
        yield lines, rows


def has_text(cells: pl.Series | pl.DataFrame) -> NDArray[np.bool_]:
    """Whether each row has anything but spaces in these cells."""
    visible = pl.all().str.contains(r"[^\s\x00\x1a\x{200b}\x{feff}]")
    return pl.DataFrame(cells).select(pl.any_horizontal(visible)).to_series().fill_null(False).to_numpy()


def below_header(path: Path, header: Header, body: Body) -> tuple[Body, int]:
    """The rows of data, with a column for each name, and the number of blank rows among them."""
    under = np.flatnonzero(body.lines > header.line)
    blank = under
    # The first column settles most rows.
    for cells in (body.cells[:, :1], body.cells):
        if len(blank):
            blank = blank[~has_text(cells[blank])]
    kept = np.delete(under, np.searchsorted(under, blank))
    if not len(kept):
        raise refusal(path, header.line, 0, "the table has no rows of data below its header")
    cells = body.cells if len(kept) == len(body.lines) else body.cells[kept]
    absent = range(cells.width, len(header.names))
    cells = cells.with_columns(pl.lit(None, pl.String).alias(str(index)) for index in absent)
    return Body(cells, body.lines[kept], body.widths[kept]), int(np.sum(blank < kept[-1]))
