"""The gamma distribution, with tails that keep their digits when the shape is in the billions."""

from typing import NamedTuple

import numpy as np
from scipy import special

from bayesreport.kit.numerics import Array, Real, first_true, solve


class Gamma(NamedTuple):
    """Its density is proportional to x^(shape − 1) e^(−rate · x). Both may be arrays."""

    shape: Real
    rate: Real

    def updated(self, events: Real, exposure: Real) -> "Gamma":
        return Gamma(self.shape + events, self.rate + exposure)

    @property
    def mean(self) -> Real:
        return self.shape / self.rate

    @property
    def sd(self) -> Real:
        return self.shape**0.5 / self.rate

    def quantile(self, probability: Real) -> Real:
        return special.gammaincinv(self.shape, probability) / self.rate

    def tails(self, value: Real) -> tuple[Real, Real]:
        """The probabilities below and above a value."""
        shape, x = self.shape, value * self.rate
        below, above = special.gammainc(shape, x), special.gammaincc(shape, x)
        # Here SciPy cuts a series short. Temme's expansion (DLMF 8.12) is then good to 1e-8.
        far = (shape > 1e5) & (x < shape - 4 * np.sqrt(shape)) & (x > shape / 2)
        gap = np.where(far, (x - shape) / shape, -0.5)
        eta = -np.sqrt(2 * (gap - np.log1p(gap)))
        rest = np.exp(-shape * eta**2 / 2) / np.sqrt(2 * np.pi * shape) * (1 / gap - 1 / eta)
        small = special.ndtr(eta * np.sqrt(shape)) - rest
        return np.where(far, small, below)[()], np.where(far, 1 - small, above)[()]

    def curve(self, scale: float = 1) -> tuple[Array, Array]:
        """Of the variable times `scale`: points where its mass is, and the density there."""
        low, high = self.quantile(np.array([1e-5, 1 - 1e-5]))
        x = np.linspace(max(low, high / 2000), max(high, 1e-300), 400)
        log = (self.shape - 1) * np.log(x / x[200]) - self.rate * (x - x[200])
        heights = np.exp(log - log.max())
        return x * scale, heights / np.trapezoid(heights, x * scale) * (1 - self.tails(x[0])[0])

    def ratio_tails(self, other: "Gamma", value: Real) -> tuple[Real, Real]:
        """The probabilities that this, divided by an independent other, is below and above a value."""
        odds = value * self.rate / other.rate
        # Each tail is taken from the share that is nearer 0, since one near 1 has lost digits.
        turned = odds > 1
        first, second = np.where(turned, other.shape, self.shape), np.where(turned, self.shape, other.shape)
        share = np.where(turned, 1, odds) / (1 + odds)
        near, far = special.betainc(first, second, share), special.betaincc(first, second, share)
        return np.where(turned, far, near)[()], np.where(turned, near, far)[()]

    def ratio_quantiles(self, other: "Gamma", probabilities: Array) -> Array:
        def excess(log: Array) -> Array:
            below, _ = Gamma(self.shape, 1).ratio_tails(Gamma(other.shape, 1), np.exp(log))
            return np.asarray(below - probabilities)

        with np.errstate(all="ignore"):
            log = np.log(special.betaincinv(self.shape, other.shape, probabilities))
            log = np.clip(
                log - np.log(special.betainccinv(other.shape, self.shape, probabilities)), -600, 600
            )
        # SciPy's inverse is quick, but wrong for some large shapes.
        if not (np.abs(excess(log)) < 1e-10).all():
            log = solve(excess, np.full(len(log), -600.0), 600.0, 1e-14)
        return np.asarray(np.exp(log) * other.rate / self.rate)

    def count_tails(self, exposure: float, count: Real) -> tuple[Real, Real]:
        """The probabilities of fewer than `count` events over an exposure, and of at least as many."""
        at_least, fewer = Gamma(np.maximum(count, 1.0), 1).ratio_tails(self, exposure)
        return np.where(count > 0, fewer, 0.0)[()], np.where(count > 0, at_least, 1.0)[()]

    def count_quantiles(self, exposure: float, probabilities: Array) -> Array:
        def reaches(count: Array, at: Array) -> Array:
            return np.asarray(self.count_tails(exposure, count + 1)[0] >= probabilities[at])

        most = min(2 * exposure * self.quantile(1 - 1e-9) + 100, 2**53)
        return first_true(reaches, np.zeros(len(probabilities)), most)
