"""A study that succeeds when the posterior puts enough probability on one side of a difference of rates.

The doubt after x and y hits is ∫ F(u + margin | x) f(u | y) du, for the arm's distribution function F and
the control's density f. On nodes that neighbouring counts share, a whole tile of the table of doubts is one
matrix product. The boundary only rises with y, so it is followed through the few tiles that it crosses.
"""

from bisect import bisect_left
from functools import cache, lru_cache

import numpy as np
from scipy import special

from bayesreport.kit.numerics import Array, log_logit_density
from bayesreport_conjugate_beta.design.maths.hits import (
    Counts,
    at_least,
    binomial,
    likely_counts,
    log_choose,
    of_hits,
    reaches,
)
from bayesreport_conjugate_beta.maths import beta
from bayesreport_conjugate_beta.maths.comparison import logit_plus
from bayesreport_conjugate_beta.maths.mixture import Mixture

_TILE = 256
_SPACING = 3
_KNOTTED = 24
"""So many counts of a tile set its nodes. They are less than a standard deviation apart."""
_FAN = 4.0 ** -np.arange(1, 18)


@cache
def _gauss() -> tuple[Array, Array]:
    nodes, weights = np.polynomial.legendre.leggauss(14)
    return (nodes + 1) / 2, weights / 2


def _knots(belief: Mixture, trials: int, hits: Array) -> Array:
    """Values of the logit that follow the posteriors after these counts."""
    ends = np.arcsin(np.sqrt(hits[[0, -1]] / max(trials, 1)))
    some = np.unique(np.round(trials * np.sin(np.linspace(ends[0], ends[1], _KNOTTED)) ** 2))
    each = [beta.knots(a + some, b + (trials - some), _SPACING) for _, a, b in belief.components]
    return np.unique(np.concatenate(each))


def _below(belief: Mixture, trials: int, hits: Array, z: Array) -> Array:
    """The posterior probability below each logit (across), after each of consecutive counts (down)."""
    inside, column = np.isfinite(z), hits[:, None]
    posterior, mass = belief.updated(column, trials - column), 0.0
    for weight, a, b in posterior.parts:
        # A miss in place of a hit adds one positive term, so only the last count needs an incomplete beta.
        first, second = a[:-1], b[1:]
        steps = np.exp(log_logit_density(first, second, z[inside])) * (1 / first + 1 / second)
        last = beta.logit_tail(a[-1], b[-1], z[inside], upper=False)
        mass = mass + weight * np.cumsum(np.vstack([last, steps[::-1]]), 0)[::-1]
    below = np.tile((z > 0).astype(float), (len(hits), 1))
    below[:, inside] = mass
    return below


class DifferenceRule:
    """The goal is θ − θ of the control > threshold or, unless `upper`, < threshold."""

    def __init__(self, prior: Mixture, control_prior: Mixture, threshold: float, upper: bool) -> None:
        self.upper = upper
        self.beliefs = of_hits(prior, upper), of_hits(control_prior, upper)
        self.margin = threshold if upper else -threshold
        """The threshold for the difference in the rates of hits."""
        self._tile = lru_cache(maxsize=32)(self._table_from)

    def table(self, size: Counts, hits: Array, control_hits: Array) -> Array:
        """The doubt after each of consecutive counts of the arm (down) and of the control (across)."""
        arm, control = self.beliefs
        own = _knots(control, size.control, control_hits)
        edges = [own, logit_plus(_knots(arm, size.arm, hits), -self.margin)]
        if self.margin:
            # The integrand has a corner where the arm's rate would leave (0, 1), so panels close in on it.
            corner = special.logit(abs(self.margin)) * -np.sign(self.margin)
            edges.append(corner - np.sign(self.margin) * np.append(4 * _FAN, 0))
        cuts = np.unique(np.clip(np.concatenate(edges), own[0], own[-1]))
        widths, (nodes, weights) = np.diff(cuts)[:, None], _gauss()
        z, column = (cuts[:-1, None] + widths * nodes).ravel(), control_hits[:, None]
        density = sum(
            weight * np.exp(log_logit_density(a, b, z))
            for weight, a, b in control.updated(column, size.control - column).parts
        )
        mass = density * (widths * weights).ravel()
        return np.asarray(_below(arm, size.arm, hits, logit_plus(z, self.margin)) @ mass.T)

    def _table_from(self, size: Counts, hits: int, control_hits: int) -> Array:
        return self.table(
            size,
            np.arange(hits, min(hits + _TILE, size.arm + 1)),
            np.arange(control_hits, min(control_hits + _TILE, size.control + 1)),
        )

    def doubt(self, hits: Counts, size: Counts) -> float:
        return min(float(self.table(size, np.array([hits.arm]), np.array([hits.control]))[0, 0]), 1.0)

    def needed(self, size: Counts, probability: float) -> Array:
        return self._boundary(size, probability, 0, size.control + 1)

    def _boundary(self, size: Counts, probability: float, first: int, stop: int) -> Array:
        """`needed`, but only right for the control's counts from `first` to before `stop`."""
        needed, settled = np.full(size.control + 1, size.arm + 1), first
        row = _TILE * bisect_left(
            range(_TILE - 1, size.arm, _TILE),
            True,
            key=lambda hits: reaches(self.doubt(Counts(hits, first), size), probability),
        )
        while row <= size.arm and settled < stop:
            column = settled - settled % _TILE
            passed = reaches(self._tile(size, row, column)[:, settled - column :], probability)
            found = int(passed[-1].sum())
            needed[settled : settled + found] = row + passed[:, :found].argmax(0)
            settled += found
            row += _TILE * (found < passed.shape[1])
        return needed

    def power(self, size: Counts, probability: float, rate: float, control_rate: float) -> float:
        """The chance of success to within 1e-14, from only the stretch of the boundary that matters."""
        own, other = (np.array([each if self.upper else 1 - each]) for each in (rate, control_rate))
        likely = likely_counts(size.control, other, 8)
        needed = self._boundary(size, probability, likely[0], likely[-1] + 1)[likely]
        enough = at_least(binomial(log_choose(size.arm), own, np.arange(size.arm + 1)), needed)
        return float((enough * binomial(log_choose(size.control), other, likely)).sum())
