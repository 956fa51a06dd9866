"""Looks, against a walk through every possible study and against published designs."""

import random
from collections import Counter
from functools import cache
from itertools import product

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from bayesreport_conjugate_beta.maths.comparison import Comparison
from bayesreport_conjugate_beta.maths.mixture import Mixture

PHASE_TWO = {"trials": 36, "above": 0.2, "probability": 0.86, "looks": {"from": 10}, "futility": 0.001}
PRIOR = {"alpha": 0.2, "beta": 0.8}


def predictive(parts, won, tried, more):
    weights = [w * stats.betabinom.pmf(won, tried, a, b) for w, a, b in parts]
    each = [stats.betabinom.pmf(range(more + 1), more, a + won, b + tried - won) for _, a, b in parts]
    return np.average(each, 0, weights)


def walk(sizes, decide, rates):
    """The chance of success and of an early stop, and the first arm's expected trials."""
    running, before, success, early, trials = {(0, 0): 1.0}, (0, 0), 0, 0, 0
    for size in sizes:
        more = [
            stats.binom.pmf(range(n - t + 1), n - t, p) for n, t, p in zip(size, before, rates, strict=True)
        ]
        reached = Counter()
        for ((x, y), mass), (i, p), (j, q) in product(running.items(), *map(enumerate, more)):
            reached[x + i, y + j] += mass * p * q
        running, before = {}, size
        for counts, mass in reached.items():
            if (outcome := decide(size, counts)) is None:
                running[counts] = mass
            else:
                success, trials = success + mass * outcome, trials + mass * size[0]
                early += mass * (size != sizes[-1])
    return success, early, trials


@pytest.mark.parametrize("seed", range(12))
def test_against_every_possible_study(rate, seed):
    rng, two = random.Random(seed), seed % 2
    parts = [[(w, rng.uniform(0.5, 4), rng.uniform(0.5, 4)) for w in (0.7, 0.3)] for _ in "ab"]
    n, m = (rng.randint(6, 9), rng.randint(4, 7)) if two else (rng.randint(15, 30), 0)
    upper, threshold = rng.random() < 0.5, rng.choice([0, -0.1, 0.1]) if two else rng.uniform(0.3, 0.7)
    futility, early = rng.choice([(0.15, None), (None, 0.95), (0.2, 0.93)])
    looks = sorted(rng.sample(range(1, n), 3))
    sizes = [(t, int(t * m / n + 0.5)) for t in [*looks, n]]

    @cache
    def shown(size, counts):
        arm, control = (
            Mixture.weighted(p).updated(x, t - x) for p, x, t in zip(parts, counts, size, strict=True)
        )
        return Comparison(arm, control).prob_past(threshold, upper) if two else arm.tail(threshold, upper)

    @cache
    def decide(size, counts):
        if size == (n, m):
            return bool(shown(size, counts) >= 0.9)
        if early and shown(size, counts) >= early:
            return True
        ahead = (
            predictive(p, x, t, end - t) for p, x, t, end in zip(parts, counts, size, (n, m), strict=True)
        )
        ends = product(*map(enumerate, ahead))
        prospect = sum(p * q * decide((n, m), (counts[0] + i, counts[1] + j)) for (i, p), (j, q) in ends)
        return False if futility and prospect < futility else None

    priors = [{"mixture": [{"weight": w, "alpha": a, "beta": b} for w, a, b in each]} for each in parts]
    rates = [(0.7, 0.3), (0.25, 0.5)]
    keys = {"trials": n, "above" if upper else "below": threshold, "probability": 0.9, "looks": looks}
    keys |= {"futility": futility, "early_success": early, "rates": [list(p) if two else p[0] for p in rates]}
    seen, counts = sizes[1], tuple(rng.randint(0, t) for t in sizes[1])
    arms = [
        {"prior": p, "data": {"successes": x, "trials": t}}
        for p, x, t in zip(priors, counts, seen, strict=True)
    ]
    design = rate(**arms[0], control=arms[1] if two else None, design={**keys, "control_trials": m or None})[
        "design"
    ]
    found = [design[name] for name in ("success_probability", "early_stop_probability", "expected_trials")]
    assert np.transpose(found) == approx(np.array([walk(sizes, decide, pair) for pair in rates]))
    assert (
        design["decision"]
        == {True: "stop-success", False: "stop-futility", None: "continue"}[decide(seen, counts)]
    )
    for size, boundary in zip(sizes, design["boundaries"], strict=True):
        for name, outcome in (("success", True), ("futility", False)):
            pick = min if upper == outcome else max
            edges = [
                pick((x for x in range(size[0] + 1) if decide(size, (x, y)) is outcome), default=None)
                for y in range(size[1] + 1)
            ]
            assert boundary[name] == (edges if two else edges[0])


