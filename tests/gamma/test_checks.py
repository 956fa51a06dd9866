import pytest
import yaml

import bayesreport

UNEVEN = [("A", 1, 10), ("B", 2, 10), ("C", 40, 10), ("D", 3, 10)]
BELOW = "test.prob_below > 0.95"


def failed(analysis):
    return [each.check.name for each in analysis.judgement.checks if not each.check.passed]


def test_page_one_speaks_in_the_users_words(events):
    words = {"event": "crash", "exposure": "hour"}
    found = events(data=(15, 88980), test={"value": "1/4000"}, words=words, claim="test.prob_below > 0.9")
    assert found.findings[0].startswith("The rate of crashes is below 2.5 per 10,000 hours.")
    assert "15 crashes in 88,980 hours" in " ".join(found.findings)
    missed = events(data=(15, 88980), test={"value": "1/4000"}, words=words, claim=BELOW)
    assert missed.findings[0].startswith("It is not shown that the rate of crashes is below")


@pytest.mark.parametrize(("value", "verdict"), [(1.6, "undecided"), (20, "holds"), (0.5, "fails")])
def test_uneven_rows_withhold_a_verdict_only_where_it_could_change(events, log, value, verdict):
    found = events(data=log(UNEVEN), test={"value": value}, claim=BELOW)
    assert (found.verdict, failed(found)) == (verdict, ["homogeneity"])


def test_the_lines_for_uneven_rows_can_be_typed_as_they_are(events, log):
    found = events(data=log(UNEVEN, by="site"), predict={"exposure": 10})
    assert "hierarchical-pooling" in " ".join(found.findings) and "further" not in " ".join(found.findings)
    (lines,) = (str(block).strip("`") for block in found.blocks if str(block).startswith("```"))
    pooled = bayesreport.run({"title": "T", "analyses": [{"id": "p", **yaml.safe_load(lines)}]})
    assert pooled["p.groups.C.median"] > 3


def test_an_uneven_control_counts_too(events, log):
    control = {"prior": "jeffreys", "data": log(UNEVEN)}
    assert events(data=(25, 40), control=control, claim="ratio.prob_below_one > 0.95").verdict == "undecided"


def test_a_prior_that_overrules_the_data(events):
    keys = {"prior": {"mean": 0.1, "sd": 0.01}, "test": {"value": 0.2}, "claim": BELOW}
    for data, name in (((9, 10), "conflict"), ((1, 4), "support"), (None, "support")):
        found = events(data=data, **keys)
        assert (found.verdict, failed(found)) == ("undecided", [name])
    assert events(data=(1, 10), **keys).verdict == "holds"


def test_blank_counts(events, log):
    data = log([("A", 1, 10), ("B", 3, 10), ("C", "", 200)])
    assert events(data=data, test={"value": 0.1}, claim=BELOW).verdict == "undecided"
    assert events(data=data, test={"value": 0.6}, claim=BELOW).verdict == "holds"
    assert "1 row has no outcome" in " ".join(events(data=data).findings)


def test_the_luckiest_of_many_groups(events, log):
    keys = {"test": {"value": 0.9}, "claim": f"groups.2.{BELOW}"}
    lucky = events(data=log([(n, y, 10) for n, y in enumerate([10, 12, 4, 9, 11, 13])], by="site"), **keys)
    assert (lucky.verdict, failed(lucky)) == ("undecided", ["many_groups"])
    real = events(data=log([(n, y, 100) for n, y in enumerate([100, 120, 40, 90, 110])], by="site"), **keys)
    assert real.verdict == "holds"


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"data": (3, 0)}, "exposure must be above 0"),
        ({"data": (0, 0)}, "needs an exposure above 0"),
        ({"data": (1.5, 2)}, "whole number"),
        ({"data": (1, 2), "margin": 0.7}, "needs a control"),
        ({"data": (1, 2), "prior": {"mean": 1, "sd": 1e9}}, "past the limit"),
        ({"data": (1, 2), "predict": {"exposure": 1e20}}, "limit of 1e12"),
    ],
)
def test_refusals(events, keys, message):
    with pytest.raises(bayesreport.InputError, match=message):
        events(**keys)


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (("B", 2, 0), "above 0"),
        (("B", 2, ""), "above 0"),
        (("B", 0, -1), "negative"),
        (("", 1, 1), "no group"),
    ],
)
def test_a_bad_row_is_refused_with_its_line(events, log, row, message):
    with pytest.raises(bayesreport.InputError, match=rf"log.csv:3.*{message}"):
        events(data=log([("A", 1, 1), row], by="site"))


def test_a_repaired_rate_keeps_its_unit(events):
    found = events(prior={"shape": 50, "rate": 1e6}, data=(30, 12_000), claim="posterior.mean < 0.001")
    assert "the rule needs less than 100 per 100,000" in " ".join(found.findings)
