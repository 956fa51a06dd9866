"""LaTeX as an image that sits on the baseline. WeasyPrint has no MathML, so formulas are drawn as SVG."""

import base64
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache
from xml.etree import ElementTree

from markupsafe import Markup

from bayesreport.base import limits
from bayesreport.base.errors import InputError, excerpt
from bayesreport.base.processes import Worker

_EM = 24
# The maths font is smaller to the eye than the text font at the same size.
_SCALE = 1.06 / _EM
_SPECIAL_IN_TEXT = re.compile(r"\\[%&#$_{}]|[<>]|\\textbackslash ")
# Valid LaTeX that ziamath fails on or sets badly, and a spelling of it that works.
_RESPELLINGS: dict[str, str | Callable[[re.Match[str]], str]] = {
    r"\\sim(?![a-zA-Z])": "∼",
    r"\\begin\{(\w?matrix)\}(?:(?!\\begin).)*?\\end\{\1\}(?=\s*[_^])": r"{\g<0>}",
    r"(\\begin|\\end)\{aligned\}": r"\1{align*}",
    # What stands in \text goes into XML as it is, escapes and all.
    r"\\text\w*\{(?:\\.|[^{}\\])*\}": lambda text: _SPECIAL_IN_TEXT.sub(_entity, text[0]),
}


class Typesetter:
    """Typesets here or, given a worker that would otherwise wait for the page, there."""

    def __init__(self, worker: Worker | None = None, displayed: Sequence[str] = ()) -> None:
        self._worker = worker
        self._done: dict[tuple[str, bool], Markup] = {}
        self._is_awaited = bool(worker and displayed)
        if worker and displayed:
            worker.start(_typeset_valid, list(dict.fromkeys(displayed)))

    def __call__(self, latex: str, inline: bool) -> Markup:
        self.wait()
        if (latex, inline) not in self._done:
            worker = self._worker
            made = worker.call(typeset, latex, inline) if worker and worker.ready else typeset(latex, inline)
            self._done[latex, inline] = made
        return self._done[latex, inline]

    def wait(self) -> None:
        """Return when the worker is free for other work."""
        if self._worker and self._is_awaited:
            self._is_awaited = False
            self._done |= {(latex, False): made for latex, made in self._worker.answer().items()}


def literal(text: str) -> str:
    """LaTeX that prints the text as it is."""
    escaped = re.sub(r"[%&#$_{}\\]", lambda found: "\\" + found[0].replace("\\", "textbackslash "), text)
    return f"\\text{{{escaped}}}"


def _entity(special: re.Match[str]) -> str:
    return f"&#{ord(special[0][-1] if len(special[0]) <= 2 else special[0][0])};"


def _respelled(latex: str) -> str:
    for pattern, spelling in _RESPELLINGS.items():
        latex = re.sub(pattern, spelling, latex, flags=re.DOTALL)
    return latex


def _typeset_valid(displayed: Sequence[str]) -> dict[str, Markup]:
    done = {}
    for latex in displayed:
        with suppress(InputError):  # It is raised again when the formula is asked for, where it has a place.
            done[latex] = typeset(latex, inline=False)
    return done


@lru_cache(maxsize=512)
def typeset(latex: str, inline: bool) -> Markup:
    from ziamath.config import config
    from ziamath.zmath import Latex

    if len(latex) > limits.FORMULA_CHARACTERS:
        raise InputError(f"a formula is past the limit of {limits.FORMULA_CHARACTERS:,} characters")
    if macro := re.search(r"\\((re)?new(command|environment)|def)\b", latex):
        raise InputError(f"{macro[0]} is not available in formulas; write the formula out")
    config.svg2 = False  # Plain paths, which WeasyPrint draws much faster than symbols.
    config.precision = 2
    try:
        formula = Latex(_respelled(latex), size=_EM, inline=inline)
        svg = formula.svgxml()
    except Exception as error:
        raise InputError(
            f"the formula {excerpt(latex)} is not valid LaTeX ({type(error).__name__})"
        ) from None
    if unknown := re.search(r">(\\[a-zA-Z]+)<", formula.mathmlstr()):
        raise InputError(f"the formula {excerpt(latex)} has the unknown command {unknown[1]}")
    if lacking := [letter for letter in latex if letter.isalpha() and not formula.font.glyphindex(letter)]:
        raise InputError(f"the font of formulas has no {lacking[0]!r}; write it outside the dollar signs")
    _, top, width, height = map(float, svg.attrib["viewBox"].split())
    return Markup(
        '<img class="maths" alt="{}" src="{}" style="width:{:.3f}em;vertical-align:{:.3f}em">'
    ).format(
        latex,
        "data:image/svg+xml;base64," + base64.b64encode(ElementTree.tostring(svg)).decode(),
        width * _SCALE,
        -(top + height) * _SCALE,
    )
