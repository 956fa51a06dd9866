"""A formula as the outlines of its glyphs."""

from typing import Any, NamedTuple
from xml.etree import ElementTree

from ziamath.config import config
from ziamath.zmath import Math

from bayesreport.base import limits
from bayesreport.graphics.latex import make, nodes  # noqa: F401 - importing `nodes` registers them.
from bayesreport.graphics.latex.reading import Reader
from bayesreport.graphics.latex.tokens import Fault

EM = 48
_MARGIN = 2


class Piece(NamedTuple):
    """SVG shapes, and the box that holds them. The baseline is at y = 0, and an em is `EM` units."""

    shapes: str
    width: float
    top: float
    bottom: float


def _ink(node: Any) -> tuple[float, float]:
    """How far a node reaches to the left and right. An italic f, for one, reaches past its own width."""
    left, right = node.bbox.xmin, node.bbox.xmax
    for child, (x, _) in zip(node.nodes, getattr(node, "nodexy", ()), strict=False):
        child_left, child_right = _ink(child)
        left, right = min(left, x + child_left), max(right, x + child_right)
    return left, right


def pieces(latex: str, inline: bool) -> list[Piece]:
    """The formula from left to right, divided after each wide space, where a narrow page may break it."""
    tree = Reader(latex).formula()
    if sum(len(element.text or "") for element in tree.iter()) > limits.FORMULA_SYMBOLS:
        raise Fault(f"is past the limit of {limits.FORMULA_SYMBOLS} symbols; divide it")
    rows = [make.row([])]
    for child in tree:
        rows[-1].append(child)
        if float(child.get("ems", 0)) >= 1:
            rows.append(make.row([]))
    config.svg2 = False  # Plain paths, which WeasyPrint draws much faster than symbols.
    config.precision, config.minsizefraction, config.math.color = 1, 0.55, "currentColor"
    made = []
    for row in filter(len, rows):
        row.set("displaystyle", str(not inline).lower())
        node: Any = Math(row, size=EM).node
        svg = ElementTree.Element("svg")
        left, right = _ink(node)
        node.draw(-left, 0, svg)
        shapes = "".join(ElementTree.tostring(shape, encoding="unicode") for shape in svg)
        width = max(node.width + node.slant, right, 1) - left
        made.append(Piece(shapes, width, -node.bbox.ymax - _MARGIN, _MARGIN - node.bbox.ymin))
    return made
