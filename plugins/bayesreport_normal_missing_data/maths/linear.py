"""Linear algebra that does not mind variables of unlike scales."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.intp]
Mask = NDArray[np.bool_]

SINGULAR = 1e-10
"""The eigenvalue of a correlation matrix below which too few digits of its inverse are right."""


def outer(vectors: Floats) -> Floats:
    return vectors[..., :, None] * vectors[..., None, :]


def matvec(matrices: Floats, vectors: Floats) -> Floats:
    return (matrices @ vectors[..., None])[..., 0]


def diagonal(matrices: Floats) -> Floats:
    return matrices.diagonal(axis1=-2, axis2=-1)


def sds(covariance: Floats) -> Floats:
    return np.sqrt(diagonal(covariance))


def correlation(covariance: Floats) -> Floats:
    return covariance / outer(sds(covariance))


def least_eigenvalue(covariance: Floats) -> float:
    """That of the correlation matrix; 0 if a variance is."""
    return float(np.linalg.eigvalsh(correlation(covariance))[0]) if diagonal(covariance).min() > 0 else 0.0


def inverse(matrices: Floats) -> Floats:
    """The inverses of positive definite matrices, taken at a unit diagonal."""
    units = outer(sds(matrices))
    inverses: Floats = np.linalg.inv(matrices / units) / units
    return (inverses + inverses.mT) / 2


def invert_lower(triangles: Floats) -> Floats:
    """The inverses of a stack of lower triangular matrices."""
    size = triangles.shape[-1]
    if size < 24:  # Here the calls cost more than the arithmetic.
        return np.linalg.inv(triangles)
    from scipy.linalg.lapack import dtrtri

    inverses = [dtrtri(one.T)[0].T for one in triangles.reshape(-1, size, size)]
    return np.array(inverses).reshape(triangles.shape)


def back_substitute(upper: Floats, values: Floats) -> Floats:
    """Solve triangular systems in place. The batch axes come last, which suits many small systems."""
    size = len(values)
    for row in reversed(range(size)):
        if row + 1 < size:
            values[row] -= np.einsum("i...,i...->...", values[row + 1 :], upper[row, row + 1 : size])
        values[row] /= upper[row, row]
    return values


@dataclass(frozen=True, eq=False)
class NormalPrior:
    """A normal prior on the means. Where one is optional, None is the diffuse prior."""

    mean: Floats
    covariance: Floats

    @cached_property
    def precision(self) -> Floats:
        return inverse(self.covariance)


@dataclass(frozen=True, eq=False)
class InverseWishart:
    """A prior on the covariance. With no degrees of freedom and a scale of zero it is Jeffreys's."""

    df: float
    scale: Floats

    @classmethod
    def jeffreys(cls, size: int) -> "InverseWishart":
        return cls(0.0, np.zeros((size, size)))
