"""Log-likelihoods, each up to a constant that all hypotheses share.

Counts are scored against the rate that fits them best. That keeps the terms small, so that no digits
are lost between rival hypotheses even with 10⁹ trials.
"""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from bayesreport.kit.numerics import log_beta_binomial, log_binomial

Floats = NDArray[np.float64]


@np.errstate(divide="ignore")
def stated(values: Floats) -> Floats:
    return np.log(values)


@np.errstate(all="ignore")
def _log_ratio(value: Floats, reference: float, difference: Floats) -> Floats:
    """log(value / reference), given value - reference without cancellation."""
    near = np.abs(difference) < reference / 2
    return np.where(near, np.log1p(difference / reference), np.log(value) - math.log(reference))


def binomial(successes: int, failures: int, rates: Floats) -> Floats:
    total = np.zeros(len(rates))
    best = successes / max(successes + failures, 1)
    if successes:
        total += successes * _log_ratio(rates, best, rates - best)
    if failures:
        total += failures * _log_ratio(1 - rates, 1 - best, best - rates)
    return total


def beta_binomial(successes: int, failures: int, alphas: Floats, betas: Floats) -> Floats:
    """For rates with Beta priors, on the scale of `binomial`."""
    best = log_binomial(successes, failures, successes / max(successes + failures, 1))
    logs: Floats = log_beta_binomial(alphas, betas, successes, failures) - best
    return logs


def categorical(counts: Sequence[int], probabilities: Floats) -> Floats:
    """`probabilities` has a row for each hypothesis and a column for each outcome."""
    log, total = np.zeros(len(probabilities)), sum(counts)
    for count, column in zip(counts, probabilities.T, strict=True):
        if count:
            log += count * _log_ratio(column, count / total, column - count / total)
    return log


@np.errstate(over="ignore", invalid="ignore")
def poisson(count: int, exposure: float, rates: Floats) -> Floats:
    means = rates * exposure
    log = count - means
    if count:
        log += count * _log_ratio(means, count, means - count)
    return log


@np.errstate(over="ignore", invalid="ignore")
def normal(values: Floats, means: Floats, sds: Floats) -> Floats:
    centre = values.mean()
    residuals = values - centre
    # The second term restores what rounding took from the mean.
    misfit = len(values) / 2 * ((centre - means + residuals.mean()) / sds) ** 2
    spread = (math.hypot(*(residuals - residuals.mean())) / sds) ** 2 / 2 + len(values) * np.log(sds)
    logs: Floats = spread.min() - spread - misfit
    return logs
