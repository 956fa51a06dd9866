import re

import pytest

UNITS = "".join(f"{unit},pass\n" for unit in range(1, 21))
PASSED = "unit,result\n" + UNITS
SITES = "site,ok,n\nNorth,3,11\nSouth,4,9\nEast,5,12\n"
GROUPS = (12, 32, ["North", "South", "East"])


@pytest.mark.parametrize(
    "foot",
    [
        "\n,Checked by QA\n",
        ",Checked by QA\n",
        "(20 rows)\n",
        "\nChecked by,J. Smith\nDate,2024-03-01\n",
        "Exported by:,LIMS\n",
        "Note: units 3, 4 and 7 were retested\n",
        "# end of file, saved 2024, by machine\n",
        "\nApproved\n",
        "* retested\n** replaced\n",
        "-------,------\n",
        "\n20 rows selected.\n",
        "unit,result\n",
        "\n\n注：数据来自第三车间\n",
    ],
)
def test_what_follows_the_table_is_no_trial(foot, tally):
    assert tally(PASSED + foot) == (20, 0)


@pytest.mark.parametrize(
    "row",
    ["21,fail\n", "\n21,fail\n", "\n,fail\n", ",not passed\n", "spare,fail\n", "21b,fail\n", "\n21,no\n"],
)
def test_a_last_failure_is_never_taken_for_a_note(row, tally):
    assert tally(PASSED + row) == (20, 1)


@pytest.mark.parametrize("row", ["21,leak at seam\n", "\n,leak\n", "\nspare,leak\n"])
def test_an_unknown_word_in_the_last_row_is_refused(row, tally, refused):
    assert re.search("data.csv:2[23]:", refused(tally, PASSED + row))


def test_a_note_below_a_single_column_is_left_out_if_it_is_marked(tally, refused, numbers):
    cells = "result\n" + "pass\n" * 30
    assert tally(cells + "(30 rows)\n") == tally(cells + "\nSource: line 4\n") == (30, 0)
    assert "leak at seam" in refused(tally, cells + "\nleak at seam\n")
    assert numbers("x\n1\n2\nx\n3\n\nMeasured in March\n") == [1, 2, 3]


@pytest.mark.parametrize(
    "between",
    [
        "unit,result\n",
        "\ufeffUnit,Result\n",
        "\nPage 2 of 2\nunit,result\n",
        "# second shift\n",
        "Night shift,\n",
    ],
)
def test_what_stands_between_two_parts_is_no_trial(between, tally):
    assert tally(PASSED + between + UNITS) == (40, 0)


def test_joined_files_must_have_their_columns_in_one_order(counted, refused):
    assert "data.csv:5:1: the header stands here again" in refused(counted, SITES + "site,n,ok\nWest,9,9\n")


@pytest.mark.parametrize(
    "second",
    [",passed,tested", "Name of the site,Units passed,Units tested", "-,(count),(count)", "----,--,--"],
)
def test_a_second_header_is_no_group(second, counted):
    assert counted(SITES.replace("\n", f"\n{second}\n", 1), by="site") == GROUPS


@pytest.mark.parametrize("first", ["West,lost,lost", "West,<5,<9", "West,four,9", "West,lost,"])
def test_a_first_record_is_never_taken_for_a_second_header(first, counted, refused):
    assert "data.csv:2:2:" in refused(counted, SITES.replace("\n", f"\n{first}\n", 1))


@pytest.mark.parametrize(
    "note",
    [
        "# provisional",
        "# two sites, both new",
        "Source: ward 3,,",
        "Figures are provisional,,",
        "Provisional",
    ],
)
@pytest.mark.parametrize("line", [1, 2, 4])
def test_a_note_is_no_group(note, line, counted):
    lines = SITES.splitlines()
    assert counted("\n".join([*lines[:line], note, *lines[line:]]), by="site") == GROUPS


