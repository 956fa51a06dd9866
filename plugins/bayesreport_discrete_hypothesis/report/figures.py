"""The drawing of each figure."""

from typing import TYPE_CHECKING

import numpy as np

from bayesreport import Value, say
from bayesreport.kit.plots import GREY, percent_axis
from bayesreport_discrete_hypothesis.maths.decision import Lines
from bayesreport_discrete_hypothesis.report.wording import leading
from bayesreport_discrete_hypothesis.study import Study

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_BARS = 12
MOST_ACTIONS = 4

_DASHES = ("-", "--", "-.", ":")
_POINTS = 500


def bars(study: Study, axes: "Axes") -> None:
    order = study.belief.ranking
    places = np.arange(len(order))
    series = [(say("Before the evidence"), study.prior, "0.7"), (say("After"), study.posterior, "C0")]
    series = series[: 2 if study.scores else 1]
    for rank, (label, values, colour) in enumerate(series):
        offset, lengths = (rank - (len(series) - 1) / 2) * 0.38, [values[index] for index in order]
        drawn = axes.barh(places + offset, lengths, 0.38, color=colour, label=label)
        axes.bar_label(drawn, [str(Value(p, "chance")) for p in lengths], padding=3, fontsize="small")
    axes.set_yticks(places, [study.names[index] for index in order])
    greatest = max(*study.prior, *study.posterior)
    axes.set(xlim=(0, 1.12 * greatest), ylim=(len(places) - 0.5, -0.5), xlabel=say("Probability"))
    axes.set_xticks([tick for tick in axes.get_xticks() if tick <= min(1.001, 1.12 * greatest)])
    percent_axis(axes.xaxis)


def profile(study: Study, axes: "Axes") -> None:
    """Many hypotheses, side by side. Past what a page resolves, each step shows the highest of its run."""
    posterior = np.array(study.posterior, float)
    first, last = np.searchsorted(posterior.cumsum(), [1e-4, 1 - 1e-4]).tolist()
    margin = max((last - first) // 4, MOST_BARS // 2)
    start, stop = max(first - margin, 0), min(last + margin + 1, len(posterior))
    edges = np.unique(np.linspace(start, stop, _POINTS + 1).round().astype(int))
    prior, posterior = (
        np.maximum.reduceat(np.array(p[:stop], float), edges[:-1]) for p in (study.prior, study.posterior)
    )
    axes.stairs(
        prior,
        edges - 0.5,
        baseline=None,
        color=GREY,
        linestyle=":",
        label=say("Before the evidence"),
        zorder=3,
    )
    if study.scores:
        axes.stairs(posterior, edges - 0.5, fill=True, color="C0", label=say("After"))
    spacing = -((start - stop) // 7)
    ticks = range(start + (study.belief.ranking[0] - start) % spacing, stop, spacing)
    axes.set_xticks(ticks, [study.names[index] for index in ticks])
    axes.set(
        xlim=(start - 0.5, stop - 0.5), ylim=(0, None), xlabel=say("Hypothesis"), ylabel=say("Probability")
    )
    percent_axis(axes.yaxis)


def path(study: Study, axes: "Axes") -> None:
    count = len(study.scores)
    steps = np.unique(np.linspace(0, count, _POINTS).round().astype(int)).tolist()
    for index, dashes in zip(leading(study), _DASHES, strict=False):
        heights = [study.path[step][index] for step in steps]
        axes.plot(steps, heights, linestyle=dashes, clip_on=False, label=study.names[index])
    axes.set(xlim=(0, count), ylim=(0, None), xlabel=say("Steps of evidence"), ylabel=say("Probability"))
    axes.locator_params(axis="x", integer=True)
    percent_axis(axes.yaxis)


def losses(study: Study, lines: Lines, axes: "Axes") -> None:
    expected, index = study.decision.expected_loss, study.focus
    shown = np.argsort(expected, kind="stable")[:MOST_ACTIONS].tolist()
    for rank, action in enumerate(shown):
        ends = [lines.at_zero[action], lines.at_one[action]]
        axes.plot([0, 1], ends, color=f"C{rank}", linestyle=_DASHES[rank], label=study.actions[action])
    axes.axvline(study.posterior[index], color=GREY, linestyle=":", linewidth=1, label=say("Present belief"))
    axes.plot(study.posterior[index], expected[shown[0]], "o", color="C0", markersize=4, clip_on=False)
    label = say("Probability of “{name}”", name=study.names[index])
    axes.set(xlim=(0, 1), xlabel=label, ylabel=say("Expected loss"))
    percent_axis(axes.xaxis)
