"""The likelihood of the centre μ at fixed values of the spread τ."""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from bayesreport_hierarchical_pooling.maths.integrals import marginal, peak
from bayesreport_hierarchical_pooling.maths.likelihoods import Array, Likelihood

DEPTH = 18.0
"""The posterior is followed until its density has fallen to e^−DEPTH of its peak."""


class Prior(NamedTuple):
    """μ ~ N(mean, sd²), and τ is half-normal with this scale."""

    mean: float
    sd: float
    scale: float

    def log_centre(self, centre: Array) -> Array:
        return -0.5 * ((centre - self.mean) / self.sd) ** 2


@dataclass(frozen=True)
class Slice:
    """Each distinct group's log likelihood at one spread, as a Chebyshev series in μ from `low` to `high`.

    `mode` and `width` are those of the posterior of μ at this spread.
    """

    spread: float
    low: float
    high: float
    mode: float
    width: float
    series: Array

    def basis(self, centre: Array) -> Array:
        """The Chebyshev polynomials at these centres, along a new last axis."""
        position = np.clip((2 * centre - self.low - self.high) / (self.high - self.low), -1, 1)
        return np.asarray(np.cos(np.arccos(position)[..., None] * np.arange(len(self.series))))


class Peaks(NamedTuple):
    mode: Array
    width: Array
    log: Array


@dataclass(frozen=True)
class Model:
    """Groups with the same data are one entry of `data`, and `counts` says how many they are."""

    data: Likelihood
    counts: Array
    prior: Prior

    @cached_property
    def depth(self) -> float:
        """Of each group's integral: their errors add up."""
        return 14 + 0.7 * float(np.log(self.counts.sum()))

    def _log_posterior(self, centre: Array, spread: Array) -> tuple[Array, Array, Array]:
        log, slope, curvature = marginal(self.data, centre, spread, self.depth) @ self.counts
        mean, sd, _ = self.prior
        return log + self.prior.log_centre(centre), slope - (centre - mean) / sd**2, curvature + sd**-2

    def peaks(self, spreads: Array, start: Array | None = None) -> Peaks:
        """The posterior mode of μ at each spread."""
        if start is None:
            estimate, variance = self.data.rough()
            weights = self.counts / (variance + spreads[:, None] ** 2)
            mean, sd, _ = self.prior
            start = (weights @ estimate + mean / sd**2) / (weights.sum(axis=1) + sd**-2)
        top = np.empty(len(spreads))

        def derivatives(centre: Array) -> tuple[Array, Array]:
            log, slope, curvature = self._log_posterior(centre, spreads)
            top[:] = log + slope**2 / curvature / 2
            return slope, curvature

        mode, curvature = peak(derivatives, start, self.data.bend)
        if not self.data.bend:
            derivatives(mode)
        return Peaks(mode, curvature**-0.5, top)

    def _ends(self, spreads: Array, peaks: Peaks) -> Array:
        """The centres on each side at which the posterior has fallen by a little more than DEPTH."""
        side = np.repeat([-1.0, 1.0], len(spreads))
        spreads, mode, width, top = (np.tile(each, 2) for each in (spreads, *peaks))
        aim = 1.15 * DEPTH
        # A longer stride could land where e^η is past the range of a float.
        stride = 100 if self.data.bend else np.inf
        reach, inside = np.minimum(width * np.sqrt(2 * aim), stride), np.zeros_like(width)
        outside = np.full_like(width, 1.1 * self.prior.sd * np.sqrt(2 * aim))
        at = np.arange(len(side))
        for _ in range(60):
            log, slope, _ = self._log_posterior(mode[at] + side[at] * reach[at], spreads[at])
            fall = np.maximum(top[at] - log, 1e-9)
            unsettled = (fall < 0.95 * DEPTH) | (fall > 1.6 * DEPTH)
            if not unsettled.any():
                break
            at, fall, slope = at[unsettled], fall[unsettled], np.abs(slope[unsettled]) + 1e-300
            inside[at] = np.where(fall < aim, reach[at], inside[at])
            outside[at] = np.where(fall > aim, reach[at], outside[at])
            guess = reach[at] + np.where(fall < aim, aim - fall, fall * np.log(aim / fall)) / slope
            is_between = (guess > inside[at]) & (guess < outside[at])
            reach[at] = np.minimum(
                np.where(is_between, guess, (inside[at] + outside[at]) / 2), reach[at] + stride
            )
        return np.asarray(mode + side * reach).reshape(2, -1)

    def slices(self, spreads: Array, peaks: Peaks) -> list[Slice]:
        """The degree of each series is doubled until its last terms are negligible."""
        low, high = self._ends(spreads, peaks)

        def logs(at: Array, positions: Array) -> Array:
            centres = (low + high)[at, None] / 2 + (high - low)[at, None] / 2 * positions
            found = marginal(self.data, centres.ravel(), np.repeat(spreads[at], len(positions)), self.depth)
            return np.asarray(found[0]).reshape(*centres.shape, -1)

        done: dict[int, Array] = {}
        degree, at = 4, np.arange(len(spreads))
        values = logs(at, _nodes(degree))
        while True:
            series = _transform(degree) @ values
            last = series[:, -2:] * [[0.1], [1]]
            error = np.maximum(np.abs(last).max(axis=(1, 2)), np.abs(last @ self.counts).max(axis=1))
            rough = (error > 2e-4) & (degree < 256)
            done.update(zip(at[~rough].tolist(), series[~rough], strict=True))
            if not rough.any():
                break
            degree, at = 2 * degree, at[rough]
            known, values = values[rough], np.empty((len(at), degree + 1, len(self.data)))
            values[:, ::2], values[:, 1::2] = known, logs(at, _nodes(degree)[1::2])
        rows = np.column_stack([spreads, low, high, peaks.mode, peaks.width]).tolist()
        return [Slice(*row, series=done[index]) for index, row in enumerate(rows)]  # type: ignore[misc]


def _nodes(degree: int) -> Array:
    return np.cos(np.pi * np.arange(degree + 1) / degree)


@cache
def _transform(degree: int) -> Array:
    """The matrix that turns values at `_nodes` into a Chebyshev series."""
    order = np.arange(degree + 1)
    halved = np.where(order % degree, 1, 0.5)
    return np.asarray(np.cos(np.pi * np.outer(order, order) / degree) * np.outer(halved, halved) * 2 / degree)
