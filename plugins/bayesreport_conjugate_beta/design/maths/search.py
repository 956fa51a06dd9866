"""Searches for a size and for a posterior probability, where each candidate is a whole plan."""

import math
from bisect import bisect_left
from collections.abc import Callable
from functools import cache

from bayesreport_conjugate_beta.design.maths.hits import Counts, reaches
from bayesreport_conjugate_beta.design.maths.one_arm import RateRule


def decimals_for(limit: float) -> int:
    """How finely a probability is sought: in steps of at most a hundredth of the false-positive limit."""
    return max(4, math.ceil(2 - math.log10(limit)))


def lowest_probability(error: Callable[[float], float], limit: float) -> float | None:
    """The lowest probability, in whole steps, whose `error` is within the limit. A higher one errs less."""
    steps = 10 ** decimals_for(limit)
    found = bisect_left(range(steps), True, 1, key=lambda step: error(step / steps) <= limit * (1 + 1e-10))
    return found / steps if found < steps else None


def probability_of_the_exact_test(rule: RateRule, trials: int, limit: float) -> float | None:
    """As `lowest_probability` for one look at one arm, in finer steps if the best boundary needs it."""
    hits = int(RateRule.classical(rule.threshold, rule.upper).needed(Counts(trials), 1 - limit)[0])
    too_low = float(rule.doubts(hits - 1, trials))
    for decimals in range(decimals_for(limit), 13):
        steps: int = 10**decimals
        step = math.floor((1 - too_low) * steps) + 1
        step += bool(reaches(too_low, step / steps))
        if step < steps and (hits > trials or reaches(rule.doubts(hits, trials), step / steps)):
            return step / steps
    return None


def smallest_size(power: Callable[[int], float], target: float, sizes: range, patience: int) -> int | None:
    """A size with the target power, below which `patience` sizes in a row fall short.

    Power rises in a saw-tooth, so halving finds a size near the first that suffices, and not always that one.
    """
    suffices = cache(lambda size: power(size) >= target * (1 - 1e-12))
    short, enough = sizes.start - 1, sizes.start
    while not suffices(enough):
        if enough == sizes[-1]:
            return None
        short, enough = enough, min(2 * enough, sizes[-1])
    best = size = bisect_left(range(enough), True, short + 1, key=suffices)
    while (size := size - 1) >= max(best - patience, sizes.start):
        if suffices(size):
            best = size
    return best
