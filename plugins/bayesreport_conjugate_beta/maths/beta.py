"""One Beta(a, b) distribution, kept accurate for parameters from 1e-50 to 1e12.

Much is done on z = logit θ. There every Beta density is smooth with one peak, and rates too near to 0 or 1
for a float are still apart.
"""

import math

import numpy as np
from scipy import special

from bayesreport.kit.numerics import Array, Real, log_logit_density

_UNDERFLOW = 700.0


def _largest(values: Real) -> float:
    return float(values.max(initial=0) if isinstance(values, np.ndarray) else values)


def tail_below(a: Real, b: Real, rate: Real) -> Real:
    # SciPy has a separate path for a = b that fails past 5e10. The next float up avoids it.
    return special.betainc(a, b + ((a == b) & (b > 1e10)) * b * 2.3e-16, rate)


def tail(a: Real, b: Real, rate: float, upper: bool) -> Real:
    """The probability above `rate`, or below it."""
    if not upper:
        return tail_below(a, b, rate)
    # The mirror image is several times faster, and exact enough while 1 − rate keeps its digits.
    return tail_below(b, a, 1 - rate) if rate > 1e-3 else special.betaincc(a, b, rate)


def logit_tail(a: Real, b: Real, z: Real, upper: bool) -> Array:
    """The probability above z, or below it."""
    a, b, z = np.broadcast_arrays(*((b, a, -z) if upper else (a, b, z)))
    mass = np.asarray(tail_below(a, b, special.expit(z)))
    if (near_one := z > 7).any():
        mass[near_one] = special.betaincc(b[near_one], a[near_one], special.expit(-z[near_one]))
    if (out := abs(z) > _UNDERFLOW).any():
        # The rate underflows here, and the tail beyond it is a pure power.
        a, b, z = a[out], b[out], z[out]
        power = np.where(z < 0, a, b)
        at_edge = special.betainc(power, np.where(z < 0, b, a), math.exp(-_UNDERFLOW))
        beyond = at_edge * np.exp(power * (_UNDERFLOW - abs(z)))
        mass[out] = np.where(z < 0, beyond, 1 - beyond)
    return mass


def log_mills_ratio(a: float, b: float, rate: float, upper: bool) -> float:
    """The logarithm of `tail` over the density of z at `rate`, also where both underflow."""
    mass = tail(a, b, rate, upper)
    if mass > 1e-200:
        return math.log(mass) - float(log_logit_density(a, b, special.logit(rate)))
    if upper:
        a, b = b, a
    # Pfaff's form of the hypergeometric series: 2F1(1, 1 − b; a + 1; −odds), as Gauss's continued fraction.
    # Few terms are needed this far from the peak.
    odds, rest = ((1 - rate) / rate, rate) if upper else (rate / (1 - rate), 1 - rate)
    fraction = 1.0
    for m in range(200, 0, -1):
        fraction = 1 + odds * m * (a + b + m - 1) / ((a + 2 * m - 1) * (a + 2 * m)) / fraction
        fraction = 1 - odds * (a + m - 1) * (b - m) / ((a + 2 * m - 2) * (a + 2 * m - 1)) / fraction
    return -math.log(a * rest * fraction)


def bulk(a: Real, b: Real) -> tuple[Array, Array]:
    """Rates between which all but about 1e-9 of the mass lies. The longer tail is like an exponential's."""
    total = a + b
    mean, reach = a / total, 6.3 * np.sqrt(a * b / (total + 1)) / total
    longer = 20 * (b - a) / total**2
    return np.maximum(mean - reach + np.minimum(longer, 0), 0), np.minimum(
        mean + reach + np.maximum(longer, 0), 1
    )


def knots(a: Real, b: Real, spacing: float, reach: Real = 0.0) -> Array:
    """Values of z, down the first axis, that leave out less than 1e-17 of the mass and span ±`reach`.

    They are `spacing` sds apart at the peak and spread out from there. Each is rounded outward to a power
    of two below its gap, so that the knots of overlapping distributions coincide.
    """
    centre, scale = np.log((a + 1) / (b + 1)), np.sqrt(1 / (a + 1) + 1 / (b + 1))
    first = -np.arcsinh((10 + (40 / a + reach) / scale) / 4)
    last = np.arcsinh((10 + (40 / b + reach) / scale) / 4)
    steps = np.linspace(first, last, int(_largest(last - first) * 4 / spacing) + 2)
    unit = np.exp2(np.floor(np.log2(spacing * scale * np.cosh(steps))))
    units = (centre + 4 * scale * np.sinh(steps)) / unit
    return np.asarray(np.where(steps < 0, np.floor(units), np.ceil(units)) * unit)
