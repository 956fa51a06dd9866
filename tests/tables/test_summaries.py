import pytest

HEADER, ROWS = "site,ok,n\n", "North,3,11\nSouth,4,9\nEast,5,10\n"
SAMPLES = [9.59, 9.86, 10.16, 9.65, 10.59, 9.88, 10.39, 10.27, 10.12]
NUMBERED = "".join(f"S{index},{value}\n" for index, value in enumerate(SAMPLES))
NAMES = ["Al", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal", "Ivy"]
NAMED = "".join(f"{name},{x}\n" for name, x in zip(NAMES, SAMPLES, strict=True))


def at_either_end(row, rows=ROWS, header=HEADER):
    return header + rows + row, header + row + rows


@pytest.mark.parametrize("name", ["All sites", "Razem", "TOTAL (3 sites)", "Overall", "合计", "Grand Total"])
def test_a_total_by_name_and_by_number_is_left_out(name, counted):
    for text in at_either_end(f"{name},12,30\n"):
        assert counted(text) == (12, 30)


@pytest.mark.parametrize("name", ["England", "Σ", "Yekun", "Company"])
def test_a_total_under_any_name_needs_the_key(name, counted, refused):
    for text in at_either_end(f"{name},12,30\n"):
        assert "this row holds the sums of other rows; add `totals: true`" in refused(counted, text)
        assert counted(text, totals=True) == (12, 30)
        assert counted(text, totals=False) == (24, 60)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (HEADER + "Men,137,412\nWomen,201,598\nPersons,338,1010\n", (338, 1010)),
        (HEADER + "North,3,11\nEngland,12,30\nSouth,4,9\nEast,5,10\n", (12, 30)),
        (",site,ok,n\n0,North,3,11\n1,South,4,9\n2,East,5,10\n3,England,12,30\n", (12, 30)),
        (HEADER + ROWS + "All sites,13,31\n", (12, 30)),
        (HEADER + ROWS + "Total,12,30\n%,40,100\n", (12, 30)),
        ("ok,n\n31,110\n42,93\n55,101\n128,304\n", (128, 304)),
        ("site,ok,n,rate\nA,3,11,0.27\nB,4,9,0.44\nC,5,10,0.5\nUK,12,30,0.4\n", (12, 30)),
        ("site;ok;n\nA;700;1.100\nB;400;900\nC;500;1.000\nBund;1.600;3.000\n", (1600, 3000)),
        (HEADER + "Ayr,3,11\nOban,4,9\nScotland,7,20\nYork,5,10\nBath,6,13\nEngland,11,23\n", (18, 43)),
        (
            HEADER + "UK,18,43\nScotland,7,20\nAyr,3,11\nOban,4,9\nEngland,11,23\nYork,5,10\nBath,6,13\n",
            (18, 43),
        ),
        (
            "year,site,ok,n\n1,Ayr,3,11\n1,Oban,4,9\n1,UK,7,20\n2,Ayr,5,10\n2,Oban,6,13\n2,UK,11,23\n",
            (18, 43),
        ),
        (HEADER + "101,310,1103\n102,420,937\n103,550,1011\n999,1280,3051\n", (1280, 3051)),
    ],
)
def test_totals_are_found_however_they_are_laid_out(text, expected, counted, refused):
    assert "`totals: true`" in refused(counted, text)
    assert counted(text, totals=True) == expected


def test_a_filter_may_ask_for_a_total_or_keep_clear_of_it(counted, refused):
    text = HEADER + ROWS + "England,12,30\n"
    assert counted(text, where={"site": "England"}) == (12, 30)
    assert counted(text, where={"site": ["North", "South"]}) == (7, 20)
    assert counted(text.replace("England", "Total"), where={"n": "> 9"}) == (8, 21)
    assert "`totals: true`" in refused(counted, text, where={"n": "> 9"})


def test_a_total_of_the_filtered_rows_alone_is_found(counted, refused):
    text = (
        "year,"
        + HEADER
        + "".join(f"1,{row}\n" for row in [*ROWS.split(), "England,12,30"])
        + "2,North,9,40\n"
    )
    assert "data.csv:5:1:" in refused(counted, text, where={"year": "1"})
    assert counted(text, where={"year": "1"}, totals=True) == (12, 30)


