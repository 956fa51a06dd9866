"""The chance that a row of data would equal a sum or a statistic of other rows by coincidence.

These are orders of magnitude, to rank suspects. `benchmarks/sim_tables.py` measures what comes of them.
"""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

Values = NDArray[np.float64]


def last_digit(values: Values) -> float:
    """The place of the last digit that any of the first values has, and at most 1."""
    top = values[:50]
    places = (place for place in range(12) if np.allclose(top.round(place), top, 1e-13, 0))
    return 10.0 ** -next(places, 12)


def _known(values: Values) -> Values:
    return values[~np.isnan(values)]


def chance_of_sums(parts: Values, stated: Values, every_column: bool, blocks: int) -> float:
    """`stated` has the claimed sum of each column of `parts`, or NaN. If they disagree, it is 1.

    It is the sum of as many subtotals as there are `blocks`.
    """
    agreeing, filled = [], np.flatnonzero(~np.isnan(stated))
    for column in filled:
        values, total = _known(parts[:, column]), abs(float(stated[column]))
        step = last_digit(np.append(total, values[:50]))
        slack = 1e-9 * total + (step * math.sqrt(len(values)) / 2 if step < 1 else 0)
        if abs(values.sum() - stated[column]) <= slack:
            agreeing.append((total, values, step + 2 * slack))
    if len(agreeing) < (len(filled) if every_column else len(filled) / 2):
        return 1.0
    chances: list[float] = []
    count = 0
    for total, values, step in sorted(agreeing, key=lambda each: -each[0]):
        if np.count_nonzero(values) > 1 and values.min() >= 0:
            # Planned sizes are round, and a smaller count mostly follows from a larger one.
            if step >= 1 and total < 1e15:
                step = float(np.gcd.reduce(values.astype(np.int64))) or 1
            chances.append(math.sqrt(step / total) if chances else step / total)
            count = count or int(np.count_nonzero(values))
    # The more rows it must equal, the more a row stands out by its size alone.
    return math.prod(chances) * 0.25 ** min(max(count - 2 * blocks, 0), 20)


def _statistics(values: Values, ranks: bool) -> Iterator[tuple[str, float]]:
    count, mean = len(values), float(values.mean())
    yield from (("mean", mean), ("sum", mean * count), ("count", count))
    yield from (("extreme", values.min()), ("extreme", values.max()))
    if count > 1:
        sd = float(values.std(ddof=1))
        yield from (("spread", sd), ("spread", values.std()), ("spread", sd / math.sqrt(count)))
        if ranks:
            yield from (("spread", sd * sd), ("spread", values.max() - values.min()))
            yield from (("spread", scale * sd / mean) for scale in (1, 100) if mean)
            yield from (("rank", rank) for rank in np.quantile(values, [0.25, 0.5, 0.75]))


class Statistics:
    """The usual summaries of each column of some rows. Those that need `ranks` cost a sort."""

    def __init__(self, parts: Values, ranks: bool) -> None:
        self._columns = [_known(column) for column in parts.T]
        self._summaries = [list(_statistics(each, ranks)) if len(each) else [] for each in self._columns]

    def match(self, row: Values, kinds: set[str] | None = None) -> tuple[str, float]:
        """The kind of summary that most cells of a row equal to the digits shown, and the chance of that."""
        filled = np.flatnonzero(~np.isnan(row)).tolist()
        found: dict[tuple[int, str], list[float]] = {}
        for column in filled:
            value = float(row[column])
            step = last_digit(row[column : column + 1])
            for index, (kind, summary) in enumerate(self._summaries[column]):
                exact = kind in ("count", "extreme")
                if (kinds is None or kind in kinds) and abs(value - summary) <= (
                    0 if exact else step / 2
                ) + 1e-9 * abs(value):
                    found.setdefault((index, kind), []).append(self._chance(column, value, step, exact))
        chances = [
            (kind, math.prod(each)) for (_, kind), each in found.items() if 2 * len(each) > len(filled)
        ]
        return min(chances, key=lambda each: each[1], default=("", 1.0))

    def match_sum(self, row: Values, every: bool) -> float | None:
        """The chance that any cell, or `every` one, would equal its column's sum. None if not."""
        chances = [
            self._chance(column, value, step, False) if np.count_nonzero(values) > 1 else 1.0
            for column, (value, values) in enumerate(zip(row.tolist(), self._columns, strict=True))
            if len(values) and not math.isnan(value)
            if abs(value - values.sum())
            <= (step := last_digit(row[column : column + 1])) / 2 + 1e-9 * abs(value)
        ]
        return (
            math.prod(chances) if chances and not (every and len(chances) < np.sum(~np.isnan(row))) else None
        )

    def _chance(self, column: int, value: float, step: float, exact: bool) -> float:
        """That one more value of the column would round to this one, if its tails are heavy."""
        values = self._columns[column][:1_000]
        usual_step = last_digit(values)
        step = min(step, usual_step) if exact else step
        scale = max(float(values.std()), step)
        density = 0.4 / scale / (1 + float(np.square((value - values.mean()) / scale)) / 2)
        if step < usual_step:
            return step * density / 20  # It has digits that the data lack.
        return max(step * density, float(np.mean(np.abs(values - value) < step / 2)))
