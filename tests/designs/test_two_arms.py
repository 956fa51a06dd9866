"""Designs of two arms against exact fractions, mpmath and plain enumeration."""

import random
from fractions import Fraction
from math import comb, factorial

import mpmath
import numpy as np
import pytest
from pytest import approx
from scipy import stats

from bayesreport_conjugate_beta.design.maths.hits import Counts
from bayesreport_conjugate_beta.design.maths.two_arms import DifferenceRule
from bayesreport_conjugate_beta.maths.comparison import Comparison
from bayesreport_conjugate_beta.maths.mixture import Mixture

UNIFORM = {"prior": "uniform"}
BORROWED = {"prior": "uniform", "history": {"successes": 12, "trials": 48}, "robust": 0.2}
RULE = {"above": 0, "probability": 0.95}


def beta_function(a, b):
    return Fraction(factorial(a - 1) * factorial(b - 1), factorial(a + b - 1))


def higher(a, b, c, d):
    """P(Beta(a, b) > Beta(c, d)) for whole parameters."""
    terms = (comb(a + b - 1, k) * beta_function(c + k, d + a + b - 1 - k) for k in range(a))
    return sum(terms) / beta_function(c, d)


def chance(critical, n, rate, control_rate):
    pmf = stats.binom.pmf(range(len(critical)), len(critical) - 1, control_rate)
    return pmf @ stats.binom.sf([n if c is None else c - 1 for c in critical], n, rate)


@pytest.mark.parametrize(("n", "m"), [(2, 2), (12, 5), (7, 15)])
def test_a_borrowed_mixture_against_exact_fractions(rate, n, m):
    parts = [(Fraction(4, 5), 13, 37), (Fraction(1, 5), 1, 1)]
    critical, assurance = [], 0
    for y in range(m + 1):
        weights = [
            w * comb(m, y) * beta_function(a + y, b + m - y) / beta_function(a, b) for w, a, b in parts
        ]

        def shown(x, y=y, weights=weights):
            each = [higher(1 + x, 1 + n - x, a + y, b + m - y) for _, a, b in parts]
            return np.dot(weights, each) / sum(weights)

        wins = [x for x in range(n + 1) if shown(x) >= Fraction(19, 20)]
        critical.append(min(wins, default=None))
        assurance += sum(weights) * Fraction(len(wins), n + 1)
    rates = [[0.6, 0.25], [0.4, 0.4], [1, 0]]
    design = rate(control=BORROWED, design={**RULE, "trials": n, "control_trials": m, "rates": rates})[
        "design"
    ]
    assert design["critical_successes"] == critical
    assert design["assurance"] == approx(float(assurance))
    assert design["success_probability"] == approx([chance(critical, n, *pair) for pair in rates])


def test_a_posterior_exactly_at_the_bar_succeeds(rate):
    assert higher(3, 1, 1, 3) == Fraction(19, 20)
    result = rate(control=UNIFORM, design={**RULE, "trials": 2, "control_trials": 2})
    assert result["design.critical_successes"] == [2, None, None]


@pytest.mark.parametrize(
    ("margin", "x", "y"), [(-0.1, 0, 0), (-0.1, 9, 6), (0.2, 9, 6), (0.2, 4, 1), (0, 0, 0)]
)
def test_a_margin_under_priors_with_poles_against_mpmath(margin, x, y):
    a, b, c, d = x + 0.5, 9.5 - x, y + 0.5, 6.5 - y

    def integrand(u):
        below = mpmath.betainc(a, b, 0, min(max(u + margin, 0), 1), regularized=True)
        return below * u ** (c - 1) * (1 - u) ** (d - 1) / mpmath.beta(c, d)

    exact = mpmath.quad(integrand, sorted({0, 1, max(-margin, 0), min(1 - margin, 1)}))
    rule = DifferenceRule(Mixture.beta(0.5, 0.5), Mixture.beta(0.5, 0.5), margin, True)
    assert rule.table(Counts(9, 6), np.arange(10), np.arange(7))[x, y] == approx(float(exact), abs=1e-7)


@pytest.mark.parametrize("seed", range(8))
def test_a_boundary_across_many_tiles_is_where_the_posterior_crosses(seed):
    rng = random.Random(seed)
    priors = [
        Mixture.weighted([(rng.random(), 10 ** rng.uniform(-1, 3), 10 ** rng.uniform(-1, 3)) for _ in "ab"])
        for _ in "ab"
    ]
    n, m, margin = rng.choice([255, 256, 900]), rng.choice([40, 256, 700]), rng.choice([0, -0.1, 0.3])
    rule = DifferenceRule(*priors, margin, True)
    needed = rule.needed(Counts(n, m), 0.9)

    def shown(x, y):
        return Comparison(priors[0].updated(x, n - x), priors[1].updated(y, m - y)).prob_past(margin, True)

    assert (np.diff(needed) >= 0).all()
    for y in [0, m, *rng.sample(range(m), 4)]:
        assert needed[y] > n or shown(needed[y], y) >= 0.9
        assert needed[y] == 0 or shown(needed[y] - 1, y) < 0.9
    assert rule.power(Counts(n, m), 0.9, 0.85, 0.7) == approx(chance(needed, n, 0.85, 0.7), abs=1e-12)


