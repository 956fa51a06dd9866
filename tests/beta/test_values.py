"""Values against exact fractions, and the principles that Bayesian inference obeys."""

import math
import random

import pytest
from pytest import approx

import bayesreport
from bayesreport_conjugate_beta.maths.mixture import Mixture

COIN = {"successes": 9, "trials": 12}
TWO_PEAKS = {"mixture": [{"weight": 0.5, "alpha": 8, "beta": 40}, {"weight": 0.5, "alpha": 40, "beta": 8}]}


def test_the_plugin_keeps_the_contract():
    bayesreport.check_plugin("conjugate-beta")


def test_the_coin(rate):
    coin = rate(
        data=COIN, test={"value": "1/2", "alternative": "greater"}, predict={"trials": 10, "at_least": 10}
    )
    exact = {
        "posterior.mean": 5 / 7,
        "posterior.mode": 3 / 4,
        "prior_weight": 1 / 7,
        "test.prob_below": 189 / 4096,
        "test.p_value.binomial": 299 / 4096,
        "test.p_value.negative_binomial": 67 / 2048,
        "test.log10_bf10": math.log10(4096 / (13 * 220)),
        "predictive.mean": 50 / 7,
        "predictive.variance_sampling": 40 / 21,
        "predictive.variance_parameter": 200 / 147,
        "predictive.prob_at_least": 13 / 161,
        "predictive.plug_in_pmf.10": 0.75**10,
    }
    assert {path: coin[path] for path in exact} == approx(exact, rel=1e-12)


@pytest.mark.parametrize("seed", range(6))
def test_only_the_counts_matter_not_their_order_or_the_stopping_rule(rate, seed):
    rng = random.Random(seed)
    outcomes = [*rng.choices("TH", k=rng.randrange(1, 40)), "H"]
    s, f = outcomes.count("T"), outcomes.count("H")
    keys = {"prior": TWO_PEAKS, "robust": rng.random(), "test": {"value": rng.random()}}
    forms = [
        {"successes": s, "trials": s + f},
        {"successes": s, "failures": f},
        {"sequence": "".join(outcomes), "success": "T"},
        {"sequence": rng.sample(outcomes, len(outcomes)), "success": "T"},
    ]
    first, *others = (rate(data=data, **keys) for data in forms)
    assert all((other["posterior"], other["test"]) == (first["posterior"], first["test"]) for other in others)


@pytest.mark.parametrize("seed", range(6))
def test_an_experiment_that_was_not_chosen_changes_nothing(seed):
    # A coin picks between a fixed number of trials and stopping at the last failure. Bayes's rule on a
    # grid, with the whole likelihood of either path, must give the one posterior.
    rng = random.Random(seed)
    s, f, a, b, pick = (
        rng.randrange(1, 20),
        rng.randrange(1, 20),
        rng.uniform(2, 9),
        rng.uniform(2, 9),
        rng.random(),
    )
    grid = [(i + 0.5) / 2000 for i in range(2000)]
    for factor in (pick * math.comb(s + f, s), (1 - pick) * math.comb(s + f - 1, s)):
        weights = [factor * x ** (s + a - 1) * (1 - x) ** (f + b - 1) for x in grid]
        mean = sum(w * x for w, x in zip(weights, grid, strict=True)) / sum(weights)
        assert Mixture.beta(a, b).updated(s, f).mean() == approx(mean, rel=1e-8)


def test_history_at_full_weight_is_data(rate):
    borrowed = rate(prior=TWO_PEAKS, history={"successes": 4, "trials": 5, "weight": 1}, data=COIN)
    pooled = rate(prior=TWO_PEAKS, data={"successes": 13, "trials": 17})
    assert borrowed["posterior.components"] == [approx(part) for part in pooled["posterior.components"]]


def test_the_robust_component_is_last_and_learns_no_history(rate):
    result = rate(history={"successes": 30, "trials": 100, "weight": 0.25}, robust=0.2)
    assert result["prior.components"] == [
        approx({"weight": 0.8, "alpha": 8.5, "beta": 18.5}),
        approx({"weight": 0.2, "alpha": 1, "beta": 1}),
    ]


def test_a_component_of_no_weight_is_listed_but_has_no_effect(rate):
    parts = [{"weight": 0, "alpha": 0.5, "beta": 0.5}, {"weight": 1, "alpha": 2, "beta": 3}]
    mixed, plain = rate(prior={"mixture": parts}, data=COIN), rate(prior={"alpha": 2, "beta": 3}, data=COIN)
    assert mixed["posterior"].pop("components")[0] == {"weight": 0, "alpha": 9.5, "beta": 3.5}
    plain["posterior"].pop("components")
    assert (mixed["posterior"], mixed["prior_weight"]) == (plain["posterior"], plain["prior_weight"])


