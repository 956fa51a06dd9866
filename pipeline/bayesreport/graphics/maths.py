"""LaTeX as a picture that sits on the baseline. WeasyPrint has no MathML, so formulas are drawn as SVG."""

import base64
import itertools
import re
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from markupsafe import Markup

from bayesreport.base import limits
from bayesreport.base.errors import InputError, excerpt
from bayesreport.base.processes import Worker

# The maths font is smaller to the eye than the text font at the same size.
_ENLARGED = 1.06
_NAMED_IN_TEXT = {"\\": "textbackslash ", "~": "textasciitilde ", "^": "textasciicircum "}


class Typeset(NamedTuple):
    """HTML for each medium. On a screen it takes the colour of the text, and may break at wide spaces."""

    print: Markup
    screen: Markup


class Typesetter:
    """Typesets here or, given a worker that would otherwise wait for the page, there."""

    def __init__(self, worker: Worker | None = None, displayed: Sequence[str] = ()) -> None:
        self._worker = worker
        self._done: dict[tuple[str, bool], Typeset] = {}
        self._is_awaited = bool(worker and displayed)
        if worker and displayed:
            worker.start(_typeset_valid, list(dict.fromkeys(displayed)))

    def __call__(self, latex: str, inline: bool, medium: str = "print") -> Markup:
        self.wait()
        if (latex, inline) not in self._done:
            worker = self._worker
            made = worker.call(typeset, latex, inline) if worker and worker.ready else typeset(latex, inline)
            self._done[latex, inline] = made
        made = self._done[latex, inline]
        return made.screen if medium == "screen" else made.print

    def wait(self) -> None:
        """Return when the worker is free for other work."""
        if self._worker and self._is_awaited:
            self._is_awaited = False
            self._done |= {(latex, False): made for latex, made in self._worker.answer().items()}


def literal(text: str) -> str:
    """LaTeX that prints the text as it is."""
    escaped = re.sub(r"[%&#$_{}\\~^]", lambda found: "\\" + _NAMED_IN_TEXT.get(found[0], found[0]), text)
    return f"\\text{{{escaped}}}"


def _typeset_valid(displayed: Sequence[str]) -> dict[str, Typeset]:
    done = {}
    for latex in displayed:
        with suppress(InputError):  # It is raised again when the formula is asked for, where it has a place.
            done[latex] = typeset(latex, inline=False)
    return done


@lru_cache(maxsize=512)
def typeset(latex: str, inline: bool) -> Typeset:
    from bayesreport.graphics.latex.outlines import EM, Piece, pieces
    from bayesreport.graphics.latex.tokens import Fault

    if len(latex) > limits.FORMULA_CHARACTERS:
        raise InputError(f"a formula is past the limit of {limits.FORMULA_CHARACTERS:,} characters")
    try:
        parts = pieces(latex, inline) or [Piece("", 1, -1, 0)]
    except Fault as fault:
        raise InputError(f"the formula {excerpt(latex)} {fault}") from None

    def box(piece: Piece) -> str:
        return (
            f'viewBox="0 {piece.top:.1f} {piece.width:.1f} {piece.bottom - piece.top:.1f}" overflow="visible"'
        )

    def size(piece: Piece) -> str:
        scale = _ENLARGED / EM
        return f"width:{piece.width * scale:.3f}em;vertical-align:{-piece.bottom * scale:.3f}em"

    *starts, width = itertools.accumulate((part.width for part in parts), initial=0)
    shapes = (
        f'<g transform="translate({x:.1f})">{part.shapes}</g>' for x, part in zip(starts, parts, strict=True)
    )
    whole = Piece("".join(shapes), width, min(part.top for part in parts), max(part.bottom for part in parts))
    image = f'<svg xmlns="http://www.w3.org/2000/svg" {box(whole)}>{whole.shapes}</svg>'
    source = "data:image/svg+xml;base64," + base64.b64encode(image.encode()).decode()
    style = "display:inline-block;height:auto;max-width:100%"
    drawn = "".join(
        f'<svg aria-hidden="true" {box(part)} style="{style};{size(part)}">{part.shapes}</svg>'
        for part in parts
    )
    return Typeset(
        Markup('<img class="maths" alt="{}" src="{}" style="{}">').format(latex, source, size(whole)),
        Markup('<span class="maths" role="img" aria-label="{}">{}</span>').format(latex, Markup(drawn)),
    )
