import itertools
import math
import random
from fractions import Fraction

import pytest

import bayesreport

EVEN = {"a": 0.5, "b": 0.5}


def binomial(successes, trials, a=0.3, b=0.6):
    return {"binomial": {"successes": successes, "trials": trials, "rate": {"a": a, "b": b}}}


def test_the_mouse(analyse, mouse):
    values = analyse(**mouse, groups={"carrier": ["Bb", "bb"]}).values
    assert values["exact"] == {"BB": "64/65", "Bb": "1/65", "bb": "0"}
    assert values["steps"][0]["exact"] == {"BB": "1/3", "Bb": "2/3", "bb": "0"}
    assert values["posterior"] == pytest.approx({"BB": 64 / 65, "Bb": 1 / 65, "bb": 0}, rel=1e-14)
    assert values["log10_bayes_factor"]["BB"] == pytest.approx(math.log10(192))
    assert values["log10_bayes_factor"]["bb"] == values["log10_posterior"]["bb"] == -math.inf
    assert values["groups"]["carrier"] == pytest.approx(1 / 65)
    assert values["most_probable"] == "BB"


def test_random_studies_match_exact_arithmetic_and_brute_force(analyse):
    rng = random.Random(3)
    for _ in range(40):
        names = list("abcd")[: rng.randint(2, 4)]
        weights = {name: rng.randint(1, 9) for name in names}
        steps = [{name: Fraction(rng.randint(1, 7), 7) for name in names} for _ in range(rng.randint(0, 3))]
        loss = {action: {name: rng.randint(-5, 9) for name in names} for action in "xyz"}
        up = {name: Fraction(rng.randint(0, 6), 6) for name in names}
        chances = {name: {"up": up[name], "down": 1 - up[name]} for name in names}
        values = analyse(
            prior_odds=weights,
            evidence=[{"likelihood": {name: str(p) for name, p in step.items()}} for step in steps],
            loss=loss,
            next={"probabilities": {h: {o: str(p) for o, p in row.items()} for h, row in chances.items()}},
        ).values

        joint = {name: Fraction(weights[name]) * math.prod(step[name] for step in steps) for name in names}
        belief = {name: weight / sum(joint.values()) for name, weight in joint.items()}
        expected = {action: sum(belief[h] * loss[action][h] for h in names) for action in loss}
        informed = sum(belief[h] * min(loss[action][h] for action in loss) for h in names)
        best_rule = min(
            sum(belief[h] * (up[h] * loss[if_up][h] + (1 - up[h]) * loss[if_down][h]) for h in names)
            for if_up, if_down in itertools.product(loss, repeat=2)
        )
        odds = belief["a"] / (1 - belief["a"]) / Fraction(weights["a"], sum(weights.values()) - weights["a"])
        assert values["exact"] == {name: str(p) for name, p in belief.items()}
        assert values["posterior"] == pytest.approx(belief)
        assert values["log10_bayes_factor"]["a"] == pytest.approx(math.log10(odds))
        assert values["decision"]["action"] == min(expected, key=expected.get)
        assert values["decision"]["expected_loss"] == pytest.approx(expected)
        assert values["decision"]["evpi"] == pytest.approx(min(expected.values()) - informed)
        assert values["next"]["evsi"] == pytest.approx(min(expected.values()) - best_rule, rel=1e-9, abs=0)
        assert values["next"]["predictive"]["up"] == pytest.approx(sum(belief[h] * up[h] for h in names))


@pytest.mark.parametrize(
    "evidence",
    [
        [binomial(4, 5), binomial(5, 7)],
        [binomial(5, 7), binomial(4, 5)],
        [binomial(3, 4) | {"times": 3}, binomial(0, 1) | {"times": 0}],
        [{"likelihood": {"a": 0.3, "b": 0.6}, "times": 9}, {"likelihood": {"a": 7, "b": 4}, "times": 3}],
        [binomial(9, 12), {"likelihood": {"a": 1e-200, "b": 1e-200}, "times": 5}],
        [
            {
                "categorical": {
                    "counts": {"hit": 9, "miss": 3},
                    "probabilities": {"b": {"miss": 0.4, "hit": 0.6}, "a": {"hit": 0.3, "miss": 0.7}},
                }
            }
        ],
    ],
    ids=["split", "reordered", "repeated", "scaled", "ancillary", "categorical"],
)
def test_only_the_likelihood_matters(evidence, analyse):
    odds = 0.5**9 * (7 / 4) ** 3
    assert analyse(prior=EVEN, evidence=evidence).values["posterior"]["a"] == pytest.approx(odds / (1 + odds))


