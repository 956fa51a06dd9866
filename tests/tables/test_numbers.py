import pytest


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x;y\n1,286;a\n0,5;b\n", [1.286, 0.5]),
        ("x;y\n1,286;0,5\n", [1.286]),
        ("x;y\n1.200;0,5\n800;1,5\n", [1200, 800]),
        ("x;y\n1.200;a\n3.400,5;b\n", [1200, 3400.5]),
        ("x;y\n1\u202f200,5;a\n12 000;b\n", [1200.5, 12000]),
        ("x;y\n1'200.5;a\n", [1200.5]),
        ('x,y\n"1,286",0.5\n', [1286]),
        ('x,y\n"1,286",a\n"1,234,567",b\n"12,34,567",c\n', [1286, 1234567, 1234567]),
        ("x,y\n1.286,a\n800,b\n", [1.286, 800]),
        ("x\ty\n1.286\ta\n2.125\tb\n", [1.286, 2.125]),
        ("x\n1e-3\n+2\n.5\n5.\n１２\n", [0.001, 2, 0.5, 5, 12]),
        ("x;y\n1,5E-03;a\n", [0.0015]),
        ("x;y\n7%;a\n12,5 %;b\n0;c\n", [0.07, 0.125, 0]),
        ("x,y\nTRUE,a\nfalse,b\nNA,c\n", [1, 0, None]),
        ("x,y\n,a\nNA,b\nn/a,c\nNaN,d\n.,e\n  ,f\n1,g\n", [None] * 6 + [1]),
        ("x;y\n.;a\n0,5;b\n", [None, 0.5]),
    ],
)
def test_numbers_are_read_as_their_file_shows_them_to_be_meant(text, expected, numbers):
    assert numbers(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "x;y\n1,286;a\n",
        'x,y\n"1,286",a\n',
        "x\n1,286\n",
        "x;y\n1.286;a\n",
        "x\ty\n1.286\ta\n800\tb\n",
        "x;y\n1.286;a\n0,5;b\n",
        "x;section\n1,286;1.2\n",
    ],
)
def test_a_number_with_two_readings_is_refused_until_decimal_is_given(text, numbers, refused):
    message = refused(numbers, text)
    assert "data.csv:2:1:" in message
    assert "`decimal: ','`" in message
    assert {numbers(text.replace("0,5", "5"), decimal=mark)[0] for mark in ".,"} == {1.286, 1286}


def test_the_last_of_many_rows_can_settle_the_mark(numbers):
    assert numbers("x;y\n" + "1,286;a\n" * 3000 + "0,5;a\n")[0] == 1.286


@pytest.mark.parametrize(
    "cell", ["four", "<5", "inf", "1e999", "-", "12 kg", "1/2", "1.2.3", "10²", "1 2", "TRUE", "0,5", "1_0"]
)
def test_a_word_among_numbers_is_never_missing(cell, numbers, refused):
    assert f"data.csv:3:2: column 'x' has '{cell}'" in refused(numbers, f"y;x\na;1.5\nb;{cell}\n")


@pytest.mark.parametrize("cell", ["#DIV/0!", "#N/A", "#NAME?", "#WERT!", "#¡REF!", "#####", "Err:502"])
def test_a_spreadsheet_error_is_neither_missing_nor_a_label(cell, numbers, labels, refused):
    text = f"y,x\na,1\nb,{cell}\n"
    for reader in (numbers, labels):
        assert f"data.csv:3:2: column 'x' has the spreadsheet error {cell}" in refused(reader, text)
        assert reader(text, missing=[cell])[1] is None


def test_a_bare_number_among_percentages_is_refused(numbers, refused):
    assert "among percentages" in refused(numbers, "x\n12%\n15\n")


def test_missing_codes_match_by_value(numbers):
    text = "x;y\n-99;a\n-99,00;b\nLost;c\n9,5;d\n0,5;e\n"
    assert numbers(text, missing=["-99", "lost", "9.5"]) == [None, None, None, None, 0.5]


def test_all_faulty_columns_are_reported_at_once_but_not_every_row(read, refused):
    message = refused(read("x,y\n" + "a,b\n" * 100).numbers, ["x", "y"], ())
    assert len(message.splitlines()) == 10
    assert message.count("95 more below") == 2


def test_the_first_of_many_different_words_is_reported(numbers, refused):
    message = refused(numbers, "x\n" + "".join(f"id{index}\n" for index in range(3000)))
    assert "data.csv:2:1: column 'x' has 'id0'" in message
    assert "2,995 more below" in message


def test_rows_outside_the_filter_may_hold_anything(numbers):
    assert numbers("x,lot\n1,A\nbroken,B\n", where={"lot": "A"}) == [1]


def test_cells_are_what_a_spec_would_hold(read):
    rows = read("x;y\n010;a\n0,50;b\n1.200,5;c\n95,5%;d\n uniform ;e\nNA;f\n", "x")
    assert rows.cells("x", ()) == ["010", "0.50", "1200.5", "95.5%", "uniform", None]


COUNTS = "lot,x,n\nA,3,10\nB,4,10\nC,0,12\n"


@pytest.mark.parametrize(
    "text",
    [
        COUNTS + "Total,7,32\n",
        COUNTS + "\nGrand total:,7,32\nMean,2.33,10.67\n",
        COUNTS + ",7,32\n",
        "lot,x,n\nAll,7,32\nA,3,10\nB,4,10\nC,0,12\n",
        "lot,x,n\nA,3,10\nB,4,10\nNorth Total,7,20\nC,0,12\nSouth Total,0,12\nGrand Total,7,32\n",
    ],
)
def test_rows_of_totals_are_left_out_and_counted(text, numbers, read):
    assert numbers(text) == [3, 4, 0]
    assert " up others." in str(read(text).account({}))


def test_a_name_that_mentions_a_total_is_data(numbers):
    assert numbers(COUNTS.replace("B", "Total knee") + "Total,7,32\nSource: ward,,\n") == [3, 4, 0]


def test_a_total_that_does_not_add_up_needs_the_key(numbers, refused):
    text = COUNTS + "Total,6,30\n"
    assert "data.csv:5:1:" in refused(numbers, text)
    assert numbers(text, totals=True) == [3, 4, 0]
    assert numbers(text, totals=False) == [3, 4, 0, 6]


@pytest.mark.parametrize(
    "text",
    [
        "kind,x\npartial,1\ntotal,1\npartial,0\ntotal,1\n",
        "kind,x\npoor,1\naverage,1\ngood,0\naverage,1\n",
        "y,x\n1,1\n2,0\n3,0\n,1\n",
    ],
)
def test_data_that_only_look_like_totals_are_kept(text, numbers):
    assert len(numbers(text)) == 4
