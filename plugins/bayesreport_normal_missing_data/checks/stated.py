"""Whether the data bear out what the spec states: a covariance, one for all groups, and the priors."""

import math
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from bayesreport import Check, InputError, Repair, Text
from bayesreport.kit import common_checks
from bayesreport_normal_missing_data.beliefs import Belief
from bayesreport_normal_missing_data.checks.examination import ESTIMATES, LEVEL, PLANS, Examination
from bayesreport_normal_missing_data.maths.estimands import Estimand
from bayesreport_normal_missing_data.maths.marginals import Student
from bayesreport_normal_missing_data.maths.misfits import Misfit, against_stated, between_groups, clearest
from bayesreport_normal_missing_data.maths.patterns import Patterns
from bayesreport_normal_missing_data.maths.sampling import NotConverged
from bayesreport_normal_missing_data.study import Posterior
from bayesreport_normal_missing_data.subjects import Subject

_CONFLICT_LEVEL = 0.01
_ESTIMATED: dict[str, Any] = {"covariance": "unknown", "covariance_prior": "matching", "draws": 4000}


def _evidence(found: Misfit) -> Text:
    return Text("Tests of each variance and each set of slopes: p-value {p:probability}.", p=found.p)


def stated_covariance(seen: Examination) -> Check | None:
    study = seen.study
    if study.known is None or not (
        found := clearest(list(against_stated(seen.unselected_fits, study.known)))
    ):
        return None
    if found.p >= LEVEL:
        return Check(
            "stated_covariance", True, Text("The data vary about as stated."), evidence=_evidence(found)
        )
    name = seen.words.scaled(study.names[found.variable])
    if found.spread:
        sentence = Text("The spread of {name} in the data is not the stated one.", name=name)
    else:
        sentence = Text("The data do not bear out the stated spread or correlations of {name}.", name=name)
    return seen.failed(
        "stated_covariance",
        sentence,
        seen.repair(
            Text("With the spread estimated from the data"),
            **_ESTIMATED,
        ),
        (*ESTIMATES, *PLANS),
        cure=Text("Treat the covariance as unknown."),
        evidence=_evidence(found),
    )


def covariance_prior(seen: Examination) -> Check | None:
    study, prior = seen.study, seen.study.keys.wishart()
    if not prior.df or not (
        found := clearest(list(against_stated(seen.unselected_fits, prior.scale, prior.df)))
    ):
        return None
    if found.p >= LEVEL:
        sentence = Text("The data vary about as that prior expects.")
        return Check("covariance_prior", True, sentence, evidence=_evidence(found))
    return seen.failed(
        "covariance_prior",
        Text(
            "The data on {name} conflict with the prior on the spread.",
            name=seen.words.scaled(study.names[found.variable]),
        ),
        seen.repair(Text("Without that prior"), covariance_prior="matching"),
        (*ESTIMATES, *PLANS),
        cure=Text("Check that prior's scale, or weaken it."),
        evidence=_evidence(found),
    )


def prior_conflict(seen: Examination) -> Check | None:
    from scipy.special import fdtrc

    study = seen.study
    if not (conflict := study.conflict):
        return None
    p = conflict.p
    if study.model:
        # Hotelling's allowance for a covariance that was estimated, on the fewest rows that inform it.
        patterns, size = study.model.patterns, len(study.names)
        rows = max(int(patterns.seen[patterns.seen > 0].min()) + study.model.prior.df, 2)
        df = max(rows - len(patterns.origin) - size + 1, 1)
        p = float(fdtrc(conflict.df, df, conflict.statistic / conflict.df * df / rows))
    evidence = Text("Data this far from the prior's prediction: p-value {p:probability}.", p=p)
    check = common_checks.prior_conflict(
        p >= _CONFLICT_LEVEL,
        evidence,
        (*ESTIMATES, *PLANS[1:]),
        lambda name: seen.repair(name, prior="diffuse") or Repair(name, {}),
        seen.has_claims,
    )
    if check.passed or check.repairs[0].findings:
        return check
    is_harmless = check.repairs[0].values and not seen.has_claims
    return replace(check, detail=None, bears_on=() if is_harmless else check.bears_on)


def shared_covariance(seen: Examination) -> Check | None:
    study, sample = seen.study, seen.clean
    if len(sample.groups) < 2 or not (
        found := clearest(list(between_groups(sample.values, sample.codes, seen.unselected_fits)))
    ):
        return None
    if found.p >= LEVEL:
        sentence = Text("The groups do not clearly differ in spread or correlation.")
        return Check("shared_covariance", True, sentence, evidence=_evidence(found))
    name = seen.words.scaled(study.names[found.variable])
    if found.spread:
        sentence = Text("The spread of {name} differs between the groups.", name=name)
    else:
        sentence = Text("The groups differ in the spread or correlations of {name}.", name=name)
    return seen.failed(
        "shared_covariance",
        sentence,
        _each_alone(seen),
        ESTIMATES,
        cure=Text("Analyse the groups one at a time."),
        evidence=_evidence(found),
    )


def _each_alone(seen: Examination) -> Repair | None:
    """Each group with a covariance of its own, combined as in Welch's test."""
    study, sample = seen.study, seen.clean
    free = study if study.known is None else study.changed(**_ESTIMATED)

    @cache
    def posterior(group: int) -> Posterior:
        return free.posterior_of(Patterns.of(sample.values[sample.codes == group]))

    def welch(subject: Subject, belief: Belief) -> Belief:
        estimand = subject.estimand
        if subject.kind == "difference":
            estimand = replace(estimand, at=study.subjects.adjusted(subject.group, subject.name).estimand.at)
        centre, variances, dfs = 0.0, [], []
        for group in np.flatnonzero(estimand.groups).tolist():
            own = posterior(group).marginal(
                Estimand(np.ones(1), estimand.weights, estimand.given, estimand.at)
            )
            df = min(getattr(own, "tail", math.inf), 1e6)
            scale = np.ptp(own.interval(belief.level)) / np.ptp(Student(0, 1, df).interval(belief.level))
            centre += estimand.groups[group] * own.median
            variances.append((estimand.groups[group] * scale) ** 2)
            dfs.append(df)
        df = sum(variances) ** 2 / np.sum(np.square(variances) / dfs)
        return replace(belief, marginal=Student(float(centre), math.sqrt(sum(variances)), float(df)))

    if any(subject.kind == "slope" for subject in study.focus):
        return None
    try:
        for subject in study.focus:
            welch(subject, study.belief(subject))
    except (InputError, NotConverged):
        return None
    return seen.repair(Text("With each group's own spread"), allowance=welch)


CHECKS = stated_covariance, shared_covariance, prior_conflict, covariance_prior
