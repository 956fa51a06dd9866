"""Bayes' rule in log space."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from bayesreport_discrete_hypothesis.maths.likelihoods import Floats

_TIE = 1e-12


def log_total(logs: Floats) -> float:
    """The logarithm of the sum of what `logs` stand for: -inf for none."""
    return float(np.logaddexp.reduce(logs, initial=-math.inf))


def normalised(logs: Floats) -> Floats:
    """Log-probabilities in proportion to these log-weights, of which one must be finite."""
    shifted: Floats = logs - np.maximum.reduce(logs)
    return shifted - log_total(shifted)


def log_rest(logs: Floats) -> Floats:
    """For each entry, the log of the total of all the others. Nothing is subtracted, so nothing cancels."""
    before = np.logaddexp.accumulate(np.append(-math.inf, logs[:-1]))
    after = np.logaddexp.accumulate(np.append(-math.inf, logs[:0:-1]))[::-1]
    rest: Floats = np.logaddexp(before, after)
    return rest


def probabilities(logs: Floats) -> list[float]:
    """Probabilities from their logarithms. Those that are certain, not just rounded, are the int 0 or 1."""
    numbers: list[float] = np.exp(logs).tolist()
    if len(numbers) > 1 and all(numbers):
        return numbers
    possible = (logs > -math.inf).tolist()
    is_certain = sum(possible) == 1
    return [p if flag and not is_certain else int(flag) for p, flag in zip(numbers, possible, strict=True)]


def probability_of(members: NDArray[np.bool_], logs: Floats) -> float:
    """The probability of a set of hypotheses."""
    inside, outside = log_total(logs[members]), log_total(logs[~members])
    return probabilities(normalised(np.array([inside, outside])))[0]


@dataclass(frozen=True)
class Belief:
    """A normalised log-prior, and the log-likelihood of all the evidence."""

    log_prior: Floats
    log_likelihood: Floats

    @cached_property
    def log_posterior(self) -> Floats:
        return normalised(self.log_prior + self.log_likelihood)

    @cached_property
    def ranking(self) -> list[int]:
        """The hypotheses, from the most probable down."""
        order: list[int] = np.argsort(-self.log_posterior, kind="stable").tolist()
        return order

    @cached_property
    def leaders(self) -> list[int]:
        """The most probable hypothesis, or all that tie for it."""
        tied: list[int] = np.flatnonzero(self.log_posterior >= self.log_posterior.max() - _TIE).tolist()
        return tied

    @np.errstate(invalid="ignore")
    def log_bayes_factors(self) -> Floats:
        """Each hypothesis against the rest, weighted by the prior. NaN where the rest have no weight."""
        rest = log_rest(self.log_prior + self.log_likelihood) - log_rest(self.log_prior)
        factors: Floats = self.log_likelihood - rest
        return factors

    def log_bayes_factor(self, members: NDArray[np.bool_]) -> float:
        """A set of hypotheses against the rest. NaN where either has no prior weight."""
        after, before = self.log_posterior, self.log_prior
        inside = log_total(after[members]) - log_total(before[members])
        return inside - (log_total(after[~members]) - log_total(before[~members]))

    def powered(self, prior_power: float, likelihood_power: float) -> "Belief":
        """The belief with the prior and the likelihood raised to positive powers."""
        return Belief(normalised(self.log_prior * prior_power), self.log_likelihood * likelihood_power)
