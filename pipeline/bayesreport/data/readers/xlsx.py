"""XLSX workbooks. Calamine reads the values, and the XML tells what it leaves out."""

import io
import posixpath
import re
import zipfile
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any
from xml.etree import ElementTree

import polars as pl
from python_calamine import CalamineWorkbook, CellError

from bayesreport.contract.readers import DataFile
from bayesreport.data import limits
from bayesreport.data.opening import check_unpacked
from bayesreport.data.readers.archives import check_area, parts_of
from bayesreport.data.sheets import Sheet, Workbook, damage_refused, number_style
from bayesreport.data.spelling import UNCALCULATED

_BUILT_IN_FORMATS = {"9": "0%", "10": "0.00%"}
_TRUE = ("1", "true")


def read(file: DataFile) -> Workbook:
    with damage_refused(file):
        book = _Xlsx(file)
    return Workbook(file, book.visible, book.sheet)


class _Xlsx:
    def __init__(self, file: DataFile) -> None:
        self._file = file
        self._parts = parts = parts_of(file)
        main = _links(parts, "")["officeDocument"]
        links, root = _links(parts, main), ElementTree.fromstring(parts[main])
        self._paths: dict[str, str] = {}
        self.visible: dict[str, bool] = {}
        for sheet in root.iterfind("{*}sheets/{*}sheet"):
            path = links.get(next((value for key, value in sheet.items() if key.endswith("}id")), ""))
            if path in parts and "chartsheet" not in path:
                self._paths[sheet.attrib["name"]] = path
                self.visible[sheet.attrib["name"]] = sheet.get("state", "visible") == "visible"
        # Programs that cannot calculate store 0 for each formula, and ask the next reader to calculate.
        self._zero_is_placeholder = any(
            settings.get("fullCalcOnLoad") in _TRUE for settings in root.iterfind("{*}calcPr")
        )
        self._styles = _number_styles(parts.get(links.get("styles", "")))
        strings = parts.get(links.get("sharedStrings", ""), b"")
        self._string_sizes = list(map(len, re.split(rb"</(?:\w+:)?si>", strings)))
        self._extents = {name: self._prune(path) for name, path in self._paths.items()}
        self._book = CalamineWorkbook.from_filelike(_archive(parts))

    def _prune(self, path: str) -> tuple[int, int]:
        """The size of a sheet, less any strays to the far right: calamine would fill all the gap."""
        xml = self._parts[path]
        if not re.search(rb"""r=["'](?:[A-Z][A-Z]+\d|[A-Z][2-9]\d{5}|[A-Z]\d{7})""", xml):
            return 0, 0
        cells = pl.Series([xml.decode()]).str.extract_all(r"""[<:]c\s[^>]*\br=["'][A-Z]+\d+[^>]*[^/]>""")[0]
        rows = cells.str.extract(r"""\br=["'][A-Z]+(\d+)""").cast(pl.Int64)
        letters = cells.str.extract(r"""\br=["']([A-Z]+)""")
        height, width = rows.max() or 0, max(map(_column, letters.unique()), default=0) + 1
        if height * width > max(1_000_000, 4 * len(cells)):
            top = letters.filter(rows.is_in(rows.unique().sort().head(limits.HEADER_ROWS).implode()))
            # A column with a single cell has no name, or nothing under its name.
            lone = set(letters.filter(letters.is_unique()))
            width = max(map(_column, set(top) - lone), default=0) + 1
            beyond = "|".join(name for name in letters.unique() if _column(name) >= width)
            stray = rf"""(?s)<(?:\w+:)?c\s[^>]*\br=["'](?:{beyond})\d+[^>]*[^/]>.*?</(?:\w+:)?c>"""
            self._parts[path] = pl.Series([xml.decode()]).str.replace_all(stray, "")[0].encode()
        return height, width

    def sheet(self, name: str) -> Sheet:
        xml = self._parts[self._paths[name]]
        check_area(self._file, name, *self._extents[name])
        if max(self._string_sizes) * len(xml) // 20 > limits.UNPACKED_BYTES:
            shared = re.findall(rb"""t=["']s["'][^>]*>\s*<(?:\w+:)?v>(\d+)""", xml)
            check_unpacked(self._file, sum(self._string_sizes[int(index)] for index in shared))
        loaded = self._book.get_sheet_by_name(name, load_merged_cells=b"mergeCell " in xml)
        has_errors = b't="e"' in xml or b"t='e'" in xml
        rows: list[list[Any]] = loaded.to_python(False, preserve_errors=True, empty_as_none=True)
        if has_errors:
            rows = [[cell.value if isinstance(cell, CellError) else cell for cell in row] for row in rows]
        if self._needs_a_second_look(xml):
            self._amend(rows, xml)
        hidden = re.findall(rb'row r="(\d+)"[^>]* hidden="(?:1|true)"', xml) if b' hidden="' in xml else []
        ranges = loaded.merged_cell_ranges if b"mergeCell " in xml else []
        merges = [(column, first, last) for (first, column), (last, _) in ranges]
        return Sheet(self._file.path, rows, name, [int(line) - 1 for line in hidden], merges)

    def _needs_a_second_look(self, xml: bytes) -> bool:
        """A quick search for styles that matter, and for formulas that may have no value."""
        if self._styles and re.search(rf"""s=["'](?:{"|".join(self._styles)})["']""".encode(), xml):
            return True
        zero = rb"(?!0<)" if self._zero_is_placeholder else b""
        valueless = rb"(?!\s*<(?:\w+:)?v>" + zero + rb"[^<])"
        ends = (rb"f>(?<=[/:]f>)", rb"f (?<=[<:]f )[^>]*/>", rb"f/>")
        return any(re.search(end + valueless, xml) for end in ends)

    def _amend(self, rows: list[list[Any]], xml: bytes) -> None:
        for row, column, cell in _cells(xml):
            value, kind = cell.findtext("{*}v"), cell.get("t", "n")
            if cell.find("{*}f") is not None and kind != "inlineStr":
                placeholder = self._zero_is_placeholder and kind == "n" and value == "0"
                # An empty value is the result "" only if the cell says that it holds text.
                if value is None or (not value and kind != "str") or placeholder:
                    check_area(self._file, "", row + 1, column + 1)
                    rows.extend([] for _ in range(len(rows), row + 1))
                    rows[row].extend([None] * (column + 1 - len(rows[row])))
                    rows[row][column] = UNCALCULATED
                    continue
            if value and kind == "n" and (style := self._styles.get(cell.get("s", ""))):
                rows[row][column] = style(float(value))


