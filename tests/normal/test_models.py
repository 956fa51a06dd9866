"""The matching prior, groups, regression, logs and completed data, against least squares."""

import numpy as np
import polars as pl
import pytest
from numpy.linalg import inv
from scipy import stats

import bayesreport
from bayesreport_normal_missing_data import CHANGES
from bayesreport_normal_missing_data.maths import sampling

OLD_NESTED = [5.701300227227286, 11.780359517147394]
OLD_SCATTERED = [5.6597945185209255, 11.729245310708546]


def least_squares(outcome, *columns):
    """The t distribution of each coefficient, after the intercept's."""
    x = np.column_stack([np.ones(len(outcome)), *columns])
    x, outcome = x[~np.isnan(outcome)], outcome[~np.isnan(outcome)]
    coefficients, (squares,), *_ = np.linalg.lstsq(x, outcome)
    df = len(x) - x.shape[1]
    errors = np.sqrt(inv(x.T @ x).diagonal() * squares / df)
    return [stats.t(df, *each) for each in zip(coefficients, errors, strict=True)]


def factored_draws(rows, arm, random, count=200_000):
    """The adjusted difference in the last column, from one plain regression for each visit."""
    differences = np.zeros((count, 0))
    for visit in range(1, rows.shape[1]):
        seen = ~np.isnan(rows[:, visit])
        x, y = np.column_stack([np.ones(len(rows)), arm, rows[:, :visit]])[seen], rows[seen, visit]
        fitted, (squares,), *_ = np.linalg.lstsq(x, y)
        noise = random.multivariate_normal(0 * fitted, inv(x.T @ x), count)
        drawn = fitted + noise * np.sqrt(squares / random.chisquare(len(x) - x.shape[1], (count, 1)))
        differences = np.column_stack([differences, drawn[:, 1] + np.vecdot(drawn[:, 3:], differences)])
    return differences[:, -1]


@pytest.fixture
def trial(sample):
    rows, arm = sample(60, 3) + np.array([20, 10, 5]), np.arange(60) % 3 == 0
    rows[arm, 1:] -= 1
    rows[45:, 2] = rows[54:, 1] = np.nan
    return rows, arm, {"old": rows[~arm], "new": rows[arm]}


def test_unrelated_columns_leave_students_interval_alone(analyse, sample):
    rows = sample(8, 6, correlation=1e-9)
    values = analyse(rows, contrasts={"c": {"x4": 1, "x1": -1}})
    for index, column in enumerate(rows.T):
        assert values["posterior"]["eti"][f"x{index}"] == pytest.approx(
            least_squares(column)[0].interval(0.95)
        )
    assert values["contrasts"]["c"]["eti"] == pytest.approx(
        least_squares(rows[:, 4] - rows[:, 1])[0].interval(0.95)
    )


def test_order_of_columns_changes_no_moment(analyse, sample):
    rows = sample(30, 4)
    rows[12:, [0, 2]] = np.nan
    one, other = (list(analyse(given)["posterior"]["sd"].values()) for given in (rows, rows[:, ::-1]))
    assert one == pytest.approx(other[::-1])


def test_spec_of_the_first_release_is_restored_to_its_numbers(analyse):
    """The expected numbers are what release 0.1.0 computed, draws and all."""
    rows = (np.arange(1, 61).reshape(20, 3) ** 3 % 17).astype(float)
    rows[14:, 2] = np.nan
    restored = CHANGES[0].restore({"covariance": "unknown"})
    assert analyse(rows, **restored)["posterior"]["eti"]["x2"] == pytest.approx(OLD_NESTED, rel=1e-9)
    assert analyse(rows)["posterior"]["eti"]["x2"] != pytest.approx(OLD_NESTED, rel=1e-3)
    rows[:3, 0] = rows[5, 1] = np.nan
    assert analyse(rows, **restored)["posterior"]["eti"]["x2"] == pytest.approx(OLD_SCATTERED, rel=1e-9)
    for keys in ({"covariance": [[1]]}, {"covariance": "unknown", "covariance_prior": {"df": 3, "scale": 1}}):
        assert CHANGES[0].restore(keys) == {}


def test_adjusted_difference_is_that_of_least_squares(analyse, trial, random):
    rows, arm, groups = trial
    found = analyse(groups, compare={"baseline": "old", "adjust": "x0"})["groups"]
    exact = least_squares(rows[:, 1], arm, rows[:, 0])[1]
    first, last = (found["new"]["difference"][name] for name in ("x1", "x2"))
    assert [*first["eti"], first["prob_negative"]] == pytest.approx([*exact.interval(0.95), exact.cdf(0)])
    drawn = factored_draws(rows, arm, random)
    assert [last["mean"], last["sd"]] == pytest.approx([drawn.mean(), drawn.std()], abs=0.002)
    assert last["eti"] == pytest.approx(np.quantile(drawn, [0.025, 0.975]), abs=0.012)
    adjusted = [found[name]["adjusted"]["x2"]["mean"] for name in ("new", "old")]
    assert adjusted[0] - adjusted[1] == pytest.approx(last["mean"])


