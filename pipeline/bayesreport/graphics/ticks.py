"""Where the ticks of an axis are, with labels written as the report writes numbers."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.ticker import LogFormatter, LogLocator, ScalarFormatter

from bayesreport.text.numbers import fixed, show


def ticks(axis: Any) -> list[tuple[float, str]]:
    """Each visible tick: its share of the way along the axis, and its label."""
    if not (axis.get_visible() and axis.axes.axison):
        return []
    ends, formatter = axis.get_view_interval(), axis.get_major_formatter()
    if isinstance(formatter, LogFormatter) and max(ends) < 200 * min(ends):
        axis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    values = np.asarray(axis.get_majorticklocs(), dtype=float)
    if isinstance(formatter, ScalarFormatter | LogFormatter):
        labels = _numbers(values.tolist())
    else:
        labels = formatter.format_ticks(values)
    start, stop, *places = axis.get_transform().transform(np.concatenate([ends, values])).ravel().tolist()
    shares = ((place - start) / (stop - start) for place in places)
    return [(share, label) for share, label in zip(shares, labels, strict=True) if -1e-6 <= share <= 1 + 1e-6]


def _numbers(values: Sequence[float]) -> list[str]:
    """No offset in a corner, and no formula to parse."""
    steps = np.abs(np.diff(values))
    if not (steps.size and steps.min() > 0.99 * steps.max() > 0):
        return [show(float(f"{value:.6g}")).removeprefix("1\u00a0×\u00a0") for value in values]
    decimals = -math.floor(math.log10(steps[0]) + 1e-6)
    if any(abs(round(value, decimals) - value) > steps[0] / 100 for value in values):
        decimals += 1
    if 1e-4 <= max(map(abs, values)) < 1e9:
        return [fixed(value, decimals) for value in values]
    # `show` prints down to the second digit of an uncertainty.
    return [
        show(value, "number", 10.0 ** (1 - decimals)) if round(value, decimals) else "0" for value in values
    ]
