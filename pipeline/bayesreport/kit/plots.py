"""Two plots that most analyses need: `densities` and `intervals`.

Each draws on the axes that it is given first, so `lambda axes: densities(axes, …)` is a figure's `draw`,
and may go on to draw more. Labels are plain text, already translated. Give names whole: a figure shortens
those that do not fit, and keeps them distinct.
"""

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bayesreport.text.messages import Text, say

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis

GREY = "0.45"
"""For what stands in the background, such as a prior or a line of reference."""
ROWS_NAMED = 30
ROWS_DRAWN = 150

_Floats = NDArray[np.float64]
_DASHES = ("-", "--", "-.", (0, (1, 1)), (0, (6, 1.5, 1, 1.5, 1, 1.5)), (0, (8, 2)))
_MARKERS = "osD^vP"


class Density(NamedTuple):
    """A curve over rising `x`. One that is `behind`, such as a prior, is grey and may run off the plot."""

    label: str
    x: ArrayLike
    y: ArrayLike
    behind: bool = False


class Span(NamedTuple):
    """A stretch of the horizontal axis. An end may be infinite. With no label it is not in the legend."""

    low: float
    high: float
    label: str = ""


class Mark(NamedTuple):
    """A vertical line, such as a threshold. With no label it is not in the legend."""

    value: float
    label: str = ""


class Estimates(NamedTuple):
    """A point and an interval for each row. NaN leaves one out; with no ends there are only points."""

    label: str
    points: ArrayLike
    lows: ArrayLike | None = None
    highs: ArrayLike | None = None


def percent_axis(axis: "Axis") -> None:
    """Label shares as percentages, as in `percent_axis(axes.yaxis)`. Call it after setting a scale."""
    from matplotlib.ticker import PercentFormatter

    axis.set_major_formatter(PercentFormatter(xmax=1))


def densities(
    axes: "Axes",
    curves: Sequence[Density],
    label: str,
    *,
    shaded: Span | None = None,
    marks: Sequence[Mark] = (),
    view: tuple[float, float] | None = None,
    percent: bool = False,
    log: bool = False,
) -> None:
    """Curves over a quantity called `label`. The first that is not `behind` is solid, and has the shading.

    The `view` is by default `density_view(curves, marks)`. A mark outside it is not drawn. A curve that
    rises without bound at an end is cut off. With `log`, give the density of the logarithm.
    """
    low, high = view or density_view(curves, marks, log=log)
    front = [curve for curve in curves if not curve.behind] or [curves[0]]
    if log:
        axes.set_xscale("log")
    rank = 0
    for curve in curves:
        x, y = _points(curve)
        # Dashes go on top, so that a curve that coincides with the solid one still shows.
        style: dict[str, Any] = {"color": GREY, "linestyle": ":", "zorder": 3}
        if not curve.behind:
            style = {"color": f"C{rank}", "linestyle": _DASHES[rank % len(_DASHES)], "zorder": 2 + bool(rank)}
            rank += 1
        axes.plot(x, y, label=curve.label, **style)
    if shaded:
        x, y = _points(front[0])
        inside = np.unique(np.clip(x, max(shaded.low, x[0]), min(shaded.high, x[-1])))
        outline = [inside[0], *inside, inside[-1]], [0, *np.interp(inside, x, y), 0]
        axes.fill(*outline, color="C0", alpha=0.2, linewidth=0, label=shaded.label)
    _draw_marks(axes, [mark for mark in marks if low <= mark.value <= high])
    tallest = max(_peak(curve, low, high) for curve in curves)
    top = min(tallest, 2 * max(_peak(curve, low, high) for curve in front))
    # Only the shapes matter, and a density of 40 beside rates in percent would puzzle.
    axes.set(xlim=(low, high), ylim=(0, 1.06 * top or 1), xlabel=label, ylabel=say("Density"), yticks=[])
    if percent:
        percent_axis(axes.xaxis)


def density_view(
    curves: Sequence[Density], marks: Sequence[Mark] = (), *, log: bool = False
) -> tuple[float, float]:
    """A range with nearly all the mass of the curves in front, and the marks unless they are far away.

    Ask for it to say in a caption which marks lie outside, or to give several panels the same view.
    """
    scaled, unscaled = (np.log, np.exp) if log else (np.asarray, np.asarray)
    front = [_points(curve) for curve in curves if not curve.behind] or [_points(curves[0])]
    ends = np.array([_bulk(scaled(x), y) for x, y in front])
    margin = (ends.max() - ends.min()) / 10 or abs(ends.max()) * 1e-6 or 1.0
    low = max(ends.min() - margin, min(scaled(x[0]) for x, _ in front))
    high = min(ends.max() + margin, max(scaled(x[-1]) for x, _ in front))
    if low == high:
        low, high = low - margin, high + margin
    widest = 4 * (high - low)
    for value in (scaled(mark.value) for mark in marks if mark.value > 0 or not log):
        if not low <= value <= high and max(high, value) - min(low, value) <= widest:
            low, high = min(low, value - margin / 2), max(high, value + margin / 2)
    return float(unscaled(low)), float(unscaled(high))


def _points(curve: Density) -> tuple[_Floats, _Floats]:
    x, y = np.asarray(curve.x, float), np.asarray(curve.y, float)
    return x, np.nan_to_num(y, posinf=y[np.isfinite(y)].max(initial=0))


