import mpmath
import numpy as np
import pytest
from pytest import approx
from scipy import stats

import bayesreport
from bayesreport.kit.gamma import Gamma

SENSITIVITY = {"id": "s", "plugin": "sensitivity", "target": "a"}


@pytest.mark.parametrize("count", [0, 1, 2, 7])
def test_the_chance_of_two_quiet_periods_is_that_of_the_lecture_notes(events, count):
    values = events(prior={"shape": 1, "rate": 2}, data=(count, 1), predict={"exposure": 2}).values
    assert values["predictive"]["prob_none"] == approx((3 / 5) ** (1 + count), rel=1e-13)


def test_random_counts_against_scipy(events):
    random = np.random.default_rng(1)
    for _ in range(15):
        shape, rate, exposure, future = 10 ** random.uniform(-0.5, 2, 4)
        count, other = random.integers(0, 60, 2).tolist()
        posterior = stats.gamma(shape + count, scale=1 / (rate + exposure))
        values = events(
            prior={"shape": shape, "rate": rate},
            data=(count, exposure),
            test={"value": 0.7},
            predict={"exposure": future, "at_least": 3},
            control={"prior": "jeffreys", "data": {"events": other, "exposure": 5}},
            margin=1.3,
        ).values
        counts = stats.nbinom(shape + count, (rate + exposure) / (rate + exposure + future))
        ratio = stats.betaprime(shape + count, other + 0.5, scale=5 / (rate + exposure))
        assert values["posterior"]["eti"] == approx(posterior.interval(0.95))
        assert values["test"]["prob_above"] == approx(posterior.sf(0.7))
        assert values["predictive"]["eti"] == list(counts.interval(0.95))
        assert values["predictive"]["sd"] == approx(counts.std())
        assert values["predictive"]["prob_at_least"] == approx(counts.sf(2))
        assert values["ratio"]["eti"] == approx(ratio.interval(0.95))
        assert values["ratio"]["prob_above_margin"] == approx(ratio.sf(1.3))
        assert values["efficacy"]["median"] == approx(1 - ratio.median())


def test_the_published_efficacy_of_a_vaccine(events):
    """Polack et al. (2020) give 90.3% to 97.6%."""
    control = {"prior": {"shape": 1, "rate": 0}, "data": {"events": 162, "exposure": 2.222}}
    values = events(prior={"shape": 0.700102, "rate": 0}, data=(8, 2.214), control=control).values
    assert values["efficacy"]["eti"] == approx([0.903, 0.976], abs=5e-4)


@pytest.mark.parametrize("shape", [2e5, 1e9 + 0.5])
@pytest.mark.parametrize("score", [-20, -6, -4.2, -1, 7])
def test_far_tails_of_huge_counts_keep_their_digits(shape, score):
    x, sd = shape + score * shape**0.5, shape**0.5
    with mpmath.workdps(35):
        constant = mpmath.loggamma(shape)
        edges = sorted(x + np.sign(score) * sd * np.array([0, 0.1, 0.3, 1, 2, 4, 12]))
        tail = mpmath.quad(
            lambda t: mpmath.exp((shape - 1) * mpmath.log(t) - t - constant + score**2 / 2), edges
        )
        tail *= mpmath.exp(-(score**2) / 2)
    assert Gamma(shape, 1).tails(x)[score > 0] == approx(float(tail), rel=1e-7, abs=0)


@pytest.mark.parametrize("count", [0, 1000, 10**9])
def test_a_ratio_to_a_billion_events(events, count):
    control = {"prior": "jeffreys", "data": {"events": 10**9, "exposure": 10**9}}
    low, high = events(data=(count, 1), control=control).values["ratio"]["eti"]
    if count < 10**9:
        assert [low, high] == approx(stats.gamma(count + 0.5).interval(0.95), rel=1e-6)
    else:
        assert np.log(high / low) == approx(2 * 1.959964 * 2e-9**0.5, rel=1e-6)


def test_updating_in_two_steps_is_updating_once(events):
    later = {
        "id": "b",
        "plugin": "conjugate-gamma",
        "prior": "{{ a.as_prior }}",
        "data": {"events": 4, "exposure": 6},
    }
    both = events(later, data=(3, 4))
    assert both["b"].values["posterior"] == events(data=(7, 10)).values["posterior"]
    assert "Prior belief counts as 3.5 events in 4 units" in " ".join(both["b"].findings)


def test_groups_add_up_their_rows(events, log):
    values = events(
        data=log([("A", 1, 2), ("B", 5, 3), ("A", 2, 2), ("C", 0, 0)], by="site"), test={"value": 1}
    ).values
    assert values["groups"]["A"]["posterior"]["mean"] == approx(3.5 / 4)
    assert values["groups"]["B"]["test"]["prob_below"] == approx(stats.gamma(5.5).cdf(3))
    assert values["groups"]["C"]["posterior"] is None
    assert values["data"] == {"events": 8, "exposure": 7, "rate": approx(8 / 7)}


def test_the_count_that_would_change_the_verdict(events):
    found = events(SENSITIVITY, data=(3, 12), test={"value": 1}, claim="test.prob_below > 0.95")
    first = next(count for count in range(3, 20) if stats.gamma(count + 0.5).cdf(12) <= 0.95)
    assert f"{first - 3} more events would have changed the verdict" in " ".join(found["s"].findings)


def test_contamination_bounds_are_reached_by_a_point_mass(events):
    keys = {"prior": {"shape": 2, "rate": 2}, "data": (3, 12), "test": {"value": 0.5}}
    study = SENSITIVITY | {"contamination": 0.1, "track": ["test.prob_below"]}
    found = dict(bayesreport.leaves(events(study, **keys)["s"].values["contamination"]))
    weight = 0.9 * stats.nbinom(2, 2 / 14).pmf(3)
    low = weight * stats.gamma(5).cdf(7) / (weight + 0.1 * stats.poisson(6).pmf(3))
    assert any(value == approx(low) for value in found.values())


@pytest.mark.slow
def test_the_contract():
    bayesreport.check_plugin("conjugate-gamma")


def test_a_rate_keeps_its_unit_in_claims_and_sensitivity(events):
    keys = {"words": {"exposure": "hour"}, "data": (2, 10_000)}
    found = events(
        SENSITIVITY,
        **keys,
        claim="posterior.mean < 0.0003",
    )
    said = " ".join(found["a"].findings)
    assert "is 2.5 per 10,000 hours; the rule needs less than 3 per 10,000 hours" in said
    assert "from 2.5 to 3.0 per 10,000 hours" in " ".join(events(SENSITIVITY, **keys)["s"].findings)


def test_with_no_events_the_answer_is_an_upper_limit(events):
    assert events(data=(0, 10)).findings[0] == "The event rate is probably below 0.251 per unit of exposure."


def test_a_live_rate_has_its_unit_unless_it_has_a_format(desk):
    found = desk.run(
        "title: '{{ a.posterior.mean }}, or {{ a.posterior.mean:.5f }}'\nanalyses:\n"
        "- {id: a, plugin: conjugate-gamma, prior: jeffreys, words: {exposure: hour},\n"
        "   data: {events: 2, exposure: 10000}}"
    )
    assert found.title == "2.5 per 10,000 hours, or 0.00025"


def test_the_interval_on_page_one_is_of_what_is_claimed(events):
    keys = {"data": (10, 10), "control": {"prior": "jeffreys", "data": {"events": 20, "exposure": 10}}}
    assert "times that for" in " ".join(events(**keys, claim="ratio.median < 1").findings)
    assert "between 0.51 and 1.77 per" in " ".join(events(**keys, claim="posterior.mean < 2").findings)
