"""The joint posterior of the centre μ and the spread τ, as slices at a lattice of spreads.

The spreads are τ = unit · sinh(u), at u = (k + ½) · step. All that is integrated is an even function of τ, so
this midpoint rule converges as fast as the trapezoid rule does on a bell. The lattice is even near 0, where
the posterior changes over a standard error of μ, and geometric beyond.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from bayesreport_hierarchical_pooling.maths.blend import Blend, Part
from bayesreport_hierarchical_pooling.maths.integrals import average, peak, spacing
from bayesreport_hierarchical_pooling.maths.likelihoods import Array
from bayesreport_hierarchical_pooling.maths.slices import DEPTH, Model, Peaks, Slice

_WIDEST_STEP = 0.3
_MOST_SLICES = 1500
_ENOUGH = 13.0
"""What lies below e^−ENOUGH of the peak changes no probability by as much as 1e-5."""
TABLE_DEPTH = 44.0
"""For `spacing`, where a density is to be interpolated and not only summed."""


def evenly(low: Any, high: Any, step: Any) -> tuple[Array, Array]:
    """Points from `low` to `high` in each column, no further apart than `step`, and their distance."""
    count = int(np.max((high - low) / step)) + 2 | 1
    distance = np.atleast_1d((high - low) / (count - 1))
    return low + distance * np.arange(count)[:, None], distance


@dataclass(frozen=True)
class Posterior:
    model: Model
    unit: float
    step: float
    places: Array
    """The u of each slice."""
    slices: list[Slice]
    resolves_average: bool

    def log_centre(self, at: Slice, centre: Array) -> Array:
        """The log posterior of μ in a slice, up to a constant that is the same in every slice."""
        log = at.basis(centre) @ (at.series @ self.model.counts) + self.model.prior.log_centre(centre)
        return np.where((centre >= at.low) & (centre <= at.high), log, -np.inf)

    @cached_property
    def _centres(self) -> tuple[list[Part], Array]:
        parts, logs = [], []
        for at in self.slices:
            points, step = evenly(at.low, at.high, spacing(at.width**-2, self.model.data.bend, TABLE_DEPTH))
            log = self.log_centre(at, np.clip(points, at.low, at.high))
            parts.append(Part(points[0], step, np.exp(log - log.max())))
            logs.append(log.max() + np.log(parts[-1].heights.sum() * step[0]))
        return parts, np.array(logs) + _log_prior(self.model, self.unit, self.places)

    @cached_property
    def weights(self) -> Array:
        heights = np.exp(self._centres[1] - self._centres[1].max())
        return np.asarray(heights / heights.sum())

    @cached_property
    def spreads(self) -> Array:
        return np.array([at.spread for at in self.slices])

    @cached_property
    def centre(self) -> Blend:
        return Blend(self._centres[0], self.weights)

    @cached_property
    def _spread_table(self) -> tuple[Array, Array, Array]:
        """Close spreads, with the density and the distribution function, by local polynomials in the log."""
        places, logs = self.places, self._centres[1]
        if places[0] < self.step:
            places, logs = np.append(-places[::-1], places), np.append(logs[::-1], logs)
        fine = np.linspace(max(places[0], 0), places[-1], 64 * len(self.places))
        order = min(8, len(places))
        position = (fine - places[0]) / self.step
        first = np.clip(position.astype(int) - order // 2 + 1, 0, len(places) - order)
        nodes = np.arange(order) - (order - 1) / 2
        near = logs[first[:, None] + np.arange(order)] - logs.max()
        powers = np.vander(position - first - (order - 1) / 2, order)
        heights = np.exp(((powers @ np.linalg.inv(np.vander(nodes))) * near).sum(axis=1))
        totals = np.append(0, np.cumsum(heights[1:] + heights[:-1])) * (fine[1] - fine[0]) / 2
        return (
            self.unit * np.sinh(fine),
            heights / totals[-1] / self.unit / np.cosh(fine),
            totals / totals[-1],
        )

    def spread_quantiles(self, probabilities: Any) -> Array:
        spreads, _, totals = self._spread_table
        return np.asarray(np.interp(probabilities, totals, spreads))

    def spread_density(self, at: Array) -> Array:
        spreads, density, _ = self._spread_table
        return np.asarray(np.interp(at, spreads, density, 0, 0))

    def reweighted(self, model: Model) -> "Posterior | None":
        """Under other counts or another scale of the spread, if these slices still hold the posterior."""
        other = replace(self, model=model)
        parts, logs = other._centres
        fall = logs.max() - logs
        edges = np.array([max(part.heights[0, 0], part.heights[-1, 0]) for part in parts])
        holds = fall[-1] > _ENOUGH and (self.places[0] < self.step or fall[0] > _ENOUGH)
        holds &= (edges * np.exp(-fall)).max() < np.exp(-_ENOUGH) and model.prior.scale >= self.unit
        return other if holds and _coarseness(logs, 0) <= 1.2 else None


def _log_prior(model: Model, unit: float, places: Array) -> Array:
    return np.asarray(np.log(np.cosh(places)) - 0.5 * (unit * np.sinh(places) / model.prior.scale) ** 2)


def _coarseness(logs: Array, drift: Any) -> float:
    """How many times too wide the step is. `drift` is how far μ moves in a step, in its own widths."""
    if len(logs) < 3:
        return 4.0
    curvature = np.maximum(-np.diff(logs, 2), 0) + drift**2
    return float(np.sqrt((curvature * np.maximum(15 + logs[1:-1] - logs.max(), 0)).max() / (2 * np.pi**2)))


def _drifts(model: Model, spreads: Array, peaks: Peaks) -> Array:
    """How far the centre, and the average, move from slice to slice, in their own widths."""
    mean, slope = average(model.data, peaks.mode, spreads)
    moves = [np.gradient(peaks.mode) / peaks.width, np.gradient(mean) / (slope * peaks.width)]
    return np.array(moves)[:, 1:-1]


def _unit(model: Model) -> float:
    """The finest scale on which anything changes with the spread."""
    data, (mean, sd, scale) = model.data, model.prior

    def derivatives(centre: Array) -> tuple[Array, Array]:
        slope, curvature = data.derivatives(centre[:, None])
        return slope @ model.counts - (centre - mean) / sd**2, curvature @ model.counts + sd**-2

    start = np.median(data.rough()[0], keepdims=True) if data.bend else np.array([mean])
    return min(float((peak(derivatives, start, data.bend)[1][0] + data.bend) ** -0.5), scale)


def fit(model: Model, with_average: bool = False) -> Posterior:
    """Finds the lattice with Laplace's approximation in μ, and then integrates each slice in full.

    The average can move much faster with the spread than all else does, so it is resolved only on request.
    """
    unit = _unit(model)
    known: list[Array] = []

    def scan(places: Array) -> tuple[Peaks, Array]:
        peaks = model.peaks(unit * np.sinh(places), np.interp(places, known[0], known[1]) if known else None)
        known[:] = places, peaks.mode
        return peaks, peaks.log + np.log(peaks.width) + _log_prior(model, unit, places)

    widest = 7 * model.prior.scale
    if len(model.data) > 100:
        widest = min(widest, 2 * float(np.std(model.data.rough()[0])) + unit)
    low, high = 0.0, float(np.arcsinh(widest / unit)) + 0.5
    step = max(_WIDEST_STEP, high / 10) if len(model.data) > 100 else _WIDEST_STEP
    for _ in range(200):
        places = (np.arange(int(low / step), int(high / step) + 1) + 0.5) * step
        peaks, logs = scan(places)
        held = np.flatnonzero(logs > logs.max() - DEPTH)
        if logs[-1] > logs.max() - DEPTH + 2:
            high += max(2 * step, (high - low) / 5)
            continue
        if logs[0] > logs.max() - DEPTH + 2 and places[0] > step:
            low = max(0, low - max(2 * step, (high - low) / 5))
            continue
        kept = slice(max(held[0] - 1, 0), held[-1] + 2)
        places, logs, peaks = places[kept], logs[kept], Peaks(*(each[kept] for each in peaks))
        spreads = unit * np.sinh(places)
        coarseness, for_average = (_coarseness(logs, drift) for drift in _drifts(model, spreads, peaks))
        is_wanted = with_average and for_average * len(places) < _MOST_SLICES
        coarseness = max(coarseness, for_average * is_wanted, step / _WIDEST_STEP)
        if coarseness <= 1:
            return Posterior(model, unit, step, places, model.slices(spreads, peaks), for_average <= 1)
        low, high = places[0] if places[0] > step else 0, places[-1]
        if coarseness > 6:
            step = min(step / 2, (high - low) / 8)
        else:
            step /= 1.08 * coarseness
    raise ArithmeticError("no lattice of spreads holds the posterior")
