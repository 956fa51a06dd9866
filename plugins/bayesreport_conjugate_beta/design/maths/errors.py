"""The false-positive rate: the probability of success when the truth lies exactly at the threshold."""

from typing import NamedTuple

import numpy as np

from bayesreport.kit.numerics import Array
from bayesreport_conjugate_beta.design.maths.plan import Plan

Range = tuple[float, float]

_PEAKS = 4
_CLOSER = np.linspace(0, 1, 17)


class Peak(NamedTuple):
    chance: float
    control_rate: float


def feasible(threshold: float, within: Range = (0, 1)) -> Range:
    """The control's rates from which a difference of `threshold` leads to a rate. Reversed if none does."""
    return max(within[0], -threshold, 0.0), min(within[1], 1 - threshold, 1.0)


def curve(plan: Plan, threshold: float, control_rates: Array) -> Array:
    """With two arms, the false-positive rate at each true rate of the control."""
    return plan.success(np.clip(control_rates + threshold, 0, 1), control_rates)


def grid(plan: Plan, within: Range) -> Array:
    """Rates less than half a standard error apart: closer near the ends, where counts are few."""
    angles = np.linspace(0, np.pi / 2, 41 + 7 * int(max(plan.size) ** 0.5))
    return np.unique(within[0] + (within[1] - within[0]) * np.sin(angles) ** 2)


def highest(plan: Plan, threshold: float, within: Range) -> Peak:
    """The top of the curve: its highest few peaks on a grid, each looked at ever more closely."""
    rates = grid(plan, within)
    chances = curve(plan, threshold, rates)
    padded = np.pad(chances, 1, constant_values=-1)
    peaks = np.flatnonzero((chances >= padded[:-2]) & (chances >= padded[2:]))
    peaks = peaks[np.argsort(-chances[peaks], kind="stable")[:_PEAKS]]
    rows, centres = np.arange(len(peaks)), peaks
    rates = np.tile(rates, (len(peaks), 1))
    for _ in range(3):
        low, high = (rates[rows, np.clip(centres + step, 0, rates.shape[1] - 1)] for step in (-1, 1))
        rates = low[:, None] + (high - low)[:, None] * _CLOSER
        chances = curve(plan, threshold, rates.ravel()).reshape(rates.shape)
        centres = chances.argmax(1)
    return Peak(float(chances.max()), float(rates.flat[chances.argmax()]))
