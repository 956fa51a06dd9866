"""Tests of a stated covariance, of a shared one and of a line, from the fits of `residuals`.

A departure counts only if it is also large enough to matter, since many rows show up any at all.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from bayesreport_normal_missing_data.maths.linear import Floats, Ints, inverse
from bayesreport_normal_missing_data.maths.residuals import Fit

_SD_RATIO, _SHARED_SD_RATIO, _EXPLAINED = 1.1, 1.25, 0.02
_ENDLESS_DF, _FEWEST_FOR_SCATTER = 1e9, 8


@dataclass(frozen=True)
class Misfit:
    """The clearest departure. It lies in the variable's own `spread`, or else in its link with the others."""

    p: float
    variable: int
    spread: bool
    matters: bool = True


def clearest(tests: list[Misfit]) -> Misfit | None:
    """Its p-value allows for the number of tests. A spread speaks first, since it spoils the links."""
    if not tests:
        return None
    p = min(min((test.p for test in tests if test.matters), default=1.0) * len(tests), 1.0)
    best = min(
        tests,
        key=lambda test: (
            not (test.matters and test.spread and test.p * len(tests) < 0.01),
            not test.matters,
            test.p,
        ),
    )
    return Misfit(p, best.variable, best.spread)


def against_stated(fits: list[Fit], scale: Floats, prior_df: float | None = None) -> Iterator[Misfit]:
    """`scale` is the covariance or, with `prior_df`, the scale of an inverse Wishart prior."""
    from scipy.special import fdtr, fdtrc

    for fit in fits:
        earlier, size = np.array(fit.predictors, int), len(fit.predictors)
        df = _ENDLESS_DF if prior_df is None else prior_df - len(scale) + 1 + size
        if df <= 0:
            continue
        own = scale * (df if prior_df is None else 1)
        precision = inverse(own[np.ix_(earlier, earlier)])
        slopes = precision @ own[earlier, fit.variable]
        variance = (own[fit.variable, fit.variable] - slopes @ own[earlier, fit.variable]) / df
        ratio = fit.squares / fit.df / variance
        p = 2 * min(fdtr(fit.df, df, ratio), fdtrc(fit.df, df, ratio))
        yield Misfit(float(p), fit.variable, not size, not _SD_RATIO**-2 < ratio < _SD_RATIO**2)
        if size:
            gap = fit.projection - slopes @ fit.factor
            squares = (
                gap @ np.linalg.solve(np.eye(size) + fit.factor.T @ precision @ fit.factor, gap) / variance
            )
            yield Misfit(
                float(fdtrc(size, df, squares / size)), fit.variable, False, squares > _EXPLAINED * fit.df
            )


def between_groups(values: Floats, codes: Ints, fits: list[Fit]) -> Iterator[Misfit]:
    """Bartlett's test of each residual variance, and the F test of each set of slopes."""
    from scipy.special import chdtrc, fdtrc

    for fit in fits:
        members = (fit.rows[fit.codes == group] for group in np.unique(fit.codes))
        parts = [Fit.of(values, codes, rows, fit.variable, fit.predictors) for rows in members]
        own = [part for part in parts if part and part.df > 1]
        if len(own) < 2 or not fit.squares:
            continue
        df, squares = np.array([[part.df, max(part.squares, 1e-12 * fit.squares)] for part in own]).T
        pooled, variances = squares.sum() / df.sum(), squares / df
        correction = 1 + ((1 / df).sum() - 1 / df.sum()) / (3 * len(own) - 3)
        p = float(chdtrc(len(own) - 1, max(df @ np.log(pooled / variances), 0) / correction))
        yield Misfit(
            p, fit.variable, not fit.predictors, variances.max() > _SHARED_SD_RATIO**2 * variances.min()
        )
        rows = np.concatenate([part.rows for part in own])
        if fit.predictors and (common := Fit.of(values, codes, rows, fit.variable, fit.predictors)):
            gain, extra = max(common.squares - squares.sum(), 0), common.df - df.sum()
            p = float(fdtrc(extra, df.sum(), gain / extra / pooled))
            yield Misfit(p, fit.variable, False, gain > _EXPLAINED * common.squares)


def _line(values: Floats, codes: Ints, outcome: int, predictors: list[int]) -> tuple[Floats, Fit | None]:
    """The rows that have all of these, with the outcome first and a spare column last, and their fit."""
    rows = np.flatnonzero(~np.isnan(values[:, [outcome, *predictors]]).any(axis=1))
    table, own = values[rows][:, [outcome, *predictors, outcome]], list(range(1, len(predictors) + 1))
    return table, Fit.of(table, codes[rows], np.arange(len(rows)), 0, own)


def uneven_scatter(
    values: Floats, codes: Ints, outcome: int, predictors: list[int]
) -> Iterator[tuple[Misfit, float, float]]:
    """For each predictor, whether residuals are larger in the rows that weigh most on its slope; the factor
    on the slope's variance, by the sandwich estimate; and Satterthwaite's degrees of freedom for that."""
    from scipy.special import stdtr

    table, line = _line(values, codes, outcome, predictors)
    if not line or line.df < _FEWEST_FOR_SCATTER or line.squares <= 1e-20 * line.projection @ line.projection:
        return
    sizes = np.abs(line.scaled)
    for place, predictor in enumerate(predictors, 1):
        own = Fit.of(table, line.codes, line.rows, place, [each for each in line.predictors if each != place])
        if not own or np.ptp(weights := own.residuals**2 / own.squares) < 1e-9 or not np.ptp(sizes):
            continue
        r, parts = np.corrcoef(sizes, np.sqrt(weights))[0, 1], weights * sizes**2
        p = float(stdtr(line.df - 1, -r * math.sqrt((line.df - 1) / max(1 - r**2, 1e-16))))
        factor = float(parts.sum()) * line.df / line.squares
        df = min(3 * float(parts.sum() ** 2 / max(parts @ parts, 1e-300)), line.df)
        yield Misfit(p, predictor, True, factor > _SHARED_SD_RATIO**2), factor, max(df, 3)


def curvature(values: Floats, codes: Ints, outcome: int, predictors: list[int]) -> Iterator[Misfit]:
    """Whether the square of a predictor adds to the line. Each is named as the `variable`."""
    from scipy.special import fdtrc

    table, line = _line(values, codes, outcome, predictors)
    if not line:
        return
    codes, rows, own = line.codes, line.rows, line.predictors
    for place, predictor in enumerate(predictors, 1):
        table[:, -1] = (table[:, place] - table[:, place].mean()) ** 2
        if curve := Fit.of(table, codes, rows, 0, [*own, len(own) + 1]):
            gain = max(line.squares - curve.squares, 0)
            ratio = gain * curve.df / curve.squares if curve.squares else math.inf
            yield Misfit(float(fdtrc(1, curve.df, ratio)), predictor, False, gain > 0.05 * line.squares)
