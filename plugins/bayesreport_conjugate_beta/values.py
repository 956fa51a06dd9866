"""The values of an analysis. A function stands for each that a re-run may not want."""

from collections.abc import Callable
from typing import Any

import numpy as np

from bayesreport.kit.numerics import log_binomial
from bayesreport_conjugate_beta.arm import Arm
from bayesreport_conjugate_beta.design.values import design_values
from bayesreport_conjugate_beta.differences import Values as Values
from bayesreport_conjugate_beta.differences import effect_values
from bayesreport_conjugate_beta.groups import group_values
from bayesreport_conjugate_beta.keys import BetaKeys, PointTest, Prediction
from bayesreport_conjugate_beta.maths import evidence
from bayesreport_conjugate_beta.maths.counts import Predictive
from bayesreport_conjugate_beta.maths.mixture import Mixture
from bayesreport_conjugate_beta.maths.proxy import Assisted
from bayesreport_conjugate_beta.maths.shape import Shape, ess_elir
from bayesreport_conjugate_beta.prior_keys import COMPONENT_LIMIT
from bayesreport_conjugate_beta.study import Study

PATH_STEPS = 200


def values_of(study: Study) -> Values:
    keys, arm = study.keys, study.arm
    values = _arm(arm, keys.level)
    values["estimate"] = lambda: _estimate(arm.posterior, keys)
    if test := keys.test:
        values["test"] = lambda: _test(arm, test)
    if rope := keys.rope:
        values["rope"] = lambda: {"probability": arm.posterior.between(*rope)}
    if predict := keys.predict:
        values["predictive"] = lambda: predictive_values(arm.posterior, arm.mle, predict, keys.level)
    if control := study.control:
        values["control"] = lambda: _arm(control, keys.level)
        values.update(effect_values(study.comparison, keys))
    if study.design:
        values["design"] = design_values(study.design)
    if arm.data.groups:
        values["groups"] = lambda: group_values(study)
    if (league := study.league) and league.keys.best:
        values["best"] = lambda: league.names[league.ranking[0]]
    if arm.data.order is not None:
        values["path"] = lambda: _path(arm, keys.level)
    return values


def _arm(arm: Arm, level: float) -> Values:
    successes, failures, trials = arm.data.successes, arm.data.failures, arm.data.trials
    assisted = arm.assisted
    values: Values = {
        "prior": lambda: _summary(arm.prior, level, lambda: arm.components(arm.prior.parts, 0, 0)),
        "posterior": lambda: _summary(
            arm.posterior, level, lambda: arm.components(arm.posterior.parts, successes, failures)
        ),
        "data": {"successes": successes, "failures": failures, "trials": trials},
        "mle": arm.mle,
        "as_prior": lambda: as_prior(arm.posterior),
        "confidence_interval": lambda: evidence.clopper_pearson(successes, failures, level),
        "prior_weight": lambda: (
            arm.prior.ess() / arm.posterior.ess() if arm.prior.is_one_beta and not assisted else None
        ),
        "conflict_p": lambda: Predictive(arm.prior, trials).surprise(successes) if trials else None,
        "prior_predictive": lambda: _expected(Predictive(arm.prior, trials), level) if trials else None,
    }
    if assisted:
        values["proxy"] = lambda: _proxy(arm, assisted)
    return values


def as_prior(belief: Mixture) -> Values:
    """The keys of `prior` that state this belief."""
    parts = [{"weight": float(w), "alpha": float(a), "beta": float(b)} for w, a, b in belief.parts if w > 0]
    while len(parts) > COMPONENT_LIMIT:
        parts.remove(lightest := min(parts, key=lambda part: part["weight"]))
        parts = [part | {"weight": part["weight"] / (1 - lightest["weight"])} for part in parts]
    return {"mixture": parts} if len(parts) > 1 else {"alpha": parts[0]["alpha"], "beta": parts[0]["beta"]}


