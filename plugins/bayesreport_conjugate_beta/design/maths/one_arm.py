"""A study that succeeds when the posterior puts enough probability on one side of a rate."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bayesreport.kit.numerics import Array, Real, first_true
from bayesreport_conjugate_beta.design.maths.hits import Counts, of_hits, reaches
from bayesreport_conjugate_beta.maths import beta
from bayesreport_conjugate_beta.maths.mixture import Mixture

_PROBES = 96
"""Counts tried at once in the search for one boundary: so many cost little more than one."""


@dataclass(frozen=True)
class RateRule:
    """The goal is θ > threshold or, unless `upper`, θ < threshold."""

    prior: Mixture
    threshold: float
    upper: bool

    @classmethod
    def classical(cls, threshold: float, upper: bool) -> "RateRule":
        """The exact binomial test. Its p-value is the doubt under a prior of one miss and no hit."""
        return cls(of_hits(Mixture.beta(1e-50, 1.0), upper), threshold, upper)

    @cached_property
    def beliefs(self) -> tuple[Mixture, Mixture]:
        return of_hits(self.prior, self.upper), Mixture.beta(1.0, 1.0)

    def doubts(self, hits: Real, trials: Real) -> Real:
        counts = (hits, trials - hits) if self.upper else (trials - hits, hits)
        return self.prior.updated(*counts).tail(self.threshold, not self.upper)

    def doubt(self, hits: Counts, size: Counts) -> float:
        return float(self.doubts(hits.arm, size.arm))

    def needed(self, size: Counts, probability: float) -> Array:
        low, high = 0, size.arm + 1
        while low < high:
            hits = np.arange(low, high, (high - low) // _PROBES + 1)
            passed = reaches(self.doubts(hits, size.arm), probability)
            low, high = hits[~passed].max(initial=low - 1) + 1, hits[passed].min(initial=high)
        return np.array([high])

    def hits_needed(self, trials: Array, probability: float, low: Real = 0, high: Real = None) -> Array:
        """As `needed`, for each of many sizes."""
        return first_true(
            lambda hits, entry: reaches(self.doubts(hits, trials[entry]), probability),
            low,
            trials + 1 if high is None else high,
        )

    def size_allowing(self, misses: int, probability: float, limit: int) -> int | None:
        """The fewest trials that succeed with so many misses among them."""
        found = first_true(
            lambda trials, _: reaches(self.doubts(trials - misses, trials), probability),
            misses + 1,
            limit + 1,
        )
        return int(found[0]) if found[0] <= limit else None

    def chance_of_hits(self, hits: Real, trials: Real, rate: float) -> Array:
        """The probability of at least so many hits."""
        enough, rest = np.maximum(hits, 1), np.maximum(trials - hits + 1, 1)
        mass = beta.tail(*((enough, rest) if self.upper else (rest, enough)), rate, not self.upper)
        return np.where(hits <= 0, 1.0, np.where(hits > trials, 0.0, mass))

    def sizes(
        self, probability: float, rate: float, power: float, limit: int
    ) -> tuple[int | None, int | None]:
        """The first number of trials with this power, and the first from which all up to `limit` have it.

        One more trial adds 0 or 1 to the hits needed. That bounds the power over a whole stretch of sizes
        from the boundary at its ends, so only the stretches that might hold a crossing are halved.
        """
        wanted = power * (1 - 1e-12)
        sizes = np.unique(np.geomspace(1, limit, 100).round().astype(np.int64))
        hits = self.hits_needed(sizes, probability)
        enough = self.chance_of_hits(hits, sizes, rate) >= wanted
        first, last_short = sizes[enough].min(initial=limit + 1), sizes[~enough].max(initial=0)
        start, stop, fewest, most = sizes[:-1], sizes[1:], hits[:-1], hits[1:]
        while start.size:
            # The boundary is easiest if it stays level and then climbs, and hardest if it climbs at once.
            climb = most - fewest
            may_reach = (start < first) & (self.chance_of_hits(fewest, stop - climb, rate) >= wanted)
            may_miss = (stop > last_short) & (self.chance_of_hits(most, start + climb, rate) < wanted)
            unsettled = (may_reach | may_miss) & (stop - start > 1)
            start, stop, fewest, most = (part[unsettled] for part in (start, stop, fewest, most))
            middle = (start + stop) // 2
            low, high = np.maximum(fewest, most - (stop - middle)), np.minimum(most, fewest + middle - start)
            hits = self.hits_needed(middle, probability, low, high)
            enough = self.chance_of_hits(hits, middle, rate) >= wanted
            first, last_short = middle[enough].min(initial=first), middle[~enough].max(initial=last_short)
            start, stop = np.append(start, middle), np.append(middle, stop)
            fewest, most = np.append(fewest, hits), np.append(hits, most)
        return (int(first) if first <= limit else None), (int(last_short) + 1 if last_short < limit else None)
