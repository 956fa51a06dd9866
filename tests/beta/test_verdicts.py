"""However a claim is put, it may not hold on the prior alone, and a sound one is not withheld."""

import pytest
from scipy.special import betainc

import bayesreport

STRONG = {"mean": 0.99, "strength": 2000}
LOWER = "difference.prob_negative > 0.95"
BALANCED = "arm,site,s,n\nnew,a,20,1000\nnew,b,100,1000\nold,a,50,1000\nold,b,350,1000\n"
DESIGN = {"trials": 40, "above": 0.2, "probability": 0.975}


def counts(successes, trials):
    return {"successes": successes, "trials": trials}


def outcome(result):
    return result.verdict, [check.name for check in result.checks if not check.passed]


def arms(file, **keys):
    new, old = ({"file": file, "where": {"arm": arm}, **keys} for arm in ("new", "old"))
    return {"data": new, "control": {"prior": "uniform", "data": old}}


@pytest.mark.parametrize(
    "claim",
    [
        "predictive.prob_at_least > 0.95",
        "predictive.eti.0 >= 95",
        "predictive.mean > 97",
        "posterior.hdi.0.0 > 0.97",
        "posterior.mean > 0.97",
        "posterior.mode > 0.97",
    ],
)
def test_one_rate_against_the_data(rate, claim):
    keys = {"prior": STRONG, "predict": {"trials": 100, "at_least": 95}, "claim": claim}
    assert outcome(rate(data=counts(9, 10), **keys)) == ("undecided", ["support"])
    assert outcome(rate(data=counts(10, 10), **keys)) == ("holds", [])


def test_a_rate_said_to_be_outside_a_range(rate):
    keys = {
        "prior": {"mean": 0.5, "strength": 2000},
        "rope": [0.55, 0.65],
        "claim": "rope.probability < 0.05",
    }
    assert outcome(rate(data=counts(6, 10), **keys)) == ("undecided", ["support"])
    assert outcome(rate(data=counts(5, 10), **keys)) == ("holds", [])


@pytest.mark.parametrize("claim", ["mle > 0.95", "confidence_interval.0 > 0.95"])
def test_blanks_bear_on_classical_results(rate, table, claim):
    data = {"file": table("day,ok\n" + ("mon,1\n" * 5 + "tue,\n") * 40), "column": "ok", "success": 1}
    assert outcome(rate(data=data, claim=claim)) == ("undecided", ["blanks"])


def test_an_estimate_that_the_prior_only_nudges(rate):
    assert rate(data=counts(97, 100), claim="posterior.mean < 0.965").verdict == "holds"


@pytest.mark.parametrize("claim", ["odds_ratio.eti.0 > 1", "difference.mean > 0", "ratio.median > 2"])
def test_an_arm_with_no_events_is_not_the_higher(rate, claim):
    control = {"prior": "uniform", "data": counts(10, 50000)}
    assert outcome(rate(data=counts(0, 100), control=control, claim=claim)) == ("undecided", ["support"])
    assert outcome(rate(data=counts(5, 100), control=control, claim=claim)) == ("holds", [])


@pytest.mark.parametrize("claim", ["best == A", "groups.A.expected_loss < 0.001"])
def test_a_group_with_no_events_is_not_the_best(rate, claim):
    data = {"groups": {"A": counts(0, 3), "B": counts(10, 1200)}}
    assert outcome(rate(data=data, compare={"best": "highest"}, claim=claim)) == ("undecided", ["support"])


@pytest.mark.parametrize("by", [{}, {"by": "site"}])
def test_strata_withhold_only_where_they_disagree_on_the_side(rate, table, by):
    keys = {"successes": "s", "trials": "n", **by}
    assert rate(**arms(table(BALANCED), **keys), claim=LOWER).verdict == "holds"
    crossed = table(BALANCED.replace("new,a,20", "new,a,150"))
    assert outcome(rate(**arms(crossed, **keys), claim=LOWER)) == ("undecided", ["homogeneity"])


@pytest.mark.parametrize("claim", [f"groups.new.{LOWER}", "groups.new.prob_best > 0.95"])
def test_a_spread_that_groups_share_cancels(rate, table, claim):
    data = {"file": table(BALANCED), "successes": "s", "trials": "n", "by": "arm"}
    result = rate(data=data, compare={"baseline": "old", "best": "lowest"}, claim=claim)
    assert outcome(result) == ("holds", [])


def test_a_mix_that_hides_a_difference(rate, table):
    cells = [("new", "a", 64, 80), ("new", "b", 8, 20), ("old", "a", 38, 40), ("old", "b", 35, 60)]
    rows = [f"{arm},{site},{int(i < s)}\n" for arm, site, s, n in cells for i in range(n)] * 20
    rows = [rows[i * 1237 % len(rows)] for i in range(len(rows))]
    file, keys = table("arm,site,ok\n" + "".join(rows)), {"column": "ok", "success": 1}
    claim = "difference.prob_above_margin > 0.95"
    assert outcome(rate(**arms(file, **keys), margin=-0.08, claim=claim)) == ("undecided", ["reversal"])
    assert rate(**arms(file, **keys), margin=-0.3, claim=claim).verdict == "holds"
    grouped = {"data": {"file": file, "by": "arm", **keys}, "compare": {"baseline": "old"}}
    assert outcome(rate(**grouped, margin=-0.08, claim=f"groups.new.{claim}")) == ("undecided", ["reversal"])


