"""Whether the rows behave like independent draws from a normal distribution."""

import math
import re
from dataclasses import replace
from functools import cache
from statistics import NormalDist

import numpy as np

from bayesreport import Check, Plural, Repair, Text, Value, say
from bayesreport.kit.wording import as_typed
from bayesreport_normal_missing_data.beliefs import Belief
from bayesreport_normal_missing_data.checks.examination import ESTIMATES, LEVEL, PLANS, Examination
from bayesreport_normal_missing_data.key_parts import FileData
from bayesreport_normal_missing_data.maths import order
from bayesreport_normal_missing_data.maths.assumptions import (
    FEWEST_FOR_SHAPE,
    beyond_range,
    is_skewed,
    skewness,
)
from bayesreport_normal_missing_data.maths.marginals import Student
from bayesreport_normal_missing_data.sample import table_values
from bayesreport_normal_missing_data.subjects import Subject

_ORDER_LEVEL = 0.015
"""Batches that double an interval's width are easily missed, so a verdict gets a keener test."""


def two_values(seen: Examination) -> Check | None:
    """A predictor may have two values: the others are regressed on it."""
    study = seen.study
    regressors = study.keys.positions((*study.keys.adjust, *study.keys.predictors))
    found = study.two_valued
    if not found or (set(found) <= set(regressors) and not seen.concerns(found)):
        return None
    sentence = Plural(
        "The variable {names} takes only two values, so its mean is a rate.",
        "The variables {names} take only two values, so their means are rates.",
        len(found),
    )
    return Check(
        "two_values",
        False,
        Text(sentence, names=seen.words.names(study.names[index] for index in found)),
        seen.paths_of(found) if seen.has_claims or seen.concerns(found) else (),
        detail=Text("This model gives no sound interval for a rate.") if seen.concerns(found) else None,
        cure=Text("Use the conjugate-beta plugin for it."),
    )


def outliers(seen: Examination) -> Check | None:
    study, found = seen.study, seen.outliers
    if seen.is_long_tail or not any(fit.df > 1 for fit in seen.all_fits):
        return None
    if not found:
        return Check(
            "outliers", True, Text("No value lies far from the rest, or from what its row predicts.")
        )
    assert study.keys.data
    data, name, row = study.keys.data, study.names[found.variable], int(seen.sample.rows[found.row])
    slots = {
        "name": seen.words.name(name),
        "value": as_typed(table_values(data, study.context)[row, found.variable]),
    }
    if found.alone:
        sentence = Text("A value of {name}, {value}, lies far from the rest.", **slots)
    else:
        sentence = Text("A value of {name}, {value}, does not fit the rest of its row.", **slots)
    count = int(found.rows.sum())
    others = Plural("So does {count} other value.", "So do {count} other values.", count - 1)
    if not found.alone:
        others = Plural("Nor does {count} other value.", "Nor do {count} other values.", count - 1)
    where = say("row {row:count}", row=row + 1)
    if isinstance(data, FileData):  # A report names no folder of the machine that built it.
        where = re.split(r"[/\\]", study.context.table(data).position(row, name))[-1]
    return seen.failed(
        "outliers",
        sentence,
        _leaving_out(seen, trial=seen.is_odd_batch and seen.has_claims),
        (*ESTIMATES, *(PLANS if study.known is None else ())),
        detail=Text(others, count=count - 1) if count > 1 else None,
        cure=Text("Check the data against their source."),
        evidence=Text("At {where}; studentised residual, p-value {p:probability}.", where=where, p=found.p),
    )


def _leaving_out(seen: Examination, trial: bool = False) -> Repair | None:
    assert seen.outliers
    name = Text("Leaving out {rows}", rows=seen.words.rows(int(seen.outliers.rows.sum())))
    return seen.repair(name, trial, **seen.without_outliers())


def shape(seen: Examination) -> Check | None:
    """A variable with gaps is judged on its residuals, since gaps that follow a predictor skew the rest."""
    study, patterns = seen.study, seen.sample.patterns
    own = {}
    for fit in seen.fits:
        is_modelled = any(subject.estimand.weights[fit.variable] for subject in seen.focus)
        is_given = patterns.seen[fit.variable] < patterns.rows or study.main.estimand.given
        if is_modelled and len(fit.rows) >= FEWEST_FOR_SHAPE and (is_given or not fit.predictors):
            own[fit.variable] = fit.residuals
    skewed = [variable for variable, residuals in own.items() if is_skewed(residuals)]
    if seen.is_long_tail and seen.outliers:
        skewed = list(dict.fromkeys([seen.outliers.variable, *skewed]))
    if not skewed:
        largest = max((skewness(residuals) for residuals in own.values()), key=abs, default=None)
        evidence = Text("The greatest skewness is {size}.", size=Value(largest, uncertainty=0.2))
        return (
            Check("shape", True, Text("The values are not clearly skewed."), evidence=evidence)
            if own
            else None
        )

    def corrected(subject: Subject, belief: Belief) -> Belief:
        """The first term of the Cornish-Fisher expansion of a t statistic."""
        pulls, z = seen.influence.on(subject.estimand), NormalDist().inv_cdf((1 - belief.level) / 2)
        lean = skewness(pulls - pulls.mean()) / math.sqrt(len(pulls))
        return replace(belief, shift=belief.shift + lean * (2 * z**2 + 1) / 6 * belief.scale)

    repairs = [seen.repair(Text("Allowing for the skew"), trial=True, allowance=corrected)]
    repairs += [_leaving_out(seen, trial=True)] if seen.is_long_tail else []
    names = [study.names[index] for index in skewed]
    can_log = np.nanmin(seen.sample.values[:, skewed]) > 0 and not set(names) & set(study.keys.logged)
    return Check(
        "shape",
        False,
        Text("The values of {names} are skewed.", names=seen.words.names(names)),
        ESTIMATES[:-2] if seen.has_claims else (),
        [repair for repair in repairs if repair],
        cure=Text("Their logarithms may fit the model.") if can_log else None,
        figure="normality",
    )


