"""What a sensitivity analysis may ask of a rate: its curves, power scaling and contamination."""

import math
from functools import partial
from typing import Any

import numpy as np
from scipy import special

from bayesreport import Context, Curve, Densities, Event, Result, Unavailable, say
from bayesreport.kit.wording import capitalised
from bayesreport_conjugate_beta.arm import Arm
from bayesreport_conjugate_beta.keys import BetaKeys
from bayesreport_conjugate_beta.maths.evidence import log_peak_likelihood
from bayesreport_conjugate_beta.maths.mixture import Mixture
from bayesreport_conjugate_beta.maths.tempering import Tempered, tempered
from bayesreport_conjugate_beta.observations import Observed
from bayesreport_conjugate_beta.report import curves
from bayesreport_conjugate_beta.study import Study
from bayesreport_conjugate_beta.values import Values, values_of

_SUMMARIES = dict.fromkeys(("mean", "sd", "median", "eti", "ess"))
_FROM_POSTERIOR: dict[str, Any] = {
    "posterior": _SUMMARIES,
    "estimate": None,
    "test": dict.fromkeys(("prob_above", "prob_below")),
    "rope": None,
    "predictive": dict.fromkeys(("mean", "variance", "variance_sampling", "variance_parameter")),
    "control": {"posterior": _SUMMARIES},
    **dict.fromkeys(("difference", "ratio", "odds_ratio")),
}
"""The values that need only moments and tails of the posterior. None stands for all that is under a name."""


def densities(keys: BetaKeys, context: Context) -> Densities:
    study = Study.of(keys, context)
    arm = study.arm
    view = curves.window(arm.posterior)

    def curve(belief: Mixture) -> Curve:
        own = curves.window(belief)
        rates, heights = curves.points(belief, own)
        if curves.width(view) < curves.width(own) / 4:
            # A plot zoomed to the posterior needs points of the wider curves too.
            close, close_heights = curves.points(belief, view)
            rates, first = np.unique(np.append(close[::4], rates), return_index=True)
            heights = np.append(close_heights[::4], heights)[first]
        return Curve(rates, heights)

    likelihood = curve(curves.scaled_likelihood(arm.data)) if arm.data.trials and not arm.data.proxy else None
    return Densities(
        capitalised(study.words.own_rate), curve(arm.posterior), curve(arm.prior), likelihood, True
    )


def _scaled(arm: Arm, prior_power: float, likelihood_power: float) -> Arm:
    if arm.data.proxy:
        prior = tempered(arm.prior, prior_power, 0, 0)
        if likelihood_power != 1 or not prior:
            raise Unavailable(say("Data with cheap labels cannot be raised to a power."))
        return Arm.updated(arm.keys, arm.data, prior)
    data = arm.data.scaled(likelihood_power)
    posterior = tempered(arm.prior, prior_power, data.successes, data.failures)
    if posterior is None:
        raise Unavailable(
            say("A parameter of the prior is so near 0 that a higher power leaves no distribution.")
        )
    prior = tempered(arm.prior, prior_power, 0, 0)
    # An improper prior has no values of its own; the posterior in its place marks that.
    return Arm(arm.keys, data, prior or posterior, posterior)


def _only(values: Any, wanted: dict[str, Any]) -> Values:
    found = values() if callable(values) else values
    return {
        name: _only(found[name], inner) if inner else found[name]
        for name, inner in wanted.items()
        if name in found
    }


def _without_components(values: Values, keys: BetaKeys, arm: Arm) -> Values:
    """The values that remain when a scaled prior is no mixture of Betas, or no distribution at all."""
    kept, posterior = _only(values, _FROM_POSTERIOR), arm.posterior
    if keys.loss == "zero-one":
        del kept["estimate"]
    if keys.test and arm.prior is not posterior:
        kept["test"] |= _only(values["test"], {"log10_bf10": None})
    if keys.predict and (least := keys.predict.at_least):
        rest = keys.predict.trials - least + 1
        kept["predictive"]["prob_at_least"] = (
            partial(posterior.expectation, partial(special.betainc, least, rest))
            if isinstance(posterior, Tempered)
            else values["predictive"]()["prob_at_least"]
        )
    return kept


