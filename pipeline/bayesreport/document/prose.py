"""Markdown as tokens, with its slots filled, references resolved and images read. A slot stays text."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from urllib.parse import quote, unquote

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin

from bayesreport.base.errors import InputError, Problem, excerpt
from bayesreport.document.images import Images
from bayesreport.document.numbering import Numbering
from bayesreport.graphics.maths import literal
from bayesreport.text.messages import Text

# Private-use characters stand for a slot, and for a bar within a cell, while the Markdown is parsed.
_SLOT = re.compile("\U000f0000(\\d+)\U000f0001")
_BAR = "\U000f0002"
_PLAINLY_LATEX = re.compile(r"\$([a-zA-Z]|[a-zA-Z]?[\\^_][^$\n]*(?<![\s\\]))\$")
_REFERENCE = re.compile(r"(?<!\w)@((?:sec|fig|tbl|eq)(?:-\w+)+)")
_FORMULA_OR_CODE = re.compile(r"\$(?=\S)[^$]*(?<=\S)\$(?!\d)|`[^`]*`")


@dataclass(frozen=True)
class Prose:
    """The tokens of markdown-it, as blocks or as one line. `str` gives its plain text.

    A formula is a `math_*` token that holds LaTeX, a reference is a link to `#ANCHOR`, and an `image` has
    its `Image` in `meta["image"]`.
    """

    tokens: Sequence[Token]

    def walk(self) -> Iterator[Token]:
        for token in self.tokens:
            yield token
            yield from Prose(token.children or ()).walk()

    def __str__(self) -> str:
        def text(token: Token) -> str:
            if token.type.endswith("break") or (token.block and token.nesting < 0):
                return " "
            return "" if token.children else token.content

        return "".join(map(text, self.walk())).strip()


def _beside_digit_rule(state: StateInline, silent: bool) -> bool:
    """A formula may touch a digit, as in 2$\\sigma$, if it could not be part of a price."""
    if not (found := _PLAINLY_LATEX.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.push("math_inline", "math", 0).content = found[1]
    state.pos = found.end()
    return True


def _reference_rule(state: StateInline, silent: bool) -> bool:
    if state.src[state.pos] != "@" or not (found := _REFERENCE.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.push("reference", "", 0).content = found[1]
    state.pos = found.end()
    return True


@cache
def parser() -> MarkdownIt:
    made = MarkdownIt("commonmark", {"html": False, "typographer": True, "xhtmlOut": False})
    made.enable(["table", "strikethrough", "smartquotes"])
    # The two options keep "$5 and $10" out of the maths.
    made.use(dollarmath_plugin, allow_space=False, allow_digits=False, allow_labels=False, double_inline=True)
    made.inline.ruler.after("math_inline", "math_beside_digit", _beside_digit_rule)
    made.inline.ruler.push("reference", _reference_rule)
    return made


def _parse_blocks(source: str) -> list[Token]:
    return parser().parse(_with_whole_cells(source) if "|" in source else source)


def _with_whole_cells(source: str) -> str:
    """Markdown drops the cells of a row that has too many, as one with a bar in a formula seems to."""

    def cells(line: str) -> int:
        return len(re.split(r"(?<!\\)\|", line.strip(" \t>").removeprefix("|").removesuffix("|")))

    lines, wanted = source.split("\n"), 0
    for index, line in enumerate(lines):
        rows = []
        if "|" in line and "-" in line and not line.strip(" \t>|:-") and not wanted:
            wanted, rows = cells(line), [index - 1]
        elif "|" not in line:
            wanted = 0
        elif wanted:
            rows = [index]
        for row in (row for row in rows if cells(lines[row]) > wanted):
            lines[row] = _FORMULA_OR_CODE.sub(lambda found: found[0].replace("|", _BAR), lines[row])
            if row == index and cells(lines[row].rstrip(" \t|")) > wanted:
                raise InputError(
                    f"the row {excerpt(line)} has more cells than its table has columns; write a bar as \\|"
                )
    return "\n".join(lines)


class ProseReader:
    """Reads the text of one report. `within` is the ID of the analysis that the text belongs to."""

    def __init__(self, numbering: Numbering, images: Images) -> None:
        self._numbering = numbering
        self._images = images

    def paragraphs(self, text: Text, within: str | None = None) -> Prose:
        return self._read(text, within, _parse_blocks)

    def line(self, text: str | Text, within: str | None = None) -> Prose:
        """Text with no paragraph round it. A plain string is not Markdown."""
        if isinstance(text, Text):
            return self._read(text, within, parser().parseInline)
        return Prose([Token("inline", "", 0, children=[_text(text)])])

    def _read(self, text: Text, within: str | None, parse: Callable[[str], list[Token]]) -> Prose:
        slots: list[str] = []

        def protect(slot: str) -> str:
            slots.append(slot)
            return f"\U000f0000{len(slots) - 1}\U000f0001"

        def restore(content: str, spell: Callable[[str], str] = str) -> str:
            content = content.replace(_BAR, "|")
            return _SLOT.sub(lambda found: spell("".join(slots[int(found[1]) :][:1])), content)

        problems: list[Problem] = []

        def finish(tokens: Sequence[Token]) -> list[Token]:
            finished: list[Token] = []
            for token in tokens:
                token.children = token.children and finish(token.children)
                try:
                    finished += self._finish(token, within, restore)
                except InputError as error:
                    problems.extend(error.problems)
            return finished

        tokens = finish(parse(text.fill(protect)))
        if problems:
            raise InputError(problems)
        return Prose(tokens)

    def _finish(self, token: Token, within: str | None, restore: Callable[..., str]) -> list[Token]:
        """The token with its slots filled, or those that stand for it."""
        if token.type == "reference":
            label = self._numbering.resolve(token.content, within)
            opening = Token("link_open", "a", 1, {"href": f"#{label.anchor}"})
            return [opening, _text(str(label)), Token("link_close", "a", -1)]
        if token.type.startswith("math_"):
            token.content = restore(token.content, literal).strip()
            return [token] if token.content else []
        token.content = restore(token.content)
        if "title" in token.attrs:
            token.attrs["title"] = restore(token.attrs["title"])
        if token.type == "image":
            name = restore(unquote(str(token.attrs.pop("src"))))
            token.meta["image"] = self._images.read(name)
            token.children = token.children or [_text(re.split(r"[/\\]", name)[-1])]
        elif token.type == "link_open":
            address = re.sub(
                r"%F3%B0%80%80\d+%F3%B0%80%81", lambda slot: unquote(slot[0]), str(token.attrs["href"])
            )
            token.attrs["href"] = address = restore(address, lambda slot: quote(slot, safe=""))
            if address.startswith("#"):
                token.attrs["href"] = "#" + self._numbering.resolve(unquote(address[1:]), within).anchor
        elif token.type in ("heading_open", "heading_close"):
            token.tag = "h3" if token.tag <= "h2" else "h4"  # Below the report's own headings.
        return [token]


def _text(content: str) -> Token:
    return Token("text", "", 0, content=content)
