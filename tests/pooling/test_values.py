import os

import numpy as np
import pytest
import yaml
from pytest import approx
from scipy import special, stats

import bayesreport

STUDIES = "trials", [23, 12, 19, 9, 39, 6, 9, 10], [107, 44, 51, 39, 139, 20, 78, 35]
SCHOOLS = "estimates", [28, 8, -3, 7, -1, 1, 18, 12], [15, 10, 16, 11, 9, 11, 10, 18], (0, 20, 10)
NATURAL = {"trials": special.expit, "events": np.exp, "estimates": float}
SLOW = pytest.mark.slow


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "first", "second", "prior", "x"),
    [
        ("events", [0, 0], [3, 50], (0, 2, 1), -3),
        pytest.param("trials", [1, 9], [10, 10], (0, 2, 1), 0.6, marks=SLOW),
        pytest.param("trials", [0, 0, 0], [10, 100, 1e6], (0, 10, 2), -15, marks=SLOW),
        pytest.param("trials", [3e5, 300100, 1], [1e6, 1e6, 5], (0, 2, 1), -0.8465, marks=SLOW),
        pytest.param("estimates", [28, -3, 7], [15, 16, 0.1], (0, 20, 1e-3), 7.05, marks=SLOW),
    ],
)
def test_probabilities_are_those_of_a_dense_grid(pooled, grid, kind, first, second, prior, x):
    values = pooled(kind, first, second, prior, test={"value": float(NATURAL[kind](x))}).values
    below, spreads, totals = grid(kind, first, second, prior, x)
    parts = [values["typical"], values["average"], values["new_group"], *values["groups"].values()]
    assert [part["prob_below"] for part in parts] == approx(below, abs=3e-5)
    at = np.searchsorted(totals, 0.5)
    level = abs(2 * totals[at] - 1)
    assert pooled(kind, first, second, prior, level=min(level, 0.999)).values["spread"]["eti"][1] == approx(
        spreads[at], rel=1e-3
    )


def test_normal_moments_against_the_closed_form_given_the_spread(pooled):
    estimate, se = np.array(SCHOOLS[1]), np.array(SCHOOLS[2])
    tau = (np.arange(4000)[:, None] + 0.5) / 50
    weights = 1 / (se**2 + tau**2)
    variance = 1 / (weights.sum(axis=1) + 1 / 400)
    mean = weights @ estimate * variance
    log = (np.log(weights) - weights * estimate**2).sum(axis=1) + mean**2 / variance + np.log(variance)
    posterior = special.softmax(log / 2 - tau[:, 0] ** 2 / 200)
    values = pooled(*SCHOOLS).values
    new_sd = (posterior @ (variance + tau[:, 0] ** 2 + mean**2) - (posterior @ mean) ** 2) ** 0.5
    assert values["as_prior"] == {
        "mean": approx(posterior @ mean, abs=1e-4),
        "covariance": {"sd": approx(new_sd, rel=1e-4)},
    }
    shrunk = mean + (estimate[0] - mean) * tau[:, 0] ** 2 * weights[:, 0]
    assert values["groups"]["G1"]["mean"] == approx(posterior @ shrunk, abs=1e-3)


def test_successes_and_failures_are_mirror_images_in_any_order(pooled):
    random = np.random.default_rng(3)
    for count in (2, 6, 30):
        trials = np.ceil(10 ** random.uniform(0, 5, count)).astype(int)
        successes = random.binomial(trials, special.expit(random.normal(-2, 1, count)))
        one = pooled("trials", successes, trials).values
        other = pooled("trials", (trials - successes)[::-1], trials[::-1]).values
        for own, mirrored in (
            (one["average"], other["average"]),
            (one["groups"]["G1"], other["groups"][f"G{count}"]),
        ):
            assert own["eti"] == approx(1 - np.array(mirrored["eti"][::-1]), abs=2e-5)
        assert one["average"]["mean"] == approx(one["new_group"]["mean"], abs=1e-5)


