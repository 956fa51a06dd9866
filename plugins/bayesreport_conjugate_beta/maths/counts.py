"""The distribution of a count of successes whose rate is uncertain: a mixture of beta-binomials."""

from bisect import bisect_left
from functools import cached_property

import numpy as np
from scipy import special

from bayesreport.kit.numerics import Array, Real, integrate
from bayesreport_conjugate_beta.maths import beta
from bayesreport_conjugate_beta.maths.mixture import Mixture

_SUMMED = 2000
"""Terms added one by one at each end of a long sum. Further in, they vary slowly enough to integrate."""
_TIE = 1e-7


class Predictive:
    """The number of successes in `trials` trials."""

    def __init__(self, belief: Mixture, trials: int) -> None:
        self.belief = belief
        self.trials = trials

    def mean(self) -> float:
        return float(self.trials * self.belief.mean())

    def variance_sampling(self) -> float:
        return float(self.trials * self.belief.trial_variance())

    def variance_parameter(self) -> float:
        return float(self.trials**2 * self.belief.variance())

    def variance(self) -> float:
        return self.variance_sampling() + self.variance_parameter()

    def log_pmf(self, count: Real) -> Real:
        return self.belief.log_marginal(count, self.trials - count)

    def pmf(self, count: Real) -> Real:
        return np.minimum(np.exp(self.log_pmf(count)), 1)

    @cached_property
    def _landmarks(self) -> Array:
        """Counts that follow each component, from the Beta that has about its share's mean and spread."""
        n = self.trials
        shares = [(a * n / (a + b + n), b * n / (a + b + n)) for _, a, b in self.belief.components]
        z = np.concatenate([beta.knots(a + 0.5, b + 0.5, 0.5) for a, b in shares])
        return np.unique(np.round(n * special.expit(z)))

    def _fanned(self, count: int) -> Array:
        steps = 2.0 ** np.arange(self.trials.bit_length() + 1)
        return np.concatenate([count - steps, [count], count + steps])

    def mass(self, first: int, last: int) -> float:
        """The probability of a count from `first` to `last`, as a sum of positive terms however small.

        Here and elsewhere, a probability is the `int` 0 or 1 only if it is exactly that.
        """
        first, last = max(first, 0), min(last, self.trials)
        if first == 0 and last == self.trials:
            return 1
        if first > last:
            return 0
        if last - first < 4 * _SUMMED:
            return min(float(self.pmf(np.arange(first, last + 1)).sum()), 1.0)
        head, foot = self.pmf(first + np.arange(_SUMMED + 1)), self.pmf(last - np.arange(_SUMMED + 1))
        edges = np.concatenate([self._landmarks, self._fanned(first), self._fanned(last)])
        edges = np.unique(np.clip(edges, first + _SUMMED - 0.5, last - _SUMMED + 0.5))
        middle = integrate(lambda count, _: self.pmf(count), edges).sum()
        euler_maclaurin = (head[-1] - head[-2] + foot[-1] - foot[-2]) / 24
        return min(max(float(head[:-1].sum() + foot[:-1].sum() + middle + euler_maclaurin), 0.0), 1.0)

    def interval(self, level: float) -> list[int]:
        """The central counts that leave out no more than half of 1 − `level` on each side."""
        side, n = (1 - level) / 2 * (1 + 1e-9), self.trials
        if n < 10 * _SUMMED:
            pmf = self.pmf(np.arange(n + 1))
            low, high = (int(np.searchsorted(np.cumsum(end), side, "right")) for end in (pmf, pmf[::-1]))
        else:
            low = bisect_left(range(n), True, key=lambda count: self.mass(0, count) > side)
            high = bisect_left(range(n), True, key=lambda count: self.mass(n - count, n) > side)
        return [low, n - high]

    def surprise(self, seen: int) -> float:
        """The probability of all counts that are no more probable than the one seen."""
        n, bar = self.trials, float(self.log_pmf(seen)) + _TIE
        if n < _SUMMED:
            logs = self.log_pmf(np.arange(n + 1))
            return 1 if logs.max() <= bar else min(float(np.exp(logs[logs <= bar]).sum()), 1.0)
        counts = np.concatenate([self._landmarks, *map(self._fanned, (0, seen, n))])
        counts = np.unique(np.clip(counts, 0, n))
        # Close in on each crossing of the bar, and on each peak or dip, which might hide two crossings.
        while True:
            logs = self.log_pmf(counts)
            rare, rise = logs <= bar, np.diff(logs)
            turns = (rise[:-1] * rise[1:] <= 0) & (abs(rise[:-1]) + abs(rise[1:]) > _TIE / 100)
            turns &= abs(logs[1:-1] - bar) < 10 * (abs(rise[:-1]) + abs(rise[1:]))
            unsure = (rare[:-1] != rare[1:]) | np.append(turns, False) | np.append(False, turns)
            cells = np.flatnonzero(unsure & (np.diff(counts) > 1))
            if not cells.size:
                break
            counts = np.union1d(counts, np.round(np.linspace(counts[cells], counts[cells + 1], 17)))
        if rare.all():
            return 1
        starts = counts[rare & ~np.append(False, rare[:-1])]
        stops = counts[rare & ~np.append(rare[1:], False)]
        return min(sum(self.mass(int(a), int(b)) for a, b in zip(starts, stops, strict=True)), 1.0)
