import pytest

AIR = (
    "day,temp,x\n2024-05-01,67,1\n2024-05-02,80,2\n2024-05-03 14:00,81.5,3\n2024-06-01,,4\n2024-06-02,93,5\n"
)
LONG = "id,arm,base,visit,y\nB,drug,30,4,-1\nB,drug,,5,-2\nA,placebo,20,5,-3\nC,drug,25,4,NA\n"
WIDE = {"id": "id", "names": "visit", "values": "y"}


@pytest.mark.parametrize(
    ("where", "kept"),
    [
        ({"temp": "> 80"}, [3, 5]),
        ({"temp": ">=80"}, [2, 3, 5]),
        ({"temp": "≤ 80"}, [1, 2]),
        ({"temp": [">= 80", "< 90"]}, [2, 3]),
        ({"temp": ["< 70", "> 90"]}, [1, 5]),
        ({"temp": ["67", "> 90"]}, [1, 5]),
        ({"temp": "!= 80"}, [1, 3, 4, 5]),
        ({"temp": ["> 70", "!= 93"]}, [2, 3]),
        ({"day": "<= 2024-05-03"}, [1, 2, 3]),
        ({"day": "> 2024-05-03", "temp": "> 0"}, [5]),
    ],
)
def test_where_compares_numbers_and_dates(where, kept, numbers):
    assert numbers(AIR, where=where) == kept


def test_a_label_that_looks_like_a_comparison_is_a_label(numbers):
    assert numbers("age,x\n<65,1\n65-80,2\n> 80,3\n", where={"age": "> 80"}) == [3]


def test_what_cannot_be_compared_is_refused(numbers, refused):
    assert "data.csv:3:2: column 'temp' has 'hot'" in refused(
        numbers, AIR.replace("80", "hot"), where={"temp": "> 8"}
    )
    assert "cannot compare with 'warm'" in refused(numbers, AIR, where={"temp": "> warm"})
    assert "write them as 2024-01-31" in refused(
        numbers, "day,x\n01/02/2024,1\n", where={"day": "> 2024-01-15"}
    )
    assert "has temp > 99" in refused(numbers, AIR, where={"temp": "> 99"})


def test_wide_makes_a_row_of_each_id_and_keeps_what_is_constant(read):
    rows = read(LONG, "base", "4", "5", wide=WIDE)
    found = [[None if x != x else x for x in row] for row in rows.numbers(["base", "4", "5"], ()).tolist()]
    assert found == [[30, -1, -2], [20, None, -3], [25, None, None]]
    assert rows.cells("id", ()) == ["B", "A", "C"]
    assert rows.labels("arm", ()).codes.tolist() == [0, 1, 0]
    assert rows.position(1, "5").endswith("data.csv:4:5")
    assert "All 4 rows were used. Gathered by id, they make 3 rows." in str(rows.account())


def test_wide_follows_the_filter_and_takes_several_id_columns(numbers):
    assert numbers(LONG, "5", wide=WIDE, where={"arm": "drug"}) == [-2, None]
    text = "site,id,visit,y\nN,1,a,1\nS,1,a,2\nN,1,b,3\n"
    assert numbers(text, "b", wide={**WIDE, "id": ["site", "id"]}) == [3, None]


@pytest.mark.parametrize(
    ("row", "column", "words"),
    [
        ("B,drug,30,4,9", "4", "data.csv:6:4: column 'visit' has '4' again for the ID of line 2"),
        (",drug,30,6,9", "4", "data.csv:6:1: column 'id' has no ID"),
        ("A,placebo,20,,9", "4", "data.csv:6:4: column 'visit' has nothing here"),
        ("A,placebo,21,4,9", "base", "data.csv:6:3: column 'base' has '21' here and another value"),
        ("A,placebo,20,4,lost", "4", "data.csv:6:5: column 'y' has 'lost'"),
        ("A,placebo,20,base,9", "base", "rename one"),
        ("A,placebo,20,4,9", "7", "after `wide`, there is no column '7'"),
    ],
)
def test_wide_loses_no_value_in_silence(row, column, words, numbers, refused):
    assert words in refused(numbers, f"{LONG}{row}\n", column, wide=WIDE)


