"""XLSX workbooks."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, time
from pathlib import Path
from typing import Any

import numpy as np
from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.stylesheet import apply_stylesheet
from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser

from bayesreport.base.errors import InputError, KeyPath, did_you_mean
from bayesreport.contract.table_keys import TableSource
from bayesreport.data import limits
from bayesreport.data.grid import Body, Grid, below_header, gather, refusal
from bayesreport.data.header import Header, Record, find_header
from bayesreport.data.spelling import MERGED, STORED, UNCALCULATED, folded, tidy


class _Parser(WorkSheetParser):
    """openpyxl's public readers give a formula or its value, never both, and stream no merged ranges."""

    zero_is_placeholder = False

    def parse_cell(self, element: Any) -> Any:
        cell: Any = super().parse_cell(element)
        if not cell["value"] and element.find(FORMULA_TAG) is not None:
            absent = cell["value"] is None and cell["data_type"] != "str"
            if absent or (self.zero_is_placeholder and cell["data_type"] == "n"):
                cell["value"] = UNCALCULATED
        return cell


class Workbook:
    """A workbook whose sheets are parsed when they are first wanted."""

    def __init__(self, path: Path, raw: bytes, at: KeyPath) -> None:
        self._path = path
        self._grids: dict[tuple[str, int], Grid] = {}
        with self._parsing(at):
            unpacked = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(raw)).infolist())
            if unpacked > limits.UNPACKED_BYTES:
                raise InputError(
                    f"{path.name} is past the limit of {limits.UNPACKED_BYTES:,} bytes when unpacked; "
                    "save the sheet as CSV",
                    at,
                )
            self._book: Any = ExcelReader(io.BytesIO(raw), read_only=True, keep_links=False)
            self._book.read_manifest()
            self._book.read_strings()
            self._book.read_workbook()
            apply_stylesheet(self._book.archive, self._book.wb)
            sheets = [found for found in self._book.parser.find_sheets() if "chartsheet" not in found[1].Type]
            self._parts: dict[str, str] = {sheet.name: link.target for sheet, link in sheets}
            self._visible: list[str] = [sheet.name for sheet, _ in sheets if sheet.state in (None, "visible")]
            # Programs that cannot calculate store 0 for each formula, and ask the next reader to calculate.
            settings = self._book.archive.read(self._book.parser.workbook_part_name)
            self._awaits_calculation = bool(re.search(rb'fullCalcOnLoad="(1|true)"', settings))

    @contextmanager
    def _parsing(self, at: KeyPath) -> Iterator[None]:
        try:
            with warnings.catch_warnings(action="ignore"):  # They concern styles and extensions.
                yield
        except InputError:
            raise
        except Exception as error:  # A damaged archive can make openpyxl raise nearly anything.
            message = (
                f"{self._path.name} is damaged, or is not an XLSX workbook; save it again as XLSX or CSV"
            )
            raise InputError(message, at) from error

    def grid(self, source: TableSource, at: KeyPath) -> Grid:
        with self._parsing((*at, "file")):
            sheet, header = self._choose(source.sheet, source.named_columns(), (*at, "sheet"))
            key = (sheet, header.line)
            if key not in self._grids:
                self._grids[key] = self._read(sheet, header)
        return self._grids[key]

    def _choose(self, given: str | None, wanted: Sequence[str], at: KeyPath) -> tuple[str, Header]:
        sheets = self._visible
        if given is not None:
            sheets = [name for name in self._parts if folded(tidy(name)) == folded(tidy(given))]
            if not sheets:
                advice = did_you_mean(given, self._parts)
                raise InputError(f"{self._path.name} has no sheet {given!r}; {advice}", at)
            sheets = [given] if given in sheets else sheets
        headers = {
            sheet: header
            for sheet in sheets
            if (header := find_header(_records(self._parser(sheet)), wanted))
        }
        if not headers:
            raise refusal(self._path, 1, 0, "the sheet is empty; it needs a row of names and rows of data")
        merits = {sheet: (header.found, bool(header.below)) for sheet, header in headers.items()}
        best = [sheet for sheet in headers if merits[sheet] == max(merits.values())]
        if len(best) > 1:
            raise InputError(
                f"{self._path.name} has several sheets that could be meant ({', '.join(best[:20])}); "
                f"name one, as in `sheet: {best[0]}`",
                at,
            )
        return best[0], headers[best[0]]

    def _parser(self, sheet: str) -> _Parser:
        book = self._book.wb
        parser = _Parser(
            self._book.archive.open(self._parts[sheet]),
            self._book.shared_strings,
            data_only=True,
            epoch=book.epoch,
            date_formats=book._date_formats,
            timedelta_formats=book._timedelta_formats,
        )
        parser.zero_is_placeholder = self._awaits_calculation
        return parser

    def _read(self, sheet: str, header: Header) -> Grid:
        parser = self._parser(sheet)
        body, _ = below_header(self._path, header, gather(self._path, _records(parser, len(header.names))))
        hidden = [
            int(line) for line, row in parser.row_dimensions.items() if row.get("hidden") in ("1", "true")
        ]
        remarks = ("Rows that the sheet hides were read too.",) if np.isin(hidden, body.lines).any() else ()
        columns = body.cells.get_columns()[: len(header.names)]
        for column, (rows, tops) in _merged_down(parser, body).items():
            if column < len(columns):
                columns[column] = columns[column].clone().scatter(rows, MERGED + columns[column].gather(tops))
        blank_rows = int(body.lines[-1]) - header.line - len(body.lines)
        return Grid(self._path, header, columns, body.lines, blank_rows, sheet=sheet, remarks=remarks)


def _merged_down(parser: _Parser, body: Body) -> dict[int, tuple[list[int], list[int]]]:
    """By column, the rows whose cell is part of one above, and the row of that one."""
    merged: dict[int, tuple[list[int], list[int]]] = {}
    for area in parser.merged_cells.mergeCell if parser.merged_cells else ():
        top, end = np.searchsorted(body.lines, [area.min_row, area.max_row + 1]).tolist()
        if end > top + 1 and body.lines[top] == area.min_row:
            rows, tops = merged.setdefault(area.min_col - 1, ([], []))
            rows.extend(range(top + 1, end))
            tops.extend([top] * (end - top - 1))
    return merged


def _records(parser: _Parser, width: int = limits.COLUMNS) -> Iterator[Record]:
    for line, cells in parser.parse():
        texts: list[str] = []
        for cell in cells:
            if cell["value"] is not None and cell["column"] <= width:
                texts.extend([""] * (cell["column"] - len(texts)))
                texts[cell["column"] - 1] = _text(cell["value"])
        yield line, texts


def _text(value: object) -> str:
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    if isinstance(value, float):
        return f"{STORED}{value:.15g}"  # The digits that a spreadsheet shows and saves as CSV.
    if isinstance(value, int):
        return f"{STORED}{value}"
    if isinstance(value, datetime) and value.time() == time():
        return str(value.date())
    return str(value).replace("_x000D_", "")
