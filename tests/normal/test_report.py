"""What the report says, and that it can be built for awkward inputs."""

import numpy as np
import pytest

import bayesreport

PAIR = {"sd": [1, 1], "correlation": 0.8}
GAPPY = [[1, 2], [3, None], [2, 5], [4, None]]
ARMS = {"old": [[1, 2], [2, 4], [3, 3], [4, 6], [5, None]], "$new": [[1, 1], [3, 2], [4, 4], [2, None]]}
COST = {"complete": 20, "auxiliary": 1}


@pytest.mark.slow
def test_example_keeps_the_contract():
    bayesreport.check_plugin("normal-missing-data")


@pytest.mark.slow
def test_awkward_inputs_keep_the_contract(spec):
    prior = {"mean": 0, "covariance": {"sd": 2}}
    plans = {
        "recovery": {"target": ["x0", "x1"], "planned": 9, "complete": 0},
        "allocation": {"target": "x1", "cost": COST, "sd": 0.3},
    }
    variants = [
        spec([[1], [3], [None]]),
        spec([[1, None], [2, None]], covariance=PAIR, prior=prior, shift={"x1": 3}, **plans),
        spec([[1, 2], [2, 1], [4, 6], [5, None]], contrasts={"$_c": {"x0": 2, "x1": -1}}),
        spec(ARMS, compare={"baseline": "old", "dropouts": "jump-to-reference"}, log="x1", imputations=2),
        spec(
            ARMS,
            compare={"baseline": "old", "adjust": "x0"},
            covariance=PAIR,
            prior=prior,
            claim="groups.$new.difference.x1.prob_negative > 0.9",
        ),
        spec(
            ARMS,
            regression={"outcome": "x1", "predictors": "x0"},
            allocation={"target": "x1", "cost": {"complete": 1, "auxiliary": 0}, "sd": 0.3, "held": True},
        ),
    ]
    analyses = [one["analyses"][0] | {"id": f"a{index}"} for index, one in enumerate(variants)]
    bayesreport.check_plugin("normal-missing-data", {"title": "Edges", "analyses": analyses})


@pytest.mark.parametrize(
    ("complete", "sentence"),
    [
        (100, "No planned measurement of y was lost"),
        (99, "1 lacks y. Measuring x alone on a further 1 tablet would restore"),
        (80, "Of 100 tablets planned, 20 lack y. Measuring x alone on a further 17 tablets"),
        (20, "again on at least 17 tablets, and then x on a further 2,268 tablets"),
    ],
)
def test_recovery_is_put_in_words(judge, complete, sentence):
    plan = {"target": "y", "planned": 100, "complete": complete}
    assert sentence in judge(variables=["x", "y"], covariance=PAIR, recovery=plan, words={"row": "tablet"})[2]


def test_recovery_that_fails_only_for_a_combination_says_so(judge):
    plan = {"target": ["y", "z"], "planned": 100, "complete": 99}
    said = judge(variables=list("xyz"), covariance=PAIR | {"sd": 1}, recovery=plan)[2]
    assert "can restore each mean, but not every combination of y and z" in said
    assert "1 row for y and 1 row for z" in said


def test_page_one_answers_in_the_users_words(judge):
    keys = {"covariance": PAIR, "words": {"row": "tablet"}, "units": {"x1": "mg"}}
    said = judge(GAPPY, claim="posterior.eti.x1.0 > 3", **keys)[2]
    assert said.startswith("The mean of x1 is above 3\xa0mg. The data give x1 for 2 of 4 tablets.")
    assert "limit for the mean of x1 (mg) is 3.1" in said
    assert judge(GAPPY, claim="posterior.eti.x1.0 > 4", **keys)[2].startswith(
        "It is not shown that the mean of x1 is above 4"
    )


@pytest.mark.parametrize(("missing", "table"), [(0, "means"), (0.1, "estimates")])
def test_page_one_has_a_table_of_all_estimates_with_no_claim(spec, sample, missing, table):
    def leading(**keys):
        tables = bayesreport.run(spec(sample(40, 5, missing), **keys)).analyses["a"].tables
        return {name: len(each.rows) for name, each in tables.items() if each.leading}

    assert leading() == {table: 5}
    assert leading(claim="posterior.mean.x0 > -9") == {}


def test_no_variable_is_singled_out_without_a_reason(spec, sample):
    headline = bayesreport.run(spec(sample(40, 5))).analyses["a"].findings[0]
    assert all(f" for x{index}" in headline for index in range(5))


def test_differences_of_percentages_are_in_points(spec, sample):
    rows = sample(40, 2)
    rows[:10, 1] = np.nan
    own = spec(
        rows + np.array([50, 51]),
        units={"x0": "%", "x1": "%"},
        contrasts={"gain": {"x1": 1, "x0": -1}},
        claim="contrasts.gain.eti.0 > 0.4",
    )
    own["analyses"].append({"id": "s", "plugin": "sensitivity", "target": "a"})
    found = bayesreport.run(own).analyses
    assert "above 0.4\xa0percentage points" in found["a"].findings[0]
    assert "percentage points lower than predicted" in found["s"].findings[0]


def test_displaced_prior_is_put_in_the_users_units(spec):
    prior = {"mean": 8, "covariance": {"sd": 0.4}}
    rows = [[7], [9], [8], [8], [6.5], [9.5], [7.5], [8.5], [7], [9]]
    own = spec(rows, covariance={"sd": 1}, prior=prior, units={"x0": "mg"}, claim="posterior.eti.x0.0 > 7.3")
    own["analyses"].append({"id": "s", "plugin": "sensitivity", "target": "a"})
    said = bayesreport.run(own).analyses["s"].findings[0]
    assert said == "A prior that put the mean of x0 near 7.20\xa0mg would change the verdict."


def test_logs_are_reported_in_the_users_units(judge, sample):
    rows = 100 * np.exp(sample(400, 1) / 10)
    said = judge(rows, log="x0", units={"x0": "ppb"})[2]
    assert said.startswith(f"The geometric mean of x0 is about {np.exp(np.log(rows).mean()):.2f}\xa0ppb.")
    assert "mean of log x0 is 4.6" in judge(rows, log="x0", claim="posterior.mean.x0 > 4")[2]


def test_groups_that_differ_by_noise_are_not_ranked(judge, sample):
    rows = sample(20, 1)
    said = judge({"a": rows, "b": sample(20, 1)}, compare={"baseline": "a"})[2]
    assert said.startswith("No difference in x0 between the groups is shown.")
    groups = {"a": rows, "b": sample(20, 1), "c": sample(20, 1) + 3}
    assert judge(groups, compare={"baseline": "a"})[2].startswith("Compared with “a”, x0 differs in “c”.")
    assert judge(groups)[2].startswith("The mean of x0 differs between the groups.")
