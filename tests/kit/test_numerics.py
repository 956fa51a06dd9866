import math
import subprocess
import sys

import mpmath
import numpy as np
import pytest

from bayesreport.kit import numerics


@pytest.fixture(autouse=True)
def many_digits():
    with mpmath.workdps(60):
        yield


def test_the_kit_imports_neither_scipy_nor_matplotlib():
    code = "import sys, bayesreport.kit.numerics, bayesreport.kit.plots; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"scipy", "matplotlib"} & set(loaded.split())


def test_solve_finds_each_root():
    cubes = np.random.default_rng(1).uniform(-900, 900, 50)
    assert numerics.solve(lambda x: x**3 - cubes, np.full(50, -10), 10, 0) == pytest.approx(
        np.cbrt(cubes), rel=1e-14
    )


def test_solve_gives_the_nearer_end_of_a_bracket_with_no_root():
    assert numerics.solve(lambda x: x + 1, 0, 5, 1e-9) == 0


def test_first_true_agrees_with_counting():
    squares = np.arange(130)
    found = numerics.first_true(lambda n, open_: n * n >= squares[open_], np.zeros(130), 10)
    assert found.tolist() == [min(math.ceil(math.sqrt(square)), 10) for square in squares]


def test_integrate_copes_with_a_corner_and_with_several_integrands():
    powers = np.array([0.5, 1, 7])
    edges = np.tile([[-1.0], [0.3], [2.0]], 3)
    areas = numerics.integrate(lambda x, column: abs(x) ** powers[column], edges).sum(axis=0)
    assert areas == pytest.approx((1 + 2 ** (powers + 1)) / (powers + 1), rel=1e-7)


@pytest.mark.parametrize("x", [1e-9, 0.5, 1, 29.9, 30, 1e4, 1e12])
def test_stirling_error(x):
    big = mpmath.mpf(x)
    exact = mpmath.loggamma(big) - (big - 0.5) * mpmath.log(big) + big - mpmath.log(2 * mpmath.pi) / 2
    assert numerics.stirling_error(x) == pytest.approx(float(exact), rel=1e-10)


def log_choose(successes, failures):
    return mpmath.log(mpmath.binomial(successes + failures, successes))


@pytest.mark.parametrize("trials", [0, 1, 20, 10**4, 10**6, 10**9])
def test_log_probabilities_of_counts(trials):
    random = np.random.default_rng(trials)
    for a, b in 10 ** random.uniform(-2, 9, (10, 2)):
        rate = a / (a + b)
        won = int(random.binomial(trials, rate))
        lost, big_a, big_b = trials - won, mpmath.mpf(a), mpmath.mpf(b)
        plain = log_choose(won, lost) + won * mpmath.log(rate) + lost * mpmath.log1p(-rate)
        mixed = log_choose(won, lost) + mpmath.log(mpmath.beta(big_a + won, big_b + lost) / mpmath.beta(a, b))
        assert numerics.log_binomial(won, lost, rate) == pytest.approx(float(plain), abs=1e-9)
        assert numerics.log_beta_binomial(a, b, won, lost) == pytest.approx(float(mixed), abs=1e-9)


def test_log_binomial_at_rates_that_are_certain():
    rates = np.array([0, 0.5, 1])
    assert np.exp(numerics.log_binomial(3, 0, rates)) == pytest.approx([0, 1 / 8, 1])
    assert np.exp(numerics.log_binomial(np.arange(3), 2 - np.arange(3), 0)).tolist() == [1, 0, 0]
