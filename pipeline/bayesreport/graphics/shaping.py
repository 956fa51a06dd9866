"""Has WeasyPrint set each line of a figure's text as a whole.

It sets SVG text a letter at a time, which reverses Hebrew, breaks up Arabic, loses kerning and is slow.
It has no option for this, so we hand it lines that count as one letter each. Only our own figures, which
carry the mark `WHOLE_LINES`, are affected.
"""

from collections.abc import Iterator
from functools import cache
from typing import Any

WHOLE_LINES = "data-whole-lines"


class _Line(str):
    def __iter__(self) -> Iterator[str]:
        if self:
            yield str(self)


@cache
def set_lines_whole() -> None:
    from weasyprint.svg import Node

    text_of = Node.text.fget

    def text(node: Any) -> str | None:
        content: str | None = text_of(node)
        places_each_letter = " " in node.get("x", "")
        return _Line(content) if content and node.get(WHOLE_LINES) and not places_each_letter else content

    Node.text = property(text)
