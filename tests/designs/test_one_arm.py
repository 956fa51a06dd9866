"""Designs against plain enumeration of every size and count."""

import random
from fractions import Fraction
from math import comb

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from bayesreport_conjugate_beta.design.maths.one_arm import RateRule
from bayesreport_conjugate_beta.maths.mixture import Mixture

RULE = {"above": 0.2, "probability": 0.95}


def binomial_tail(least, trials, rate):
    return float(
        sum(comb(trials, k) * rate**k * (1 - rate) ** (trials - k) for k in range(least, trials + 1))
    )


def test_a_plan(rate):
    design = rate(design={**RULE, "trials": 40, "rates": [0.2, 0.4]})["design"]
    assert design["critical_successes"] == 13
    assert design["success_probability"] == approx([binomial_tail(13, 40, Fraction(k, 5)) for k in (1, 2)])
    assert design["false_positive_rate"] == design["success_probability"][0]
    assert design["assurance"] == design["predictive_probability"] == approx(28 / 41)
    assert design["success"] is None


def test_below_mirrors_above(rate):
    prior, mirrored = {"alpha": 2, "beta": 5}, {"alpha": 5, "beta": 2}
    rule = {"trials": 50, "probability": 0.9}
    up = rate(prior=prior, robust=0.3, data={"successes": 6, "trials": 20}, design={**rule, "above": 0.25})
    down = rate(
        prior=mirrored, robust=0.3, data={"successes": 14, "trials": 20}, design={**rule, "below": 0.75}
    )
    assert up["design.critical_successes"] == 50 - down["design.critical_successes"]
    for name in ("false_positive_rate", "assurance", "predictive_probability"):
        assert up["design"][name] == approx(down["design"][name])


@pytest.mark.parametrize(
    ("successes", "trials", "chance", "success", "words"),
    [
        (6, 20, stats.betabinom.sf(6, 20, 7, 15), None, "ending in success is 45.7%"),
        (13, 20, 1, None, "sure to meet its goal"),
        (0, 30, 0, None, "no longer meet"),
        (13, 40, 1, True, "met its goal"),
        (12, 40, 0, False, "did not meet"),
    ],
)
def test_one_spec_serves_during_and_after(rate, successes, trials, chance, success, words):
    result = rate(data={"successes": successes, "trials": trials}, design={**RULE, "trials": 40})
    assert (result["design.predictive_probability"], result["design.success"]) == (approx(chance), success)
    assert words in " ".join(result.findings)


def test_a_study_too_small_to_succeed(rate):
    result = rate(design={"above": 0.9, "probability": 0.99, "trials": 5, "rates": [1]})
    assert [
        result["design"][name] for name in ("critical_successes", "success_probability", "assurance")
    ] == [None, [0], 0]
    assert "cannot succeed" in result.findings[0]


def test_a_prior_that_settles_the_matter(rate):
    result = rate(
        prior={"alpha": 900, "beta": 100}, data={"successes": 5, "trials": 5}, design={**RULE, "trials": 5}
    )
    assert (result["design.critical_successes"], result["design.false_positive_rate"]) == (0, 1)
    assert "The prior meets it with no data at all." in result.findings


def test_a_posterior_exactly_at_the_bar_succeeds(rate):
    # Four successes in four leave 1/32 below a half.
    assert rate(design={"above": 0.5, "probability": "31/32", "trials": 4})["design.critical_successes"] == 4


def test_the_saw_tooth_gives_two_sizes(rate):
    design = rate(design={**RULE, "power": {"rate": 0.4, "at_least": 0.8}})["design"]
    assert (design["trials"], design["trials_stable"]) == (24, 33)


@pytest.mark.parametrize("seed", range(16))
def test_the_search_for_a_size_misses_none(seed):
    rng, limit = random.Random(seed), 250
    parts = [(rng.random(), rng.uniform(0.5, 30), rng.uniform(0.5, 30)) for _ in range(rng.choice([1, 2]))]
    upper, threshold, target = rng.random() < 0.5, rng.uniform(0.2, 0.8), rng.uniform(0.5, 0.95)
    rate = threshold + rng.uniform(0.05, 0.19) * (1 if upper else -1)
    trials, successes = np.tril_indices(limit + 1)
    weights = [w * stats.betabinom.pmf(successes, trials, a, b) for w, a, b in parts]
    above = [stats.beta.sf(threshold, a + successes, b + trials - successes) for _, a, b in parts]
    shown = np.average(above, axis=0, weights=weights)
    wins = (shown if upper else 1 - shown) >= 0.9
    enough = np.bincount(trials, wins * stats.binom.pmf(successes, trials, rate))[1:] >= target
    first = enough.argmax() + 1 if enough.any() else None
    stable = np.flatnonzero(~enough).max(initial=-1) + 2 if enough[-1] else None
    assert RateRule(Mixture.weighted(parts), threshold, upper).sizes(0.9, rate, target, limit) == (
        first,
        stable,
    )
