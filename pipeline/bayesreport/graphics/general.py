"""Matplotlib's own layout, for any figure that is not plain."""

import warnings
from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.ticker import FixedFormatter, FixedLocator, NullFormatter

from bayesreport.graphics import artists, ticks
from bayesreport.graphics.legends import Legends
from bayesreport.graphics.measuring import TYPE_SIZE, fitted, wrapped


def lay_out(
    canvas: Figure, panels: Sequence[Sequence[Axes]], across: int, top: float, legends: Legends
) -> None:
    """Fit everything below the first `top` points, and keep it there."""
    width, height = canvas.bbox.size
    cell = width / across, (height - top) / -(-len(panels) // across)
    _restack(canvas, panels, across)
    all_axes = artists.with_insets(canvas.axes)
    for axes in all_axes:
        _fit_words(axes, *cell)
        _finish_frame(axes)
    legends.put_on_panels(0.8 * cell[0])
    engine = ConstrainedLayoutEngine(
        rect=(0, 0, 1, 1 - top / height), w_pad=2 / 72, h_pad=3 / 72, compress=True
    )
    with warnings.catch_warnings():
        # It then leaves the axes where they are, and the margins below still apply.
        warnings.filterwarnings("ignore", "constrained_layout not applied|There are no gridspecs")
        # Names under the axes are fitted to the width, so they must not decide it.
        named = [axes.xaxis for axes in all_axes if ticks.are_words(axes.xaxis, ticks.visible(axes.xaxis)[1])]
        formatters = {axis: axis.get_major_formatter() for axis in named}
        for axis in named:
            axis.set_major_formatter(NullFormatter())
        engine.execute(canvas)
        for axis, formatter in formatters.items():
            axis.set_major_formatter(formatter)
        for axes in all_axes:
            if axes.name == "rectilinear":
                _keep_ticks_apart(axes)
        engine.execute(canvas)
        # The engine overlooks axes that are placed by other means, as `make_axes_locatable` places them.
        box = canvas.get_tightbbox().transformed(canvas.dpi_scale_trans)
        left, right = (max(excess, 0) / width for excess in (1 - box.x0, box.x1 + 1 - width))
        below, above = (max(excess, 0) / height for excess in (1 - box.y0, box.y1 + 1 + top - height))
        if 0 < left + right + below + above < 0.6:
            engine.set(rect=(left, below, 1 - left - right, 1 - top / height - below - above))
            engine.execute(canvas)
    canvas.set_layout_engine("none")


def _restack(canvas: Figure, panels: Sequence[Sequence[Axes]], across: int) -> None:
    """Give back to the engine the axes that `frames` has placed, perhaps on another grid."""
    if isinstance(canvas.get_layout_engine(), ConstrainedLayoutEngine):
        return
    grid = canvas.add_gridspec(-(-len(panels) // across), across)
    for index, panel in enumerate(panels):
        if len(panel) == 1:
            panel[0].set_subplotspec(grid[index])
            panel[0].set_in_layout(True)


def _finish_frame(axes: Axes) -> None:
    """Our style has no line above or on the right and no background, which twins and insets need."""
    for axis, side in ((axes.xaxis, "top"), (axes.yaxis, "right")):
        if axis.get_visible() and axis.get_ticks_position() == side and side in axes.spines:
            axes.spines[side].set_visible(True)
    for inset in axes.child_axes:
        if type(inset) is Axes and not to_rgba(inset.get_facecolor())[3]:
            inset.set_facecolor("white")


def _fit_words(axes: Axes, width: float, height: float) -> None:
    rooms = [(axes.xaxis.label, 0.8 * width), (axes.yaxis.label, height - 36)]
    for text, room in (*rooms, *((title, 0.8 * width) for title in artists.titles(axes))):
        if not text.get_parse_math():
            text.set_text(wrapped(text.get_text(), room / float(text.get_fontsize())))
    values, labels = ticks.visible(axes.yaxis)
    if ticks.are_words(axes.yaxis, labels):
        _relabel(axes.yaxis, values, labels, fitted(labels, 0.4 * width / TYPE_SIZE))


def _keep_ticks_apart(axes: Axes) -> None:
    values, labels = ticks.visible(axes.xaxis)
    if not labels:
        return
    places = [share * axes.bbox.width for share in ticks.shares(axes.xaxis, values)]
    are_words = ticks.are_words(axes.xaxis, labels)
    if not axes.xaxis.majorTicks[0].label1.get_rotation():
        spaced, slanted = ticks.spaced_across(places, labels, are_words)
        _relabel(axes.xaxis, values, labels, spaced)
        if slanted:
            on_top = axes.xaxis.get_ticks_position() == "top"
            for text in axes.get_xticklabels():
                text.set(rotation=45, ha="left" if on_top else "right", rotation_mode="anchor")
    elif are_words:
        _relabel(axes.xaxis, values, labels, fitted(labels, ticks.LONGEST_SLANTED))
    values, labels = ticks.visible(axes.yaxis)
    places = [share * axes.bbox.height for share in ticks.shares(axes.yaxis, values)]
    _relabel(axes.yaxis, values, labels, ticks.spaced_up(places, labels))


def _relabel(axis: Any, values: Sequence[float], old: list[str], new: list[str]) -> None:
    if new != old:
        formatter = FixedFormatter(new)
        formatter.set_offset_string(axis.get_major_formatter().get_offset())
        axis.set_major_locator(FixedLocator(values))
        axis.set_major_formatter(formatter)
