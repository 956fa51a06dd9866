import math
import random

import mpmath
import pytest

import bayesreport

# y = 1 − (x − 0.3)², whose noise depends on x alone, as it would with one seed.
HILL = """\
import math
import bayesreport as br

class Keys(br.Params):
    x: br.Number = 0
    noise: br.NonNegative = 0

def run(keys, context):
    y = 1 - (keys.x - 0.3) ** 2 + keys.noise * math.sin(1000 * keys.x)
    error = (lambda path: keys.noise) if keys.noise else None
    return br.Result({"y": y, "unwanted": lambda: 1 / (keys.x == 0)}, monte_carlo_error=error)

@br.hookimpl
def bayesreport_analysis():
    return br.Analysis("hill", Keys, run)
"""
COIN = {
    "plugin": "conjugate-beta",
    "prior": {"alpha": 1, "beta": 1},
    "data": {"successes": 9, "trials": 12},
    "test": {"value": 0.5},
    "claim": "test.prob_above > 0.95",
}


def above_half(alpha, beta):
    return float(mpmath.betainc(alpha, beta, 0.5, 1, regularized=True))


@pytest.fixture
def study(desk):
    desk.write("mine/hill.py", HILL)

    def run(target, **keys):
        tracked = {"track": ["y"]} if target["plugin"] == "hill" else {}
        analyses = [
            {"id": "s", "plugin": "sensitivity", "target": "t", **tracked, **keys},
            {"id": "t", **target},
        ]
        # As HTML, so that every figure is drawn.
        spec = {"title": "T", "analyses": analyses}
        return bayesreport.build(spec, formats="html", plugins_dir="mine").analyses["s"]

    return run


def test_scenarios(study):
    priors = {"Fair": (5, 5), "Tails": (10, 1), "Heads": (1, 10)}
    found = study(
        COIN, scenarios={name: {"prior": {"alpha": a, "beta": b}} for name, (a, b) in priors.items()}
    )
    for name, (a, b) in priors.items():
        assert found[f"scenarios.{name}.tracked.test.prob_above"] == pytest.approx(above_half(a + 9, b + 3))
    assert found["robust"] is False
    assert found.findings == ["The verdict would change under “Fair” and “Heads”."]


def test_the_standard_checks_of_a_rate(study):
    found = study(COIN)
    strength = mpmath.findroot(
        lambda k: mpmath.betainc(k / 2 + 9, k / 2 + 3, 0.5, 1, regularized=True) - 0.95, 2
    )
    points = [point for search in found["searches"].values() for point in search["at"]]
    assert any(point == pytest.approx(float(strength), rel=1e-9) for point in points)
    assert 9 in points
    assert 1 <= len(found.findings) <= 2


@pytest.mark.parametrize(("start", "stop", "expected"), [(9, 0, [8]), (0, 12, [9]), (9, 12, [])])
def test_a_count_tips_at_the_first_whole_number_past_the_change(study, start, stop, expected):
    assert (
        study(COIN, tipping={"vary": "data.successes", "from": start, "to": stop})["tipping.at"] == expected
    )


def test_a_large_count_is_bisected(study):
    target = COIN | {"data": {"successes": 600_000, "trials": 1_000_000}, "claim": "mle >= 0.512345"}
    assert study(target, tipping={"vary": "data.successes", "from": 600_000, "to": 0})["tipping.at"] == [
        512_344
    ]


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        ("y > 0", [-0.7, 1.3]),
        ("y > 0.999999", [0.299, 0.301]),
        (["y > 0.75", "y < 0.7501"], [-0.2, 0.3 - math.sqrt(0.2499), 0.3 + math.sqrt(0.2499), 0.8]),
        ("y > 2", []),
    ],
)
def test_windows_narrower_than_a_step_are_found(study, claim, expected):
    found = study({"plugin": "hill", "claim": claim}, tipping={"vary": "x", "from": -7, "to": 10})
    assert found["tipping.at"] == pytest.approx(expected, rel=1e-7)
    if not expected:
        assert found.findings == ["The verdict is the same at every value of the x tried, from −7 to 10."]


def test_noise_is_no_finding(study):
    target = {"plugin": "hill", "noise": 0.02, "claim": "y > 0.9", "accept": {"simulation_error": "A test."}}
    found = study(target, scenarios={"Near": {"x": -0.0015}})
    assert (found["scenarios.Near.claim_holds"], found["robust"]) == (False, True)
    assert "Simulation error leaves open" in found.findings[0]
    found = study(target, tipping={"vary": "x", "from": 0.3, "to": 1, "steps": 500})
    assert found["tipping.at"] == pytest.approx([0.3 + math.sqrt(0.1)], abs=0.04)


@pytest.mark.parametrize("betas", [[2], [1, 3, 30], {"from": 1, "to": 100, "steps": 25, "scale": "log"}])
def test_a_grid_is_every_combination(study, betas):
    found = study(COIN, grid={"prior.alpha": [5, 1, "1/2"], "prior.beta": betas})
    listed = betas if isinstance(betas, list) else [100 ** (step / 24) for step in range(25)]
    chances = [above_half(a + 9, b + 3) for a in (5, 1, 0.5) for b in listed]
    assert found["grid.points"] == len(chances)
    assert found["grid.range.test.prob_above"] == pytest.approx([min(chances), max(chances)])
    assert found["grid.share_holding"] == sum(chance > 0.95 for chance in chances) / len(chances)


