"""The posterior with an unknown covariance, against oracles that share no code with it."""

import numpy as np
import pytest
from numpy.linalg import cholesky, inv, slogdet
from scipy import optimize, stats

from bayesreport import InputError
from bayesreport_normal_missing_data.maths import sampling
from bayesreport_normal_missing_data.maths.convergence import Mixing, standard_error
from bayesreport_normal_missing_data.maths.imputation import Imputer
from bayesreport_normal_missing_data.maths.layout import Layout
from bayesreport_normal_missing_data.maths.linear import InverseWishart
from bayesreport_normal_missing_data.maths.model import Matching, Model
from bayesreport_normal_missing_data.maths.patterns import Patterns


def log_likelihood(rows, means, covariances):
    """For stacks of means and covariances."""
    total, seen = 0.0, ~np.isnan(rows)
    for pattern in np.unique(seen[seen.any(axis=1)], axis=0):
        gaps = rows[(seen == pattern).all(axis=1)][:, pattern] - means[:, None, pattern]
        blocks = covariances[:, pattern][:, :, pattern]
        total -= (gaps.shape[1] * slogdet(blocks)[1] + (gaps @ inv(blocks) * gaps).sum(axis=(1, 2))) / 2
    return total


def weighted_draws(rows, random, df=0, scale=0, prior=None, count=60_000):
    """Importance sampling: the complete rows give the proposal, and the rest and the prior the weights."""
    complete = ~np.isnan(rows).any(axis=1)
    kept = rows[complete]
    scatter = np.cov(kept.T) * (len(kept) - 1) + scale
    covariances = stats.invwishart(len(kept) - 1 + df, scatter).rvs(count, random)
    noise = random.normal(size=(count, rows.shape[1]))
    means = kept.mean(axis=0) + np.einsum("...ij,...j", cholesky(covariances / len(kept)), noise)
    logs = log_likelihood(rows[~complete], means, covariances)
    if prior:
        logs += stats.multivariate_normal(prior["mean"], prior["covariance"]).logpdf(means)
    weights = np.exp(logs - logs.max())
    return means, weights / weights.sum()


def test_complete_data_give_students_t_under_jeffreys(analyse, sample):
    rows = sample(9, 3)
    posterior = analyse(rows, draws=40_000, covariance_prior="jeffreys")["posterior"]
    exact = stats.t(6, rows.mean(axis=0), np.sqrt(rows.var(axis=0) / 6))
    assert list(posterior["mean"].values()) == pytest.approx(exact.mean())
    assert list(posterior["sd"].values()) == pytest.approx(exact.std())
    assert np.transpose(list(posterior["eti"].values())) == pytest.approx(
        np.array(exact.interval(0.95)), abs=0.015
    )


def test_one_variable_with_empty_rows(analyse):
    values = analyse([[1], [None], [2], [4], [7], [6]], draws=40_000)
    exact = stats.t(4, 4, stats.sem([1, 2, 4, 7, 6]))
    assert values["posterior"]["sd"]["x0"] == pytest.approx(exact.std())
    assert values["posterior"]["eti"]["x0"] == pytest.approx(exact.interval(0.95), abs=0.06)
    assert values["mle"] == {"mean": {"x0": 4}, "covariance": [[pytest.approx(5.2)]]}


