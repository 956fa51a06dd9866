import pytest

GENOTYPES = "x,litter\nBB,1\nBb,1\nbb,2\nBb,3\n"
LOTS = "lot,dose,x\nA,0.50,1\nB,1.0,2\nC,1,3\nNA,2,4\n,2,5\n"


def test_an_outcome_that_folds_to_two_labels_needs_no_key(labels):
    assert labels("x\nPass\npass \nFAIL\nfail\n", outcome=True) == ["Pass", "Pass", "FAIL", "FAIL"]


@pytest.mark.parametrize("outcome", [False, True])
def test_labels_that_differ_only_in_case_are_refused(outcome, labels, refused):
    message = refused(labels, GENOTYPES, outcome=outcome)
    assert "data.csv:3:1:" in message
    assert "match_case" in message


def test_a_filter_does_not_hide_that_case_matters(labels, refused):
    assert "match_case" in refused(labels, GENOTYPES, outcome=True, where={"litter": "3"})
    assert "match_case" in refused(labels, GENOTYPES, "litter", where={"x": "BB"})


def test_match_case_says_which_is_meant(labels):
    assert labels(GENOTYPES, match_case=True) == ["BB", "Bb", "bb", "Bb"]
    assert labels(GENOTYPES, match_case=False) == ["BB"] * 4
    assert labels(GENOTYPES, "litter", match_case=True, where={"x": "Bb"}) == ["1", "3"]


def test_names_stay_as_typed(labels):
    assert labels("x\n010\n10\n1.1\n1.10\nNa\nNone\n") == ["010", "10", "1.1", "1.10", "Na", "None"]


@pytest.mark.parametrize(
    ("cell", "label", "found"),
    [
        ("Sí", " sí", 0),
        ("TRUE", "true", 0),
        ("TRUE", "1", 0),
        ("1", "true", 0),
        ("1.0", "1", 0),
        ("0,5", "0.50", 0),
        ("010", "10", None),
        ("1,000", "1", None),
        ("si", "sí", None),
    ],
)
def test_a_label_is_found_however_the_spec_spells_it(cell, label, found, read):
    assert read(f"x;y\n{cell};a\n", "x").labels("x", ()).position(label) == found


@pytest.mark.parametrize(
    ("where", "kept"),
    [
        ({"LOT": "a"}, [1]),
        ({"lot": ["A", "C"]}, [1, 3]),
        ({"dose": "0.5"}, [1]),
        ({"dose": "1"}, [2, 3]),
        ({"dose": "1", "lot": "C"}, [3]),
        ({"lot": "NA"}, [4]),
    ],
)
def test_where_keeps_the_rows_that_meet_every_condition(where, kept, numbers):
    assert numbers(LOTS, where=where) == kept


def test_a_filter_that_matches_nothing_is_refused(numbers, refused):
    assert "data.where.lot: no row of data.csv has 'D'" in refused(numbers, LOTS, where={"lot": ["A", "D"]})
    assert "lot = A; dose = 2" in refused(numbers, LOTS, where={"lot": "A", "dose": "2"})


def test_a_filter_does_not_keep_one_spelling_of_a_number_and_drop_another(numbers, refused):
    text = "dose,x\n0.5,1\n0.50,2\n"
    assert "data.csv:3:1:" in refused(numbers, text, where={"dose": "0.5"})
    assert numbers(text, where={"dose": ["0.5", "0.50"]}) == [1, 2]
    assert numbers(text, where={"dose": "0.5"}, match_case=True) == [1]


def test_an_error_in_a_filtered_column_matters_if_the_row_might_be_wanted(numbers, refused):
    text = "lot,day,x\nA,1,1\n#REF!,2,2\n"
    assert "data.csv:3:1:" in refused(numbers, text, where={"lot": "A"})
    assert numbers(text, where={"lot": "A", "day": "1"}) == [1]


def test_the_account_counts_every_row_left_out(read):
    rows = read("Lots\nlot,x\nA,1\n\nA,\nB,2\nA,4\nTotal,7\n\n", "x", where={"lot": "A"})
    assert str(rows.account({"with no outcome": 1, "with no group": 0})) == (
        "The data come from data.csv. Rows used: 2 of 6. 1 row is blank. 1 row sums up others. "
        "1 row is outside the filter lot = A. Left out: 1 with no outcome. "
        "What stands above the header on line 2 was skipped."
    )
