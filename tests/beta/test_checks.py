"""Data that break the model: the verdict is withheld where that matters, and only there."""

import re

import pytest
import yaml

import bayesreport

UNEVEN = "lot,s,n\n" + "".join(
    f"L{i},{s},400\n" for i, s in enumerate([399, 398, 400, 399, 400, 398, 399, 400, 370, 377])
)
SPLIT = "arm,site,s,n\nnew,x,420,6000\nnew,y,15,1000\nold,y,120,6000\nold,x,95,1000\n"
COUNTS = {"successes": "s", "trials": "n"}
HIGHER = "difference.prob_positive > 0.95"


def above(value, group=None):
    return {"test": {"value": value}, "claim": f"{f'groups.{group}.' if group else ''}test.prob_above > 0.95"}


def outcome(result):
    return result.verdict, [check.name for check in result.checks if not check.passed]


def page(result):
    return " ".join(result.findings)


def counts(successes, trials):
    return {"successes": successes, "trials": trials}


def groups(successes, trials):
    return {"groups": {f"g{index}": counts(won, trials) for index, won in enumerate(successes)}}


def arms(data, **keys):
    new, old = ({**data, "where": {"arm": name}} for name in ("new", "old"))
    return {"data": new, "control": {"prior": "uniform", "data": old}, **keys}


@pytest.mark.parametrize("by", [None, "lot"])
def test_uneven_rows_withhold_a_near_claim_only(rate, table, by):
    data = {"file": table(UNEVEN), **COUNTS, "by": by}
    assert outcome(rate(data=data, **above(0.97))) == ("undecided", ["homogeneity"])
    assert outcome(rate(data=data, **above(0.8))) == ("holds", ["homogeneity"])
    assert rate(data=data, **above(0.995)).verdict == "fails"
    assert rate(data=data, **above(0.97), accept={"homogeneity": "All of it."}).verdict == "holds"
    assert rate(data=data).findings[0].endswith("differ too much to be added up.")
    ahead = {"predict": {"trials": 400, "at_least": 388}, "claim": "predictive.prob_at_least > 0.95"}
    assert rate(data=data, **ahead).verdict == "undecided"


def test_the_lines_that_the_cure_gives_can_be_run(rate, table, tmp_path, monkeypatch):
    result = rate(data={"file": table(UNEVEN), **COUNTS}, **above(0.97))
    assert "hierarchical-pooling" in page(result)
    lines = re.search("```(.*)```", " ".join(map(str, result.blocks)), re.DOTALL)[1]
    monkeypatch.chdir(tmp_path)
    pooled = bayesreport.run({"title": "Test", "analyses": [{"id": "a", **yaml.safe_load(lines)}]}).analyses[
        "a"
    ]
    assert len(pooled["groups"]) == 10
    assert pooled.verdict != "holds"


@pytest.mark.parametrize(
    ("sequence", "verdict", "detail"),
    [
        ("P" * 240 + "F" * 9, "undecided", "100% up to number 240, and 0% after"),
        (("P" * 71 + "F" * 7 + "P" * 40) * 5, "undecided", "come in runs"),
        ("PPPPPPPPFPPPPPPPPPPPPPPPPPPPPP" * 8, "holds", "Counted as failures: “F”."),
    ],
)
def test_stretches_of_a_sequence(rate, table, sequence, verdict, detail):
    result = rate(data={"sequence": sequence, "success": "P"}, **above(0.92))
    assert (result.verdict, detail in page(result)) == (verdict, True)


def test_the_order_of_a_table_counts_unless_it_is_sorted_by_outcome(rate, table):
    def verdict(outcomes):
        data = {"file": table("r\n" + "\n".join(outcomes)), "column": "r", "success": "P"}
        return rate(data=data, **above(0.92)).verdict

    assert verdict("P" * 240 + "F" * 9) == "holds"
    assert verdict("P" * 238 + "FFFPFFFFPFF") == "undecided"


