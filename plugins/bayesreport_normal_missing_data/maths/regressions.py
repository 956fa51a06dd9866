"""Nested gaps: the likelihood factors into regressions of each variable on the groups and those before it.

Regression j uses the rows that reach variable j. Its slopes and residual sd make row j of the *whitener* T,
the lower triangular matrix with TᵀT = Σ⁻¹. If LLᵀ is the scatter within groups of the first j variables in
those rows, plus the prior's scale, then that row is L⁻ᵀb, where b holds j − 1 standard normals and the root
of a χ². The priors differ in the degrees of freedom of that χ². Variables that the same rows reach make a
*stage* and share L. Arrays start with an axis of chains or draws.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bayesreport_normal_missing_data.maths.linear import Floats, Ints, Mask, NormalPrior, invert_lower, outer


@dataclass(frozen=True, eq=False)
class Stages:
    """Stage s ends before variable `ends[s]`, and `counts[s]` holds each group's rows that reach it."""

    ends: list[int]
    counts: Floats

    @cached_property
    def spans(self) -> list[slice]:
        return list(map(slice, [0, *self.ends], self.ends))

    @cached_property
    def of_variable(self) -> Ints:
        return np.repeat(np.arange(len(self.ends)), np.diff([0, *self.ends]))

    @cached_property
    def reaching(self) -> Floats:
        """The rows of each group that reach each variable."""
        return self.counts[self.of_variable].T

    @cached_property
    def leading(self) -> Mask:
        """For each stage, the block of the variables up to its end."""
        used = np.arange(self.ends[-1]) < np.array(self.ends)[:, None]
        return used[:, :, None] & used[:, None, :]


@dataclass(frozen=True)
class Regressions:
    """For each stage, the groups' means and the factor L with its inverse. For each variable, the df."""

    stages: Stages
    means: Floats
    factors: Floats
    inverses: Floats
    df: Floats

    @classmethod
    def of(
        cls, products: Floats, stages: Stages, scale: Floats, df: Floats, about: Floats | None = None
    ) -> "Regressions":
        """`products[:, s]` holds the cross-products of [groups, variables] over the rows that reach stage s.

        The means are integrated out under a flat prior, unless they are given as `about`.
        """
        counts, groups = stages.counts[..., None], stages.counts.shape[1]
        means = products[..., :groups, groups:] / np.maximum(counts, 1)
        scatter = products[..., groups:, groups:] - (counts * means).mT @ means + scale
        if about is not None:
            gaps = means - about[:, None]
            scatter, df = scatter + (counts * gaps).mT @ gaps, df + groups
        factors = np.linalg.cholesky(np.where(stages.leading, scatter, np.eye(len(df))))
        return cls(stages, means, factors, invert_lower(factors), df)

    def fitted(self, weights: Floats) -> Floats:
        """The whitener of least squares, with each residual sum of squares divided by its weight."""
        return self._whiteners(np.diag(np.sqrt(weights))[None])

    def drawn(self, random: np.random.Generator, draws: int, spread: float = 1.0) -> Floats:
        """Whiteners from the posterior, or scattered `spread` times as widely."""
        size = len(self.df)
        noise = random.standard_normal((size, draws, size)).transpose(1, 2, 0)
        noise = np.multiply(noise, spread * np.tri(size, k=-1), order="C")
        # A χ² with a fraction of a degree of freedom can underflow.
        ratios = np.maximum(2 * random.standard_gamma(self.df / 2, (draws, size)) / self.df, 1e-40)
        np.einsum("sjj->sj", noise)[:] = np.sqrt(self.df * ratios**spread)
        return self._whiteners(noise)

    def _whiteners(self, noise: Floats) -> Floats:
        for stage, span in enumerate(self.stages.spans):
            noise[:, span] = noise[:, span] @ self.inverses[:, stage]
        return noise

    def intercepts(self, whiteners: Floats) -> Floats:
        """The centre of Tμ for each group under a flat prior. Each has the variance 1 / its rows."""
        intercepts: Floats = np.vecdot(
            whiteners[:, None], self.means[:, self.stages.of_variable].swapaxes(1, 2)
        )
        return intercepts

    def least_squares(self, groups: Floats, at: Floats, weights: Floats) -> tuple[float, float]:
        """For a sum of the variables of one stage, regressed on the first few, which stand `at` these
        values: its fitted value, and its leverage times the residual sum of squares."""
        split, stage = len(at), self.stages.of_variable[np.flatnonzero(weights)[0]]
        means, loadings = groups @ self.means[0, stage], weights @ self.factors[0, stage]
        reach = self.inverses[0, stage, :split, :split] @ (at - means[:split])
        leverage = groups**2 @ (1 / self.stages.counts[stage]) + reach @ reach
        residual = loadings[split:] @ loadings[split:]
        return float(weights @ means + loadings[:split] @ reach), float(leverage * residual)

    def moments(self, groups: Floats, at: Floats) -> tuple[Floats, Floats]:
        """The exact posterior mean and covariance, where they exist, of a sum of the groups' means under a
        flat prior, with the first few variables held `at` these values.

        Mean j is ȳ + β·(earlier means − x̄) + noise, and β is independent of the earlier means.
        """
        size = len(self.df)
        mean, covariance = np.r_[at, np.zeros(size - len(at))], np.zeros((size, size))
        for j in range(len(at), size):
            stage = self.stages.of_variable[j]
            factor, whitening = self.factors[0, stage], self.inverses[0, stage, :j, :j]
            means = groups @ self.means[0, stage]
            slopes, reach, earlier = factor[j, :j] @ whitening, mean[:j] - means[:j], covariance[:j, :j]
            residual = factor[j, j] ** 2 / (self.df[j] - 2) if self.df[j] > 2 else 0.0
            leverage = groups**2 @ (1 / self.stages.counts[stage])
            leverage += np.vdot(whitening @ (earlier + outer(reach)), whitening)
            mean[j] = means[j] + slopes @ reach
            covariance[j, :j] = covariance[:j, j] = earlier @ slopes
            covariance[j, j] = slopes @ earlier @ slopes + residual * leverage
        return mean, covariance


def root_of_means(whiteners: Floats, counts: Floats, prior: NormalPrior) -> Floats:
    """Under a normal prior: for each group, a root R of the covariance RRᵀ of its means, given Σ."""
    weighted = whiteners[:, None] * np.sqrt(counts)[..., None]
    return invert_lower(np.linalg.cholesky(weighted.mT @ weighted + prior.precision)).mT