def test_grids_of_names_of_counts_and_of_three_keys(study):
    assert study(COIN, grid={"prior": ["uniform", "jeffreys", {"mean": 0.5, "sd": 0.1}]})["grid.points"] == 3
    assert study(COIN, grid={"data.successes": {"from": 0, "to": 12, "steps": 40}})["grid.points"] == 13
    assert study(COIN, grid={"prior": ["uniform", "jeffreys"], "test.value": [0.4, 0.5]})["grid.points"] == 4
    assert study(COIN, grid={"prior.alpha": [1, 2], "prior.beta": [1, 2], "level": [0.9]})["grid.points"] == 4


def test_power_scaling_is_the_derivative(study):
    found = study(COIN | {"prior": {"alpha": 5, "beta": 3}}, track="posterior.mean", power_scaling=True)
    prior = mpmath.diff(lambda g: (4 * g + 10) / (6 * g + 14), 1)
    likelihood = mpmath.diff(lambda g: (5 + 9 * g) / (8 + 12 * g), 1)
    assert found["power_scaling.prior.posterior.mean"] == pytest.approx(float(prior))
    assert found["power_scaling.likelihood.posterior.mean"] == pytest.approx(float(likelihood))


def test_a_flat_prior_is_no_sign_of_robustness(study):
    found = study(COIN, track="posterior.mean", power_scaling=True)
    assert (found["power_scaling.prior.posterior.mean"], found["robust"]) == (None, None)
    assert "could not be judged" in found.findings[0]


def test_contamination_bounds_are_the_extremes_over_point_masses(study):
    generator = random.Random(4)
    for _ in range(3):
        s, f, share = generator.randint(1, 9), generator.randint(1, 9), generator.uniform(0.01, 0.5)
        found = study(COIN | {"data": {"successes": s, "failures": f}}, contamination=share)
        kept, chance = (1 - share) * float(mpmath.beta(s + 1, f + 1)), above_half(s + 1, f + 1)
        masses = [
            (x > 0.5, share * x**s * (1 - x) ** f) for x in [0.5 + 1e-12, *(n / 5000 for n in range(5001))]
        ]
        extremes = [(kept * chance + inside * mass) / (kept + mass) for inside, mass in masses]
        assert found["contamination.bounds.test.prob_above"] == pytest.approx(
            [min(extremes), max(extremes)], 1e-5
        )


def test_a_missing_ability_is_said(study):
    found = study({"plugin": "hill", "claim": "y > 0"}, power_scaling=True, contamination=0.1)
    assert (found["power_scaling.prior.y"], found["contamination.bounds"]) == (None, None)
    assert sum("The hill plugin does not offer" in str(block) for block in found.blocks) == 2


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        (
            "scenarios:\n      A: {level: 0.9}\n      B: {level: 2}",
            "s.yaml:14:7: scenarios.B: level: must be below 1",
        ),
        ("scenarios: {A: {levle: 0.9}}", "did you mean 'level'"),
        (
            "track: [posterior.maen]",
            "track.0: there is no value 'posterior.maen'; did you mean 'posterior.mean'",
        ),
        ("track: [posterior]", "several values"),
        ("grid: {data.successes: [1, 13]}", "s.yaml:12:5: grid: at data.successes = 13"),
        ("grid: {a: {from: 1, to: 2, steps: 1e4}, b: {from: 1, to: 2, steps: 1e4}}", "limit of 500,000"),
        ("grid: {level: {from: 0, to: 1, scale: log}}", "above 0"),
        ("tipping: {vary: level, from: 0.5, to: 2}", "at level = 2"),
        ("tipping: {vary: level, from: 0.5, to: 0.5}", "must differ"),
    ],
)
def test_refusals(desk, keys, expected):
    spec = (
        f"{desk.coin}    claim: mle > 0.5\n  - id: s\n    plugin: sensitivity\n    target: coin\n    {keys}"
    )
    assert expected in desk.refusal(spec)


def test_circular_and_unknown_targets(desk):
    spec = "title: T\nanalyses:\n- {id: a, plugin: sensitivity, target: bb}\n"
    spec += "- {id: bb, plugin: sensitivity, target: X}"
    assert "draws on itself" in desk.refusal(spec.replace("X", "a"))
    assert "there is no analysis 'aa'; did you mean 'a'?" in desk.refusal(spec.replace("X", "aa"))


def test_a_fault_of_the_target_is_told_once_at_its_own_line(desk):
    spec = f"{desk.coin}    claim: mel > 0.5\n  - {{id: s, plugin: sensitivity, target: coin}}"
    assert desk.refusal(spec) == "s.yaml:8:5: claim: there is no value 'mel'; did you mean 'mle'?"


def test_a_search_that_the_plugin_knows_is_told_in_its_words(study):
    def finding(mean):
        fixed = {"prior": {"mean": mean, "strength": 2}}
        return study(COIN, tipping={"vary": "prior.strength", "from": 0.1, "to": 99, "with": fixed}).findings[
            0
        ]

    assert "is about 50%" in finding(0.5)
    assert "other settings" not in finding(0.5)
    assert finding(0.3).endswith("That is with other settings (prior mean: 0.3).")


def test_a_search_says_nothing_of_what_lies_between_it_and_the_stated_value(study):
    found = study({"plugin": "hill", "claim": "y > 0"}, tipping={"vary": "x", "from": 1, "to": 3})
    assert found.findings == ["The verdict would change if the x were anywhere from 1.30 to 3."]


def test_power_scaling_sees_a_prior_that_rules_the_control_alone(study):
    control = {"prior": {"alpha": 50, "beta": 150}, "data": {"successes": 2, "trials": 8}}
    target = {"plugin": "conjugate-beta", "prior": "uniform", "data": {"successes": 20, "trials": 40}}
    found = study(target | {"control": control}, track="difference.prob_positive", power_scaling=True)
    assert "rests more on the prior" in found.findings[0]