def test_a_reversal_is_found_in_counts_and_in_outcomes_and_strata_cure_it(rate, table):
    rows = [line.split(",") for line in SPLIT.split()[1:]]
    single = "".join(f"{arm},{site},{int(i < int(s))}\n" for arm, site, s, n in rows for i in range(int(n)))
    for text, keys in ((SPLIT, COUNTS), ("arm,site,ok\n" + single, {"column": "ok", "success": 1})):
        data = {"file": table(text), **keys}
        result = rate(**arms(data, claim=HIGHER))
        assert outcome(result) == ("undecided", ["reversal"])
        assert "in strata, by “site”" in page(result)
        cured = rate(**arms({**data, "by": "site"}, claim=HIGHER))
        assert (outcome(cured), "the totals mislead" in page(cured)) == (("fails", []), True)
        league = rate(
            data={**data, "by": "arm"}, compare={"best": "highest"}, claim="groups.new.prob_best > 0.9"
        )
        assert "reversal" in outcome(league)[1]


def test_a_column_that_follows_from_the_outcome_is_no_reversal(rate, table):
    made = {"new,1,paid": 90, "new,0,left": 410, "old,1,paid": 40, "old,0,left": 460}
    text = "arm,ok,end\n" + "".join(f"{row}\n" * count for row, count in made.items())
    assert outcome(rate(**arms({"file": table(text), "column": "ok", "success": 1}, claim=HIGHER))) == (
        "holds",
        [],
    )


def test_strata_that_disagree_or_lack_an_arm(rate):
    def result(first, second):
        return rate(data=first, control={"prior": "uniform", "data": second}, claim=HIGHER)

    even = groups([100, 100, 100], 500)
    assert outcome(result(groups([220, 90, 85], 500), even)) == ("undecided", ["homogeneity"])
    assert outcome(result(groups([135, 130, 140], 500), even)) == ("holds", [])
    assert outcome(result(groups([135, 130, 140, 130], 500), even)) == ("undecided", ["overlap"])


def test_days_that_differ_within_the_groups_of_a_league(rate, table):
    text = "arm,s,n\nA,50,1000\nA,52,1000\nA,49,1000\nB,48,1000\nB,51,1000\nB,130,1000\n"
    keys = {"compare": {"best": "highest"}, "claim": "groups.B.prob_best > 0.95"}
    assert outcome(rate(data={"file": table(text), **COUNTS, "by": "arm"}, **keys)) == (
        "undecided",
        ["homogeneity"],
    )


def test_a_conflict_in_either_arm(rate):
    history = {"prior": "uniform", "history": counts(200, 1000)}
    result = rate(
        data=counts(32, 60), control={**history, "name": "placebo", "data": counts(28, 60)}, claim=HIGHER
    )
    assert outcome(result) == ("undecided", ["conflict"])
    assert "for placebo conflict" in result.findings[0]
    robust = {**history, "robust": 0.2, "data": counts(28, 60)}
    assert rate(data=counts(32, 60), control=robust, claim=HIGHER).verdict == "fails"
    assert rate(**history, data=counts(40, 60), **above(0.5)).verdict == "undecided"
    assert outcome(rate(**history, data=counts(40, 60), **above(0.1))) == ("holds", ["conflict"])
    assert outcome(rate(prior="jeffreys", data=counts(50, 100))) == (None, [])


@pytest.mark.parametrize(
    "keys",
    [
        {"data": counts(0, 25), **above(0.001)},
        {"prior": {"mean": 0.99, "strength": 100}, **above(0.9)},
        {"prior": {"mean": 0.99, "strength": 100}, "claim": "posterior.mean > 0.9"},
        {"data": counts(0, 25), "claim": "posterior.eti.0 > 0.0005"},
        {"data": counts(0, 50), "control": {"prior": "uniform", "data": counts(0, 9000)}, "claim": HIGHER},
        {"data": counts(99, 99), "control": {"prior": "uniform"}, "claim": HIGHER},
        {"data": {"groups": {"A": counts(0, 0), "B": counts(5, 9)}}, **above(0.01, "A")},
        {"data": {"groups": {"A": counts(0, 0), "B": counts(5, 9)}}, **above(0.5, "A")},
        {
            "data": {"groups": {"A": counts(0, 9), "B": counts(9, 9000)}},
            "compare": {"best": "highest"},
            "claim": "groups.A.prob_best > 0.95",
        },
    ],
)
def test_a_claim_does_not_hold_on_the_prior_alone(rate, keys):
    assert outcome(rate(**keys)) == ("undecided", ["support"])


def test_no_events_support_a_low_rate_and_a_control_may_be_historical(rate):
    assert rate(data=counts(0, 299), test={"value": 0.01}, claim="test.prob_below > 0.95").verdict == "holds"
    assert rate(data=counts(0, 299), rope=[0, 0.01], claim="rope.probability > 0.95").verdict == "holds"
    control = {"prior": "uniform", "history": counts(20, 100)}
    assert rate(data=counts(20, 40), control=control, claim=HIGHER).verdict == "holds"