@pytest.mark.parametrize("reuse", [False, True])
def test_chains_agree_with_the_exact_posterior_of_groups(analyse, trial, monkeypatch, reuse):
    """A very wide prior on the means and one hole in a large group change nothing but the method."""
    monkeypatch.setattr(sampling, "_COSTLY_FILLING", 1 if reuse else 10**9)
    groups, keys = trial[2], {"compare": {"baseline": "old", "adjust": "x0"}}
    exact = analyse(groups, **keys)["groups"]["new"]["difference"]["x2"]
    wide = analyse(groups, prior={"mean": 0, "covariance": {"sd": 1e4}}, **keys)
    groups["old"] = np.vstack([groups["old"], [np.nan, np.nanmean(groups["old"][:, 1]), np.nan]])
    for values in (wide, analyse(groups, **keys)):
        assert values["diagnostics"]["method"] == "data augmentation"
        assert values["groups"]["new"]["difference"]["x2"]["eti"] == pytest.approx(exact["eti"], abs=0.03)


def test_group_of_one_borrows_the_spread(analyse, sample):
    rows = sample(13, 1)
    found = analyse({"many": rows[1:], "one": rows[:1]}, compare={"baseline": "many"})
    exact = least_squares(rows[:, 0], np.arange(13) == 0)[1]
    assert found["groups"]["one"]["difference"]["x0"]["eti"] == pytest.approx(exact.interval(0.95))
    assert found["posterior"]["mean"]["x0"] == pytest.approx(rows.mean())


def test_known_covariance_adjusts_by_its_own_slope(analyse):
    groups = {"a": [[0, 1], [2, 2]], "b": [[3, 5], [3, 6]]}
    keys = {"covariance": {"sd": 1, "correlation": 0.6}, "compare": {"baseline": "a", "adjust": "x0"}}
    found = analyse(groups, **keys)["groups"]["b"]["difference"]["x1"]
    assert [found["mean"], found["sd"]] == pytest.approx([4 - 0.6 * 2, 0.8])


def test_shift_and_jump_move_one_group_by_its_share_of_gaps(analyse, trial):
    groups, compare = trial[2], {"baseline": "old", "adjust": "x0"}

    def last(**keys):
        return analyse(groups, **({"compare": compare} | keys))["groups"]["new"]["difference"]["x2"]

    plain, share = last(), np.isnan(groups["new"][:, 2]).mean()
    assert last(shift={"x2": {"new": 2}})["mean"] == pytest.approx(plain["mean"] + 2 * share)
    jumped = last(compare=compare | {"dropouts": "jump-to-reference"})
    assert [jumped["mean"], jumped["sd"]] == pytest.approx(
        [plain["mean"] * (1 - share), plain["sd"]], abs=0.002
    )


def test_regression_with_gaps_in_its_outcome_is_least_squares(analyse, sample):
    rows = sample(20, 3) * [1, 100, 0.01] + 50
    rows[14:, 0] = np.nan
    found = analyse(rows, regression={"outcome": "x0", "predictors": ["x2", "x1"]})["regression"]
    ours = [found["intercept"], *found["coefficients"].values()]
    for own, exact in zip(ours, least_squares(rows[:, 0], rows[:, 2], rows[:, 1]), strict=True):
        assert [*own["eti"], own["sd"]] == pytest.approx([*exact.interval(0.95), exact.std()])


def test_regression_with_gaps_in_its_predictor_turns_the_factored_posterior_round(analyse, sample, random):
    rows, count = sample(40, 2), 400_000
    rows[rows[:, 1] > 0.5, 0] = np.nan
    found = analyse(rows, regression={"outcome": "x1", "predictors": "x0"}, draws=20_000)["regression"]
    x, y = rows[~np.isnan(rows[:, 0])].T
    (slope, _), (squares,), *_ = np.polyfit(y, x, 1, full=True)
    residual, spread = (
        squares / random.chisquare(len(x) - 2, count),
        40 * rows[:, 1].var() / random.chisquare(37, count),
    )
    slopes = random.normal(slope, np.sqrt(residual / len(y) / y.var()))
    turned = slopes * spread / (residual + slopes**2 * spread)
    assert found["coefficients"]["x0"]["eti"] == pytest.approx(np.quantile(turned, [0.025, 0.975]), abs=0.012)


