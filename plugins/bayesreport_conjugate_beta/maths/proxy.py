"""A rate from a few costly labels and a cheap label on every row.

Given the number of successes among the rows that lack a costly label, the posterior is a Beta. That number
is a sum of beta-binomials, one for each cheap label, so the posterior is an exact mixture of many Betas.
"""

from dataclasses import dataclass

import numpy as np
from scipy import special

from bayesreport.kit.numerics import Array, first_true, log_beta_binomial
from bayesreport_conjugate_beta.maths.mixture import Mixture
from bayesreport_conjugate_beta.maths.sums import convolved

_SPACING = 0.25
_SCORES = np.arange(-5, 5.1, _SPACING)
"""Normal scores about which the many Betas are merged into a few."""


@dataclass(frozen=True)
class Assisted:
    """The Beta prior, and for each cheap label its costly successes and failures, and its other rows."""

    alpha: float
    beta: float
    successes: Array
    failures: Array
    unlabelled: Array

    @property
    def given_label(self) -> Mixture:
        """The rate among the rows of each cheap label."""
        count = len(self.unlabelled)
        return Mixture.beta(self.alpha / count + self.successes, self.beta / count + self.failures)

    def posterior(self) -> Mixture:
        _, a, b = self.given_label.components[0]
        masses = convolved(
            [
                np.exp(log_beta_binomial(wins, losses, np.arange(rows + 1.0), np.arange(rows, -1.0, -1)))
                for wins, losses, rows in zip(a, b, self.unlabelled, strict=True)
            ]
        )
        hidden = np.arange(len(masses))
        wins, losses = a.sum() + hidden, b.sum() + hidden[::-1]
        if len(masses) <= len(_SCORES):
            return Mixture.weighted(zip(masses.tolist(), wins.tolist(), losses.tolist(), strict=True))
        return _merged(masses, wins, losses)

    def labels_needed(self, variance: float, wanted: float) -> int | None:
        """How many more rows, at random, need a costly label to bring the expected variance down so far."""
        rates = self.given_label
        rows, total = rates.ess() + self.unlabelled, int(self.unlabelled.sum())
        reducible = (rows / rows.sum()) ** 2 * rates.variance()

        def suffices(more: Array, _: object = None) -> Array:
            each = more[:, None] * self.unlabelled / max(total, 1)
            return np.asarray(variance - each / (each + rates.ess()) @ reducible <= wanted)

        return int(first_true(suffices, 0, total)[0]) if suffices(np.array([total]))[0] else None


def _merged(masses: Array, wins: Array, losses: Array) -> Mixture:
    """Neighbours merged with overlapping weights, which keeps the density smooth and two moments exact."""
    total = wins[0] + losses[0]
    scores = np.clip(special.ndtri(np.clip(np.cumsum(masses) - masses / 2, 0, 1)), _SCORES[0], _SCORES[-1])
    steps, step = np.unique(np.round(scores * 100), return_inverse=True)
    shares = special.softmax(-(((steps / 100 - _SCORES[:, None]) / (0.6 * _SPACING)) ** 2) / 2, axis=0)
    offsets = wins - masses @ wins
    sums = np.array([shares @ np.bincount(step, masses * offsets**power) for power in range(3)])
    weights, first, second = sums[:, sums[0] > 1e-12]
    shift = first / weights
    between = np.maximum(second / weights - shift**2, 0) / total**2
    mean, rest = (masses @ wins + shift) / total, (masses @ losses - shift) / total
    strength = mean * rest / (between + (mean * rest - between) / (total + 1)) - 1
    parts = weights.tolist(), (mean * strength).tolist(), (rest * strength).tolist()
    return Mixture.weighted(zip(*parts, strict=True))
