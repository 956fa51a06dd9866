"""The quick layout of a plain figure: the margins of each panel, and the text that stands in them.

Matplotlib's ticks and labels, and its way of measuring them, take longer than all the rest of a figure.
"""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from bayesreport.graphics import ticks
from bayesreport.graphics.measuring import LINE, TYPE_SIZE, Anchor, Label, ems, fitted, wrapped

# Lengths are in points, downwards from the top left corner of the figure.
_TICK = 2.5


class _Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float


def lay_out(
    panels: Sequence[Axes], across: int, width: float, height: float, top: float
) -> tuple[list[Label], Line2D]:
    """Put the axes in their places below `top`. Gives the text and the tick marks that stand round them."""
    cell = width / across, (height - top) / math.ceil(len(panels) / across)
    titles = [axes.get_title("left") or axes.get_title() for axes in panels]
    titles = fitted(titles, (cell[0] - 44) / TYPE_SIZE, lines=2)
    frames = [
        _Frame(axes, _Box(index % across * cell[0], top + index // across * cell[1], *cell), width, height)
        for index, axes in enumerate(panels)
    ]
    margins = [max(frame.left_margin() for frame in frames[column::across]) for column in range(across)]
    labels: list[Label] = []
    for index, frame in enumerate(frames):
        row = titles[index - index % across :][:across]
        labels += frame.lay_out(margins[index % across], titles[index], max(map(_height, row)))
    points = [point for frame in frames for point in frame.tick_marks]
    x, y = [x / width for x, _ in points], [1 - y / height for _, y in points]
    return labels, Line2D(x, y, color="#555555", linewidth=0.6, solid_capstyle="butt")


def _height(text: str) -> float:
    return LINE * len(text.splitlines())


def _width(labels: Sequence[str]) -> float:
    return max(map(ems, labels), default=0) * TYPE_SIZE


def _lines(text: str, x: float, y: float, anchor: Anchor, angle: int = 0) -> Iterator[Label]:
    """`y` is the baseline of the first line."""
    for index, line in enumerate(text.splitlines()):
        place = (x + index * LINE, y) if angle == -90 else (x, y + index * LINE)
        yield Label(line, *place, anchor, angle)


class _Frame:
    def __init__(self, axes: Axes, cell: _Box, figure_width: float, figure_height: float) -> None:
        self._axes, self._cell, self._figure = axes, cell, (figure_width, figure_height)
        self.tick_marks: list[tuple[float, float]] = []
        # Near their final size, which decides how many ticks they get.
        self._place(_Box(0, 0, max(cell.width - 60, 10), max(cell.height - 40, 10)))
        values, self._x_labels = ticks.visible(axes.xaxis)
        self._across = ticks.shares(axes.xaxis, values)
        values, labels = ticks.visible(axes.yaxis)
        self._up = ticks.shares(axes.yaxis, values)
        lines = ticks.lines_between([share * (cell.height - 40) for share in self._up])
        self._y_labels = fitted(labels, 0.4 * cell.width / TYPE_SIZE, lines)
        self._y_label = wrapped(axes.get_ylabel(), (cell.height - 16) / TYPE_SIZE)

    def _place(self, box: _Box) -> None:
        width, height = self._figure
        bottom = height - box.top - box.height
        self._axes.set_position((box.left / width, bottom / height, box.width / width, box.height / height))

    def _overhang(self, end: int) -> float:
        """How far the labels below may reach past the left (0) or the right (1) end of the axes."""
        reaches = (
            _width([label]) / 2 - abs(share - end) * 0.6 * self._cell.width
            for share, label in zip(self._across, self._x_labels, strict=True)
        )
        return min(max(max(reaches, default=0) + 2, 10), 40)

    def left_margin(self) -> float:
        beside = _width(self._y_labels) + 7 + (_height(self._y_label) + 4 if self._y_label else 0)
        return max(beside, self._overhang(0))

    def lay_out(self, left_margin: float, title: str, title_room: float) -> Iterator[Label]:
        cell, axes = self._cell, self._axes
        width = max(cell.width - left_margin - self._overhang(1), 10)
        are_words = ticks.are_words(axes.xaxis, self._x_labels)
        x_labels, slanted = ticks.spaced_across([s * width for s in self._across], self._x_labels, are_words)
        below = max(map(_height, x_labels), default=0)
        if slanted:
            below = 0.71 * (_width(x_labels) + LINE)
            reach = max(
                0.71 * _width([text]) - s * width for s, text in zip(self._across, x_labels, strict=True)
            )
            width, left_margin = width - max(reach + 4 - left_margin, 0), max(reach + 4, left_margin)
        x_label = wrapped(axes.get_xlabel(), (cell.width - 8) / TYPE_SIZE)
        top = title_room + 8 if title_room else 6
        height = max(cell.height - top - below - _height(x_label) - 10, 10)
        box = _Box(cell.left + left_margin, cell.top + top, width, height)
        self._place(box)

        base, gap = box.top + height, (math.nan, math.nan)
        for share, label in zip(self._across, x_labels, strict=True):
            x = box.left + share * width
            yield from (
                _lines(label, x + 2, base + 10, "end", -45)
                if slanted
                else _lines(label, x, base + 12, "middle")
            )
            if axes.spines["bottom"].get_visible():
                self.tick_marks += [(x, base), (x, base + _TICK), gap]
        places = [base - share * height for share in self._up]
        for y, label in zip(places, ticks.spaced_up(places, self._y_labels), strict=True):
            yield from _lines(label, box.left - 5, y + 8 - _height(label) / 2, "end")
            if axes.spines["left"].get_visible():
                self.tick_marks += [(box.left, y), (box.left - _TICK, y), gap]
        # Each is centred on the axes, or as near to that as keeps it within the cell.
        centre = min(box.left + width / 2, cell.left + cell.width - _width([x_label]) / 2 - 2)
        yield from _lines(x_label, centre, base + below + 14.5, "middle")
        middle = max(box.top + height / 2, cell.top + _width([self._y_label]) / 2)
        yield from _lines(self._y_label, cell.left + 9, middle, "middle", -90)
        start = min(box.left, cell.left + cell.width - _width([title]) - 2)
        yield from _lines(title, start, box.top - 6 + LINE - _height(title), "start")
