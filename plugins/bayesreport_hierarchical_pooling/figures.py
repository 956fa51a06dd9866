"""The forest plot, the funnel, and the spread."""

from collections.abc import Collection
from typing import TYPE_CHECKING, Any

import numpy as np

from bayesreport import Figure, Text, look_up, say, sentences
from bayesreport.kit import plots
from bayesreport.kit.wording import capitalised
from bayesreport_hierarchical_pooling.values import Values
from bayesreport_hierarchical_pooling.words import Wording

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_POINTS = 1500


def axis_label(words: Wording) -> str:
    return capitalised(words.scale.with_unit(words.outcome.many) if words.is_count else words.rate)


def _ends(summaries: list[Values]) -> Any:
    return np.array([[each["median"], *each["eti"]] for each in summaries]).T


def forest(words: Wording, values: Values, ranked: dict[str, Values], keep: Collection[str]) -> Figure:
    study, scale = words.study, words.scale.factor
    typical, new = (_ends([look_up(values, path)])[:, 0] * scale for path in ("typical", "new_group"))
    names, ends = list(ranked), _ends(list(ranked.values())) * scale
    positions = {name: at for at, name in enumerate(study.groups.names)}
    raw = study.kind.take([positions[name] for name in names]).raw() * scale
    log = words.is_count and 30 * ends[0].min() < max(ends[2].max(), new[2]) and bool(raw.all())

    def draw(axes: "Axes") -> None:
        series = [plots.Estimates(say("Pooled"), *ends), plots.Estimates(say("On its own"), raw)]
        marks = words.scale.marks(words.threshold)
        plots.intervals(
            axes, names, series, axis_label(words), marks=marks, keep=keep, percent=words.is_share, log=log
        )
        axes.axvspan(*typical[1:], color=plots.GREY, alpha=0.15, linewidth=0, label=say("Typical"))
        # A new group gets a row of its own, below the others.
        bottom, top = axes.get_ylim()
        gap = max(1.0, len(names) / 14)
        row = len(names) - 1 + 1.3 * gap
        axes.plot(new[1:], [row, row], color="0.1", linestyle="-", linewidth=2, solid_capstyle="butt")
        axes.plot(new[0], row, color="0.1", marker="D", markersize=5)
        labels = [label.get_text() for label in axes.get_yticklabels()]
        axes.set_yticks([*axes.get_yticks(), row], [*labels, say("A new {group}", group=words.group.one)])
        axes.set_ylim(max(bottom, row + 0.7 * gap), top)

    caption = Text(
        "Each {group} on its own, and pooled with the others, with {level} intervals.",
        group=words.group.one,
        level=words.level,
    )
    alt = Text("Intervals in order, from “{first}” down to “{last}”.", first=names[0], last=names[-1])
    height = plots.intervals_height(len(names)) + 0.2 + 0.03 * min(len(names), 10)
    return Figure(
        "groups", sentences(caption, plots.intervals_note(len(names))), alt, draw, height, leading=True
    )


def funnel_and_spread(words: Wording, values: Values) -> Figure:
    caption = Text(
        "Left: the {groups} by size. With one common {rate}, about 95% would lie inside the funnel. "
        "Right: the standard deviation between {groups}, on the scale of the prior.",
        groups=words.group.many,
        rate=words.rate,
    )
    alt = Text(
        "A funnel plot, and a density of the spread with its median at {median}.",
        median=look_up(values, "spread.median"),
    )
    return Figure(
        "spread", caption, alt, [lambda axes: _funnel(axes, words), lambda axes: _spread(axes, words, values)]
    )


def _funnel(axes: "Axes", words: Wording) -> None:
    data = words.study.kind.take(words.study.groups.used)
    raw, smallest, largest = data.raw() * words.scale.factor, data.size.min(), data.size.max()
    sizes = np.geomspace(smallest / 1.3, largest * 1.3, 100)
    if data.bend:
        # The limits are set on the scale on which the variance is the same for every rate.
        root = np.sqrt(data.observed.sum() / data.size.sum())
        limits = (np.arcsin(root) if words.is_share else root) + np.array([[-0.98], [0.98]]) / np.sqrt(sizes)
        limits = (np.sin(np.clip(limits, 0, np.pi / 2)) if words.is_share else np.maximum(limits, 0)) ** 2
    else:
        limits = np.average(raw, weights=(smallest / data.size) ** 2) + np.array([[-1.96], [1.96]]) * sizes
    axes.fill_between(sizes, *limits * words.scale.factor, color=plots.GREY, alpha=0.15, linewidth=0)
    # Of many groups, the extremes and an even share of the rest.
    drawn = np.argsort(raw)[np.linspace(0, len(raw) - 1, min(len(raw), _MOST_POINTS)).round().astype(int)]
    axes.plot(
        data.size[drawn],
        raw[drawn],
        "o",
        color="C1",
        fillstyle="none",
        markersize=4 if len(raw) < 100 else 1.5,
    )
    if largest > 30 * smallest:
        axes.set_xscale("log")
    axes.set(
        xlabel=capitalised(words.unit.many) if data.bend else say("Standard error"), ylabel=axis_label(words)
    )
    if words.is_share:
        plots.percent_axis(axes.yaxis)


def _spread(axes: "Axes", words: Wording, values: Values) -> None:
    posterior, scale = words.study.posterior, words.study.prior.scale
    low, high = posterior.spread_quantiles([1e-5, 0.998])
    spreads = np.union1d(np.linspace(0, 1.15 * high, 150), np.linspace(low, high, 150))
    prior = np.sqrt(2 / np.pi) / scale * np.exp(-0.5 * (spreads / scale) ** 2)
    curves = [
        plots.Density(say("After the data"), spreads, posterior.spread_density(spreads)),
        plots.Density(say("Before the data"), spreads, prior, behind=True),
    ]
    shaded = plots.Span(*look_up(values, "spread.eti"))
    plots.densities(axes, curves, say("Spread"), shaded=shaded, view=(0, spreads[-1]))
