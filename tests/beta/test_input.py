"""The forms that data take, and the input that is refused."""

import pytest

from bayesreport import InputError

OUTCOMES = "lot,result\nA,pass\nA,FAIL\nB,Pass\nB,\n,pass\nB,fail\n"
DESIGN = {"above": 0.2, "probability": 0.95}


def counts(result):
    return result["data.successes"], result["data.trials"]


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        ({"sequence": "TTH TTH H", "success": "T"}, (4, 7)),
        ({"sequence": "TtHh", "success": "T"}, (2, 4)),
        ({"sequence": "TTT", "success": "t"}, (3, 3)),
        ({"sequence": "AaAA", "success": "A"}, (3, 4)),
        ({"sequence": "HHH", "success": "T"}, (0, 3)),
        ({"sequence": "", "success": "T"}, (0, 0)),
        ({"sequence": "0110", "success": 1}, (2, 4)),
        ({"sequence": "R, NR, R", "success": "R"}, (2, 3)),
        ({"sequence": "pass fail pass", "success": "pass"}, (2, 3)),
        ({"sequence": ["won", "lost", "drew"], "success": "won", "failure": ["lost", "drew"]}, (1, 3)),
    ],
)
def test_sequences(rate, data, expected):
    assert counts(rate(data=data)) == expected


def test_a_table_of_outcomes_accounts_for_every_row(rate, table):
    result = rate(data={"file": table(OUTCOMES), "column": "result", "success": "pass", "by": "lot"})
    assert counts(result) == (3, 5)
    assert {name: group["data"]["trials"] for name, group in result["groups"].items()} == {"A": 2, "B": 2}
    assert "Of 6 rows, 1 has no result. The total includes 1 row with no group." in " ".join(result.findings)


def test_listed_failures_allow_a_third_label_or_no_success(rate, table):
    data = {"file": table("result\nfail\nscrap\n"), "column": "result", "success": "pass"}
    assert counts(rate(data={**data, "failure": ["fail", "scrap"]})) == (0, 2)


def test_a_table_of_counts_is_added_up(rate, table):
    file = table("won,other\n1,10\n,\n3,4\n")
    assert counts(rate(data={"file": file, "successes": "won", "trials": "other"})) == (4, 14)
    assert counts(rate(data={"file": file, "successes": "won", "failures": "other"})) == (4, 18)


@pytest.mark.parametrize(
    ("text", "keys", "message"),
    [
        ("r\npass\nfail\npsas\nfail\n", {"column": "r", "success": "pass"}, r"csv:4:1.*'psas' is a third"),
        ("r\npass\nfail\n", {"column": "r", "success": "passed"}, "never occurs; did you mean 'pass'"),
        ("id,r\n1,\n2,NA\n", {"column": "r", "success": "pass"}, "no row has a result"),
        ("r\nfail\n", {"column": "r", "success": "pass"}, "never occurs"),
        ("r\npass\nodd\n", {"column": "r", "success": "pass", "failure": "fail"}, r"csv:3:1.*neither"),
        ("r\npass\n", {"column": "r", "success": "pass", "failure": "PASS"}, "a success and a failure"),
        ("s,n\n1,2\n5,4\n", {"successes": "s", "trials": "n"}, r"csv:3:1.*4 trials; got 5"),
        ("s,n\n1,2.5\n", {"successes": "s", "trials": "n"}, r"csv:2:2.*whole number.*2\.5"),
        ("s,f\n1,2\n5,\n", {"successes": "s", "failures": "f"}, r"csv:3:2.*'f' is blank"),
        ("s,n\n1,2\n,5\n", {"successes": "s", "trials": "n"}, r"csv:3:1.*'s' is blank"),
        ("s,n\n-1,2\n", {"successes": "s", "trials": "n"}, r"csv:2:1.*got -1"),
    ],
)
def test_a_table_that_might_be_misread_is_refused(rate, table, text, keys, message):
    with pytest.raises(InputError, match=message):
        rate(data={"file": table(text), **keys})


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"data": {"successes": 13, "trials": 12}}, "12 trials; got 13"),
        ({"data": {"successes": 1, "trials": 1e13}}, "limit"),
        ({"data": {"sequence": "TTHQH", "success": "T"}}, "outcome 4, 'Q' is a third"),
        ({"data": {"sequence": "TTH", "success": "X"}}, "never occurs"),
        ({"data": {"sequence": "R NR R", "success": "R"}}, "commas"),
        ({"data": {"sequence": "passfail", "success": "pass"}}, "commas"),
        ({"prior": {"mean": 0.5, "sd": 0.5}}, "sd: must be below 0.5"),
        ({"prior": {"mean": 0.5, "sd": 1e-200}}, "limit"),
        ({"prior": {"alpha": 1e-60, "beta": 1}}, "limit"),
        ({"prior": {"quantiles": {0.5: 0.3}}}, "two entries"),
        ({"prior": {"quantiles": {0.5: 0.3, 0.9: 0.2}}}, "larger rate"),
        ({"prior": {"quantiles": {0.1: 0.3, 0.9: 0.3 + 1e-12}}}, "limit"),
        ({"prior": {"mixture": [{"weight": 0.6, "alpha": 1, "beta": 1}] * 2}}, "sum to 1.2"),
        ({"rope": [0.6, 0.4]}, "low below high"),
        ({"predict": {"trials": 10, "at_least": 11}}, "10 trials; got 11"),
        ({"predict": {"trials": 1e7}}, "limit"),
        ({"design": DESIGN}, "'trials' or 'power'"),
        ({"design": {**DESIGN, "below": 0.1, "trials": 9}}, "one of the two"),
        ({"design": {**DESIGN, "power": {"rate": 0.2, "at_least": 0.8}}}, "must be above 0.2"),
        ({"design": {**DESIGN, "power": {"rate": 0.200001, "at_least": 0.8}}}, "limit"),
        ({"design": {**DESIGN, "trials": 9}, "data": {"successes": 1, "trials": 10}}, "10 trials.*got 9"),
    ],
)
def test_bad_keys_are_refused(rate, keys, message):
    with pytest.raises(InputError, match=message):
        rate(**keys)