def test_reweighing_many_groups_is_fitting_them(pooled):
    """With over 20 distinct groups, one fit serves every scale and every group left out."""
    successes, trials = list(range(4, 25)), [60] * 21
    reweighed = pooled("trials", successes, trials, (0, 2, 0.6), leave_out="G21").values
    fitted = pooled("trials", successes[:-1], trials[:-1], (0, 2, 0.6)).values
    assert reweighed["new_group"]["eti"] == approx(fitted["new_group"]["eti"], abs=1e-5)
    assert reweighed["groups"]["G21"]["eti"] == reweighed["new_group"]["eti"]


def test_no_events_over_almost_no_exposure_leave_the_prior_up_to_a_wall(pooled):
    values = pooled("events", [0, 0], [9e-9, 7.6e-7], (0, 100, 0.1), test={"value": 1}).values
    wall = -np.log(7.69e-7) - np.euler_gamma
    assert values["typical"]["prob_below"] == approx(0.5 / special.ndtr(wall / 100), abs=1e-3)


def test_the_average_where_it_moves_fast_with_the_spread(pooled):
    """With the centre as good as known, the average is exp(τ²/2)."""
    values = pooled("events", [1, 5, 30], [3, 3, 3], (0, 0.03, 0.5)).values
    assert values["average"]["median"] == approx(np.exp(values["spread"]["median"] ** 2 / 2), rel=5e-3)
    assert pooled("events", [1, 5, 30], [3, 3, 3], (0, 1e-6, 0.5)).values["average"] is None


def test_a_moment_that_is_infinite_is_not_given(pooled):
    counts = "events", [10, 12, 8, 15, 9], [1] * 5
    assert pooled(*counts, (0, 5, 2)).values["new_group"]["mean"] is None
    assert pooled(*counts, (0, 5, 0.3)).values["new_group"]["sd"] > 0


def test_the_beta_mixture_is_as_close_as_it_says(pooled):
    values = pooled(*STUDIES).values
    assert [values["new_group"]["mean"], *values["new_group"]["eti"]] == approx(
        [0.2583, 0.1108, 0.4714], abs=1e-4
    )
    weights, alpha, beta = np.array([list(part.values()) for part in values["as_prior"]["mixture"]]).T
    gaps = []
    for rate in np.linspace(0.05, 0.6, 12):
        exact = pooled(*STUDIES, test={"value": rate}).values["new_group"]["prob_below"]
        gaps.append(abs(weights @ stats.beta.cdf(rate, alpha, beta) - exact))
    assert values["prior_fit"]["error"] / 2 < max(gaps) < values["prior_fit"]["error"] + 1e-4 < 0.004


def test_each_prior_is_taken_by_its_plugin(pooled):
    def later(plugin, **keys):
        return [{"id": "b", "plugin": plugin, "prior": "{{ a.as_prior }}", **keys}]

    both = pooled(*STUDIES, others=later("conjugate-beta"))
    assert both["b"].values["prior"]["ess"] == approx(both["a"].values["prior_fit"]["worth"])
    both = pooled("events", [10, 12, 8, 15, 9], [1] * 5, (0, 5, 0.3), later("conjugate-gamma"))
    assert both["b"].values["posterior"]["eti"] == approx(both["a"].values["new_group"]["eti"], rel=0.06)
    data = {"columns": ["x"], "rows": [[1]]}
    both = pooled(*SCHOOLS, later("normal-missing-data", data=data, covariance=[[1e8]]))
    assert both["b"].values["posterior"]["mean"]["x"] == approx(
        both["a"].values["new_group"]["mean"], rel=1e-4
    )


def test_every_form_of_table_gives_the_typed_result(pooled, desk):
    typed = pooled("trials", [2, 1, 0], [3, 3, 2]).values["typical"]
    counts = desk.write("c.csv", "lot,ok,n,bad\nA,1,1,0\nB,1,3,2\nA,1,2,1\nC,0,2,2\n")
    rows = desk.write("r.csv", "lot,result\nA,pass\nA,pass\nA,fail\nB,pass\nB,fail\nB,fail\nC,fail\nC,fail\n")
    for data in (
        {"file": str(counts), "by": "lot", "successes": "ok", "trials": "n"},
        {"file": str(counts), "by": "lot", "successes": "ok", "failures": "bad"},
        {"file": str(rows), "by": "lot", "column": "result", "success": "pass"},
    ):
        found = pooled("trials", [], [], data=data)
        assert found.values["typical"] == typed and "a new lot" in " ".join(found.findings)


