"""Tables formatted for the page: cut to their first rows, aligned, and in parts if they are too wide."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from bayesreport.contract.blocks import Column, Table
from bayesreport.document.model import Grid
from bayesreport.graphics.measuring import ems
from bayesreport.text.numbers import show

# Widths are in ems of a table's type. These are of the text block at the two sizes in the style sheet.
_ROOMY, _DENSE = 51.0, 57.4
_PADDING = 1.5
_BOLD = 1.08
_NARROWEST_TABLE = 0.62
_WIDEST_UNBROKEN = 10.0
_WIDEST_NUMBER = 26.0
_NUMBER = re.compile(r"[<>−\u00a0]*[\d,]+(\.\d+)?")
_DIGIT_SPACE, _POINT_SPACE = "\u2007", "\u2008"


def grids(table: Table) -> list[Grid]:
    rows = table.rows[: table.rows_shown]
    cells = [[_cell(row[index], column) for row in rows] for index, column in enumerate(table.columns)]
    numeric = [column.kind != "text" for column in table.columns]
    cells = [
        _aligned(column) if is_numeric else column for column, is_numeric in zip(cells, numeric, strict=True)
    ]
    headings = [str(column.heading) for column in table.columns]
    widths = [_Width.of(*parts) for parts in zip(headings, cells, numeric, strict=True)]
    dense = sum(width.least for width in widths) > _ROOMY
    return [
        Grid(
            [headings[index] for index in part],
            [numeric[index] for index in part],
            list(zip(*(cells[index] for index in part), strict=True)),
            dense,
            _shared_out([widths[index] for index in part], _DENSE if dense else _ROOMY),
        )
        for part in _parts([width.least for width in widths])
    ]


def _cell(raw: Any, column: Column) -> str:
    return "–" if getattr(raw, "raw", raw) is None else show(raw, column.kind, column.uncertainty)


def _aligned(cells: list[str]) -> list[str]:
    """Right-aligned numbers, padded so that their decimal points line up."""
    numbers = [_NUMBER.fullmatch(cell.removesuffix("%")) for cell in cells]
    if (
        sum(number is None and cell != "–" for number, cell in zip(numbers, cells, strict=True))
        > len(cells) / 4
    ):
        return cells
    longest = max((len(number[1] or "") for number in numbers if number), default=0)

    def padding(fraction: str) -> str:
        missing = longest - len(fraction)
        return (
            _DIGIT_SPACE * missing if fraction or not missing else _POINT_SPACE + _DIGIT_SPACE * (missing - 1)
        )

    return [
        cell + padding(number[1] or "") if number else cell
        for cell, number in zip(cells, numbers, strict=True)
    ]


class _Width(NamedTuple):
    """A column's width with all wrapped that may be; with its cells unbroken; and with its heading too."""

    least: float
    cells: float
    whole: float

    @classmethod
    def of(cls, heading: str, cells: list[str], numeric: bool) -> "_Width":
        widest = max(map(ems, cells), default=0)
        word = min(_BOLD * max(map(ems, heading.split(" "))), _WIDEST_UNBROKEN)
        # A long heading takes three lines at most.
        title = max(word, min(_BOLD * ems(heading) / 2.5, _WIDEST_UNBROKEN))
        least = max(title, min(widest, _WIDEST_NUMBER if numeric else _WIDEST_UNBROKEN))
        widths = least, max(least, widest), max(_BOLD * ems(heading), widest)
        return cls(*(width + _PADDING for width in widths))


def _shared_out(columns: list[_Width], room: float) -> list[float]:
    """The width of each column. Spare room goes first to cells, then to headings, then to all alike."""
    widths = [column.least for column in columns]
    spread = [column.whole + _NARROWEST_TABLE * room / len(columns) for column in columns]
    stages = (
        ([c.cells for c in columns], room),
        ([c.whole for c in columns], room),
        (spread, _NARROWEST_TABLE * room),
    )
    for wanted, limit in stages:
        lacking, spare = sum(wanted) - sum(widths), limit - sum(widths)
        if lacking > 0 and spare > 0:
            share = min(spare / lacking, 1)
            widths = [width + share * (want - width) for width, want in zip(widths, wanted, strict=True)]
    return [round(width * min(room / sum(widths), 1), 2) for width in widths]


def _parts(widths: list[float]) -> Iterator[list[int]]:
    """Runs of columns that fit the page, each led by the first column."""
    part = [0]
    for index in range(1, len(widths)):
        if len(part) > 1 and sum(widths[member] for member in part) + widths[index] > _DENSE:
            yield part
            part = [0]
        part.append(index)
    yield part
