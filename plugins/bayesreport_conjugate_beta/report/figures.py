"""Drawings of densities over the rate."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from bayesreport import Draw, Text, sentences
from bayesreport.kit.numerics import Array
from bayesreport_conjugate_beta.maths.comparison import Comparison
from bayesreport_conjugate_beta.maths.mixture import Mixture
from bayesreport_conjugate_beta.report import curves
from bayesreport_conjugate_beta.report.curves import Window, spanning, width
from bayesreport_conjugate_beta.report.facts import stated

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_SPIKE = 12
"""A curve is a spike in a plot that is this many times as wide as its mass."""


class Line(NamedTuple):
    label: str
    belief: Mixture
    colour: str
    dash: str


def rate_axis(axes: "Axes", view: Window, label: str = "Rate of success, θ", ticks: int = 8) -> None:
    axes.set(xlim=view, xlabel=label)
    axes.ticklabel_format(axis="x", useOffset=False, scilimits=(-7, 13))
    axes.locator_params(axis="x", nbins=ticks if width(view) > 1e-3 else ticks * 3 // 4, steps=[1, 2, 5, 10])


def _density_axis(axes: "Axes", top: float) -> None:
    axes.set(ylim=(0, 1.06 * top or 1), ylabel="Density")
    if 0.01 < top < 1000:
        axes.locator_params(axis="y", nbins=4, steps=[1, 2, 5, 10])
    else:
        axes.set_yticks([])


def _cut_note(lines: Sequence[Line], view: Window) -> Text | None:
    """A warning of curves that are cut off, and of the last one's mass if the cut hides much of it."""
    if not any(end in view for line in lines for end in curves.poles(line.belief)):
        return None
    belief, sliver = lines[-1].belief, float(f"{width(view) / 200:.1g}")
    hidden = {end: float(belief.tail(abs(end - sliver), upper=bool(end))) for end in curves.poles(belief)}
    template = "Of the solid curve's area, {mass:chance} lies within {sliver} of {end}."
    return sentences(
        Text("A curve that rises without bound at an end is cut off."),
        *(Text(template, mass=mass, sliver=sliver, end=end) for end, mass in hidden.items() if mass > 0.2),
    )


def _draw_lines(lines: Sequence[Line], focus: Sequence[Line], view: Window, ticks: int, axes: "Axes") -> None:
    tops = {}
    for line in lines:
        rates, heights = curves.points(line.belief, view)
        # Dashes go on top, so that a curve that coincides with the solid one still shows.
        order = 2 if line.dash == "-" else 3
        axes.plot(rates, heights, color=line.colour, linestyle=line.dash, label=line.label, zorder=order)
        tops[line] = heights.max()
    _density_axis(axes, min(max(tops.values()), 2 * max(tops[line] for line in focus)))
    rate_axis(axes, view, ticks=ticks)


def overlaid(lines: Sequence[Line], behind: Line | None = None) -> tuple[list[Draw], Text]:
    """Curves on common axes or, where one would be a spike, a panel for each; and a note for the caption."""
    views = [curves.window(line.belief) for line in lines]
    view, widest = spanning(*views), _SPIKE * min(map(width, views))
    every = [behind, *lines] if behind else list(lines)
    if width(view) > widest:
        panels: list[Draw] = [
            partial(_draw_lines, every, [line], own, 4)
            for line, own in sorted(zip(lines, views, strict=True), key=lambda pair: pair[1])
        ]
        return panels, Text("The curves differ so much in place or width that each panel is zoomed to one.")
    zoomed = None
    if behind:
        whole = spanning(view, curves.window(behind.belief))
        if width(whole) <= widest / 2:
            view = whole
        elif whole != view:
            zoomed = Text("The prior extends beyond the plot.")
    note = sentences(zoomed, _cut_note(every, view))
    return [partial(_draw_lines, every, lines, view, 8)], note


def _shade(axes: "Axes", x: Array, y: Array, interval: Sequence[float], level: str) -> None:
    inside = np.unique(np.clip(np.append(x, interval), max(interval[0], x[0]), min(interval[1], x[-1])))
    axes.fill_between(
        inside, np.interp(inside, x, y), color="C0", alpha=0.2, linewidth=0, label=f"{level} interval"
    )