def test_blanks_matter_only_if_they_could_turn_the_verdict(rate, table):
    def result(blanks, **keys):
        text = "id,r\n" + "".join(f"{i},{r}\n" for i, r in enumerate(["ok"] * 149 + ["bad"] + [""] * blanks))
        return rate(data={"file": table(text), "column": "r", "success": "ok"}, **keys)

    assert outcome(result(1, **above(0.95))) == ("holds", [])
    assert outcome(result(30, **above(0.95))) == ("undecided", ["blanks"])
    assert outcome(result(30, **above(0.999))) == ("fails", [])
    assert "Of 180 rows, 30 have no result." in page(result(30))
    assert "At the extremes" in page(result(30))


def test_blanks_of_two_arms_are_filled_against_each_other(rate, table):
    made = {"new,1": 60, "new,0": 40, "new,": 12, "old,1": 40, "old,0": 60, "old,": 12}
    text = "arm,ok\n" + "".join(f"{row}\n" * count for row, count in made.items())
    result = rate(**arms({"file": table(text), "column": "ok", "success": 1}, claim=HIGHER))
    assert outcome(result) == ("undecided", ["blanks"])


def test_a_cheap_label_that_no_costly_one_checks(rate, table):
    made = {"pass,ok": 50, "pass,": 850, "fail,": 30}
    text = "judge,r\n" + "".join(f"{row}\n" * count for row, count in made.items())
    data = {"file": table(text), "column": "r", "success": "ok", "proxy": "judge"}
    assert outcome(rate(data=data, **above(0.93))) == ("undecided", ["proxy_coverage"])
    assert outcome(rate(data=data, **above(0.8))) == ("holds", [])


NOISE = [50, 44, 57, 49, 52, 41, 55, 47, 60, 46, 51, 43, 53, 48, 39, 56, 50, 45, 54]


@pytest.mark.parametrize(("best", "verdict"), [(66, "undecided"), (110, "holds")])
def test_the_luckiest_of_many_groups(rate, best, verdict):
    data = groups([best, *NOISE], 1000)
    assert rate(data=data, **above(0.052, "g0")).verdict == verdict
    claim = "groups.g0.difference.prob_positive > 0.95"
    assert rate(data=data, compare={"baseline": "g2"}, claim=claim).verdict == verdict
    control = {"prior": "uniform", "data": groups([45, *NOISE[::-1]], 1000)}
    assert rate(data=data, control=control, claim=claim).verdict == verdict


def test_a_tie_for_the_best(rate):
    keys = {"compare": {"best": "highest"}, "claim": "best == g0"}
    assert outcome(rate(data=groups([7, 7, 3], 20), **keys)) == ("undecided", ["tie"])
    assert rate(data=groups([8, 7, 3], 20), **keys).verdict == "holds"


def test_a_design_is_judged_again_under_a_repair(rate, table):
    keys = {"data": {"file": table(UNEVEN), **COUNTS}, "claim": "design.success == true"}
    for value, verdict in ((0.97, "undecided"), (0.8, "holds")):
        assert rate(design={"trials": 4000, "above": value, "probability": 0.95}, **keys).verdict == verdict


def test_with_no_claim_the_prior_alone_makes_no_headline(rate):
    for result in (
        rate(data=counts(0, 100), control={"prior": "uniform", "data": counts(10, 50_000)}),
        rate(data={"groups": {"A": counts(0, 100), "B": counts(10, 50_000)}}, compare={"best": "highest"}),
        rate(data={"groups": {"A": counts(0, 100), "B": counts(10, 50_000)}}, compare={"baseline": "B"}),
    ):
        assert result.findings[0].startswith("Only the prior belief")
    alone = rate(data=counts(0, 30), test={"value": 0.0005})
    assert (alone.findings[0], outcome(alone)[1]) == ("The success rate is about 3.1%.", ["support"])


def test_discounting_uneven_data_does_not_revive_a_refuted_prior(rate):
    data = {"sequence": "P" * 35 + "FFFFPFFFFF", "success": "P"}
    said = page(rate(history=counts(300, 1000), robust=0.001, data=data))
    assert "the prior counts for little" in said
    assert float(re.search(r"probably between .* and ([\d.]+)%", said)[1]) > 80
