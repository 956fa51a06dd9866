"""Drawings of the data, of one belief and of a line."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import NormalDist
from typing import TYPE_CHECKING, Any

import numpy as np

from bayesreport import say
from bayesreport.kit.plots import GREY, Density, Mark, Span, densities
from bayesreport.kit.wording import capitalised
from bayesreport_normal_missing_data.beliefs import curve
from bayesreport_normal_missing_data.maths.linear import Floats
from bayesreport_normal_missing_data.maths.marginals import Marginal
from bayesreport_normal_missing_data.maths.patterns import Patterns
from bayesreport_normal_missing_data.maths.residuals import Fit
from bayesreport_normal_missing_data.report.wording import RELATIVE, Wording
from bayesreport_normal_missing_data.study import Study
from bayesreport_normal_missing_data.subjects import Subject
from bayesreport_normal_missing_data.values import exponential

if TYPE_CHECKING:
    from matplotlib.axes import Axes

PATTERNS_SHOWN, SHAPES_SHOWN, _POINTS_SHOWN = 8, 3, 300
_VARIABLES_NAMED = 12
"""Beyond this, the figure of the gaps numbers its columns."""


def natural(subject: Subject, numbers: Any) -> Floats:
    return np.array(exponential(numbers) if subject.logged else numbers)


def thresholds(study: Study) -> list[Mark]:
    """Those of the claims about the main subject."""
    own = [aim for aim in study.aims if aim.place.subject.estimand.key == study.main.estimand.key]
    return [Mark(float(natural(study.main, aim.threshold)), say("Limit of the rule")) for aim in own]


def gaps(names: Sequence[str], patterns: Patterns, axes: "Axes") -> None:
    kinds, counts = patterns.kinds
    shown = np.argsort(-counts, kind="stable")[:PATTERNS_SHOWN]
    for label, observed, colour in ((say("Measured"), True, "C0"), (say("Missing"), False, "0.88")):
        rows, columns = np.nonzero(kinds[shown] == observed)
        # One outline for all the cells, which the gaps in it keep apart.
        x = columns[:, None] + np.array([-0.47, 0.47, np.nan])
        y = np.repeat(rows, 3)
        axes.fill_between(x.ravel(), y - 0.42, y + 0.42, color=colour, linewidth=0, label=label)
    if len(names) <= _VARIABLES_NAMED:
        axes.set_xticks(range(len(names)), names)
    else:
        numbers = [1, *range(5, len(names) + 1, 5)]
        axes.set_xticks([number - 1 for number in numbers], map(str, numbers))
        axes.set_xlabel(say("Variable, in the order of the spec"))
    axes.set_yticks(range(len(shown)), [say("{count:count}", count=count) for count in counts[shown]])
    axes.set(xlim=(-0.5, len(names) - 0.5), ylim=(len(shown) - 0.5, -0.5), ylabel=say("Rows"))
    axes.spines[:].set_visible(False)


def belief(study: Study, compared: bool, axes: "Axes") -> None:
    words, main = Wording(study), study.main
    own = study.belief(main)

    def drawn(label: str, marginal: Marginal, shift: float, behind: bool = False) -> Density:
        points = curve(marginal, shift)
        return Density(label, natural(main, points.x), points.y, behind)

    curves = [
        drawn(
            say("All the data") if compared else say("Posterior") if study.patterns else say("Prior"),
            own.marginal,
            own.shift,
        )
    ]
    if compared and (alone := study.complete_case_belief(main)):
        curves.append(drawn(say("Complete rows alone"), alone.marginal, 0))
    if study.prior_belief and study.patterns and main.kind != "slope":
        curves.append(drawn(say("Prior"), study.prior_belief.marginal(main.estimand), own.shift, behind=True))
    view = None
    if own.sd is None:  # Very heavy tails would leave the peak a spike.
        low, high = natural(main, np.array(own.marginal.interval(max(own.level, 0.96))) + own.shift)
        view = low, high
    marks = thresholds(study) or [Mark(float(main.logged))] * (main.kind in RELATIVE)
    label = words.with_unit(capitalised(words.label(main)), words.unit(main))
    is_wide = main.logged and np.ptp(own.eti) > 1
    densities(
        axes, curves, label, shaded=Span(*natural(main, own.eti)), marks=marks, view=view, log=bool(is_wide)
    )


def line(study: Study, axes: "Axes") -> None:
    assert study.sample and study.keys.regression
    words, names = Wording(study), (study.keys.predictors[0], study.keys.regression.outcome)
    pairs = study.sample.values[:, study.keys.positions(names)]
    x = np.linspace(np.nanmin(pairs[:, 0]), np.nanmax(pairs[:, 0]), 15)
    pairs = pairs[~np.isnan(pairs).any(axis=1)]
    axes.plot(
        *pairs[:: len(pairs) // _POINTS_SHOWN + 1].T,
        color=GREY,
        marker="o",
        markersize=3,
        fillstyle="none",
        linestyle="",
    )
    start = study.subjects.intercept()
    beliefs = [study.belief(replace(start, estimand=replace(start.estimand, at=(at,)))) for at in x]
    middle, low, high = np.array([[each.median, *each.eti] for each in beliefs]).T
    axes.fill_between(x, low, high, color="C0", alpha=0.2, linewidth=0)
    axes.plot(x, middle, color="C0", linestyle="-")
    axes.set(xlabel=words.heading(names[0], natural=False), ylabel=words.heading(names[1], natural=False))


def normality(names: Sequence[str], fits: Sequence[Fit], axes: "Axes") -> None:
    normal, reach = NormalDist(), 0.0
    for place, (fit, marker) in enumerate(zip(fits, "os^", strict=False)):
        values = np.sort(fit.residuals)
        count = len(values)
        widest = normal.inv_cdf(1 - 0.5 / count)
        # Ranks that are evenly spread along the axis, so that the tails are not thinned out.
        ranks = np.unique([int(normal.cdf(z) * count) for z in np.linspace(-widest, widest, 45)])
        expected = [normal.inv_cdf((rank + 0.5) / count) for rank in ranks]
        style: dict[str, Any] = {"marker": marker, "markersize": 3, "fillstyle": "none", "linestyle": ""}
        axes.plot(
            expected,
            values[ranks] / values.std(),
            color=f"C{place}",
            label=f" {names[fit.variable]}",
            **style,
        )
        reach = max(reach, widest)
    axes.plot([-reach, reach], [-reach, reach], color=GREY, linestyle="-", linewidth=0.8, zorder=1)
    axes.set(xlabel=say("Normal quantile"), ylabel=say("Residual, in SDs"))
