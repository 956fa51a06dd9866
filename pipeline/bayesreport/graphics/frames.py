"""The margins of each panel, and the ticks, labels and title that stand in them.

These are written straight to SVG. As matplotlib artists they would take longer than all the rest of a figure.
"""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from xml.etree.ElementTree import Element

from matplotlib.axes import Axes

from bayesreport.graphics.measuring import ems, shortened, wrapped
from bayesreport.graphics.ticks import ticks

# Lengths are in points, downwards from the top left corner of the figure.
TYPE_SIZE = 8.5
_LINE = 10.5
_TICK = 2.5
_LONGEST_SLANTED = 8


@dataclass(frozen=True)
class Box:
    left: float
    top: float
    width: float
    height: float


def _height(text: str) -> float:
    return _LINE * len(text.splitlines())


def _text(text: str, x: float, y: float, anchor: str, angle: int = 0) -> Iterator[Element]:
    """One element for each line. `y` is the baseline of the first."""
    for index, line in enumerate(text.splitlines()):
        element = Element("text", {"x": f"{x:.2f}", "y": f"{y + index * _LINE:.2f}", "text-anchor": anchor})
        if angle:
            element.set("transform", f"rotate({angle} {x:.2f} {y:.2f})")
        element.text = line
        yield element


class Frame:
    """Takes the text round a panel over from its axes."""

    def __init__(self, axes: Axes, cell: Box) -> None:
        self._axes, self._cell = axes, cell
        self._across = ticks(axes.xaxis)
        self._up = [
            (share, shortened(label, 0.35 * cell.width / TYPE_SIZE)) for share, label in ticks(axes.yaxis)
        ]
        self._y_label = wrapped(axes.get_ylabel(), (cell.height - 36) / TYPE_SIZE)
        self._title = axes.get_title("left") or axes.get_title()
        for place in ("left", "center"):
            axes.set_title("", loc=place)
        axes.xaxis.set_visible(False)
        axes.yaxis.set_visible(False)

    @property
    def left_margin(self) -> float:
        widest = max((ems(label) for _, label in self._up), default=0) * TYPE_SIZE
        overhang = max(
            (ems(label) * TYPE_SIZE / 2 for share, label in self._across if share < 0.02), default=0
        )
        return max(widest + 7 + (_height(self._y_label) + 5 if self._y_label else 0), overhang, 14)

    def lay_out(self, left_margin: float, figure_width: float, figure_height: float) -> list[Element]:
        """Put the axes in their place, and give what stands round them."""
        cell, axes = self._cell, self._axes
        overhang = max(
            (ems(label) * TYPE_SIZE / 2 for share, label in self._across if share > 0.95), default=0
        )
        width = cell.width - left_margin - min(max(overhang + 2, 14), 40)
        across, slanted = self._fitted(width)
        if slanted:
            labels_height = 0.71 * (max(ems(label) for _, label in across) * TYPE_SIZE + _LINE)
        else:
            labels_height = max((_height(label) for _, label in across), default=0)
        x_label = wrapped(axes.get_xlabel(), width / TYPE_SIZE)
        top = _LINE + 8 if self._title else 6
        height = cell.height - top - labels_height - _height(x_label) - 10
        box = Box(cell.left + left_margin, cell.top + top, width, height)
        base = box.top + height
        axes.set_position(
            (box.left / figure_width, 1 - base / figure_height, width / figure_width, height / figure_height)
        )

        elements = [*self._tick_marks(box, across)]
        for share, label in across:
            x = box.left + share * width
            elements += (
                _text(label, x + 2, base + 10, "end", -45)
                if slanted
                else _text(label, x, base + 12, "middle")
            )
        for share, label in self._up:
            elements += _text(label, box.left - 5, base - share * height + 8 - _height(label) / 2, "end")
        elements += _text(x_label, box.left + width / 2, base + labels_height + 14.5, "middle")
        middle = max(box.top + height / 2, cell.top + ems(self._y_label) * TYPE_SIZE / 2)
        elements += _text(self._y_label, cell.left + 9, middle, "middle", -90)
        elements += _text(shortened(self._title, width / TYPE_SIZE), box.left, box.top - 6, "start")
        return elements

    def _fitted(self, width: float) -> tuple[Sequence[tuple[float, str]], bool]:
        """Ticks whose labels do not meet, and whether they must slant. Numbers are thinned out instead."""

        def meet(kept: Sequence[tuple[float, str]]) -> bool:
            return any(
                (ems(first) + ems(second)) * TYPE_SIZE / 2 + 4 > abs(b - a) * width
                for (a, first), (b, second) in itertools.pairwise(kept)
            )

        kept = self._across
        if meet(kept) and any(character.isalpha() for _, label in kept for character in label):
            room = (min(abs(b - a) for (a, _), (b, _) in itertools.pairwise(kept)) * width - 5) / TYPE_SIZE
            broken = [(share, wrapped(label.replace("\n", " "), room)) for share, label in kept]
            if not any("…" in label for _, label in broken):
                return broken, False
            return [
                (share, shortened(label.replace("\n", " "), _LONGEST_SLANTED)) for share, label in kept
            ], True
        while meet(kept):
            kept = kept[::2]
        return kept, False

    def _tick_marks(self, box: Box, across: Sequence[tuple[float, str]]) -> Iterator[Element]:
        base, strokes = box.top + box.height, []
        if self._axes.spines["bottom"].get_visible():
            strokes += [f"M{box.left + share * box.width:.2f} {base:.2f}v{_TICK}" for share, _ in across]
        if self._axes.spines["left"].get_visible():
            strokes += [f"M{box.left:.2f} {base - share * box.height:.2f}h-{_TICK}" for share, _ in self._up]
        if strokes:
            yield Element(
                "path", {"d": "".join(strokes), "fill": "none", "stroke": "#555", "stroke-width": "0.6"}
            )
