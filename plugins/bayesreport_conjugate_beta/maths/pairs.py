"""Two rates measured on the same items: a Dirichlet over the four joint outcomes.

With discordant cells a and b, the difference is D(2B − 1) for the independent share of discordant items
D ~ Beta(a + b, rest) and the share of those that favour the first arm, B ~ Beta(a, b).
"""

from collections.abc import Callable

import numpy as np
from scipy import special

from bayesreport.kit.numerics import Array, integrate
from bayesreport_conjugate_beta.maths.comparison import Comparison, Effect
from bayesreport_conjugate_beta.maths.mixture import Mixture


def joint_counts(first: Array, second: Array) -> Array:
    """How many items succeeded in both arms, in the first alone, in the second alone, and in neither."""
    return np.bincount(2 * ~first + ~second, minlength=4)


def joint_prior(first: Mixture, second: Mixture) -> Array:
    """Cells with the two priors' means, and the strength of the weaker."""
    shares = [
        [prior.mean(), prior.average(b / (a + b) for _, a, b in prior.components)]
        for prior in (first, second)
    ]
    return np.asarray(min(first.ess(), second.ess()) * np.outer(shares[0], shares[1]).ravel())


class Paired(Comparison):
    """`cells` are in the order of `joint_counts`. The odds ratio is that of the discordant items."""

    def __init__(self, cells: Array) -> None:
        self.both, self.first, self.second, self.neither = both, first, second, neither = cells.tolist()
        super().__init__(
            Mixture.beta(both + first, second + neither), Mixture.beta(both + second, first + neither)
        )
        self._favouring = Mixture.beta(first, second)
        self._total: float = cells.sum()

    def mean_difference(self) -> float:
        return float((self.first - self.second) / self._total)

    def sd_difference(self) -> float:
        spread = (self.first + self.second) * (self.both + self.neither) + 4 * self.first * self.second
        return float((spread / (self._total + 1)) ** 0.5 / self._total)

    def prob_higher(self, higher: bool = True) -> float:
        return self._favouring.probability(0.5, higher)

    def losses(self) -> Array:
        """The mean distance of each arm's rate from the higher of the two."""
        a, b = self.first, self.second
        behind = b * special.betainc(a, b + 1, 0.5) - a * special.betainc(a + 1, b, 0.5)
        ahead = a * special.betainc(b, a + 1, 0.5) - b * special.betainc(b + 1, a, 0.5)
        return np.maximum([behind, ahead], 0) / self._total

    def quantile(self, effect: Effect, mass: float, upper: bool = False) -> float:
        if effect != "odds_ratio":
            return super().quantile(effect, mass, upper)
        with np.errstate(over="ignore"):
            return float(np.exp(self._favouring.logit_quantile(mass, upper)))

    def tails(self, effect: Effect, upper: bool) -> Callable[[float], float]:
        # For a ratio, items that fail in both arms cancel, so D is a share of the others.
        rest = self.both + (self.neither if effect == "difference" else 0)
        discordant = Mixture.beta(self.first + self.second, rest)
        own, shares = (
            discordant.knots(3),
            special.expit(np.append(self._favouring.knots(3), [-np.inf, np.inf])),
        )

        def tail(gap: float) -> float:
            if gap == 0:
                return self.prob_higher(upper)
            # The effect passes the gap when B passes start + slope × (1 − D)/D.
            start = (1 + gap) / 2 if effect == "difference" else float(special.expit(gap))
            slope = gap / 2 if effect == "difference" else float(np.tanh(gap / 2))

            def integrand(z: Array, _: Array) -> Array:
                needed = np.clip(start + slope * np.exp(np.minimum(-z, 700)), 0, 1)
                return np.asarray(
                    np.exp(discordant.log_density(z))
                    * self._favouring.logit_tail(special.logit(needed), upper)
                )

            odds = (shares - start) / slope
            edges = np.append(own, np.clip(-np.log(odds[odds > 0]), own[0], own[-1]))
            return min(float(integrate(integrand, np.unique(edges)).sum()), 1.0)

        return tail
