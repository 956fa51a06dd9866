"""Two independent rates compared by their difference, ratio and odds ratio, by integration over one."""

from collections.abc import Callable
from typing import Literal

import numpy as np
from scipy import special

from bayesreport.kit.numerics import Array, Real, integrate, solve
from bayesreport_conjugate_beta.maths import beta
from bayesreport_conjugate_beta.maths.mixture import Mixture, probit

Effect = Literal["difference", "ratio", "odds_ratio"]

_SPACING = 3
_FAN = np.array([-32, -16, -8, -4, -2, 0, 2, 4, 8, 16, 32])


def logit_plus(z: Array, gap: float) -> Array:
    """logit(θ + gap), infinite where that leaves (0, 1)."""
    if gap == 0:
        return z
    rate, rest = np.maximum(special.expit(z) + gap, 0), np.maximum(special.expit(-z) - gap, 0)
    with np.errstate(divide="ignore"):
        return np.asarray(np.log(rate) - np.log(rest))


def _multiply(z: Array, gap: float) -> Array:
    """logit(θ exp(gap)), infinite where that reaches 1."""
    if gap == 0:
        return z
    log_rate = np.minimum(special.log_expit(z) + gap, 0)
    with np.errstate(divide="ignore"):
        return np.asarray(log_rate - np.log(abs(np.expm1(log_rate))))


_SHIFTS: dict[Effect, Callable[[Array, float], Array]] = {
    "difference": logit_plus,
    "ratio": _multiply,
    "odds_ratio": np.add,
}


def _moments(belief: Mixture, effect: Effect) -> tuple[float, float]:
    """The mean and variance of θ, ln θ or logit θ."""
    if effect == "difference":
        return belief.mean(), belief.variance()
    pairs = [(a, a + b if effect == "ratio" else b) for _, a, b in belief.components]
    sign = -1 if effect == "ratio" else 1
    means = [special.digamma(a) - special.digamma(other) for a, other in pairs]
    within = belief.average(special.zeta(2, a) + sign * special.zeta(2, other) for a, other in pairs)
    mean = belief.average(means)
    return mean, max(within, 0) + belief.average((each - mean) ** 2 for each in means)


class Comparison:
    """One arm against a control. A gap is a difference, or the logarithm of a ratio or odds ratio."""

    def __init__(self, arm: Mixture, control: Mixture) -> None:
        self.arm = arm
        self.control = control

    def mean_difference(self) -> float:
        return float(self.arm.mean() - self.control.mean())

    def sd_difference(self) -> float:
        return float((self.arm.variance() + self.control.variance()) ** 0.5)

    def _integral(self, partner: Callable[[Array], Array], edges: Array, upper: bool) -> float:
        def integrand(z: Array, _: Array) -> Array:
            return np.asarray(np.exp(self.control.log_density(z)) * self.arm.logit_tail(partner(z), upper))

        return min(float(integrate(integrand, np.unique(edges)).sum()), 1.0)

    def prob_higher(self, higher: bool = True) -> float:
        """The probability that the arm's rate is higher than the control's, or lower."""
        # When it is tiny it comes from between the two peaks, where the product of the densities is.
        pooled = np.array(
            [(a + c, b + d) for _, a, b in self.arm.components for _, c, d in self.control.components]
        )
        edges = [
            self.arm.knots(_SPACING),
            self.control.knots(_SPACING),
            beta.knots(pooled[:, 0], pooled[:, 1], _SPACING, reach=750).ravel(),
        ]
        smaller_side = self.mean_difference() < 0
        mass = self._integral(lambda z: z, np.concatenate(edges), upper=smaller_side)
        return mass if higher == smaller_side else 1 - mass

    def prob_past(self, margin: float, upper: bool) -> float:
        """The probability that the difference is above a margin, or below it."""
        if margin == 0:
            return self.prob_higher(upper)
        smaller_side = self.mean_difference() < margin
        mass = self.tails("difference", smaller_side)(margin)
        return mass if upper == smaller_side else 1 - mass

    def tails(self, effect: Effect, upper: bool) -> Callable[[float], float]:
        """The probability that the gap is above a value, or below it, as a function of that value."""
        shift, own, other = _SHIFTS[effect], self.control.knots(_SPACING), self.arm.knots(_SPACING)

        def tail(gap: float) -> float:
            # Panels follow both densities, and close in on where the arm's rate would leave (0, 1).
            borrowed = shift(np.append(other, [-np.inf, np.inf]), -gap)
            corners = borrowed[-2:, None] + _FAN
            edges = np.concatenate([own, np.clip(np.append(borrowed, corners), own[0], own[-1])])
            return self._integral(lambda z: shift(z, gap), edges, upper)

        return tail

    def quantile(self, effect: Effect, mass: float, upper: bool = False) -> float:
        """The effect with `mass` below it, or above it."""
        (first, first_variance), (second, second_variance) = (
            _moments(belief, effect) for belief in (self.arm, self.control)
        )
        centre, sd = first - second, (first_variance + second_variance) ** 0.5
        tail, target = self.tails(effect, upper), probit(mass)
        reach = 2 * sd / min(mass, 1 - mass) ** 0.5  # Twice Chebyshev's bound.
        low, high = centre - reach, centre + reach
        if effect == "difference":
            low, high = max(low, -1), min(high, 1)

        def miss(gap: Real) -> Real:
            return probit(tail(float(gap))) - target

        gap = float(solve(miss, low, high, 1e-12 * min(sd, 1)))
        if abs(gap) < (near := 1e-4 * min(sd, 1)):
            # Tiny parameters pile the mass up at 0, where a quantile may have any order of magnitude.
            at_zero = miss(0.0)
            sign = np.sign(at_zero if upper else -at_zero) * (abs(at_zero) > 1e-9)
            size = solve(lambda u: miss(sign * np.exp(u)), -700, np.log(2 * near), 1e-9)
            gap = float(sign * np.exp(size)) if sign and size > -700 else 0.0
        with np.errstate(over="ignore"):
            return gap if effect == "difference" else float(np.exp(gap))

    def eti(self, effect: Effect, level: float) -> list[float]:
        return [self.quantile(effect, (1 - level) / 2, upper) for upper in (False, True)]
