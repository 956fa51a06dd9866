"""Drawings of the groups."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from bayesreport import say
from bayesreport.kit.plots import Estimates, Mark, intervals
from bayesreport.kit.wording import capitalised
from bayesreport_normal_missing_data.key_parts import FileData
from bayesreport_normal_missing_data.maths.linear import Floats, sds
from bayesreport_normal_missing_data.report.figures import natural, thresholds
from bayesreport_normal_missing_data.report.wording import Wording
from bayesreport_normal_missing_data.study import Study
from bayesreport_normal_missing_data.subjects import Subject

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def _points(study: Study, subjects: Sequence[Subject]) -> Floats:
    """The estimates, the lower limits and the upper ones, in the user's units."""
    beliefs = map(study.belief, subjects)
    return natural(subjects[0], np.array([[belief.median, *belief.eti] for belief in beliefs]).T)


def arms(study: Study, axes: "Axes") -> None:
    assert study.patterns
    words, subjects, keys = Wording(study), study.subjects, study.keys
    visits, groups = subjects.outcomes, [*subjects.compared, subjects.baseline]
    points = np.array(
        [_points(study, [subjects.adjusted(group, name) for name in visits]) for group in groups]
    )
    x, step = np.arange(len(visits)), np.ptp(points) / 10
    for rank, (group, (middle, low, high)) in enumerate(zip(groups, points, strict=True)):
        own, colour = x + 0.08 * (rank - (len(groups) - 1) / 2), f"C{rank}"
        axes.plot(
            own,
            middle,
            color=colour,
            linestyle=("-", "--", "-.")[rank % 3],
            marker="osD^vP"[rank],
            markersize=4,
            label=group,
        )
        axes.plot(
            np.repeat(own, 3),
            np.column_stack([low, high, low * np.nan]).ravel(),
            color=colour,
            linestyle="-",
            linewidth=0.8,
        )
        for place, count in enumerate(
            study.patterns.group_seen[subjects.groups.index(group), list(keys.positions(visits))]
        ):
            axes.text(
                place,
                points.min() - step * (1.2 * rank + 1.2),
                say("{count:count}", count=count),
                color=colour,
                ha="center",
                va="center",
            )
    wide = isinstance(keys.data, FileData) and keys.data.wide
    axes.set_xticks(x, visits)
    axes.set(
        xlim=(-0.5, len(visits) - 0.5),
        ylim=(points.min() - step * (1.2 * len(groups) + 0.9), points.max() + step / 2),
        xlabel=wide.names if wide else "",
        ylabel=words.with_unit(wide.values if wide else say("Mean"), keys.units.get(visits[0])),
    )


def forest(study: Study, shown: Sequence[Subject], axes: "Axes") -> None:
    words, main = Wording(study), study.main
    marks, label = thresholds(study), words.heading(main.name)
    if main.kind == "difference":
        marks = marks or [Mark(float(main.logged))]
        label = say(
            "Ratio to {baseline}" if main.logged else "Difference from {baseline}",
            baseline=study.subjects.baseline,
        )
        label = words.with_unit(label, words.unit(main))
    names, series = [subject.group for subject in shown], [Estimates("", *_points(study, shown))]
    intervals(axes, names, series, capitalised(label), marks=marks, keep=[main.group], log=main.logged)


def tipping_map(study: Study, axes: "Axes") -> None:
    """A shift moves the difference by itself times the share missing, so the borders are straight lines."""
    assert study.patterns
    words, main, subjects = Wording(study), study.main, study.subjects
    index, pair = (
        study.names.index(main.name),
        [subjects.groups.index(name) for name in (subjects.baseline, main.group)],
    )
    pull, stated = study.patterns.share_missing[pair, index] * [-1, 1], study.gap_shifts[pair, index]
    belief, aim = study.belief(main), next(iter(study.aims), None)
    aim = aim if aim and aim.place.subject is main else None
    ends = np.array(belief.marginal.interval(aim.level if aim else belief.level)) + belief.shift
    gaps = (aim.threshold if aim else 0) - ends
    regions = [(gaps[0], 1, say("Shown to be higher")), (gaps[1], -1, say("Shown to be lower"))]
    if aim:
        regions = [(*regions[not aim.above][:2], say("The claim holds"))]
    nearest, sd = min(abs(gap) for gap, *_ in regions) / np.abs(pull).sum(), sds(study.covariance)[index]
    reach = np.clip(1.5 * nearest, 2 * sd, 5 * sd) + np.abs(stated).max()
    normal = pull / np.hypot(*pull)
    along = np.array([-normal[1], normal[0]]) * 9 * reach
    for rank, (gap, side, label) in enumerate(regions):
        border = stated + normal * np.clip(gap / np.hypot(*pull), -4 * reach, 4 * reach)
        corners = (
            border + np.array([-along, along, along, -along]) + np.outer([0, 0, 9, 9], side * reach * normal)
        )
        axes.fill(*corners.T, color=f"C{rank}", alpha=0.25, linewidth=0, label=label)
        axes.plot(*corners[:2].T, color=f"C{rank}", linestyle=("-", "--")[rank], linewidth=1)
    axes.plot(*stated, color="0.2", marker="o", linestyle="", label=say("As stated"))
    unit = None if main.logged else words.unit(main)
    x, y = (
        words.with_unit(say("Shift in {group}", group=name), unit) for name in (subjects.baseline, main.group)
    )
    axes.set(xlim=(-reach, reach), ylim=(-reach, reach), xlabel=x, ylabel=y)