def test_the_lines_that_conjugate_beta_gives_for_uneven_rows_can_be_typed(pooled, desk):
    desk.write("lots.csv", "lot,ok,bad\nA,100,0\nB,99,1\nC,89,11\nD,100,0\nE,97,3\n")
    keys = "data: {file: lots.csv, by: lot, successes: ok, failures: bad}"
    added = desk.run(f"title: T\nanalyses:\n- {{id: b, plugin: conjugate-beta, prior: uniform, {keys}}}")
    (lines,) = (str(block).strip("`") for block in added.analyses["b"].blocks if str(block).startswith("```"))
    typed = {
        name: {"successes": 100 - bad, "failures": bad}
        for name, bad in zip("ABCDE", [0, 1, 11, 0, 3], strict=True)
    }
    found = pooled("trials", [], [], **yaml.safe_load(lines)).values
    assert found == pooled("trials", [], [], data={"groups": typed}).values
    assert found["data"] == {"groups": 5, "successes": 485, "trials": 500}


@pytest.mark.slow
def test_the_spread_that_would_change_a_later_trial(pooled):
    trial = {
        "id": "trial",
        "plugin": "conjugate-beta",
        "prior": "uniform",
        "data": {"successes": 14, "trials": 24},
        "control": {"prior": "{{ a.as_prior }}"},
        "claim": "difference.prob_positive > 0.975",
    }
    found = pooled(
        *STUDIES,
        others=[
            trial | {"claim": "difference.prob_positive > 0.985"},
            {"id": "s", "plugin": "sensitivity", "target": "trial"},
        ],
    )
    (scale,) = found["s"].values["searches"]["a.spread"]["at"]
    at_tipping = pooled(*STUDIES, (0, 2, scale), [trial])["trial"].values
    assert at_tipping["difference"]["prob_positive"] == approx(0.985, abs=5e-4)


@pytest.mark.slow
def test_the_contract():
    bayesreport.check_plugin("hierarchical-pooling")


def test_rates_need_no_scipy(desk):
    """Importing it would take longer than the analysis does."""
    groups = "{A: {successes: 1, trials: 9}, B: {successes: 2, trials: 9}, C: {successes: 3, trials: 9}}"
    spec = "title: T\nanalyses:\n- {id: a, plugin: hierarchical-pooling, prior: weak, data: {groups: ?}}"
    spec = spec.replace("?", groups)
    done = desk.command(
        "build",
        desk.write("s.yaml", spec),
        "--format",
        "json",
        env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"},
    )
    assert done.returncode == 0 and "numpy" in done.stderr
    assert "scipy.special" not in done.stderr and "matplotlib" not in done.stderr


def test_a_pooled_share_is_a_percentage_in_claims_and_sensitivity(pooled):
    study = {"id": "s", "plugin": "sensitivity", "target": "a"}
    data = "trials", [50, 55, 48, 60, 52], [200] * 5
    assert "is 26.5%; the rule needs more than 25%" in " ".join(
        pooled(*data, claim="typical.median > 0.25").findings
    )
    assert "%" in " ".join(pooled(*data, others=[study])["s"].findings)


def test_the_search_of_the_spread_scans_few_points(pooled):
    study = {"id": "s", "plugin": "sensitivity", "target": "a"}
    found = pooled(*STUDIES, others=[study], claim="new_group.eti.1 < 0.48")["s"].values["searches"]["spread"]
    assert found["points"] <= 18
    assert pooled(*STUDIES, (0, 2, *found["at"])).values["new_group"]["eti"][1] == approx(0.48, abs=1e-5)
