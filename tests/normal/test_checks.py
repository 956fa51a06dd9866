"""Each check fires on its own fault, and withholds a verdict only where the fault could change it."""

import numpy as np
import pytest
from scipy import stats
from scipy.signal import lfilter

from bayesreport import look_up
from bayesreport_normal_missing_data.maths.residuals import all_fits, find_outliers

NEAR_96 = [96.4, 95.3, 96.5, 95.9, 96.3, 96.9, 95.8, 96.1]


def column(values):
    return np.array(values, dtype=float)[:, None]


@pytest.mark.parametrize("typos", [[961], [961, 958], [9.6]])
def test_typo_among_eight_values(judge, typos):
    rows = column([*NEAR_96[len(typos) :], *typos])
    verdict, failed, said = judge(
        rows, claim="posterior.mean.x0 > 98" if typos[0] > 98 else "posterior.mean.x0 > 95"
    )
    assert (verdict, failed) == ("undecided", ["outliers"])
    assert "mean of x0 is 96." in said


def test_typo_that_cannot_change_the_verdict_still_leaves_page_one(judge):
    rows = column([*NEAR_96[1:], 961])
    for keys in ({"claim": "posterior.mean.x0 > 50"}, {}):
        verdict, _, said = judge(rows, **keys)
        assert verdict == ("holds" if keys else None)
        assert "96.1" in said
        assert "204" not in said


def test_row_that_is_odd_only_as_a_whole(judge, sample):
    rows = sample(40, 2, correlation=0.98)
    rows[7] = 1.5, -1.5
    _, failed, said = judge(rows)
    assert failed == ["outliers"]
    assert "does not fit the rest of its row" in said


def test_outlier_test_keeps_its_level(random):
    codes, tables = np.zeros(8, int), random.normal(size=(1500, 8, 1))
    rate = np.mean([bool(find_outliers(one, codes, all_fits(one, codes), [], 0.1)) for one in tables])
    assert 0.06 < rate < 0.11


def test_skew_withholds_only_a_close_verdict(judge, random):
    rows = np.exp(random.normal(size=(60, 1)))
    top = stats.t(59, rows.mean(), stats.sem(rows[:, 0])).ppf(0.975)
    assert judge(rows, claim=f"posterior.eti.x0.1 < {top * 1.005}")[:2] == ("undecided", ["shape"])
    assert judge(rows, claim=f"posterior.eti.x0.1 < {top * 2}")[0] == "holds"
    assert judge(rows, log="x0")[1] == []


@pytest.mark.parametrize("kind", ["step", "serial", "repeats"])
def test_rows_that_depend_on_their_order(judge, random, kind):
    noise = random.normal(size=120)
    series = {
        "step": noise + 1.2 * (np.arange(120) > 70),
        "serial": lfilter([1], [1, -0.7], noise),
        "repeats": noise / 5 + np.repeat(noise[:30], 4),
    }[kind]
    close = f"posterior.eti.x0.0 > {series.mean() - 2.5 * stats.sem(series)}"
    assert judge(column(series), claim=close)[:2] == ("undecided", ["homogeneity"])
    assert judge(column(series), claim="posterior.eti.x0.0 > -5")[0] == "holds"
    assert judge(column(random.permutation(series)), claim=close)[0] == "holds"


def test_sorted_rows_are_no_drift(judge, sample):
    rows = sample(80, 2, correlation=0.8)
    for by in (0, 1):
        assert judge(rows[rows[:, by].argsort()])[1] == []
    rows[rows[:, 0] + sample(80, 1)[:, 0] > 0.5, 1] = np.nan
    assert judge(rows[np.isnan(rows[:, 1]).argsort(kind="stable")])[1] == []


def test_centres_that_differ_do_not_touch_a_randomised_difference(judge, random, tmp_path):
    arms, values = random.integers(2, size=120), random.normal(size=120) + np.repeat([0, 2, -1, 1], 30)
    (file := tmp_path / "trial.csv").write_text(
        "arm,y\n" + "".join(f"g{a},{y}\n" for a, y in zip(arms, values, strict=True))
    )
    data = {"file": str(file), "columns": ["y"], "by": "arm"}
    assert judge(data=data, compare={"baseline": "g0"})[1] == []
    assert judge(data=data)[1] == ["homogeneity"]


def test_two_valued_column(judge, sample):
    rows = sample(30, 2)
    rows[:, 0] = 1 + (rows[:, 0] > 1)
    assert judge(rows, claim="posterior.eti.x0.0 > 0.9")[:2] == ("undecided", ["two_values"])
    assert judge(rows, claim="posterior.eti.x1.0 > -1")[0] == "holds"
    assert "x0, 1." not in judge(rows)[2]
    assert judge(rows, regression={"outcome": "x1", "predictors": "x0"})[1] == []