def _links(parts: dict[str, bytes], owner: str) -> dict[str, str]:
    """The parts to which a part refers, by the ID of each link and by its kind."""
    folder, name = posixpath.split(owner)
    stored = {part.lower(): part for part in parts}
    links = {}
    for link in ElementTree.fromstring(parts[posixpath.join(folder, "_rels", f"{name}.rels")]):
        target = posixpath.normpath(posixpath.join(folder, link.attrib["Target"])).lstrip("/")
        kind = link.attrib["Type"].rpartition("/")[2]
        links[link.attrib["Id"]] = links[kind] = stored.get(target.lower(), target)
    return links


def _number_styles(xml: bytes | None) -> dict[str, Callable[[float], object]]:
    if xml is None:
        return {}
    root = ElementTree.fromstring(xml)
    own = {each.get("numFmtId", ""): each.get("formatCode", "") for each in root.iterfind("{*}numFmts/*")}
    codes = _BUILT_IN_FORMATS | own
    styles = (number_style(codes.get(xf.get("numFmtId", ""), "")) for xf in root.iterfind("{*}cellXfs/*"))
    return {str(index): style for index, style in enumerate(styles) if style}


def _archive(parts: dict[str, bytes]) -> io.BytesIO:
    """The parts that have been measured, uncompressed, so that calamine meets no others."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    packed.seek(0)
    return packed


def _cells(xml: bytes) -> Iterator[tuple[int, int, ElementTree.Element]]:
    """Each cell with its row and column. One that does not state them follows the one before."""
    row = -1
    for _, element in ElementTree.iterparse(io.BytesIO(xml)):
        if element.tag.endswith("}row"):
            row, column = int(element.get("r", row + 2)) - 1, -1
            for cell in element:
                place = cell.get("r")
                column = _column(place.rstrip("0123456789")) if place else column + 1
                yield row, column, cell
            element.clear()


@cache
def _column(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**power for power, letter in enumerate(reversed(letters))) - 1
