"""What the plugin offers to a sensitivity analysis."""

import math
from types import SimpleNamespace

import numpy as np
import pytest
from scipy import stats

import bayesreport
from bayesreport.base.paths import find
from bayesreport_normal_missing_data import run
from bayesreport_normal_missing_data.keys import Keys
from bayesreport_normal_missing_data.maths import unknown
from bayesreport_normal_missing_data.maths.patterns import Patterns

GAPPY = [[1, 2], [3, None], [2, 5], [4, None]]
PAIR = {"sd": [1, 1], "correlation": 0.5}


@pytest.fixture
def studied(spec):
    def study(asked, rows=None, **keys):
        whole = spec(rows, **keys)
        whole["analyses"].append({"id": "s", "plugin": "sensitivity", "target": "a", **asked})
        return bayesreport.run(whole).analyses["s"]

    return study


def findings(analysis):
    return " ".join(map(str, analysis.findings))


def test_standard_checks_find_the_shift_that_overturns_a_claim(studied):
    # The mean of x1 is 4, and half of its values are missing.
    said = findings(studied({}, GAPPY, covariance=PAIR, claim="posterior.mean.x1 > 3.25"))
    assert "missing values of x1 were on average 1.5 lower than predicted" in said


def test_standard_checks_find_the_correlation_and_the_loss_that_end_recovery(studied):
    plan = {"target": "y", "planned": 100, "complete": 80}
    covariance = {"sd": [1, 2], "correlation": -0.8}
    keys = {"variables": ["x", "y"], "covariance": covariance, "recovery": plan}
    said = findings(found := studied({}, claim="recovery.feasible == true", **keys))
    assert "A correlation above −0.447 between x and y would change the verdict." in said
    assert found.values["searches"]["complete_rows"]["at"] == [37]


def test_reruns_share_patterns_and_draws(studied, sample, monkeypatch):
    calls = []
    for owner, name in ((unknown, "sample"), (Patterns, "of")):
        original = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *given, f=original, n=name: calls.append(n) or f(*given))
    grid = {"shift.x1": [-1, 0, 1], "level": [0.8, 0.9]}
    studied({"grid": grid, "track": ["posterior.eti.x1.0"]}, sample(30, 2, 0.2), draws=1000)
    assert sorted(calls) == ["of", "of", "sample"]  # The complete rows alone need no draws.


def test_power_scaling_matches_the_derivative_of_a_weighted_mean(studied):
    keys = {"covariance": [[2]], "prior": {"mean": 0, "covariance": [[0.25]]}}
    found = studied({"power_scaling": True, "track": ["posterior.mean.x0"]}, [[4], [6]], **keys).values
    # The mean is 5γ / (γ + 4) for a likelihood power γ.
    assert found["power_scaling"]["likelihood"]["posterior.mean.x0"] == pytest.approx(0.8, rel=1e-4)
    assert found["power_scaling"]["prior"]["posterior.mean.x0"] == pytest.approx(-0.8, rel=1e-4)


def test_flat_prior_has_no_power_scaling(studied):
    found = studied({"power_scaling": True, "track": ["posterior.mean.x1"]}, GAPPY, covariance=PAIR).values
    assert found["power_scaling"]["prior"]["posterior.mean.x1"] is None


def test_contamination_bounds_match_point_masses_on_a_grid(studied):
    rows, path = [[1, 1.5], [0.5, None], [None, 1.2]], "contrasts.gap.prob_positive"
    keys = {"covariance": PAIR, "prior": {"mean": 0, "covariance": {"sd": 1}}}
    found = studied(
        {"contamination": 0.1, "track": [path]}, rows, contrasts={"gap": {"x1": 1, "x0": -1}}, **keys
    )

    x, y = np.meshgrid(*[np.linspace(-5, 5, 501)] * 2)
    pair = stats.multivariate_normal([1, 1.5], [[1, 0.5], [0.5, 1]]).pdf(np.dstack([x, y]))
    likelihood = pair * stats.norm.pdf(x - 0.5) * stats.norm.pdf(y - 1.2)
    mass = 0.9 * likelihood * stats.norm.pdf(x) * stats.norm.pdf(y) * 0.02**2
    inside = (mass * np.heaviside(y - x, 0.5)).sum()
    peak_inside, peak_outside = 0.1 * likelihood[y >= x].max(), 0.1 * likelihood[y <= x].max()
    expected = [inside / (mass.sum() + peak_outside), (inside + peak_inside) / (mass.sum() + peak_inside)]
    assert found.values["contamination"]["bounds"][path] == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize(("nested", "seeds"), [(True, 40), (False, 12)])
def test_monte_carlo_errors_match_the_scatter_between_seeds(sample, nested, seeds):
    rows = sample(20, 2)
    rows[12:, 1] = np.nan
    rows[: 0 if nested else 3, 0] = np.nan
    keys = Keys.model_validate(
        {
            "data": {"columns": ["x", "y.1"], "rows": np.where(np.isnan(rows), None, rows).tolist()},
            "covariance": "unknown",
            "prior": "diffuse",
            "contrasts": {"c.d": {"y.1": 1, "x": -1}},
            "recovery": {"target": "y.1", "planned": 20, "complete": 15},
            "draws": 1000,
        }
    )
    context = SimpleNamespace(
        once=lambda key, compute, size=0: compute(), progress=lambda steps, label: steps
    )
    results = [run(keys.model_copy(update={"seed": seed}), context) for seed in range(seeds)]
    for path in (
        "posterior.mean.y.1",
        "posterior.eti.y.1.0",
        "posterior.median.y.1",
        "contrasts.c.d.prob_positive",
        "contrasts.c.d.eti.1",
        "recovery.prob_feasible",
    ):
        scatter = np.std([find(result.values, path) for result in results], ddof=1)
        stated = np.mean([result.monte_carlo_error(path) for result in results])
        assert scatter == pytest.approx(stated, rel=3 / math.sqrt(2 * seeds), abs=1e-12), path
    assert results[0].monte_carlo_error("recovery.a0") == 0


def test_standard_checks_of_two_arms_doubt_the_difference_and_the_dropouts(studied, sample):
    groups = {"old": sample(30, 2), "new": sample(30, 2) + np.array([0, 1])}
    groups["new"][20:, 1] = np.nan
    path, compare = "groups.new.difference.x1.mean", {"baseline": "old", "adjust": "x0"}
    found = studied({}, groups, compare=compare, claim=f"{path} > 0.4", draws=1000).values
    stated, tracked = (
        found["base"][path],
        {name: each["tracked"][path] for name, each in found["scenarios"].items()},
    )
    assert tracked["Jump to reference"] == pytest.approx(stated * 2 / 3, abs=0.005)
    assert 0 < tracked["Groups alike"] < stated
    assert found["searches"]["shift.x1.new"]["at"] == pytest.approx([3 * (0.4 - stated)], abs=0.02)