def test_gaps_beyond_the_range_of_the_complete_rows(judge, sample):
    rows = sample(200, 2)
    anywhere = rows.copy()
    rows[rows[:, 0] < 0, 1] = anywhere[6:, 1] = np.nan
    assert judge(rows, claim="posterior.eti.x1.0 > -2")[:2] == ("undecided", ["extrapolation"])
    assert judge(rows, claim="posterior.eti.x0.0 > -2")[0] == "holds"
    far = sample(400, 2)
    far[::20] += 6, np.nan
    assert "extrapolation" in judge(far)[1]
    assert judge(anywhere, claim="posterior.eti.x1.0 > -9")[:2] == ("holds", [])


def test_curve_withholds_only_a_claim_that_fails_on_one_half(judge, random):
    x = random.uniform(0, 10, 80)
    rows = np.column_stack([x, x**2 + random.normal(size=80)])
    line = {"outcome": "x1", "predictors": "x0"}
    for limit, verdict in ((8, "undecided"), (0, "holds")):
        found = judge(rows, regression=line, claim=f"regression.coefficients.x0.eti.0 > {limit}")
        assert found[0] == verdict
        assert "linearity" in found[1]


def test_scatter_that_grows_away_from_the_centre_widens_a_slope(judge):
    x = np.repeat(np.linspace(-1, 1, 40), 2)
    noise = np.tile([1, -1, -1, 1], 20) * (0.1 + np.abs(x))
    usual = stats.t.ppf(0.975, 78) * stats.linregress(x, noise).stderr
    keys = {
        "regression": {"outcome": "x1", "predictors": "x0"},
        "claim": "regression.coefficients.x0.eti.0 > 0",
    }
    assert judge(np.column_stack([x, noise + 1.1 * usual * x]), **keys)[:2] == ("undecided", ["even_spread"])
    assert judge(np.column_stack([x, noise + 2 * usual * x]), **keys)[0] == "holds"


def test_two_faults_that_cover_for_each_other(judge, random):
    """Either the narrow stated spread or the high prior is enough to lift the lower limit over 49."""
    rows = column(50 + 4 * stats.zscore(random.normal(size=12), ddof=1))
    keys = {"covariance": {"sd": 1}, "prior": {"mean": 54, "covariance": {"sd": 0.7}}}
    assert judge(rows, claim="posterior.eti.x0.0 > 49", **keys)[0] == "undecided"
    verdict, _, said = judge(rows, claim="posterior.eti.x0.0 > 40", **keys)
    assert verdict == "holds"
    assert f"is {stats.t.ppf(0.025, 11, 50, 4 / 12**0.5):.1f};" in said


@pytest.mark.parametrize("count", [12, 45])
def test_many_gaps_typed_as_a_number(judge, random, count):
    rows = column(random.permutation([*random.normal(50, 5, 40), *[-999] * count]))
    verdict, _, said = judge(rows, claim="posterior.eti.x0.1 < 45")
    assert verdict == "undecided"
    assert f"Leaving out {count} rows" in said


def test_one_odd_batch_is_not_just_left_out(judge, random):
    rows = column(np.repeat([48, 48, 52], 8) + random.normal(0, 0.2, 24))
    verdict, failed, _ = judge(rows, claim="posterior.eti.x0.1 < 50.5")
    assert verdict == "undecided"
    assert "homogeneity" in failed


def test_two_neighbouring_readings_are_not_a_rate(judge):
    rows = column([7, 7.1, 7, 7, 7.1, 7.1, 7, 7.1, 7, 7])
    assert judge(rows, claim="posterior.eti.x0.0 > 6")[:2] == ("holds", [])


@pytest.mark.parametrize("path", ["recovery.extra_each.x1", "allocation.sd.x1", "allocation.cost"])
def test_plan_from_a_small_pilot_needs_a_margin(analyse, judge, sample, path):
    rows = sample(14, 2, correlation=0.95)
    keys = {
        "recovery": {"target": "x1", "planned": 100, "complete": 80},
        "allocation": {"target": "x1", "cost": {"complete": 20, "auxiliary": 1}}
        | ({"sd": 0.1} if "cost" in path else {"budget": 1000}),
    }
    value = look_up(analyse(rows, **keys), path)
    assert judge(rows, claim=f"{path} < {1.05 * value}", **keys)[0] == "undecided"
    assert judge(rows, claim=f"{path} < {20 * value}", **keys)[0] == "holds"


@pytest.mark.parametrize(
    "stated", [{"sd": 0.4}, {"sd": 1, "correlation": -0.6}, {"sd": 1, "correlation": 0.99}]
)
def test_stated_covariance_is_tested_whole(judge, sample, stated):
    rows = sample(80, 2)
    rows[40:, 1] = np.nan
    assert judge(rows, covariance=stated, claim="posterior.eti.x1.0 > -3")[:2] == (
        "holds",
        ["stated_covariance"],
    )
    assert judge(rows, covariance={"sd": 1, "correlation": 0.6})[1] == []


def test_gaps_that_follow_a_predictor_do_not_discredit_a_true_covariance(judge, sample, random):
    rows = sample(2000, 2, correlation=0.9)
    rows[np.abs(rows[:, 0]) > random.exponential(1, 2000), 1] = np.nan
    assert judge(rows, covariance={"sd": 1, "correlation": 0.9})[1] == []


