"""What the data can say about the model's assumptions."""

import math
from dataclasses import dataclass

import numpy as np

from bayesreport_normal_missing_data.maths.known import Likelihood
from bayesreport_normal_missing_data.maths.linear import Floats
from bayesreport_normal_missing_data.maths.patterns import Patterns

FEWEST_FOR_SHAPE, _FEWEST_FOR_TWO_VALUES = 8, 5
_ROUNDING = 0.05


@dataclass(frozen=True)
class ChiSquare:
    statistic: float
    df: int

    @property
    def p(self) -> float:
        from scipy.special import chdtrc

        return float(chdtrc(self.df, self.statistic))


def little_test(patterns: Patterns, likelihoods: list[Likelihood]) -> ChiSquare | None:
    """Little's test that a group's patterns have the same means. None if no variable is in two of them."""
    df = int(patterns.observed.sum() - sum(each.informed.sum() for each in likelihoods))
    left = sum(each.saturated - float(each.score @ each.scaled.centre) for each in likelihoods)
    return ChiSquare(max(left, 0.0), df) if df else None


def strongest_imbalance(patterns: Patterns) -> tuple[int, int, float] | None:
    """The clearest sign that gaps in one variable go with another: the two variables, and how many sds
    higher the second is where the first is missing."""
    having = patterns.together
    lacking = patterns.seen - having
    compared = (having > 0) & (lacking > 0) & (patterns.squares > 0)
    if not compared.any():
        return None
    sums = patterns.observed.T @ patterns.sums
    with np.errstate(divide="ignore", invalid="ignore"):
        gaps = (patterns.sums.sum(axis=0) - sums) / lacking - sums / having
        gaps /= np.sqrt(patterns.squares / (patterns.seen - 1))
        clarity = np.where(compared, np.abs(gaps) / np.sqrt(1 / having + 1 / lacking), -1)
    gappy, other = np.unravel_index(clarity.argmax(), clarity.shape)
    return int(gappy), int(other), float(gaps[gappy, other])


def two_valued(values: Floats) -> list[int]:
    """The variables with just two values, unless the rows are few or the two are as close as roundings."""
    found = []
    for index, column in enumerate(values.T):
        if len(np.unique(column[:50][~np.isnan(column[:50])])) <= 2:
            seen = column[~np.isnan(column)]
            if len(seen) >= _FEWEST_FOR_TWO_VALUES and len(both := np.unique(seen)) == 2:
                found += [index] * bool(np.ptp(both) > _ROUNDING * np.abs(both).min())
    return found


def skewness(residuals: Floats) -> float:
    squares = residuals**2
    return (
        float(squares @ residuals) * math.sqrt(len(residuals)) / float(squares.sum()) ** 1.5
        if squares.any()
        else 0.0
    )


def is_skewed(residuals: Floats) -> bool:
    """By 3.5 standard errors, and by enough to matter."""
    count = len(residuals)
    if count < FEWEST_FOR_SHAPE:
        return False
    return abs(skewness(residuals)) > max(3.5 * math.sqrt(6 * (count - 2) / (count + 1) / (count + 3)), 0.5)


def beyond_range(values: Floats, variable: int, level: float) -> tuple[int, int] | None:
    """A predictor on which many rows that lack `variable` lie well outside those that have it, and how many.

    They must be no accident, and either many (most of the gaps, or a third of all rows) and on average half
    an sd out, or so far out that even a few move the mean.
    """
    lacking = np.isnan(values[:, variable])
    found = []
    for other, column in enumerate(values.T):
        seen = ~np.isnan(column)
        having, gaps = column[seen & ~lacking], column[seen & lacking]
        if not len(having):
            continue
        distances = np.maximum(having.min() - gaps, gaps - having.max())
        outside = distances[distances > 0]
        are_many = len(outside) >= min(max(0.1 * len(values), 0.75 * len(gaps)), len(values) / 3)
        is_far = outside.sum() > max(0.1 * len(values), 2 * len(outside)) * having.std()
        if not (are_many or is_far):
            continue
        # The chance that gaps which fall anywhere fill as many of the outermost places.
        steps = np.arange(len(outside))
        chance = (len(outside) + 1) * np.prod((len(gaps) - steps) / (seen.sum() - steps))
        if chance * values.shape[1] < level and outside.mean() > having.std() / 2:
            found.append((other, len(outside)))
    return max(found, key=lambda each: each[1], default=None)


def pooled(estimates: Floats, errors: Floats) -> tuple[Floats, Floats]:
    """The mean and sd of each, if all come from one normal distribution whose own have flat priors."""
    spreads = np.geomspace(errors.min() / 30, 10 * (np.ptp(estimates) + errors.max()), 200)[:, None]
    precisions = 1 / (errors**2 + spreads**2)
    total = precisions.sum(axis=1, keepdims=True)
    centres = (precisions * estimates).sum(axis=1, keepdims=True) / total
    logs = (np.log(precisions) - precisions * (estimates - centres) ** 2).sum(axis=1, keepdims=True) / 2
    weights = np.exp(logs - logs.max()) * spreads / np.sqrt(total)
    weights, shrinkage = weights[:, 0] / weights.sum(), errors**2 * precisions
    means = estimates + shrinkage * (centres - estimates)
    variances = errors**2 * (1 - shrinkage) + shrinkage**2 / total + (means - weights @ means) ** 2
    return weights @ means, np.sqrt(weights @ variances)