def _expected(count: Predictive, level: float) -> Values:
    return {"mean": count.mean, "eti": lambda: count.interval(level)}


def _summary(belief: Mixture, level: float, components: Callable[[], object]) -> Values:
    return {
        "mean": belief.mean,
        "sd": belief.sd,
        "median": lambda: belief.quantile(0.5),
        "mode": lambda: Shape(belief).modes()[0],
        "eti": lambda: belief.eti(level),
        "hdi": lambda: Shape(belief).densest(level)[0],
        "components": components,
        "ess": belief.ess,
        "ess_elir": lambda: ess_elir(belief)[0],
    }


def _estimate(posterior: Mixture, keys: BetaKeys) -> Any:
    loss = keys.loss
    if not isinstance(loss, str):
        smaller = min(loss.under, loss.over) / (loss.under + loss.over)
        return posterior.quantile(smaller, upper=loss.under > loss.over)
    if loss == "zero-one":
        return Shape(posterior).modes()[0]
    return posterior.mean() if loss == "quadratic" else posterior.quantile(0.5)


def _test(arm: Arm, test: PointTest) -> Values:
    given = arm.data.successes, arm.data.failures, test.value
    values: Values = {
        "prob_below": lambda: arm.posterior.probability(test.value, upper=False),
        "prob_above": lambda: arm.posterior.probability(test.value, upper=True),
        "log10_bf10": lambda: evidence.log10_bayes_factor(arm.prior, *given),
        "log10_bf_above": lambda: evidence.log10_bayes_factor(arm.prior, *given, upper=True),
        "log10_bf_below": lambda: evidence.log10_bayes_factor(arm.prior, *given, upper=False),
    }
    if arm.data.proxy:
        # These weigh two totals, which would leave the cheap labels out.
        return {name: value if name.startswith("prob_") else None for name, value in values.items()}
    if test.alternative:
        upper = test.alternative == "greater"
        values["p_value"] = lambda: {
            "binomial": evidence.p_value(*given, upper, failures_fixed=False),
            "negative_binomial": evidence.p_value(*given, upper, failures_fixed=True),
        }
    return values


def predictive_values(belief: Mixture, mle: float | None, predict: Prediction, level: float) -> Values:
    trials, at_least = predict.trials, predict.at_least
    future = Predictive(belief, trials)

    def plug_in() -> Any:
        counts = np.arange(trials + 1)
        return None if mle is None else np.exp(log_binomial(counts, trials - counts, mle))

    values = {
        **_expected(future, level),
        "variance": future.variance,
        "variance_sampling": future.variance_sampling,
        "variance_parameter": future.variance_parameter,
        "pmf": lambda: future.pmf(np.arange(trials + 1)),
        "plug_in_pmf": plug_in,
    }
    if at_least is not None:
        values["prob_at_least"] = lambda: future.mass(at_least, trials)
    return values


def _proxy(arm: Arm, assisted: Assisted) -> Values:
    alone = arm.prior.updated(arm.data.successes, arm.data.failures)
    wanted = getattr(arm.keys.data, "target_sd", None)
    return {
        "unlabelled": int(assisted.unlabelled.sum()),
        "sd_alone": alone.sd,
        "worth": max(arm.posterior.ess() - alone.ess(), 0.0),
        "labels_needed": lambda: wanted and assisted.labels_needed(arm.posterior.variance(), wanted**2),
    }


def _path(arm: Arm, level: float) -> Values:
    """The posterior after each trial of a sequence or, of a long one, after evenly spaced trials."""
    assert arm.data.order is not None
    running = np.append(0, np.cumsum(arm.data.order))
    trials = np.unique(np.linspace(0, len(running) - 1, PATH_STEPS + 1).round().astype(np.intp))
    beliefs = arm.prior.updated(running[trials], trials - running[trials])
    return {
        "trials": trials,
        "successes": running[trials],
        "mean": beliefs.mean(),
        "eti": lambda: np.transpose(beliefs.eti(level)),
    }