def test_a_row_that_may_be_commented_out_needs_the_key(counted, refused):
    text = SITES + "# West,1,8\n"
    assert "data.csv:5:1: this row starts like a comment" in refused(counted, text)
    assert counted(text, notes=True) == (12, 32)
    assert counted(text, notes=False) == (13, 40)


def test_a_note_whose_commas_fill_a_row_needs_the_key(counted, refused):
    text = SITES + "Source: ONS, 2024, 12\n"
    assert "data.csv:5:1: this row starts like a note" in refused(counted, text)
    assert counted(text, notes=True) == (12, 32)


def test_what_recurs_on_every_page_is_no_failure(tally, refused):
    assert "may be the header again" in refused(tally, ("result\n" + "pass\n" * 9) * 5)
    assert "'Checked by QA'" in refused(tally, (PASSED + ",Checked by QA\n") * 3)


def test_a_value_set_apart_under_another_name_needs_the_key(numbers, refused):
    text = "id,x\nS1,9.5\nS2,10.5\nS3,9.9\n\nLimit,12\n"
    assert "data.csv:6:1: this row stands apart" in refused(numbers, text)
    assert numbers(text, notes=True) == [9.5, 10.5, 9.9]
    assert numbers(text, notes=False) == numbers(text.replace("\n\n", "\n")) == [9.5, 10.5, 9.9, 12]


@pytest.mark.parametrize(
    "names",
    [
        ["#1", "#2", "#3"],
        ["#1", "B", "C"],
        ["#general", "#random", "dm"],
        ["Lab: north", "Lab: south", "(other)"],
        ["A", "Note: the annex", "C"],
        ["site", "B", "C"],
    ],
)
def test_records_with_odd_names_are_kept(names, counted):
    text = "site,ok,n\n" + "".join(f"{name},{ok},9\n" for ok, name in enumerate(names))
    assert counted(text, by="site") == (3, 27, names)


def test_free_text_may_start_with_anything(tally):
    prompts = ["What is the total of these", "# Task: add up the list", "Note: the mean is not known", "Why?"]
    assert tally("prompt,result\n" + "".join(f"{prompt},pass\n" for prompt in prompts)) == (4, 0)


def test_a_record_with_nothing_but_its_name_is_kept(read):
    assert read(SITES + "West,,\n", "site").cells("site", ()) == ["North", "South", "East", "West"]


@pytest.mark.parametrize("row", ["below the limit,", "12 kg,", "<0.5,"])
def test_words_in_place_of_a_measurement_are_refused(row, numbers, refused):
    assert "not a number" in refused(numbers, f"x,y\n1,2\n3,5\n{row}\n4,4\n")
    assert "not a number" in refused(numbers, f"x,y\n1,2\n3,5\n4,4\n{row}\n")


def test_the_account_counts_headers_and_notes(read):
    account = str(read(PASSED + PASSED + "\nChecked by QA\n", "result").account())
    assert "Rows used: 40 of 43. 1 row is blank. 1 row is a further header. 1 row is a note." in account


@pytest.mark.parametrize(
    ("cells", "is_name"),
    [
        ("EMEA,1 NA,2 APAC,3", True),
        ("Europe,1 NA,2 Europe,3 NA,4", True),
        ("ZA,1 NA,NA BW,3", True),
        ("drug,1 NA,2 placebo,NA", False),
        ("P1,1 NA,2 P3,3", False),
        ("1,1 NA,2 3,3", False),
        ("M,1 NA,2 F,3", False),
    ],
)
def test_na_is_a_name_unless_the_file_writes_gaps_so(cells, is_name, labels):
    text = "x,y\n" + cells.replace(" ", "\n")
    assert labels(text)[1] == ("NA" if is_name else None)
    assert labels(text, missing="NA")[1] is None


def test_r_quotes_na_only_if_it_is_a_name(labels):
    assert labels('"x","y"\n"EMEA",1\nNA,2\n') == ["EMEA", None]
    assert labels('"x","y"\n"EMEA",1\n"NA",2\n') == ["EMEA", "NA"]
