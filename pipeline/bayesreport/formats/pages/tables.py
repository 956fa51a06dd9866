"""Tables as HTML.

Fixed widths spare the PDF a trial layout of every cell. On a narrow screen each row becomes a list.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from markdown_it.tree import SyntaxTreeNode
from markupsafe import Markup, escape

from bayesreport.document import columns
from bayesreport.document.columns import Cell, Column, Part
from bayesreport.document.model import Tabulation

_BREAKPOINTS = (20, 28, 36, 44, 52)
"""The style sheet has a rule for a table that needs up to each of these widths."""

Html = Callable[[Cell], str]


@dataclass(frozen=True)
class Grid:
    """As many columns of a table as fit the page."""

    html: Markup
    row_count: int


def of_plugin(tabulation: Tabulation, whole: bool) -> list[Grid]:
    parts = enumerate(columns.of_plugin(tabulation.table, whole), 1)
    return [_grid(part, escape, f' aria-labelledby="{tabulation.anchor}-{number}"') for number, part in parts]


def of_author(table: SyntaxTreeNode, html: Html) -> list[Grid]:
    return [_grid(part, html, "") for part in columns.of_author(table)]


def _grid(part: Part, html: Html, named: str) -> Grid:
    tight, whole = sum(part.tight), sum(part.widths)
    needs = next((width for width in _BREAKPOINTS if tight <= width), _BREAKPOINTS[-1])
    headings = "".join(
        f'<th scope="col" class="{column.alignment}" style="width:{width}em;--share:{own / tight:.1%}">'
        f"{html(column.heading)}</th>"
        for column, width, own in zip(part.columns, part.widths, part.tight, strict=True)
    )
    rows = []
    printed = (_cells(*each, html) for each in zip(part.columns, part.indents, strict=True))
    for row, cells in enumerate(zip(*printed, strict=True)):
        rows.append(f"<tr>{''.join(cells)}</tr>\n")
        if note := part.gaps.get(row):
            rows.append(f'<tr><td class="skipped" colspan="{len(cells)}">{escape(note)}</td></tr>\n')
    return Grid(
        Markup(
            f'<table class="needs-{needs}{" dense" * part.dense}"{named} '
            f'style="width:{whole:.2f}em;--width:{whole:.2f}em">\n'
            f"<thead><tr>{headings}</tr></thead>\n<tbody>{''.join(rows)}</tbody>\n</table>"
        ),
        len(rows),
    )


def _cells(column: Column, indents: Sequence[float], html: Html) -> Iterator[str]:
    start = f'<td data-label="{escape(str(column.heading))}"'
    if column.alignment != "left":
        start += f' class="{column.alignment}"'
    for cell, indent in zip(column.cells, indents, strict=True):
        style = f' style="border-right-width:{indent:.2f}em"' if indent else ""
        yield f"{start}{style}>{html(cell)}</td>"
