"""Rows sorted by their group and by which of their variables were observed."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bayesreport_normal_missing_data.maths.linear import Floats, Ints, Mask


@dataclass(frozen=True, eq=False)
class Patterns:
    """`observed`, `counts` and `groups` have an entry for each pattern of gaps in each group.

    `deviations` holds the data less their group's row of `origin`, pattern after pattern, with 0 in the
    gaps. Working about the origin keeps the digits of data that lie far from zero.
    """

    observed: Mask
    counts: Ints
    groups: Ints
    origin: Floats
    deviations: Floats

    @classmethod
    def of(cls, values: Floats, codes: Ints | None = None) -> "Patterns":
        """At least one row of values, with NaN in the gaps. `codes` numbers each row's group from 0."""
        codes = np.zeros(len(values), np.intp) if codes is None else codes
        keys = np.column_stack([codes.astype(np.uint8), np.packbits(np.isnan(values), axis=1)])
        order = np.lexsort(keys.T)
        keys, deviations = keys[order], values.take(order, axis=0)
        starts = np.flatnonzero(np.r_[True, (keys[1:] != keys[:-1]).any(axis=1)])
        gaps = np.isnan(deviations)
        observed, counts, groups = ~gaps[starts], np.diff(starts, append=len(values)), codes[order[starts]]
        np.copyto(deviations, 0.0, where=gaps)
        members = np.arange(groups.max() + 1)[:, None] == groups
        origin = members @ np.add.reduceat(deviations, starts) / np.maximum(members * counts @ observed, 1)
        deviations -= origin[codes[order]] if len(origin) > 1 else origin
        np.copyto(deviations, 0.0, where=gaps)
        return cls(observed, counts, groups, origin, deviations)

    @property
    def rows(self) -> int:
        return len(self.deviations)

    @cached_property
    def starts(self) -> Ints:
        return np.cumsum(self.counts) - self.counts

    @cached_property
    def sums(self) -> Floats:
        sums: Floats = np.add.reduceat(self.deviations, self.starts)
        return sums

    def tally(self, marked: Mask) -> Ints:
        """For each group and column of `marked`, the rows in the patterns that it marks."""
        counts: Ints = (np.arange(len(self.origin))[:, None] == self.groups) * self.counts @ marked
        return counts

    @cached_property
    def group_rows(self) -> Ints:
        return np.bincount(self.groups, self.counts).astype(np.intp)

    @cached_property
    def group_seen(self) -> Ints:
        """The number of rows of each group that have each variable."""
        return self.tally(self.observed)

    @cached_property
    def seen(self) -> Ints:
        seen: Ints = self.group_seen.sum(axis=0)
        return seen

    @cached_property
    def share_missing(self) -> Floats:
        """Of each group's values of each variable."""
        return np.asarray(1 - self.group_seen / self.group_rows[:, None], dtype=float)

    @cached_property
    def squares(self) -> Floats:
        """Each variable's sum of squared deviations."""
        squares: Floats = np.einsum("ij,ij->j", self.deviations, self.deviations)
        return squares

    @cached_property
    def together(self) -> Floats:
        """The number of rows that have each pair of variables."""
        pairs: Floats = (self.observed.T * self.counts.astype(float)) @ self.observed
        return pairs

    @cached_property
    def kinds(self) -> tuple[Mask, Ints]:
        """The patterns and their counts, over all groups."""
        starts = np.flatnonzero(np.r_[True, (self.observed[1:] != self.observed[:-1]).any(axis=1)])
        return self.observed[starts], np.add.reduceat(self.counts, starts)

    def having(self, variables: list[int]) -> int:
        """The number of rows that have all of these variables."""
        return int(self.counts @ self.observed[:, variables].all(axis=1))

    @cached_property
    def complete(self) -> int:
        return int(self.counts @ self.observed.all(axis=1))

    @cached_property
    def spare(self) -> int:
        """The complete rows, less one for the means of each group that has any."""
        return self.complete - int(self.observed.all(axis=1).sum())

    @cached_property
    def empty(self) -> int:
        return int(self.counts @ ~self.observed.any(axis=1))

    @cached_property
    def complete_cases(self) -> "Patterns":
        """The complete rows alone, of which there must be one. They pack to zero, so they come first."""
        if self.complete == self.rows:
            return self
        groups, codes = np.unique(np.repeat(self.groups, self.counts)[: self.complete], return_inverse=True)
        own = Patterns.of(self.deviations[: self.complete], codes)
        return Patterns(
            own.observed, own.counts, own.groups, self.origin[groups] + own.origin, own.deviations
        )

    def lack_only(self, targets: list[int]) -> bool:
        """Whether each row is complete or lacks exactly the targets: the pattern of Capéraà and Côté."""
        kept = np.ones(self.observed.shape[1], dtype=bool)
        kept[targets] = False
        return bool((self.observed.all(axis=1) | (self.observed == kept).all(axis=1)).all())