def test_below_mirrors_above(rate):
    size = {"trials": 20, "control_trials": 14, "probability": 0.9}
    up = rate(
        data={"successes": 6, "trials": 9},
        control={"prior": {"alpha": 3, "beta": 7}, "data": {"successes": 2, "trials": 5}},
        design={**size, "above": -0.05, "rates": [[0.6, 0.3]]},
    )["design"]
    down = rate(
        data={"successes": 3, "trials": 9},
        control={"prior": {"alpha": 7, "beta": 3}, "data": {"successes": 3, "trials": 5}},
        design={**size, "below": 0.05, "rates": [[0.4, 0.7]]},
    )["design"]
    assert down["critical_successes"] == [
        None if c is None else 20 - c for c in up["critical_successes"][::-1]
    ]
    for name in ("false_positive_rate", "assurance", "predictive_probability", "success_probability"):
        assert down[name] == approx(up[name])
    wins = [[c is not None and 6 + x >= c for c in up["critical_successes"][2:12]] for x in range(12)]
    ahead = stats.betabinom.pmf(range(12), 11, 7, 4) @ wins @ stats.betabinom.pmf(range(10), 9, 5, 10)
    assert up["predictive_probability"] == approx(ahead)


@pytest.mark.parametrize(("margin", "within"), [(0, None), (-0.1, None), (0.15, None), (0, [0.1, 0.3])])
def test_the_false_positive_rate_is_the_top_of_its_curve(rate, margin, within):
    keys = {
        "above": margin,
        "probability": 0.975,
        "trials": 40,
        "control_trials": 20,
        "control_range": within,
    }
    design = rate(control=BORROWED, design=keys)["design"]
    rates = np.linspace(*(within or (max(-margin, 0), min(1 - margin, 1))), 801)
    needed = np.array([41 if c is None else c for c in design["critical_successes"]])[:, None]
    own = np.clip(rates + margin, 0, 1)
    curve = (stats.binom.pmf(np.arange(21)[:, None], 20, rates) * stats.binom.sf(needed - 1, 40, own)).sum(0)
    assert curve.max() - 1e-9 <= design["false_positive_rate"] == approx(curve.max(), rel=1e-4)
    assert design["worst_control_rate"] == approx(rates[curve.argmax()], abs=2e-3)
    assert within or design["false_positive_curve"]["rate"] == approx(curve[::8])


@pytest.mark.parametrize(("ratio", "control"), [(1, UNIFORM), (2, BORROWED), (0.5, UNIFORM), (1.5, BORROWED)])
def test_the_size_at_a_ratio_is_the_first_with_the_power(rate, ratio, control):
    power = {"rate": [0.65, 0.25], "at_least": 0.8, "ratio": ratio}
    found = rate(control=control, design={**RULE, "power": power})["design"]
    prior = Mixture.weighted([(1, 1, 1)] if control is UNIFORM else [(0.8, 13, 37), (0.2, 1, 1)])
    rule = DifferenceRule(Mixture.beta(1, 1), prior, 0, True)
    for step in range(1, 50):
        n, m = int(np.ceil(step * max(ratio, 1))), int(np.ceil(step * max(1 / ratio, 1)))
        if (reached := chance(rule.needed(Counts(n, m), 0.95), n, 0.65, 0.25)) >= 0.8:
            break
    assert (found["trials"], found["control_trials"], found["power"]) == (n, m, approx(reached))


def test_the_probability_for_a_limit_is_the_lowest_that_keeps_it(rate):
    keys = {"above": 0, "trials": 40, "control_trials": 20}
    found = rate(control=BORROWED, design={**keys, "false_positive_limit": 0.05})["design"]
    lower = rate(control=BORROWED, design={**keys, "probability": found["probability"] - 1e-4})["design"]
    assert found["false_positive_rate"] <= 0.05 < lower["false_positive_rate"]


@pytest.mark.parametrize(("successes", "decision"), [(19, "success"), (14, "failure")])
def test_the_verdict_is_that_of_the_comparison(rate, successes, decision):
    result = rate(
        data={"successes": successes, "trials": 30},
        control={**UNIFORM, "data": {"successes": 10, "trials": 30}},
        design={**RULE, "trials": 30, "control_trials": 30},
    )
    assert result["design.decision"] == decision
    assert result["design.posterior_probability"] == approx(
        float(higher(1 + successes, 31 - successes, 11, 21))
    )
