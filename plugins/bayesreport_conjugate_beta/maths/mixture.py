"""A mixture of Beta distributions, which stays one when it is updated with successes and failures."""

import math
from collections.abc import Iterable
from functools import reduce
from typing import NamedTuple

import numpy as np
from scipy import special

from bayesreport.kit.numerics import Array, Real, log_beta_binomial, log_logit_density, solve
from bayesreport_conjugate_beta.maths import beta


class Component(NamedTuple):
    """A Beta distribution and the logarithm of its weight, which may be too small for a float."""

    log_weight: Real
    a: Real
    b: Real


def log_sum(terms: Iterable[Real]) -> Real:
    return reduce(np.logaddexp, terms)


def probit(probability: Real) -> Real:
    """A scale on which tail probabilities are nearly straight, so that roots are found in few steps."""
    return np.clip(special.ndtri(np.minimum(probability, 1)), -40, 40)


class Mixture:
    """Belief about a rate. Updated with arrays of counts, it holds one distribution for each entry."""

    def __init__(self, components: Iterable[Component]) -> None:
        self.components = tuple(components)
        self.weights = [1.0] if self.is_one_beta else [np.exp(c.log_weight) for c in self.components]

    @classmethod
    def beta(cls, a: Real, b: Real) -> "Mixture":
        return cls([Component(0.0, a, b)])

    @classmethod
    def of_moments(cls, mean: Real, variance: Real) -> "Mixture":
        """The Beta with this mean and variance, or the nearest that floats can hold."""
        mean = np.clip(mean, 1e-100, 1 - 2**-53)
        strength = np.maximum(mean * (1 - mean) / variance - 1, 1e-6)
        return cls.beta(mean * strength, (1 - mean) * strength)

    @classmethod
    def weighted(cls, parts: Iterable[tuple[float, float, float]]) -> "Mixture":
        """From (weight, a, b), leaving out those of no weight."""
        kept = [part for part in parts if part[0] > 0]
        total = math.fsum(weight for weight, _, _ in kept)
        return cls(Component(math.log(weight / total), a, b) for weight, a, b in kept)

    @property
    def parts(self) -> list[tuple[Real, Real, Real]]:
        """The weight, a and b of each component."""
        return [(weight, a, b) for weight, (_, a, b) in zip(self.weights, self.components, strict=True)]

    @property
    def is_one_beta(self) -> bool:
        return len(self.components) == 1

    @property
    def is_uniform(self) -> bool:
        return all(a == b == 1 for _, a, b in self.components)

    @property
    def is_vague(self) -> bool:
        """Whether every component is flat or rises towards an end."""
        return all(max(a, b) <= 1 for _, a, b in self.components)

    def updated(self, successes: Real, failures: Real) -> "Mixture":
        """The posterior. Each weight is multiplied by the probability that its component gave the data."""
        if self.is_one_beta:
            _, a, b = self.components[0]
            return Mixture.beta(a + successes, b + failures)
        joint = self._log_joint(successes, failures)
        largest = reduce(np.maximum, joint)
        total = log_sum(term - largest for term in joint)
        return Mixture(
            Component(term - largest - total, a + successes, b + failures)
            for term, (_, a, b) in zip(joint, self.components, strict=True)
        )

    def _log_joint(self, successes: Real, failures: Real) -> list[Real]:
        return [w + log_beta_binomial(a, b, successes, failures) for w, a, b in self.components]

    def log_marginal(self, successes: Real, failures: Real) -> Real:
        """The log probability of so many successes in so many trials."""
        return log_sum(self._log_joint(successes, failures))

    def with_uniform(self, weight: float) -> "Mixture":
        """Mixed with a uniform component, which comes last."""
        kept = [(w + math.log1p(-weight), a, b) for w, a, b in self.components] if weight < 1 else []
        added = [(math.log(weight), 1.0, 1.0)] if weight > 0 else []
        return Mixture(Component(*part) for part in kept + added)

    def take(self, entries: Array | slice) -> "Mixture":
        """Some entries of a mixture of arrays. A single distribution counts as one entry."""
        return Mixture(
            Component(*(field[entries] for field in np.broadcast_arrays(*np.atleast_1d(*component))))
            for component in self.components
        )

    def entry(self, index: int) -> "Mixture":
        """One entry of a mixture of arrays, as a single distribution."""
        return Mixture(
            Component(*(float(field[index] if np.ndim(field) else field) for field in component))
            for component in self.components
        )

    def average(self, values: Iterable[Real]) -> Real:
        """The weighted mean of one value for each component."""
        return sum(weight * value for weight, value in zip(self.weights, values, strict=True))

    def mean(self) -> Real:
        return self.average(a / (a + b) for _, a, b in self.components)

    def variance(self) -> Real:
        within = self.average(a * b / ((a + b) ** 2 * (a + b + 1)) for _, a, b in self.components)
        if self.is_one_beta:
            return within
        mean, rest = self.mean(), self.average(b / (a + b) for _, a, b in self.components)
        return within + self.average(((a * rest - b * mean) / (a + b)) ** 2 for _, a, b in self.components)

    def sd(self) -> Real:
        return self.variance() ** 0.5

    def trial_variance(self) -> Real:
        """The mean of θ(1 − θ)."""
        return self.average(a * b / ((a + b) * (a + b + 1)) for _, a, b in self.components)

    def ess(self) -> Real:
        """The a + b of the Beta with this mean and variance: m(1 − m)/v − 1, without the subtraction."""
        if self.is_one_beta:
            return self.components[0].a + self.components[0].b
        return self.trial_variance() / self.variance()

    def log_density(self, z: Real) -> Real:
        """The log density of z = logit θ."""
        return log_sum(w + log_logit_density(a, b, z) for w, a, b in self.components)

    def log_height(self, z: Real) -> Real:
        """The log density of θ itself, at z = logit θ."""
        return self.log_density(z) - special.log_expit(z) - special.log_expit(-z)

    def tail(self, rate: float, upper: bool) -> Real:
        """The probability above `rate`, or below it."""
        if self.is_one_beta:
            return beta.tail(self.components[0].a, self.components[0].b, rate, upper)
        mass = self.average(beta.tail(a, b, rate, upper) for _, a, b in self.components)
        return mass / sum(self.weights)  # Rounding in the weights must not take it past 1.

    def probability(self, rate: float, upper: bool) -> float:
        """`tail` as a plain number: an `int` where it is exactly 0 or 1, and not merely rounded to that."""
        return int(rate != upper) if rate in (0, 1) else float(self.tail(rate, upper))

    def logit_tail(self, z: Real, upper: bool) -> Real:
        return self.average(beta.logit_tail(a, b, z, upper) for _, a, b in self.components)

    def between(self, low: float, high: float) -> float:
        """The probability of a range, from whichever tails are small."""
        if (low, high) == (0, 1):
            return 1
        if self.tail(low, upper=False) > 0.5:
            return max(float(self.tail(low, upper=True) - self.tail(high, upper=True)), 0.0)
        return max(float(self.tail(high, upper=False) - self.tail(low, upper=False)), 0.0)

    def knots(self, spacing: float, reach: Real = 0.0) -> Array:
        """Rising values of z that follow every component; see `beta.knots`."""
        return np.sort(np.concatenate([beta.knots(a, b, spacing, reach) for _, a, b in self.components]), 0)

    def quantile(self, mass: float, upper: bool = False) -> Real:
        """The rate with `mass` below it, or above it."""
        if self.is_one_beta:
            _, a, b = self.components[0]
            rate = (special.betainccinv if upper else special.betaincinv)(a, b, mass)
            # SciPy's inverse is quick but at times wrong, as for Beta(1000, 1e9), so it must prove itself.
            proved = abs((special.betaincc if upper else special.betainc)(a, b, rate) - mass) < 1e-9 * mass
            if proved.all():
                return rate
            if proved.ndim:
                rate[~proved] = special.expit(self.take(~proved).logit_quantile(mass, upper))
                return rate
        return special.expit(self.logit_quantile(mass, upper))

    def logit_quantile(self, mass: float, upper: bool = False) -> Real:
        ends, target = self.knots(8), probit(mass)
        # On the scale of asinh z, a bracket that a tiny parameter has made vast closes as fast as any.
        root = solve(
            lambda u: probit(self.logit_tail(np.sinh(u), upper)) - target,
            np.arcsinh(ends[0]),
            np.arcsinh(ends[-1]),
            1e-14,
        )
        return np.sinh(root)

    def eti(self, level: float) -> list[Real]:
        """The equal-tailed interval."""
        return [self.quantile((1 - level) / 2), self.quantile((1 - level) / 2, upper=True)]
