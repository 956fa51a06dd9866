"""Where a density has its mass, and points that draw it there."""

import numpy as np
from scipy import special

from bayesreport.kit.numerics import Array
from bayesreport_conjugate_beta.maths.mixture import Mixture
from bayesreport_conjugate_beta.observations import Observed

Window = tuple[float, float]


def scaled_likelihood(data: Observed) -> Mixture:
    return Mixture.beta(data.successes + 1.0, data.failures + 1.0)


def width(window: Window) -> float:
    return window[1] - window[0]


def spanning(*windows: Window) -> Window:
    """The range of rates that covers them all. It runs on to 0 or 1 if it comes near."""
    low, high = min(low for low, _ in windows), max(high for _, high in windows)
    near = (high - low) / 5
    return (0.0 if low < near else low), (1.0 if 1 - high < near else high)


def window(belief: Mixture) -> Window:
    """A range that holds nearly all the mass, and is wide enough for floats to tell its points apart."""
    mean = float(belief.mean())
    least = max(2 * float(belief.sd()), 1e-11 * mean)
    low, high = belief.eti(0.999)
    if not belief.is_one_beta and high - low > 15 * width(tuple(belief.eti(0.8))):
        # The thin tails of a broad component would turn the main one into a spike.
        low, high = belief.eti(0.98)
        least = min(least, max(high - low, 1e-11 * mean))
    return spanning((float(low), float(high)), (max(mean - least, 0), min(mean + least, 1)))


def poles(belief: Mixture) -> list[int]:
    """The ends, 0 or 1, at which the density is unbounded."""
    return [end for end in (0, 1) if any(part[0] > 1e-9 and part[end + 1] < 1 for part in belief.parts)]


def density(belief: Mixture, rates: Array) -> Array:
    inside = np.clip(rates, 1e-300, 1 - 2**-53)
    return np.asarray(np.exp(belief.log_height(special.logit(inside))))


def points(belief: Mixture, view: Window) -> tuple[Array, Array]:
    """Rates across `view`, closer where a component is narrow, and the density, cut off near a pole."""
    rates = np.linspace(*view, 161)
    narrow = [part for part in belief.components if Mixture([part]).sd() < width(view) / 40]
    if narrow:
        close = special.expit(Mixture(narrow).knots(0.3))
        close = np.unique(close[(view[0] < close) & (close < view[1])])
        rates = np.union1d(rates, close[:: len(close) // 600 + 1])
    heights = density(belief, rates)
    near_pole = np.zeros(rates.shape, bool)
    for end in poles(belief):
        near_pole |= abs(rates - end) < width(view) / 200
    return rates, np.minimum(heights, heights[~near_pole].max())
