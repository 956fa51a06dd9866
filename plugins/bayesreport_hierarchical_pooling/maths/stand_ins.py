"""Simple distributions that stand in for that of a new group, as the prior of another analysis."""

import math
from typing import Any, NamedTuple

import numpy as np

from bayesreport_hierarchical_pooling.maths.blend import Blend
from bayesreport_hierarchical_pooling.maths.likelihoods import Array, Binomial, Poisson

_MOST_COMPONENTS = 4
_CLOSE_ENOUGH = 0.004
_log_gamma = np.vectorize(math.lgamma, otypes=[float])


class StandIn(NamedTuple):
    """`prior` is in the form of the plugin that takes it.

    `worth` is in trials, or in exposure; for estimates it is a precision. `error` is the largest gap between
    its distribution function and the exact one, and `coverage` the exact probability of its 95% interval.
    `boldness` is the most by which it understates the probability of a tail.
    """

    prior: dict[str, Any]
    worth: float
    error: float
    coverage: float
    boldness: float


def _misfit(own: Array, exact: Array) -> tuple[float, float, float]:
    """From the two distribution functions, at the same points."""
    low, high = np.interp([0.025, 0.975], own, exact)
    return (
        float(np.abs(own - exact).max()),
        float(high - low),
        float(np.where(exact < 0.5, exact - own, own - exact).max()),
    )


def _points(exact: Blend) -> Array:
    """Values of η that are dense wherever the mass is, and go on far into both tails."""
    coarse = exact.quantiles(Binomial.natural(np.linspace(-10, 10, 41)))[:, 0]
    inner = np.interp(np.arange(161) / 4, np.arange(41), np.sort(coarse))
    beyond = np.cumsum(1.2 ** np.arange(30))
    return np.concatenate(
        [inner[0] - (inner[1] - inner[0]) * beyond[::-1], inner, inner[-1] + (inner[-1] - inner[-2]) * beyond]
    )


def _log_betas(parameters: Array, eta: Array) -> Array:
    """A row for each component: its weight times its density of the logit, as a logarithm.

    The rows of `parameters` hold the logarithms of the weights, the logits of the means, and ln(α + β).
    """
    alpha, beta = _shapes(parameters)
    constant = parameters[0] + _log_gamma(alpha + beta) - _log_gamma(alpha) - _log_gamma(beta)
    return np.asarray(
        constant[:, None] - np.outer(alpha, np.logaddexp(0, -eta)) - np.outer(beta, np.logaddexp(0, eta))
    )


def _shapes(parameters: Array) -> Array:
    strength = np.exp(parameters[2])
    return np.array([strength * Binomial.natural(side * parameters[1]) for side in (1, -1)]).clip(1e-3, 1e11)


def _improved(parameters: Array, eta: Array, density: Array) -> Array:
    """Levenberg–Marquardt on the Hellinger distance, which minds the tails nearly as likelihood does."""
    widths, damping = np.gradient(eta), 1e-3

    def state(parameters: Array) -> tuple[Array, Array, float]:
        logs = _log_betas(parameters, eta)
        root = np.sqrt(np.exp(logs).sum(axis=0) + 1e-300)
        return logs, root, float(widths @ (root - np.sqrt(density)) ** 2)

    logs, root, distance = state(parameters)
    for _ in range(60):
        # Each parameter in units over which its component changes about as much.
        units = np.ones_like(parameters)
        units[1] = np.minimum(np.sqrt((1 / _shapes(parameters)).sum(axis=0)), 1)
        nudges = 1e-3 * np.eye(3)[1:, :, None] * units
        scores = [
            (_log_betas(parameters + each, eta) - _log_betas(parameters - each, eta)) / 2e-3
            for each in nudges
        ]
        slopes = (np.array([np.ones_like(logs), *scores]) * np.exp(logs) / (2 * root)).reshape(-1, len(eta))
        normal, gradient = slopes * widths @ slopes.T, slopes @ (widths * (np.sqrt(density) - root))
        while damping < 1e4:
            step = np.linalg.solve(normal + damping * np.eye(len(normal)) / 100, gradient)
            moved = parameters + units * step.reshape(3, -1) / max(1, np.abs(step).max())
            if (trial := state(moved))[2] < distance:
                break
            damping *= 5
        else:
            break
        gain, damping, parameters = 1 - trial[2] / distance, damping / 5, moved
        logs, root, distance = trial
        if gain < 1e-3:
            break
    return np.array([parameters[0] - np.logaddexp.reduce(parameters[0]), *parameters[1:]])


