"""The ways to write a covariance matrix, and the checks that it is one."""

from functools import lru_cache
from typing import Annotated

import numpy as np
from pydantic import AfterValidator, Field

from bayesreport import InputError, Number, Params, Positive
from bayesreport_normal_missing_data import limits
from bayesreport_normal_missing_data.maths.linear import (
    SINGULAR,
    Floats,
    correlation,
    least_eigenvalue,
    outer,
    sds,
)


def _moderate(number: float) -> float:
    if number and not 1 / limits.MAGNITUDE <= abs(number) <= limits.MAGNITUDE:
        raise ValueError(f"is outside the limit of {1 / limits.MAGNITUDE:g} to {limits.MAGNITUDE:g} in size")
    return number


Measure = Annotated[Number, AfterValidator(_moderate)]
Size = Annotated[Positive, AfterValidator(_moderate)]
Matrix = tuple[tuple[Number, ...], ...]


class Spread(Params):
    """A covariance as standard deviations and correlations."""

    sd: tuple[Size, ...] | Size = Field(description="The sd of each variable, or one for all.")
    correlation: Number | Matrix = Field(0.0, description="A matrix, or one number for every pair.")


def vector(given: tuple[float, ...] | float, size: int, at: tuple[str, ...]) -> Floats:
    if isinstance(given, tuple) and len(given) != size:
        raise InputError(f"must have one entry for each variable, which makes {size}; got {len(given)}", at)
    return np.full(size, given, dtype=float)


@lru_cache(maxsize=32)
def covariance_matrix(given: Matrix | Spread | float, size: int, at: tuple[str, ...]) -> Floats:
    """The checked, read-only matrix. One number stands for that multiple of the identity."""
    matrix: Floats
    if isinstance(given, Spread):
        units = outer(vector(given.sd, size, (*at, "sd")))
        at = (*at, "correlation")
        matrix = _correlations(given.correlation, size, at) * units
    elif isinstance(given, tuple):
        matrix = _square(given, size, at)
        for index, variance in enumerate(matrix.diagonal()):
            if not limits.MAGNITUDE**-2 <= variance <= limits.MAGNITUDE**2:
                allowed = f"within the limit of {limits.MAGNITUDE**-2:g} to {limits.MAGNITUDE**2:g}"
                problem = f"is a variance and must be {allowed if variance > 0 else 'above 0'}"
                raise InputError(f"{problem}; got {variance:g}", (*at, index, index))
    else:
        matrix = given * np.eye(size)
    _check_definite(matrix, at)
    matrix = (matrix + matrix.T) / 2
    matrix.flags.writeable = False
    return matrix


def _square(rows: Matrix, size: int, at: tuple[str, ...]) -> Floats:
    if len(rows) != size:
        raise InputError(f"must have one row for each variable, which makes {size}; got {len(rows)}", at)
    for index, row in enumerate(rows):
        if len(row) != size:
            hint = "; a decimal comma splits a number in two" if len(row) > size else ""
            problem = f"must have one entry for each variable, which makes {size}; got {len(row)}{hint}"
            raise InputError(problem, (*at, index))
    return np.array(rows)


def _correlations(given: Matrix | float, size: int, at: tuple[str, ...]) -> Floats:
    if not isinstance(given, tuple):
        lowest = -1 / max(size - 1, 1)
        if not lowest < given < 1:
            raise InputError(
                f"must be above {lowest:.4g} and below 1, or the covariance is not positive definite; "
                f"got {given:g}",
                at,
            )
        return np.where(np.eye(size), 1.0, given)
    matrix = _square(given, size, at)
    for index, own in enumerate(matrix.diagonal()):
        if abs(own - 1) > 1e-9:
            raise InputError(f"is on the diagonal and must be 1; got {own:g}", (*at, index, index))
    return matrix


def _check_definite(matrix: Floats, at: tuple[str, ...]) -> None:
    beyond = np.abs(matrix) > outer(sds(matrix)) * (1 + 1e-9)
    if beyond.any():
        row, column = np.argwhere(beyond)[0].tolist()
        implied = float(matrix[row, column]) / float(sds(matrix)[[row, column]].prod())
        raise InputError(
            f"amounts to a correlation of {implied:.4g}, so the covariance is not positive definite; "
            "a correlation lies between −1 and 1",
            (*at, row, column),
        )
    unitless = correlation(matrix)
    lopsided = np.abs(unitless - unitless.T) > 1e-9
    if lopsided.any():
        row, column = np.argwhere(lopsided)[0].tolist()
        raise InputError(
            f"must be symmetric, but row {row + 1}, column {column + 1} differs from "
            f"row {column + 1}, column {row + 1}",
            at,
        )
    least = least_eigenvalue(matrix)
    if least < -SINGULAR:
        raise InputError(
            "must be positive definite, but no variables can have all of these correlations at once "
            f"(the least eigenvalue of the correlation matrix is {least:.2g})",
            at,
        )
    if least < SINGULAR:
        raise InputError(
            "must be positive definite, but it is singular: one variable is a combination of the others; "
            "leave that one out, or weaken the correlations",
            at,
        )
