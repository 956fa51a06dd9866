"""Every table, whole and at full precision, as CSV that a spreadsheet reads as data."""

import csv
import io
from typing import TYPE_CHECKING, Any

from bayesreport.contract.hooks import hookimpl
from bayesreport.formats.base import Format

if TYPE_CHECKING:
    from bayesreport.contract.blocks import Table
    from bayesreport.formats.report import Report


@hookimpl
def bayesreport_format() -> Format:
    return Format(_write, patterns=[".*.*.csv"])


def _write(report: "Report") -> dict[str, bytes]:
    return {
        f".{analysis.id}.{table.name}.csv": _write_table(table)
        for analysis in report.results.analyses.values()
        for table in analysis.tables.values()
    }


def _write_table(table: "Table") -> bytes:

    rows = table.plain_rows()
    headings: list[str] = []
    columns: list[list[Any]] = []
    for index, column in enumerate(table.columns):
        cells = [row[index] for row in rows]
        heading = str(column.heading)
        if any(cells) and all(cell is None or _is_interval(cell) for cell in cells):
            headings += [f"{heading} (low)", f"{heading} (high)"]
            columns += [[cell and cell[end] for cell in cells] for end in (0, 1)]
        else:
            headings.append(heading)
            columns.append(cells)
    text = io.StringIO()
    csv.writer(text).writerows(map(_cell, row) for row in [headings, *zip(*columns, strict=True)])
    return text.getvalue().encode("utf-8-sig")  # Excel needs the mark to take it for UTF-8.


def _is_interval(cell: Any) -> bool:
    return isinstance(cell, list) and len(cell) == 2 and not any(isinstance(end, list | str) for end in cell)


def _cell(cell: Any) -> Any:
    if isinstance(cell, str) and (
        cell.lstrip().startswith(("=", "+", "-", "@")) or cell.startswith(("\t", "\r"))
    ):
        return "'" + cell  # A spreadsheet would run it as a formula.
    return cell
