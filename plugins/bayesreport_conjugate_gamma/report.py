"""The section of the report, and its entry in the appendix."""

import json
from collections.abc import Iterator
from functools import partial
from pathlib import PurePath

import numpy as np

from bayesreport import (
    Block,
    Column,
    Figure,
    Formula,
    Methods,
    Table,
    Text,
    Topic,
    Value,
    Verbatim,
    look_up,
    say,
    sentences,
)
from bayesreport.kit import plots
from bayesreport.kit.estimates import interval_name
from bayesreport.kit.wording import capitalised, percent
from bayesreport_conjugate_gamma.checks import homogeneity
from bayesreport_conjugate_gamma.findings import findings, observations
from bayesreport_conjugate_gamma.keys import GroupedTable
from bayesreport_conjugate_gamma.study import Values
from bayesreport_conjugate_gamma.words import Wording

_FORMULAS = [
    Formula(
        r"y \sim \mathrm{Poisson}(\lambda t), \quad \lambda \sim \mathrm{Gamma}(a, b), \quad "
        r"\lambda \mid y \sim \mathrm{Gamma}(a + y,\ b + t)",
        "update",
    )
]


def blocks(words: Wording) -> Iterator[Block]:
    study = words.study
    yield from observations(words)
    yield from findings(words, study)
    yield sentences(
        *(arm.account() for arm in study.arms if arm.account),
        Text("@tbl-rates gives the estimates, and @fig-rate shows which rates are plausible."),
    )
    yield _estimates(words)
    yield _densities(words)
    if len(study.arm.names) > 1:
        yield from _groups(words)
    if (check := homogeneity(words)) and not check.passed:
        yield Text(
            "To estimate each part, their average and the next one, "
            "use these lines in place of this analysis:"
        )
        yield Verbatim("```\n{lines}\n```", lines=_pooling_lines(words))
    priors = [
        Text("The prior of the {rate} is Gamma({a}, {b}).", rate=rate, a=arm.prior.shape, b=arm.prior.rate)
        for arm, rate in zip(study.arms, (words.own_rate, words.rate_for(words.names[1])), strict=False)
    ]
    covered: dict[Topic, object] = {
        "posterior": True,
        "prior_check": study.arm.conflict_p() is not None,
        "model_check": check,
    }
    yield Methods(
        Text(
            "The count y over an exposure t is Poisson with the rate λ, whose prior is a gamma (@eq-update)."
        ),
        sentences(*priors),
        Text("Exact: a future count is negative binomial, and a ratio of two rates is a scaled F variable."),
        covers=[topic for topic in covered if covered[topic]],
        formulas=_FORMULAS,
    )


def _pooling_lines(words: Wording) -> str:
    keys = words.study.keys
    tables = [arm.data for arm in (keys, keys.control) if arm and isinstance(arm.data, GroupedTable)]
    data = tables[0].model_dump(exclude_defaults=True) if tables else {"groups": "…"}
    if tables and PurePath(tables[0].file).is_absolute():
        data["file"] = PurePath(tables[0].file).name
    return "\n".join(
        [
            "plugin: hierarchical-pooling",
            "prior: {centre: {mean: 0, sd: 10}, spread: {half_normal: 1}}",
            "data:",
            *(f"  {key}: {json.dumps(value, ensure_ascii=False)}" for key, value in data.items()),
        ]
    )


def _cells(words: Wording, belief: Values) -> list[Value]:
    return [words.scale.bare(belief["mean"], belief["eti"]), words.scale.interval(belief["eti"])]