def test_a_header_may_take_two_rows(counted, refused):
    assert counted("site,March,\n,ok,n\nA,3,11\nB,4,9\n", by="site") == (7, 20, ["A", "B"])
    text = "Yield\nsite,March,,April,\n,ok,n,ok,n\nA,3,11,1,5\nB,4,9,2,6\n"
    assert counted(text, successes="April ok", trials="April n", by="site") == (3, 11, ["A", "B"])
    assert "March ok" in refused(counted, text)


@pytest.mark.parametrize(
    "text",
    [
        '"site" "ok" "n"\n"1" "A" 3 10\n"2" "B b" 4 10\n',
        '"ok","n"\n"A",3,10\n"B",4,10\n',
        "ok\tn\n1\t3\t10\n5\t4\t10\n",
        "  site ok  n\n1    A  3 10\n2    B  4 10\n",
        " site | ok | n\n------+----+---\n A    |  3 | 10\n B    |  4 | 10\n(2 rows)\n",
        "| site | ok | n |\n|:--|--:|--:|\n| A | 3 | 10 |\n| B | 4 | 10 |\n",
        "```csv\nsite,ok,n\nA,3,10\nB,4,10\n```\n",
        "# site,ok,n\nA,3,10\nB,4,10\n",
        "# made by a script\n# site,ok,n\nsite,ok,n\nA,3,10\nB,4,10\n",
    ],
)
def test_tables_as_r_and_databases_print_them(text, counted):
    assert counted(text) == (7, 20)


def test_a_decimal_comma_is_not_taken_for_row_names(numbers, refused):
    assert "this row has 3" in refused(numbers, "id,x\n1,2,5\n2,3,7\n")


@pytest.mark.parametrize(
    "rows",
    [
        '2,",fail\n3,nut,fail\n4,",pass\n',
        '2,",fail\n3,",pass\n',
        '2,"big nut,fail\n3,nut,fail\n4,pipe 5",pass\n',
        '2,nut,fail,"\n3,nut,pass,"\n',
    ],
)
def test_two_lone_quotes_swallow_no_rows(rows, tally, refused):
    extra = "," * (rows.partition("\n")[0].count(",") - 2)
    message = refused(tally, f"unit,part,result{extra and ',note'}\n1,pipe,pass{extra}\n{rows}")
    assert "data.csv:3:1: a quote on this line and one on line" in message


def test_two_ditto_marks_in_one_row_shift_no_cells(tally, refused):
    assert "data.csv:3:" in refused(tally, 'lot,part,result\nA,pipe,pass\n",",fail\n')


@pytest.mark.parametrize("cell", ["one\ntwo", "bent, dented\nworn, torn", "a,b\n3,4,5\nc"])
def test_a_cell_may_span_lines(cell, tally):
    assert tally(f'unit,note,result\n1,"{cell}",pass\n2,,fail\n') == (1, 1)


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1252", ["España", "Málaga"]),
        ("cp1252", ["año", "éxito sí"]),
        ("cp1250", ["Łódź", "Gdańsk"]),
        ("cp1251", ["Самара", "Пермь"]),
        ("cp1253", ["Αθήνα", "Πάτρα"]),
        ("cp932", ["名古屋", "横浜工場"]),
        ("gb18030", ["北京", "上海"]),
        ("cp949", ["서울", "부산"]),
    ],
)
def test_a_code_page_is_recognised_and_named(encoding, names, read):
    rows = read("site,x\n{},1\n{},2\n".format(*names).encode(encoding), "site")
    assert rows.labels("site", ()).names == names
    assert f"encoding {encoding}" in str(rows.account())


def test_an_encoding_may_be_stated(labels, refused):
    raw = "x\nKöln\n".encode("cp850")
    assert labels(raw, encoding="cp850") == ["Köln"]
    assert "data.encoding: data.csv is not in utf-8" in refused(labels, raw, encoding="utf-8")
    assert "add `encoding`" in refused(labels, raw, where={"x": "Köln"})
    for name in ("klingon", "zlib"):
        with pytest.raises(ValueError, match="must be an encoding"):
            labels(raw, encoding=name)
