"""What depends on the shape of a mixture's density: its mode, its densest region and its curvature."""

from functools import cached_property
from typing import Any

import numpy as np
from scipy import special

from bayesreport.kit.numerics import Array, Real, integrate, log_logit_density, solve
from bayesreport_conjugate_beta.maths import beta
from bayesreport_conjugate_beta.maths.mixture import Mixture, log_sum, probit

Region = list[list[float]]

_TIE = 1e-9


def _slopes(mixture: Mixture, z: Real) -> tuple[list[Real], list[Real], Real]:
    """Each component's weighted log density of z, the slope of its height, and the slope of the whole."""
    rate, rest = special.expit(z), special.expit(-z)
    logs = [w + log_logit_density(a, b, z) for w, a, b in mixture.components]
    slopes = [(a - 1) * rest - (b - 1) * rate for _, a, b in mixture.components]
    total = log_sum(logs)
    return logs, slopes, sum(np.exp(log - total) * slope for log, slope in zip(logs, slopes, strict=True))


def _slope(mixture: Mixture, z: Real) -> Real:
    return _slopes(mixture, np.clip(z, -700, 700))[2]


class Shape:
    """The modes and highest-density regions of the entries of a mixture. None where they are not unique."""

    def __init__(self, mixture: Mixture) -> None:
        mixture = mixture.take(slice(None))
        _, a, b = mixture.components[0]
        self._is_hump = (a > 1) & (b > 1) & mixture.is_one_beta
        self._a, self._b = a[self._is_hump], b[self._is_hump]
        self._others = None if self._is_hump.all() else _Profile(mixture.take(~self._is_hump))

    def _merged(self, humps: Array, others: list[Any]) -> list[Any]:
        sources = iter(others), iter(humps.tolist())
        return [next(sources[is_hump]) for is_hump in self._is_hump.tolist()]

    def modes(self) -> list[float | None]:
        humps = (self._a - 1) / ((self._a - 1) + (self._b - 1))
        return self._merged(humps, self._others.modes() if self._others else [])

    def densest(self, level: float) -> list[Region | None]:
        humps = _shortest(self._a, self._b, level).T[:, None]
        return self._merged(humps, self._others.densest(level) if self._others else [])


def _shortest(a: Array, b: Array, level: float) -> Array:
    """The ends of the shortest interval of a Beta that peaks inside (0, 1).

    The two points of equal density that are a given width apart in z have a closed form, so only that
    width is searched for.
    """

    def ends(log_width: Array) -> tuple[Array, Array]:
        unit = np.exp(log_width) / ((a - 1) + (b - 1))
        left, right = unit * (b - 1), unit * (a - 1)
        middle = np.log(np.expm1(-right) / np.expm1(-left))
        return middle - left, middle + right

    def in_sds(outside: Real) -> Real:
        return np.log(np.maximum(-probit(outside / 2), 1e-9))

    def miss(log_width: Array) -> Real:
        low, high = ends(log_width)
        return in_sds(beta.logit_tail(a, b, low, False) + beta.logit_tail(a, b, high, True)) - target

    target = in_sds(1 - level)
    normal = target + np.log(2 * np.sqrt(1 / (a - 1) + 1 / (b - 1)))
    reach = np.log(4 + 4 / (np.minimum(a, b) - 1))
    return np.asarray(special.expit(ends(solve(miss, normal - reach, normal + 2 * reach, 1e-11))))


