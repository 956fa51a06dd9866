"""Footnotes, numbered through the report. Each note goes where it is first called for, as one line."""

import re
from collections.abc import Sequence
from itertools import takewhile
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token

from bayesreport.base.errors import InputError, Problem
from bayesreport.document import inline


def _fault(label: str, message: str) -> InputError:
    typed = f"[^{label}]" if label else "^["
    return InputError([Problem(f"the footnote {typed} {message}", quote=typed)])


class Footnotes:
    def __init__(self) -> None:
        self._count = 0

    def attach(self, blocks: Sequence[Token], parser: MarkdownIt, env: dict[str, Any]) -> list[Token]:
        """The blocks without their definitions. A `footnote_ref` gets its number, and its note as a child."""
        body, notes = _parted(blocks)
        numbers: dict[str, str] = {}
        for call in _calls(body):
            label = call.meta.get("label", "")
            if label in numbers:
                call.content = numbers[label]
                continue
            if not label:
                typed = env["footnotes"]["list"][call.meta["id"]]["content"]
                (note,) = parser.parseInline(typed, env)
            elif label in notes:
                note = notes.pop(label)
            elif re.fullmatch(r"\w+(-\w\w+)*", label):
                raise _fault(label, f"has no text; add a line '[^{label}]: …' under the same key")
            else:  # Such as [^a-z], from a regular expression.
                call.type, call.content = "text", f"[^{label}]"
                continue
            if _calls([note]):
                raise _fault(label, "holds another footnote")
            self._count += 1
            call.content, call.children = str(self._count), [note]
            if label:
                numbers[label] = call.content
        for label in notes:
            raise _fault(label, "is never used in this text")
        return body


def _calls(blocks: Sequence[Token]) -> list[Token]:
    return [token for block in blocks for token in block.children or () if token.type == "footnote_ref"]


def _parted(blocks: Sequence[Token]) -> tuple[list[Token], dict[str, Token]]:
    body, notes, remaining = [], {}, iter(blocks)
    for block in remaining:
        if block.type != "footnote_reference_open":
            body.append(block)
            continue
        label = block.meta["label"]
        if label in notes:
            raise _fault(label, "is defined twice")
        inner = list(takewhile(lambda token: token.type != "footnote_reference_close", remaining))
        if any(token.type not in ("paragraph_open", "inline", "paragraph_close") for token in inner):
            raise _fault(label, "may hold paragraphs only")
        parts = [
            part
            for token in inner
            if token.children
            for part in (Token("hardbreak", "br", 0), *token.children)
        ]
        notes[label] = inline.line(*parts[1:])
    return body, notes
