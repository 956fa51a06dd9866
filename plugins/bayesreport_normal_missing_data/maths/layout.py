"""Data with gaps, condensed and laid out so that filling the gaps costs the same for any number of rows.

A row's *depth* is the position of its last observed variable. Only the *holes*, the gaps before it, need
filling to make the gaps nested. Within a pattern, the k columns [1, observed] have the same
cross-products as the k rows of their triangular factor. So do the filled columns, if each of those rows
gets fresh normal noise and the other nₒ − k rows are replaced by the Bartlett factor of a Wishart matrix.
A pattern thus needs at most p + 1 rows.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from bayesreport_normal_missing_data.maths.linear import Floats, Ints, Mask
from bayesreport_normal_missing_data.maths.patterns import Patterns
from bayesreport_normal_missing_data.maths.regressions import Stages

_BATCH_NUMBERS = 40_000
"""Per chain: few enough for the processor's cache."""
_PADDING_PER_HOLE = 1_500
"""Cells of padding that cost about as much as the calls of another batch."""


@dataclass(frozen=True)
class Batch:
    """Patterns with equally many holes. The last axis of each array runs over them.

    `rows` is padded with the spare row. `noisy` marks the cells (hole, row) that take a standard normal,
    and `df` is positive at those that take the root of a χ².
    """

    counts: Ints
    stages: Ints
    holes: Ints
    rows: Ints
    noisy: Mask
    df: Ints


class Layout:
    """The variables are taken in `order` and divided by `units`.

    `rows` holds [groups, variables] for the patterns with holes, stage by stage, and ends with a spare row
    of zeros. `fixed[s]` holds the cross-products of the rows that end with stage s and have no holes.
    """

    def __init__(self, patterns: Patterns, order: Ints, units: Floats) -> None:
        self._patterns, self._order, self._units = patterns, order, units
        self._indicators = np.eye(len(patterns.origin))
        self._observed = patterns.observed[:, order]
        self._depths, self._is_hole = find_holes(self._observed)
        holes, width = self._is_hole.sum(axis=1), len(patterns.origin) + len(order)
        last = np.union1d(self._depths[self._depths >= 0], [len(order) - 1])
        self.stages = Stages(
            (last + 1).tolist(), patterns.tally(self._depths[:, None] >= last).T.astype(float)
        )
        self._stage = last.searchsorted(self._depths)
        self.fixed = np.zeros((len(last), width, width))
        for pattern in np.flatnonzero((holes == 0) & (self._depths >= 0)).tolist():
            factor = self._factor(pattern)
            self.fixed[self._stage[pattern]] += factor.T @ factor

        holed = np.flatnonzero(holes)
        holed = holed[np.argsort(self._depths[holed], kind="stable")]
        self._heights = np.where(holes > 0, np.minimum(patterns.counts, self._depths + 2), 0)
        self._tops = np.zeros_like(holes)
        self._tops[holed] = np.cumsum(self._heights[holed]) - self._heights[holed]
        self.rows = np.ascontiguousarray(self._condensed(holed))
        ends = np.cumsum(np.bincount(self._stage[holed], self._heights[holed], len(last)), dtype=np.intp)
        spans = map(slice, [0, *ends[:-1]], ends)
        self.spans = {stage: span for stage, span in enumerate(spans) if span.stop > span.start}
        self.batches = [
            self._batch(members)
            for number in np.unique(holes[holed])
            for members in self._split(np.flatnonzero(holes == number), number)
        ]

    def _standardised(self, deviations: Floats, groups: Ints) -> Floats:
        return np.column_stack([self._indicators[groups], deviations[:, self._order] / self._units])

    def _factor(self, pattern: int) -> Floats:
        patterns = self._patterns
        start, count, group = patterns.starts[pattern], patterns.counts[pattern], patterns.groups[pattern]
        columns = np.r_[self._indicators[group] > 0, self._observed[pattern]]
        rows = self._standardised(patterns.deviations[start : start + count], np.full(count, group))
        triangle = np.linalg.qr(rows[:, columns], mode="r")
        factor = np.zeros((len(triangle), len(columns)))
        factor[:, columns] = triangle
        return factor

    def _condensed(self, holed: Ints) -> Floats:
        patterns, heights = self._patterns, self._heights
        sources = np.repeat((patterns.starts - self._tops)[holed], heights[holed]) + np.arange(heights.sum())
        groups = np.repeat(patterns.groups[holed], heights[holed])
        rows = np.pad(self._standardised(patterns.deviations[sources], groups), ((0, 1), (0, 0)))
        for pattern in holed[patterns.counts[holed] > heights[holed]]:
            own, factor = rows[self._tops[pattern] :][: heights[pattern]], self._factor(pattern)
            own[:] = 0
            own[: len(factor)] = factor
        return rows

    def _split(self, members: Ints, holes: int) -> Iterator[Ints]:
        """Runs of patterns of like height."""
        members = members[np.argsort(-self._heights[members], kind="stable")]
        while len(members):
            height = self._heights[members[0]]
            fitting = members[: max(_BATCH_NUMBERS // (holes * (holes + height)), 200)]
            padding = np.cumsum(height - self._heights[fitting]) * (holes + 8)
            taken = int(np.searchsorted(padding, 8 * _PADDING_PER_HOLE, side="right"))
            yield members[:taken]
            members = members[taken:]

    def _batch(self, members: Ints) -> Batch:
        counts, heights = self._patterns.counts[members], self._heights[members]
        holes = np.nonzero(self._is_hole[members])[1].reshape(len(members), -1).T
        hole, row = np.arange(len(holes))[:, None, None], np.arange(heights[0])[:, None]
        condensed = counts > heights
        # Where a pattern is condensed, its last rows are the Bartlett factor's.
        pivot = heights - len(holes) + hole
        return Batch(
            counts=counts,
            stages=self._stage[members],
            holes=holes,
            rows=np.where(row < heights, self._tops[members] + row, len(self.rows) - 1),
            noisy=row < np.where(condensed, pivot, heights),
            df=np.where(condensed & (row == pivot), counts - pivot, 0),
        )


def find_holes(observed: Mask) -> tuple[Ints, Mask]:
    """Each pattern's depth, which is −1 if it has no values, and its holes."""
    reached = np.logical_or.accumulate(observed[:, ::-1], axis=1)[:, ::-1]
    return reached.sum(axis=1) - 1, reached & ~observed
