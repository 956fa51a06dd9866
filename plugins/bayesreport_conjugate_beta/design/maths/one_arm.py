"""A study that succeeds when the posterior puts enough probability on one side of a rate.

More successes always move a posterior upward, whatever the prior, so the rule is a boundary in the count.
A *hit* is an outcome that helps: a success when the rate is to be shown high, and otherwise a failure.
"""

from dataclasses import dataclass

import numpy as np

from bayesreport.kit.numerics import Array, Real, first_true
from bayesreport_conjugate_beta.maths import beta
from bayesreport_conjugate_beta.maths.counts import Predictive
from bayesreport_conjugate_beta.maths.mixture import Mixture


@dataclass(frozen=True)
class Rule:
    """Success means P(θ > threshold | data) ≥ probability or, unless `upper`, P(θ < threshold | data)."""

    prior: Mixture
    threshold: float
    probability: float
    upper: bool

    def is_met(self, successes: Real, failures: Real) -> Real:
        doubt = self.prior.updated(successes, failures).tail(self.threshold, not self.upper)
        # A posterior that equals the bar but for rounding meets it.
        return doubt <= (1 - self.probability) * (1 + 1e-12)

    def hits_needed(self, trials: Real, low: Real = 0, high: Real = None) -> Array:
        """The fewest hits that succeed, for each number of trials; one more than the trials if none do."""
        trials = np.atleast_1d(trials)

        def succeeds(hits: Array, entry: Array) -> Real:
            misses = trials[entry] - hits
            return self.is_met(hits, misses) if self.upper else self.is_met(misses, hits)

        return first_true(succeeds, low, trials + 1 if high is None else high)

    def chance_of_hits(self, hits: Real, trials: Real, rate: float) -> Array:
        """The probability of at least so many hits."""
        enough, rest = np.maximum(hits, 1), np.maximum(trials - hits + 1, 1)
        mass = beta.tail(*((enough, rest) if self.upper else (rest, enough)), rate, not self.upper)
        return np.where(hits <= 0, 1.0, np.where(hits > trials, 0.0, mass))

    def sizes(self, rate: float, power: float, limit: int) -> tuple[int | None, int | None]:
        """The first number of trials with this power, and the first from which all up to `limit` have it.

        One more trial adds 0 or 1 to the hits needed. That bounds the power over a whole stretch of sizes
        from the boundary at its ends, so only the stretches that might hold a crossing are halved.
        """
        wanted = power * (1 - 1e-12)
        sizes = np.unique(np.geomspace(1, limit, 100).round().astype(np.int64))
        hits = self.hits_needed(sizes)
        enough = self.chance_of_hits(hits, sizes, rate) >= wanted
        first, last_short = sizes[enough].min(initial=limit + 1), sizes[~enough].max(initial=0)
        start, stop, fewest, most = sizes[:-1], sizes[1:], hits[:-1], hits[1:]
        while start.size:
            # The boundary is easiest if it stays level and then climbs, and hardest if it climbs at once.
            climb = most - fewest
            may_reach = (start < first) & (self.chance_of_hits(fewest, stop - climb, rate) >= wanted)
            may_miss = (stop > last_short) & (self.chance_of_hits(most, start + climb, rate) < wanted)
            unsettled = (may_reach | may_miss) & (stop - start > 1)
            start, stop, fewest, most = (part[unsettled] for part in (start, stop, fewest, most))
            middle = (start + stop) // 2
            low, high = np.maximum(fewest, most - (stop - middle)), np.minimum(most, fewest + middle - start)
            hits = self.hits_needed(middle, low, high)
            enough = self.chance_of_hits(hits, middle, rate) >= wanted
            first, last_short = middle[enough].min(initial=first), middle[~enough].max(initial=last_short)
            start, stop = np.append(start, middle), np.append(middle, stop)
            fewest, most = np.append(fewest, hits), np.append(hits, most)
        return (int(first) if first <= limit else None), (int(last_short) + 1 if last_short < limit else None)


class Plan:
    """A rule and a number of trials."""

    def __init__(self, rule: Rule, trials: int) -> None:
        self.rule = rule
        self.trials = trials
        self.hits = int(rule.hits_needed(trials)[0])

    @property
    def critical_successes(self) -> int | None:
        """The fewest successes that succeed or, for a low rate, the most. None if no count does."""
        if self.hits > self.trials:
            return None
        return self.hits if self.rule.upper else self.trials - self.hits

    def success_probability(self, rate: float) -> float:
        chance = float(self.rule.chance_of_hits(self.hits, self.trials, rate))
        return chance if 0 < self.hits <= self.trials and 0 < rate < 1 else round(chance)

    def predictive_probability(self, successes: int, failures: int) -> float:
        """The probability of ending in success from these first results. From none, the assurance."""
        if (critical := self.critical_successes) is None:
            return 0
        left = self.trials - successes - failures
        rest = Predictive(self.rule.prior.updated(successes, failures), left)
        return (
            rest.mass(critical - successes, left) if self.rule.upper else rest.mass(0, critical - successes)
        )
