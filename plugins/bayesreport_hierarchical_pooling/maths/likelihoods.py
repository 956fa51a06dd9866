"""What each group's data say of its own η: the logit of a rate, the logarithm of one, or an effect."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

_LARGEST_EXPONENT = 300.0


@dataclass(frozen=True)
class Likelihood(ABC):
    """Concave log likelihoods, one for each group along the last axis, each up to a constant."""

    observed: Array
    size: Array

    bend: ClassVar[float] = 1.0
    """1 if the curvature can change e-fold over a unit of η, and 0 if it never changes."""

    def __len__(self) -> int:
        return len(self.observed)

    def take(self, positions: Any) -> Self:
        return type(self)(self.observed[positions], self.size[positions])

    def raised(self, power: float) -> Self:
        return type(self)(self.observed * power, self.size * power)

    @abstractmethod
    def log(self, eta: Array) -> Array: ...

    @abstractmethod
    def derivatives(self, eta: Array) -> tuple[Array, Array]:
        """The slope of `log`, and its curvature as a positive number."""

    @abstractmethod
    def rough(self) -> tuple[Array, Array]:
        """An estimate of η and its variance, both finite even for a count of 0."""

    @abstractmethod
    def threshold(self, upper: bool) -> Self | None:
        """For one group: the density of an X with P(X < η) = P(data at least as high as these | η).

        If not `upper`, P(X > η) = P(data at least as low | η). None where that is 1 for every η.
        """

    @staticmethod
    @abstractmethod
    def natural(eta: Any) -> Any:
        """η on the scale of the data."""

    @staticmethod
    @abstractmethod
    def link(value: Any) -> Any:
        """The inverse of `natural`."""

    def raw(self) -> Array:
        """Each group's own estimate, on the scale of the data."""
        return np.asarray(self.observed / self.size)


class Binomial(Likelihood):
    """`observed` successes in `size` trials."""

    def log(self, eta: Array) -> Array:
        share = np.where(eta > 0, self.observed - self.size, self.observed)
        return np.asarray(share * eta - self.size * np.log1p(np.exp(-np.abs(eta))))

    def derivatives(self, eta: Array) -> tuple[Array, Array]:
        odds = np.exp(-np.abs(eta))
        rarer = odds / (1 + odds)
        expected = self.size * rarer
        slope = np.where(eta > 0, self.observed - self.size + expected, self.observed - expected)
        return slope, expected * (1 - rarer)

    def rough(self) -> tuple[Array, Array]:
        successes, failures = self.observed + 0.5, self.size - self.observed + 0.5
        return np.log(successes / failures), 1 / successes + 1 / failures

    def threshold(self, upper: bool) -> Self | None:
        if self.observed[0] == (0 if upper else self.size[0]):
            return None
        return type(self)(self.observed + (not upper), self.size + 1)

    @staticmethod
    def natural(eta: Any) -> Any:
        return 1 / (1 + np.exp(np.minimum(-eta, _LARGEST_EXPONENT)))

    @staticmethod
    def link(value: Any) -> Any:
        with np.errstate(divide="ignore"):
            return np.log(value) - np.log1p(-value)


class Poisson(Likelihood):
    """`observed` events over the exposure `size`."""

    def log(self, eta: Array) -> Array:
        # Measured from the peak, so that a large count does not drown the digits that matter.
        peak = np.maximum(self.observed, 1)
        excess = eta - np.log(peak / self.size)
        return np.asarray(self.observed * excess - peak * np.expm1(np.minimum(excess, _LARGEST_EXPONENT)))

    def derivatives(self, eta: Array) -> tuple[Array, Array]:
        expected = self.natural(eta + np.log(self.size))
        return self.observed - expected, expected

    def rough(self) -> tuple[Array, Array]:
        return np.log((self.observed + 0.5) / self.size), 1 / (self.observed + 0.5)

    def threshold(self, upper: bool) -> Self | None:
        return None if upper and not self.observed[0] else type(self)(self.observed + (not upper), self.size)

    @staticmethod
    def natural(eta: Any) -> Any:
        return np.exp(np.minimum(eta, _LARGEST_EXPONENT))

    @staticmethod
    def link(value: Any) -> Any:
        with np.errstate(divide="ignore"):
            return np.log(value)


class Normal(Likelihood):
    """The estimate `observed`, with the standard error `size`."""

    bend = 0.0

    def raised(self, power: float) -> Self:
        return type(self)(self.observed, self.size / power**0.5)

    def log(self, eta: Array) -> Array:
        return np.asarray(-0.5 * ((eta - self.observed) / self.size) ** 2)

    def derivatives(self, eta: Array) -> tuple[Array, Array]:
        slope = (self.observed - eta) / self.size**2
        return slope, np.broadcast_to(self.size**-2.0, slope.shape)

    def rough(self) -> tuple[Array, Array]:
        return self.observed, self.size**2

    def threshold(self, upper: bool) -> Self:
        return self

    def raw(self) -> Array:
        return self.observed

    @staticmethod
    def natural(eta: Any) -> Any:
        return eta

    @staticmethod
    def link(value: Any) -> Any:
        return value
