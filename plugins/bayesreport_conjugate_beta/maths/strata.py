"""Two arms compared at the same mix of strata. Each arm's rate is a weighted sum of independent rates."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import special

from bayesreport.kit.numerics import Array, log_logit_density
from bayesreport_conjugate_beta.maths import beta
from bayesreport_conjugate_beta.maths.comparison import Comparison, Effect
from bayesreport_conjugate_beta.maths.mixture import Component, Mixture
from bayesreport_conjugate_beta.maths.sums import convolved

_MOST_POINTS = 200_000


def shared_out(prior: Mixture, weights: Array) -> Mixture:
    """A prior for each stratum, such that together they are worth as much as the one stated."""
    return Mixture(Component(w, a * weights, b * weights) for w, a, b in prior.components)


class _Lattice(NamedTuple):
    """Masses at evenly spaced rates, and their running total at the edges between those."""

    rates: Array
    masses: Array
    edges: Array
    below: Array


def _shortfall(belief: Mixture, rate: Array) -> Array:
    """The mean of max(rate − θ, 0). Its second differences put θ on a lattice and keep its mean."""
    inside = np.clip(rate, 1e-300, 1 - 2**-53)
    terms = (
        (inside - a / (a + b)) * beta.tail_below(a, b, inside)
        + np.exp(log_logit_density(a, b, special.logit(inside))) / (a + b)
        for _, a, b in belief.components
    )
    return np.asarray(belief.average(terms) + np.maximum(rate - 1, 0))


def _weighted_sum(beliefs: Mixture, weights: Array, sd: float) -> _Lattice:
    ends = np.array([beta.bulk(a, b) for _, a, b in beliefs.components])
    lows, highs = ends[:, 0].min(0), ends[:, 1].max(0)
    step = max(sd / max(100, 25 * len(weights) ** 0.5), weights @ (highs - lows) / _MOST_POINTS)
    sizes = np.ceil(weights * (highs - lows) / step).astype(np.intp) + 3
    entry, starts = np.repeat(np.arange(len(sizes)), sizes), np.cumsum(sizes) - sizes
    places = np.arange(sizes.sum()) - starts[entry]
    shortfalls = _shortfall(beliefs.take(entry), lows[entry] + places * step / weights[entry])
    parts = [
        np.maximum(np.diff(np.diff(part) * weight / step, prepend=0, append=1), 0)
        for part, weight in zip(np.split(shortfalls, starts[1:]), weights, strict=True)
    ]
    masses = convolved(parts)
    edges = np.clip(weights @ lows + step * (np.arange(len(masses) + 1) - 0.5), 0, 1)
    kept = masses > 1e-14
    return _Lattice((edges[:-1] + edges[1:])[kept] / 2, masses[kept], edges, np.append(0, np.cumsum(masses)))


def _shifted(rates: Array, effect: Effect, gap: float) -> Array:
    if effect == "difference":
        return rates + gap
    if effect == "ratio":
        return np.asarray(rates * np.exp(min(gap, 700)))
    return np.asarray(special.expit(special.logit(rates) + gap))


class Stratified(Comparison):
    """`arm` and `control` are the Betas with the mean and variance of the two weighted sums."""

    def __init__(self, arm: Mixture, control: Mixture, weights: Array) -> None:
        self.strata, self.weights = (arm, control), weights
        super().__init__(
            *(Mixture.of_moments(weights @ each.mean(), weights**2 @ each.variance()) for each in self.strata)
        )

    @cached_property
    def _lattices(self) -> list[_Lattice]:
        wholes = zip(self.strata, (self.arm, self.control), strict=True)
        return [_weighted_sum(strata, self.weights, whole.sd()) for strata, whole in wholes]

    def prob_higher(self, higher: bool = True) -> float:
        return self.tails("difference", higher)(0)

    def tails(self, effect: Effect, upper: bool) -> Callable[[float], float]:
        # Summing over the narrower arm keeps the summand smooth.
        flipped = bool(self.arm.sd() < self.control.sd())
        wide, narrow = self._lattices[:: -1 if flipped else 1]

        def tail(gap: float) -> float:
            partners = _shifted(narrow.rates, effect, -gap if flipped else gap)
            below = np.interp(partners, wide.edges, wide.below)
            return float(np.clip(narrow.masses @ (1 - below if upper != flipped else below), 0, 1))

        return tail