@pytest.mark.parametrize(
    ("prior", "mode", "hdi"),
    [
        ("uniform", None, None),
        (
            {"mixture": [{"weight": 0.5, "alpha": 2, "beta": 1}, {"weight": 0.5, "alpha": 1, "beta": 2}]},
            None,
            None,
        ),
        ("jeffreys", None, [[0, math.sin(math.pi * 0.95 / 4) ** 2], [math.cos(math.pi * 0.95 / 4) ** 2, 1]]),
        ({"alpha": 1, "beta": 21}, 0, [[0, 1 - 0.05 ** (1 / 21)]]),
        ({"alpha": 21, "beta": 1}, 1, [[0.05 ** (1 / 21), 1]]),
        ({"alpha": 0.001, "beta": 1}, 0, [[0, 0.95**1000]]),
    ],
)
def test_densities_without_a_peak_inside(rate, prior, mode, hdi):
    summary = rate(prior=prior)["prior"]
    assert summary["mode"] == mode
    assert summary["hdi"] == (hdi and [approx(piece, rel=1e-8, abs=0) for piece in hdi])


def test_a_region_that_reaches_into_the_robust_component_is_still_found(rate):
    # The density there is 0.2 plus far less than a float can add to it.
    ((low, high),) = rate(prior={"alpha": 500, "beta": 500}, robust=0.2)["prior.hdi"]
    assert (low, high) == approx((0.125, 0.875))


def test_equal_peaks_leave_no_mode_and_no_estimate(rate):
    result = rate(prior=TWO_PEAKS, loss="zero-one")
    assert (result["prior.mode"], result["estimate"], len(result["prior.hdi"])) == (None, None, 2)


@pytest.mark.parametrize(
    ("loss", "estimate"),
    [
        ("quadratic", 0.75),
        ("absolute", 0.5 ** (1 / 3)),
        ("zero-one", 1),
        ({"under": 3, "over": 1}, 0.75 ** (1 / 3)),
    ],
)
def test_estimates_under_each_loss(rate, loss, estimate):
    assert rate(data={"successes": 2, "trials": 2}, loss=loss)["estimate"] == approx(estimate)


def test_a_test_at_an_end(rate):
    possible, impossible = (
        rate(data={"successes": s, "trials": 20}, test={"value": 1})["test"] for s in (20, 19)
    )
    assert possible["log10_bf10"] == possible["log10_bf_below"] == approx(-math.log10(21))
    assert (possible["log10_bf_above"], possible["prob_above"]) == (None, 0)
    assert impossible["log10_bf10"] == math.inf


def test_a_far_region_keeps_its_digits(rate):
    result = rate(data={"successes": 0, "trials": 199}, rope=[0.5, 0.6])
    assert result["rope.probability"] == approx(0.5**200 - 0.4**200, rel=1e-10, abs=0)


def test_the_path_runs_from_the_prior_to_the_posterior(rate):
    result = rate(data={"sequence": "TTH", "success": "T"})
    assert result["path.mean"] == approx([1 / 2, 2 / 3, 3 / 4, 3 / 5])
    assert result["path.eti.3"] == approx(result["posterior.eti"])


@pytest.mark.slow
@pytest.mark.parametrize("keys", [{"prior": "jeffreys"}, {"prior": TWO_PEAKS, "robust": 0.1}])
def test_each_group_is_as_if_analysed_alone(rate, table, keys):
    counts = {"a": (0, 0), "b": (0, 9), "c": (9, 9), "d": (5, 10), "e": (999, 10**9), "f": (5, 10)}
    file = table("site,won,tried\n" + "".join(f"{name},{s},{n}\n" for name, (s, n) in counts.items()))
    groups = rate(data={"file": file, "successes": "won", "trials": "tried", "by": "site"}, **keys)["groups"]
    for name, (s, n) in counts.items():
        alone, grouped = (
            rate(data={"successes": s, "trials": n}, **keys)["posterior"],
            groups[name]["posterior"],
        )
        assert grouped.keys() == alone.keys()
        for key, value in alone.items():
            assert grouped[key] == (
                [approx(part) for part in value] if key in ("hdi", "components") else approx(value)
            )
