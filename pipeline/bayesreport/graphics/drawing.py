"""A plugin's drawing as SVG, in the report's style, with margins and a legend that never cover the data."""

import io
import math
import re
import threading
import warnings
from collections.abc import Sequence
from functools import cache
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure as Canvas
from matplotlib.font_manager import fontManager

from bayesreport.contract.blocks import Draw
from bayesreport.graphics.frames import TYPE_SIZE, Box, Frame
from bayesreport.graphics.measuring import ems, shortened
from bayesreport.graphics.svg import slim
from bayesreport_templates import FIGURE_STYLE, FONTS

_LEGEND_LINE = 13
_UNLABELLED = re.compile(r"_(child|container|nolegend|line|collection|image)|$")
_one_at_a_time = threading.Lock()


@cache
def _style() -> dict[Any, Any]:
    """Matplotlib's defaults under our style, so that a user's own settings change nothing."""
    for font in sorted(FONTS.glob("ReportSerif-*.ttf")):
        fontManager.addfont(font)
    ours = matplotlib.rc_params_from_file(FIGURE_STYLE, use_default_template=False)
    return {key: value for key, value in {**matplotlib.rcParamsDefault, **ours}.items() if key != "backend"}


def draw(panels: Sequence[Draw], across: int, width: float, height: float, anchor: str) -> str:
    with _one_at_a_time, matplotlib.rc_context(_style()), warnings.catch_warnings():
        # Text stays text, so the page's fonts draw it; the PDF writer reports characters that have none.
        warnings.filterwarnings("ignore", "Glyph .* missing from font|Matplotlib currently does not support")
        canvas = Canvas(figsize=(width / 72, height / 72), dpi=72)
        FigureCanvasSVG(canvas)
        down = math.ceil(len(panels) / across)
        # Near their final size, which decides how many ticks they get.
        all_axes = [canvas.add_axes((0, 0, 0.85 / across, 0.75 / down)) for _ in panels]
        for panel, axes in zip(panels, all_axes, strict=True):
            panel(axes)
        top = _add_legend(canvas, all_axes, width)
        cell = width / across, (height - top) / down
        frames = [
            Frame(axes, Box(index % across * cell[0], top + index // across * cell[1], *cell))
            for index, axes in enumerate(all_axes)
        ]
        margins = [max(frame.left_margin for frame in frames[column::across]) for column in range(across)]
        labels = [
            part
            for index, frame in enumerate(frames)
            for part in frame.lay_out(margins[index % across], width, height)
        ]
        svg = io.StringIO()
        canvas.savefig(svg, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
    return slim(svg.getvalue(), labels, anchor)


def _add_legend(canvas: Canvas, all_axes: Sequence[Axes], width: float) -> float:
    """One legend above all panels. Returns the height that it takes."""
    entries: dict[str, Any] = {}
    for axes in all_axes:
        if own := axes.get_legend():
            own.remove()
        artists: list[Any] = [*axes.get_children(), *axes.containers]
        for artist in artists:
            label = str(artist.get_label() or "")
            if artist not in (axes.xaxis, axes.yaxis) and not _UNLABELLED.match(label):
                entries.setdefault(label, artist)
    if not entries:
        return 0
    labels = [shortened(label, 0.8 * width / TYPE_SIZE) for label in entries]
    widths = [ems(label) * TYPE_SIZE + 36 for label in labels]
    lines = 1
    while sum(max(widths[first : first + lines]) for first in range(0, len(widths), lines)) > width - 10:
        lines += 1
    canvas.legend(entries.values(), labels, loc="upper center", ncols=math.ceil(len(labels) / lines))
    return lines * _LEGEND_LINE + 2


def draw_png(panels: Sequence[Draw], across: int, width: float, height: float) -> bytes:
    with _one_at_a_time, matplotlib.rc_context(_style()):
        canvas = Canvas(figsize=(width / 72, height / 72), layout="constrained", frameon=True)
        down = math.ceil(len(panels) / across)
        all_axes = [canvas.add_subplot(down, across, index + 1) for index in range(len(panels))]
        for panel, axes in zip(panels, all_axes, strict=True):
            panel(axes)
        top = _add_legend(canvas, all_axes, width)
        canvas.set_layout_engine("constrained", rect=(0, 0, 1, 1 - top / height))
        png = io.BytesIO()
        canvas.savefig(png, format="png", dpi=300, metadata={"Software": None})
    return png.getvalue()
