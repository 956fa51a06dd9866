"""Drawings of a design: its boundaries with the path so far, its error rates and its power."""

from functools import partial
from typing import TYPE_CHECKING, Literal

import numpy as np
from scipy import special

from bayesreport import Draw, Figure, Text, say, sentences
from bayesreport.kit.numerics import Array
from bayesreport.kit.plots import GREY, percent_axis
from bayesreport.kit.wording import capitalised
from bayesreport_conjugate_beta.design.maths import errors
from bayesreport_conjugate_beta.design.maths.hits import Counts
from bayesreport_conjugate_beta.design.maths.one_arm import RateRule
from bayesreport_conjugate_beta.design.report.plan import expected_null, hoped_for
from bayesreport_conjugate_beta.design.trial import Trial
from bayesreport_conjugate_beta.design.values import in_successes
from bayesreport_conjugate_beta.design_keys import pair

if TYPE_CHECKING:
    from matplotlib.axes import Axes


_MARKED = 60
"""Up to so many points of a line get a marker each."""


def characteristics(trial: Trial) -> Figure:
    design, rule = trial.design, trial.planning.rule
    panels: list[Draw] = [partial(_power, trial)]
    if design.has_two_arms:
        panels.append(partial(_false_positives, trial))
        caption = Text(
            "The chance of success when the true rate for {control} is {rate:percent}, and that of a false "
            "success at each true rate for {control}.",
            control=trial.phrases.words.control,
            rate=pair(expected_null(trial))[1],
        )
    else:
        caption = Text(
            "The chance of accepting at each true {rate}."
            if design.acceptance
            else "The chance of success at each true {rate}.",
            rate=trial.phrases.words.rate,
        )
    stable, target = trial.planning.found.stable, trial.planning.target
    if isinstance(rule, RateRule) and target and design.probability and stable and stable > trial.trials:
        panels.append(partial(_saw_tooth, trial, rule, stable))
        truth = trial.phrases.truth(design.hoped or 0)
        caption = sentences(caption, Text("Beside it, that of other sizes at {truth}.", truth=truth))
    alt = Text("The power curve of a study of {size}.", size=trial.phrases.size(trial.plan.size))
    leading = not trial.has_data and (design.has_two_arms or not design.looks)
    return Figure("design", caption, alt, panels, height=2.1, leading=leading)


def _steep_part(trial: Trial, null: float, marked: list[float]) -> tuple[float, float]:
    """The true rates over which the chance of success climbs, with the marked ones."""
    plan = trial.plan
    control_hits = round(plan.size.control * abs(pair(expected_null(trial))[1] - (not trial.upper)))
    hits = min(int(plan.needed[control_hits]), plan.size.arm)
    edge = hits if trial.upper else plan.size.arm - hits
    worth = min(plan.size.arm, plan.size.control or plan.size.arm) / (2 if plan.size.control else 1)
    a, b = (share * worth / plan.size.arm + 1 for share in (edge, plan.size.arm - edge))
    ends = [*special.betaincinv(a, b, [0.002, 0.998]), null, *marked]
    margin = (max(ends) - min(ends)) / 25
    return max(min(ends) - margin, 0), min(max(ends) + margin, 1)


def _power(trial: Trial, axes: "Axes") -> None:
    (null, control), hoped, words = pair(expected_null(trial)), hoped_for(trial), trial.phrases.words
    marks = [(null, say("At the threshold"), "s", "C1")]
    if hoped is not None and pair(hoped)[1] == control:
        marks.append((pair(hoped)[0], say("As hoped"), "o", "C2"))
    marked = [mark[0] for mark in marks]
    view = _steep_part(trial, null, marked)
    rates = np.append(marked, np.linspace(*view, 101))
    chances = trial.plan.success(rates, np.full(len(rates), control))
    axes.plot(rates[len(marks) :], chances[len(marks) :], color="C0")
    for (rate, label, marker, colour), chance in zip(marks, chances, strict=False):
        axes.plot([rate], [chance], marker, color=colour, markersize=5, label=label, clip_on=False)
    axes.set(xlim=view, ylim=(-0.03, 1.03), xlabel=capitalised(words.own_rate), ylabel=trial.phrases.chance)
    _percent_axes(axes)


def _percent_axes(axes: "Axes") -> None:
    axes.locator_params(nbins=5, steps=[1, 2, 5, 10])
    percent_axis(axes.xaxis)
    percent_axis(axes.yaxis)