def _estimates(words: Wording) -> Table:
    study, values = words.study, words.study.values
    rates = [(words.own_rate, values["posterior"])]
    rates += [(words.rate_for(words.names[1]), values["control"]["posterior"])] if study.control else []
    rows = [[capitalised(name), *_cells(words, own)] for name, own in rates]
    if study.control:
        ratio, efficacy = values["ratio"], values["efficacy"]
        rows.append([say("Ratio of the rates"), ratio["median"], Value(ratio["eti"])])
        if efficacy["median"] > 0:
            rows.append(
                [say("Efficacy, 1 − ratio"), *(Value(efficacy[key], "percent") for key in ("median", "eti"))]
            )
    if study.keys.predict:
        name = capitalised(say("{events} in a further {future}", **words.terms()))
        rows.append(
            [name, look_up(values, "predictive.mean"), Value(look_up(values, "predictive.eti"), "count")]
        )
    caption = sentences(
        Text("Rates are per {unit}, and their estimates are means.", unit=words.scale.amount),
        Text("The ratio's estimate is its median.") if study.control else None,
    )
    return Table(
        "rates",
        caption,
        [Column(say("Quantity"), "text"), *words.scale.columns(say("Estimate"), study.keys.level, None)],
        rows,
    )


def _densities(words: Wording) -> Figure:
    study, factor = words.study, words.scale.factor
    alone = [say("After the data" if study.arm.totals[1] else "Before the data")]
    named = zip(map(capitalised, words.names) if study.control else alone, study.arms, strict=True)
    curves = [plots.Density(label, *arm.posterior.curve(factor)) for label, arm in named]
    if study.arm.totals[1] and study.arm.prior.rate and not study.control:
        curves.append(plots.Density(say("Before the data"), *study.arm.prior.curve(factor), behind=True))
    low, high = words.scale.interval(study.values["posterior"]["eti"]).raw
    draw = partial(
        plots.densities,
        curves=curves,
        label=words.axis,
        shaded=plots.Span(low, high, interval_name(study.keys.level)),
        marks=words.scale.marks(words.threshold),
    )
    alt = Text("A curve with most of its area from {low} to {high}.", low=low, high=high)
    return Figure(
        "rate",
        Text("How plausible each {rate} is.", rate=words.rate),
        alt,
        draw,
        leading=not _leads_with_groups(words),
    )


def _leads_with_groups(words: Wording) -> bool:
    about_groups = all(claim.path.startswith("groups.") for claim in words.context.claims)
    return len(words.study.arm.names) > 1 and about_groups and not words.study.control


def _groups(words: Wording) -> Iterator[Block]:
    test, level = words.study.keys.test, words.study.keys.level
    groups = look_up(words.study.values, "groups")
    names = sorted(
        (name for name in groups if groups[name]["posterior"]), key=lambda n: -groups[n]["posterior"]["mean"]
    )
    columns = [Column(say("Group"), "text"), Column(capitalised(words.event.many), "count")]
    columns += [
        Column(capitalised(words.unit.many)),
        *words.scale.columns(say("Estimate"), level, words.threshold),
    ]
    rows, points = [], []
    for name in names:
        data, own = groups[name]["data"], groups[name]["posterior"]
        row = [name, data["events"], data["exposure"], *_cells(words, own)]
        rows.append([*row, groups[name]["test"]["prob_above"]] if test else row)
        points.append([own["mean"], *own["eti"]])
    claimed = [
        at
        for at, name in enumerate(names)
        if any(c.path.startswith(f"groups.{name}.") for c in words.context.claims)
    ]
    yield Text("In @tbl-groups and @fig-groups, each group is judged on its own data, under the same prior.")
    yield Table(
        "groups", Text("The groups, from the highest rate to the lowest."), columns, rows, keep=claimed
    )
    draw = partial(
        plots.intervals,
        names=names,
        series=[plots.Estimates("", *np.transpose(points) * words.scale.factor)],
        label=words.axis,
        marks=words.scale.marks(words.threshold),
        keep=[names[at] for at in claimed],
    )
    caption = Text("Each group's estimate and {level} interval.", level=percent(level))
    alt = Text("Intervals in order, from “{first}” down to “{last}”.", first=names[0], last=names[-1])
    height = plots.intervals_height(len(names))
    yield Figure(
        "groups",
        sentences(caption, plots.intervals_note(len(names))),
        alt,
        draw,
        height,
        leading=_leads_with_groups(words),
    )
