"""Drawings of a design: its boundary, its power curve and the saw-tooth of power against size."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from bayesreport import Draw
from bayesreport.kit.numerics import Array
from bayesreport_conjugate_beta.design.maths.one_arm import Plan, Rule
from bayesreport_conjugate_beta.maths.mixture import Mixture
from bayesreport_conjugate_beta.report import curves
from bayesreport_conjugate_beta.report.count_figures import count_axis, whole_numbers
from bayesreport_conjugate_beta.report.facts import stated
from bayesreport_conjugate_beta.report.figures import rate_axis

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_UNIT = (-0.03, 1.03)


def _edge(plan: Plan) -> int:
    """The count of successes at the boundary, or the best count if none succeeds."""
    if plan.critical_successes is None:
        return plan.trials if plan.rule.upper else 0
    return plan.critical_successes


def boundary(plan: Plan, axes: "Axes") -> None:
    rule, n, edge = plan.rule, plan.trials, _edge(plan)
    reach = 4.5 * (edge * (n - edge) / n) ** 0.5 + 4
    counts = np.union1d(whole_numbers(max(edge - reach, 0), min(edge + reach, n), 61), [edge])
    shown = rule.prior.updated(counts, n - counts).tail(rule.threshold, rule.upper)
    met = rule.is_met(counts, n - counts)
    for chosen, label, face in ((~met, "Goal missed", "white"), (met, "Goal met", "C0")):
        if chosen.any():
            axes.plot(
                counts[chosen],
                shown[chosen],
                "o",
                color="C0",
                markerfacecolor=face,
                markersize=3.5,
                markeredgewidth=0.8,
                label=label,
            )
    axes.axhline(rule.probability, color="0.45", linestyle=":", linewidth=1)
    axes.set(ylim=_UNIT, ylabel=f"P(θ {'>' if rule.upper else '<'} {stated(rule.threshold)} | data)")
    count_axis(axes, f"Successes out of {n:,}", ticks=6)


def power_curve(plan: Plan, rates: list[float], axes: "Axes") -> None:
    edge = _edge(plan)
    steep = curves.window(Mixture.beta(edge + 1.0, plan.trials - edge + 1.0))
    near = [
        rate for rate in rates if curves.width(curves.spanning(steep, (rate, rate))) < 6 * curves.width(steep)
    ]
    view = curves.spanning(steep, *((rate, rate) for rate in near))
    grid = np.linspace(*view, 161)
    axes.plot(grid, [plan.success_probability(rate) for rate in grid], color="C0", label="Power")
    if near:
        chances = [plan.success_probability(rate) for rate in near[:100]]
        axes.plot(near[:100], chances, "s", color="C1", label="Rates in the table", clip_on=False)
    axes.set(ylim=_UNIT, ylabel="Probability of success")
    rate_axis(axes, view, "True rate, θ", ticks=5)


def saw_tooth(rule: Rule, rate: float, target: float, first: int, stable: int | None) -> list[Draw]:
    """One panel from the first size to the stable one or, if many teeth lie between, one round each."""
    tooth = 1 / min(rule.threshold, 1 - rule.threshold)
    marks = [(first, "First size that suffices", "o", "C1")]
    if stable and stable > first:
        marks.append((stable, "Size from which all do", "s", "C2"))

    def power(sizes: Array) -> Array:
        return rule.chance_of_hits(rule.hits_needed(sizes), sizes, rate)

    def draw(low: int, high: int, ticks: int, axes: "Axes") -> None:
        sizes = whole_numbers(max(low - 4 * tooth, 1), high + 4 * tooth, 400)
        sizes = np.union1d(sizes, [low, high]).astype(np.int64)
        axes.plot(
            sizes, power(sizes), color="C0", linewidth=1, marker="." if len(sizes) < 90 else "", label="Power"
        )
        axes.axhline(target, color="0.45", linestyle=":", label="Target")
        for size, label, marker, colour in marks:
            if low <= size <= high:
                axes.plot([size], power(np.array([size])), marker, color=colour, markersize=5, label=label)
        axes.set_ylabel("Probability of success")
        axes.ticklabel_format(axis="y", useOffset=False)
        count_axis(axes, "Trials", ticks)

    if marks[-1][0] - first < 40 * tooth:
        return [partial(draw, first, marks[-1][0], 10)]
    return [partial(draw, size, size, 5) for size, *_ in marks]
