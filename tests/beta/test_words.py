"""The user's nouns, and a posterior as the next prior."""

import pytest
from pytest import approx

from bayesreport_conjugate_beta.keys import BetaKeys
from bayesreport_conjugate_beta.words import Words


def words(**keys):
    return Words.of(BetaKeys(prior="uniform", **keys))


def test_nouns_come_from_words_or_else_from_the_data():
    own = words(words={"trial": ["person", "people"], "success": "death"})
    assert (str(own.outcome(1, 2814)), own.rate) == ("1 death out of 2,814 people", "rate of deaths")
    assert str(words(words={"success": "passed"}).outcome(3, 4)) == "3 passed out of 4 trials"
    assert words(data={"file": "x", "column": "result", "success": "pass"}).rate == "rate of “pass”"
    assert words(data={"file": "x", "column": "bought", "success": 1}).rate == "rate of “bought”"


def test_arms_are_named_by_what_tells_them_apart():
    new, old = ({"file": "x", "successes": "s", "trials": "n", "where": {"arm": a}} for a in ("new", "old"))
    found = words(data=new, control={"prior": "uniform", "data": old})
    assert (found.name, found.control) == ("“new”", "“old”")
    assert words(data=new, control={"prior": "uniform", "data": old, "name": "placebo"}).control == "placebo"


@pytest.mark.parametrize("robust", [None, 0.2])
def test_two_updates_through_as_prior_are_one(rate, robust):
    start = {"prior": {"alpha": 6, "beta": 14}, "robust": robust}
    first = rate(**start, data={"successes": 7, "trials": 20})
    second = rate(prior=first["as_prior"], data={"successes": 12, "trials": 30})
    assert second["posterior.eti"] == approx(
        rate(**start, data={"successes": 19, "trials": 50})["posterior.eti"]
    )


def test_a_margin_between_two_uniform_rates_is_a_triangle(rate):
    found = rate(control={"prior": "uniform"}, margin="-10%")["difference"]
    assert (found["prob_below_margin"], found["prob_above_margin"]) == approx((0.405, 0.595))
