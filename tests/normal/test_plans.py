"""Recovery against bisection, and allocation against enumeration, both on the full precision matrix."""

import math
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
import yaml
from numpy.linalg import eigvalsh, inv

import bayesreport
from bayesreport_normal_missing_data.maths import allocation
from bayesreport_normal_missing_data.maths.design import Design
from bayesreport_normal_missing_data.maths.linear import NormalPrior
from bayesreport_normal_missing_data.maths.recovery import Recovery


def target_covariance(sigma, prior, targets, complete, auxiliary):
    others = np.ix_(*[[index for index in range(len(sigma)) if index not in targets]] * 2)
    partial = np.zeros_like(sigma)
    partial[others] = inv(sigma[others])
    joint = np.multiply.outer(complete, inv(sigma)) + np.multiply.outer(auxiliary, partial)
    return inv(joint + (inv(prior.covariance) if prior else 0))[..., targets, :][..., targets]


@pytest.fixture
def problem(random, covariance):
    def make():
        size = int(random.integers(2, 7))
        targets = random.permutation(size)[: random.integers(1, size // 2 + 2)].tolist()
        prior = NormalPrior(np.zeros(size), covariance(size) / 10) if random.random() < 0.5 else None
        return covariance(size), prior, targets

    return make


@pytest.fixture
def pair(analyse):
    def run(correlation, **keys):
        return analyse(variables=["x", "y"], covariance={"sd": [3, 1], "correlation": correlation}, **keys)

    return run


def test_closed_form_agrees_with_bisection(problem, random):
    feasible = 0
    for _ in range(150):
        given, planned = problem(), int(random.integers(20, 200))
        kept = planned - int(random.integers(1, planned // 4))
        ours, goal = Recovery(Design(*given), planned, kept), target_covariance(*given, planned, 0)

        def suffices(rows, complete=kept, given=given, goal=goal):
            return eigvalsh(goal - target_covariance(*given, complete, rows - complete))[0] >= 0

        assert ours.feasible == suffices(1e9)
        needed = ours.complete_needed
        assert needed == planned or suffices(1e9, needed)
        assert needed <= 1 or not suffices(1e9, needed - 1)
        if ours.feasible:
            feasible += 1
            low, high = planned, 1e9
            for _ in range(60):
                middle = (low + high) / 2
                low, high = (low, middle) if suffices(middle) else (middle, high)
            assert ours.a0 == pytest.approx(high, rel=1e-7)
            assert ours.required == math.ceil(high)
            assert ours.relative_precision(ours.a0) == pytest.approx(1)
    assert 40 < feasible < 130


def test_rounding_never_adds_a_row_or_moves_the_boundary():
    whole = 0
    for rho in (Fraction(1, 2), Fraction(3, 5), Fraction(4, 5), Fraction(9, 10)):
        design = Design(np.array([[9, 3 * float(rho)], [3 * float(rho), 1]]), None, [1])
        for planned in (12, 25, 50, 100, 120):
            for kept in range(1, planned + 1):
                room = Fraction(1, planned) - (1 - rho**2) / kept
                expected = math.ceil(rho**2 / room) if room > 0 else math.inf
                whole += room > 0 and rho**2 / room == expected and kept < planned
                assert Recovery(design, planned, kept).required == expected
    assert whole > 30


def test_impossible_recovery_says_how_far_it_gets(pair):
    found = pair(0.3, recovery={"target": "y", "planned": 100, "complete": 80})["recovery"]
    assert [found[key] for key in ("feasible", "a0", "required", "extra")] == [False, None, None, None]
    now, limit = 1 / (0.91 / 80 + 0.09 / 100), 80 / 0.91
    assert found["share_recoverable"] == pytest.approx((limit - now) / (100 - now))
    assert found["complete_needed"] == 92


@pytest.mark.parametrize("target", [["y"], ["x", "y"]])
def test_nothing_lost_and_everything_lost(pair, target):
    found = pair(0, recovery={"target": target, "planned": 30, "complete": 30})["recovery"]
    assert [found[key] for key in ("feasible", "a0", "required", "extra")] == [True, 30, 30, 0]
    found = pair(0.9, recovery={"target": target, "planned": 30, "complete": 0})["recovery"]
    assert (found["feasible"], found["share_recoverable"]) == (False, 0)


def test_plans_ignore_units(analyse):
    sigma, units = (
        0.7 ** np.abs(np.subtract.outer(range(4), range(4))),
        np.outer(*[[1e-20, 1e9, 1e25, 1e-7]] * 2),
    )
    keys = {"variables": list("abcd"), "recovery": {"target": ["a", "c"], "planned": 1000, "complete": 995}}
    plain, scaled = (
        analyse(covariance=sigma * u, prior={"mean": 0, "covariance": np.eye(4) * u / 50}, **keys)["recovery"]
        for u in (1, units)
    )
    assert plain["feasible"]
    assert scaled.pop("extra_each") == plain.pop("extra_each")
    assert scaled == pytest.approx(plain)


def test_counts_come_from_data_with_the_papers_pattern(analyse):
    rows = [[1, 2]] * 10 + [[3, None]] * 2
    found = analyse(rows, covariance={"sd": 1, "correlation": 0.5}, recovery={"target": "x1"})["recovery"]
    assert (found["planned"], found["complete"], found["required"]) == (12, 10, 30)


def test_allocation_agrees_with_enumeration(problem, random):
    for _ in range(40):
        given = _, prior, _ = problem()
        prices = allocation.Prices(int(random.integers(2, 25)), int(random.integers(1, 5)))
        budget, design = int(random.integers(30, 300)), Design(*given)
        complete, auxiliary = np.mgrid[0 if prior else 1 : budget // prices.complete + 1, : budget + 1]
        cost = complete * prices.complete + auxiliary * prices.auxiliary
        within = cost <= budget
        variances = target_covariance(*given, complete[within], auxiliary[within]).diagonal(axis1=1, axis2=2)

        plan = allocation.within_budget(design, prices, budget)
        assert plan.cost <= budget
        assert plan.variances.sum() == pytest.approx(variances.sum(axis=1).min(), rel=1e-10)

        wanted = variances.max(axis=1).min() * random.uniform(1, 2)
        plan = allocation.reaching(design, prices, math.sqrt(wanted))
        assert plan.variances.max() <= wanted
        assert plan.cost == cost[within][variances.max(axis=1) <= wanted].min()


def test_large_allocations_are_exact(pair):
    keys, complete = {"target": "y", "cost": {"complete": 37, "auxiliary": 3}}, np.arange(1.0, 1_000_001)
    auxiliary = (37e6 - 37 * complete) // 3
    best = (0.36 / complete + 0.64 / (complete + auxiliary)).argmin()
    found = pair(0.8, allocation=keys | {"budget": 37e6})["allocation"]
    assert (found["complete"], found["auxiliary"]) == (complete[best], auxiliary[best])

    complete = complete[360_000:]
    cost = 37 * complete + 3 * np.ceil(0.64 / (1e-6 - 0.36 / complete) - complete - 1e-6)
    assert pair(0.8, allocation=keys | {"sd": 0.001})["allocation"]["cost"] == cost.min()


@pytest.mark.parametrize(
    ("correlation", "keys", "expected"),
    [
        (0, {"cost": {"complete": 20, "auxiliary": 1}, "budget": 110}, (5, 0, 100)),
        (0.9, {"cost": {"complete": 0.1, "auxiliary": 0.1}, "budget": 0.3}, (3, 0, 0.3)),
        (0, {"cost": {"complete": 2, "auxiliary": 1}, "sd": 0.1}, (100, 0, 200)),
        (0.9, {"cost": {"complete": 2, "auxiliary": 1}, "sd": 5}, (1, 0, 2)),
    ],
)
def test_allocation_buys_nothing_useless(pair, correlation, keys, expected):
    found = pair(correlation, allocation={"target": "y"} | keys)["allocation"]
    assert (found["complete"], found["auxiliary"], found["cost"]) == expected


def test_plans_from_a_pilot_carry_its_uncertainty(analyse, sample, random):
    from scipy.stats import invwishart

    rows = sample(25, 2, correlation=0.7)
    values = analyse(
        rows,
        draws=20_000,
        recovery={"target": "x1", "planned": 100, "complete": 75},
        allocation={"target": "x1", "cost": {"complete": 20, "auxiliary": 1}, "sd": 0.1},
    )
    drawn = invwishart(25, 24 * np.cov(rows.T)).rvs(20_000, random)
    explained = drawn[:, 0, 1] ** 2 / drawn[:, 0, 0] / drawn[:, 1, 1]
    required = np.where(explained > 0.25, explained / (1 / 100 - (1 - explained) / 75), np.inf)
    assert values["recovery"]["prob_feasible"] == pytest.approx((explained > 0.25).mean(), abs=0.015)
    assert values["recovery"]["required_median"] == pytest.approx(np.median(required) + 0.5, rel=0.02)
    assert values["recovery"]["canonical_correlation"] == pytest.approx(np.corrcoef(rows.T)[0, 1])
    plan = values["allocation"]
    shares = (1 - explained) / plan["complete"] + explained / (plan["complete"] + plan["auxiliary"])
    assert plan["prob_reached"] == pytest.approx((drawn[:, 1, 1] * shares < 0.01).mean(), abs=0.02)


def test_plan_from_a_prior_on_the_covariance_alone(analyse, random):
    from scipy.stats import invwishart

    scale = np.array([[4, 1.4], [1.4, 1]])
    plan = {"target": "y", "planned": 100, "complete": 70}
    values = analyse(
        variables=["x", "y"], covariance_prior={"df": 6, "scale": scale}, recovery=plan, draws=20_000
    )
    drawn = invwishart(6, scale).rvs(20_000, random)
    expected = (drawn[:, 0, 1] ** 2 / drawn[:, 0, 0] / drawn[:, 1, 1] > 0.3).mean()
    assert values["recovery"]["prob_feasible"] == pytest.approx(expected, abs=0.02)


@pytest.mark.parametrize("vague", [1e6, 1e9, 1e15])
def test_a_very_vague_prior_on_one_target_gives_the_plan_of_a_vague_one(vague):
    def plan(sd):
        spec = Path(__file__).parents[2] / "specs/recovery-two-targets.yaml"
        analysis = yaml.safe_load(spec.read_bytes())["analyses"][0]
        analysis["prior"]["covariance"]["sd"][2] = sd
        found = bayesreport.run({"title": "T", "analyses": [analysis]})["plan.allocation"]
        return found["complete"], found["auxiliary"]

    assert plan(vague) == plan(1e3)


def test_each_target_is_restored_where_their_combination_is_not(analyse):
    plan = {"target": ["y", "z"], "planned": 100, "complete": 99}
    found = analyse(variables=list("xyz"), covariance={"sd": 1, "correlation": 0.8}, recovery=plan)[
        "recovery"
    ]
    assert (found["feasible"], found["extra_each"]) == (False, {"y": 1, "z": 1})
    plan = {"target": ["y", "z"], "planned": 100, "complete": 80}
    covariance = {"sd": 1, "correlation": [[1, 0.8, 0.3], [0.8, 1, 0.2], [0.3, 0.2, 1]]}
    found = analyse(variables=list("xyz"), covariance=covariance, recovery=plan)["recovery"]
    assert found["extra_each"] == {"y": math.ceil(0.64 / (1 / 100 - 0.36 / 80)) - 100, "z": None}


def variance_of_pair(complete, auxiliary):
    """Of the target's mean, with unit sds and a correlation of 0.8."""
    return 0.36 / complete + 0.64 / (complete + auxiliary)


@pytest.mark.parametrize("held", [(10, 0), (10, 300), (70, 20), (200, 0)])
def test_rows_in_hand_count_towards_a_plan(analyse, held):
    plan = {"target": "y", "cost": {"complete": 20, "auxiliary": 1}, "sd": 0.1}
    plan["held"] = dict(zip(("complete", "auxiliary"), held, strict=True))
    found = analyse(variables=["x", "y"], covariance={"sd": 1, "correlation": 0.8}, allocation=plan)[
        "allocation"
    ]
    complete, auxiliary = np.mgrid[:101, :1000]
    reached = variance_of_pair(complete + held[0], auxiliary + held[1]) <= 0.01 + 1e-14
    assert found["cost"] == (20 * complete + auxiliary)[reached].min()
    assert found["variance"] == pytest.approx(
        variance_of_pair(found["complete"] + held[0], found["auxiliary"] + held[1])
    )


def test_rows_in_hand_come_from_the_data(analyse):
    plan = {"target": "x1", "cost": {"complete": 20, "auxiliary": 1}, "budget": 10, "held": True}
    found = analyse(
        [[1, 2], [2, 2], [3, None], [None, 1]], covariance={"sd": 1, "correlation": 0.8}, allocation=plan
    )
    assert found["allocation"]["held"] == {"complete": 2, "auxiliary": 1}
    assert found["allocation"]["variance"] == pytest.approx(variance_of_pair(2, 11))


def test_cheap_readings_may_be_free(analyse):
    keys = {"variables": ["x", "y"], "covariance": {"sd": 1, "correlation": 0.8}}
    plan = {"target": "y", "cost": {"complete": 20, "auxiliary": 0}}
    found = analyse(allocation=plan | {"sd": 0.1}, **keys)["allocation"]
    assert (found["complete"], found["auxiliary"], found["cost"]) == (37, 2368 - 37, 740)
    found = analyse(allocation=plan | {"budget": 1000}, **keys)["allocation"]
    sds = np.sqrt([variance_of_pair(50, found["auxiliary"] - less) / (0.36 / 50) for less in (0, 1)])
    assert found["complete"] == 50
    assert sds[0] <= 1.01 < sds[1]
