"""XLS, the workbooks of Excel 97 to 2003."""

import io
from collections.abc import Callable
from typing import Any

import xlrd

from bayesreport.contract.readers import DataFile
from bayesreport.data.sheets import Sheet, Workbook, damage_refused, number_style


def read(file: DataFile) -> Workbook:
    with damage_refused(file):
        book = xlrd.open_workbook(
            file_contents=file.content, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
        )
        styles = [number_style(book.format_map[xf.format_key].format_str or "") for xf in book.xf_list]

    def load(name: str) -> Sheet:
        sheet = book.sheet_by_name(name)
        rows = [[_value(cell, book.datemode, styles) for cell in row] for row in sheet.get_rows()]
        hidden = [row for row, settings in sheet.rowinfo_map.items() if settings.hidden]
        merges = [(column, first, end - 1) for first, end, column, _ in sheet.merged_cells]
        return Sheet(file.path, rows, name, hidden, merges)

    return Workbook(file, {sheet.name: not sheet.visibility for sheet in book.sheets()}, load)


def _value(cell: Any, date_mode: int, styles: list[Callable[[float], object] | None]) -> object:
    match cell.ctype:
        case xlrd.XL_CELL_NUMBER:
            style = styles[cell.xf_index]
            return style(cell.value) if style else cell.value
        case xlrd.XL_CELL_DATE:
            moment = xlrd.xldate_as_datetime(cell.value, date_mode)
            return moment.time() if 0 <= cell.value < 1 else moment
        case xlrd.XL_CELL_BOOLEAN:
            return bool(cell.value)
        case xlrd.XL_CELL_ERROR:
            return xlrd.error_text_from_code.get(cell.value, "#VALUE!")
    return cell.value or None
