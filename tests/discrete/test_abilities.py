import math
from types import SimpleNamespace

import pytest

import bayesreport
from bayesreport import Unavailable
from bayesreport_discrete_hypothesis import bayesreport_analysis

PLUGIN = bayesreport_analysis()
NO_CLAIM = SimpleNamespace(claims=())


def keys_of(given):
    return PLUGIN.params.model_validate(given)


def posterior(result):
    return result.values["posterior"]()


@pytest.mark.parametrize(
    "prior",
    [
        {"prior": "uniform", "hypotheses": ["BB", "Bb", "bb"]},
        {"prior": {"BB": 0, "Bb": 1, "bb": 0}},
        {"prior": None, "prior_odds": {"BB": 1e-300, "Bb": 1e300, "bb": 1}},
        {},
    ],
)
def test_every_standard_check_is_valid_for_every_form_of_prior(prior, mouse, analyse):
    keys = mouse | prior
    checks = PLUGIN.standard_checks(keys_of(keys), NO_CLAIM)
    ends = [search.overrides(end) for search in checks.searches[:1] for end in (search.start, search.stop)]
    assert checks.scenarios
    for overrides in [*(each.overrides for each in checks.scenarios.values()), *ends]:
        assert sum(analyse(**keys | overrides).values["posterior"].values()) == pytest.approx(1)


def test_the_search_varies_the_odds_on_the_leader_alone(mouse, analyse):
    search, _ = PLUGIN.standard_checks(keys_of(mouse), NO_CLAIM).searches
    assert search.stated == pytest.approx(1 / 3)
    assert analyse(**mouse | search.overrides(7)).values["prior"] == pytest.approx(
        {"BB": 7 / 8, "Bb": 1 / 12, "bb": 1 / 24}
    )
    assert "the prior probability of “BB” were below 20%" in str(search.sentence(1 / 4, False, True))


@pytest.mark.parametrize(
    ("claim", "words"),
    [
        # Posterior odds of 19 on BB need prior odds of 19/192, a probability of 19/211.
        ("posterior.BB > 0.95", "probability of “BB” were below 9.00%"),
        ("groups.carrier < 0.05", "probability of “carrier” were above 91.0%"),
    ],
)
def test_page_one_gives_the_prior_at_which_the_claim_fails(claim, words, mouse):
    keys = mouse | {"claim": claim, "groups": {"carrier": ["Bb", "bb"]}}
    keys["evidence"][1] = {"likelihood": {"BB": 1, "Bb": "1/128", "bb": 0}}
    analyses = [
        {"id": "mouse", "plugin": "discrete-hypothesis", **keys},
        {"id": "checks", "plugin": "sensitivity", "target": "mouse"},
    ]
    findings = bayesreport.run({"title": "Test", "analyses": analyses}).analyses["checks"].findings
    assert words in " ".join(map(str, findings))


def test_a_count_that_is_nearer_than_the_prior_is_told_instead():
    step = {"name": "Sample", "binomial": {"successes": 14, "trials": 30, "rate": {"a": 0.3, "b": 0.75}}}
    target = {"prior": "uniform", "evidence": [step], "claim": "posterior.a > 0.5"}
    analyses = [
        {"id": "t", "plugin": "discrete-hypothesis", **target},
        {"id": "checks", "plugin": "sensitivity", "target": "t"},
    ]
    # The likelihood ratio is 0.4^s × 2.8^(30 − s): 38 at 14, 5.5 at 15 and 0.78 at 16.
    findings = bayesreport.run({"title": "Test", "analyses": analyses}).analyses["checks"].findings
    assert findings[0] == "The verdict would change had “Sample” been 16 of 30."


def test_power_scaling(mouse):
    keys = keys_of(mouse)
    assert posterior(PLUGIN.power_scaling(keys, None, 2, 1))["BB"] == pytest.approx(32 / 33)
    assert posterior(PLUGIN.power_scaling(keys, None, 1, 2 / 7))["BB"] == pytest.approx(2 / 3)
    with pytest.raises(Unavailable, match="equal prior"):
        PLUGIN.power_scaling(keys_of(mouse | {"prior": "uniform"}), None, 2, 1)


def test_contamination_gives_the_peaks_relative_to_the_marginal_likelihood(mouse):
    keys = keys_of(mouse | {"groups": {"carrier": ["Bb", "bb"]}})
    event, marginal = PLUGIN.contamination(keys, None, "groups.carrier"), 1 / 4 + 1 / 256
    assert math.exp(event.log_peak_inside - event.log_marginal) == pytest.approx(1 / 128 / marginal)
    assert math.exp(event.log_peak_outside - event.log_marginal) == pytest.approx(1 / marginal)
    assert PLUGIN.contamination(keys, None, "log10_bayes_factor.BB") is None


def test_the_scaled_likelihood_adds_up_to_one(mouse):
    likelihood = PLUGIN.densities(keys_of(mouse), None).likelihood
    assert list(likelihood.y) == pytest.approx([128 / 129, 1 / 129, 0])