@pytest.mark.parametrize(
    "rows",
    [
        "A,3,10\nB,4,10\nC,7,20\n",
        "A,3,11\nB,4,9\nC,7,20\n",
        "North,3,10\nSouth,4,10\nEast,7,20\n",
        "Lot 1,3,11\nLot 2,4,9\nLot 3,5,10\nLot 4,12,30\n",
        "2021,3,11\n2022,4,9\n2023,7,20\n",
        "drug,5,10\nplacebo,5,10\n",
        "low,3,10\nhigh,4,10\ncontrol,7,20\n",
        "Drug A,3,10\nDrug B,5,10\nCombined,4,10\n",
        "poor,3,10\naverage,5,10\ngood,7,10\n",
        "Total knee,7,13\nhip,3,12\nankle,4,9\n",
        "DE,3,10\nFR,5,10\nIT,4,10\nSE,4,10\n",
        "All Saints,7,20\nSt Mary,3,12\nSt John,4,9\n",
    ],
)
def test_a_row_that_adds_up_by_chance_is_data(rows, counted):
    cells = [row.split(",") for row in rows.splitlines()]
    assert counted(HEADER + rows) == tuple(sum(int(row[column]) for row in cells) for column in (1, 2))


def test_the_report_mentions_a_row_that_adds_up_by_chance(read):
    rows = read(HEADER + "North,3,10\nSouth,4,10\nEast,7,20\n", "ok", "n")
    assert "Line 4 equals the sum of other rows, and was read as data." in str(rows.account())


@pytest.mark.parametrize("rows", [NUMBERED, NAMED])
@pytest.mark.parametrize(
    "block",
    [
        "Mean,10.06\nSD,0.34\n",
        "Average,10.1\n",
        "n,9\nMean,10.057\nStd. Dev.,0.339\nMin,9.59\nMax,10.59\n%RSD,3.4\n",
        "Min,9.59\nMax,10.59\n",
        "Median,10.12\n",
        "SD,0.34\n",
    ],
)
def test_rounded_statistics_are_left_out(rows, block, numbers):
    for text in at_either_end(block, rows, "id,x\n"):
        assert numbers(text) == SAMPLES


@pytest.mark.parametrize("rows", [NUMBERED, NAMED])
@pytest.mark.parametrize(
    "block", ["Średnia,10.06\nOdchylenie,0.34\n", "x̄,10.06\nσ,0.34\nantal,9\n", "Mean,10.5\n"]
)
def test_statistics_under_other_names_or_out_of_date_need_the_key(rows, block, numbers, refused):
    assert "`totals: true`" in refused(numbers, "id,x\n" + rows + block)
    assert numbers("id,x\n" + rows + block, totals=True) == SAMPLES


def test_what_stands_below_statistics_needs_the_key(numbers, refused):
    text = "id,x\n" + NUMBERED + "Mean,10.06\nSD,0.34\nUpper limit,11\n"
    assert "data.csv:13:1: this row stands below a summary" in refused(numbers, text)
    assert numbers(text, totals=True) == SAMPLES


def test_each_group_may_have_its_own_mean(numbers):
    text = "id,x\na1,1.2\na2,1.9\na3,1.4\nMean,1.5\nSD,0.36\nb1,2.2\nb2,3.1\nb3,2.8\nMean,2.7\nSD,0.46\n"
    assert numbers(text) == [1.2, 1.9, 1.4, 2.2, 3.1, 2.8]


@pytest.mark.parametrize("row", ["Max,10.59", "SD,9.97", "N,9.7", "Jo,10.06", "Min,9.59"])
def test_a_record_that_is_named_or_valued_like_a_statistic_is_kept(row, numbers):
    assert len(numbers(f"id,x\n{NAMED}{row}\n")) == 10


def test_statistics_below_a_single_column_need_the_key(numbers, refused):
    text = "x\n" + "".join(f"{x}\n" for x in [*SAMPLES, 10.06, 0.34])
    assert "`totals: true`" in refused(numbers, text)
    assert numbers(text, totals=True) == SAMPLES


def test_huge_numbers_are_data(numbers):
    assert len(numbers("id,x\nAl,1e308\nBo,1e308\nCy,1e-300\nDi,1.7e308\nEd,-1e308\n")) == 5


def test_a_numbered_record_may_equal_the_mean(numbers):
    assert len(numbers(f"id,x\n{NUMBERED}S9,10.06\n")) == 10
