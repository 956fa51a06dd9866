"""Roots, integrals and log probabilities of counts, for many small problems at once.

SciPy's solvers take longer to import than a report takes to compute, and its log probabilities lose
digits once counts are in the millions. `scipy.special` is imported only by the functions that need it.
"""

import math
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Real = Any
"""A float, or an array of them that broadcasts against the other arguments."""

_NODES = 12
_PLAIN_BELOW = 3e4
"""Up to this a + b, the textbook formulas lose less than 1e-10 to cancellation."""


def solve(function: Callable[[Array], Array], low: Real, high: Real, tolerance: Real) -> Array:
    """The root in each bracket, by Chandrupatla's method. With no change of sign, the nearer end.

    `function` takes and gives an array with one entry for each bracket. `tolerance` is absolute;
    with 0, the root is as near as a float can be.
    """
    new, far = np.broadcast_arrays(np.asarray(low, float), np.asarray(high, float))
    at_new, at_far = function(new), function(far)
    done = np.sign(at_new) * np.sign(at_far) >= 0
    step: Real = 0.5
    for _ in range(400):
        if done.all():
            break
        point = np.where(done, new, new + step * (far - new))
        value = np.where(done, at_new, function(point))
        same = (value > 0) == (at_new > 0)
        old, at_old = np.where(same, new, far), np.where(same, at_new, at_far)
        far, at_far = np.where(same, far, new), np.where(same, at_far, at_new)
        new, at_new = point, value
        with np.errstate(all="ignore"):
            least = (tolerance + 4e-16 * abs(new)) / abs(far - new)
            done = done | (least > 0.5) | (value == 0)
            place, height = (new - far) / (old - far), (at_new - at_far) / (at_old - at_far)
            parabola = at_new / (at_far - at_new) * at_old / (at_far - at_old)
            parabola += (old - new) / (far - new) * at_new / (at_old - at_new) * at_far / (at_old - at_far)
            smooth = (height**2 < place) & ((1 - height) ** 2 < 1 - place)
            step = np.minimum(np.maximum(np.where(smooth, parabola, 0.5), least), 1 - least)
            step = np.where(done, 0, step)
    return np.where(abs(at_new) <= abs(at_far), new, far)


def first_true(test: Callable[[Array, Array], Array], low: Real, high: Real) -> Array:
    """The least whole number from `low` that passes, or `high` if none before it does.

    `test(numbers, positions)` is asked only about the problems that are still open.
    """
    low, high = (np.array(end, np.int64) for end in np.broadcast_arrays(np.atleast_1d(low), high))
    while (unsettled := np.flatnonzero(low < high)).size:
        middle = (low[unsettled] + high[unsettled]) // 2
        passed = test(middle, unsettled)
        high[unsettled[passed]] = middle[passed]
        low[unsettled[~passed]] = middle[~passed] + 1
    return np.asarray(low)


@cache
def _rule() -> tuple[Array, Array]:
    """Gauss–Legendre nodes on [0, 1], and the weights of the integral and of its two finest terms."""
    nodes, weights = np.polynomial.legendre.leggauss(_NODES)
    terms = np.polynomial.legendre.legvander(nodes, _NODES - 1)[:, [0, -2, -1]]
    return (nodes[:, None] + 1) / 2, terms.T * weights / 2


