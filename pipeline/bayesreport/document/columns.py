"""Tables that fit the page: column widths worked out beforehand, and a wide table continued in parts."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from markdown_it.tree import SyntaxTreeNode

from bayesreport.contract.blocks import Table
from bayesreport.document import cells as printing
from bayesreport.document.prose import Prose
from bayesreport.graphics.measuring import ems
from bayesreport.text.numbers import after_units

# Widths are in ems of a table's type. These are of the text block at the two sizes in the style sheet.
_ROOMY, _DENSE = 51.0, 57.4
_PADDING, _TIGHT_PADDING = 1.5, 0.7
_BOLD = 1.08
_NARROWEST_TABLE = 0.62
_WIDEST_UNBROKEN = 10.0
_WIDEST_NUMBER = 26.0
_AUTHORS_NUMBER = re.compile(r"[-−+<>]?[\d.,  ]+%?|[-–]?")

Cell = str | Prose


@dataclass(frozen=True)
class Column:
    heading: Cell
    cells: Sequence[Cell]
    alignment: str

    @property
    def is_numeric(self) -> bool:
        return self.alignment == "right"


@dataclass(frozen=True)
class Part:
    """As many columns of a table as fit the page. A `dense` part is set in smaller type.

    `indents` are the space after each cell, and `tight` the least width of each column on a narrow screen.
    `gaps` says which rows are followed by others that are left out.
    """

    columns: Sequence[Column]
    widths: Sequence[float]
    tight: Sequence[float]
    indents: Sequence[Sequence[float]]
    dense: bool
    gaps: dict[int, str]


def of_plugin(table: Table, whole: bool) -> list[Part]:
    positions = range(len(table.rows)) if whole else printing.kept(table)
    rows = printing.printed(table, positions)
    columns = [
        Column(
            str(column.heading), [row[index] for row in rows], "left" if column.kind == "text" else "right"
        )
        for index, column in enumerate(table.columns)
    ]
    return list(_fitted(columns, printing.gaps(positions), [0]))


def of_author(table: SyntaxTreeNode) -> list[Part]:
    """A table in Markdown. A column of numbers with no alignment of its own is set right."""
    columns = []
    for nodes in zip(*(row.children for group in table.children for row in group.children), strict=True):
        heading, *cells = (Prose(node.children[0].to_tokens()) for node in nodes)
        alignment = str(nodes[0].attrs.get("style", "")).removeprefix("text-align:")
        numbers = all(_AUTHORS_NUMBER.fullmatch(str(cell)) for cell in cells)
        columns.append(Column(heading, cells, alignment or ("right" if numbers else "left")))
    # An author's first column of numbers may be data like the rest, and not what names a row.
    return list(_fitted(columns, {}, [] if columns[0].is_numeric else [0]))


def whole(columns: Sequence[Column]) -> Part:
    """In one part however wide they are, as for an index, whose rows must be read across."""
    indents = [_indents(column) for column in columns]
    widths = [_Width.of(column, own) for column, own in zip(columns, indents, strict=True)]
    return Part(columns, _shared_out(widths, _ROOMY), [], indents, False, {})


class _Width(NamedTuple):
    """A column's width with all wrapped that may be; with its cells unbroken; and with its heading too."""

    least: float
    cells: float
    whole: float

    @classmethod
    def of(cls, column: Column, indents: Sequence[float]) -> "_Width":
        heading = str(column.heading)
        texts = {(str(cell), indent) for cell, indent in zip(column.cells, indents, strict=True)}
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


def _fitted(columns: Sequence[Column], gaps: dict[int, str], lead: list[int]) -> Iterator[Part]:
    indents = [_indents(column) for column in columns]
    widths = [_Width.of(column, own) for column, own in zip(columns, indents, strict=True)]
    dense = sum(width.least for width in widths) > _ROOMY
    for part in _parts([width.least for width in widths], lead):
        yield Part(
            [columns[index] for index in part],
            _shared_out([widths[index] for index in part], _DENSE if dense else _ROOMY),
            [widths[index].least - _PADDING + _TIGHT_PADDING for index in part],
            [indents[index] for index in part],
            dense,
            gaps,
        )


def _indents(column: Column) -> list[float]:
    """The space after each right-aligned number that brings the decimal marks into line."""
    tails = [after_units(str(cell)) if column.is_numeric else None for cell in column.cells]
    known = {tail: ems(tail) for tail in set(tails) if tail is not None}
    others = sum(tail is None and str(cell) != "–" for tail, cell in zip(tails, column.cells, strict=True))
    longest = max(known.values(), default=0)
    return [0 if tail is None or others > len(tails) / 4 else longest - known[tail] for tail in tails]


def _shared_out(columns: list[_Width], room: float) -> list[float]:
    """The width of each column. Spare room goes first to cells, then to headings, then to all alike."""
    widths = [column.least for column in columns]
    spread = [column.whole + _NARROWEST_TABLE * room / len(columns) for column in columns]
    stages = (
        # Short cells get their one line before long ones share the rest.
        ([max(c.least, min(c.cells, 0.4 * room)) for c in columns], room),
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
