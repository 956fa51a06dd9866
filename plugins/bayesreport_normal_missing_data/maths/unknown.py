"""The posterior when the covariance is unknown: Student's t where that is exact, and otherwise draws."""

import math
from collections.abc import Hashable, Iterator
from functools import cached_property, lru_cache

import numpy as np

from bayesreport_normal_missing_data.maths.convergence import standard_error
from bayesreport_normal_missing_data.maths.estimands import Estimand
from bayesreport_normal_missing_data.maths.linear import (
    Floats,
    NormalPrior,
    diagonal,
    inverse,
    invert_lower,
    matvec,
)
from bayesreport_normal_missing_data.maths.marginals import Mixture, Student
from bayesreport_normal_missing_data.maths.model import Model
from bayesreport_normal_missing_data.maths.regressions import Regressions, root_of_means
from bayesreport_normal_missing_data.maths.sampling import Draws, sample

_KEPT_MARGINALS = 500
_SMOOTHING = 0.1


class UnknownPosterior:
    """Nothing is drawn until it is needed."""

    def __init__(self, model: Model, prior: NormalPrior | None, count: int, seed: int) -> None:
        self.model, self._prior, self._count, self._seed = model, prior, count, seed
        self.origin, self._inner_prior = model.patterns.origin, None
        self.is_exact = model.nested and prior is None
        if prior:
            self.origin = np.where(model.patterns.group_seen > 0, self.origin, prior.mean)
            centres = ((prior.mean - self.origin) / model.units)[:, model.order]
            self._inner_prior = NormalPrior(centres, model.inward(prior.covariance))
        self._marginals: dict[Hashable, Mixture | Student] = {}
        self._last_slopes: tuple[Hashable, Floats] | None = None
        self._moments = lru_cache(4)(lambda *given: self._regressions.moments(*map(np.array, given)))

    @cached_property
    def draws(self) -> Draws:
        return sample(self.model, self._inner_prior, self._count, self._seed)

    @cached_property
    def _regressions(self) -> Regressions:
        return self.model.regressions()

    @property
    def tails(self) -> Floats:
        """For each mean, an order below which its moments exist."""
        return np.full(len(self.model.order), math.inf) if self._prior else self.model.tails

    def covariances(self) -> Iterator[Floats]:
        """The draws of the covariance, a few at a time."""
        return (self.model.matrices(roots @ roots.mT) for roots in self.draws.parts())

    @cached_property
    def _roots_of_means(self) -> Floats:
        assert self._inner_prior
        counts, prior = self.model.layout.stages.reaching, self._inner_prior
        return np.concatenate(
            [root_of_means(invert_lower(part), counts, prior) for part in self.draws.parts()]
        )

    def _loadings(self, groups: Floats, rows: list[int] | slice, draws: slice = slice(None)) -> Floats:
        """For some inner `rows`, a root of the covariance of a sum of the groups' means in each draw."""
        if not self._prior:
            shares = np.sqrt(groups**2 @ (1 / self.model.layout.stages.reaching))
            return self.draws.roots[draws, rows] * shares
        parts = [groups[g] * self._roots_of_means[draws, g, rows] for g in np.flatnonzero(groups)]
        return np.concatenate(parts or [np.zeros_like(self.draws.roots[draws, rows])], axis=-1)

    def marginal(self, estimand: Estimand) -> Mixture | Student:
        if (key := estimand.key) not in self._marginals:
            if len(self._marginals) > _KEPT_MARGINALS:
                self._marginals.clear()  # A grid over a contrast's weights would fill the memory.
            self._marginals[key] = self._marginal(estimand)
        return self._marginals[key]

    def _marginal(self, estimand: Estimand) -> Mixture | Student:
        model, given, start = self.model, list(estimand.given), estimand.groups @ self.origin
        at = (np.array(estimand.at) - start[given]) / model.units[given]
        weights = (estimand.weights * model.units)[model.order]
        inner = Estimand(estimand.groups, weights, tuple(model.back[given].tolist()), tuple(at))
        origin, own = float(estimand.weights @ start), np.flatnonzero(weights)
        # Closed forms need the given variables to be the first ones.
        leading = not self._prior and max(inner.given, default=-1) < len(given)
        at = at[np.argsort(inner.given)]
        tail = float((model.tails if given else self.tails)[estimand.used].min())
        is_first = model.starts is not None and (model.starts[own] == len(given)).all()
        if leading and is_first and own.max() < model.classical:
            centre, squares = self._regressions.least_squares(inner.groups, at, weights)
            return Student(origin + centre, math.sqrt(squares / tail), tail)
        exact = None
        if leading and self.is_exact:
            mean, covariance = self._moments(tuple(inner.groups), tuple(at))
            exact = float(weights @ mean), float(weights @ covariance @ weights)
        return Mixture(origin, *self._given_covariance(inner), self.draws.chains, tail, exact)

    def _given_covariance(self, inner: Estimand) -> tuple[Floats, Floats]:
        """The centre and sd in each draw."""
        used, slopes = inner.used, self._slopes(inner)
        own = inner.weights[used[len(inner.given) :]]
        weights = np.column_stack([-slopes, np.broadcast_to(own, (len(slopes), len(own)))])
        centres = np.vecdot(inner.groups @ self.draws.centres[..., used], weights) + slopes @ inner.at
        if not inner.groups.any():
            # The covariance settles a slope. A narrow kernel, which keeps the variance, smooths its draws.
            low, middle, high = np.quantile(centres, [0.16, 0.5, 0.84])
            shrunk = middle + (centres - middle) * math.sqrt(1 - _SMOOTHING**2)
            return shrunk, np.full(len(centres), _SMOOTHING * (high - low) / 2)
        variances = (matvec(self._loadings(inner.groups, used).mT, weights) ** 2).sum(axis=1)
        return centres, np.sqrt(np.maximum(variances, 1e-16 * np.median(variances)))

    def _slopes(self, inner: Estimand) -> Floats:
        """The coefficients of one regression ask for the same ones in turn."""
        if not inner.given:
            return np.zeros((len(self.draws.roots), 0))
        key = inner.given, inner.weights.tobytes()
        if not self._last_slopes or self._last_slopes[0] != key:
            rows = (part[:, inner.used] for part in self.draws.parts())
            self._last_slopes = key, np.concatenate([inner.slopes(part @ part.mT) for part in rows])
        return self._last_slopes[1]

    def covariance(self, groups: Floats) -> Floats:
        """That of a sum of the groups' means. An entry is meaningless unless both `tails` exceed 2."""
        if self.is_exact:
            return self.model.matrices(self._moments(tuple(groups), ())[1])
        centres = groups @ self.draws.centres
        deviations, step = centres - centres.mean(axis=0), 10_000 // centres.shape[1]
        total = deviations.T @ deviations
        for start in range(0, len(centres), step):
            loadings = self._loadings(groups, slice(None), slice(start, start + step))
            total += np.tensordot(loadings, loadings, ((0, 2), (0, 2)))
        return self.model.matrices(total / len(centres))

    def covariance_error(self, groups: Floats, row: int, column: int) -> float:
        if self.is_exact:
            return 0.0
        pair = self.model.back[[row, column]].tolist()
        centres, loadings = groups @ self.draws.centres[..., pair], self._loadings(groups, pair)
        series = loadings.prod(axis=1).sum(axis=1) + (centres - centres.mean(axis=0)).prod(axis=1)
        return standard_error(series, self.draws.chains) * float(self.model.units[[row, column]].prod())

    def missing_information(self, groups: Floats) -> Floats:
        """For each mean, the share of its posterior variance that full rows would have removed.

        The same draws stand on both sides, so that most of their noise cancels.
        """
        size, rows, prior = len(self.model.order), self.model.patterns.group_rows, self._inner_prior
        full = np.zeros(size)
        for roots in self.draws.parts():
            if not prior:
                full += np.einsum("sij,sij->i", roots, roots) * (groups**2 @ (1 / rows))
                continue
            precision = inverse(roots @ roots.mT * (1 + 1e-13 * np.eye(size)))
            for weight, count in zip(groups, rows, strict=True):
                full += weight**2 * diagonal(inverse(count * precision + prior.precision)).sum(axis=0)
        actual = np.array([(self._loadings(groups, [j]) ** 2).sum() for j in range(size)])
        actual += (groups @ self.draws.centres).var(axis=0) * len(self.draws.centres)
        return np.asarray(np.maximum(1 - full / actual, 0).round(9)[self.model.back])

    def parameters(self, count: int, random: np.random.Generator) -> Iterator[tuple[Floats, Floats]]:
        """The groups' means and the covariance in `count` draws that lie far apart."""
        identity = np.eye(len(self.origin))
        for draw in np.linspace(0, len(self.draws.roots), count, endpoint=False).astype(int):
            roots = np.array([self._loadings(one, slice(None), slice(draw, draw + 1))[0] for one in identity])
            means = self.draws.centres[draw] + matvec(roots, random.standard_normal(self.origin.shape))
            root = self.draws.roots[draw].astype(float)
            yield self.origin + self.model.vectors(means), self.model.matrices(root @ root.T)