@pytest.mark.parametrize("nested", [True, False])
@pytest.mark.parametrize("informed", [False, True])
@pytest.mark.parametrize("wishart", [False, True])
def test_posterior_agrees_with_importance_sampling(analyse, sample, random, nested, informed, wishart):
    rows = sample(26, 3) * [1, 5, 0.2]
    rows[:6, 0] = np.nan
    rows[slice(3, 6) if nested else slice(5, 11), 2] = np.nan
    rows[5 if nested else 11, 1] = np.nan
    prior = {"mean": np.array([0.5, -1, 0]), "covariance": np.diag([0.1, 3, 0.01])} if informed else None
    spread = {"df": 5, "scale": np.diag([4, 30, 0.05])} if wishart else {}
    values = analyse(
        rows,
        prior=prior or "diffuse",
        covariance_prior=spread or "jeffreys",
        contrasts={"c": {"x0": 1, "x2": -5}},
    )
    assert (values["diagnostics"]["method"] == "exact") == (nested and not informed)

    means, weights = weighted_draws(rows, random, prior=prior, **spread)
    centre, covariance = weights @ means, np.cov(means.T, aweights=weights)
    sds = np.sqrt(covariance.diagonal())
    assert list(values["posterior"]["mean"].values()) / sds == pytest.approx(centre / sds, abs=0.04)
    assert list(values["posterior"]["sd"].values()) == pytest.approx(sds, rel=0.025)
    assert weights @ (means[:, 0] < values["posterior"]["eti"]["x0"][0]) == pytest.approx(0.025, abs=0.004)
    assert values["contrasts"]["c"]["prob_positive"] == pytest.approx(
        weights @ (means @ [1, 0, -5] > 0), abs=0.02
    )


def test_condensed_patterns_impute_like_their_rows(sample, covariance, random):
    """The cross-products of a few pseudo-rows have the mean and spread of those of all the rows."""
    rows, sigma, mean = sample(30, 4), covariance(4), random.normal(size=4)
    rows[:20, :2] = rows[20:26, 1:3] = rows[26:, 0] = np.nan
    patterns, count = Patterns.of(rows), 20_000
    imputer = Imputer(Layout(patterns, np.arange(4), np.ones(4)), count)
    ours = imputer.drawn(np.tile(mean, (count, 1, 1)), np.tile(inv(cholesky(sigma)), (count, 1, 1)), random)[
        :, -1
    ]

    plain = np.zeros_like(ours)
    for row in rows - patterns.origin:
        gap, filled = np.isnan(row), np.tile(np.r_[1, row], (count, 1))
        slopes = sigma[gap][:, ~gap] @ inv(sigma[~gap][:, ~gap])
        centre, spread = (
            mean[gap] + slopes @ (row - mean)[~gap],
            sigma[gap][:, gap] - slopes @ sigma[~gap][:, gap],
        )
        filled[:, np.r_[False, gap]] = random.multivariate_normal(centre, spread, count)
        plain += filled[:, :, None] * filled[:, None]
    assert (np.abs(ours.mean(axis=0) - plain.mean(axis=0)) <= 0.04 * plain.std(axis=0) + 1e-8).all()
    assert ours.std(axis=0) == pytest.approx(plain.std(axis=0), rel=0.03, abs=1e-8)


@pytest.mark.parametrize("count", [25, 400])
def test_em_finds_the_peak_of_the_likelihood(sample, count):
    rows, lower = sample(count, 3, 0.25), np.tril_indices(3)

    def parameters(free):
        root = np.zeros((3, 3))
        root[lower] = free[3:]
        return free[None, :3], (root @ root.T)[None]

    start = np.r_[0, 0, 0, np.eye(3)[lower]]
    peak = optimize.minimize(
        lambda free: -log_likelihood(rows, *parameters(free))[0] / count, start, tol=1e-7
    )
    mle = Model(Patterns.of(rows), InverseWishart.jeffreys(3)).mle
    assert mle.means[0] == pytest.approx(parameters(peak.x)[0][0], abs=1e-5)
    assert mle.covariance == pytest.approx(parameters(peak.x)[1][0], abs=1e-5)


def test_offsets_and_scales_change_nothing(analyse, sample):
    rows, units, offset = sample(40, 3, 0.2), np.array([1e-30, 1, 1e25]), np.array([0, 1e9, -1e31])
    plain, moved = (analyse(given, draws=1000)["posterior"] for given in (rows, rows * units + offset))
    assert (list(moved["mean"].values()) - offset) / units == pytest.approx(
        list(plain["mean"].values()), abs=1e-6
    )
    assert list(moved["sd"].values()) / units == pytest.approx(list(plain["sd"].values()), rel=1e-6)


