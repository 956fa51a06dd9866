"""The posterior with a known covariance."""

import math

import mpmath
import numpy as np
import pytest
from numpy.linalg import inv

import bayesreport
from bayesreport_normal_missing_data.maths.known import Likelihood
from bayesreport_normal_missing_data.maths.linear import NormalPrior
from bayesreport_normal_missing_data.maths.patterns import Patterns

PAIR = {"sd": [1, 1], "correlation": 0.5}
GAPPY = [[1, 2], [3, None], [2, 5], [4, None]]


def row_by_row(rows, covariance, prior_mean=None, prior_covariance=None):
    """The posterior mean and covariance in 60 digits, with no grouping and no centring."""
    with mpmath.workdps(60):
        size = len(covariance)
        precision, score = mpmath.zeros(size), mpmath.zeros(size, 1)
        if prior_mean is not None:
            precision = mpmath.matrix(prior_covariance.tolist()) ** -1
            score = precision * mpmath.matrix(prior_mean.tolist())
        for row in rows[~np.isnan(rows).all(axis=1)]:
            pick = mpmath.matrix(np.eye(size)[~np.isnan(row)].tolist())
            weight = pick.T * (pick * mpmath.matrix(covariance.tolist()) * pick.T) ** -1 * pick
            precision, score = precision + weight, score + weight * mpmath.matrix(np.nan_to_num(row).tolist())
        spread = precision**-1
        return np.array((spread * score).tolist(), dtype=float)[:, 0], np.array(spread.tolist(), dtype=float)


@pytest.mark.parametrize("informed", [False, True])
def test_posterior_agrees_with_the_papers_block_formulas(random, covariance, informed):
    for _ in range(40):
        size = random.integers(2, 7)
        q, r = random.integers(1, size), random.integers(1, 9)
        a, sigma = r + random.integers(0, 9), covariance(size)
        prior = NormalPrior(random.normal(size=size), covariance(size))
        rows = random.normal(size=(a, size))
        rows[r:, q:] = np.nan
        k, v, inner = inv(sigma), inv(prior.covariance) * informed, inv(sigma[:q, :q])
        linear = k @ rows[:r].sum(axis=0) + v @ prior.mean
        first = linear[:q] + inner @ rows[r:, :q].sum(axis=0)
        joint = r * k + v
        w = inv(joint[:q, :q] + (a - r) * inner) @ joint[:q, q:]
        precision = joint[q:, q:] - joint[q:, :q] @ w

        ours = Likelihood.of(Patterns.of(rows), sigma).posterior(prior if informed else None)
        assert (ours.origin + ours.centre)[q:] == pytest.approx(inv(precision) @ (linear[q:] - first @ w))
        assert ours.covariance[q:, q:] == pytest.approx(inv(precision))


@pytest.mark.parametrize("informed", [False, True])
@pytest.mark.parametrize("size", [1, 2, 4, 9])
def test_any_gaps_at_any_offset_and_scale(analyse, sample, covariance, random, size, informed):
    units = 10.0 ** random.integers(-12, 12, size)
    offset = units * 10.0 ** random.integers(0, 10, size)
    rows, sigma = sample(14, size, 0.35) * units + offset, covariance(size) * np.outer(units, units)
    prior = (
        {"mean": offset + units, "covariance": covariance(size) * np.outer(units, units)} if informed else {}
    )
    mean, spread = row_by_row(rows, sigma, *prior.values())

    posterior = analyse(rows, covariance=sigma, prior=prior or "diffuse")["posterior"]
    sds = np.sqrt(spread.diagonal())
    assert (
        np.abs(list(posterior["mean"].values()) - mean) <= 1e-10 * sds + 4 * np.spacing(mean.__abs__())
    ).all()
    assert posterior["covariance"] / np.outer(sds, sds) == pytest.approx(
        spread / np.outer(sds, sds), abs=1e-10
    )


def test_contrast_keeps_its_digits_beside_a_huge_offset(analyse):
    keys = {"covariance": PAIR, "contrasts": {"gap": {"x1": 1, "x0": -1}}}
    near, far = (analyse(np.array(GAPPY, dtype=float) + offset, **keys) for offset in (0, 2.0**45))
    assert far["contrasts"]["gap"]["mean"] == pytest.approx(near["contrasts"]["gap"]["mean"], rel=1e-12)


