import numpy as np
import pytest
from pytest import approx

import bayesreport
from bayesreport_hierarchical_pooling.maths import marginals
from bayesreport_hierarchical_pooling.maths.likelihoods import Binomial, Normal, Poisson
from bayesreport_hierarchical_pooling.maths.posterior import fit
from bayesreport_hierarchical_pooling.maths.slices import Model, Prior

ONE_ODD = "trials", [20, 22, 19, 25, 21, 80, 18], [100] * 7


def failed(analysis):
    return [each.check.name for each in analysis.judgement.checks if not each.check.passed]


@pytest.mark.parametrize("upper", [True, False])
@pytest.mark.parametrize("kind", [Binomial, Poisson, Normal])
def test_the_predictive_tail_against_draws(kind, upper):
    posterior = fit(Model(kind(np.array([3.0, 5, 9]), np.full(3, 20.0)), np.ones(3), Prior(0, 3, 1)))
    random = np.random.default_rng(0)
    eta = marginals.new_group(posterior).quantiles((np.arange(1000) + 0.5) / 1000)[:, 0].repeat(200)
    rate = kind.natural(eta)
    draw = {Binomial: lambda: random.binomial(12, rate), Poisson: lambda: random.poisson(12 * rate)}
    drawn = draw.get(kind, lambda: random.normal(eta, 12))()
    tail = marginals.predictive_tail(posterior, kind(np.array([6.0]), np.array([12.0])), upper)
    assert tail == approx(np.mean(drawn >= 6 if upper else drawn <= 6), abs=0.004)


@pytest.mark.parametrize(("value", "verdict"), [(0.3, "undecided"), (0.6, "holds"), (0.15, "fails")])
def test_an_outlier_withholds_a_verdict_only_where_it_could_change(pooled, value, verdict):
    found = pooled(*ONE_ODD, test={"value": value}, claim="typical.prob_below > 0.95")
    assert (found.verdict, failed(found)) == (verdict, ["outlier"])
    assert "“G6”, at 80%" in " ".join(found.findings)


def test_a_claim_about_the_outlier_goes_by_its_own_data(pooled):
    assert pooled(*ONE_ODD, test={"value": 0.6}, claim="groups.G6.prob_above > 0.95").verdict == "holds"


def test_groups_that_stand_out(pooled):
    found = pooled("trials", [100, 150, 200, 210, 190, 260, 330, 1], [1000] * 7 + [2])
    assert found.values["standing_out"] == {"above": ["G7"], "below": ["G1"]}
    assert "“G7” stands out as high" in " ".join(found.findings)


@pytest.mark.parametrize(
    ("data", "prior", "name"),
    [
        (([-3, -1, 4, 2], [0.2] * 4), (0, 2, 0.02), "conflict"),
        (([-3, -2, -3, -2], [2] * 4), (3, 0.3, 0.1), "conflict"),
        (([-3, -1], [10, 10]), (5, 0.5, 0.1), "support"),
    ],
)
def test_a_prior_that_makes_the_claim(pooled, data, prior, name):
    found = pooled("estimates", *data, prior, test={"value": 0}, claim="typical.prob_above > 0.95")
    assert (found.verdict, failed(found)) == ("undecided", [name])


def test_a_prior_that_fits_badly_troubles_only_who_borrows_it(pooled):
    later = {
        "id": "b",
        "plugin": "conjugate-gamma",
        "prior": "{{ a.as_prior }}",
        "data": {"events": 1, "exposure": 9},
    }
    later |= {"test": {"value": 1}, "claim": "test.prob_below > 0.9"}
    both = pooled("events", [1, 400, 30, 2, 9000], [50] * 5, (0, 5, 3), [later])
    assert failed(both["a"]) == ["prior_fit"] and both["b"].verdict == "undecided"
    assert both["a"].findings[0].startswith("The typical event rate is about")
    assert "prior" not in " ".join(both["a"].findings)


def test_blank_outcomes(pooled, desk):
    file = desk.write("d.csv", "lot,ok,n\nA,45,50\nB,47,50\nC,46,50\nD,44,50\nA,,50\nB,,50\nC,,50\n")
    data = {"file": str(file), "by": "lot", "successes": "ok", "trials": "n"}
    found = pooled("trials", [], [], data=data, test={"value": 0.75}, claim="typical.prob_above > 0.95")
    assert (found.verdict, failed(found)) == ("undecided", ["blanks"])


@pytest.mark.parametrize(
    ("data", "keys", "message"),
    [
        (("trials", [1], [2]), {}, "at least 2 groups"),
        (("trials", [1, 0], [2, 0]), {}, "at least 2 groups"),
        (("trials", [3, 1], [2, 2]), {}, "must not exceed"),
        (("trials", [1, 1], [2, 1e11]), {}, "'G2' has a count past the limit"),
        (("trials", [1, 1], [2, 2]), {"test": {"value": 30}}, "between 0 and 1"),
        (("trials", [1, 1, 1], [2, 2, 2]), {"leave_out": "G4"}, "no group 'G4'"),
        (("trials", [1, 1], [2, 2]), {"prior": (0, 1000, 1)}, "past the limit .* logit"),
        (
            ("events", [0] * 99, range(1, 100)),
            {"prior": (0, 100, 10)},
            "too wide .* 43 groups of different sizes",
        ),
        (("events", [1, 1], [2, 2]), {}, "weak is for successes"),
        (("estimates", [1, 1], [2, 0]), {"prior": (0, 1, 1)}, "se"),
    ],
)
def test_refusals(pooled, data, keys, message):
    with pytest.raises(bayesreport.InputError, match=message):
        pooled(*data, **keys)


def test_groups_of_two_kinds_are_refused(pooled):
    groups = {"A": {"successes": 1, "trials": 2}, "B": {"events": 1, "exposure": 2}}
    with pytest.raises(bayesreport.InputError, match="must have successes and trials"):
        pooled("trials", [], [], data={"groups": groups})


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("A,2,1", "already has an estimate"),
        ("C,2,", "no standard error"),
        ("C,2,0", "above 0"),
        (",2,1", "no group"),
    ],
)
def test_a_bad_row_is_refused_with_its_line(pooled, desk, row, message):
    file = desk.write("d.csv", f"study,d,se\nA,1,1\nB,1,1\n{row}\n")
    data = {"file": str(file), "by": "study", "estimate": "d", "se": "se"}
    with pytest.raises(bayesreport.InputError, match=rf"d.csv:4.*{message}"):
        pooled("estimates", [], [], (0, 1, 1), data=data)


@pytest.mark.parametrize("odd", [(150, 155), (150, 5), (150, 155, 148)])
def test_outliers_do_not_hide_each_other(pooled, odd):
    counts = [50, 55, 48, 60, 52, 51, 49, 53, *odd]
    found = pooled("trials", counts, [200] * len(counts))
    assert failed(found) == ["outlier"]
    assert all(f"“G{9 + at}”" in found.findings[0] for at in range(len(odd)))
    assert "about 26.1%" in " ".join(found.findings)


def test_a_prior_that_errs_by_being_flatter_may_be_borrowed(pooled):
    found = pooled("estimates", [0, 0.02, -0.02], [0.1] * 3, (0, 2, 0.5))
    assert found.values["prior_fit"]["error"] > 0.1 and not failed(found)
