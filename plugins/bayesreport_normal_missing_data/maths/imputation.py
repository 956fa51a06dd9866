"""Fills the holes of a layout, at random or with their expectations, for several chains at once.

Let K be the precision of the variables up to a row's depth, h its holes, LLᵀ = Kₕₕ, and y = K(x − μ) with
zeros in the holes of x. The holes are then L⁻ᵀ(z − L⁻¹yₕ), for standard normal z.
"""

from collections.abc import Iterator

import numpy as np

from bayesreport_normal_missing_data.maths.layout import Batch, Layout
from bayesreport_normal_missing_data.maths.linear import Floats, Ints, back_substitute, inverse


class Imputer:
    """Its methods return, for each chain and stage, the cross-products of the rows that reach it."""

    def __init__(self, layout: Layout, chains: int) -> None:
        self._layout, self._chains = layout, chains
        height, stages = len(layout.rows), len(layout.stages.ends)
        self._groups, self._size = groups, size = layout.stages.reaching.shape
        # One table holds each stage's [−Kμ; K] and each row's y, so that a batch is gathered in one step.
        gains = stages * (groups + size) * size
        self._table = np.zeros((gains + height * size, chains))
        self._gains = self._table[:gains].reshape(stages, groups + size, size, chains)
        self._pulls = self._table[gains:].reshape(height, size * chains)
        self._sources = [self._source(batch, gains) for batch in layout.batches]
        self._filled = np.broadcast_to(layout.rows, (chains, *layout.rows.shape)).copy(order="C")
        self._cells = _joined(
            [batch.rows * (groups + size) + batch.holes[:, None] + groups for batch in layout.batches]
        )
        self._values = np.zeros((len(self._cells), chains))
        self._noisy = np.flatnonzero(np.repeat(_joined([batch.noisy for batch in layout.batches]), chains))
        df = np.repeat(_joined([batch.df for batch in layout.batches]), chains)
        self._pivots = np.flatnonzero(df)
        self._shapes = df[self._pivots] / 2

    def _source(self, batch: Batch, gains: int) -> Ints:
        groups, size, holes = self._groups, self._size, batch.holes
        starts: Ints = np.concatenate(
            [(batch.stages * (groups + size) + holes + groups) * size, gains + batch.rows * size]
        )
        return starts + holes[:, None]

    def drawn(self, means: Floats, whiteners: Floats, random: np.random.Generator) -> Floats:
        if not self._layout.batches:
            return self._products()
        noise = self._values.reshape(-1)
        noise.fill(0)
        noise[self._noisy] = random.standard_normal(len(self._noisy))
        noise[self._pivots] = np.sqrt(2 * random.standard_gamma(self._shapes))
        for _ in self._fill(means, whiteners):
            pass
        return self._products()

    def expected(self, means: Floats, whiteners: Floats) -> Floats:
        """The E step, for one chain."""
        self._values.fill(0)
        spread = np.zeros(self._gains.size)
        for batch, source, factors in self._fill(means, whiteners):
            holes = len(factors)
            roots = back_substitute(factors, np.eye(holes)[:, :, None] * np.sqrt(batch.counts))
            np.add.at(spread, source[:, :holes].ravel(), np.einsum("ikb,jkb->ijb", roots, roots).ravel())
        return self._products(
            np.pad(spread.reshape(self._gains.shape[:3]), ((0, 0), (0, 0), (self._groups, 0)))
        )

    def _fill(self, means: Floats, whiteners: Floats) -> Iterator[tuple[Batch, Ints, Floats]]:
        """Turn the noise in `_values` into the values of the holes, and yield each batch's Lᵀ."""
        rows, gain = np.concatenate([-whiteners @ means.mT, whiteners], axis=2), np.zeros(1)
        for stage, span in enumerate(self._layout.stages.spans):
            gain = gain + rows[:, span].mT @ whiteners[:, span]
            self._gains[stage] = gain.transpose(1, 2, 0)
        for stage, span in self._layout.spans.items():
            np.matmul(
                self._layout.rows[span], self._gains[stage].reshape(rows.shape[2], -1), out=self._pulls[span]
            )
        start = 0
        for batch, source in zip(self._layout.batches, self._sources, strict=True):
            holes = len(source)
            factors = _eliminate(self._table.take(source, axis=0, mode="clip").reshape(*source.shape[:2], -1))
            values = self._values[start : start + batch.noisy.size].reshape(holes, len(batch.rows), -1)
            values -= factors[:, holes:]
            back_substitute(factors, values)
            start += batch.noisy.size
            yield batch, source, factors

    def _products(self, spread: Floats | float = 0.0) -> Floats:
        products = np.tile(self._layout.fixed + spread, (self._chains, 1, 1, 1))
        for filled, values in zip(self._filled, self._values.T, strict=True):
            filled.reshape(-1)[self._cells] = values
        for stage, span in self._layout.spans.items():
            width = self._groups + self._layout.stages.ends[stage]
            rows = self._filled[:, span, :width]
            products[:, stage, :width, :width] += rows.mT @ rows
        for stage in reversed(range(len(self._gains) - 1)):
            products[:, stage] += products[:, stage + 1]
        return products


def filled(deviations: Floats, covariance: Floats, random: np.random.Generator | None = None) -> Floats:
    """Rows less their means, with each gap drawn given the rest of its row, or else at its expectation."""
    gaps, precision = np.isnan(deviations), inverse(covariance)
    rows, counts = np.where(gaps, 0.0, deviations), gaps.sum(axis=1)
    pulls = rows @ precision
    for count in np.unique(counts[counts > 0]):
        having = np.flatnonzero(counts == count)
        for part in np.array_split(having, len(having) * count**2 // 1_000_000 + 1):
            holes = np.nonzero(gaps[part])[1].reshape(-1, count).T
            factors = _eliminate(
                np.concatenate([precision[holes[:, None], holes], pulls[part, holes][:, None]], 1)
            )
            noise = random.standard_normal(holes.shape) if random else 0.0
            rows[part, holes] = back_substitute(factors, noise - factors[:, count])
    return rows


def _joined(parts: list[np.ndarray]) -> Ints:
    return np.concatenate([np.zeros(0, dtype=np.intp), *parts], axis=None)


def _eliminate(systems: Floats) -> Floats:
    """Turn each [Kₕₕ, yₕ] into [Lᵀ, L⁻¹yₕ], in place. LAPACK would spend its time on the calls."""
    for row in range(len(systems)):
        rest = systems[row, row:]
        if row:
            rest -= np.einsum("ijb,ib->jb", systems[:row, row:], systems[:row, row])
        rest *= 1 / np.sqrt(rest[0])
    return systems
