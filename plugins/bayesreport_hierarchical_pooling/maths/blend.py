"""Distributions known only by their densities at evenly spaced points."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from bayesreport_hierarchical_pooling.maths.likelihoods import Array

_FINER = 2


class Part(NamedTuple):
    """Densities, up to a factor, at `low + step * row`: a column for each, vanishing at both ends."""

    low: Array
    step: Array
    heights: Array

    @property
    def points(self) -> Array:
        return np.asarray(self.low + self.step * np.arange(len(self.heights))[:, None])


class Blend:
    """A weighted mixture of `parts`, for each of their columns.

    A smooth density that vanishes at both ends is as good as periodic, so its Fourier series gives it, and
    its integral, between the points.
    """

    def __init__(self, parts: Sequence[Part], weights: Array) -> None:
        self.parts = [part._replace(heights=part.heights / part.heights.sum(axis=0)) for part in parts]
        self.weights = weights
        self._low = np.array([part.low for part in parts])
        self._step = np.array([part.step for part in parts]) / _FINER
        self._last = np.array([[len(part.heights) * _FINER - 1] for part in parts])

    def means(self, function: Callable[[Array], Array]) -> Array:
        """The mean of a function under each part: parts × columns."""
        return np.array([(function(part.points) * part.heights).sum(axis=0) for part in self.parts])

    def moments(self, function: Callable[[Array], Array] = np.asarray) -> tuple[Array, Array]:
        """The mean and the standard deviation of a function."""
        mean = self.weights @ self.means(function)
        return mean, np.sqrt(self.weights @ self.means(lambda x: (function(x) - mean) ** 2))

    def holds(self, function: Callable[[Array], Array]) -> Array:
        """Whether the mean of a rising function is settled before the points, or the parts, run out."""
        shares = self.weights[:, None] * self.means(function)
        edge = self.weights @ [function(part.points[-1]) * part.heights[-1] for part in self.parts]
        return np.asarray(np.maximum(10 * edge, shares[-1] * (len(shares) > 1)) < 1e-3 * shares.sum(axis=0))

    @cached_property
    def _tables(self) -> tuple[Array, Array]:
        """The distribution function and its rise over a step, for all parts end to end."""
        totals, rises = [], []
        for part in self.parts:
            size = len(part.heights) * _FINER
            series = np.fft.rfft(part.heights, axis=0)
            rises.append(np.fft.irfft(series, size, axis=0))
            series[0] = 0
            series[1:] /= 2j * np.pi * np.arange(1, len(series))[:, None] / size
            waves = np.fft.irfft(series, size, axis=0)
            totals.append(waves - waves[0] + np.arange(size)[:, None] / size)
        return np.concatenate(totals).ravel(), np.concatenate(rises).ravel()

    def _at(self, x: Array) -> tuple[Array, Array]:
        """The distribution function and the density, by cubic interpolation."""
        totals, rises = self._tables
        columns = self._low.shape[1]
        position = np.clip((x[..., None, :] - self._low) / self._step, 0, self._last)
        row = np.minimum(position.astype(int), self._last - 1)
        t = position - row
        at = (row + np.cumsum(self._last + 1)[:, None] - self._last - 1) * columns + np.arange(columns)
        start, first, second = totals[at], rises[at], rises[at + columns]
        gain = totals[at + columns] - start
        square, cube = 3 * gain - 2 * first - second, first + second - 2 * gain
        total = np.where(position < self._last, start + t * (first + t * (square + t * cube)), 1)
        density = (first + t * (2 * square + 3 * t * cube)) * ((position > 0) & (position < self._last))
        return np.clip(self.weights @ total, 0, 1), np.maximum(self.weights @ (density / self._step), 0)

    def cdf(self, x: Any) -> Array:
        return self._at(np.zeros(self._low.shape[1]) + x)[0]

    def pdf(self, x: Any) -> Array:
        return self._at(np.zeros(self._low.shape[1]) + x)[1]

    def quantiles(self, probabilities: Any) -> Array:
        """Probabilities × columns, by Newton's method within a bracket."""
        wanted = np.asarray(probabilities)[:, None]
        low = self._low.min(axis=0) + 0 * wanted
        high = (self._low + self._step * self._last).max(axis=0) + 0 * wanted
        mean, sd = self.moments()
        x = np.clip(mean + sd * 4.9 * (wanted**0.14 - (1 - wanted) ** 0.14), low, high)  # As if normal.
        for _ in range(80):
            total, density = self._at(x)
            unsettled = np.abs(total - wanted) > 1e-8
            if not unsettled.any():
                break
            low, high = np.where(total < wanted, x, low), np.where(total < wanted, high, x)
            guess = x + (wanted - total) / np.maximum(density, 1e-3 / (sd * 1e9))
            x = np.where(unsettled, np.where((guess > low) & (guess < high), guess, (low + high) / 2), x)
        return np.asarray(x)
