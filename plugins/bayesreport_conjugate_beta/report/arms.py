"""One arm against the control."""

import math
from collections.abc import Iterator
from functools import partial

from bayesreport import Block, Column, Figure, Table, Text, Value, say, sentences
from bayesreport.kit.wording import capitalised
from bayesreport_conjugate_beta.report import figures
from bayesreport_conjugate_beta.report.facts import Facts
from bayesreport_conjugate_beta.report.figures import Line
from bayesreport_conjugate_beta.report.result import best_estimate
from bayesreport_conjugate_beta.words import points


def comparison(facts: Facts) -> Iterator[Block]:
    study, words = facts.study, facts.words
    names = [capitalised(name) for name in (words.name, words.control)]
    yield sentences(
        Text("@tbl-arms gives each arm over all its rows.")
        if study.strata
        else Text("@tbl-arms and @fig-arms give each arm."),
        best_estimate(facts),
        _pairs(facts),
        Text("@tbl-effects and @fig-difference compare them."),
        Text(
            "The chance that the {rate} is higher for {name} than for {other} is {p:chance}.",
            rate=words.rate,
            name=words.name,
            other=words.control,
            p=facts["difference.prob_positive"],
        ),
        None
        if facts.keys.margin is None
        else Text(
            "The chance that the difference is above {margin} is {p:chance}.",
            margin=points(facts.keys.margin),
            p=facts["difference.prob_above_margin"],
        ),
    )
    rows = [
        [name, arm.data.successes, arm.data.trials, facts.rate(path, "mean"), facts.rate(path, "eti")]
        for name, arm, path in zip(names, study.arms, ("posterior", "control.posterior"), strict=True)
    ]
    yield Table(
        "arms", Text("The {rate} in each arm.", rate=words.rate), count_columns(facts, say("Arm")), rows
    )
    yield _effects(facts)
    if not study.strata:
        lines = [Line(name, arm.posterior) for name, arm in zip(names, study.arms, strict=True)]
        panels, note = figures.overlaid(lines, words.rate)
        caption = sentences(
            Text("How likely each value of the {rate} is, in each arm.", rate=words.rate), note
        )
        one, other = (row[3] for row in rows)
        yield Figure(
            "arms", caption, Text("Two curves, about {one} and {other}.", one=one, other=other), panels, 1.6
        )
    yield Figure(
        "difference",
        Text("How likely each difference in the {rate} is.", rate=words.rate),
        Text("A curve, shaded from {interval}.", interval=facts.points("difference", "eti")),
        partial(figures.difference, facts),
        height=1.7,
        leading=not (study.strata or study.design),
    )


def count_columns(facts: Facts, first: str) -> list[Column]:
    return [
        Column(first, "text"),
        Column(capitalised(facts.words.success.many), "count"),
        Column(capitalised(facts.words.trial.many), "count"),
        Column(say("Estimate"), "percent"),
        Column(figures.interval_label(facts), "percent"),
    ]


def _pairs(facts: Facts) -> Text | None:
    if facts.study.pairs is None:
        return None
    both, first, second, neither = facts.study.joint_counts().tolist()
    return Text(
        "The items are paired. Their {successes} number {both:count} in both arms, {first:count} for "
        "{name} alone "
        "and {second:count} for {other} alone; in neither arm, {neither:count}.",
        successes=facts.words.success.many,
        both=both,
        first=first,
        second=second,
        neither=neither,
        name=facts.words.name,
        other=facts.words.control,
    )


def _effects(facts: Facts) -> Table:
    median, interval = (facts.points("difference", name) for name in ("median", "eti"))
    rows: list[list[object]] = [[say("Difference, in percentage points"), median, interval]]
    odds = say("Odds ratio" if facts.study.pairs is None else "Odds ratio within pairs")
    overflows = False
    for label, name in ((say("Ratio"), "ratio"), (odds, "odds_ratio")):
        middle, (low, high) = facts[f"{name}.median"], facts[f"{name}.eti"]
        # Over a wide range each number keeps three digits; over a narrow one, as many as tell them apart.
        spread = (high - low) / 4 if high < 1.2 * low else None
        ends = say("{low} to {high}", low=Value(low, "number", spread), high=Value(high, "number", spread))
        rows.append([label, Value(middle, "number", spread), ends])
        overflows |= math.isinf(high) or not low
    is_mixed = facts.study.strata and facts.study.pairs is None
    caption = sentences(
        Text(
            "{name} against {other}, at the same mix of strata." if is_mixed else "{name} against {other}.",
            name=capitalised(facts.words.name),
            other=facts.words.control,
        ),
        Text("A ratio of 0 or ∞ stands for one too extreme to compute.") if overflows else None,
    )
    columns = [Column(say("Effect"), "text"), Column(say("Median")), Column(figures.interval_label(facts))]
    return Table("effects", caption, columns, rows)
