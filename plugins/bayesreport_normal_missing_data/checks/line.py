"""Whether a regression's line is straight, with an even scatter about it."""

import math
from dataclasses import replace

import numpy as np

from bayesreport import Check, Text
from bayesreport_normal_missing_data.beliefs import Belief
from bayesreport_normal_missing_data.checks.examination import LEVEL, Examination
from bayesreport_normal_missing_data.maths.marginals import Student
from bayesreport_normal_missing_data.maths.misfits import clearest, curvature, uneven_scatter
from bayesreport_normal_missing_data.subjects import Subject


def _names(seen: Examination, outcome: int, predictor: int) -> dict[str, str]:
    names = seen.study.names
    return {"outcome": seen.words.scaled(names[outcome]), "name": seen.words.scaled(names[predictor])}


def linearity(seen: Examination) -> Check | None:
    """A claim that holds on each half of a curve does not depend on the line being straight."""
    keys, sample = seen.study.keys, seen.clean
    if not keys.regression:
        return None
    outcome, *predictors = keys.positions((keys.regression.outcome, *keys.predictors))
    if not (found := clearest(list(curvature(sample.values, sample.codes, outcome, predictors)))):
        return None
    evidence = Text("Adding the square of a predictor: p-value {p:probability}.", p=found.p)
    if found.p >= LEVEL:
        return Check(
            "linearity", True, Text("No curve fits clearly better than the line."), evidence=evidence
        )
    names, column = _names(seen, outcome, found.variable), sample.values[:, found.variable]
    middle = np.nanmedian(column[~np.isnan(sample.values[:, outcome])])
    halves = [
        seen.repair(Text("Where {name} is low", **names), trial=True, sample=sample.only(column <= middle)),
        seen.repair(Text("Where {name} is high", **names), trial=True, sample=sample.only(column >= middle)),
    ]
    return Check(
        "linearity",
        False,
        Text("The link between {outcome} and {name} is curved, so no one slope describes it.", **names),
        ("regression", "groups.*.intercept"),
        [half for half in halves if half and all(halves)],
        cure=Text("Try logarithms, or add the square as a predictor."),
        evidence=evidence,
    )


def even_spread(seen: Examination) -> Check | None:
    keys, sample = seen.study.keys, seen.clean
    if not keys.regression:
        return None
    outcome, *predictors = keys.positions((keys.regression.outcome, *keys.predictors))
    tests = list(uneven_scatter(sample.values, sample.codes, outcome, predictors))
    if not (found := clearest([test for test, _, _ in tests])):
        return None
    evidence = Text("Larger residuals far from the centre: p-value {p:probability}.", p=found.p)
    if found.p >= LEVEL:
        return Check(
            "even_spread", True, Text("The scatter is even enough for the slopes."), evidence=evidence
        )
    widening = {keys.names[test.variable]: (factor, df) for test, factor, df in tests if factor > 1}

    def widened(subject: Subject, belief: Belief) -> Belief:
        if subject.kind != "slope" or subject.name not in widening:
            return belief
        factor, df = widening[subject.name]
        return replace(belief, marginal=Student(belief.marginal.median, belief.scale * math.sqrt(factor), df))

    return seen.failed(
        "even_spread",
        Text("The scatter of {outcome} changes with {name}.", **_names(seen, outcome, found.variable)),
        seen.repair(Text("Allowing for the uneven scatter"), allowance=widened),
        ("regression.coefficients",),
        evidence=evidence,
    )


CHECKS = linearity, even_spread
