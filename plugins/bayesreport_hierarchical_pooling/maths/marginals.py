"""The posterior of one group's η, of a new group's, and of the average, each as a blend over the slices."""

from functools import cache

import numpy as np

from bayesreport_hierarchical_pooling.maths import integrals
from bayesreport_hierarchical_pooling.maths.blend import Blend, Part
from bayesreport_hierarchical_pooling.maths.integrals import spacing, window
from bayesreport_hierarchical_pooling.maths.likelihoods import Array, Likelihood
from bayesreport_hierarchical_pooling.maths.posterior import TABLE_DEPTH, Posterior, evenly
from bayesreport_hierarchical_pooling.maths.slices import DEPTH, Slice

_GROUP_DEPTH = 13.0


@cache
def _hermite() -> tuple[Array, Array]:
    """Seven nodes and log weights for a mean under the standard normal."""
    nodes, vectors = np.linalg.eigh(np.diag(np.sqrt(np.arange(1.0, 7)), -1))
    return nodes, np.log(vectors[0] ** 2)


def _density(posterior: Posterior, at: Slice, series: Array, eta: Array, own: Array, lead: Array) -> Array:
    """e^own ∫ N(η; μ, τ²) p(μ) / L(μ) dμ in one slice, up to a factor for each column.

    Each column has a group's ln L in `series`, its log likelihood at `eta` in `own`, and in `lead` the usual
    distance of its η from μ.
    """
    bend = posterior.model.data.bend
    if at.spread**2 * (at.width**-2 + 2 * bend) < 0.1:
        # The kernel is far narrower than p, so the nodes follow the kernel.
        nodes, log_weights = (each[:, None, None] for each in _hermite())
        centre, z = eta - lead - at.spread * nodes, lead / at.spread
        position = (2 * centre - at.low - at.high) / (at.high - at.low)
        others = (at.series @ posterior.model.counts)[:, None] - series
        log = np.polynomial.chebyshev.chebval(np.clip(position, -1, 1), others, tensor=False)
        log += posterior.model.prior.log_centre(centre) + own + log_weights - z * nodes
        log[np.abs(position) > 1] = -np.inf
        return np.asarray(np.exp(log - log.max(axis=(0, 1))).sum(axis=0))
    step = spacing(at.width**-2 + at.spread**-2, bend / (1 + at.spread**2), _GROUP_DEPTH)
    centres = np.clip(evenly(at.low, at.high, step)[0][:, 0], at.low, at.high)
    others = posterior.log_centre(at, centres)
    others = (others - others.max())[:, None] - at.basis(centres) @ series
    scaled, total = eta / (at.spread * 2**0.5), np.zeros_like(eta)
    for centre, other in zip(centres / (at.spread * 2**0.5), others, strict=True):
        term = scaled - centre
        term *= term
        np.subtract(own, term, out=term)
        term += other
        total += np.exp(np.maximum(term, -700, out=term), out=term)
    return total


def groups(posterior: Posterior, positions: Array) -> Blend:
    """A column for each of these entries of the model's data."""
    data = posterior.model.data.take(positions)
    centres = np.array([[at.low, at.mode, at.high] for at in posterior.slices]).T[..., None]
    windows = window(data, centres, posterior.spreads[:, None], _GROUP_DEPTH)
    parts = []
    for index, at in enumerate(posterior.slices):
        mode = windows.mode[1, index]
        curvature = data.derivatives(mode)[1] + 1 / (at.spread**2 + at.width**2)
        step = spacing(curvature, data.bend, TABLE_DEPTH)
        eta, step = evenly(windows.low[0, index], windows.high[2, index], step)
        heights = _density(posterior, at, at.series[:, positions], eta, data.log(eta), mode - at.mode)
        parts.append(Part(eta[0], step, heights))
    return Blend(parts, posterior.weights)