def test_rare_costly_variable_does_not_slow_the_chains(sample):
    rows = sample(20_000, 3, 0.05, correlation=0.8)
    rows[40:, 1] = np.nan
    chains = sampling.sample(Model(Patterns.of(rows), Matching()), None, 2000, 1).sampling
    assert chains.thinning == 1
    assert chains.means.effective.min() > 1000


def test_seed_decides_the_draws(analyse, sample):
    rows = sample(30, 3, 0.2)
    first, again, other = (analyse(rows, draws=1000, seed=seed) for seed in (5, 5, 6))
    assert first == again
    assert first["posterior"] != other["posterior"]


@pytest.mark.parametrize(("complete", "exist"), [(3, [False, False]), (4, [True, False]), (5, [True, True])])
def test_moments_that_may_not_exist_are_left_out(analyse, sample, complete, exist):
    rows = sample(12, 2)
    rows[complete:, 1] = np.nan
    posterior = analyse(rows)["posterior"]
    assert [posterior[key]["x1"] is not None for key in ("mean", "sd")] == exist
    assert posterior["eti"]["x1"][0] < posterior["median"]["x1"] < posterior["eti"]["x1"][1]
    assert posterior["covariance"][0][0] == pytest.approx(posterior["sd"]["x0"] ** 2)
    assert (posterior["covariance"][0][1] is not None) == exist[1]


def test_missing_information_is_the_share_missing_when_nothing_predicts_it(analyse, sample):
    rows = sample(2000, 2, correlation=1e-9)
    rows[:600, 1] = np.nan
    assert analyse(rows)["diagnostics"]["missing_information"] == pytest.approx(
        {"x0": 0, "x1": 0.3}, abs=0.005
    )


def test_chains_that_disagree_run_longer_and_then_fail(analyse, sample, monkeypatch):
    rows = sample(100, 2, correlation=0.5)
    rows[8:50, 0] = rows[50:, 1] = np.nan
    assert analyse(rows, draws=1000)["diagnostics"]["thinning"] > 1
    monkeypatch.setattr(sampling, "_THINNINGS", (1, 1))
    with pytest.raises(InputError, match=r"chains still disagree.*covariance_prior"):
        analyse(rows, draws=1000)


def test_diagnostics_know_an_autoregression_and_a_stray_chain(random):
    from scipy.signal import lfilter

    traces = lfilter([1], [1, -0.8], random.normal(size=(1, 4, 20_000)))
    assert Mixing.of(traces).effective[0] == pytest.approx(80_000 / 9, rel=0.12)
    assert Mixing.of(traces).rhat[0] < 1.002
    assert standard_error(traces.ravel(), 4) == pytest.approx(5 / np.sqrt(80_000), rel=0.08)
    for stray in (traces[0, 0] + 1, traces[0, 0] * 2):
        assert Mixing.of(np.vstack([stray, traces[0, 1:]])[None]).rhat[0] > 1.02


def test_prior_in_conflict_is_followed_to_its_mode_or_refused(analyse):
    """The data make a local mode at 0, but nearly all of the mass lies near the prior."""
    rows = stats.norm.ppf(np.arange(0.5, 30) / 30)[:, None]
    with pytest.raises(InputError, match="prior: lies so far from the data"):
        analyse(rows, prior={"mean": 30, "covariance": [[4]]}, draws=1000)
    grid = np.linspace(-2, 12, 5000)
    density = stats.norm.pdf(grid, 6, 0.3) * (rows.var() + grid**2) ** -15
    found = analyse(rows, prior={"mean": 6, "covariance": [[0.09]]}, draws=1000)["posterior"]["mean"]["x0"]
    assert found == pytest.approx(np.average(grid, weights=density), abs=0.01)