def test_a_beta_rate_gives_an_exact_fraction(analyse):
    # One chance in four under a; under b the three counts of successes are equally likely.
    values = analyse(prior=EVEN, evidence=[binomial(2, 2, 0.5, {"alpha": 1, "beta": 1})]).values
    assert values["exact"]["a"] == "3/7"
    assert values["posterior"]["a"] == pytest.approx(3 / 7)


@pytest.mark.parametrize(
    "step", [{"poisson": {"count": 3, "rate": {"a": 1, "b": 2}}}, binomial(500, 1000), binomial(1, 10**9)]
)
def test_a_fraction_that_is_long_or_does_not_exist_is_undefined(step, analyse):
    assert analyse(prior=EVEN, evidence=[step]).values["exact"] == {"a": None, "b": None}


def test_a_hypothesis_comes_back_from_beyond_the_range_of_floats(analyse):
    there, back = ({"likelihood": {"a": a, "b": b}, "times": 2000} for a, b in [(1, 0.5), (0.5, 1)])
    assert analyse(prior=EVEN, evidence=[there, back]).values["posterior"] == pytest.approx(EVEN)
    values = analyse(prior=EVEN, evidence=[there]).values
    assert values["log10_bayes_factor"]["a"] == pytest.approx(2000 * math.log10(2))
    assert values["log10_posterior"]["b"] == pytest.approx(-2000 * math.log10(2))


def test_a_tie_has_no_most_probable_hypothesis(analyse):
    values = analyse(prior={"a": 0.1, "b": 0.9}, evidence=[{"likelihood": {"a": 0.9, "b": 0.1}}]).values
    assert values["most_probable"] is None


def test_a_certain_prior_has_no_bayes_factor(analyse):
    values = analyse(prior={"a": 1, "b": 0}, evidence=[{"likelihood": {"a": 0.1, "b": 1}}]).values
    assert values["log10_bayes_factor"] == {"a": None, "b": pytest.approx(1)}


def test_a_uniform_prior_takes_its_names_from_the_list_or_the_evidence(analyse):
    assert analyse(prior="uniform", hypotheses=["x", None, "010"]).values["exact"]["null"] == "1/3"
    assert analyse(prior="uniform", evidence=[binomial(1, 1)]).values["exact"]["a"] == "1/3"


def test_a_cost_that_all_actions_share_changes_nothing(analyse):
    loss = {"x": {"a": 1e15 + 2, "b": 1e15}, "y": {"a": 1e15, "b": 1e15 + 1}}
    decision = analyse(prior=EVEN, loss=loss).values["decision"]
    assert (decision["action"], decision["evpi"]) == ("y", 0.5)


def test_a_chain_of_two_analyses_equals_one_with_all_the_evidence(analyse, mouse):
    first = {"id": "coat", "plugin": "discrete-hypothesis", **mouse, "evidence": mouse["evidence"][:1]}
    second = {**first, "id": "pups", "prior": "{{ coat.as_prior }}", "evidence": mouse["evidence"][1:]}
    chained = bayesreport.run({"title": "Chain", "analyses": [first, second]}).analyses["pups"]
    assert chained.values["posterior"] == pytest.approx({"BB": 64 / 65, "Bb": 1 / 65, "bb": 0})


def test_as_prior_rules_out_only_what_is_impossible(analyse):
    evidence = [{"likelihood": {"a": 1, "b": 1e-200, "c": 0}, "times": 2}]
    prior = analyse(prior="uniform", evidence=evidence).values["as_prior"]
    assert (prior["a"], prior["c"]) == (1, 0)
    assert 0 < prior["b"] < 1e-300
