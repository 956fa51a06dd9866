"""Tables that fit the page: column widths worked out beforehand, and a wide table continued in parts.

Fixed widths spare the PDF a trial layout of every cell. On a narrow screen each row becomes a list.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from markupsafe import Markup, escape

from bayesreport.document import cells as printing
from bayesreport.document.model import Tabulation
from bayesreport.graphics.measuring import ems
from bayesreport.text.messages import Plural, say
from bayesreport.text.numbers import after_units

# Widths are in ems of a table's type. These are of the text block at the two sizes in the style sheet.
_ROOMY, _DENSE = 51.0, 57.4
_PADDING, _TIGHT_PADDING = 1.5, 0.7
_BOLD = 1.08
_NARROWEST_TABLE = 0.62
_WIDEST_UNBROKEN = 10.0
_WIDEST_NUMBER = 26.0
_BREAKPOINTS = (20, 28, 36, 44, 52)
"""The style sheet has a rule for a table that needs up to each of these widths."""
_AUTHORS_NUMBER = re.compile(r"[-−+<>]?[\d.,  ]+%?|[-–]?")


class Cell(NamedTuple):
    text: str
    html: str


@dataclass(frozen=True)
class Grid:
    """As many columns of a table as fit the page."""

    html: Markup
    row_count: int


@dataclass(frozen=True)
class _Column:
    heading: Cell
    cells: Sequence[Cell]
    alignment: str

    @property
    def is_numeric(self) -> bool:
        return self.alignment == "right"


def of_plugin(tabulation: Tabulation, whole: bool) -> list[Grid]:
    table = tabulation.table
    positions = range(len(table.rows)) if whole else printing.kept(table)
    rows = printing.printed(table, positions)
    columns = [
        _Column(
            _plain(str(column.heading)),
            [_plain(row[index]) for row in rows],
            "left" if column.kind == "text" else "right",
        )
        for index, column in enumerate(table.columns)
    ]
    skipped = {row: b - a - 1 for row, (a, b) in enumerate(pairwise(positions)) if b - a > 1}
    return list(_grids(columns, skipped, tabulation.anchor))


def of_author(rows: Sequence[Sequence[Cell]], alignments: Sequence[str]) -> list[Grid]:
    """The first row is the headings. A column of numbers with no alignment of its own is set right."""
    columns = []
    for (heading, *cells), alignment in zip(zip(*rows, strict=True), alignments, strict=True):
        numbers = all(_AUTHORS_NUMBER.fullmatch(cell.text) for cell in cells)
        columns.append(_Column(heading, cells, alignment or ("right" if numbers else "left")))
    return list(_grids(columns, {}, None))


def _plain(text: str) -> Cell:
    return Cell(text, escape(text))


class _Width(NamedTuple):
    """A column's width with all wrapped that may be; with its cells unbroken; and with its heading too."""

    least: float
    cells: float
    whole: float

    @classmethod
    def of(cls, column: _Column, indents: Sequence[float]) -> "_Width":
        heading = column.heading.text
        texts = {(cell.text, indent) for cell, indent in zip(column.cells, indents, strict=True)}
        widest = max((ems(text) + indent for text, indent in texts), default=0)
        word = min(_BOLD * max(map(ems, heading.split(" "))), _WIDEST_UNBROKEN)
        # A long heading takes three lines at most.
        title = max(word, min(_BOLD * ems(heading) / 2.5, _WIDEST_UNBROKEN))
        least = max(title, min(widest, _WIDEST_NUMBER if column.is_numeric else _WIDEST_UNBROKEN))
        # Past a line's worth, a longer note needs no more of the spare room.
        widths = (
            least,
            max(least, min(widest, _ROOMY)),
            max(least, _BOLD * ems(heading), min(widest, _ROOMY)),
        )
        return cls(*(width + _PADDING for width in widths))


def _grids(columns: Sequence[_Column], skipped: dict[int, int], anchor: str | None) -> Iterator[Grid]:
    indents = [_indents(column) for column in columns]
    widths = [_Width.of(column, own) for column, own in zip(columns, indents, strict=True)]
    dense = sum(width.least for width in widths) > _ROOMY
    # An author's first column of numbers may be data like the rest, and not what names a row.
    lead = [0] if anchor or not columns[0].is_numeric else []
    for number, part in enumerate(_parts([width.least for width in widths], lead), 1):
        shared = _shared_out([widths[index] for index in part], _DENSE if dense else _ROOMY)
        least = [widths[index].least - _PADDING + _TIGHT_PADDING for index in part]
        tight = sum(least)
        needs = next((width for width in _BREAKPOINTS if tight <= width), _BREAKPOINTS[-1])
        headings = "".join(
            f'<th scope="col" class="{columns[index].alignment}" '
            f'style="width:{width}em;--share:{own / tight:.1%}">'
            f"{columns[index].heading.html}</th>"
            for index, width, own in zip(part, shared, least, strict=True)
        )
        rows = []
        for row, cells in enumerate(zip(*(_cells(columns[i], indents[i]) for i in part), strict=True)):
            rows.append(f"<tr>{''.join(cells)}</tr>\n")
            if count := skipped.get(row):
                note = say(
                    Plural("{count:count} row left out", "{count:count} rows left out", count), count=count
                )
                rows.append(f'<tr><td class="skipped" colspan="{len(part)}">{escape(note)}</td></tr>\n')
        named = f' aria-labelledby="{anchor}-{number}"' if anchor else ""
        yield Grid(
            Markup(
                f'<table class="needs-{needs}{" dense" * dense}"{named} '
                f'style="width:{sum(shared):.2f}em;--width:{sum(shared):.2f}em">\n'
                f"<thead><tr>{headings}</tr></thead>\n<tbody>{''.join(rows)}</tbody>\n</table>"
            ),
            len(rows),
        )


def _cells(column: _Column, indents: Sequence[float]) -> Iterator[str]:
    start = f'<td data-label="{escape(column.heading.text)}"'
    if column.alignment != "left":
        start += f' class="{column.alignment}"'
    for cell, indent in zip(column.cells, indents, strict=True):
        style = f' style="border-right-width:{indent:.2f}em"' if indent else ""
        yield f"{start}{style}>{cell.html}</td>"


def _indents(column: _Column) -> list[float]:
    """The space after each right-aligned number that brings the decimal marks into line."""
    tails = [after_units(cell.text) if column.is_numeric else None for cell in column.cells]
    known = {tail: ems(tail) for tail in set(tails) if tail is not None}
    others = sum(tail is None and cell.text != "–" for tail, cell in zip(tails, column.cells, strict=True))
    longest = max(known.values(), default=0)
    return [0 if tail is None or others > len(tails) / 4 else longest - known[tail] for tail in tails]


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


def _parts(widths: list[float], lead: list[int]) -> Iterator[list[int]]:
    """Runs of columns that fit the page, each but the first led by those in `lead`."""
    part = [0]
    for index in range(1, len(widths)):
        if len(part) > 1 and sum(widths[member] for member in part) + widths[index] > _DENSE:
            yield part
            part = [*lead]
        part.append(index)
    yield part
