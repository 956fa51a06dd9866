"""Drawings of the two plans."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from bayesreport import Value, say
from bayesreport.kit.plots import GREY, percent_axis
from bayesreport_normal_missing_data.maths import allocation
from bayesreport_normal_missing_data.maths.linear import Floats
from bayesreport_normal_missing_data.plans import AllocationPlan, RecoveryPlan

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def recovery(plan: RecoveryPlan, axes: "Axes") -> None:
    answer, planned = plan.answer, plan.planned
    break_even = float(answer.a0) - planned
    reach = max(3 * break_even, 3) if answer.feasible else 5 * planned
    extra = reach * np.linspace(0, 1, 150) ** 2
    precision = answer.relative_precision(planned + extra)
    axes.plot(extra, precision, color="C0", label=say("Precision"))
    axes.axhline(1, color=GREY, linestyle=":", label=say("Planned"))
    low, high = min(precision[0], 1), max(precision[-1], 1)
    if answer.limit - high <= 2 * (high - low):  # Further off, it would flatten the curve.
        label = say("With endless readings: {limit}", limit=Value(answer.limit, "percent", 0.01))
        axes.axhline(answer.limit, color="C1", linestyle="--", label=label)
    if answer.feasible:
        axes.plot(break_even, 1, color="C0", marker="o", linestyle="", label=say("Break-even"))
    axes.set(xlim=(0, reach), xlabel=say("Extra readings"), ylabel=say("Share of the planned"))
    percent_axis(axes.yaxis)


def frontier(plan: AllocationPlan, axes: "Axes") -> None:
    best = plan.best
    top = max(2.5 * best.cost, min(1.15 * plan.complete_only.cost, 8 * best.cost))
    budgets = np.geomspace(max(best.cost / 3, plan.prices.complete), top, 60)
    score: Callable[..., Floats] = np.max if plan.keys.sd else np.mean
    mixed, alone = allocation.frontier(plan.design, plan.prices, budgets, score)
    axes.plot(budgets, np.sqrt(mixed), color="C0", label=say("Best mix"))
    axes.plot(budgets, np.sqrt(alone), color="C1", linestyle="--", label=say("Complete rows alone"))
    axes.plot(
        best.cost,
        np.sqrt(score(best.variances)),
        color="C0",
        marker="o",
        linestyle="",
        label=say("This plan"),
    )
    if plan.keys.sd:
        axes.axhline(plan.keys.sd, color="0.45", linestyle=":", label=say("Wanted"))
    several = say("Largest standard error" if plan.keys.sd else "Root mean variance")
    axes.set(xlabel=say("Cost"), ylabel=say("Standard error") if len(plan.targets) == 1 else several)
