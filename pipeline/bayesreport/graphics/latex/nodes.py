"""Rows, scripts and accents, set by the rules in appendix G of The TeXbook.

Ziamath's own nodes for these let scripts overlap, and take twice as long for each level of nesting.
It still sets fractions, roots, tables and boxes. A node finds its class by the tag of its element.
"""

from typing import Any
from xml.etree.ElementTree import Element

from ziafont.fonttypes import BBox
from ziamath.drawable import Glyph, HLine
from ziamath.nodes.mnode import Mnode
from ziamath.nodes.nodetools import subglyph

from bayesreport.graphics.latex.tokens import Fault

_KINDS = ("ord", "op", "bin", "rel", "open", "close", "punct", "inner")
# For each kind, the space before each kind that follows it, in eighteenths of an em.
_GAPS = dict(
    zip(
        _KINDS,
        ("03450003", "33050003", "44004004", "55005005", "0" * 8, "03450003", "3" * 8, "33453033"),
        strict=True,
    )
)


class _Node(Mnode, tag="node"):
    """Heights are upwards from the baseline. `slant` is how far its last letter leans past its width."""

    width = slant = 0.0
    is_character = False

    def __init__(self, element: Element, parent: Any, **wanted: Any) -> None:
        super().__init__(element, parent)
        self._arrange(**wanted)
        # As in TeX, a box reaches at least to its baseline.
        boxes = [(node.bbox, x, -y) for node, (x, y) in zip(self.nodes, self.nodexy, strict=True)]
        low = min([self.bbox.ymin, *(box.ymin + y for box, _, y in boxes)])
        high = max([self.bbox.ymax, *(box.ymax + y for box, _, y in boxes)])
        self.bbox = BBox(0, self.width, low, high)

    def _arrange(self, **wanted: Any) -> None:
        raise NotImplementedError

    def _put(self, node: Any, x: float, rise: float = 0) -> None:
        self.nodes.append(node)
        self.nodexy.append((x, -rise))

    def _child(self, element: Element, **wanted: float) -> Any:
        return Mnode.fromelement(element, self, **wanted)

    def _measure(self, name: str) -> float:
        """One of the font's measures for mathematics, at this size."""
        return float(self.units_to_points(getattr(self.font.math.consts, name)))

    def _glyph(self, character: str, least: float = 0, upright: bool = True) -> Any:
        """With `least`, a form of the character that is at least so tall, or so wide."""
        if not self.font.glyphindex(character):
            raise Fault(
                f"cannot be set: the font of formulas has no {character!r}; write it outside the dollar signs"
            )
        glyph = self.font.glyph(character)
        if least:
            glyph = self.font.math.variant(
                glyph.index, self.points_to_units(min(least, 200 * self.size)), upright
            )
        elif character == "′" and self.style.scriptlevel:
            glyph = subglyph(glyph, self.font)
        return Glyph(glyph, character, self.glyphsize, self.style)


class _Symbols(_Node, tag="symbols"):
    def _arrange(self, height: float = 0, width: float = 0, **_: Any) -> None:
        text, is_large = self.element.text or "", "large" in self.element.attrib
        height = height or float(self.element.get("height", 0)) * self.glyphsize
        if is_large and self.style.displaystyle:
            height = self._measure("displayOperatorMinHeight")
        for character in text:
            glyph = self._glyph(character, height or width, upright=not width)
            to_axis = self._measure("axisHeight") - (glyph.bbox.ymax + glyph.bbox.ymin) / 2
            self._put(glyph, self.width, to_axis if height or is_large else 0)
            self.width += glyph.xadvance()
            self.slant = self.units_to_points(
                self.font.math.italicsCorrection.getvalue(glyph.glyph.index) or 0
            )
        if is_large:
            self.width -= self.slant  # An integral's width includes its lean.
        self.is_character = bool(text) and not (height or is_large)


class _Row(_Node, tag="row"):
    def _arrange(self, **_: Any) -> None:
        atoms = [child for child in self.element if child.tag != "space"]
        made = {child: self._child(child) for child in atoms if "fence" not in child.attrib}
        axis = self._measure("axisHeight")
        reach = 2 * max((max(n.bbox.ymax - axis, axis - n.bbox.ymin) for n in made.values()), default=0)
        height = max(0.901 * reach, reach - self.glyphsize / 2)
        gaps = dict(zip(atoms, self._gaps([atom.get("kind", "ord") for atom in atoms]), strict=True))
        for child in self.element:
            self.width, self.slant = self.width + self.slant, 0
            if child.tag == "space":
                self.width += float(child.attrib["ems"]) * self.glyphsize
                continue
            node = made.get(child) or self._child(child, height=height)
            self._put(node, self.width + gaps[child])
            self.width += gaps[child] + node.xadvance()
            self.slant = getattr(node, "slant", 0)
        self.is_character = len(self.nodes) == 1 and getattr(self.nodes[0], "is_character", False)
        if not self.is_character:
            self.width, self.slant = self.width + self.slant, 0
        if self.element.get("strut"):
            self.bbox = BBox(0, 0, -0.3 * self.glyphsize, 0.75 * self.glyphsize)
        if self.element.get("phantom") == "v":
            self.width = self.slant = 0

    def _gaps(self, kinds: list[str]) -> list[float]:
        """The space before each atom. A sign with nothing to join, as in −1, is no binary operator."""
        for index, kind in enumerate(kinds):
            before, after = kinds[index - 1] if index else "open", [*kinds[index + 1 : index + 2], "close"][0]
            if kind == "bin" and (
                before in ("bin", "op", "rel", "open", "punct") or after in ("rel", "close", "punct")
            ):
                kinds[index] = "ord"
        gaps = []
        for before, kind in zip(["open", *kinds], kinds, strict=False):
            gap = int(_GAPS[before][_KINDS.index(kind)])
            is_kept = not self.style.scriptlevel or (
                "op" in (before, kind) and gap == 3 and before != "punct"
            )
            gaps.append(gap * self.glyphsize / 18 if is_kept else 0)
        return gaps

    def draw(self, x: float, y: float, svg: Element) -> Any:
        return (x, y) if "phantom" in self.element.attrib else super().draw(x, y, svg)


