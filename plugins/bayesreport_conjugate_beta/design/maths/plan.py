"""A rule, a size and perhaps looks: when a study stops, and how often it succeeds."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from bayesreport.kit.numerics import Array
from bayesreport_conjugate_beta.design.maths import looks
from bayesreport_conjugate_beta.design.maths.hits import (
    Counts,
    Rule,
    at_least,
    binomial,
    likely_counts,
    log_choose,
    predictive,
)
from bayesreport_conjugate_beta.design.maths.looks import Stage
from bayesreport_conjugate_beta.design.maths.one_arm import RateRule
from bayesreport_conjugate_beta.maths.counts import Predictive

_RATES_AT_ONCE = 64


class Endings(NamedTuple):
    """The probability of ending in each way, at each look and then the end (down), at each rate (across)."""

    success: Array
    failure: Array

    @property
    def either(self) -> Array:
        return np.asarray(self.success + self.failure)


@dataclass(frozen=True)
class Plan:
    """True rates are given as rates of successes, whichever way the goal lies."""

    rule: Rule
    size: Counts
    probability: float
    looks: Sequence[Counts] = ()
    futility: float | None = None
    early_success: float | None = None

    @cached_property
    def needed(self) -> Array:
        """The fewest hits that succeed at the end, for each count of the control."""
        return self.rule.needed(self.size, self.probability)

    @property
    def can_succeed(self) -> bool:
        return any(stage.success[0] <= stage.size.arm for stage in self.stages)

    @cached_property
    def stages(self) -> list[Stage]:
        hopeless = (
            looks.hopeless(self.rule.beliefs, self.size, self.needed, self.looks, self.futility)
            if self.futility and self.looks
            else {}
        )
        stages = []
        for look in self.looks:
            never = np.full(look.control + 1, look.arm + 1)
            success = self.rule.needed(look, self.early_success) if self.early_success else never
            stages.append(Stage(look, success, np.minimum(hopeless.get(look, -1), success - 1)))
        return [*stages, Stage(self.size, self.needed, self.needed - 1)]

    def endings(self, rates: Array, control_rates: Array) -> Endings:
        if not self.looks:
            success = self.success(rates, control_rates)[None]
            return Endings(success, 1 - success)
        arms = self._of_hits(rates), self._of_hits(control_rates)
        return self._weighed(lambda arm, trials, hits: binomial(log_choose(trials), arms[arm], hits))

    def _weighed(self, chances: Callable[[int, int, Array], Array]) -> Endings:
        return Endings(*np.minimum(looks.endings(self.stages, chances), 1))

    def _of_hits(self, rates: Array) -> Array:
        return rates if self.rule.upper else 1 - rates

    def success(self, rates: Array, control_rates: Array) -> Array:
        """The probability of success at each pair of true rates."""
        if self.looks:
            return np.asarray(np.minimum(self.endings(rates, control_rates).success.sum(0), 1))
        if isinstance(self.rule, RateRule):
            chance, hits = self.rule.chance_of_hits, int(self.needed[0])
            return np.array([chance(hits, self.size.arm, rate) for rate in rates.tolist()])
        parts = self._two_arm_success(self._of_hits(rates), self._of_hits(control_rates))
        return np.concatenate([[], *parts]).clip(max=1)

    def _two_arm_success(self, rates: Array, control_rates: Array) -> Iterator[Array]:
        ways, control_ways = map(log_choose, self.size)
        for start in range(0, len(rates), _RATES_AT_ONCE):
            own, other = (each[start : start + _RATES_AT_ONCE] for each in (rates, control_rates))
            hits, control_hits = likely_counts(self.size.arm, own), likely_counts(self.size.control, other)
            enough = at_least(binomial(ways, own, hits), self.needed[control_hits] - hits[0])
            yield (enough * binomial(control_ways, other, control_hits)).sum(1)

    def assurance(self) -> float:
        """The probability of success, averaged over the priors."""
        if not self.looks:
            return self.prospect(Counts(0), Counts(0))
        beliefs = self.rule.beliefs
        endings = self._weighed(lambda arm, trials, hits: predictive(beliefs[arm], trials, hits)[None])
        return min(float(endings.success.sum()), 1.0) if self.can_succeed else 0

    def prospect(self, hits: Counts, seen: Counts) -> float:
        """The probability of success at the end, from these first results and with no more looks.

        It is the `int` 0 or 1 only if it is exactly that.
        """
        arm, control = (
            belief.updated(won, tried - won)
            for belief, won, tried in zip(self.rule.beliefs, hits, seen, strict=True)
        )
        left, control_left = self.size.arm - seen.arm, self.size.control - seen.control
        wanted = self.needed[hits.control : hits.control + control_left + 1] - hits.arm
        if wanted[0] > left or wanted[-1] <= 0:
            return int(wanted[-1] <= 0)
        if not control_left:
            return Predictive(arm, left).mass(int(wanted[0]), left)
        enough = at_least(predictive(arm, left, np.arange(left + 1)), wanted)
        return min(float(enough @ predictive(control, control_left, np.arange(control_left + 1))), 1.0)
