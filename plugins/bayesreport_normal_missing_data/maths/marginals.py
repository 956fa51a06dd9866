"""Belief about one number: a normal, a t, or an average of normals over draws."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from statistics import NormalDist

import numpy as np

from bayesreport_normal_missing_data.maths.convergence import standard_error
from bayesreport_normal_missing_data.maths.linear import Floats

_STANDARD = NormalDist()


def _bell(distances: Floats) -> Floats:
    return np.exp(-(distances**2) / 2) / math.sqrt(2 * math.pi)


def _below(distances: Floats) -> Floats:
    from scipy.special import ndtr  # Slow to import, and a known covariance does without it.

    probabilities: Floats = ndtr(distances)
    return probabilities


@dataclass(frozen=True)
class Normal:
    mean: float
    sd: float

    @property
    def median(self) -> float:
        return self.mean

    def interval(self, level: float) -> tuple[float, float]:
        reach = -_STANDARD.inv_cdf((1 - level) / 2) * self.sd
        return self.mean - reach, self.mean + reach

    def prob_above(self, value: float) -> float:
        return math.erfc((value - self.mean) / self.sd / math.sqrt(2)) / 2

    def prob_below(self, value: float) -> float:
        return self.prob_above(2 * self.mean - value)

    def density(self, values: Floats) -> Floats:
        return _bell((values - self.mean) / self.sd) / self.sd


@dataclass(frozen=True)
class Student:
    median: float
    scale: float
    tail: float
    """The degrees of freedom."""

    @property
    def mean(self) -> float | None:
        return self.median if self.tail > 1 else None

    @property
    def sd(self) -> float | None:
        return self.scale * math.sqrt(self.tail / (self.tail - 2)) if self.tail > 2 else None

    def interval(self, level: float) -> tuple[float, float]:
        from scipy.special import stdtrit

        reach = -float(stdtrit(self.tail, (1 - level) / 2)) * self.scale
        return self.median - reach, self.median + reach

    def prob_above(self, value: float) -> float:
        from scipy.special import stdtr

        return float(stdtr(self.tail, (self.median - value) / self.scale))

    def prob_below(self, value: float) -> float:
        return self.prob_above(2 * self.median - value)

    def density(self, values: Floats) -> Floats:
        df, distances = self.tail, (values - self.median) / self.scale
        peak = math.lgamma((df + 1) / 2) - math.lgamma(df / 2) - math.log(math.pi * df) / 2
        return np.asarray(np.exp(peak - (df + 1) / 2 * np.log1p(distances**2 / df)) / self.scale)


@dataclass(frozen=True, eq=False)
class Mixture:
    """Equal parts of N(origin + centres[s], spreads[s]²), one for each draw s.

    Averaging each draw's conditional distribution has less Monte Carlo error than counting draws.
    Moments of an order below `tail` are known to exist. `exact` holds the centre and the variance where
    they have a closed form. `chains` is 0 for independent draws.
    """

    origin: float
    centres: Floats
    spreads: Floats
    chains: int
    tail: float
    exact: tuple[float, float] | None = None
    _ends: dict[tuple[float, int], float] = field(default_factory=dict)
    _errors: dict[float, float] = field(default_factory=dict)

    @cached_property
    def mean(self) -> float | None:
        centre = self.exact[0] if self.exact else float(self.centres.mean())
        return self.origin + centre if self.tail > 1 else None

    @cached_property
    def sd(self) -> float | None:
        variance = self.exact[1] if self.exact else float(self.squares.mean())
        return math.sqrt(variance) if self.tail > 2 else None

    @property
    def squares(self) -> Floats:
        """Each draw's contribution to the variance."""
        squares: Floats = (self.centres - self.centres.mean()) ** 2 + self.spreads**2
        return squares

    @property
    def median(self) -> float:
        return self.origin + self._end(0.5, 1)

    def interval(self, level: float) -> tuple[float, float]:
        tail = (1 - level) / 2
        return self.origin + self._end(tail, 1), self.origin + self._end(tail, -1)

    def prob_above(self, value: float) -> float:
        return float(self._above(value).mean())

    def prob_below(self, value: float) -> float:
        return float(_below((value - self.origin - self.centres) / self.spreads).mean())

    def density(self, values: Floats) -> Floats:
        """For drawing: from a thousand or so of the draws."""
        some = slice(None, None, max(len(self.centres) // 1000, 1))
        distances = ((values - self.origin)[:, None] - self.centres[some]) / self.spreads[some]
        density: Floats = (_bell(distances) / self.spreads[some]).mean(axis=1)
        return density

    @cached_property
    def mean_error(self) -> float:
        return 0.0 if self.exact or self.mean is None else standard_error(self.centres, self.chains)

    @cached_property
    def sd_error(self) -> float:
        if self.exact or self.sd is None:
            return 0.0
        return standard_error(self.squares / self.sd**2, self.chains) * self.sd / 2

    def prob_error(self, value: float) -> float:
        return standard_error(self._above(value), self.chains)

    def quantile_error(self, quantile: float) -> float:
        if quantile not in self._errors:
            self._errors[quantile] = self.prob_error(quantile) / float(self.density(np.array([quantile]))[0])
        return self._errors[quantile]

    def _above(self, value: float) -> Floats:
        return _below((self.centres - (value - self.origin)) / self.spreads)

    def _end(self, tail: float, side: int) -> float:
        if (tail, side) not in self._ends:
            self._ends[tail, side] = side * _quantile(side * self.centres, self.spreads, tail)
        return self._ends[tail, side]


def _quantile(centres: Floats, spreads: Floats, probability: float) -> float:
    """By Newton's method, halving the bracket whenever a step would leave it."""
    own = centres + _STANDARD.inv_cdf(probability) * spreads
    low, high, point = float(own.min()), float(own.max()), float(np.median(own))
    for _ in range(500):
        distances = (point - centres) / spreads
        excess = float(_below(distances).mean()) - probability
        if abs(excess) <= 1e-11 * probability or not low < point < high:
            break
        low, high = (low, point) if excess > 0 else (point, high)
        point -= excess / max(float((_bell(distances) / spreads).mean()), 1e-300)
        if not low < point < high:
            point = (low + high) / 2
    return point


Marginal = Normal | Student | Mixture
