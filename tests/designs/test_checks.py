"""The false-positive rate on page one, its check, what is refused, and what re-runs hold fixed."""

import pytest
from pytest import approx
from scipy import stats

from bayesreport import InputError

RULE = {"above": 0.2, "probability": 0.975}
PLAN = {**RULE, "trials": 40}
SOUGHT = {**RULE, "power": {"rate": 0.4, "at_least": 0.8}}
STRONG = {"successes": 20, "trials": 60}
TWO = {"above": 0, "probability": 0.975, "trials": 40, "control_trials": 40}
CONTROL = {"prior": "uniform"}


def failed(result):
    return [check.name for check in result.checks if not check.passed]


@pytest.mark.parametrize("data", [None, {"successes": 5, "trials": 20}, {"successes": 17, "trials": 40}])
def test_page_one_always_gives_the_false_positive_rate(rate, data):
    result = rate(data=data, design=PLAN)
    assert f"false success is {stats.binom.sf(12, 40, 0.2):.1%}" in " ".join(result.findings)
    assert not failed(result)


@pytest.mark.parametrize("claim", ["design.success == true", "test.prob_above > 0.975"])
def test_success_under_too_easy_a_rule_is_undecided(rate, claim):
    keys = {"history": STRONG, "design": PLAN, "test": {"value": 0.2}, "claim": claim}
    result = rate(data={"successes": 8, "trials": 40}, **keys)
    assert (result.verdict, failed(result)) == ("undecided", ["error_rate"])
    assert "false success is 56.3%" in " ".join(result.findings)
    assert rate(data={"successes": 7, "trials": 40}, **keys).verdict == "fails"
    assert (
        rate(data={"successes": 8, "trials": 40}, accept={"error_rate": "Agreed."}, **keys).verdict == "holds"
    )


def test_a_plan_that_errs_often_is_not_recommended(rate):
    design = {**PLAN, "probability": 0.81, "trials": 3, "power": {"rate": 0.6}}
    assert "too easily met" in rate(design=design).findings[0]
    claims = {
        "design.power > 0.8": "undecided",
        "design.power > 0.99": "fails",
        "design.false_positive_rate < 0.1": "fails",
    }
    assert {claim: rate(design=design, claim=claim).verdict for claim in claims} == claims


def test_borrowing_fails_the_check_only_where_the_control_may_be(rate):
    control = {"prior": {"alpha": 25, "beta": 75}}
    remote = rate(control=control, design=TWO)
    assert remote["design.false_positive_rate"] > 0.9 and not failed(remote)
    assert failed(rate(control=control, design={**TWO, "rates": [[0.7, 0.5]]})) == ["error_rate"]
    seen = {"successes": 20, "trials": 40}
    assert "error_rate" in failed(rate(data=seen, control={**control, "data": seen}, design=TWO))


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"history": STRONG, "design": SOUGHT}, "prior alone"),
        ({"history": STRONG, "design": PLAN}, "prior alone"),
        (
            {"prior": {"alpha": 50, "beta": 2}, "control": {"prior": {"alpha": 2, "beta": 9}}, "design": TWO},
            "prior alone",
        ),
        ({"control": CONTROL, "design": PLAN}, "one arm, but the analysis has a control"),
        ({"design": TWO}, "needs a control"),
        ({"design": {**PLAN, "above": 0}}, "add control_trials"),
        ({"design": {**PLAN, "rates": [[0.3, 0.2]]}}, "one rate"),
        ({"control": CONTROL, "design": {**TWO, "rates": [0.3]}}, "a pair"),
        (
            {"control": CONTROL, "design": {**SOUGHT, "power": {"rate": [0.5, 0.3], "at_least": 0.8}}},
            "control, above 0.2",
        ),
        ({"control": {**CONTROL, "data": {"successes": 1, "trials": 41}}, "design": TWO}, "at least the 41"),
        ({"control": CONTROL, "design": {**TWO, "trials": 300_000}}, "limit of 200,000"),
        ({"control": CONTROL, "design": {**TWO, "control_range": [0.5, 0.2]}}, "low, high"),
        ({"design": {**SOUGHT, "trials": 40}}, "one of the two"),
        ({"design": {**RULE, "power": {"rate": 0.4}}}, "at_least"),
        ({"design": {**PLAN, "false_positive_limit": 0.05}}, "one of the two"),
        ({"design": {**PLAN, "futility": 0.05}}, "'looks'"),
        ({"design": {**PLAN, "looks": [10]}}, "reason to stop"),
        ({"design": {**PLAN, "looks": [20, 10], "futility": 0.05}}, "after the look at 20"),
        ({"design": {**PLAN, "looks": [20, 40], "futility": 0.05}}, "before the end"),
        ({"design": {**PLAN, "trials": 5000, "looks": {"from": 1}, "futility": 0.05}}, "limit of 1,000"),
        ({"design": {**RULE, "acceptance": {"producer_risk": 0.05}}}, "'good'"),
        (
            {
                "design": {
                    "above": 0.2,
                    "trials": 40,
                    "looks": [20],
                    "early_success": 0.8,
                    "false_positive_limit": 0.01,
                }
            },
            "raise early_success",
        ),
    ],
)
def test_refusals(rate, keys, words):
    with pytest.raises(InputError, match=words):
        rate(**keys)


