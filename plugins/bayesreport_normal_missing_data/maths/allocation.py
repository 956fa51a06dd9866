"""The best whole numbers of complete and auxiliary rows, for a budget or for a wanted precision.

The precision is linear in the two numbers, so the variances are convex in them. Letting the auxiliary rows
be fractional therefore gives a convex lower bound in the number of complete rows. The search finds its
minimum, and tries whole plans outwards from there until the bound rules out the rest.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from bayesreport_normal_missing_data.maths.design import Design
from bayesreport_normal_missing_data.maths.linear import Floats

_SLACK = 1e-12
"""So that a budget of 0.3 buys three rows at 0.1."""
NEAR_ENOUGH = 1.01
"""Free auxiliary rows are taken until every sd is within this factor of what endless ones would give."""
_GRID, _WIDEST = 33, 16_384


@dataclass(frozen=True)
class Prices:
    complete: float
    auxiliary: float

    def rows(self, budget: float) -> int:
        """The complete rows that a budget buys."""
        return int(budget * (1 + _SLACK) // self.complete)


@dataclass(frozen=True)
class Plan:
    """`variances` holds the posterior variance of each target's mean."""

    complete: int
    auxiliary: int
    variances: Floats
    cost: float

    @classmethod
    def of(cls, design: Design, prices: Prices, complete: int, auxiliary: int) -> "Plan":
        cost = float(f"{complete * prices.complete + auxiliary * prices.auxiliary:.15g}")
        return cls(complete, auxiliary, design.variances(complete).at(auxiliary), cost)


@dataclass(frozen=True)
class _Trial:
    """For some numbers of complete rows: the bound, and the whole plan with its score and a tie-break."""

    bound: Floats
    auxiliary: Floats
    score: Floats
    tie_break: Floats


def within_budget(design: Design, prices: Prices, budget: float) -> Plan:
    """The plan with the least summed variance. Under a diffuse prior the budget must buy a complete row."""
    if not prices.auxiliary:
        free = design.variances(prices.rows(budget))
        rows = math.ceil(free.needed(free.floor * NEAR_ENOUGH**2).max())
        return Plan.of(design, prices, prices.rows(budget), rows)

    def trial(complete: Floats) -> _Trial:
        variances = design.variances(complete)
        affordable = np.maximum(budget * (1 + _SLACK) - complete * prices.complete, 0) / prices.auxiliary
        useful = variances.at(0).sum(axis=-1) > variances.floor.sum(axis=-1) * (1 + _SLACK)
        auxiliary = np.floor(affordable) * useful
        cost = complete * prices.complete + auxiliary * prices.auxiliary
        return _Trial(variances.at(affordable).sum(-1), auxiliary, variances.at(auxiliary).sum(-1), cost)

    return _search(design, prices, trial, prices.rows(budget))


def reaching(design: Design, prices: Prices, sd: float) -> Plan:
    """The cheapest plan that brings every target's posterior sd down to `sd`."""
    wanted = sd**2 * (1 + _SLACK)
    if not prices.auxiliary:
        complete = _fewest(design, sd, lambda rows: design.variances(rows).floor.max() < sd**2 * (1 - 1e-9))
        return Plan.of(design, prices, complete, math.ceil(design.variances(complete).needed(wanted).max()))

    def trial(complete: Floats) -> _Trial:
        variances = design.variances(complete)
        needed = variances.needed(wanted).max(axis=-1)
        auxiliary, fixed = np.ceil(needed), complete * prices.complete
        cost = fixed + auxiliary * prices.auxiliary
        return _Trial(fixed + needed * prices.auxiliary, auxiliary, cost, variances.at(auxiliary).sum(-1))

    return _search(design, prices, trial, complete_only_rows(design, sd))


def complete_only_rows(design: Design, sd: float) -> int:
    """The fewest complete rows that reach `sd` with no auxiliary ones."""
    return _fewest(design, sd, lambda rows: False)


def _fewest(design: Design, sd: float, suffices: Callable[[int], bool]) -> int:
    """The fewest complete rows that reach `sd` by themselves, or that `suffices` accepts."""
    too_few, enough = design.needs_a_row - 1, int(design.target_variances.max() / sd**2) + 1
    while enough - too_few > 1:
        middle = (too_few + enough) // 2
        reached = design.variances(middle).at(0).max() <= sd**2 * (1 + _SLACK) or suffices(middle)
        too_few, enough = (too_few, middle) if reached else (middle, enough)
    return enough


def _search(design: Design, prices: Prices, trial: Callable[[Floats], _Trial], most: int) -> Plan:
    least = int(design.needs_a_row)
    low, high = least, most
    while high - low > _GRID:
        grid = np.linspace(low, high, _GRID).round()
        best = int(trial(grid).bound.argmin())
        low, high = int(grid[max(best - 1, 0)]), int(grid[min(best + 1, _GRID - 1)])
    while True:
        tried = trial(np.arange(low, high + 1.0))
        ceiling = tried.score.min() * (1 + 1e-14)
        closed = (low == least or tried.bound[0] > ceiling) and (high == most or tried.bound[-1] > ceiling)
        if closed or high - low > _WIDEST:
            best = int(np.where(tried.score <= ceiling, tried.tie_break, np.inf).argmin())
            return Plan.of(design, prices, low + best, int(tried.auxiliary[best]))
        low, high = max(2 * low - high - 1, least), min(2 * high - low + 1, most)


def frontier(
    design: Design, prices: Prices, budgets: Floats, score: Callable[..., Floats]
) -> tuple[Floats, Floats]:
    """For drawing, with fractional rows: the `score` (np.max or np.mean) of the targets' variances under the
    best mix at each budget, and with complete rows alone. The budgets rise, and each buys a complete row."""
    most = budgets / prices.complete
    complete = np.union1d(np.geomspace(max(most[0] / 1000, 1), most[-1], 200), most)
    left = (most[:, None] - complete + _SLACK) * prices.complete / (prices.auxiliary or 1e-30)
    mixed = score(design.variances(complete).at(np.maximum(left, 0)), axis=-1)
    return np.where(left >= 0, mixed, np.inf).min(axis=1), score(design.variances(most).at(0), axis=-1)