def test_a_vague_prior_does_not_carry_discounted_rows(rate, table):
    # The lots' mean rate is 1.5%, with a standard error of 0.9 points.
    rows = "".join(f"{bad},500\n" for bad in (1, 0, 2, 1, 0, 1, 2, 45, 1, 0, 38, 1))
    data = {"file": table(f"s,n\n{rows}"), "successes": "s", "trials": "n"}
    result = rate(data=data, test={"value": 0.005}, claim="test.prob_above > 0.95")
    assert outcome(result) == ("undecided", ["homogeneity"])


def test_a_design_guards_a_claim_on_the_interval(rate):
    keys = {"design": DESIGN, "claim": "posterior.eti.0 > 0.2"}
    assert outcome(rate(history=counts(20, 60), data=counts(9, 40), **keys)) == ("undecided", ["error_rate"])
    assert outcome(rate(data=counts(12, 20), **keys)) == ("undecided", ["stopping_rule"])
    assert outcome(rate(data=counts(24, 40), **keys)) == ("holds", [])


@pytest.mark.parametrize(
    "claim", ["design.success == true", "test.prob_above > 0.975", "posterior.mean > 0.3"]
)
def test_a_plan_awaits_its_data(rate, claim):
    result = rate(design=DESIGN, test={"value": 0.2}, claim=claim)
    assert outcome(result) == ("undecided", [])
    assert result.findings[0] == "The plan is for 40 trials."
    assert "The claim cannot be judged until the data are in." in result.findings


def test_a_study_under_way_fails_only_once_it_cannot_succeed(rate):
    keys = {"design": DESIGN, "claim": "design.success == true"}
    assert rate(data=counts(7, 20), **keys).verdict == "undecided"
    assert rate(data=counts(1, 35), **keys).verdict == "fails"


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ({"history": counts(980, 1000)}, "Earlier results are worth 1,000 trials."),
        ({"prior": {"mean": 0.9, "strength": 40}, "history": counts(98, 100)}, "belief is worth 140 trials."),
        ({"history": counts(1000, 1000), "robust": 0.2}, "Earlier results are worth 802 trials."),
    ],
)
def test_what_was_borrowed(rate, keys, said):
    assert said in " ".join(rate(data=counts(50, 50), **keys).findings)


def test_a_spike_is_not_called_a_weak_prior(sensitivity):
    target = {"data": counts(50, 50), "test": {"value": 0.99}, "claim": "test.prob_above > 0.95"}
    assert "most likely very close to 100%" in sensitivity(target).findings[0]


def test_the_fewest_other_outcomes_among_pairs(sensitivity, table):
    file = table("new,old\n" + "1,1\n" * 50 + "1,0\n" * 12 + "0,1\n" + "0,0\n" * 20)
    new, old = ({"file": file, "column": column, "success": 1} for column in ("new", "old"))
    target = {"data": new, "control": {"prior": "uniform", "data": old}}
    found = sensitivity({**target, "claim": "difference.prob_positive > 0.95"})
    # Each reversal makes one more pair that favours the old arm.
    fewest = next(more for more in range(20) if betainc(1.5 + more, 12.5, 0.5) <= 0.95)
    assert found.findings[0].startswith(f"{fewest} ")


def test_the_fewest_other_costly_labels(rate, sensitivity, table):
    def keys(passes):
        rows = "pass,pass\n" * passes + "fail,pass\n" * (42 - passes) + "fail,fail\n" * 8 + ",pass\n" * 300
        data = {"file": table(f"a,b\n{rows}"), "column": "a", "success": "pass", "proxy": "b"}
        return {"data": data, "test": {"value": 0.75}, "claim": "test.prob_above > 0.95"}

    fewest = next(fewer for fewer in range(20) if rate(**keys(41 - fewer)).verdict == "fails")
    assert sensitivity(keys(41)).findings[0] == f"{fewest} fewer “pass” would have changed the verdict."


def test_under_a_vague_prior_the_nearest_change_is_a_count():
    lot = {"prior": "uniform", "data": {"successes": 357, "trials": 360}, "test": {"value": 0.97}}
    analyses = [
        {"id": "lot", "plugin": "conjugate-beta", **lot, "claim": "test.prob_above > 0.95"},
        {"id": "checks", "plugin": "sensitivity", "target": "lot"},
    ]
    findings = bayesreport.run({"title": "T", "analyses": analyses}).analyses["checks"].findings
    assert findings[0] == "3 fewer successes would have changed the verdict."
