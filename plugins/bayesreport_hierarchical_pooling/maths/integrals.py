"""The integral over one group's η, given the centre μ and the spread τ.

Every integrand here is log-concave and smooth. The trapezoid rule is then exact to about e^−depth, if its
nodes reach to where the logarithm has fallen by `depth` and are as close as `spacing` says.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from bayesreport_hierarchical_pooling.maths.likelihoods import Array, Binomial, Likelihood, Poisson

_BATCH = 8192


def spacing(curvature: Any, bend: Any, depth: float) -> Any:
    """The step for a peak of this curvature. `bend` allows for a steep side, as of exp(−e^η)."""
    return 2 * np.pi / np.sqrt(2 * depth * curvature + bend * (0.75 * depth) ** 2)


def peak(
    derivatives: Callable[[Array], tuple[Array, Array]], start: Array, bend: float
) -> tuple[Array, Array]:
    """The modes of concave functions, and the curvatures there.

    Newton's steps are shortened to ln(1 + step), which cannot overshoot where `bend` holds.
    """
    at = start
    for _ in range(500):
        slope, curvature = derivatives(at)
        step = slope / curvature
        at = at + (np.copysign(np.log1p(np.abs(step)), step) if bend else step)
        if not bend or (step**2 * (curvature + 1)).max() < 0.01:
            break
    return at, curvature


class Window(NamedTuple):
    """Where a log-concave function has its mass."""

    low: Array
    high: Array
    mode: Array
    curvature: Array


def window(data: Likelihood, centre: Any, spread: Any, depth: float) -> Window:
    """Of the likelihood times the density of N(centre, spread²)."""
    precision = spread**-2.0

    def derivatives(eta: Array) -> tuple[Array, Array]:
        slope, curvature = data.derivatives(eta)
        return slope - (eta - centre) * precision, curvature + precision

    def log(eta: Array) -> Array:
        return np.asarray(data.log(eta) - 0.5 * precision * (eta - centre) ** 2)

    estimate, variance = data.rough()
    mode, curvature = peak(derivatives, centre + (estimate - centre) / (1 + variance * precision), data.bend)
    sides = np.array([-1.0, 1.0]).reshape(2, *[1] * mode.ndim)
    reach = np.sqrt(2 * depth / curvature)
    if data.bend:
        # A concave function lies below its tangent, so a step along the tangent ends past the true limit.
        ends = mode + sides * reach
        reach = reach + (depth - log(mode) + log(ends)) / np.abs(derivatives(ends)[0])
        reach = np.minimum(reach, spread * np.sqrt(2 * depth))
    low, high = mode + sides * reach
    return Window(low, high, mode, curvature)


def marginal(data: Likelihood, centre: Array, spread: Array, depth: float) -> Array:
    """ln ∫ L(η) N(η; μ, τ²) dη, with its slope and curvature in μ: three arrays of points × groups."""
    if not data.bend:
        variance = data.size**2 + spread[:, None] ** 2
        gap = data.observed - centre[:, None]
        log = -0.5 * (gap**2 / variance + np.log(variance / data.size**2))
        return np.array([log, gap / variance, 1 / variance])
    found = np.empty((3, len(centre) * len(data)))
    for start in range(0, found.shape[1], _BATCH):
        point, group = np.divmod(np.arange(start, min(start + _BATCH, found.shape[1])), len(data))
        found[:, start : start + _BATCH] = _integrals(data.take(group), centre[point], spread[point], depth)
    return found.reshape(3, len(centre), len(data))


def _integrals(data: Likelihood, centre: Array, spread: Array, depth: float) -> Array:
    low, high, mode, curvature = window(data, centre, spread, depth)
    needed = (high - low) / spacing(curvature, data.bend, depth) + 1
    classes = np.ceil(np.log(np.maximum(needed, 16)) / np.log(1.42))
    log, mean, variance = np.empty((3, len(centre)))
    top, lead = data.log(mode) - 0.5 * ((mode - centre) / spread) ** 2, (mode - centre) / spread
    for size in set(classes.tolist()):
        at = np.flatnonzero(classes == size)
        count = int(needed[at].max()) + 1
        step = (high[at] - low[at]) / (count - 1)
        eta = low[at] + step * np.arange(count)[:, None]
        z = (eta - centre[at]) / spread[at]
        heights = np.exp(data.take(at).log(eta) - 0.5 * z * z - top[at])
        total = heights.sum(axis=0)
        log[at] = np.log(total * step / spread[at])
        z -= lead[at]
        heights *= z
        mean[at] = heights.sum(axis=0) / total
        variance[at] = np.einsum("ij,ij->j", heights, z) / total - mean[at] ** 2
    # Where the spread is far narrower than the likelihood, the moments of z hold too few digits of these.
    own_slope, own_curvature = data.derivatives(mode)
    narrow = own_curvature * spread**2
    return np.array(
        [
            top + log - 0.5 * np.log(2 * np.pi),
            np.where((narrow < 1e-5) & (spread < 0.1), own_slope, (lead + mean) / spread),
            np.where(
                (narrow < 1e-2) & (spread < 0.5), own_curvature, np.maximum(1 - variance, 0) / spread**2
            ),
        ]
    )


def average(kind: Likelihood, centre: Array, spread: Array) -> tuple[Array, Array]:
    """The mean over all groups, on the scale of η, and its slope in μ."""
    if not isinstance(kind, Binomial):
        return centre + spread**2 / 2 * isinstance(kind, Poisson), np.ones_like(centre)
    # The mean rate is the probability that one trial succeeds.
    log, slope, _ = marginal(Binomial(np.array([1.0, 0.0]), np.ones(2)), centre, spread, 18)
    return log[:, 0] - log[:, 1], slope[:, 0] - slope[:, 1]
