"""Markdown to HTML, with formulas, references and local images. What stands in a slot stays text."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from urllib.parse import quote, unquote

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markupsafe import Markup, escape
from mdit_py_plugins.dollarmath import dollarmath_plugin

from bayesreport.base.errors import InputError, Problem
from bayesreport.document.images import Images
from bayesreport.document.numbering import Numbering
from bayesreport.graphics.maths import Typesetter, literal
from bayesreport.text.messages import Text

# Private-use characters stand for a slot while the Markdown is parsed.
_SLOT = re.compile("\U000f0000(\\d+)\U000f0001")
_REFERENCE = re.compile(r"(?<!\w)@((?:sec|fig|tbl|eq)(?:-\w+)+)")


def _reference_rule(state: StateInline, silent: bool) -> bool:
    if state.src[state.pos] != "@" or not (found := _REFERENCE.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.push("reference", "", 0).content = found[1]
    state.pos = found.end()
    return True


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False, "typographer": True, "xhtmlOut": False})
    parser.enable(["table", "strikethrough", "smartquotes"])
    # The two options keep "$5 and $10" out of the maths.
    parser.use(
        dollarmath_plugin, allow_space=False, allow_digits=False, allow_labels=False, double_inline=True
    )
    parser.inline.ruler.push("reference", _reference_rule)
    return parser


class Prose:
    """Renders the text of one report."""

    def __init__(self, numbering: Numbering, images: Images, typeset: Typesetter) -> None:
        self._numbering = numbering
        self._images = images
        self.typeset = typeset

    def paragraphs(self, text: Text, within: str | None) -> Markup:
        return self._render(text, within, _parser().parse)

    def line(self, text: str | Text, within: str | None) -> Markup:
        """Text with no paragraph round it. A plain string is not Markdown."""
        return self._render(text, within, _parser().parseInline) if isinstance(text, Text) else escape(text)

    def _render(self, text: Text, within: str | None, parse: Callable[[str], list[Token]]) -> Markup:
        slots: list[str] = []

        def protect(slot: str) -> str:
            slots.append(slot)
            return f"\U000f0000{len(slots) - 1}\U000f0001"

        def restore(content: str, spell: Callable[[str], str] = str) -> str:
            return _SLOT.sub(lambda found: spell("".join(slots[int(found[1]) :][:1])), content)

        problems: list[Problem] = []

        def finish(tokens: Sequence[Token]) -> None:
            for token in tokens:
                finish(token.children or ())
                try:
                    self._finish(token, within, restore)
                except InputError as error:
                    problems.extend(error.problems)

        tokens = parse(text.fill(protect))
        finish(tokens)
        if problems:
            raise InputError(problems)
        return Markup(_parser().renderer.render(tokens, _parser().options, {}))

    def _finish(self, token: Token, within: str | None, restore: Callable[..., str]) -> None:
        """Fill in a token's slots, and turn what Markdown alone does not know into HTML."""
        if token.type.startswith("math_"):
            latex = restore(token.content, literal).strip()
            image = self.typeset(latex, inline=token.type == "math_inline") if latex else ""
            holder = {"math_block": '<p class="display">{}</p>', "math_inline": "{}"}
            html = holder.get(token.type, '<span class="display">{}</span>').format(image)
            token.type, token.content = "html_inline", html
            return
        if token.type == "reference":
            label = self._numbering.resolve(token.content, within)
            token.type, token.content = "html_inline", f'<a href="#{label.anchor}">{label}</a>'
            return
        token.content = restore(token.content)
        if "title" in token.attrs:
            token.attrs["title"] = restore(token.attrs["title"])
        if token.type == "image":
            token.attrs["src"] = self._images.embed(name := restore(unquote(str(token.attrs["src"]))))
            token.children = token.children or [Token("text", "", 0, content=re.split(r"[/\\]", name)[-1])]
        elif token.type == "link_open":
            address = re.sub(
                r"%F3%B0%80%80\d+%F3%B0%80%81", lambda slot: unquote(slot[0]), str(token.attrs["href"])
            )
            token.attrs["href"] = address = restore(address, lambda slot: quote(slot, safe=""))
            if address.startswith("#"):
                token.attrs["href"] = "#" + self._numbering.resolve(unquote(address[1:]), within).anchor
        elif token.type in ("heading_open", "heading_close"):
            token.tag = "h3" if token.tag <= "h2" else "h4"  # Below the report's own headings.
