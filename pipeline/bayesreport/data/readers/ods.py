"""ODS, the workbooks of LibreOffice. Calamine would miss their merged cells and unpack repeats unchecked."""

import io
import re
from dataclasses import dataclass, field
from typing import Any
from xml.etree import ElementTree

from bayesreport.contract.readers import DataFile
from bayesreport.data.readers.archives import check_area, parts_of
from bayesreport.data.sheets import Sheet, Workbook, damage_refused
from bayesreport.data.spelling import PERCENT, STORED, UNCALCULATED

_TABLE, _OFFICE, _TEXT, _STYLE = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("table", "office", "text", "style")
)


@dataclass
class _Rows:
    """A sheet as it is read. Empty rows and cells are counted, and made only if something follows them."""

    file: DataFile
    name: str
    rows: list[list[Any]] = field(default_factory=list)
    hidden: list[int] = field(default_factory=list)
    merges: list[tuple[int, int, int]] = field(default_factory=list)
    height: int = 0
    width: int = 1

    def add(self, row: ElementTree.Element) -> None:
        cells: list[Any] = []
        first, column = self.height, 0
        self.height += int(row.get(f"{_TABLE}number-rows-repeated", 1))
        for cell in row:
            repeats = int(cell.get(f"{_TABLE}number-columns-repeated", 1))
            if cell.tag == f"{_TABLE}table-cell" and (value := _value(cell)) is not None:
                self.width = max(self.width, column + repeats)
                check_area(self.file, self.name, self.height, self.width)
                cells += [None] * (column - len(cells)) + [value] * repeats
                if (spanned := int(cell.get(f"{_TABLE}number-rows-spanned", 1))) > 1:
                    self.merges.append((column, first, first + spanned - 1))
            column += repeats
        if cells:
            self.rows += [[]] * (first - len(self.rows)) + [cells] * (self.height - first)
            if row.get(f"{_TABLE}visibility", "visible") != "visible":
                self.hidden.append(first)


def read(file: DataFile) -> Workbook:
    sheets: dict[str, Sheet] = {}
    visible: dict[str, bool] = {}
    hiding_styles = set()
    with damage_refused(file):
        content = io.BytesIO(parts_of(file)["content.xml"])
        for event, element in ElementTree.iterparse(content, ("start", "end")):
            if event == "start":
                if element.tag == f"{_TABLE}table":
                    name = element.get(f"{_TABLE}name", "")
                    found = _Rows(file, name)
                    sheets[name] = Sheet(file.path, found.rows, name, found.hidden, found.merges)
                    visible[name] = element.get(f"{_TABLE}style-name") not in hiding_styles
            elif element.tag == f"{_TABLE}table-row":
                found.add(element)
                element.clear()
            elif element.tag == f"{_STYLE}style" and element.find(f"*[@{_TABLE}display='false']") is not None:
                hiding_styles.add(element.get(f"{_STYLE}name"))
    return Workbook(file, visible, sheets.__getitem__)


def _value(cell: ElementTree.Element) -> object:
    kind = cell.get(f"{_OFFICE}value-type")
    shown = "\n".join(map(_shown, cell.iterfind(f"{_TEXT}p")))
    is_formula = cell.get(f"{_TABLE}formula") is not None
    if is_formula and shown.startswith(("#", "Err:")):
        return shown
    if kind in ("float", "currency", "percentage") and (stored := cell.get(f"{_OFFICE}value")):
        number = float(stored)
        if kind == "percentage":
            return f"{PERCENT}{number:.15g}"
        return f"{STORED}{shown}" if re.fullmatch(r"0\d+", shown) and int(shown) == number else number
    if kind == "date":
        return cell.get(f"{_OFFICE}date-value", "").replace("T", " ").removesuffix(" 00:00:00")
    if kind == "boolean":
        return cell.get(f"{_OFFICE}boolean-value", "").lower() == "true"
    if is_formula and kind != "string" and not len(cell):
        return UNCALCULATED
    return cell.get(f"{_OFFICE}string-value") or shown or None


def _shown(element: ElementTree.Element) -> str:
    if element.tag in (f"{_TEXT}s", f"{_TEXT}tab", f"{_TEXT}line-break"):
        return " "
    return (element.text or "") + "".join(_shown(child) + (child.tail or "") for child in element)
