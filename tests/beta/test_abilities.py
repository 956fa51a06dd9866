"""What conjugate-beta offers to a sensitivity analysis."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats

COIN = {"data": {"successes": 9, "trials": 12}, "test": {"value": "1/2"}, "claim": "test.prob_above > 0.95"}
GRID = (np.arange(20_000) + 0.5) / 20_000


def test_the_standard_checks_say_what_would_overturn_the_coin(sensitivity):
    finding = " ".join(sensitivity(COIN).findings)
    assert finding == "1 fewer success would have changed the verdict."


def test_the_standard_checks_reach_tables_groups_and_borrowing(sensitivity, table):
    data = {"file": table("lot,s,n\nA,5,6\nB,4,6\n"), "successes": "s", "trials": "n", "by": "lot"}
    assert "1 fewer success" in " ".join(sensitivity({**COIN, "data": data}).findings)
    by_group = sensitivity({**COIN, "data": data, "claim": "groups.A.posterior.mean > 0.7"})
    assert "1 fewer success for “A”" in " ".join(by_group.findings)
    # The posterior mean is (10 + 0w) / (14 + 20w), which is 0.5 at w = 0.3.
    history = {"successes": 0, "trials": 20, "weight": 0.1}
    borrowing = sensitivity({**COIN, "history": history, "claim": "posterior.mean > 0.5"})
    assert "earlier trials were above 30%" in " ".join(borrowing.findings)


@pytest.mark.parametrize("robust", [0, 0.3])
def test_power_scaling_is_a_covariance_with_the_log_density(sensitivity, robust):
    prior = (1 - robust) * stats.beta.pdf(GRID, 4, 9) + robust
    likelihood = stats.binom.pmf(9, 12, GRID)
    weights = prior * likelihood / (prior @ likelihood)
    functions = {
        "posterior.mean": GRID,
        "test.prob_above": GRID > 0.5,
        "predictive.prob_at_least": stats.binom.sf(6, 10, GRID),
        "difference.prob_positive": stats.beta.cdf(GRID, 3, 4),
    }
    target = {
        **COIN,
        "prior": {"alpha": 4, "beta": 9},
        "robust": robust,
        "predict": {"trials": 10, "at_least": 7},
        "control": {"prior": "uniform", "data": {"successes": 2, "trials": 5}},
    }
    found = sensitivity(target, track=[*functions, "test.log10_bf10"], power_scaling=True)["power_scaling"]
    for path, function in functions.items():
        centred = weights * (function - weights @ function)
        assert found["prior"][path] == approx(centred @ np.log(prior), abs=1e-4)
        if not path.startswith("difference"):
            assert found["likelihood"][path] == approx(centred @ np.log(likelihood), abs=1e-4)
    assert found["prior"]["test.log10_bf10"] == approx(
        (weights - prior / prior.sum()) @ np.log10(prior), abs=1e-3
    )


def test_a_flat_prior_cannot_be_scaled(sensitivity):
    found = sensitivity(COIN, track=["posterior.mean"], power_scaling=True)["power_scaling"]
    assert found["prior"]["posterior.mean"] is None
    assert found["likelihood"]["posterior.mean"] == approx(9 / 14 - 120 / 196, abs=1e-5)


def test_contamination_bounds_are_reached_by_point_masses(sensitivity):
    rates = np.linspace(0, 1, 401)
    likelihood = stats.binom.pmf(9, 12, rates)
    events = {"test.prob_above": lambda x: x > 0.5, "rope.probability": lambda x: (x >= 0.4) & (x <= 0.6)}
    found = sensitivity({**COIN, "rope": [0.4, 0.6]}, track=list(events), contamination=0.1)
    for path, inside in events.items():
        mass = 0.9 * np.mean(stats.binom.pmf(9, 12, GRID) * inside(GRID))
        chances = [
            (mass + 0.1 * likelihood * inside(rates + side)) / (0.9 / 13 + 0.1 * likelihood)
            for side in (-1e-9, 1e-9)
        ]
        assert found["contamination"]["bounds"][path] == approx([np.min(chances), np.max(chances)], rel=1e-5)


def test_contamination_of_two_arms(sensitivity):
    target = {
        "data": {"successes": 1, "trials": 1},
        "control": {"prior": "uniform", "data": {"successes": 0, "trials": 1}},
    }
    found = sensitivity(target, track=["difference.prob_positive"], contamination=0.5)
    # The marginal is 1/4 and the probability 5/6. The likelihood θ(1 − θc) peaks at 1, and at 1/4 outside.
    assert found["contamination"]["bounds"]["difference.prob_positive"] == approx([5 / 12, 29 / 30])


def test_the_standard_checks_vary_the_control_that_borrows(sensitivity):
    control = {
        "name": "placebo",
        "prior": {"alpha": 11, "beta": 32},
        "robust": 0.2,
        "data": {"successes": 1, "trials": 6},
    }
    target = {
        "data": {"successes": 14, "trials": 24},
        "control": control,
        "claim": "difference.prob_positive > 0.975",
    }
    found = sensitivity(target)
    assert {"Weaker prior for the control", "Uniform prior for the control"} <= set(found["scenarios"])
    assert found["searches.control_robust.at"]
    assert "placebo" in " ".join(found.findings)
