"""A prior density raised to a power. One Beta stays a Beta; a mixture has to be integrated."""

import math
from collections.abc import Callable

import numpy as np
from scipy import special

from bayesreport.kit.numerics import Array, Real, integrate, log_logit_density
from bayesreport_conjugate_beta.maths.mixture import Component, Mixture


def _raised(prior: Mixture, power: float) -> Mixture:
    return Mixture(Component(w, power * (a - 1) + 1, power * (b - 1) + 1) for w, a, b in prior.components)


def tempered(prior: Mixture, power: float, successes: float, failures: float) -> Mixture | None:
    """The posterior under the prior to this power, or None if it cannot be normalised."""
    if power == 1:
        return prior.updated(successes, failures)
    raised = _raised(prior, power)
    guide = Mixture(Component(w, a + successes, b + failures) for w, a, b in raised.components)
    if any(min(a, b) <= 0 for _, a, b in guide.components):
        return None
    return guide if prior.is_one_beta else Tempered(guide, prior, power, (successes, failures))


class Tempered(Mixture):
    """Has the moments, tails and quantiles of the posterior. Its components only say where its mass is."""

    def __init__(self, guide: Mixture, prior: Mixture, power: float, counts: tuple[float, float]) -> None:
        super().__init__(guide.components)
        self._prior, self._power, self._counts = prior, power, counts
        self._edges = np.unique(self.knots(2))
        self._log_scale = 0.0
        self._log_scale = float(self.log_density(self._edges).max())
        self._log_scale += float(np.log(self.expectation(np.ones_like)))

    def log_density(self, z: Real) -> Real:
        likelihood = log_logit_density(self._counts[0] + 1, self._counts[1] + 1, z)
        return likelihood + self._power * self._prior.log_height(z) - self._log_scale

    def log_marginal(self, successes: float, failures: float) -> float:
        """Of a prior only: the ratio of the areas with and without the likelihood."""
        after = tempered(self._prior, self._power, successes, failures)
        assert isinstance(after, Tempered)
        return after._log_scale - self._log_scale - math.log(successes + failures + 1)

    def expectation(self, function: Callable[[Array], Array]) -> float:
        """The mean of a function of the rate."""
        weighted = integrate(
            lambda z, _: np.exp(self.log_density(z)) * function(special.expit(z)), self._edges
        )
        return float(weighted.sum())

    def mean(self) -> float:
        return self.expectation(lambda rate: rate)

    def variance(self) -> float:
        mean = self.mean()
        return self.expectation(lambda rate: (rate - mean) ** 2)

    def trial_variance(self) -> float:
        return self.expectation(lambda rate: rate * (1 - rate))

    def tail(self, rate: float, upper: bool) -> Real:
        return self.logit_tail(special.logit(rate), upper)

    def logit_tail(self, z: Real, upper: bool) -> Real:
        inside = np.clip(z, self._edges[0], self._edges[-1])
        edges = np.union1d(self._edges, inside)
        masses = integrate(lambda z, _: np.exp(self.log_density(z)), edges)
        tails = np.append(np.cumsum(masses[::-1])[::-1], 0) if upper else np.append(0, np.cumsum(masses))
        return tails[np.searchsorted(edges, inside)] / tails.max()
