"""A sample with gaps, a prior on its covariance, and the peak of its likelihood, which EM finds."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from bayesreport_normal_missing_data.maths.imputation import Imputer
from bayesreport_normal_missing_data.maths.layout import Layout, find_holes
from bayesreport_normal_missing_data.maths.linear import (
    SINGULAR,
    Floats,
    Ints,
    InverseWishart,
    invert_lower,
    least_eigenvalue,
    outer,
    sds,
)
from bayesreport_normal_missing_data.maths.patterns import Patterns
from bayesreport_normal_missing_data.maths.regressions import Regressions

_EM_TOLERANCE, _EM_STEPS = 1e-10, 5_000
_NUDGE = 0.01

Progress = Callable[[range, str], Iterable[int]]


@dataclass(frozen=True)
class Matching:
    """The prior under which each block of variables with the same gaps has the intervals of least squares.

    Blocks run from the most to the least observed. Among equals, the variables to `adjust` for come first,
    and then the `predictors` of the `outcome`.
    """

    adjust: tuple[int, ...] = ()
    predictors: tuple[int, ...] = ()
    outcome: int | None = None

    def blocks(self, patterns: Patterns) -> tuple[Ints, Ints, int]:
        """The order of the variables; in that order, on how many each counts as regressed, which is where
        its block starts; and how many of the first are regressed just so.

        A regressor with more gaps than its outcome comes after it, and the slopes would then be too sure.
        So the variables from the one to the other count all the regressors. That gives them a prior which
        ignores their order, and under which complete data would again give the slopes of least squares.
        """
        seen, size = patterns.seen, len(patterns.seen)
        same = (patterns.together == seen) & (patterns.together == seen[:, None])
        tiers = np.full(size, 2)
        tiers[list(self.predictors)], tiers[list(self.adjust)] = 1, 0
        keys = np.array([tiers, same.argmax(axis=1), -seen])
        order = np.lexsort(keys)
        opens = np.r_[True, np.diff(keys[:, order]).any(axis=0)]
        starts, plain = np.maximum.accumulate(np.arange(size) * opens), size
        for regressors, is_outcome in (
            (self.adjust, tiers[order] > 0),
            (self.predictors, order == self.outcome),
        ):
            first = int(is_outcome.argmax())
            late = first + np.flatnonzero(np.isin(order[first:], regressors))
            if len(late):
                span = slice(first, late[-1] + 1)
                starts[span], plain = np.maximum(starts[span], first + len(late)), min(plain, first)
        return order, starts, plain


@dataclass(frozen=True)
class Estimate:
    """Where EM ended, whether that covariance is `regular`, and whether EM had come to rest there.

    With `saddle`, EM first stopped between peaks, and this is one of them.
    """

    means: Floats
    covariance: Floats
    steps: int
    regular: bool
    converged: bool
    saddle: bool = False


def _silent(steps: range, label: str) -> range:
    return steps


class Model:
    """The posterior must be proper. Inside, the variables are divided by `units` and taken in `order`,
    from the most to the least observed."""

    def __init__(
        self, patterns: Patterns, prior: InverseWishart | Matching, progress: Progress = _silent
    ) -> None:
        self.patterns, self.progress, size = patterns, progress, len(patterns.seen)
        self.starts: Ints | None = None
        """Under the matching prior, on how many variables each counts as regressed."""
        plain = 0
        if isinstance(prior, Matching):
            self.order, self.starts, plain = prior.blocks(patterns)
            prior = InverseWishart.jeffreys(size)
        else:
            self.order = np.argsort(-patterns.seen, kind="stable")
        self.prior, self.back = prior, np.argsort(self.order)
        self.units: Floats = np.sqrt((patterns.squares + prior.scale.diagonal()) / (patterns.seen + prior.df))
        self.scale = self.inward(prior.scale)
        is_hole = find_holes(patterns.observed[:, self.order])[1]
        self.unbroken = int(np.r_[is_hole.any(axis=0), True].argmax())
        """How many of the first variables have nested gaps."""
        self.classical = min(self.unbroken, plain)
        """How many of the first variables have the posterior of least squares."""
        self.nested, holes = self.unbroken == size, is_hole.sum(axis=1)
        self.work = int(holes @ (holes + np.minimum(patterns.counts, size + 1)))
        """The numbers that one step of one chain handles."""

    @cached_property
    def layout(self) -> Layout:
        return Layout(self.patterns, self.order, self.units[self.order])

    def inward(self, covariance: Floats) -> Floats:
        return (covariance / outer(self.units))[np.ix_(self.order, self.order)]

    def vectors(self, inner: Floats) -> Floats:
        return inner[..., self.back] * self.units

    def matrices(self, inner: Floats) -> Floats:
        return inner[..., self.back[:, None], self.back] * outer(self.units)

    @cached_property
    def df(self) -> Floats:
        """Of each regression's χ², with the means integrated out."""
        size, reaching = len(self.order), self.layout.stages.reaching
        own = self.prior.df + 1 - size if self.starts is None else -2 * self.starts
        df: Floats = reaching.sum(axis=0) - len(reaching) + np.arange(size) + own
        return df

    def regressions(self, products: Floats | None = None, about: Floats | None = None) -> Regressions:
        """By default, those of the cross-products that are expected where EM first stopped."""
        products = self._stop[1] if products is None else products
        return Regressions.of(products, self.layout.stages, self.scale, self.df, about)

    @cached_property
    def tails(self) -> Floats:
        """For each variable, an order below which the moments of its mean and slopes are sure to exist.

        With no gaps the posterior is a t, and further rows do not fatten its tails. So its degrees of
        freedom count the rows that are complete as far as that variable needs.
        """
        patterns, size = self.patterns, len(self.order)
        rows = patterns.seen - len(patterns.origin)
        if self.starts is not None:
            rows = np.where(np.arange(size) < self.unbroken, rows[self.order], patterns.spare)
            return np.minimum.accumulate(rows + np.arange(size) - 2.0 * self.starts)[self.back]
        own = (patterns.seen == patterns.rows - patterns.empty) | self.nested | (self.prior.df > size - 1)
        return np.asarray(np.where(own, rows, patterns.spare) + self.prior.df + 1 - size, float)

    @cached_property
    def mle(self) -> Estimate | None:
        """The maximum likelihood estimate, or None where EM finds no regular one."""
        if not self.prior.df:
            estimate = self.estimate
        elif self.patterns.together.min() < 2 or (self.nested and self.patterns.spare < len(self.order)):
            return None
        else:
            flat = InverseWishart.jeffreys(len(self.order))
            estimate = self._outward(self._past_saddle(self._climb(flat)[0], flat))
        return estimate if estimate.converged else None

    @cached_property
    def estimate(self) -> Estimate:
        """The maximum likelihood estimate, with the prior counted as `df` more rows of scatter `scale`."""
        return self._outward(self._past_saddle(self._stop[0], InverseWishart(self.prior.df, self.scale)))

    @cached_property
    def _stop(self) -> tuple[Estimate, Floats]:
        return self._climb(InverseWishart(self.prior.df, self.scale))

    def _outward(self, inner: Estimate) -> Estimate:
        means = self.patterns.origin + self.vectors(inner.means)
        return replace(inner, means=means, covariance=self.matrices(inner.covariance))

    def _past_saddle(self, stop: Estimate, prior: InverseWishart) -> Estimate:
        """Symmetric data can hold EM at a saddle. After a nudge it comes back only to a peak."""
        if self.nested or not stop.converged:
            return stop
        size = len(self.order)
        noise = np.random.default_rng(0).standard_normal((size, size)) * _NUDGE / np.sqrt(size)
        root = np.linalg.cholesky(stop.covariance) @ (np.eye(size) + noise)
        found = self._climb(prior, replace(stop, covariance=root @ root.T), home=stop)[0]
        if not found.converged or _distance(found, stop) < 5 * _NUDGE:
            return stop
        return replace(found, steps=stop.steps, saddle=True)

    def _climb(
        self, prior: InverseWishart, start: Estimate | None = None, home: Estimate | None = None
    ) -> tuple[Estimate, Floats]:
        """EM, until it rests or is back near `home`. Also gives the expected cross-products at its end."""
        imputer, stages, size = Imputer(self.layout, 1), self.layout.stages, len(self.order)
        now = start or Estimate(np.zeros(self.patterns.origin.shape), np.eye(size), 0, False, False)
        whiteners = invert_lower(np.linalg.cholesky(now.covariance)[None])
        for step in self.progress(range(_EM_STEPS), "EM"):
            products = imputer.expected(now.means[None], whiteners)
            try:
                regressions = Regressions.of(products, stages, prior.scale, self.df)
            except np.linalg.LinAlgError:
                return replace(now, regular=False, converged=False), products
            whiteners = regressions.fitted(stages.reaching.sum(axis=0) + prior.df)
            root, before = invert_lower(whiteners)[0], now
            covariance = root @ root.T
            regular = bool(min(least_eigenvalue(covariance), sds(covariance).min()) >= SINGULAR)
            now = Estimate(
                regressions.intercepts(whiteners)[0] @ root.T, covariance, step + 1, regular, False
            )
            if not regular or (home and _distance(now, home) < _NUDGE / 1000):
                break
            if self.nested or _distance(now, before) < _EM_TOLERANCE:
                return replace(now, converged=True), products
        return now, products


def _distance(now: Estimate, other: Estimate) -> float:
    """The largest difference, in sds."""
    units = sds(now.covariance)
    changes: Sequence[Floats] = (
        (now.means - other.means) / units,
        (now.covariance - other.covariance) / outer(units),
    )
    return max(float(np.abs(change).max()) for change in changes)
