"""The elements of a formula's tree. `kind` is an element's class in TeX, such as "rel" for a relation."""

import itertools
import re
from collections.abc import Iterable
from xml.etree.ElementTree import Element

from ziamath.styles import MathVariant, styledchr

from bayesreport.graphics.latex import vocabulary as known

_ITALIC = re.compile("[a-zA-Zα-ωϵϑϰϕϱϖ∂]")


def element(tag: str, children: Iterable[Element] = (), **attributes: str) -> Element:
    made = Element(tag, attributes)
    made.extend(children)
    return made


def row(children: Iterable[Element], **attributes: str) -> Element:
    return element("row", children, **attributes)


def symbols(text: str, font: str = "upright", **attributes: str) -> Element:
    """In the usual font, which has no name, Latin letters and small Greek ones are italic."""
    made, styled = Element("symbols", attributes), []
    for character in text:
        italic = font == "italic" or (font in ("", "bold-italic") and bool(_ITALIC.match(character)))
        family = font if font in ("sans", "mono", "script", "fraktur", "double") else "serif"
        styled.append(styledchr(character, MathVariant(family, italic, font.startswith("bold"))))
    made.text = "".join(styled)
    return made


def space(ems: float) -> Element:
    return Element("space", ems=str(ems))


def fenced(left: str, inside: Iterable[Element], right: str) -> Element:
    ends = symbols(left, kind="open", fence="yes"), symbols(right, kind="close", fence="yes")
    return row([ends[0], *inside, ends[1]], kind="inner")


def fraction(command: str, above: Element, below: Element) -> Element:
    made = element("mfrac", (row([part], displaystyle="false") for part in (above, below)))
    if known.FRACTIONS.get(command, "-") != "-":
        made.set("displaystyle", known.FRACTIONS[command])
    if command.endswith(("frac", "over")):
        return row([space(0.1), made, space(-0.1)])
    made.set("linethickness", "0")
    return made if command == "\\atop" else fenced("(", [made, space(-0.2)], ")")


def table(rows: list[list[Element]], columns: str, gaps: str, tight: bool = False) -> Element:
    for cells in rows:
        for cell, letter in zip(cells, itertools.cycle(columns), strict=False):
            cell.attrib |= {
                "columnalign": {"l": "left", "c": "center", "r": "right"}[letter],
                "strut": "" if tight else "yes",
            }
    return element(
        "mtable", (element("mtr", cells) for cells in rows), columnspacing=gaps, rowspacing="0.15em"
    )
