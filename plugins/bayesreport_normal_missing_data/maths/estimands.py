"""One form for all that is estimated: means, contrasts, differences between groups, intercepts and slopes."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np

from bayesreport_normal_missing_data.maths.linear import Floats, inverse, matvec


@dataclass(frozen=True, eq=False)
class Estimand:
    """Sum the groups' means with the weights `groups`, to u. Move u along the regression on the `given`
    variables A until they stand `at` x. Then sum the variables with `weights` w:

        w · [u + Σ·ₐ Σₐₐ⁻¹ (x − uₐ)]

    An adjusted difference has group weights 1 and −1, and x = 0. A slope has none, and a 1 in x.
    """

    groups: Floats
    weights: Floats
    given: tuple[int, ...] = ()
    at: tuple[float, ...] = ()

    @property
    def key(self) -> Hashable:
        return self.groups.tobytes(), self.weights.tobytes(), self.given, self.at

    @property
    def used(self) -> list[int]:
        """The variables that it involves: first the given ones."""
        return [*self.given, *np.flatnonzero(self.weights).tolist()]

    def slopes(self, covariance: Floats) -> Floats:
        """Σₐₐ⁻¹ Σₐ· w, from the covariance of the `used` variables or from a stack of them."""
        split = len(self.given)
        pull = covariance[..., :split, split:] @ self.weights[self.used[split:]]
        slopes: Floats = matvec(inverse(covariance[..., :split, :split]), pull) if split else pull
        return slopes

    def on_means(self, covariance: Floats) -> tuple[Floats, float]:
        """The weights on u and the constant to which it comes, under one covariance of all variables."""
        if not self.given:
            return self.weights, 0.0
        slopes, weights = self.slopes(covariance[np.ix_(self.used, self.used)]), self.weights.copy()
        weights[list(self.given)] = -slopes
        return weights, float(slopes @ self.at)
