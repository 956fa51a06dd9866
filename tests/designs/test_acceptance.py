"""Acceptance plans and false-positive limits, against the exact binomial test."""

from itertools import count

import numpy as np
import pytest
from pytest import approx
from scipy import stats


@pytest.mark.parametrize(("allowed", "classical"), [(0, 59), (1, 93), (2, 124)])
def test_the_usual_sizes_for_95_and_95(rate, allowed, classical):
    design = rate(design={"above": 0.95, "probability": 0.95, "acceptance": {"allowed": allowed}})["design"]
    assert (design["trials"], design["allowed"]) == (classical - 1, allowed)
    assert (design["classical"]["trials"], design["classical"]["allowed"]) == (classical, allowed)
    assert design["false_positive_rate"] == approx(stats.binom.cdf(allowed, classical - 1, 0.05))


@pytest.mark.parametrize("size", [{"acceptance": {"allowed": 0}}, {"power": {"rate": 1, "at_least": 0.8}}])
def test_page_one_says_why_58_is_not_59(rate, size):
    words = {"trial": "seal", "success": "pass", "failure": "leak"}
    page = " ".join(rate(words=words, design={"above": 0.95, "probability": 0.95, **size}).findings)
    assert "no leaks out of 58 seals" in page
    assert "takes 59 seals: it uses no prior, and the uniform prior counts as 1 pass more" in page


def first_plan(accepts, good, risk):
    for trials in count(1):
        allowed = accepts(np.arange(trials + 1), trials).sum() - 1
        if stats.binom.sf(allowed, trials, good) <= risk:
            return trials, allowed
    return None


def test_two_risk_points(rate):
    keys = {"below": 0.08, "acceptance": {"good": 0.01, "producer_risk": 0.05}}
    design = rate(prior="jeffreys", design={**keys, "probability": 0.9})["design"]
    ours = first_plan(lambda bad, n: stats.beta.cdf(0.08, bad + 0.5, n - bad + 0.5) >= 0.9, 0.01, 0.05)
    classical = first_plan(lambda bad, n: stats.binom.cdf(bad, n, 0.08) <= 0.1, 0.01, 0.05)
    assert (design["trials"], design["allowed"]) == ours
    assert (design["classical"]["trials"], design["classical"]["allowed"]) == classical
    assert design["producer_risk"] == approx(stats.binom.sf(ours[1], ours[0], 0.01))
    limited = rate(prior="jeffreys", design={**keys, "false_positive_limit": 0.1})["design"]
    assert (limited["trials"], limited["allowed"]) == classical


@pytest.mark.parametrize("trials", [5, 40, 1000, 10**8])
@pytest.mark.parametrize("history", [None, {"successes": 20, "trials": 60}])
def test_a_limit_gives_the_boundary_of_the_exact_test(rate, trials, history):
    design = rate(history=history, design={"above": 0.2, "trials": trials, "false_positive_limit": 0.025})[
        "design"
    ]
    critical = design["critical_successes"]
    assert stats.binom.sf(critical - 1, trials, 0.2) <= 0.025 < stats.binom.sf(critical - 2, trials, 0.2)