def _bulk(x: _Floats, y: _Floats) -> tuple[float, float]:
    mass = np.append(0, np.cumsum(np.diff(x) * np.minimum(y[1:], y[:-1])))
    if not mass[-1] > 0:
        return x[0], x[-1]
    first, last = np.searchsorted(mass / mass[-1], [0.001, 0.999])
    return x[max(first - 1, 0)], x[last]


def _peak(curve: Density, low: float, high: float) -> float:
    """The top of a curve in the view, without the last stretch of one that soars at an end."""
    x, y = _points(curve)
    seen = y[(low <= x) & (x <= high)].max(initial=0)
    if 0 < y.argmax() < len(y) - 1:
        return float(seen)
    first, last = _bulk(x, y)
    near_the_ends = np.interp([first + (last - first) / 100, last - (last - first) / 100], x, y)
    return float(min(seen, 1.5 * near_the_ends.max() or seen))


def _draw_marks(axes: "Axes", marks: Sequence[Mark]) -> None:
    dashes = {
        label: _DASHES[1 + rank % 5] for rank, label in enumerate(dict.fromkeys(m.label for m in marks))
    }
    for value, label in marks:
        axes.axvline(value, color="0.2", linestyle=dashes[label], linewidth=0.9, label=label, clip_on=False)


def intervals(
    axes: "Axes",
    names: Sequence[str],
    series: Sequence[Estimates],
    label: str,
    *,
    marks: Sequence[Mark] = (),
    keep: Collection[str] = (),
    percent: bool = False,
    log: bool = False,
) -> None:
    """A forest plot: a row for each name, from the top, with each series' point and interval.

    The first series is the main one; the others are hollow. Past `ROWS_NAMED`, rows are ranked by the
    first series, at most `ROWS_DRAWN` are drawn, and only the first, the last and those in `keep` are
    named. `intervals_height` gives the figure's height, and `intervals_note` a sentence for its caption.
    """
    crowded = len(names) > ROWS_NAMED
    rows, places = np.arange(len(names)), np.arange(len(names), dtype=float)
    named = dict(zip(places.tolist(), names, strict=True))
    if crowded:
        rows, places, named = _ranked(names, np.asarray(series[0].points, float), keep)
    if log:
        axes.set_xscale("log")
    lines = []
    for rank, (name, *columns) in enumerate(series):
        points, lows, highs = (None if each is None else np.asarray(each, float)[rows] for each in columns)
        y = places + (0 if crowded else 0.7 * ((rank + 0.5) / len(series) - 0.5))
        style: dict[str, Any] = {"color": f"C{rank}", "zorder": 3 + rank / 10}
        if lows is not None and highs is not None and not (crowded and rank):
            # One line with gaps is much quicker to draw than a line for each row.
            x = np.column_stack([lows, highs, np.full(len(y), np.nan)]).ravel()
            stroke: dict[str, Any] = {
                "linewidth": 0.8 if crowded or rank else 1.4,
                "alpha": 0.6 if crowded else 1,
            }
            lines += axes.plot(x, np.repeat(y, 3), linestyle="-", solid_capstyle="butt", **stroke | style)
        style |= {"marker": _MARKERS[rank % len(_MARKERS)], "fillstyle": "none" if rank else "full"}
        style |= {"markersize": 2 if crowded else 4, "markeredgewidth": 0.5 if crowded else 0.9}
        axes.plot(np.asarray(points), y, linestyle="none", label=name, **style)
    _draw_marks(axes, marks)
    view = axes.get_xlim()
    for line in lines:  # An interval with no end runs to the edge.
        line.set_xdata(np.clip(line.get_xdata(), *view))
    axes.set_yticks(list(named), list(named.values()))
    margin = max(0.6, len(names) / 50)
    axes.set(ylim=(len(names) - 1 + margin, -margin), xlabel=label)
    axes.spines["left"].set_visible(False)
    if percent:
        percent_axis(axes.xaxis)


def _ranked(
    names: Sequence[str], points: _Floats, keep: Collection[str]
) -> tuple[NDArray[np.intp], _Floats, dict[float, str]]:
    """The rows to draw, their places, and the names that have room."""
    order = np.argsort(-points, kind="stable")
    kept = set(keep)
    wanted = [place for place, row in enumerate(order) if names[row] in kept]
    named: dict[float, str] = {}
    for place in (*wanted, 0, len(names) - 1):
        if all(abs(place - other) > len(names) / 16 for other in named):
            named[place] = names[order[place]]
    places = np.union1d(np.linspace(0, len(names) - 1, ROWS_DRAWN).round(), wanted)
    return order[places.astype(np.intp)], places, named


def intervals_height(rows: int, series: int = 1) -> float:
    """The `height` of a figure of `intervals`, in inches."""
    return 3.2 if rows > ROWS_NAMED else max(1.3, 0.75 + rows * (0.11 + 0.06 * series))


def intervals_note(rows: int) -> Text | None:
    """What a caption should add when there are too many rows to name."""
    if rows > ROWS_DRAWN:
        return Text("Of the {rows:count} rows, ranked, {drawn} are drawn.", rows=rows, drawn=ROWS_DRAWN)
    return Text("The {rows:count} rows are ranked.", rows=rows) if rows > ROWS_NAMED else None