class _Scripts(_Node, tag="scripts"):
    def _arrange(self, **_: Any) -> None:
        first, *others = self.element
        for script in others:
            script.attrib |= {"scriptlevel": str(self.style.scriptlevel + 1), "displaystyle": "false"}
        scripts = {script.attrib["place"]: self._child(script) for script in others}
        widest = max(script.width + script.slant for script in scripts.values())
        base = (
            self._child(first, width=widest + self.glyphsize / 2)
            if "wide" in first.attrib and first.tag == "symbols"
            else self._child(first)
        )
        limits = first.get("limits")
        if limits == "always" or (
            limits == "display" and self.style.displaystyle and first.get("kind") == "op"
        ):
            self._stack(base, scripts, widest)
        else:
            self._attach(base, scripts.get("above"), scripts.get("below"))

    def _stack(self, base: Any, scripts: dict[str, Any], widest: float) -> None:
        self.width = max(base.xadvance() + base.slant, widest)
        self._put(base, (self.width - base.xadvance() - base.slant) / 2)
        for place, script in scripts.items():
            above = base.bbox.ymax + self._measure("upperLimitGapMin") - script.bbox.ymin
            below = base.bbox.ymin - self._measure("lowerLimitGapMin") - script.bbox.ymax
            self._put(script, (self.width - script.width) / 2, above if place == "above" else below)

    def _attach(self, base: Any, above: Any, below: Any) -> None:
        rise, drop = self._measure("superscriptShiftUp"), self._measure("subscriptShiftDown")
        if not getattr(base, "is_character", False):
            rise = max(rise, base.bbox.ymax - self._measure("superscriptBaselineDropMax"))
            drop = max(drop, self._measure("subscriptBaselineDropMin") - base.bbox.ymin)
        if above:
            rise = max(rise, self._measure("superscriptBottomMin") - above.bbox.ymin)
        if below:
            drop = max(drop, below.bbox.ymax - self._measure("subscriptTopMax"))
        if above and below:
            gap = (rise + above.bbox.ymin) - (below.bbox.ymax - drop)
            lacking = max(self._measure("subSuperscriptGapMin") - gap, 0)
            rise, drop = rise + lacking / 2, drop + lacking / 2
        self._put(base, 0)
        for script, shift, y in ((above, getattr(base, "slant", 0), rise), (below, 0, -drop)):
            if script:
                self._put(script, base.xadvance() + shift, y)
                end = base.xadvance() + shift + script.width + script.slant
                self.width = max(self.width, end + self._measure("spaceAfterScript"))


class _Marked(_Node, tag="marked"):
    """An accent, a brace or a stroke on its argument or, with no `mark`, a line."""

    def _arrange(self, **_: Any) -> None:
        base, mark, place = self._child(self.element[0]), self.element.get("mark"), self.element.get("place")
        self._put(base, 0)
        self.width, self.slant = base.width, base.slant
        gap, rule, span = (
            self._measure("overbarVerticalGap"),
            self._measure("overbarRuleThickness"),
            base.width + base.slant,
        )
        if not mark:
            rise = base.bbox.ymax + gap + rule if place == "above" else base.bbox.ymin - gap
            self._put(HLine(span, rule, self.style), 0, rise)
            return
        glyph = self._glyph(mark, 0.9 * span if self.element.get("wide") else 0, upright=False)
        centre, rise = span / 2, 0.0
        if place == "below":
            rise = base.bbox.ymin - gap - glyph.bbox.ymax
        elif mark == "⏞":
            rise = base.bbox.ymax + gap - glyph.bbox.ymin
        elif place == "above":
            rise = max(base.bbox.ymax - self._measure("accentBaseHeight"), 0)
            self.is_character = base.is_character
            if base.is_character and base.width == self.units_to_points(base.lastglyph().advance()):
                centre = (
                    self.units_to_points(self.font.math.topattachment(base.lastglyph().index) or 0) or centre
                )
        self._put(glyph, centre - (glyph.bbox.xmin + glyph.bbox.xmax) / 2, rise)

    def lastglyph(self) -> Any:
        return self.nodes[0].lastglyph()


_Row.mtag = "mrow"  # A fraction in one of these lines its bar up with the row's axis.
