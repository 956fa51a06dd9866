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
from mdit_py_plugins.footnote import footnote_plugin

from bayesreport.base.errors import InputError, Problem, excerpt
from bayesreport.document import inline
from bayesreport.document.citations import citations_plugin
from bayesreport.document.footnotes import Footnotes
from bayesreport.document.images import Images
from bayesreport.document.numbering import Numbering
from bayesreport.document.references import References
from bayesreport.graphics.maths import literal
from bayesreport.text import language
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
    its `Image` in `meta["image"]`. A citation is a link too. A `footnote_ref` holds its number and, where
    the note is first called for, has the note as its child: one line.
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
            if token.children and token.type != "footnote_ref":
                return "".join(map(text, token.children))
            return token.content

        return "".join(map(text, self.tokens)).strip()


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


def parser(is_typed: bool = False) -> MarkdownIt:
    """What an author has typed may also have footnotes and citations."""
    return _parser(is_typed, language.quotation_marks())


@cache
def _parser(is_typed: bool, quotes: tuple[str, ...]) -> MarkdownIt:
    made = MarkdownIt("commonmark", {"html": False, "typographer": True, "quotes": quotes, "xhtmlOut": False})
    made.enable(["table", "strikethrough", "smartquotes"])
    # The two options keep "$5 and $10" out of the maths.
    made.use(dollarmath_plugin, allow_space=False, allow_digits=False, allow_labels=False, double_inline=True)
    made.inline.ruler.after("math_inline", "math_beside_digit", _beside_digit_rule)
    made.inline.ruler.push("reference", _reference_rule)
    if is_typed:
        made.use(footnote_plugin, move_to_end=False, always_match_refs=True).use(citations_plugin)
    return made


def _with_whole_cells(source: str) -> str:
    """Markdown drops the cells of a row that has too many, as one with a bar in a formula seems to."""

    def cells(line: str) -> int:
        return len(re.split(r"(?<!\\)\|", line.strip(" \t>").removeprefix("|").removesuffix("|")))

    if "|" not in source:
        return source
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

    def __init__(self, numbering: Numbering, images: Images, references: References) -> None:
        self._numbering = numbering
        self._images = images
        self._references = references
        self._footnotes = Footnotes()

    def paragraphs(self, text: Text, within: str | None = None) -> Prose:
        return self._read(text, within, lambda source: parser().parse(_with_whole_cells(source)))

    def typed(self, text: Text, within: str | None) -> Prose:
        """An author's paragraphs. Footnotes are numbered in the order of these calls."""

        def parse(source: str) -> list[Token]:
            markdown, env = parser(is_typed=True), {"has_bibliography": self._references.has_bibliography}
            return self._footnotes.attach(markdown.parse(_with_whole_cells(source), env), markdown, env)

        return self._read(text, within, parse)

    def line(self, text: str | Text, within: str | None = None) -> Prose:
        """Text with no paragraph round it. A plain string is not Markdown."""
        if isinstance(text, Text):
            return self._read(text, within, parser().parseInline)
        return Prose([inline.line(inline.text(text))])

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
        # They go below the report's own headings, and skip no level.
        headings = [token for token in tokens if token.type.startswith("heading_")]
        top = max(headings[0].tag, "h2") if headings else ""
        for heading in headings:
            heading.tag = "h3" if heading.tag <= top else "h4"
        return Prose(tokens)

    def _finish(self, token: Token, within: str | None, restore: Callable[..., str]) -> list[Token]:
        """The token with its slots filled, or those that stand for it."""
        if token.type == "reference":
            label = self._numbering.resolve(token.content, within)
            return inline.link(f"#{label.anchor}", inline.text(str(label)))
        if token.type == "citation":
            return self._references.cite(token.copy(content=restore(token.content)))
        if token.type.startswith("math_"):
            token.content = restore(token.content, literal).strip()
            return [token] if token.content else []
        token.content = restore(token.content)
        if "title" in token.attrs:
            token.attrs["title"] = restore(token.attrs["title"])
        if token.type == "image":
            name = restore(unquote(str(token.attrs.pop("src"))))
            token.meta["image"] = self._images.read(name)
            token.children = token.children or [inline.text(re.split(r"[/\\]", name)[-1])]
        elif token.type == "link_open":
            address = re.sub(
                r"%F3%B0%80%80\d+%F3%B0%80%81", lambda slot: unquote(slot[0]), str(token.attrs["href"])
            )
            token.attrs["href"] = address = restore(address, lambda slot: quote(slot, safe=""))
            if address.startswith("#"):
                token.attrs["href"] = "#" + self._numbering.resolve(unquote(address[1:]), within).anchor
        return [token]
