import pytest

from bayesreport import OutcomeKeys
from bayesreport.kit.outcomes import of_sequence


def column(success, other, count=1, total=60):
    cells = [success] * 10 + [other] * count + [success] * (total - count - 10)
    return "unit,result\n" + "".join(f"{unit},{cell}\n" for unit, cell in enumerate(cells))


@pytest.mark.parametrize(
    ("success", "other", "count"),
    [
        *(("pass", word, 1) for word in ("fail", "FAILED", "reject", "NG", "not passed", "did not pass")),
        *(("1", "0", 1), ("0", "1", 1), ("1", "2", 9), ("TRUE", "FALSE", 1), ("Y", "N", 1), ("H", "T", 1)),
        *(("sí", "no", 1), ("OK", "NOK", 1), ("i.O.", "n.i.O.", 1), ("合格", "不合格", 1), ("✓", "✗", 1)),
        *(("sealed", "not sealed", 1), ("responder", "non-responder", 1), ("abnormal", "normal", 1)),
        *(("fail", "pass", 1), ("+", "-", 1), ("valid", "invalid", 1), ("present", "absent", 1)),
        *(
            ("grün", "rot", 4),
            ("pass", "leak", 3),
            ("male", "female", 25),
            ("A+", "A-", 20),
            ("200", "500", 5),
        ),
        *(("none", "mild", 12), ("grade 1", "grade 2", 12), ("N", "NO", 0)),
    ],
)
def test_a_plain_failure_needs_no_key(success, other, count, tally):
    assert tally(column(success, other, count), success) == (60 - count, count)


@pytest.mark.parametrize(
    ("success", "other", "count"),
    [
        *(("pass", word, 1) for word in ("pas", "psas", "pass*", "see note", "retest", "x2", "60", "result")),
        *(
            ("pass", word, 20)
            for word in ("passed", "P", "ok", "null", "-", "?", "n.a.", "not tested", "TBD")
        ),
        *(("sí", "si", 20), ("1", "99", 9), ("1", "-9", 9), ("1", "11", 1), ("1", "2", 1), ("1", "yes", 9)),
        *(("grün", "gruen", 2), ("grün", "blau", 1), ("pass", "pass (retest)", 5), ("yes", "no answer", 1)),
    ],
)
def test_a_doubtful_label_is_refused_until_a_key_lists_it(success, other, count, tally, refused):
    text = column(success, other, count)
    assert f"data.csv:12:2: {other!r}" in refused(tally, text, success)
    assert tally(text, success, failure=other) == (60 - count, count)
    assert tally(text, success, missing=other) == (60 - count, 0)


def test_the_labels_counted_as_failures_are_named_and_blanks_are_neither(read):
    rows = read("unit,result\n1,Pass\n2,LEAK\n3,NA\n4,\n5,crack\n", "result")
    found = rows.outcomes("result", OutcomeKeys(success="pass", failure=["leak", "crack", "dent"]), ())
    assert found.failure_labels == ("LEAK", "crack")
    assert found.blank.tolist() == [False, False, True, True, False]


def test_a_typed_sequence_may_have_one_failure_of_any_name_but_no_typo(refused):
    keys = OutcomeKeys(success="sealed")
    assert of_sequence(["sealed"] * 30 + ["leak"], keys, ()).failure_labels == ("leak",)
    assert "at outcome 31, 'seald'" in refused(of_sequence, ["sealed"] * 30 + ["seald"], keys, ())


@pytest.mark.parametrize("cell", ["2.5", "-1", "1e13"])
def test_a_count_is_whole_and_not_negative(cell, counted, refused):
    assert "data.csv:3:1: ok must be a whole number" in refused(counted, f"ok,n\n1,5\n{cell},5\n")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('ok,n\n"1,200","2,450"\n480,950\n', (1680, 3400)),
        ('ok,n\n"1,200","2,000"\n"1,300","3,001"\n', (2500, 5001)),
        ("ok;n\n1.000;2.000\n400;900\n", (1400, 2900)),
        ("ok\tn\n1.234\t2.345\n1.111\t2.222\n", (2345, 4567)),
        ("ok,n\n3.000,10.000\n4.000,10.000\n", (7, 20)),
        ("ok;n\n1 200;2'450\n480;950\n", (1680, 3400)),
    ],
)
def test_counts_may_group_their_thousands(text, expected, counted):
    assert counted(text) == expected


@pytest.mark.parametrize("text", ["ok,n\n1.000,2.000\n400,900\n", "ok;n\n3,000;10,000\n4,000;10,000\n"])
def test_counts_with_two_readings_are_refused(text, counted, refused):
    assert "`decimal: " in refused(counted, text)
    assert counted(text, decimal="." if ";" in text else ",") in ((1400, 2900), (7000, 20000))


def test_zeros_that_whole_numbers_lack_are_no_decimals(numbers, read, refused):
    assert "may be 1.000 or 1000" in refused(numbers, "x,y\n1.000,a\n800,b\n")
    assert "may be 1.000 or 1000" in refused(read("x,y\n1.000,a\n800,b\n").cells, "x", ())
    assert read('x,y\n"1,200",a\n800,b\n').cells("x", ()) == ["1200", "800"]