@pytest.mark.parametrize("rule", [{}, {"probability": None, "false_positive_limit": 0.05}])
def test_sensitivity_runs_the_same_study_again(rate, sensitivity, rule):
    target = {"history": {"successes": 4, "trials": 16}, "design": SOUGHT | rule}
    stated = rate(**target)["design"]
    same = {**RULE, "trials": stated["trials"], "probability": stated["probability"], "power": {"rate": 0.4}}
    expected = rate(design=same)["design"]
    tracked = sensitivity(target).values["scenarios"]["Uniform prior"]["tracked"]
    for name in ("false_positive_rate", "power"):
        assert tracked[f"design.{name}"] == approx(expected[name])


def test_a_re_run_may_have_a_prior_that_passes_alone(sensitivity):
    target = {
        "history": {**STRONG, "weight": 0.1},
        "design": PLAN,
        "claim": "design.false_positive_rate < 0.1",
    }
    result = sensitivity(target, scenarios={"All": {"history.weight": 1}}, track="design.false_positive_rate")
    assert result.values["scenarios"]["All"]["claim_holds"] is False


def test_a_claim_on_a_listed_rate_names_it(rate):
    result = rate(design={**PLAN, "rates": [0.3, 0.45]}, claim="design.success_probability.1 > 0.9")
    assert "chance of success at a true success rate of 45% is" in " ".join(result.findings)


def test_a_spec_s_own_scenarios_keep_the_size_unless_they_are_about_it(rate, sensitivity):
    other = {"alpha": 1, "beta": 9}
    scenarios = {"prior": {"prior": other}, "power": {"design.power.at_least": 0.9}}

    def tracked(path):
        found = sensitivity({"design": SOUGHT}, scenarios=scenarios, track=path).values["scenarios"]
        return [found[name]["tracked"][path] for name in scenarios]

    same = rate(prior=other, design={**RULE, "trials": rate(design=SOUGHT)["design.trials"]})
    planned_anew = rate(prior=other, design=SOUGHT)
    stricter = rate(design={**RULE, "power": {"rate": 0.4, "at_least": 0.9}})
    for path, expected in (("design.false_positive_rate", same), ("design.trials", planned_anew)):
        assert tracked(path) == [expected[path], stricter[path]]
    assert same["design.false_positive_rate"] != planned_anew["design.false_positive_rate"]


def test_a_goal_is_not_shown_by_a_look_that_was_not_planned(rate):
    keys = {
        "data": {"successes": 12, "trials": 20},
        "test": {"value": 0.2},
        "claim": "test.prob_above > 0.975",
    }
    assert rate(design=PLAN, **keys).verdict == "undecided"
    assert rate(design={**PLAN, "looks": [20], "early_success": 0.999}, **keys).verdict == "holds"


@pytest.mark.parametrize(
    ("data", "headline"),
    [(None, "The plan is for 40 trials."), ({"successes": 5, "trials": 20}, "Continue the study.")],
)
def test_a_claim_of_success_may_be_stated_before_the_end(rate, data, headline):
    result = rate(data=data, design=PLAN, claim="design.success == true")
    assert (result.findings[0], result.claim_holds) == (headline, False)
    assert "undefined" not in " ".join(result.findings)


def test_a_limit_that_no_result_can_meet_is_refused(rate):
    with pytest.raises(InputError, match="add trials"):
        rate(design={"above": 0.9, "trials": 5, "false_positive_limit": 0.05})
