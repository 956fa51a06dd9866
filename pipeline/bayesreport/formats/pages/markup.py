"""Prose as HTML."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise, takewhile

from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode
from markupsafe import Markup, escape

from bayesreport.document.columns import Cell
from bayesreport.document.prose import Prose, parser
from bayesreport.formats.pages import tables

Formula = Callable[[str, bool], Markup]

_HOLDERS = {"math_block": '<p class="display">{}</p>', "math_inline": "{}"}
_CALL = '<sup{1}><a href="#note-{0}" role="doc-noteref">{0}</a></sup>'
_AT_FOOT = '<span class="footnote"><sup id="note-{0}">{0}</sup> {1}</span>'
_AFTER_TEXT = (
    '<p id="note-{0}" role="note"><sup><a href="#call-{0}" role="doc-backlink">{0}</a></sup> {1}</p>'
)


def as_html(prose: Prose, formula: Formula, is_paged: bool = False) -> Markup:
    """Footnotes follow the text. On pages, the style sheet moves each to the foot of its own."""
    tokens = _with_notes(prose.tokens, formula, is_paged) if _calls(prose.tokens) else prose.tokens
    return _rendered(tokens, formula)


def _rendered(tokens: Iterable[Token], formula: Formula) -> Markup:
    return Markup(parser().renderer.render(list(_plain(tokens, formula)), parser().options, {}))


def _calls(tokens: Sequence[Token]) -> list[Token]:
    return [token for token in Prose(tokens).walk() if token.type == "footnote_ref" and token.children]


def _with_notes(blocks: Sequence[Token], formula: Formula, is_paged: bool) -> Iterator[Token]:
    def note(call: Token, holder: str) -> str:
        return holder.format(call.content, _rendered(call.children or (), formula))

    listed: list[str] = []
    for before, block in pairwise([_html(""), *blocks]):
        # A table's head is repeated on each page, and a heading in the bookmarks, so their notes stay.
        if is_paged and before.type in ("paragraph_open", "td_open") and block.children:
            parts = [
                part
                for token in block.children
                for part in [token, *(_html(note(call, _AT_FOOT)) for call in _calls([token]))]
            ]
            yield block.copy(children=parts)
        else:
            listed += [note(call, _AFTER_TEXT) for call in _calls([block])]
            yield block
    if listed:
        yield _html(f'<div class="notes">{"".join(listed)}</div>\n')


def _plain(tokens: Iterable[Token], formula: Formula) -> Iterator[Token]:
    """The tokens, with HTML for those that the library's renderer does not know or lays out badly."""
    remaining = iter(tokens)
    for token in remaining:
        if token.type.startswith("math_"):
            holder = _HOLDERS.get(token.type, '<span class="display">{}</span>')
            yield _html(holder.format(formula(token.content, token.type == "math_inline")))
        elif token.type == "table_open":
            yield _html(_table(token, remaining, formula))
        elif token.type == "footnote_ref":
            anchor = f' id="call-{token.content}"' if token.children else ""
            yield _html(_CALL.format(token.content, anchor))
        elif token.type == "image":
            yield token.copy(attrs={**token.attrs, "src": str(token.meta["image"])})
        elif token.children:
            yield token.copy(children=list(_plain(token.children, formula)))
        else:
            yield token


def _html(content: str) -> Token:
    return Token("html_inline", "", 0, content=content)


def _table(opening: Token, tokens: Iterator[Token], formula: Formula) -> str:
    def html(cell: Cell) -> str:
        return _rendered(cell.tokens, formula) if isinstance(cell, Prose) else escape(cell)

    inner = takewhile(lambda token: token.type != "table_close", tokens)
    table = SyntaxTreeNode([opening, *inner, Token("table_close", "table", -1)], create_root=False)
    return "".join(f'<div class="table">{grid.html}</div>\n' for grid in tables.of_author(table, html))
