"""Many differences of two independent rates at once, by one fixed rule of integration.

An entry on which the rule cannot prove itself is left to `Comparison`, which adapts but takes far longer.
"""

from functools import cache, cached_property

import numpy as np
from scipy import special

from bayesreport.kit.numerics import Array, log_logit_density, solve
from bayesreport_conjugate_beta.maths import beta
from bayesreport_conjugate_beta.maths.comparison import Comparison
from bayesreport_conjugate_beta.maths.mixture import Component, Mixture, probit

_TOLERANCE = 1e-6


@cache
def _rule(is_steep: bool) -> tuple[Array, Array]:
    """Nodes on [0, 1] that crowd at the ends, where a density may go like a square root, or be steeper."""
    if is_steep:  # The tanh-sinh rule.
        steps = np.arange(-5.5, 3.2, 0.1)[:, None]
        z = np.pi * np.sinh(steps)
        return special.expit(z), 0.1 * np.pi * np.cosh(steps) * special.expit(z) * special.expit(-z)
    nodes, weights = np.polynomial.legendre.leggauss(44)
    angles = (nodes[:, None] + 1) * np.pi / 4
    return np.sin(angles) ** 2, weights[:, None] * np.sin(2 * angles) * np.pi / 4


def _masses(a: Array, b: Array, low: Array, high: Array, is_steep: bool) -> tuple[Array, Array]:
    nodes, weights = _rule(is_steep)
    rates = np.clip(low + (high - low) * nodes, 1e-300, 1 - 2**-53)
    density = np.exp(log_logit_density(a, b, special.logit(rates))) / (rates * (1 - rates))
    return rates, density * weights * (high - low)


def _ordered(one: Component, other: Component) -> tuple[Array, Array, Array]:
    """Whether the first is the narrower, and the parameters of the wider and of the narrower."""
    flipped = Mixture.beta(one.a, one.b).variance() < Mixture.beta(other.a, other.b).variance()
    return flipped, np.where(flipped, other[1:], one[1:]), np.where(flipped, one[1:], other[1:])


def _below(arms: Mixture, controls: Mixture, gap: Array, is_steep: bool) -> Array:
    def of_pair(one: Component, other: Component) -> Array:
        flipped, (a, b), (c, d) = _ordered(one, other)
        shift = np.where(flipped, -gap, gap)
        low, high = np.clip(beta.bulk(c, d), -shift, 1 - shift)
        rates, masses = _masses(c, d, low, high, is_steep)
        mass = (masses * beta.tail_below(a, b, np.clip(rates + shift, 0, 1))).sum(0)
        mass += beta.tail_below(d, c, np.clip(shift, 0, 1))
        return np.asarray(np.where(flipped, 1 - mass, mass))

    below = arms.average(
        controls.average(of_pair(one, other) for other in controls.components) for one in arms.components
    )
    return np.asarray(np.clip(below, 0, 1))


class Differences:
    """Each entry of `arms` less the same entry of `controls`."""

    def __init__(self, arms: Mixture, controls: Mixture) -> None:
        self.arms, self.controls = arms, controls
        self.means: Array = arms.mean() - controls.mean()
        self.sds: Array = (arms.variance() + controls.variance()) ** 0.5
        shapes = [
            np.min(shape) for each in (arms, controls) for _, *both in each.components for shape in both
        ]
        self._is_steep = bool(min(shapes) < 0.5)

    @cached_property
    def _suits_rule(self) -> Array:
        suits = np.ones(len(self.means), bool)
        for one in self.arms.components:
            for other in self.controls.components:
                _, _, (c, d) = _ordered(one, other)
                suits &= abs(_masses(c, d, *beta.bulk(c, d), self._is_steep)[1].sum(0) - 1) < _TOLERANCE
        return suits

    def exact(self, entry: int) -> Comparison:
        return Comparison(self.arms.entry(entry), self.controls.entry(entry))

    def below(self, gap: float) -> Array:
        masses = _below(self.arms, self.controls, np.full(len(self.means), gap), self._is_steep)
        for entry in np.flatnonzero(~self._suits_rule).tolist():
            masses[entry] = self.exact(entry).prob_past(gap, upper=False)
        return masses

    def quantile(self, mass: float) -> Array:
        """By the secant method from the normal approximation, on a scale where that is a straight line."""
        target, count = probit(mass), len(self.means)
        gaps, slopes = np.clip(self.means + target * self.sds, -1, 1), self.sds.copy()
        earlier, missed, found = np.zeros(count), np.zeros(count), np.zeros(count, bool)
        suits = self._suits_rule & (1e-4 < mass < 1 - 1e-4)
        left = np.flatnonzero(suits)
        for attempt in range(6):
            if not left.size:
                break
            miss = (
                probit(_below(self.arms.take(left), self.controls.take(left), gaps[left], self._is_steep))
                - target
            )
            if attempt:
                rise = miss - missed[left]
                slopes[left] = (gaps[left] - earlier[left]) / np.where(rise == 0, np.inf, rise)
            earlier[left], missed[left] = gaps[left], miss
            gaps[left] = np.clip(gaps[left] - np.clip(miss, -2, 2) * slopes[left], -1, 1)
            found[left] = abs(miss) < 10 * _TOLERANCE
            left = left[~found[left]]
        if (left := np.flatnonzero(suits & ~found)).size:
            gaps[left] = self._bracketed(left, target)
        for entry in np.flatnonzero(~suits).tolist():
            gaps[entry] = self.exact(entry).quantile("difference", mass)
        return np.asarray(gaps)

    def _bracketed(self, entries: Array, target: float) -> Array:
        """Where the mass piles up at 0, a quantile may have any order of magnitude."""
        arms, controls, unit = self.arms.take(entries), self.controls.take(entries), 1e-12 * self.sds[entries]

        def miss(size: Array) -> Array:
            return np.asarray(probit(_below(arms, controls, unit * np.sinh(size), self._is_steep)) - target)

        return np.asarray(unit * np.sinh(solve(miss, -np.arcsinh(1 / unit), np.arcsinh(1 / unit), 1e-6)))
