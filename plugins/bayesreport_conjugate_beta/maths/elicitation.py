"""The Beta distribution that has two given quantiles."""

import numpy as np
from scipy import special

from bayesreport.kit.numerics import Array, solve
from bayesreport_conjugate_beta.maths import beta
from bayesreport_conjugate_beta.maths.mixture import probit


def from_quantiles(lower: tuple[float, float], upper: tuple[float, float]) -> tuple[float, float] | None:
    """(a, b) from two rising (probability, rate) pairs, or None if a + b would be past 1e-9 to 1e12.

    For each strength a + b one mean meets the lower quantile, and the mass below the upper rate then
    grows with the strength.
    """

    def miss(pair: tuple[float, float], strength: Array, log_odds: Array) -> Array:
        a, b = strength * special.expit(log_odds), strength * special.expit(-log_odds)
        return np.asarray(probit(beta.tail(a, b, pair[1], upper=False)) - probit(pair[0]))

    def centre(strength: Array) -> Array:
        return solve(lambda log_odds: miss(lower, strength, log_odds), -60, 60, 1e-15)

    strength = np.exp(
        solve(lambda u: miss(upper, np.exp(u), centre(np.exp(u))), np.log(1e-9), np.log(1e12), 1e-13)
    )
    log_odds = centre(strength)
    if max(abs(miss(pair, strength, log_odds)) for pair in (lower, upper)) > 1e-6:
        return None
    return float(strength * special.expit(log_odds)), float(strength * special.expit(-log_odds))
