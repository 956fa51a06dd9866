"""The posterior of one number, as the values and the report read it."""

from dataclasses import dataclass

import numpy as np

from bayesreport import Curve
from bayesreport_normal_missing_data.maths.marginals import Marginal


@dataclass(frozen=True)
class Belief:
    """The `marginal`, moved by `shift`."""

    marginal: Marginal
    level: float
    shift: float = 0.0

    @property
    def mean(self) -> float | None:
        mean = self.marginal.mean
        return None if mean is None else mean + self.shift

    @property
    def sd(self) -> float | None:
        return self.marginal.sd

    @property
    def median(self) -> float:
        return self.marginal.median + self.shift

    @property
    def eti(self) -> tuple[float, float]:
        low, high = self.marginal.interval(self.level)
        return low + self.shift, high + self.shift

    @property
    def prob_positive(self) -> float:
        return self.marginal.prob_above(-self.shift)

    @property
    def prob_negative(self) -> float:
        return self.marginal.prob_below(-self.shift)

    @property
    def estimate(self) -> float:
        return self.median if self.mean is None else self.mean

    @property
    def scale(self) -> float:
        """The sd, or what stands for it where it may not exist."""
        return self.sd or float(np.ptp(self.marginal.interval(0.68))) / 2


def curve(marginal: Marginal, shift: float = 0.0) -> Curve:
    # Closer in the middle, since heavy tails would leave the peak too few points.
    (low, high), (near, far) = marginal.interval(0.9995), marginal.interval(0.9)
    x = np.union1d(np.linspace(low, high, 100), np.linspace(near, far, 100))
    return Curve(x + shift, marginal.density(x))