class _Profile:
    """The density of each entry of a mixture, cut into stretches over which it only rises or only falls."""

    def __init__(self, mixture: Mixture) -> None:
        self.mixture = mixture
        # A uniform component lifts the density evenly, and would drown the tails of the others.
        uniform = [(a == 1) & (b == 1) for _, a, b in mixture.components]
        self.uniform = np.all(uniform, axis=0)
        self.is_lifted = np.any(uniform, axis=0)
        self.relief = Mixture(
            component._replace(log_weight=np.where(flat & ~self.uniform, -np.inf, component.log_weight))
            for component, flat in zip(mixture.components, uniform, strict=True)
        )
        knots = mixture.knots(8, reach=750)
        if not mixture.is_one_beta:
            knots = np.sort(np.concatenate([knots, mixture.knots(0.5)]), axis=0)
        self.grid = np.concatenate([knots[:1], knots])
        self.rising = _slope(self.relief, self.grid) > 0
        cell, entry = np.nonzero(self.rising[:-1] != self.rising[1:])
        turning = self.relief.take(entry)
        ends = self.grid[cell, entry], self.grid[cell + 1, entry]
        self.grid[cell, entry] = solve(lambda z: _slope(turning, z), *ends, 1e-14)

    @cached_property
    def heights(self) -> Array:
        return np.asarray(self.relief.log_height(self.grid))

    @cached_property
    def flat(self) -> Array:
        """Whether the density is level, as that of ½ Beta(2, 1) + ½ Beta(1, 2) also is."""
        return np.asarray(self.uniform | (np.ptp(self.heights, axis=0) < _TIE))

    def modes(self) -> list[float | None]:
        """The rate of greatest density, or None where several share it."""
        peaks = np.concatenate(
            [~self.rising[:1], (self.rising[:-1] & ~self.rising[1:])[1:], self.rising[-1:]]
        )
        heights = np.where(peaks, self.heights, -np.inf)
        heights[0, np.any([a < 1 for _, a, _ in self.mixture.components], axis=0)] = np.inf
        heights[-1, np.any([b < 1 for _, _, b in self.mixture.components], axis=0)] = np.inf
        highest = heights >= heights.max(axis=0) - _TIE
        rates = special.expit(self.grid[heights.argmax(axis=0), np.arange(heights.shape[1])])
        unique = (highest.sum(axis=0) == 1) & ~self.flat
        return [rate if one else None for rate, one in zip(rates.tolist(), unique, strict=True)]

    def _crossings(self, height: Array) -> tuple[Array, Array, Array, Array]:
        """Where the density passes `height`: the entry, z, and whether upward; and what is above it."""
        above = self.heights > height
        entry, cell = np.nonzero((above[:-1] != above[1:]).T)
        crossing, wanted = self.relief.take(entry), height[entry]
        low, high = self.grid[cell, entry], self.grid[cell + 1, entry]
        z = solve(lambda z: crossing.log_height(z) - wanted, low, high, 1e-12 * np.minimum(high - low, 1))
        return entry, z, above[cell + 1, entry], above

    def _mass_outside(self, height: Array) -> Array:
        entry, z, upward, above = self._crossings(height)
        below = self.mixture.take(entry).logit_tail(z, upper=False)
        return np.asarray(np.bincount(entry, np.where(upward, below, -below), height.size) + ~above[-1])

    def densest(self, level: float) -> list[Region | None]:
        """The highest-density region: the pieces above the height that leaves out 1 − `level`."""
        top = self.heights.max(axis=0)
        # A mass of 1 − level on [0, 1] cannot all lie lower than that, but for a uniform part set aside.
        bottom = np.where(self.is_lifted, self.heights.min(axis=0), np.log1p(-level)) - 1
        target = probit(1 - level)
        cut = solve(
            lambda u: np.where(self.flat, 0, probit(np.maximum(self._mass_outside(np.sinh(u)), 0)) - target),
            np.arcsinh(bottom),
            np.arcsinh(top + 1e-3),
            1e-12,
        )
        entry, z, _, above = self._crossings(np.where(self.flat, np.inf, np.sinh(cut)))
        ends: list[list[float]] = [[0.0] if inside else [] for inside in above[0]]
        for index, rate in zip(entry.tolist(), special.expit(z).tolist(), strict=True):
            ends[index].append(rate)
        return [
            [[*points, 1.0][start : start + 2] for start in range(0, len(points), 2)] or None
            for points in ends
        ]


def ess_elir(mixture: Mixture) -> list[float | None]:
    """The mean of −θ(1 − θ) d² ln p/dθ², for each entry. None where a parameter below 1 makes it diverge.

    It is the components' own values, b[a > 1] + a[b > 1], less a term for the spread of their slopes.
    """
    mixture = mixture.take(slice(None))
    parameters = np.array([part for _, a, b in mixture.components for part in (a, b)])
    finite = parameters.min(axis=0) >= 1
    size = mixture.average(b * (a > 1) + a * (b > 1) for _, a, b in mixture.components)
    if not mixture.is_one_beta and finite.any():
        regular, excess = mixture.take(finite), parameters[:, finite] - 1

        def spread(z: Array, entry: Array) -> Array:
            logs, slopes, mean = _slopes(regular.take(entry), z)
            stretch = special.log_expit(z) + special.log_expit(-z)
            terms = zip(logs, slopes, strict=True)
            return np.asarray(sum(np.exp(log - stretch) * (slope - mean) ** 2 for log, slope in terms))

        reach = 40 / np.where(excess > 0, excess, np.inf).min(axis=0)
        size[finite] -= integrate(spread, regular.knots(3, reach), size[finite]).sum(axis=0)
    return [value if defined else None for value, defined in zip(size.tolist(), finite, strict=True)]