def power_scaling(keys: BetaKeys, context: Context, prior_power: float, likelihood_power: float) -> Result:
    """With a control, both arms' priors or likelihoods are raised together."""
    study = Study.of(keys, context)
    arms = [study.arm, *([study.control] if study.control else [])]
    if prior_power != 1 and all(arm.prior.is_uniform for arm in arms):
        raise Unavailable(say("A flat prior is the same at every power, so this is no sign of robustness."))
    if likelihood_power != 1 and not any(arm.data.trials for arm in arms):
        raise Unavailable(say("There are no data, so there is no likelihood to scale."))
    scaled = [_scaled(each, prior_power, likelihood_power) for each in arms]
    arm, control = scaled[0], scaled[1] if study.control else None
    is_mixed = any(isinstance(each.prior, Tempered) or each.prior is each.posterior for each in scaled)
    if is_mixed and (study.strata or study.league):
        raise Unavailable(say("A mixture raised to a power cannot be shared among groups."))
    values = values_of(study.with_arms(arm, control))
    if is_mixed:
        values = _without_components(values, keys, arm)
    elif likelihood_power != 1:
        for name in ("conflict_p", "prior_predictive"):
            del values[name]
        values |= _only(values, {"control": {"posterior": None}})
    return Result(values)


def _peak(data: Observed, *ranges: tuple[float, float]) -> float:
    return max(
        (log_peak_likelihood(data.successes, data.failures, *ends) for ends in ranges), default=-math.inf
    )


def contamination(keys: BetaKeys, context: Context, path: str) -> Event | None:
    study = Study.of(keys, context)
    prior, data = study.arm.prior, study.arm.data
    if any(arm.data.proxy for arm in study.arms) or (path.startswith("difference") and not study.is_plain):
        return None
    if study.control and path in ("difference.prob_positive", "difference.prob_negative"):
        return _order_event(study.arm, study.control, higher=path.endswith("positive"))
    if data.groups and not study.strata and path.startswith("groups."):
        name, _, rest = path.removeprefix("groups.").rpartition(".test.")
        if name not in data.groups.names:
            return None
        index = data.groups.names.index(name)
        data, path = (
            Observed(int(data.groups.successes[index]), int(data.groups.failures[index])),
            f"test.{rest}",
        )
    if keys.test and path in ("test.prob_above", "test.prob_below"):
        value = keys.test.value
        below, above = _peak(data, (0, value)), _peak(data, *[(value, 1.0)] * (value < 1))
        peaks = (above, below) if path == "test.prob_above" else (below, above)
    elif keys.rope and path == "rope.probability":
        low, high = keys.rope
        outside = [ends for ends in ((0.0, low), (high, 1.0)) if ends[0] < ends[1]]
        peaks = _peak(data, (low, high)), _peak(data, *outside)
    else:
        return None
    return Event(float(prior.log_marginal(data.successes, data.failures)), *peaks)


def _order_event(arm: Arm, control: Arm, higher: bool) -> Event:
    """One rate above the other, when the joint prior is contaminated."""
    one, other = arm.data, control.data
    marginal = sum(
        float(each.prior.log_marginal(each.data.successes, each.data.failures)) for each in (arm, control)
    )
    free = _peak(one, (0, 1)) + _peak(other, (0, 1))
    if arm.mle is None or control.mle is None:
        return Event(marginal, free, free)
    # On the side that the data speak against, the likelihood is greatest where the rates are equal.
    pooled = (one.successes + other.successes) / (one.trials + other.trials)
    tied = _peak(one, (pooled, pooled)) + _peak(other, (pooled, pooled))
    return Event(marginal, free, tied) if (arm.mle > control.mle) == higher else Event(marginal, tied, free)
