"""Tables, with a heading row that repeats on each page."""

from collections.abc import Callable, Iterable, Sequence

from bayesreport.document.columns import Cell, Part
from bayesreport.formats.docx.markup import TEXT_WIDTH, escaped, paragraph, run, styled, twips

_SHORT = 8
"""A table of up to this many rows stays on one page."""
_NUMBER_WIDTH = 30


def _cell(width: int, content: str, properties: str = "") -> str:
    return f'<w:tc><w:tcPr><w:tcW w:w="{width}" w:type="dxa"/>{properties}</w:tcPr>{content}</w:tc>'


def _row(cells: Iterable[str], properties: str = "") -> str:
    return f"<w:tr><w:trPr><w:cantSplit/>{properties}</w:trPr>{''.join(cells)}</w:tr>"


def _table(style: str, widths: Sequence[int], rows: Iterable[str], properties: str) -> str:
    grid = "".join(f'<w:gridCol w:w="{width}"/>' for width in widths)
    return (
        f'<w:tbl><w:tblPr><w:tblStyle w:val="{style}"/><w:tblW w:w="{sum(widths)}" w:type="dxa"/>'
        f'<w:jc w:val="center"/><w:tblLayout w:type="fixed"/>{properties}</w:tblPr>'
        f"<w:tblGrid>{grid}</w:tblGrid>{''.join(rows)}</w:tbl>"
    )


def table(part: Part, words: Callable[[Cell, int, int], str], title: str = "") -> str:
    """`words(cell, row, column)` gives the runs of a cell. The headings are in row -1."""
    style, em = ("TableSmall", 8) if part.dense else ("TableText", 9)
    widths, count = [twips(em * width) for width in part.widths], len(part.columns[0].cells)

    def cell(row: int, index: int) -> str:
        column = part.columns[index]
        content, indent = (column.cells[row], part.indents[index][row]) if row >= 0 else (column.heading, 0)
        is_kept = row < count - 1 and (count <= _SHORT or row < 1 or row == count - 2)
        properties = "<w:keepNext/>" * is_kept
        properties += f'<w:ind w:right="{twips((em + 0.5) * indent)}"/>' if indent else ""
        properties += f'<w:jc w:val="{column.alignment}"/>' if column.alignment != "left" else ""
        return _cell(widths[index], paragraph(style, words(content, row, index), properties))

    rows = []
    for row in range(-1, count):
        rows.append(_row((cell(row, index) for index in range(len(widths))), "<w:tblHeader/>" * (row < 0)))
        if note := part.gaps.get(row):
            said = paragraph(style, run(note, styled("Emphasis")), '<w:jc w:val="center"/>')
            rows.append(_row([_cell(sum(widths), said, f'<w:gridSpan w:val="{len(widths)}"/>')]))
    properties = '<w:tblLook w:val="0620" w:firstRow="1" w:noHBand="1" w:noVBand="1"/>'
    properties += f'<w:tblCaption w:val="{escaped(title[:255])}"/>' if title else ""
    # Without a paragraph between them, Word joins two tables.
    return _table("ReportTable", widths, rows, properties) + paragraph("TableEnd")


def beside_number(equation: str, number: str) -> str:
    """Word sets an equation at full size only if nothing else is in its paragraph."""
    widths = [twips(_NUMBER_WIDTH), twips(TEXT_WIDTH - 2 * _NUMBER_WIDTH), twips(_NUMBER_WIDTH)]
    contents = [paragraph("Equation"), paragraph("Equation", equation), paragraph("EquationNumber", number)]
    cells = (_cell(*each, '<w:vAlign w:val="center"/>') for each in zip(widths, contents, strict=True))
    return _table("EquationTable", widths, [_row(cells)], '<w:tblLook w:val="0600"/>')
