"""Least squares on the rows in hand, and the outliers that it shows.

Each variable is fitted on its groups alone, and also on the variables that are more often observed. With
nested gaps the second kind of residual is exactly normal, whatever observed values the gaps depend on.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from bayesreport_normal_missing_data.maths.linear import SINGULAR, Floats, Ints, Mask, least_eigenvalue

_FEWEST_DF, _FEWEST_IN_GROUP, _MOST_MASKED, _ROUNDS = 3, 6, 10, 4
_FAR = 5


@dataclass(frozen=True, eq=False)
class Fit:
    """Within groups, the predictors have the scatter LLᵀ for L = `factor`, and Lᵀ × slopes = `projection`."""

    variable: int
    predictors: list[int]
    rows: Ints
    codes: Ints
    residuals: Floats
    leverages: Floats
    df: int
    factor: Floats
    projection: Floats

    @classmethod
    def of(
        cls, values: Floats, codes: Ints, rows: Ints, variable: int, predictors: list[int]
    ) -> "Fit | None":
        """None if the predictors do not vary, or nothing is left over."""
        codes, counts = codes[rows], np.bincount(codes[rows])
        df = len(rows) - int(np.count_nonzero(counts)) - len(predictors)
        if df < 1:
            return None
        columns = np.array([values[:, j][rows] for j in (*predictors, variable)])
        for column in columns:
            column -= column[0]  # So that equal values become exactly zero.
            column -= (np.bincount(codes, column) / np.maximum(counts, 1))[codes]
        x, y = columns[:-1], columns[-1]
        scatter = x @ x.T
        if predictors and least_eigenvalue(scatter) < SINGULAR:
            return None
        factor = np.linalg.cholesky(scatter)
        basis = np.linalg.inv(factor) @ x
        projection, leverages = basis @ y, 1 / counts[codes] + np.einsum("ij,ij->j", basis, basis)
        return cls(
            variable, predictors, rows, codes, y - projection @ basis, leverages, df, factor, projection
        )

    @property
    def squares(self) -> float:
        return float(self.residuals @ self.residuals)

    @property
    def scaled(self) -> Floats:
        """The residuals, with equal variances."""
        return self.residuals / np.sqrt(np.maximum(1 - self.leverages, 1e-9))


def all_fits(values: Floats, codes: Ints) -> list[Fit]:
    """A fit takes as many earlier variables as leave it a few degrees of freedom."""
    values = np.asfortranarray(values)
    seen = ~np.isnan(values)
    order = np.argsort(-seen.sum(axis=0), kind="stable").tolist()
    unbroken = np.logical_and.accumulate(seen[:, order], axis=1).sum(axis=1)
    fits = []
    for place, variable in enumerate(order):
        rows = np.flatnonzero(seen[:, variable])
        fits.append(Fit.of(values, codes, rows, variable, []))
        having = np.bincount(unbroken[rows], minlength=place + 1)[::-1].cumsum()[::-1][: place + 1]
        taken = int((having - np.arange(place + 1) > codes.max() + _FEWEST_DF).sum()) - 1
        if taken > 0:
            fits.append(Fit.of(values, codes, rows[unbroken[rows] >= taken], variable, order[:taken]))
    return [fit for fit in fits if fit]


@dataclass(frozen=True)
class Outliers:
    """`rows` marks them all. The clearest is in `row` and `variable`, and its `p` allows for the search.

    It is `alone` if it stands out by itself, and not only beside the other variables.
    """

    rows: Mask
    row: int
    variable: int
    p: float
    alone: bool


def find_outliers(
    values: Floats, codes: Ints, fits: list[Fit], skipped: list[int], level: float
) -> Outliers | None:
    """Those that stand out by themselves go first, since they would spoil the fits of other variables."""
    marked, first = np.zeros(len(values), bool), None
    for _ in range(_ROUNDS):
        tested = [fit for fit in fits if fit.variable not in skipped and fit.df > 1]
        found = [(*_standing_out(fit, level / len(tested)), fit) for fit in tested]
        found = [each for each in found if len(each[1])] or [
            (*tied, fit) for fit in tested if not fit.predictors and (tied := _tied(values, fit))
        ]
        found = [each for each in found if not each[2].predictors] or found
        if not found:
            break
        p, rows, fit = min(found, key=lambda each: each[0])
        first = first or Outliers(marked, int(rows[0]), fit.variable, p * len(tested), not fit.predictors)
        marked[np.concatenate([rows for _, rows, _ in found])] = True
        fits = all_fits(np.where(marked[:, None], np.nan, values), codes)
    return first


def within_groups(found: Outliers, values: Floats, codes: Ints, skipped: list[int]) -> Outliers | None:
    """Those that also stand out in their own group, if it is large enough to tell. It may just vary more."""
    marked, confirmed = found.rows.copy(), []
    for group in np.unique(codes[marked]):
        if len(rows := np.flatnonzero(codes == group)) >= _FEWEST_IN_GROUP:
            alone = values[rows], np.zeros(len(rows), np.intp)
            own = find_outliers(*alone, all_fits(*alone), skipped, 0.05)
            marked[rows] &= own.rows if own else False
            confirmed += [replace(own, row=int(rows[own.row]))] if own else []
    return next((replace(each, rows=marked) for each in (found, *confirmed) if marked[each.row]), None)


def _standing_out(fit: Fit, level: float) -> tuple[float, Ints]:
    """Against a fit without it, a residual is exactly Student's t. The p-value is Bonferroni's."""
    from scipy.special import stdtr, stdtrit

    squares, total, count, df = fit.scaled**2, fit.squares, len(fit.rows), fit.df - 1
    # A perfect fit has no outliers, and one value beside a few equal ones may be mere rounding.
    if total <= 1e-20 * fit.projection @ fit.projection or (
        count < _FEWEST_IN_GROUP and squares.max() > total * (1 - 1e-13)
    ):
        return 1.0, fit.rows[:0]
    limit = stdtrit(df, 0.4 * level / count) ** 2
    if len(beyond := np.flatnonzero(squares * (df + limit) > limit * total)):
        beyond = beyond[np.argsort(-squares[beyond])]
        worst = math.sqrt(df * squares[beyond[0]] / max(total - squares[beyond[0]], 1e-16 * total))
        return 2 * count * float(stdtr(df, -worst)), fit.rows[beyond]
    return (1.0, fit.rows[:0]) if fit.predictors else _masked(fit, squares, 0.2 * level)


def _tied(values: Floats, fit: Fit) -> tuple[float, Ints] | None:
    """Many equal values far from all others, as when −999 stands for a gap. They swamp any other test."""
    from scipy.special import stdtr

    column = values[fit.rows, fit.variable]
    for extreme in (column.min(), column.max()):
        tied = column == extreme
        if tied.sum() < 3 or len(np.unique(rest := column[~tied])) < _FEWEST_IN_GROUP:
            continue
        if (distance := np.abs(rest - extreme).min() / rest.std(ddof=1)) > _FAR:
            return float(2 * len(column) * stdtr(len(rest) - 1, -distance)), fit.rows[tied]
    return None


def _masked(fit: Fit, squares: Floats, level: float) -> tuple[float, Ints]:
    """Several outliers hide one another. So test the k-th against a fit without all k, over all sets of k."""
    from scipy.special import stdtr

    count, total = len(fit.rows), fit.squares
    most = min(count // 3, fit.df - _FEWEST_DF, _MOST_MASKED)
    extreme = np.argpartition(-squares, range(most))[:most] if most > 1 else fit.rows[:0]
    counts, sums, best = np.bincount(fit.codes), np.zeros(fit.codes.max() + 1), (1.0, 0)
    for k, (value, group) in enumerate(zip(fit.residuals[extreme], fit.codes[extreme], strict=True), 1):
        if counts[group] < 2:
            break
        counts[group] -= 1
        sums[group] -= value
        part = (value - sums[group] / counts[group]) ** 2 * counts[group] / (counts[group] + 1)
        if (total := total - part) < 1e-13 * fit.squares:
            break
        tail = float(stdtr(fit.df - k, -math.sqrt(part / total * (fit.df - k))))
        best = min(best, (2 * tail * math.comb(count, k) * most, k))
    return best[0], fit.rows[extreme[: best[1] * (best[0] < level)]]