def test_stated_sd_that_is_too_small_withholds_a_close_verdict(judge, sample, random):
    rows = sample(20, 1) * 6
    random.shuffle(rows)  # As drawn, they happen to drift.
    verdict, _, said = judge(rows - rows.mean(), covariance={"sd": 1}, claim="posterior.eti.x0.0 > -1")
    assert verdict == "undecided"
    assert f"is −{stats.t(19).ppf(0.975) * stats.sem(rows[:, 0]):.1f}" in said


def test_groups_with_unlike_spreads_are_judged_as_by_welch(judge, sample):
    groups = {"a": sample(60, 1), "b": sample(10, 1) * 4}
    low = stats.ttest_ind(groups["b"][:, 0], groups["a"][:, 0], equal_var=False).confidence_interval().low
    for margin, verdict in ((0.001, "undecided"), (-0.001, "holds")):
        keys = {"compare": {"baseline": "a"}, "claim": f"groups.b.difference.x0.eti.0 > {low + margin}"}
        assert judge(groups, **keys)[:2] == (verdict, ["shared_covariance"])


def test_best_of_many_alike_groups(judge, sample):
    groups = {f"g{index}": sample(10, 1) for index in range(20)}
    groups["g7"] += 0.75 - groups["g7"].mean()
    assert judge(groups, claim="groups.g7.eti.x0.0 > 0")[:2] == ("undecided", ["many_groups"])
    groups["g7"] += 4
    assert judge(groups, claim="groups.g7.eti.x0.0 > 2")[0] == "holds"


def test_priors_that_the_data_contradict(judge):
    rows, prior = column(NEAR_96), {"mean": 99, "covariance": {"sd": 0.1}}
    verdict, failed, _ = judge(rows, prior=prior, claim="posterior.eti.x0.0 > 97.5")
    assert (verdict, failed[0]) == ("undecided", "conflict")
    assert judge(rows, prior=prior, claim="posterior.eti.x0.0 > 90")[0] == "holds"
    tight = {"df": 200, "scale": 0.2}
    assert judge(rows, covariance_prior=tight, claim="posterior.eti.x0.0 > 96")[:2] == (
        "undecided",
        ["covariance_prior"],
    )


def test_claim_that_only_the_prior_bears(judge):
    keys = {
        "prior": {"mean": 1, "covariance": {"sd": 0.3}},
        "covariance": {"sd": 1},
        "claim": "posterior.eti.x0.0 > 0",
    }
    assert judge([[-0.2]], **keys)[:2] == ("undecided", ["support"])
    assert judge(variables=["x0"], **keys)[:2] == ("undecided", ["support"])
    assert judge([[0.4]], **keys)[0] == "holds"


def test_em_leaves_murrays_saddle(judge, analyse):
    rows = [
        [1, 1],
        [1, -1],
        [-1, 1],
        [-1, -1],
        *([x, None] for x in (2, -2, 2, -2)),
        *([None, y] for y in (2, -2, 2, -2)),
    ]
    assert np.abs(analyse(rows)["mle"]["covariance"]) == pytest.approx(
        np.array([[8, 4], [4, 8]]) / 3, abs=1e-6
    )
    plan = {"target": "x1", "planned": 100, "complete": 90}
    verdict, failed, _ = judge(rows, recovery=plan, claim="recovery.feasible == true")
    assert verdict == "undecided"
    assert "single_peak" in failed


def test_recovery_must_be_likely_enough(judge, sample):
    rows = sample(25, 2, correlation=0.7)
    lost = int(100 * np.corrcoef(rows.T)[0, 1] ** 2)

    def verdict(lost, claim="recovery.feasible == true"):
        return judge(rows, recovery={"target": "x1", "planned": 100, "complete": 100 - lost}, claim=claim)[0]

    assert [verdict(2), verdict(lost - 3), verdict(lost + 3)] == ["holds", "undecided", "fails"]


def test_more_draws_settle_a_close_call(judge, analyse, sample):
    rows = sample(30, 2)
    rows[10:, 1] = np.nan
    keys = {"draws": 200, "seed": 4}
    rough, fine = (analyse(rows, draws=draws, seed=4)["posterior"]["eti"]["x1"][0] for draws in (200, 12_800))
    assert judge(rows, claim=f"posterior.eti.x1.0 > {rough + (rough - fine) / 10}", **keys)[1] == []
    verdict, failed, said = judge(rows, claim=f"posterior.eti.x1.0 > {rough - (rough - fine) / 10}", **keys)
    assert (verdict, failed) == ("undecided", ["simulation_error"])
    assert "00 draws, the lower" in said


def test_rows_sorted_by_their_change_are_still_independent(judge, sample):
    rows = (sample(60, 2) + 10).round(1)
    rows = rows[(rows[:, 1] - rows[:, 0]).round(1).argsort(kind="stable")]
    keys = {"contrasts": {"gain": {"x1": 1, "x0": -1}}, "claim": "contrasts.gain.eti.0 > -0.6"}
    assert judge(rows, **keys)[:2] == ("holds", [])
