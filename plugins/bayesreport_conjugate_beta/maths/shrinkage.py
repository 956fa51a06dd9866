"""Partial pooling, quick enough for a check: estimates with normal errors about a centre and a spread."""

import numpy as np
from scipy import special

from bayesreport.kit.numerics import Array
from bayesreport_conjugate_beta.maths.mixture import Mixture

_GRID = 60


def _population(estimates: Array, variances: Array) -> tuple[Array, Array, Array]:
    """For each of a grid of spreads: its posterior weight, and the mean and variance of one more group.

    The centre has a flat prior, and so has the share by which a usual group is shrunk.
    """
    usual = np.median(variances)
    spreads = np.geomspace(usual / 400, 25 * max(usual, np.ptp(estimates) ** 2), _GRID)
    precisions = 1 / (variances + spreads[:, None])
    totals = precisions.sum(1)
    centres = precisions @ estimates / totals
    misfit = (precisions * (estimates - centres[:, None]) ** 2 - np.log(precisions)).sum(1) + np.log(totals)
    weights = special.softmax(np.log(spreads / (spreads + usual) ** 2) - misfit / 2)
    return weights, centres, spreads + 1 / totals


def another_rate(successes: Array, trials: Array) -> Mixture:
    """What these groups say of the rate in one more. They are pooled on the scale of arcsin √rate."""
    used = trials > 0
    angles = np.arcsin(np.sqrt((successes[used] + 3 / 8) / (trials[used] + 3 / 4)))
    weights, centres, variances = _population(angles, 1 / (4 * trials[used] + 2))
    # The mean and variance of sin² of a normal angle.
    fading, swing = np.exp(-2 * variances), np.cos(2 * centres)
    means = (1 - fading * swing) / 2
    spread = -np.expm1(-4 * variances) * (1 - fading**2 * (2 * swing**2 - 1)) / 8
    _, a, b = Mixture.of_moments(means, spread).components[0]
    return Mixture.weighted(
        zip(np.where(weights > 1e-30, weights, 0).tolist(), a.tolist(), b.tolist(), strict=True)
    )


def shrunk(estimates: Array, variances: Array, index: int) -> tuple[float, float]:
    """The mean and variance of one estimate's true value, given all of them."""
    weights, centres, prior = _population(np.delete(estimates, index), np.delete(variances, index))
    gaps, totals = estimates[index] - centres, prior + variances[index]
    weights = special.softmax(np.log(np.maximum(weights, 1e-300)) - (gaps**2 / totals + np.log(totals)) / 2)
    means = centres + gaps * prior / totals
    mean = weights @ means
    return float(mean), float(weights @ ((means - mean) ** 2 + prior * variances[index] / totals))
