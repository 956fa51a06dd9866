"""Whether the rate changes along a sequence of outcomes."""

import numpy as np

from bayesreport.kit.dispersion import Dispersion, dispersion
from bayesreport.kit.numerics import Array

_MOST_STRETCHES = 4096


def along(outcomes: Array, level: float) -> Dispersion | None:
    """The dispersion between halves, quarters and so on: long stretches show a shift, and short ones runs.

    The p-value allows for the number of lengths tried. The inflation is the greatest that passes `level`.
    """
    running = np.append(0, np.cumsum(outcomes))
    counts = [2**power for power in range(1, 40) if 2**power <= min(len(outcomes) / 2, _MOST_STRETCHES)]
    cuts = [np.linspace(0, len(outcomes), count + 1).round().astype(np.intp) for count in counts]
    found = [each for at in cuts if (each := dispersion(np.diff(running[at]), np.diff(at)))]
    if not found:
        return None
    inflation = max((each.inflation for each in found if each.p_value * len(found) < level), default=1.0)
    return Dispersion(min(min(each.p_value for each in found) * len(found), 1.0), inflation)


def change_point(outcomes: Array) -> int:
    """The number of outcomes before the cut across which the rate differs most plainly."""
    before = np.arange(1, len(outcomes))
    excess = np.cumsum(outcomes)[:-1] - before * outcomes.mean()
    return int(np.argmax(excess**2 / (before * before[::-1]))) + 1