def integrate(function: Callable[[Array, Array], Array], edges: Array, beside: Real = 0.0) -> Array:
    """The integral between each two neighbouring `edges`, which rise down each column.

    `function(points, columns)` is one integrand for each column. A panel is halved until its finest
    Legendre terms are below 1e-8 of its column's total; the error is far smaller for a smooth integrand.
    An integral that will be added to something need only be accurate `beside` that.
    """
    nodes, weights = _rule()
    count = edges[0].size
    low, width = edges[:-1].ravel(), np.diff(edges, axis=0).ravel()
    integrals = np.zeros(low.size)
    panel = np.flatnonzero(width > 0)
    low, width = low[panel], width[panel]
    total = None
    for rounds_left in reversed(range(25)):
        column = panel % count
        area, *finest = weights @ function(low + width * nodes, column) * width
        if total is None:
            total = np.bincount(column, abs(area), count) + beside
        rough = abs(finest[0]) + abs(finest[1]) > 1e-8 * total[column] + 1e-305
        # Rounding noise, unlike a corner, is rough in ever more panels, and halving cannot cure it.
        rough &= rounds_left > 0 and rough.sum() < 4 * integrals.size
        integrals += np.bincount(panel[~rough], area[~rough], integrals.size)
        if not rough.any():
            break
        low, width = low[rough], width[rough] / 2
        low, width, panel = np.concatenate([low, low + width]), np.tile(width, 2), np.tile(panel[rough], 2)
    return integrals.reshape(len(edges) - 1, *edges.shape[1:])


def stirling_error(x: Real) -> Real:
    """ln Γ(x) less Stirling's formula, (x − ½) ln x − x + ½ ln 2π."""
    from scipy.special import gammaln

    small, inverse = np.minimum(x, 30), 1 / np.maximum(x, 30)
    square = inverse * inverse
    series = inverse * (1 / 12 - square * (1 / 360 - square * (1 / 1260 - square / 1680)))
    direct = gammaln(small) - (small - 0.5) * np.log(small) + small - math.log(2 * math.pi) / 2
    return np.where(x < 30, direct, series)


def log_logit_density(a: Real, b: Real, z: Real) -> Real:
    """The log density of z = logit θ under Beta(a, b), which is ln[θᵃ(1 − θ)ᵇ / B(a, b)].

    For large parameters it is the height of the peak, from Stirling's series, less the fall from the peak:
    neither subtracts large numbers.
    """
    from scipy.special import betaln, log_expit

    total = a + b
    if (total.max(initial=0) if isinstance(total, np.ndarray) else total) < _PLAIN_BELOW:
        return a * log_expit(z) + b * log_expit(-z) - betaln(a, b)
    peak = np.log(a / total * b / (2 * math.pi)) / 2
    peak = peak + stirling_error(total) - stirling_error(a) - stirling_error(b)
    centre = np.log(a / b)
    offset = np.clip(z - centre, -1, 1)
    near = a * np.log1p(b / total * np.expm1(-offset)) + b * np.log1p(a / total * np.expm1(offset))
    far = a * (log_expit(centre) - log_expit(z)) + b * (log_expit(-centre) - log_expit(-z))
    return peak - np.where(abs(offset) < 1, near, far)


def log_binomial(successes: Real, failures: Real, rate: Real) -> Real:
    """The log probability of the counts at a rate, which may be 0 or 1."""
    from scipy.special import logit

    certain = (rate == 0) | (rate == 1)
    inside = np.where(certain, 0.5, rate)
    scaled = log_logit_density(successes + 1.0, failures + 1.0, logit(inside))
    log = scaled - np.log((successes + failures + 1) * inside) - np.log1p(-inside)
    if not np.any(certain):
        return log
    return np.where(certain, np.where(rate * failures + (1 - rate) * successes, -np.inf, 0.0), log)


def log_beta_binomial(a: Real, b: Real, successes: Real, failures: Real) -> Real:
    """The log probability of the counts, averaged over a rate with the prior Beta(a, b).

    It is likelihood × prior / posterior at any rate. At the posterior's peak no term is needlessly large.
    """
    from scipy.special import log_expit

    z = np.log((a + successes) / (b + failures))
    likelihood = log_logit_density(successes + 1.0, failures + 1.0, z)
    updating = likelihood - log_logit_density(a + successes, b + failures, z)
    prior = log_logit_density(a, b, z) - log_expit(z) - log_expit(-z)
    return updating + prior - np.log(successes + failures + 1)
