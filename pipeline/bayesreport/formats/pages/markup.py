"""Prose as HTML."""

from collections.abc import Callable, Iterator, Sequence

from markdown_it.token import Token
from markupsafe import Markup

from bayesreport.document.prose import Prose, parser
from bayesreport.formats.pages import tables

Formula = Callable[[str, bool], Markup]

_HOLDERS = {"math_block": '<p class="display">{}</p>', "math_inline": "{}"}


def as_html(prose: Prose, formula: Formula) -> Markup:
    return Markup(parser().renderer.render(list(_plain(prose.tokens, formula)), parser().options, {}))


def _plain(tokens: Sequence[Token], formula: Formula) -> Iterator[Token]:
    """The tokens, with HTML for those that the library's renderer does not know or lays out badly."""
    remaining = iter(tokens)
    for token in remaining:
        if token.type.startswith("math_"):
            holder = _HOLDERS.get(token.type, '<span class="display">{}</span>')
            yield _html(holder.format(formula(token.content, token.type == "math_inline")))
        elif token.type == "table_open":
            yield _html(_table(remaining, formula))
        elif token.type == "image":
            yield token.copy(attrs={**token.attrs, "src": str(token.meta["image"])})
        elif token.children:
            yield token.copy(children=list(_plain(token.children, formula)))
        else:
            yield token


def _html(content: str) -> Token:
    return Token("html_inline", "", 0, content=content)


def _table(tokens: Iterator[Token], formula: Formula) -> str:
    rows: list[list[Prose]] = []
    alignments = []
    while (token := next(tokens)).type != "table_close":
        if token.type == "tr_open":
            rows.append([])
        elif token.type == "th_open":
            alignments.append(str(token.attrs.get("style", "")).removeprefix("text-align:"))
        elif token.type == "inline":
            rows[-1].append(Prose([token]))
    cells = [[tables.Cell(str(cell), as_html(cell, formula)) for cell in row] for row in rows]
    return "".join(f'<div class="table">{grid.html}</div>\n' for grid in tables.of_author(cells, alignments))
