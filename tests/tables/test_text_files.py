import csv
import io
import random
import unicodedata

import pytest

from bayesreport.base.decoding import decode

CLEAN = "año,peso,éxito\n2020,0.435,sí\n2021,1.286,no\n2022,-2.5,sí\n"
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")

SAVED = {
    **{
        encoding: CLEAN.encode(encoding)
        for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
    },
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "doubled cr": CLEAN.replace("\n", "\r\r\n"),
    "no last line end": CLEAN.strip(),
    "european": EUROPEAN.encode("cp1252"),
    "semicolons and points": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "tabs and commas": EUROPEAN.replace(";", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "aligned": " " + CLEAN.replace(",", "    "),
    "declared separator": "sep=;\n" + EUROPEAN,
    "title": "Trial, field 2; north\n\n" + CLEAN,
    "padded title": "Trial;;\n;;\n" + EUROPEAN + ";;\n;;\n",
    "title that is a column's name": "Éxito\n" + CLEAN,
    "export details": "Exported,2024-01-01\nPeso,kg\n\n" + CLEAN,
    "blank rows": CLEAN.replace("\n", "\n \n,,\n"),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "one trailing separator": CLEAN.replace("no\n", "no,\n"),
    "typed": CLEAN.replace(",", " , ").replace("peso", "PESO").replace("5 , sí\n", "5 , sí\u00a0\n"),
    "quoted": '"' + CLEAN.replace(",", '","').replace("\n", '"\n"')[:-1],
    "quoted after spaces": '"' + CLEAN.replace(",", '", "').replace("\n", '"\n"')[:-1],
    "decomposed accents": unicodedata.normalize("NFD", CLEAN),
    "typographic minus": CLEAN.replace("-", "−"),
    "row names": ",año,peso,éxito\n0,2020,0.435,sí\n1,2021,1.286,no\n2,2022,-2.5,sí\n",
    "totals": CLEAN + "Total,-0.779,\n",
}


@pytest.mark.parametrize("way", SAVED)
def test_a_file_reads_the_same_however_it_was_saved(way, numbers, labels):
    assert numbers(SAVED[way], "peso") == [0.435, 1.286, -2.5]
    assert labels(SAVED[way], "éxito") == ["sí", "no", "sí"]


@pytest.mark.parametrize("way", ["title", "padded title", "export details", "row names", "european", "tabs"])
def test_the_header_is_found_when_the_keys_name_no_column(way, read):
    assert read(SAVED[way]).numbers(["peso"], ())[:, 0].tolist() == [0.435, 1.286, -2.5]


@pytest.mark.parametrize("text", ["✗,fail\n€,B\n1.2", "°C\nno,Ø\nsí,–", "{a},#DIV/0!\n--,ñ", "é"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_text_full_of_symbols_is_decoded(text, encoding):
    assert decode(text.encode(encoding)) == text


@pytest.mark.slow
def test_random_tables_come_back_as_the_csv_module_wrote_them(read):
    rng = random.Random(1)
    words = ["a b", "é", "x,y", "p;q", '5" nail', "two\nlines", "", "z"]
    for _ in range(60):
        pool = rng.sample(words, 3)
        rows = [[rng.choice(pool), rng.gauss(0, 1e3), rng.choice(pool)] for _ in range(rng.randint(1, 6))]
        text = io.StringIO()
        quoting = rng.choice([csv.QUOTE_ALL, csv.QUOTE_MINIMAL])
        writer = csv.writer(text, delimiter=rng.choice(",;\t"), quoting=quoting)
        writer.writerows([["first", "x", "last"], *rows])
        found = read(text.getvalue(), "x", "last")
        assert found.numbers(["x"], ())[:, 0].tolist() == [row[1] for row in rows]
        assert found.cells("last", ()) == [" ".join(row[2].split()) or None for row in rows]


def test_a_header_that_looks_like_compressed_data_is_text(numbers):
    assert numbers("x^2,x\n4,2\n") == [2]


def test_a_stray_quote_is_part_of_its_cell(labels):
    assert labels('x,n\n5" nail,1\nscrew,2\n3" nail,3\n') == ['5" nail', "screw", '3" nail']


@pytest.mark.parametrize("rest", ["3,c\n4,d\n", '3,c\n4,"d\n5,e\n'])
def test_an_unclosed_quote_swallows_no_rows(rest, numbers, refused):
    assert "data.csv:3:1: a cell of this row opens a quote" in refused(numbers, f'x,note\n1,a\n2,"b\n{rest}')


def test_positions_count_titles_blank_lines_and_line_breaks_in_cells(numbers, refused):
    assert "data.csv:7:2: column 'x' has 'four'" in refused(numbers, 'Title\n\nn,x\n"a\nb",1\n\nc,four\n')
    assert "data.csv:6:2: column 'x' has 'four'" in refused(numbers, "Title\n\nn,x\na,1\n\nc,four\n")


@pytest.mark.parametrize("text", ["x,y\n1,2\n1,286,3\n", "x,note\n1,\n1,286,\n", "x y\n1 2\n3\n4 5\n"])
def test_a_row_whose_cells_may_have_shifted_is_refused(text, numbers, refused):
    assert "data.csv:3:" in refused(numbers, text)


def test_a_row_that_ends_early_has_missing_cells_and_the_report_says_so(read, numbers):
    assert numbers("y,x\n1,2\n3\n") == [2, None]
    assert "ends early" in str(read("y,x\n1,2\n3\n", "x").account({}))


def test_a_single_column_may_have_decimal_commas_or_commas_in_labels(numbers, labels):
    assert numbers("x\n0,5\n1,25\n") == [0.5, 1.25]
    assert labels("x\nyes, twice\nno\n") == ["yes, twice", "no"]


def test_an_unusual_separator_is_asked_for(numbers, refused):
    assert "`separator`" in refused(numbers, "y:x\n1:2\n")
    assert numbers("y:x\n1:2\n", separator=":") == [2]
    assert numbers("y\tx\n1\t2\n", separator="tab") == [2]


def test_a_label_given_as_a_column_is_not_taken_for_the_header(labels, refused):
    assert "choose from id, result" in refused(labels, "id,result\n1,pass\n2,fail\n3,pass\n", "pass")


def test_a_column_may_be_named_like_its_labels(labels):
    assert labels(",pass\n0,pass\n1,fail\n2,pass\n", "pass") == ["pass", "fail", "pass"]


def test_a_doubled_column_is_refused_only_if_it_is_used(numbers, refused):
    assert "data.csv:1:3: columns 1 and 3" in refused(numbers, "x,y,x\n1,2,3\n")
    assert numbers("x,y,x\n1,2,3\n", "y") == [2]
    assert "match_case" in refused(numbers, "n,N\n1,2\n", "N")
    assert numbers("n,N\n1,2\n", "N", match_case=True) == [2]


@pytest.mark.parametrize(
    ("text", "word"), [("", "empty"), ("\n \n", "empty"), ("x,y", "no rows"), ("x\n\n", "no rows")]
)
def test_a_file_without_data_is_refused(text, word, numbers, refused):
    assert word in refused(numbers, text)
