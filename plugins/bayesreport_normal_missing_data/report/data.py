"""The data, their gaps, their spread and the prior on their means."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from bayesreport import Block, Column, Figure, Heading, Plural, Table, Text, Value, say
from bayesreport_normal_missing_data.key_parts import FileData
from bayesreport_normal_missing_data.maths.assumptions import strongest_imbalance
from bayesreport_normal_missing_data.maths.linear import NormalPrior, correlation, sds
from bayesreport_normal_missing_data.maths.patterns import Patterns
from bayesreport_normal_missing_data.maths.residuals import all_fits
from bayesreport_normal_missing_data.report import figures
from bayesreport_normal_missing_data.report.estimates import introduced
from bayesreport_normal_missing_data.report.wording import Wording
from bayesreport_normal_missing_data.sample import Sample
from bayesreport_normal_missing_data.study import Study

_FULL_MATRIX = 4


def section(study: Study, show_shape: bool) -> Iterator[Block]:
    sample, data = study.sample, study.keys.data
    yield Heading(say("The data") if sample else say("What is assumed"))
    parts: list[tuple[Text, Block]] = [(Text("@tbl-covariance describes the variables."), _variables(study))]
    if study.prior:
        parts.append((Text("@tbl-prior gives the prior."), _prior(study, study.prior)))
    if not sample:
        yield from introduced(parts)
        return
    if len(sample.patterns.kinds[1]) > 2 and not study.keys.compare:
        parts.append((Text("@fig-gaps shows where the gaps fall."), _gaps_figure(study, sample.patterns)))
    if show_shape:
        parts.append(
            (Text("@fig-normality shows how the values depart from the model."), _normality(study, sample))
        )
    lacking = Plural("{count} row has no group.", "{count} rows have no group.", sample.left_out)
    read = study.context.table(data).account(lacking) if isinstance(data, FileData) else None
    sets = study.keys.imputations or 0
    written = Plural(
        "A build writes {count} completed data set to a file of its own.",
        "A build writes {count} completed data sets to a file of their own.",
        sets,
    )
    yield from introduced(
        parts, read, *_gaps(study, sample.patterns), Text(written, count=sets) if sets else None
    )


def _prior(study: Study, prior: NormalPrior) -> Table:
    words, variances = Wording(study), study.covariance.diagonal()
    rows = [
        [words.heading(name, natural=False), Value(mean, uncertainty=sd), sd, variance / sd**2]
        for name, mean, sd, variance in zip(
            study.names, prior.mean, sds(prior.covariance), variances, strict=True
        )
    ]
    columns = [
        Column(say("Variable"), "text"),
        Column(say("Prior mean")),
        Column(say("Prior SD")),
        Column(say("Worth, in rows")),
    ]
    return Table("prior", Text("The prior on the means."), columns, rows)


def _gaps(study: Study, patterns: Patterns) -> Iterator[Text]:
    if patterns.complete == patterns.rows:
        return
    cells = patterns.rows * len(study.names)
    missing = cells - int(patterns.seen.sum())
    count = Plural(
        "Of {cells:count} values, {missing:count} is missing.",
        "Of {cells:count} values, {missing:count} are missing.",
        missing,
    )
    yield Text(count, cells=cells, missing=missing)
    if patterns.empty:
        empty = Plural(
            "{count:count} row has no value at all.",
            "{count:count} rows have no value at all.",
            patterns.empty,
        )
        yield Text(empty, count=patterns.empty)
    if not (test := study.gaps_test):
        return
    if test.p >= 0.05 or not (imbalance := strongest_imbalance(patterns)):
        yield Text(
            "Rows with different gaps do not clearly differ (Little's test, p-value {p:probability}).",
            p=test.p,
        )
        return
    words, (gappy, other, gap) = Wording(study), imbalance
    slots = {
        "gappy": words.name(study.names[gappy]),
        "other": words.name(study.names[other]),
        "gap": Value(abs(gap), uncertainty=0.2),
    }
    yield Text(
        "Where {gappy} is missing, {other} is on average {gap} SD higher."
        if gap > 0
        else "Where {gappy} is missing, {other} is on average {gap} SD lower.",
        **slots,
    )
    yield Text(
        "The model allows for such differences (Little's test, p-value {p:probability}); complete "
        "rows alone may mislead.",
        p=test.p,
    )


def _gaps_figure(study: Study, patterns: Patterns) -> Figure:
    counts = np.sort(patterns.kinds[1])
    shown = min(len(counts), figures.PATTERNS_SHOWN)
    caption = Text("The patterns of gaps, with the number of rows that have each.")
    if shown < len(counts):
        caption = Text(
            "The {shown:count} commonest of the {all:count} patterns of gaps, which hold "
            "{share:percent} of the rows.",
            shown=shown,
            all=len(counts),
            share=counts[-shown:].sum() / patterns.rows,
        )
    alt = Text(
        "A grid with a column for each variable and a row for each pattern, marking the missing values."
    )
    height = 0.15 * shown + (0.7 if len(study.names) <= 6 else 1.2)
    names = list(map(Wording(study).name, study.names))
    return Figure("gaps", caption, alt, partial(figures.gaps, names, patterns), height)


def _variables(study: Study) -> Table:
    words, names, patterns = Wording(study), study.names, study.patterns
    table: list[tuple[Column, Any]] = [
        (Column(say("Variable"), "text"), [words.heading(name, natural=False) for name in names])
    ]
    if patterns and patterns.complete < patterns.rows:
        table.append((Column(say("Measured"), "count"), patterns.seen))
        if study.unknown:
            table.append((Column(say("Information lost"), "percent", 0.1), study.missing_information))
    table.append((Column(say("SD")), sds(study.covariance)))
    if patterns and study.known is not None:
        spare = patterns.seen - np.count_nonzero(patterns.group_seen, axis=0)
        table.append(
            (
                Column(say("SD in the data")),
                [
                    np.sqrt(squares / df) if df else None
                    for squares, df in zip(patterns.squares, spare, strict=True)
                ],
            )
        )
    unitless = correlation(study.covariance)
    if len(names) <= _FULL_MATRIX:
        for j, name in enumerate(names[:-1]):
            own = [_correlation(value) if i > j else None for i, value in enumerate(unitless[j])]
            table.append((Column(say("Correlation with {name}", name=name)), own))
    else:
        closest = (np.abs(unitless) - 2 * np.eye(len(names))).argmax(axis=1)
        table.append((Column(say("Most correlated with"), "text"), [words.scaled(names[j]) for j in closest]))
        table.append(
            (Column(say("Correlation")), [_correlation(unitless[i, j]) for i, j in enumerate(closest)])
        )
    if study.known is not None:
        caption = Text("The spread within one row, as stated.")
    elif study.subjects.groups:
        caption = Text("The spread within one group, as estimated. Every interval allows for its error.")
    elif patterns:
        caption = Text("The spread within one row, as estimated. Every interval allows for its error.")
    else:
        caption = Text("The spread within one row, as the prior expects it.")
    columns, cells = zip(*table, strict=True)
    return Table("covariance", caption, columns, list(zip(*cells, strict=True)))


def _correlation(value: float) -> Value:
    """Three decimals, and more where it would round to a perfect one."""
    return Value(value, uncertainty=min(0.02, 1 - abs(value)) or None)


def _normality(study: Study, sample: Sample) -> Figure:
    fits = [
        fit
        for fit in all_fits(sample.values, sample.codes)
        if fit.squares and fit.variable not in study.two_valued
    ]
    fits.sort(key=lambda fit: np.abs(fit.residuals).max() / fit.residuals.std())
    oddest = list({fit.variable: fit for fit in fits}.values())
    oddest.sort(key=fits.index, reverse=True)
    caption = Text(
        "The least normal variables against a normal distribution, which would keep near the line."
    )
    alt = Text("A quantile plot with a straight line.")
    return Figure(
        "normality",
        caption,
        alt,
        partial(figures.normality, study.names, oddest[: figures.SHAPES_SHOWN]),
        height=1.9,
    )
