"""Bad input is refused at its key, with its cause."""

import re

import numpy as np
import pytest
import yaml

from bayesreport import InputError

ROWS = [[1, 2], [2, 1], [3, 5], [4, 3], [6, 6], [5, None]]
ARMS = {"old": ROWS, "new": ROWS}
LINE = {"outcome": "x1", "predictors": "x0"}
PAIR = {"sd": [1, 1], "correlation": 0.5}
COST = {"target": "x1", "cost": {"complete": 20, "auxiliary": 1}}


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"covariance": [[1, 0.3], [0.5, 1]]}, "covariance: must be symmetric"),
        ({"covariance": [[0.1, 0.3], [0.3, 0.9]]}, "covariance: .*singular"),
        ({"covariance": [[1, 2], [2, 1]]}, "covariance.0.1: .*correlation of 2"),
        ({"covariance": [[1, 0], [0, -1]]}, "covariance.1.1: is a variance"),
        ({"covariance": [[1]]}, "covariance: .*makes 2; got 1"),
        ({"covariance": [[1, 0, 5], [0, 5, 1]]}, "covariance.0: .*decimal comma"),
        ({"covariance": {"sd": [1, 2, 3]}}, "covariance.sd: .*makes 2; got 3"),
        ({"covariance": {"sd": 1, "correlation": 1}}, "covariance.correlation: .*below 1"),
        ({"covariance": {"sd": 1, "correlation": [[2, 0], [0, 1]]}}, "correlation.0.0: .*must be 1"),
        ({"covariance": {"sd": 1e200}}, "covariance.sd: .*limit"),
        ({"covariance": "unknwon"}, "did you mean 'unknown'"),
        ({"prior": {"mean": [0], "covariance": PAIR}}, "prior.mean: .*makes 2; got 1"),
        ({"covariance": PAIR, "covariance_prior": {"df": 4, "scale": 1}}, "covariance_prior: applies only"),
        ({"variables": ["x0", "x1"]}, "exactly one of the keys 'data' and 'variables'"),
        ({"shift": {"x11": 1}}, "shift.x11: .*did you mean 'x1'"),
        ({"contrasts": {"c": {"x0": 0}}}, "contrasts.c: needs a variable"),
        ({"recovery": {"target": ["x1", "x1"]}}, "more than once"),
        ({"recovery": {"target": "x0"}}, "recovery: needs the counts"),
        ({"recovery": {"target": "x1", "planned": 4}}, r"recovery.planned: the complete rows \(5\)"),
        ({"recovery": {"target": "x1", "planned": 10**13}}, "limit"),
        ({"allocation": COST}, "exactly one of the keys 'budget' and 'sd'"),
        ({"allocation": COST | {"budget": 19}}, "allocation.budget: must buy at least one"),
        ({"allocation": COST | {"budget": 1e20}}, "limit"),
        ({"allocation": COST | {"sd": 1e-9}}, "allocation.sd: .*limit"),
        ({"log": "x0", "rows": [*ROWS, [0, 1]]}, "data.rows.6.0: 0 has no logarithm"),
        ({"units": {"x2": "mg"}}, "units.x2: there is no variable"),
        ({"compare": {"baseline": "a"}}, "compare: needs groups"),
        ({"shift": {"x1": {"a": 1}}}, "shift.x1: needs groups"),
        ({"rows": ARMS, "compare": {"baseline": "olde"}}, "baseline: .*did you mean 'old'"),
        ({"rows": ARMS, "shift": {"x1": {"neu": 1}}}, "shift.x1.neu: there is no group"),
        ({"rows": {"old": ROWS}, "compare": {"baseline": "old"}}, "needs a second group"),
        ({"rows": ARMS | {"new": [[1, None]]}}, "'x1' has no values in the group 'new'"),
        ({"rows": ARMS, "compare": {"baseline": "old", "adjust": ["x0", "x1"]}}, "leaves no variable"),
        ({"regression": {"outcome": "x1", "predictors": "x1"}}, "cannot predict itself"),
        ({"regression": LINE, "covariance": PAIR}, "fixes the slopes"),
        ({"regression": LINE, "shift": {"x1": 1}}, "shift.x1: cannot move"),
        ({"imputations": 10**7}, "imputations: is past the limit"),
        ({"draws": 10**9}, "draws: .*limit"),
        ({"rows": [[1, None]] * 4}, "'x1' has no values"),
        ({"rows": [[1, 1e200], *ROWS]}, "data.rows.0.1: .*limit"),
        ({"rows": [[1, 2], [2, None]], "covariance_prior": {"df": 0.5, "scale": 1}}, "df: must be above 1"),
        ({"rows": None, "data": {"columns": ["x", "y"], "rows": [[1, 2], [3]]}}, "data.rows.1: .*write null"),
        ({"rows": None, "variables": ["x0", "x1"], "allocation": COST | {"sd": 1}}, "cannot be unknown"),
        ({"rows": None, "variables": ["x"], "covariance": [[1]]}, "nothing to report"),
        ({"rows": None, "variables": [f"x{index}" for index in range(101)]}, "limit is 100"),
    ],
)
def test_refusal_names_the_key_and_the_cause(analyse, keys, message):
    with pytest.raises(InputError, match=message):
        analyse(**({"rows": ROWS} | keys))


def test_impossible_correlations_are_refused(analyse):
    correlation = np.array([[1, 0.9, 0.9], [0.9, 1, -0.9], [0.9, -0.9, 1]])
    with pytest.raises(InputError, match="no variables can have all of these correlations"):
        analyse([[1, 2, 3]], covariance={"sd": 1, "correlation": correlation})


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([[1, 2], [2, 5], [3, None], [None, 1], [7, None]], "at least 3 complete rows, and the data have 2"),
        ([[1, None], [2, None], [4, None], [None, 3], [None, 7], [None, 4]], "the data have 0"),
        ([[1, 0.1], [2, 0.1], [4, 0.1], [5, 0.1]], "'x1' has the same value"),
        ([[1, 0.3], [2, 0.6], [4, 1.2], [5, 1.5], [3, None]], "combination of the others"),
    ],
)
def test_too_little_data_is_refused_with_a_prior_that_works(analyse, rows, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        analyse(rows)
    suggestion = yaml.safe_load(re.search(r"try '(.*)'", str(refusal.value))[1])
    values = analyse(rows, draws=1000, **suggestion)
    assert values["posterior"]["sd"]["x1"] > 0
    assert values["mle"] is None or cause.startswith("at least")
