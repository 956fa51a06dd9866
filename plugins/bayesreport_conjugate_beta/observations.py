"""What was observed in one arm: the totals, and the rows and groups behind them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from bayesreport import Labels, Rows
from bayesreport.kit.numerics import Array, Real


@dataclass(frozen=True)
class Tally:
    """The successes and failures of each row. `group` is its position in `names`, or -1 if it has none."""

    successes: Array
    failures: Array
    names: Sequence[str] = ()
    group: Array | None = None
    column: str | None = None
    """The column of the groups."""
    blank: Array | None = None
    are_outcomes: bool = False
    """Whether each row is one trial."""
    items: Labels | None = None
    table: Rows | None = None

    @property
    def trials(self) -> Array:
        return np.asarray(self.successes + 1 * self.failures)

    @property
    def blank_rows(self) -> int:
        return 0 if self.blank is None else int(self.blank.sum())

    def totals(self, codes: Array, count: int) -> tuple[Array, Array]:
        """The successes and failures under each of `count` codes, and last of the rows with none."""
        kind = np.result_type(self.successes, np.int64)
        places = codes % (count + 1)
        won, lost = (
            np.bincount(places, part, count + 1).astype(kind) for part in (self.successes, self.failures)
        )
        return won, lost


@dataclass(frozen=True)
class Groups:
    """`ungrouped` holds the successes and failures of the rows that have no group."""

    column: str | None
    names: Sequence[str]
    successes: Array
    failures: Array
    ungrouped: tuple[float, float] = (0, 0)

    @property
    def trials(self) -> Array:
        return np.asarray(self.successes + self.failures)


@dataclass(frozen=True)
class Proxy:
    """For each cheap label, its rows by their costly label. An entry past `names` is for a missing one."""

    column: str
    names: Sequence[str]
    successes: Array
    failures: Array
    unlabelled: Array
    codes: Array
    """The entry of each row."""

    @classmethod
    def of(cls, column: str, names: Sequence[str], codes: Array, rows: Tally) -> "Proxy":
        assert rows.blank is not None
        won, lost, blank = (
            np.bincount(codes, part).astype(np.int64) for part in (rows.successes, rows.failures, rows.blank)
        )
        return cls(column, names, won, lost, blank, codes)


@dataclass
class Observed:
    """The totals. `order` marks the successes of a sequence. Each trial has been scaled to `weight`."""

    successes: int
    failures: int
    order: Array | None = None
    groups: Groups | None = None
    rows: Tally | None = None
    proxy: Proxy | None = None
    failure_labels: tuple[str, ...] = ()
    weight: float = 1

    @classmethod
    def of(cls, rows: Tally) -> "Observed":
        groups = None
        if rows.group is not None:
            won, lost = rows.totals(rows.group, len(rows.names))
            groups = Groups(rows.column, rows.names, won[:-1], lost[:-1], (won[-1].item(), lost[-1].item()))
        return cls(rows.successes.sum().item(), rows.failures.sum().item(), None, groups, rows)

    @property
    def trials(self) -> int:
        return self.successes + self.failures

    @property
    def blanks(self) -> int:
        """Trials whose outcome is unknown. Beside a proxy they are part of the model."""
        return self.rows.blank_rows if self.rows and self.rows.are_outcomes and not self.proxy else 0

    def scaled(self, factor: Real) -> "Observed":
        """With each trial counting for less, or more. An array has a factor for each row."""
        if not self.rows:
            return Observed(self.successes * factor, self.failures * factor)
        rows = replace(
            self.rows, successes=self.rows.successes * factor, failures=self.rows.failures * factor
        )
        return replace(Observed.of(rows), weight=self.weight * float(np.min(factor)))

    def reversed_at(self, positions: Array) -> "Observed":
        """With the opposite outcome in these rows."""
        assert self.rows
        successes, failures = self.rows.successes.copy(), self.rows.failures.copy()
        successes[positions], failures[positions] = failures[positions], successes[positions]
        rows, proxy = replace(self.rows, successes=successes, failures=failures), self.proxy
        return replace(
            Observed.of(rows), proxy=proxy and Proxy.of(proxy.column, proxy.names, proxy.codes, rows)
        )

    def filled(self, won: Real) -> "Observed":
        """With the blanks as successes if `won`, or else as failures. An array decides for each row."""
        if not (self.blanks and (rows := self.rows)):
            return self
        successes, failures = (
            rows.successes | rows.blank & won,
            rows.failures | rows.blank & np.logical_not(won),
        )
        return Observed.of(replace(rows, successes=successes, failures=failures, blank=None))
