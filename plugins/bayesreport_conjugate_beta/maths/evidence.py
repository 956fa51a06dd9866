"""The evidence about one value of the rate, and the frequentist answers to set beside it."""

import math

from scipy import special

from bayesreport.kit.numerics import log_binomial, log_logit_density
from bayesreport_conjugate_beta.maths import beta
from bayesreport_conjugate_beta.maths.mixture import Mixture, log_sum


def log10_bayes_factor(
    prior: Mixture, successes: float, failures: float, rate: float, upper: bool | None = None
) -> float | None:
    """The prior against θ = `rate`: whole, or cut to one side. None if that side is empty."""
    if upper is not None and rate == upper:
        return None
    if successes + failures == 0:
        return 0.0
    if upper is None or rate in (0, 1):
        factor = prior.log_marginal(successes, failures) - log_binomial(successes, failures, rate)
        return float(factor) / math.log(10)
    # A component's factor is the ratio of its Mills ratios after and before the data. Tails too small
    # for a float cancel in it before they are computed.
    heights = [w + log_logit_density(a, b, special.logit(rate)) for w, a, b in prior.components]
    highest = max(heights)

    def side(belief: Mixture) -> float:
        ratios = (beta.log_mills_ratio(a, b, rate, upper) for _, a, b in belief.components)
        return float(log_sum(height - highest + ratio for height, ratio in zip(heights, ratios, strict=True)))

    return (side(prior.updated(successes, failures)) - side(prior)) / math.log(10)


def at_least(successes: float, failures: float, rate: float) -> float:
    """The binomial probability of these successes or more."""
    return 1 if successes == 0 else Mixture.beta(successes, failures + 1).probability(rate, upper=False)


def at_most(successes: float, failures: float, rate: float) -> float:
    return 1 if failures == 0 else Mixture.beta(successes + 1, failures).probability(rate, upper=True)


def p_value(
    successes: float, failures: float, rate: float, upper: bool, failures_fixed: bool
) -> float | None:
    """The one-sided p-value, had the study stopped at this number of trials, or at this failure."""
    if successes + failures == 0 or (failures_fixed and failures == 0):
        return None
    if not upper:
        return at_most(successes, failures, rate)
    # So many successes come before the last failure when they come in the trials before it.
    return at_least(successes, failures - failures_fixed, rate)


def clopper_pearson(successes: float, failures: float, level: float) -> list[float] | None:
    if successes + failures == 0:
        return None
    side = (1 - level) / 2
    low = Mixture.beta(successes, failures + 1).quantile(side) if successes else 0.0
    high = Mixture.beta(successes + 1, failures).quantile(side, upper=True) if failures else 1.0
    return [float(low), float(high)]


def log_peak_likelihood(successes: float, failures: float, low: float, high: float) -> float:
    """The greatest log probability of the counts at any rate from `low` to `high`."""
    best = successes / (successes + failures) if successes else 0.0
    return float(log_binomial(successes, failures, min(max(best, low), high)))
