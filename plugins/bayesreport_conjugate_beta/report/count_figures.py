"""Drawings of the distribution of a count: bars for a few counts, and a filled curve for many."""

from typing import TYPE_CHECKING

import numpy as np

from bayesreport import Draw, Text, say
from bayesreport.kit.numerics import Array, log_binomial
from bayesreport.kit.plots import percent_axis
from bayesreport.kit.wording import capitalised
from bayesreport_conjugate_beta.maths.counts import Predictive
from bayesreport_conjugate_beta.report import curves
from bayesreport_conjugate_beta.words import Words

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_BARS = 60


def whole_numbers(low: float, high: float, most: int = 241) -> Array:
    return np.unique(np.linspace(np.floor(low), np.ceil(high), most).round())


def count_axis(axes: "Axes", label: str, ticks: int = 11) -> None:
    axes.set_xlabel(label)
    digits = len(f"{axes.get_xlim()[1]:,.0f}")
    axes.locator_params(
        axis="x",
        integer=True,
        nbins=min(ticks, max(5 * ticks // (digits + 1), 2)),
        steps=[1, 2, 5, 10],
        min_n_ticks=1,
    )


def _likely(count: Predictive) -> tuple[float, float]:
    """A range that holds nearly all the mass: that of the rate, widened by sampling."""
    n = count.trials
    if n <= 20:
        return 0, n
    low, high = curves.window(count.belief)
    below, above = (2.5 * (n * rate * (1 - rate)) ** 0.5 + 1 for rate in (low, high))
    return max(n * low - below, 0), min(n * high + above, n)


def _draw_counts(axes: "Axes", words: Words, count: Predictive, counts: Array, label: str) -> float:
    # A narrow component would slip between evenly spaced counts.
    close, _ = curves.points(count.belief, (counts[0] / count.trials, counts[-1] / count.trials))
    counts = np.union1d(counts, np.round(count.trials * close))
    chances = count.pmf(counts)
    if len(counts) <= _BARS:
        sides = (counts[:, None] + [-0.4, -0.4, 0.4, 0.4]).ravel()
        x, y = sides, (chances[:, None] * [0, 1, 1, 0]).ravel()
    else:
        x, y = counts, chances
    axes.fill_between(x, y, color="C0", alpha=0.6, linewidth=0, label=label)
    margin = max(0.6, (counts[-1] - counts[0]) / 100)
    axes.set(xlim=(counts[0] - margin, counts[-1] + margin), ylabel=say("Chance"))
    successes, trials = capitalised(words.success.many), words.trial.counted(count.trials)
    count_axis(axes, say("{successes} out of {trials}", successes=successes, trials=trials))
    return float(chances.max())


def _probability_axis(axes: "Axes", top: float) -> None:
    axes.set_ylim(0, 1.08 * top)
    if top < 1e-4:
        axes.set_yticks([])
    else:
        axes.locator_params(axis="y", nbins=4, steps=[1, 2, 5, 10])
        percent_axis(axes.yaxis)


def prediction(
    words: Words, count: Predictive, plug_in: float | None, at_least: int | None, axes: "Axes"
) -> None:
    low, high = _likely(count)
    n, near = count.trials, np.empty(0)
    if plug_in is not None:
        reach = 3.5 * (n * plug_in * (1 - plug_in)) ** 0.5 + 1
        near = whole_numbers(max(n * plug_in - reach, 0), min(n * plug_in + reach, n), 81)
    counts = np.union1d(whole_numbers(min([low, *near[:1]]), max([high, *near[-1:]])), near)
    top = _draw_counts(axes, words, count, counts, say("Prediction"))
    if plug_in is not None:
        chances = np.exp(log_binomial(counts, n - counts, plug_in))
        marker = "o" if len(counts) <= _BARS else ""
        axes.plot(
            counts,
            chances,
            color="C1",
            linestyle="--",
            linewidth=1.1,
            marker=marker,
            markersize=3,
            label=say("Plug-in"),
        )
        top = max(top, min(chances.max(), 4 * top))
    if at_least is not None and counts[0] <= at_least <= counts[-1]:
        axes.axvline(
            at_least - 0.5, color="0.45", linestyle=":", label=say("At least {count:count}", count=at_least)
        )
    _probability_axis(axes, top)


def prior_check(words: Words, count: Predictive, seen: int | None) -> tuple[Draw, Text | None]:
    """The counts that a prior predicts, with the one seen; and a note for the caption."""
    low, high = _likely(count)
    shown = seen is not None and low - 4 * (high - low) <= seen <= high + 4 * (high - low)

    def draw(axes: "Axes") -> None:
        marked = [seen] if shown and seen is not None else []
        counts = whole_numbers(min([low, *marked]), max([high, *marked]))
        _probability_axis(axes, _draw_counts(axes, words, count, counts, say("Predicted by the prior")))
        for mark in marked:
            axes.axvline(mark, color="C1", linestyle="--", label=say("Observed"))

    if seen is None or shown:
        return draw, None
    return draw, Text("The observed count, {seen:count}, lies far outside the plot.", seen=seen)
