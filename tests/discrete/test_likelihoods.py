import random

import mpmath as mp
import numpy as np
import pytest

from bayesreport_discrete_hypothesis.maths import fit, likelihoods

COUNTS = [0, 1, 12, 1000, 10**6, 10**9]


@pytest.fixture(autouse=True)
def _many_digits():
    with mp.workdps(60):
        yield


def assert_ratio(ours, exact):
    assert ours[0] - ours[1] == pytest.approx(float(exact[0] - exact[1]), rel=1e-10, abs=1e-9)


def log_beta(a, b):
    return mp.loggamma(a) + mp.loggamma(b) - mp.loggamma(a + b)


def near(rate, trials):
    """Two rates that these many trials can just tell apart."""
    return np.array([rate, rate + min(rate, 1 - rate) / (trials + 4) ** 0.5])


@pytest.mark.parametrize("successes", COUNTS)
@pytest.mark.parametrize("failures", COUNTS)
def test_binomial_and_beta_rates_match_mpmath(successes, failures):
    rates = near((successes + 1) / (successes + failures + 2), min(successes, failures))
    ours = likelihoods.binomial(successes, failures, rates)
    exact = [successes * mp.log(rate) + failures * mp.log(1 - mp.mpf(rate)) for rate in rates]
    assert_ratio(ours, exact)
    for a, b in [(1, 1), (0.5, 0.5), (1e-6, 30), (2, 1e-6), (3e6, 1e6), (1e12, 1e12)]:
        marginal = log_beta(mp.mpf(a) + successes, mp.mpf(b) + failures) - log_beta(mp.mpf(a), mp.mpf(b))
        ratio = likelihoods.beta_binomial(successes, failures, np.array([a]), np.array([b]))[0] - ours[0]
        assert ratio == pytest.approx(float(marginal - exact[0]), rel=1e-9, abs=1e-6)


@pytest.mark.parametrize("count", COUNTS)
def test_poisson_and_categorical_match_mpmath(count):
    rates = near(0.25, count) * (count + 1)
    exact = [count * mp.log(4 * mp.mpf(rate)) - 4 * mp.mpf(rate) for rate in rates]
    assert_ratio(likelihoods.poisson(count, 4, rates), exact)

    counts, chances = [count, 2 * count + 1, count], np.array([[p, 0.5, 0.5 - p] for p in near(0.25, count)])
    exact = [sum(n * mp.log(p) for n, p in zip(counts, row, strict=True)) for row in chances]
    assert_ratio(likelihoods.categorical(counts, chances), exact)


@pytest.mark.parametrize("offset", [0, 1e9])
@pytest.mark.parametrize("sds", [(1, 1), (1e-4, 1e-4), (0.5, 2)])
def test_normal_matches_mpmath_far_from_zero(offset, sds):
    rng = random.Random(1)
    values, means = [offset + rng.gauss(0, 1) for _ in range(50)], [offset, offset + 0.25]
    exact = [
        sum(mp.log(mp.npdf(mp.mpf(value), mean, sd)) for value in values)
        for mean, sd in zip(means, sds, strict=True)
    ]
    assert_ratio(likelihoods.normal(*map(np.array, (values, means, sds))), exact)


@pytest.mark.parametrize("freedom", [1, 2, 10, 500])
def test_the_tail_of_chi_square_is_close_where_it_decides(freedom):
    deviance = next(value / 10 for value in range(1, 10_000) if fit.upper_tail(value / 10, freedom) < 0.002)
    assert 0.0015 < mp.gammainc(freedom / 2, deviance / 2, regularized=True) < 0.0021
