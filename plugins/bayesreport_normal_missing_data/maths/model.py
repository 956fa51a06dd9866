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

    Within the same gaps, each set of `regressors` is a block of its own, and comes before the rest.
    """

    regressors: tuple[tuple[int, ...], ...] = ()

    def blocks(self, patterns: Patterns) -> tuple[Ints, Ints]:
        """The order of the variables and, in that order, where the block of each starts."""
        same = (patterns.together == patterns.seen) & (patterns.together == patterns.seen[:, None])
        tiers = np.full(len(same), len(self.regressors))
        for tier, variables in reversed(list(enumerate(self.regressors))):
            tiers[list(variables)] = tier
        keys = np.array([tiers, same.argmax(axis=1), -patterns.seen])
        order = np.lexsort(keys)
        opens = np.r_[True, np.diff(keys[:, order]).any(axis=0)]
        return order, np.maximum.accumulate(np.arange(len(order)) * opens)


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
    """The posterior must be proper. Inside, the variables are divided by `units` and taken in `order`, from
    the most to the least observed."""

    def __init__(
        self, patterns: Patterns, prior: InverseWishart | Matching, progress: Progress = _silent
    ) -> None:
        self.patterns, self.progress, size = patterns, progress, len(patterns.seen)
        self.starts: Ints | None = None
        """Under the matching prior, where each variable's block starts."""
        if isinstance(prior, Matching):
            self.order, self.starts = prior.blocks(patterns)
            prior = InverseWishart.jeffreys(size)
        else:
            self.order = np.argsort(-patterns.seen, kind="stable")
        self.prior, self.back = prior, np.argsort(self.order)
        self.units: Floats = np.sqrt((patterns.squares + prior.scale.diagonal()) / (patterns.seen + prior.df))
        self.scale = self.inward(prior.scale)
        is_hole = find_holes(patterns.observed[:, self.order])[1]
        self.unbroken = int(np.r_[is_hole.any(axis=0), True].argmax())
        """How many of the first variables have nested gaps."""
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
        own = (patterns.seen == patterns.rows - patterns.empty) | self.nested | (self.prior.df > size - 1)
        if self.starts is None:
            spent = np.full(size, size - 1 - self.prior.df)
        else:
            own, spent = own | (self.back < self.unbroken), self.starts[self.back]
        return np.asarray(np.where(own, patterns.seen - len(patterns.origin), patterns.spare) - spent, float)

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
