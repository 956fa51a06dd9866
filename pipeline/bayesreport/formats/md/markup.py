"""Prose as GitHub's Markdown, in which text stays text."""

import re
from collections.abc import Iterable, Sequence
from itertools import count
from textwrap import indent

from markdown_it.tree import SyntaxTreeNode as Node

from bayesreport.document.prose import Prose

_MARKUP = re.compile(r"[\\`*\[\]<>~]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|#(?=\s*$)|!$")
_OPENS_A_BLOCK = re.compile(r"^(?:\d+(?=[.)](?: |$))|(?=[-+=#|:]))")
# GitHub looks for mentions, issues, commits, addresses and emoji once escapes are gone. Only a character
# within them, here a space of no width, keeps them text.
_LINKED = re.compile(
    r"@(?=\S|$)|#(?=\d|$)|GH-(?=\d)|:(?=//|[\w+-]+:)|www(?=\.)|\b(?!\d+\b)[\da-f](?=[\da-f]{6,39}\b)",
    re.IGNORECASE,
)
_STRESSES = {"em": ("*", "em"), "strong": ("**", "strong"), "s": ("~~", "del")}
_RULES = {"left": ":--", "right": "--:", "center": ":-:"}


def plain(text: str, in_link: bool = False) -> str:
    escaped = _MARKUP.sub(r"\\\g<0>", re.sub(r"[ \t\r\n\f\v]+", " ", text))
    escaped = escaped if in_link else _LINKED.sub(r"\g<0>&#8203;", escaped)
    return escaped.replace("$", "<span>$</span>")  # A backslash does not keep it from opening a formula.


def paragraph(line: str) -> str:
    return _OPENS_A_BLOCK.sub(r"\g<0>\\", line.strip())


def link(words: str, address: str) -> str:
    return f"[{words}](<{address}>)" if re.search(r"[()]", address) else f"[{words}]({address})"


def row(cells: Iterable[str]) -> str:
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def head(headings: Iterable[str], alignments: Iterable[str]) -> str:
    return f"{row(headings)}\n{row(_RULES.get(alignment, '---') for alignment in alignments)}"


def line(prose: Prose) -> str:
    return _line(Node(prose.tokens))


def blocks(prose: Prose) -> str:
    """With the footnotes that it calls for."""
    calls = [token for token in prose.walk() if token.type == "footnote_ref" and token.children]
    notes = [f"[^{call.content}]: {paragraph(line(Prose(call.children or ())))}" for call in calls]
    return "\n\n".join([_blocks(Node(prose.tokens).children), *notes])


def _blocks(nodes: Sequence[Node]) -> str:
    # A tight list has no blank lines.
    return ("\n" if any(node.type == "paragraph" and node.hidden for node in nodes) else "\n\n").join(
        map(_block, nodes)
    )


def _block(node: Node) -> str:
    match node.type:
        case "heading":
            return f"{'#' * (int(node.tag[1]) + 1)} {_line(node)}"
        case "bullet_list" | "ordered_list":
            first = int(node.attrs.get("start", 1))
            marks = (f"{first + n}{node.markup} " if node.tag == "ol" else f"{node.markup} " for n in count())
            return "\n".join(
                mark + indent(_blocks(item.children), " " * len(mark)).lstrip(" ")
                for mark, item in zip(marks, node.children, strict=False)
            )
        case "blockquote":
            return quoted(_blocks(node.children))
        case "fence" | "code_block" | "math_block":
            fence = _fence(node.content, 3)
            return f"{fence}{'math' * (node.type == 'math_block')}\n{node.content.rstrip()}\n{fence}"
        case "hr":
            return "***"
        case "table":
            top, *rows = (cells.children for part in node.children for cells in part.children)
            alignments = [str(cell.attrs.get("style", "")).removeprefix("text-align:") for cell in top]
            return "\n".join([head(map(_line, top), alignments), *(row(map(_line, cells)) for cells in rows)])
    return paragraph(_line(node))


def quoted(text: str) -> str:
    return "\n".join(f"> {each}".rstrip() for each in text.split("\n"))


def _fence(content: str, least: int) -> str:
    return "`" * max([least, *(len(ticks) + 1 for ticks in re.findall("`+", content))])


def _code(content: str) -> str:
    fence, content = _fence(content, 1), re.sub(r"[\r\n]", " ", content)
    return f"{fence} {content} {fence}" if "`" in content else f"{fence}{content}{fence}"


def _line(parent: Node, in_link: bool = False) -> str:
    parts = [_inline(node, in_link) for node in parent.children]
    for index, node in enumerate(parent.children):
        if node.type in _STRESSES:
            (mark, tag), inner = _STRESSES[node.type], parts[index]
            around = "".join(parts[index - 1 : index])[-1:] + "".join(parts[index + 1 : index + 2])[:1]
            # The marks count only at the edge of a word.
            is_safe = inner and inner == inner.strip() and not re.search(r"[\w*~]", around)
            parts[index] = f"{mark}{inner}{mark}" if is_safe else f"<{tag}>{inner}</{tag}>"
    return "".join(parts)


def _inline(node: Node, in_link: bool) -> str:
    match node.type:
        case "text":
            return plain(node.content, in_link)
        case "softbreak":
            return " "  # In a comment, the end of a line would break it.
        case "hardbreak":
            return "<br>"
        case "code_inline":
            return _code(node.content)
        case "math_inline" | "math_inline_double":
            return f"${_code(node.content)}$"
        case "footnote_ref":
            return f"[^{node.content}]"
        case "link" if not str(node.attrs["href"]).startswith("#"):
            return link(_line(node, in_link=True), str(node.attrs["href"]))
    # A comment holds no image, and nothing that a cross reference could lead to: their words remain.
    return _line(node, in_link)