def test_shift_moves_means_and_contrasts_by_the_share_missing(analyse):
    values = analyse(
        GAPPY, covariance=PAIR, shift={"x1": -4}, contrasts={"gap": {"x1": 1, "x0": -1}}, level=0.5
    )
    # Unshifted, x1 is 3.5 + (2.5 − 1.5) / 2 = 4 with variance 7/16, and the contrast has variance 7/16.
    sd = math.sqrt(7 / 16)
    assert values["posterior"]["mean"] == pytest.approx({"x0": 2.5, "x1": 2})
    assert values["posterior"]["eti"]["x1"] == pytest.approx(
        [2 - 0.674489750196 * sd, 2 + 0.674489750196 * sd]
    )
    assert values["contrasts"]["gap"]["prob_positive"] == pytest.approx(float(mpmath.ncdf(-0.5 / sd)))
    assert values["complete_case"]["mean"] == pytest.approx({"x0": 1.5, "x1": 3.5})
    assert values["complete_case"]["precision_gain"] == pytest.approx({"x0": 1, "x1": 1 / 7})


def test_rows_with_no_values_count_as_missing_and_add_nothing(analyse):
    values = analyse([[1], [3], [None], [None]], covariance=[[8]], shift={"x0": 10})
    assert (values["rows"], values["empty_rows"], values["complete_rows"]) == (4, 2, 2)
    assert (values["posterior"]["mean"]["x0"], values["posterior"]["sd"]["x0"]) == pytest.approx((7, 2))


def test_variable_with_no_values_is_known_through_the_prior(analyse):
    prior = {"mean": np.array([0, 1e12]), "covariance": np.array([[1, 0.8], [0.8, 1]])}
    values = analyse([[3, None]], covariance=PAIR, prior=prior)
    assert values["posterior"]["mean"]["x0"] == pytest.approx(1.5)
    assert values["posterior"]["mean"]["x1"] - 1e12 == pytest.approx(1.2, abs=1e-3)
    assert values["complete_case"] is None


def test_checks_are_the_textbook_chi_squares(analyse):
    values = analyse(GAPPY, covariance=PAIR)
    # The two groups of x0 average 1.5 and 3.5, and the variance of that difference is 1.
    assert values["checks"] == {"little_p": pytest.approx(math.erfc(2 / math.sqrt(2))), "conflict_p": None}
    values = analyse([[1], [5]], covariance=[[2]], prior={"mean": 0, "covariance": [[8]]})
    assert values["checks"] == {"little_p": None, "conflict_p": pytest.approx(math.erfc(1 / math.sqrt(2)))}


def test_file_gives_what_the_same_rows_give_inline(analyse, tmp_path):
    (tmp_path / "gaps.csv").write_text("id,X0,x1\na,1,2\nb,3,\nc,2,5\nd,4,-99\n")
    (tmp_path / "spec.yaml").write_text(
        "title: Test\nanalyses:\n- id: a\n  plugin: normal-missing-data\n  prior: diffuse\n"
        "  covariance: {sd: 1, correlation: 1/2}\n"
        "  data: {file: gaps.csv, columns: [x0, x1], missing: [-99]}\n"
    )
    assert bayesreport.run(tmp_path / "spec.yaml").analyses["a"].values == analyse(GAPPY, covariance=PAIR)


def test_posterior_as_the_next_prior_equals_one_analysis_of_all_rows(spec, analyse, sample):
    """The second analysis lists its columns in another order."""
    rows, stated = sample(12, 2, 0.2) + np.array([0, 10]), {"sd": 1, "correlation": 0.6}
    chain = spec(rows[:6], covariance=stated)
    second = spec(rows[6:, ::-1], id="b", covariance=stated, prior="{{ a.as_prior }}")["analyses"][0]
    second["data"]["columns"] = ["x1", "x0"]
    chain["analyses"].append(second)
    found, whole = bayesreport.run(chain).analyses["b"].values, analyse(rows, covariance=stated)
    for summary in ("mean", "sd"):
        assert found["posterior"][summary] == pytest.approx(whole["posterior"][summary])
