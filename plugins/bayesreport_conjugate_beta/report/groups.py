"""Each group on its own: a table and a forest plot."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from bayesreport import Block, Column, Figure, Heading, Table, Text, Value, sentences
from bayesreport.kit.numerics import Array
from bayesreport_conjugate_beta.observations import Groups
from bayesreport_conjugate_beta.report.facts import Facts, stated
from bayesreport_conjugate_beta.report.figures import rate_axis

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_NAMED = 30
_DRAWN = 150


def groups(facts: Facts, observed: Groups) -> Iterator[Block]:
    test, count = facts.keys.test, len(observed.names)
    columns = [
        Column(observed.column, "text"),
        Column("Successes", "count"),
        Column("Trials", "count"),
        Column("Posterior mean", "rate"),
        Column(f"{facts.level} interval", "rate"),
    ]
    side = "prob_below" if test and test.alternative == "less" else "prob_above"
    if test:
        columns.append(
            Column(f"P(θ {'≤' if side == 'prob_below' else '>'} {stated(test.value)})", "probability")
        )
    rows, points = [], []
    for name, won, lost in zip(
        observed.names, observed.successes.tolist(), observed.failures.tolist(), strict=True
    ):
        mean, sd, eti = (facts.get("groups", name, "posterior", key) for key in ("mean", "sd", "eti"))
        row = [name, won, won + lost, Value(mean, "rate", sd), Value(eti, "rate", sd)]
        rows.append([*row, facts.get("groups", name, "test", side)] if test else row)
        points.append([mean, *eti])
    yield Heading("Groups")
    yield Text(
        "The result above takes all rows to share one rate. In @tbl-groups and @fig-groups each label of "
        "{column} has a rate of its own, from the same prior and its own rows alone. Where the groups differ "
        "by more than their intervals allow, the common rate's interval is too narrow.",
        column=f"“{observed.column}”",
    )
    yield Table("groups", "The rate in each group.", columns, rows)
    yield Figure(
        "groups",
        sentences(
            Text("The posterior mean and {level} interval of each group.", level=facts.level),
            Text("The {count:count} groups are in order of their means.", count=count)
            if count > _NAMED
            else None,
            Text("{drawn} of them, evenly spaced, are drawn.", drawn=_DRAWN) if count > _DRAWN else None,
        ),
        Text(
            "A forest plot of the groups' rates about the common mean of {mean}.",
            mean=facts.rate("posterior", "mean"),
        ),
        partial(_forest, observed.names, np.array(points), facts["posterior.mean"], facts.level),
        height=3.2 if count > _NAMED else max(1.4, 0.8 + 0.17 * count),
    )


def _forest(names: list[str], points: Array, common: float, level: str, axes: "Axes") -> None:
    places = np.arange(len(names))
    if len(names) > _NAMED:
        places = np.unique(np.linspace(0, len(names) - 1, _DRAWN).round().astype(np.intp))
        points = points[np.argsort(points[:, 0])][places]
        places = places + 1
        axes.set_ylabel("Rank of the group")
    else:
        axes.set_yticks(places, [name if len(name) <= 28 else f"{name[:27]}…" for name in names])
        axes.tick_params(axis="y", length=0)
    mean, low, high = points.T
    thin = len(names) > _NAMED
    axes.hlines(places, low, high, color="C0", linewidth=0.5 if thin else 1.3, label=f"{level} interval")
    axes.plot(mean, places, "o", color="C0", markersize=1.5 if thin else 4, label="Posterior mean")
    axes.axvline(common, color="0.45", linestyle=":", label="Common rate")
    margin = max(0.6, len(names) / 60)
    axes.set_ylim(places[-1] + margin, places[0] - margin)
    left, right = min(points.min(), common), max(points.max(), common)
    rate_axis(axes, (max(left - (right - left) / 30, 0), min(right + (right - left) / 30, 1)))
