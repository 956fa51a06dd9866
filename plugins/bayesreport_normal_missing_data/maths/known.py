"""The posterior of the means when the covariance is known, for any pattern of gaps.

Rows that have the variables o add nₒ Σₒₒ⁻¹ to the precision J of the means and Σₒₒ⁻¹ sₒ to the score h,
where sₒ is their sum. A normal prior adds Λ and Λm. The posterior is N(J⁻¹h, J⁻¹).
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bayesreport_normal_missing_data.maths.estimands import Estimand
from bayesreport_normal_missing_data.maths.linear import (
    Floats,
    Mask,
    NormalPrior,
    correlation,
    inverse,
    matvec,
    outer,
    sds,
)
from bayesreport_normal_missing_data.maths.marginals import Normal
from bayesreport_normal_missing_data.maths.patterns import Patterns

_NUMBERS_AT_ONCE = 500_000


@dataclass(frozen=True, eq=False)
class NormalPosterior:
    """Belief about the means: normal about `origin + centre`."""

    origin: Floats
    centre: Floats
    covariance: Floats

    def marginal(self, weights: Floats) -> Normal:
        mean = float(weights @ self.origin) + float(weights @ self.centre)
        return Normal(mean, float(weights @ self.covariance @ weights) ** 0.5)


@dataclass(frozen=True, eq=False)
class KnownPosterior:
    """Given the covariance `within` a row, the groups' means are independent."""

    groups: Sequence[NormalPosterior]
    within: Floats

    def marginal(self, estimand: Estimand) -> Normal:
        weights, mean = estimand.on_means(self.within)
        parts = [
            self.groups[g].marginal(estimand.groups[g] * weights)
            for g in np.flatnonzero(estimand.groups).tolist()
        ]
        return Normal(mean + sum(part.mean for part in parts), math.hypot(*(part.sd for part in parts)))

    def covariance(self, groups: Floats) -> Floats:
        """That of a sum of the groups' means."""
        return np.tensordot(groups**2, [group.covariance for group in self.groups], 1)

    def parameters(self, count: int, random: np.random.Generator) -> Iterator[tuple[Floats, Floats]]:
        """`count` draws of the groups' means, each with the covariance."""
        centres = np.array([group.origin + group.centre for group in self.groups])
        roots = np.linalg.cholesky([group.covariance for group in self.groups])
        for _ in range(count):
            yield centres + matvec(roots, random.standard_normal(centres.shape)), self.within


@dataclass(frozen=True, eq=False)
class Likelihood:
    """The log likelihood of one group's means less `origin`: score·μ − μ·precision·μ / 2.

    `saturated` is twice what it could reach if each pattern had means of its own.
    """

    origin: Floats
    precision: Floats
    score: Floats
    saturated: float

    @classmethod
    def of(cls, patterns: Patterns, covariance: Floats, group: int = 0) -> "Likelihood":
        size, units, unitless = len(covariance), sds(covariance), correlation(covariance)
        precision, score, saturated = np.zeros((size, size)), np.zeros(size), 0.0
        step = _NUMBERS_AT_ONCE // size**2 + 1
        members = np.flatnonzero(patterns.groups == group)
        for start in range(0, len(members), step):
            part = members[start : start + step]
            observed, counts, sums = (
                patterns.observed[part],
                patterns.counts[part],
                patterns.sums[part] / units,
            )
            both = observed[:, :, None] & observed[:, None, :]
            # The identity in the place of the gaps lets blocks of every size be inverted together.
            inverses = np.linalg.inv(np.where(both, unitless, np.eye(size))) * both
            scores = matvec(inverses, sums)
            precision += np.einsum("k,kij->ij", counts, inverses)
            score += scores.sum(axis=0)
            saturated += float(np.vecdot(scores, sums) @ (1 / counts))
        return cls(patterns.origin[group], precision / outer(units), score / units, saturated)

    @cached_property
    def informed(self) -> Mask:
        """Which variables were observed at all."""
        return self.precision.diagonal() > 0

    @cached_property
    def scaled(self) -> NormalPosterior:
        """The likelihood as a distribution of the means. It has zeros for those that are not `informed`."""
        block, covariance = np.ix_(self.informed, self.informed), np.zeros_like(self.precision)
        covariance[block] = inverse(self.precision[block])
        return NormalPosterior(self.origin, covariance @ self.score, covariance)

    def posterior(
        self, prior: NormalPrior | None, prior_power: float = 1.0, power: float = 1.0
    ) -> NormalPosterior:
        precision, score, origin = power * self.precision, power * self.score, self.origin
        if prior:
            origin = np.where(self.informed, origin, prior.mean)
            precision = precision + prior_power * prior.precision
            score = score + prior_power * prior.precision @ (prior.mean - origin)
        covariance = inverse(precision)
        return NormalPosterior(origin, covariance @ score, covariance)

    def against(self, prior: NormalPrior) -> tuple[float, float]:
        """The squared distance of the data from the prior's prediction, and the log of the likelihood's
        average under the prior, where its peak is 1."""
        block, data = np.ix_(self.informed, self.informed), self.scaled
        predicted = (prior.covariance + data.covariance)[block]
        gap = (data.origin - prior.mean + data.centre)[self.informed]
        distance = float(gap @ inverse(predicted) @ gap)
        narrowing = np.linalg.slogdet(data.covariance[block])[1] - np.linalg.slogdet(predicted)[1]
        return distance, float(narrowing - distance) / 2
