"""Drawings of densities over a rate or a difference, and of intervals."""

from collections.abc import Collection, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from bayesreport import Draw, Figure, Text, say, sentences
from bayesreport.kit import plots
from bayesreport.kit.numerics import Array
from bayesreport.kit.plots import Density, Estimates, Mark, Span
from bayesreport.kit.wording import capitalised, percent
from bayesreport_conjugate_beta.maths.mixture import Mixture
from bayesreport_conjugate_beta.report import curves
from bayesreport_conjugate_beta.report.curves import Window, spanning, width
from bayesreport_conjugate_beta.report.facts import Facts

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_SPIKE = 12
"""A curve is a spike in a plot that is this many times as wide as its mass."""


class Line(NamedTuple):
    label: str
    belief: Mixture
    behind: bool = False


def _draw(
    lines: Sequence[Line], label: str, shaded: Span | None, marks: Sequence[Mark], view: Window, axes: "Axes"
) -> None:
    drawn = [Density(name, *curves.points(belief, view), behind) for name, belief, behind in lines]
    plots.densities(axes, drawn, capitalised(label), shaded=shaded, marks=marks, view=view, percent=True)


def _cut_note(lines: Sequence[Line], view: Window) -> Text | None:
    is_cut = any(end in view for line in lines for end in curves.poles(line.belief))
    return Text("A curve that rises without bound at an end is cut off.") if is_cut else None


def overlaid(lines: Sequence[Line], label: str) -> tuple[list[Draw], Text | None]:
    """Curves on common axes or, where one would be a spike, a panel for each; and a note for the caption."""
    views = sorted(curves.window(line.belief) for line in lines if not line.behind)
    view, widest = spanning(*views), _SPIKE * min(map(width, views))
    draw = partial(_draw, lines, label, None, ())
    if width(view) > widest:
        note = Text("The curves differ so much in place or width that each panel is zoomed to one.")
        return [partial(draw, own) for own in views], note
    whole = spanning(*(curves.window(line.belief) for line in lines))
    view = whole if width(whole) <= widest / 2 else view
    return [partial(draw, view)], _cut_note(lines, view)


def interval_label(facts: Facts) -> str:
    return say("{level} interval", level=facts.level)


def rate_marks(facts: Facts) -> list[Mark]:
    keys, design = facts.keys, facts.study.design
    value = keys.test.value if keys.test else design.threshold if design else None
    marks = [] if value is None else [Mark(value, percent(value))]
    return marks + [Mark(end, say("Practical equivalence")) for end in keys.rope or ()]


def with_interval(facts: Facts, line: Line) -> tuple[list[Draw], Text]:
    """The posterior with its interval shaded and the rates of interest marked; and a note for the caption."""
    (low, high), marks = facts["posterior.eti"], rate_marks(facts)
    view = own = spanning(curves.window(line.belief), (low, high))
    for mark, _ in marks:
        wider = spanning(view, (max(mark - width(own) / 20, 0), min(mark + width(own) / 20, 1)))
        view = wider if width(wider) <= 3 * width(own) else view
    views = [view]
    main = curves.window(Mixture([max(line.belief.components)._replace(log_weight=0.0)]))
    if (
        width(view) > _SPIKE * width(main)
        and view[0] <= main[0]
        and main[1] <= view[1]
        and not facts.arm.data.proxy
    ):
        views.append(main)
    beyond = [
        Text("{mark} lies outside the plot.", mark=percent(mark))
        for mark, _ in marks
        if not view[0] <= mark <= view[1]
    ]
    close_up = Text("The second panel is a close-up of the main peak.") if len(views) > 1 else None
    draw = partial(_draw, [line], facts.words.own_rate, Span(low, high, interval_label(facts)), marks)
    return [partial(draw, each) for each in views], sentences(close_up, *beyond, _cut_note([line], view))


def path(facts: Facts, axes: "Axes") -> None:
    trials, means, intervals = (facts[f"path.{name}"] for name in ("trials", "mean", "eti"))
    is_short = len(trials) <= 40
    axes.plot(
        trials, means, color="C0", marker="o" if is_short else "", label=say("Estimate"), clip_on=not is_short
    )
    axes.fill_between(trials, *intervals.T, color="C0", alpha=0.2, linewidth=0, label=interval_label(facts))
    # In a long sequence the prior's wide interval would flatten the rest of the path.
    shown = np.column_stack([intervals, means])[5 if trials[-1] > 200 else 0 :]
    margin = np.ptp(shown) / 10 + 1e-9
    low, high = spanning((max(shown.min() - margin, 0), min(shown.max() + margin, 1)))
    for value, label in rate_marks(facts):
        if low <= value <= high:
            axes.axhline(value, color="0.2", linestyle="--", linewidth=0.9, label=label)
    axes.set(xlim=(0, trials[-1]), ylim=(low, high))
    axes.set(xlabel=capitalised(facts.words.trial.many), ylabel=capitalised(facts.words.rate))
    axes.locator_params(axis="x", integer=True)
    plots.percent_axis(axes.yaxis)


def difference_marks(facts: Facts) -> list[Mark]:
    margin = facts.keys.margin
    return [Mark(0, say("No difference")), *([Mark(100 * margin, say("Margin"))] if margin else [])]


def difference(facts: Facts, axes: "Axes") -> None:
    comparison, interval = facts.study.comparison, facts["difference.eti"]
    mean, sd = comparison.mean_difference(), max(comparison.sd_difference(), 1e-12)
    margin, marks = (interval[1] - interval[0]) / 3, difference_marks(facts)
    low, high = min(interval[0] - margin, mean - 3.3 * sd), max(interval[1] + margin, mean + 3.3 * sd)
    edges = np.linspace(max(low, -1), min(high, 1), 62)
    for mark in [value / 100 for value, _ in marks if low - 5 * sd < value / 100 < high + 5 * sd]:
        low, high = min(low, mark - sd / 2), max(high, mark + sd / 2)
    below = comparison.tails("difference", upper=False)
    heights = np.maximum(np.diff([below(edge) for edge in edges]), 0)
    plots.densities(
        axes,
        [Density("", 50 * (edges[:-1] + edges[1:]), heights)],
        say(
            "{name} less {other}, in percentage points",
            name=capitalised(facts.words.name),
            other=facts.words.control,
        ),
        shaded=Span(100 * interval[0], 100 * interval[1], interval_label(facts)),
        marks=marks,
        view=(100 * max(low, -1), 100 * min(high, 1)),
    )


def forest(
    facts: Facts,
    name: str,
    caption: Text,
    names: Sequence[str],
    rates: Array,
    keep: Collection[str] = (),
    leading: bool = False,
) -> Figure:
    """`rates` has a row of estimates and one for each end of their intervals. They are drawn in order."""
    order = np.argsort(-rates[0], kind="stable")
    reach = max(np.ptp(rates), 1e-12)
    marks = [
        mark for mark in rate_marks(facts) if rates.min() - 2 * reach < mark.value < rates.max() + 2 * reach
    ]

    def draw(axes: "Axes") -> None:
        series, label = [Estimates("", *rates[:, order])], capitalised(facts.words.rate)
        plots.intervals(
            axes, [names[row] for row in order], series, label, marks=marks, keep=keep, percent=True
        )

    alt = Text(
        "Estimates with intervals, from {low:percent} to {high:percent}.",
        low=rates[0].min(),
        high=rates[0].max(),
    )
    caption = sentences(caption, plots.intervals_note(len(names)))
    return Figure(name, caption, alt, draw, plots.intervals_height(len(names)), leading=leading)