def with_interval(
    line: Line, interval: Sequence[float], level: str, value: float | None, rope: Sequence[float] | None
) -> tuple[list[Draw], Text]:
    """A density with its interval shaded and the rates of interest marked; and a note for the caption."""
    view = own = spanning(curves.window(line.belief), (interval[0], interval[1]))
    marks = [*([] if value is None else [value]), *(rope or [])]
    for mark in marks:
        margin = width(own) / 20
        wider = spanning(view, (max(mark - margin, 0), min(mark + margin, 1)))
        view = wider if width(wider) <= 3 * width(own) else view

    views = [view]
    main = curves.window(Mixture([max(line.belief.components)._replace(log_weight=0.0)]))
    if width(view) > _SPIKE * width(main) and view[0] <= main[0] and main[1] <= view[1]:
        views.append(main)

    def draw(view: Window, axes: "Axes") -> None:
        _draw_lines([line], [line], view, 8 // len(views), axes)
        _shade(axes, *curves.points(line.belief, view), interval, level)
        if value is not None and view[0] <= value <= view[1]:
            axes.axvline(value, color="C1", linestyle="--", label=f"θ = {stated(value)}", clip_on=False)
        if rope and rope[0] < view[1] and view[0] < rope[1]:
            axes.axvspan(rope[0], rope[1], ymax=0.05, color="C2", linewidth=0, label="Practical equivalence")

    beyond = [
        Text("The rate {mark} lies outside the plot.", mark=stated(mark))
        for mark in marks
        if not view[0] <= mark <= view[1]
    ]
    close_up = Text("The second panel is a close-up of the main peak.") if len(views) > 1 else None
    return [partial(draw, each) for each in views], sentences(close_up, *beyond, _cut_note([line], view))


def path(
    trials: Array, means: Array, intervals: Array, level: str, value: float | None, axes: "Axes"
) -> None:
    axes.plot(
        trials,
        means,
        color="C0",
        marker="o" if len(trials) <= 40 else "",
        label="Posterior mean",
        clip_on=len(trials) > 40,
    )
    axes.fill_between(trials, *intervals.T, color="C0", alpha=0.2, linewidth=0, label=f"{level} interval")
    # In a long sequence the prior's wide interval would flatten the rest of the path.
    shown = slice(5 if trials[-1] > 200 else 0, None)
    low, high = (
        min(intervals[shown].min(), means[shown].min()),
        max(intervals[shown].max(), means[shown].max()),
    )
    low, high = spanning(
        (max(low - (high - low) / 10, 0), min(high + (high - low) / 10, 1)),
        (max(low - 1e-9, 0), min(high + 1e-9, 1)),
    )
    if value is not None and low <= value <= high:
        axes.axhline(value, color="C1", linestyle="--", label=f"θ = {stated(value)}")
    axes.set(xlim=(0, trials[-1]), ylim=(low, high), xlabel="Trials so far", ylabel="Rate of success, θ")
    axes.locator_params(axis="x", integer=True)


def difference(comparison: Comparison, interval: Sequence[float], level: str, axes: "Axes") -> None:
    mean, sd = comparison.mean_difference(), max(comparison.sd_difference(), 1e-12)
    margin = (interval[1] - interval[0]) / 3
    low, high = min(interval[0] - margin, mean - 3.3 * sd), max(interval[1] + margin, mean + 3.3 * sd)
    if low - 2 * sd < 0 < high + 2 * sd:
        low, high = min(low, -sd / 2), max(high, sd / 2)
    edges = np.linspace(max(low, -1), min(high, 1), 101)
    below = comparison.tails("difference", upper=False)
    gaps, heights = (edges[:-1] + edges[1:]) / 2, np.diff([below(edge) for edge in edges]) / np.diff(edges)
    axes.plot(gaps, heights, color="C0", label="Posterior")
    _shade(axes, gaps, heights, interval, level)
    if low < 0 < high:
        axes.axvline(0, color="C1", linestyle="--", label="Equal rates")
    _density_axis(axes, heights.max())
    rate_axis(axes, (edges[0], edges[-1]), "This arm's rate less the control's")
