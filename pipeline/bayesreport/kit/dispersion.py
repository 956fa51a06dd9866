"""Whether rows of counts vary more than one common rate allows, and how much less they are then worth.

It serves successes in trials and, with `binomial=False`, events over exposures.
"""

from dataclasses import dataclass

import numpy as np

from bayesreport.kit.numerics import Array


@dataclass(frozen=True)
class Dispersion:
    """The p-value of a common rate, and the `inflation` of the pooled rate's variance if there is none.

    To allow for the spread between the rows, divide the counts and sizes by `inflation`.
    """

    p_value: float
    inflation: float


def dispersion(counts: Array, sizes: Array, *, binomial: bool = True) -> Dispersion | None:
    """None where nothing could show a spread: one row, one trial in each, or one outcome throughout."""
    used = sizes > 0
    counts, sizes = counts[used].astype(float), sizes[used].astype(float)
    rows, total = len(sizes), sizes.sum()
    if rows < 2 or not counts.any() or (binomial and (counts.sum() == total or sizes.max() <= 1)):
        return None
    rate = counts.sum() / total
    variance, skew = (rate * (1 - rate), 1 - 2 * rate) if binomial else (rate, 1.0)
    residuals = counts - sizes * rate
    # Farrington's form of Pearson's statistic, less its mean. A lone event in a small row does not move it.
    excess = ((residuals**2 - skew * residuals) / (sizes * variance)).sum() - (rows - 1)
    pairs, triples = (1 - 1 / sizes, 1 - 2 / sizes) if binomial else (np.ones(rows), np.ones(rows))
    second = 2 * pairs.sum() * (rows - 1) / rows
    third = (pairs * (8 * triples + 4 * skew**2 / (sizes * variance))).sum() * (rows - 1) / rows
    # The larger of two estimates: Williams's, from a correlation within rows, and the sandwich.
    usual_size = (sizes**2).sum() / total
    correlation = excess / (total - usual_size - (rows - 1) * binomial)
    sandwich = rows / (rows - 1) * (residuals**2).sum() / (total * variance)
    inflation = max(1 + correlation * (usual_size - binomial), sandwich)
    return Dispersion(_tail(excess, second, third), float(max(inflation * _allowance(rows - 1), 1)))


def _allowance(degrees: int) -> float:
    """A spread seen in few rows may be well short of the true one, so take its upper 90% limit, up to 3."""
    from scipy.special import chdtri

    return float(min(degrees / chdtri(degrees, 0.9), 3))


def _tail(excess: float, second: float, third: float) -> float:
    """From the gamma with these cumulants. For large counts that is the usual chi-square."""
    from scipy.special import gammaincc

    scale = max(third / (2 * second), 0.5)
    shape = second / scale**2
    return float(gammaincc(shape, max(shape + excess / scale, 0)))
