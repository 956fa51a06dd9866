"""Whether a figure uses only what `frames` can lay out. Whatever is not listed here goes to matplotlib."""

from collections.abc import Sequence
from typing import Any

from matplotlib import ticker
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.collections import Collection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.text import Text

from bayesreport.graphics.artists import contents, titles

_FORMATTERS = (
    ticker.ScalarFormatter,
    ticker.LogFormatterSciNotation,
    ticker.PercentFormatter,
    ticker.FixedFormatter,
    ticker.FuncFormatter,
    ticker.StrMethodFormatter,
    ticker.NullFormatter,
)
_OVERHANG = 6
"""How far, in points, something may stand out of its axes. No margin is smaller."""


def _look(text: Text) -> tuple[Any, ...]:
    font = text.get_fontsize(), text.get_fontweight(), text.get_fontstyle()
    return *font, text.get_color(), text.get_rotation(), text.get_visible(), text.get_parse_math()


def _axis_settings(axis: Axis) -> tuple[Any, ...]:
    ticks = {
        (_look(tick.label1), tick.label2.get_visible(), tick.gridline.get_visible(), tick.get_visible())
        for tick in axis.majorTicks
    }
    tick_params = {key: value for key, value in axis.get_tick_params().items() if key != "length"}
    label = axis.get_label_position(), _look(axis.label)
    return axis.get_visible(), axis.have_units(), label, tick_params, ticks


def settings(axes: Axes) -> tuple[Any, ...]:
    """All that `frames` takes to be as it was before the plugin drew."""
    return (
        (axes.axison, axes.get_visible(), axes.get_in_layout(), axes.get_axes_locator()),
        (axes.get_aspect(), axes.get_box_aspect(), len(axes.child_axes), axes.get_title("right")),
        [spine.get_position() for spine in axes.spines.values()],
        [_look(title) for title in titles(axes)],
        [_axis_settings(axis) for axis in (axes.xaxis, axes.yaxis)],
    )


def _has_plain_ticks(axis: Axis) -> bool:
    minor = axis.get_scale(), type(axis.get_minor_locator()), type(axis.get_minor_formatter())
    return type(axis.get_major_formatter()) in _FORMATTERS and minor in (
        ("linear", ticker.NullLocator, ticker.NullFormatter),
        ("log", ticker.NullLocator, ticker.LogFormatterSciNotation),
        ("log", ticker.LogLocator, ticker.LogFormatterSciNotation),
    )


def is_plain(canvas: Figure, panels: Sequence[Axes], untouched: tuple[Any, ...]) -> bool:
    return set(canvas.get_children()) == {canvas.patch, *panels} and all(
        settings(axes) == untouched
        and not (axes.get_title("left") and axes.get_title("center"))
        and not axes.xaxis.get_tick_params("minor").get("gridOn")
        and not axes.yaxis.get_tick_params("minor").get("gridOn")
        and _has_plain_ticks(axes.xaxis)
        and _has_plain_ticks(axes.yaxis)
        and all(isinstance(artist, Line2D | Patch | Collection | Text) for artist in contents(axes))
        for axes in panels
    )


def stays_inside(axes: Axes) -> bool:
    """Whether, at the size that the axes now have, what is not clipped to them needs no margin."""
    room = axes.bbox.padded(_OVERHANG)
    boxes = (artist.get_tightbbox() for artist in contents(axes) if not artist.get_clip_on())
    return not any(
        box.x0 < room.x0 or box.y0 < room.y0 or box.x1 > room.x1 or box.y1 > room.y1 for box in boxes if box
    )