def _false_positives(trial: Trial, axes: "Axes") -> None:
    design, plan, words, peak = trial.design, trial.plan, trial.phrases.words, trial.planning.false_positive
    view = errors.feasible(design.threshold)
    rates = errors.grid(plan, view)
    rates = np.union1d(rates[:: len(rates) // 200 + 1], [peak.control_rate, *view])
    chances = errors.curve(plan, design.threshold, rates)
    axes.plot(rates, chances, color="C1")
    axes.plot(
        [peak.control_rate],
        [peak.chance],
        "^",
        color="C3",
        label=say("Highest in range" if design.control_range else "Highest"),
        clip_on=False,
    )
    if design.control_range:
        axes.axvspan(
            *trial.planning.control_range, color=GREY, alpha=0.15, linewidth=0, label=say("Range judged")
        )
    if design.false_positive_limit:
        axes.axhline(design.false_positive_limit, color=GREY, linestyle=":", label=say("Limit"))
    top = 1.1 * max(chances.max(), design.false_positive_limit or 0) or 1
    label = capitalised(words.rate_for(words.control))
    axes.set(xlim=view, ylim=(0, min(top, 1.03)), xlabel=label, ylabel=say("Chance of a false success"))
    _percent_axes(axes)


def _count_axes(axes: "Axes", *names: Literal["x", "y"]) -> None:
    for name in names:
        axes.locator_params(
            axis=name, integer=True, nbins=4 if axes.get_xlim()[1] > 9999 else 7, steps=[1, 2, 5, 10]
        )


def _saw_tooth(trial: Trial, rule: RateRule, stable: int, axes: "Axes") -> None:
    first, tooth = trial.trials, 1 / min(rule.threshold, 1 - rule.threshold)
    last = min(stable, first + 12 * tooth)
    sizes = np.linspace(max(first - 2 * tooth, 1), last + 2 * tooth, 300).round().astype(np.int64)
    sizes = np.union1d(sizes, [first])
    hits = rule.hits_needed(sizes, trial.plan.probability)
    power = rule.chance_of_hits(hits, sizes, pair(trial.design.hoped or 0)[0])
    axes.plot(sizes, power, color="C0", linewidth=1, marker="." if len(sizes) <= _MARKED else "")
    axes.axhline(trial.planning.target or 0, color=GREY, linestyle=":", label=say("Target"))
    axes.plot([first], power[sizes == first], "o", color="C2", markersize=5)
    axes.set(xlabel=capitalised(trial.phrases.words.trial.many), ylabel=trial.phrases.chance)
    axes.locator_params(axis="y", nbins=5, steps=[1, 2, 5, 10])
    percent_axis(axes.yaxis)
    _count_axes(axes, "x")


def boundaries(trial: Trial) -> Figure:
    words, course = trial.phrases.words, trial.course
    if trial.design.has_two_arms:
        size = course.look or course.next_analysis
        caption = Text("The boundaries at {size}, and the data so far.", size=trial.phrases.size(size))
        draw = partial(_two_arm_boundaries, trial, size)
    else:
        caption = Text(
            "The study ends when its count of {successes} at a look is on or beyond a mark.",
            successes=words.success.many,
        )
        draw = partial(_one_arm_boundaries, trial)
    alt = Text("Boundaries for success and for futility, between which the study continues.")
    return Figure("boundaries", caption, alt, draw, height=2.3, leading=True)


def _draw_boundary(axes: "Axes", x: Array, counts: list[int | None], is_success: bool, upper: bool) -> None:
    if any(count is not None for count in counts):
        axes.plot(
            x,
            np.array(counts, float),
            marker=("^" if is_success == upper else "v") if len(x) <= _MARKED else "",
            linestyle="" if len(x) <= _MARKED else "-" if is_success else "--",
            color="C2" if is_success else "C1",
            markersize=5,
            label=say("Success" if is_success else "Futility"),
        )


def _one_arm_boundaries(trial: Trial, axes: "Axes") -> None:
    stages, data, words = trial.plan.stages, trial.arms[0].data, trial.phrases.words
    trials = np.array([stage.size.arm for stage in stages])
    for is_success in (True, False):
        counts = [
            in_successes(stage.success if is_success else stage.failure, stage.size, trial.upper)[0]
            for stage in stages
        ]
        if is_success and not trial.plan.early_success:
            _draw_boundary(axes, trials[-1:], counts[-1:], is_success, trial.upper)
        else:
            _draw_boundary(axes, trials, counts, is_success, trial.upper)
    if trial.course.orders[0] is not None and data.order is not None:
        axes.step(np.arange(data.trials + 1), np.append(0, np.cumsum(data.order)), where="post", color="C0")
    if data.trials:
        axes.plot([data.trials], [data.successes], "o", color="C0", label=say("So far"), clip_on=False)
    axes.set(
        xlim=(0, 1.03 * trials[-1]),
        xlabel=capitalised(words.trial.many),
        ylabel=capitalised(words.success.many),
    )
    axes.update_datalim([(0, 0)])
    axes.autoscale(axis="y")
    _count_axes(axes, "x", "y")


def _two_arm_boundaries(trial: Trial, size: Counts, axes: "Axes") -> None:
    stage, words = next(stage for stage in trial.plan.stages if stage.size == size), trial.phrases.words
    for is_success, hits in ((True, stage.success), (False, stage.failure)):
        counts = in_successes(hits, size, trial.upper)
        _draw_boundary(axes, np.arange(size.control + 1), counts, is_success, trial.upper)
    own, control = (arm.data.successes for arm in trial.arms)
    axes.plot([control], [own], "o", color="C0", label=say("So far"))
    for setter, name in ((axes.set_xlabel, words.control), (axes.set_ylabel, words.name)):
        setter(capitalised(say("{successes} for {name}", successes=words.success.many, name=name)))
    _count_axes(axes, "x", "y")