def beta_mixture(exact: Blend) -> StandIn:
    """The fewest Beta components that come close, with four at most."""
    eta = _points(exact)
    density, fine = (
        exact.pdf(eta[:, None])[:, 0],
        np.interp(np.arange(4 * len(eta) - 3) / 4, range(len(eta)), eta),
    )
    totals = exact.cdf(fine[:, None])[:, 0]
    low, median, high, first, last = exact.quantiles([0.25, 0.5, 0.75, 0.005, 0.995])[:, 0]
    found = []
    for count in range(1, _MOST_COMPONENTS + 1):
        core, wide = (high - low) / 1.35, (last - first) / 4
        sds = np.geomspace(core / 1.3, max(wide, 1.3 * core), count) if count > 1 else np.array([core])
        means = median + np.linspace(-0.1, 0.1, count) * core
        strengths = np.logaddexp(0, means) + np.logaddexp(0, -means) - 2 * np.log(sds)
        parameters = _improved(np.array([np.full(count, -np.log(count)), means, strengths]), eta, density)
        heights = np.exp(_log_betas(parameters, fine)).sum(axis=0)
        own = np.append(0, np.cumsum(np.diff(fine) * (heights[1:] + heights[:-1]) / 2))
        found.append((_misfit(own, totals), count, parameters))
        if found[-1][0][0] < _CLOSE_ENOUGH:
            break
    misfit, _, parameters = min(found)
    weights, (alpha, beta) = np.exp(parameters[0]), _shapes(parameters)
    means, rests = alpha / (alpha + beta), beta / (alpha + beta)
    variance = weights @ (means * rests / (alpha + beta + 1) + (means - weights @ means) ** 2)
    parts = sorted(np.transpose([weights, alpha, beta]).tolist(), reverse=True)
    mixture = [dict(zip(("weight", "alpha", "beta"), part, strict=True)) for part in parts]
    return StandIn({"mixture": mixture}, float((weights @ means) * (weights @ rests) / variance - 1), *misfit)


def gamma(exact: Blend) -> StandIn:
    """With the same mean and variance of the logarithm. Those of the rate itself may be infinite."""
    from scipy import special

    (mean,), (sd,) = exact.moments()
    shape = 0.5 + sd**-2
    for _ in range(20):  # Newton's method on 1/trigamma, which is nearly straight.
        trigamma = special.polygamma(1, shape)
        shape += trigamma * (1 - trigamma / sd**2) / special.polygamma(2, shape)
    rate, eta = Poisson.natural(special.digamma(shape) - mean), _points(exact)
    misfit = _misfit(special.gammainc(shape, rate * Poisson.natural(eta)), exact.cdf(eta[:, None])[:, 0])
    return StandIn({"shape": float(shape), "rate": float(rate)}, float(rate), *misfit)


def normal(exact: Blend) -> StandIn:
    """With the same mean and variance."""
    (mean,), (sd,), eta = *exact.moments(), _points(exact)
    own = np.array([math.erfc((mean - each) / sd / 2**0.5) / 2 for each in eta])
    misfit = _misfit(own, exact.cdf(eta[:, None])[:, 0])
    return StandIn({"mean": float(mean), "covariance": {"sd": float(sd)}}, float(sd**-2), *misfit)