def test_one_gap_among_predictors_hardly_moves_least_squares(analyse, sample):
    """The extra row has only the outcome, at its average, so the outcome comes first in the order."""
    rows, names = sample(16, 6), [f"x{index}" for index in range(5)]
    extended = np.vstack([rows, [*[np.nan] * 5, rows[:, 5].mean()]])
    found = analyse(extended, regression={"outcome": "x5", "predictors": names}, draws=20_000)["regression"]
    for name, exact in zip(names, least_squares(rows[:, 5], *rows.T[:5])[1:], strict=True):
        assert np.ptp(found["coefficients"][name]["eti"]) == pytest.approx(
            np.ptp(exact.interval(0.95)), rel=0.08
        )
    with pytest.raises(bayesreport.InputError, match="need 11 complete rows, not 9"):
        analyse(extended[7:], regression={"outcome": "x5", "predictors": names})


def test_logs_give_geometric_means_and_ratios(analyse, sample):
    logs = sample(20, 1)
    found = analyse({"a": np.exp(logs[:12]), "b": np.exp(logs[12:])}, log="x0", compare={"baseline": "a"})[
        "groups"
    ]
    start, step = least_squares(logs[:, 0], np.arange(20) >= 12)
    assert found["a"]["geometric_mean"]["x0"]["eti"] == pytest.approx(np.exp(start.interval(0.95)))
    assert found["b"]["ratio"]["x0"]["eti"] == pytest.approx(np.exp(step.interval(0.95)))


@pytest.mark.parametrize("dropouts", ["at-random", "jump-to-reference"])
def test_rubins_rules_on_the_completed_data_agree_with_the_posterior(spec, trial, tmp_path, dropouts):
    groups = {name: np.exp(rows) for name, rows in trial[2].items()}
    groups["new"][0, 1] = np.nan
    compare = {"baseline": "old", "adjust": "x0", "dropouts": dropouts}
    whole = spec(groups, compare=compare, log=["x0", "x1", "x2"], shift={"x2": {"old": 1}}, imputations=300)
    bayesreport.build(whole, tmp_path, formats=["json"])
    (file,) = tmp_path.glob("*.a.imputations.csv")
    given, *sets = pl.read_csv(file).partition_by(".imp")
    assert given.columns == [".imp", ".id", "group", "x0", "x1", "x2"]
    assert np.array_equal(given[:, 3:].to_numpy(), np.vstack(list(groups.values())), equal_nan=True)
    fits = []
    for one in sets:
        x0, _, x2 = np.log(one[:, 3:].to_numpy()).T
        x = np.column_stack([np.ones(60), one["group"] == "new", x0])
        coefficients, (squares,), *_ = np.linalg.lstsq(x, x2)
        fits.append([coefficients[1], inv(x.T @ x)[1, 1] * squares / 57])
    estimates, variances = np.transpose(fits)
    found = bayesreport.run(whole).analyses["a"].values["groups"]["new"]["difference"]["x2"]
    assert estimates.mean() == pytest.approx(found["mean"], abs=0.15 * found["sd"])
    assert np.sqrt(variances.mean() + estimates.var()) == pytest.approx(found["sd"], rel=0.15)


@pytest.mark.parametrize(
    ("last", "rows", "said"), [("9,9", 9, "in no group: 1 row"), ("9,", 8, "a further 1 row")]
)
def test_row_with_no_group_stays_in_the_total_if_it_can(judge, analyse, tmp_path, last, rows, said):
    file = tmp_path / "arms.csv"
    file.write_text("g,x,y\na,1,2\na,2,1\na,4,5\na,3,3\nb,3,2\nb,5,6\nb,4,4\nb,7,6\n," + last)
    data = {"file": str(file), "columns": ["x", "y"], "by": "g"}
    assert analyse(data=data)["rows"] == rows
    assert said in judge(data=data)[2]


def test_completed_visits_keep_their_ids_and_stay_out_of_the_report(spec, tmp_path):
    visits = [
        (f"p{id}", visit, id * visit % 7) for id in range(9) for visit in (1, 2) if (id, visit) != (4, 2)
    ]
    (file := tmp_path / "visits.csv").write_text(
        "who,visit,y\n" + "".join(f"{a},{b},{c}\n" for a, b, c in visits)
    )
    data = {"file": str(file), "wide": {"id": "who", "names": "visit", "values": "y"}, "columns": ["1", "2"]}
    bayesreport.build(spec(data=data, imputations=1), tmp_path, formats=["json"])
    completed = pl.read_csv(*tmp_path.glob("*.imputations.csv"))
    given, drawn = completed.filter(pl.col("who") == "p4")["2"]
    assert given is None
    assert str(drawn) not in next(tmp_path.glob("*.json")).read_text()
