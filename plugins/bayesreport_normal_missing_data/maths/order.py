"""Whether neighbouring rows are alike, and how much that widens an interval."""

import math
from dataclasses import dataclass

import numpy as np

from bayesreport_normal_missing_data.maths.estimands import Estimand
from bayesreport_normal_missing_data.maths.imputation import filled
from bayesreport_normal_missing_data.maths.known import Likelihood
from bayesreport_normal_missing_data.maths.linear import Floats, Ints, inverse

FEWEST = 8
_ROWS_READ, _MOST_PAIRED = 2000, 8


@dataclass(frozen=True)
class Dependence:
    """From two tests, of serial correlation and of one change of level. `factor` is on a mean's variance."""

    p: float = 1.0
    correlation: float = 0.0
    factor: float = 1.0

    @classmethod
    def of(cls, series: Floats, explained: Floats) -> "Dependence":
        """What the columns of `explained` account for is taken out first."""
        from scipy.special import ndtr, stdtr

        count, centred = len(series), series - series.mean()
        if count < FEWEST:
            return cls()
        before = float(centred @ centred)
        if explained.shape[1]:
            explained = explained - explained.mean(axis=0)
            centred = centred - explained @ np.linalg.lstsq(explained, centred)[0]
        if (total := float(centred @ centred)) <= 1e-12 * before:
            return cls()
        r = float(centred[1:] @ centred[:-1]) / total
        serial = float(ndtr(-(r * count + 1) * math.sqrt(count - 1) / (count - 2)))
        splits = np.arange(2.0, count - 1)
        between = float((centred.cumsum()[1:-2] ** 2 / (splits * (count - splits))).max()) * count / total
        t = math.sqrt((count - 2) * between / max(1 - between, 1e-16))
        change = 2 * len(splits) * float(stdtr(count - 2, -t))
        # The largest of three readings: an autoregression, a few long stretches, and the change itself.
        unbiased = min(r + (1 + 3 * r) / count, 0.999)
        stretches = sum(part.sum() ** 2 / len(part) for part in np.array_split(centred, 5)) / 4 / total
        factor = max((1 + unbiased) / (1 - unbiased), (count - 1) * max(stretches, between * (change < 0.05)))
        return cls(min(2 * serial, 2 * change, 1), r, min(max(factor, 1), count / 2))


def sorted_columns(values: Floats, codes: Ints) -> list[int]:
    """The variables by which the rows of each group seem to be sorted."""
    order, found = np.argsort(codes, kind="stable")[:_ROWS_READ], []
    for index, column in enumerate(values[order].T):
        seen = ~np.isnan(column)
        steps = np.diff(column[seen])[np.diff(codes[order][seen]) == 0]
        if len(steps) >= FEWEST - 1 and steps.any() and ((steps >= 0).all() or (steps <= 0).all()):
            found.append(index)
    return found


def _changes(values: Floats, first: Ints, second: Ints) -> Floats:
    """To fewer digits, so that changes which are equal as typed stay equal."""
    mantissas, exponents = np.frexp(values[:, first] - values[:, second])
    return np.asarray(np.ldexp(mantissas.round(7), exponents))


def sorting(values: Floats, codes: Ints) -> Floats:
    """Columns for what sorting explains: sorted variables or changes, and gaps that were gathered."""
    gaps = np.isnan(values)
    turns = gaps[1:] != gaps[:-1]
    turns = turns[codes[1:] == codes[:-1]].sum(axis=0)
    gathered = gaps.any(axis=0) & (turns <= 2 * (codes.max() + 1))
    if values.shape[1] <= _MOST_PAIRED:
        first, second = np.triu_indices(values.shape[1], 1)
        start = values[:_ROWS_READ]
        found = sorted_columns(_changes(start, first, second), codes[:_ROWS_READ])
        values = np.column_stack([values, _changes(values, first[found], second[found])])
    columns = values[:, sorted_columns(values, codes)]
    columns = np.nan_to_num((columns - np.nanmean(columns, axis=0)) / np.nanstd(columns, axis=0))
    explained = np.column_stack([columns, gaps[:, gathered]])
    if explained.shape[1] and codes.any():
        explained = np.column_stack([explained, codes[:, None] == np.arange(codes.max())])
    return explained


class Influence:
    """How far each row pulls an estimate, to first order, given the covariance."""

    def __init__(
        self, values: Floats, codes: Ints, likelihoods: list[Likelihood], covariance: Floats
    ) -> None:
        self._codes, self._covariance = codes, covariance
        self._groups = [each.scaled for each in likelihoods]
        self._means = np.array([group.origin + group.centre for group in self._groups])
        self._deviations = filled(values - self._means[codes], covariance)
        self._precision, self._gaps = inverse(covariance), np.isnan(values)

    def on(self, estimand: Estimand) -> Floats:
        weights, given, pulls = (
            estimand.on_means(self._covariance)[0],
            list(estimand.given),
            np.zeros(len(self._codes)),
        )
        for group in np.flatnonzero(estimand.groups):
            own, pull = self._codes == group, self._groups[group].covariance @ weights
            pulls[own] = estimand.groups[group] * self._deviations[own] @ (self._precision @ pull)
        if given:
            reach = np.array(estimand.at) - estimand.groups @ self._means[:, given]
            leverage = self._deviations[:, given] @ inverse(self._covariance[np.ix_(given, given)]) @ reach
            whole = ~self._gaps[:, estimand.used].any(axis=1)
            pulls += whole * leverage * (self._deviations @ weights) / max(whole.sum(), 1)
        return pulls
