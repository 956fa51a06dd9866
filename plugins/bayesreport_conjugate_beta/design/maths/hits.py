"""Counts of hits, and their distributions."""

from typing import NamedTuple, Protocol

import numpy as np
from scipy import special

from bayesreport.kit.numerics import Array, Real
from bayesreport_conjugate_beta.maths.mixture import Component, Mixture


class Counts(NamedTuple):
    """A number of trials, or of hits, in each arm."""

    arm: int
    control: int = 0


class Rule(Protocol):
    """What a posterior is to show. `beliefs` are the priors of the two arms' rates of hits."""

    @property
    def upper(self) -> bool: ...

    @property
    def beliefs(self) -> tuple[Mixture, Mixture]: ...

    def doubt(self, hits: Counts, size: Counts) -> float:
        """The posterior probability that the goal is not so."""

    def needed(self, size: Counts, probability: float) -> Array:
        """The fewest hits that show the goal, for each count of the control; past the trials if none do."""


def reaches(doubt: Real, probability: float) -> Real:
    # A posterior that equals the bar but for rounding meets it.
    return doubt <= (1 - probability) * (1 + 1e-10)


def of_hits(belief: Mixture, upper: bool) -> Mixture:
    """Belief about the rate of successes, as belief about the rate of hits."""
    return belief if upper else Mixture(Component(weight, b, a) for weight, a, b in belief.components)


def log_choose(trials: int) -> Array:
    factorials = special.gammaln(np.arange(1, trials + 2))
    return np.asarray(factorials[-1] - factorials - factorials[::-1])


def binomial(log_ways: Array, rates: Array, hits: Array) -> Array:
    """The probability of each count (across) at each rate (down). `log_ways` is from `log_choose`."""
    with np.errstate(divide="ignore"):
        # A finite floor keeps 0 × ln 0 at 0.
        hit, miss = (np.maximum(log, -1e5)[:, None] for log in (np.log(rates), np.log1p(-rates)))
    return np.asarray(np.exp(log_ways[hits] + hits * hit + (len(log_ways) - 1 - hits) * miss))


def predictive(belief: Mixture, trials: int, hits: Array) -> Array:
    """The probability of each count of hits, averaged over a belief."""
    return np.asarray(np.exp(belief.log_marginal(hits, trials - hits)))


def at_least(pmf: Array, positions: Array) -> Array:
    """The mass from each position on, along the last axis. A position may lie off either end."""
    tails = np.cumsum(pmf[..., ::-1], -1)[..., ::-1]
    return np.where(positions < pmf.shape[-1], tails[..., np.clip(positions, 0, pmf.shape[-1] - 1)], 0)


def likely_counts(trials: int, rates: Array, sds: int = 40) -> Array:
    """The counts within so many standard deviations at one of these rates, and more where they are skewed.

    By default, those left out are less probable than the least float.
    """
    reach = sds * np.sqrt(trials * rates * (1 - rates)) + sds**2 / 3
    low, high = (trials * rates - reach).min(), (trials * rates + reach).max()
    return np.arange(max(int(low), 0), min(int(high), trials) + 1)