def _new_density(posterior: Posterior, at: Slice, eta: Array) -> Array:
    return _density(posterior, at, np.zeros((len(at.series), 1)), eta, np.zeros(1), np.zeros(1))


def new_group(posterior: Posterior) -> Blend:
    """A group of which nothing is known."""
    parts = []
    for at in posterior.slices:
        step = spacing(1 / (at.spread**2 + at.width**2), posterior.model.data.bend, TABLE_DEPTH)
        reach = at.spread * (2 * DEPTH) ** 0.5
        eta, step = evenly(at.low - reach, at.high + reach, step)
        parts.append(Part(eta[0], step, _new_density(posterior, at, eta)))
    return Blend(parts, posterior.weights)


def average(posterior: Posterior) -> Blend:
    """The mean over all groups that might be. In a slice it rises with μ, so it is a change of variable."""
    centres = [part.points[:, 0] for part in posterior.centre.parts]
    sizes = list(map(len, centres))
    found = integrals.average(
        posterior.model.data, np.concatenate(centres), np.repeat(posterior.spreads, sizes)
    )
    parts = []
    for at, centre, (mean, slope) in zip(
        posterior.slices, centres, np.split(np.array(found), np.cumsum(sizes)[:-1], axis=1), strict=True
    ):
        # The centre as a cubic in the average, between each two points, and its slope.
        points = np.linspace(mean[0], mean[-1], len(mean))
        left = np.clip(np.searchsorted(mean, points) - 1, 0, len(mean) - 2)
        width, gain = np.diff(mean)[left], np.diff(centre)[left]
        t, first, second = (points - mean[left]) / width, width / slope[left], width / slope[left + 1]
        square, cube = 3 * gain - 2 * first - second, first + second - 2 * gain
        inverse = np.clip(centre[left] + t * (first + t * (square + t * cube)), at.low, at.high)
        log = posterior.log_centre(at, inverse)
        heights = np.exp(log - log.max()) * (first + t * (2 * square + 3 * t * cube)) / width
        parts.append(Part(points[:1], np.diff(points[:2]), heights[:, None]))
    return Blend(parts, posterior.weights)


def alone(data: Likelihood, mean: float, sd: float) -> Blend:
    """Each group by itself, under the prior N(mean, sd²)."""
    low, high, mode, curvature = window(data, mean, sd, DEPTH + 6)
    eta, step = evenly(low, high, spacing(curvature, data.bend, 2 * TABLE_DEPTH))
    log = data.log(eta) - data.log(mode) - 0.5 * ((eta - mean) / sd) ** 2 + 0.5 * ((mode - mean) / sd) ** 2
    return Blend([Part(eta[0], step, np.exp(log))], np.ones(1))


def predictive_tail(posterior: Posterior, group: Likelihood, upper: bool) -> float:
    """The probability that a new group of this size gives data at least as high as these, or as low.

    It is P(X < η), or P(X > η), for the X of `Likelihood.threshold`.
    """
    if (threshold := group.threshold(upper)) is None:
        return 1.0
    estimate, variance = threshold.rough()
    cut = alone(threshold, float(estimate[0]), 1e4 * float(variance[0]) ** 0.5).parts[0]
    points = np.linspace(cut.points[0, 0], cut.points[-1, 0], 400)
    log = threshold.log(points)
    masses = np.exp(log - log.max())
    total = 0.0
    for weight, part in zip(posterior.weights, new_group(posterior).parts, strict=True):
        # The far tail of the slice, from the logarithm of its density.
        fine = np.linspace(part.points[0, 0], part.points[-1, 0], 8 * len(part.heights))
        heights = np.exp(np.interp(fine, part.points[:, 0], np.log(part.heights[:, 0] + 1e-300)))
        beyond = (np.cumsum(heights[::-1])[::-1] if upper else np.cumsum(heights)) - heights / 2
        total += weight * np.interp(points, fine, beyond) @ masses / heights.sum()
    return float(total / masses.sum())