def homogeneity(seen: Examination) -> Check | None:
    """The residuals show whether rows depend on their order, and each row's pull whether that matters."""
    sample, fits = (seen.sample, seen.all_fits) if seen.is_odd_batch else (seen.clean, seen.fits)
    study = seen.study
    if not (fits := [fit for fit in fits if len(fit.rows) >= order.FEWEST]):
        return None
    explained = order.sorting(sample.values, sample.codes)
    found = [(order.Dependence.of(fit.residuals, explained[fit.rows]), fit.variable) for fit in fits]
    worst, variable = min(found, key=lambda each: each[0].p)
    p = min(worst.p * len(found), 1)
    evidence = Text("Serial correlation or a change of level: p-value {p:probability}.", p=p)

    @cache
    def factor(subject: Subject) -> float:
        pulls = seen.influence.on(subject.estimand)[np.isin(seen.sample.rows, sample.rows)]
        having = ~np.isnan(sample.values[:, subject.estimand.used]).any(axis=1)
        tests = (
            order.Dependence.of(pulls[rows], explained[rows])
            for rows in (having | True, having)
            if rows.any()
        )
        return max((test.factor for test in tests if test.p < 0.05), default=1.0)

    level = _ORDER_LEVEL if seen.has_claims else LEVEL
    if p >= level or (most := max(map(factor, seen.focus))) < 1.2:
        if by := order.sorted_columns(sample.values, sample.codes):
            names = seen.words.names(study.names[index] for index in by)
            sentence = Text(
                "The rows are sorted by {names}; no other trend in their order matters.", names=names
            )
        else:
            sentence = Text("No drift or batch in the order of the rows affects the result.")
        return Check("homogeneity", True, sentence, evidence=evidence)

    def widened(subject: Subject, belief: Belief) -> Belief:
        if (own := factor(subject)) == 1:
            return belief
        half_width = float(np.ptp(belief.marginal.interval(0.68))) / 2
        df = max(len(sample.rows) / own - 1, 3)
        return replace(belief, marginal=Student(belief.marginal.median, half_width * math.sqrt(own), df))

    return seen.failed(
        "homogeneity",
        Text("The values of {name} drift or come in batches.", name=seen.words.name(study.names[variable])),
        seen.repair(Text("Allowing for drift and batches"), allowance=widened),
        ESTIMATES,
        detail=Text(
            "They tell as much as about {rows} taken independently.",
            rows=seen.words.rows(round(len(sample.rows) / most)),
        ),
        cure=Text("Unless the rows were merely sorted, give one row for each batch or sample more widely."),
        evidence=evidence,
    )


def extrapolation(seen: Examination) -> Check | None:
    study, sample = seen.study, seen.sample
    # A line is fitted where its outcome was seen, and says nothing of the rest.
    means = [subject for subject in seen.focus if subject.kind not in ("slope", "intercept")]
    modelled = sorted({int(index) for subject in means for index in np.flatnonzero(subject.estimand.weights)})
    gappy = [index for index in modelled if 0 < sample.patterns.seen[index] < len(sample.rows)]
    if not (gappy and study.has_partial_rows):
        return None
    found = {index: beyond for index in gappy if (beyond := beyond_range(sample.values, index, LEVEL))}
    if not found:
        return Check(
            "extrapolation", True, Text("The rows with gaps lie mostly within the range of the others.")
        )
    index, (other, count) = next(iter(found.items()))
    slots = {"name": seen.words.name(study.names[index]), "other": seen.words.name(study.names[other])}
    return Check(
        "extrapolation",
        False,
        Text("The missing values of {name} are predicted far outside the range that was measured.", **slots),
        [path for path in seen.paths_of(list(found)) if path != "regression"],
        detail=Text(
            "For {rows}, {other} lies beyond every case where {name} is known.",
            rows=seen.words.rows(count),
            **slots,
        ),
        cure=Text("Measure some of those."),
    )


CHECKS = two_values, outliers, shape, homogeneity, extrapolation