def test_the_design_of_lee_and_liu(rate):
    design = rate(prior=PRIOR, design={**PHASE_TWO, "rates": [0.2, 0.4]})["design"]
    assert design["success_probability"] == approx([0.088, 0.906], abs=5e-4)
    assert design["expected_trials"][0] == approx(27.67, abs=5e-3)
    first_at = {each["futility"]: each["trials"] for each in reversed(design["boundaries"])}
    assert [first_at[count] for count in range(11)] == [10, 17, 21, 24, 27, 29, 31, 33, 34, 35, 36]


def test_assurance_is_the_power_averaged_over_the_prior(rate):
    nodes, weights = np.polynomial.legendre.leggauss(20)
    design = rate(design={**PHASE_TWO, "early_success": 0.99, "rates": list((nodes + 1) / 2)})["design"]
    assert design["assurance"] == approx(weights @ design["success_probability"] / 2)


@pytest.mark.parametrize(
    ("successes", "trials", "decision", "success", "headline"),
    [
        (5, 20, "continue", None, "Continue the study."),
        (1, 17, "stop-futility", False, "Stop the study: it is unlikely"),
        (9, 12, "stop-success", True, "Stop the study: it has met its goal"),
        (7, 7, "continue", None, "Continue the study."),
        (11, 36, "success", True, "The study met its goal."),
    ],
)
def test_page_one_says_continue_or_stop(rate, successes, trials, decision, success, headline):
    design = {**PHASE_TWO, "early_success": 0.9999}
    result = rate(prior=PRIOR, data={"successes": successes, "trials": trials}, design=design)
    assert (result["design.decision"], result["design.success"]) == (decision, success)
    assert result.findings[0].startswith(headline)


def test_a_study_that_went_past_a_stop_gets_no_verdict(rate):
    keys = {"prior": PRIOR, "design": PHASE_TWO, "claim": "design.success == true"}
    late = rate(data={"sequence": "N" * 10 + "RN" * 13, "success": "R"}, **keys)
    assert late.verdict == "undecided"
    assert "stop for futility after 10 trials" in late.findings[0]
    assert rate(data={"sequence": "RNN" * 12, "success": "R"}, **keys).verdict == "holds"


def test_totals_can_prove_a_missed_stop(rate):
    result = rate(
        data={"successes": 0, "trials": 14}, design={**PHASE_TWO, "looks": [12, 24], "futility": 0.05}
    )
    assert "stop for futility after 12 trials" in result.findings[0]


def test_a_look_at_arms_that_filled_unevenly_uses_their_counts(rate):
    design = {"trials": 60, "control_trials": 60, "above": 0, "probability": 0.975}
    result = rate(
        data={"successes": 25, "trials": 31},
        control={"prior": "uniform", "data": {"successes": 6, "trials": 29}},
        design={**design, "looks": [30], "early_success": 0.999},
    )
    assert result["design.decision"] == "stop-success"


def test_a_size_and_a_probability_allow_for_the_looks(rate):
    rule = {"above": 0.2, "looks": {"from": 10, "every": 5}, "futility": 0.05, "false_positive_limit": 0.1}
    found = rate(design={**rule, "power": {"rate": 0.45, "at_least": 0.9}})["design"]
    assert found["false_positive_rate"] <= 0.1 and found["power"] >= 0.9
    for trials in range(11, found["trials"]):
        assert rate(design={**rule, "trials": trials, "power": {"rate": 0.45}})["design.power"] < 0.9
