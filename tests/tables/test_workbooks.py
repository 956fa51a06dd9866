import datetime
import io
import zipfile

import pytest

from bayesreport.data import limits

TABLE = [["lot", "x"], ["A", 1.286], ["B", 800]]


def rewritten(raw, *replacements):
    """A workbook with its XML changed to what other programs write."""
    saved = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(raw)) as old, zipfile.ZipFile(saved, "w") as new:
        for name in old.namelist():
            part = old.read(name)
            for before, after in replacements:
                part = part.replace(before, after)
            new.writestr(name, part)
    return saved.getvalue()


def test_stored_numbers_have_one_reading(workbook, numbers):
    assert numbers(workbook(data=TABLE)) == [1.286, 800]
    assert numbers(workbook(data=[*TABLE, ["C", "2,5"]]), decimal=",") == [1.286, 800, 2.5]


def test_a_table_may_stand_anywhere_in_its_sheet(workbook, numbers):
    raw = workbook(data=[[], [None, "Title"], [], *([None, *row, None] for row in TABLE)])
    assert numbers(raw) == [1.286, 800]


def test_a_stray_cell_far_from_the_table_is_no_part_of_it(workbook, numbers):
    assert numbers(workbook(lambda book: book["data"].cell(900_000, 16_384, "x2"), data=TABLE)) == [
        1.286,
        800,
    ]


def test_cells_of_every_type_are_labels(workbook, labels):
    cells = [True, False, 2020, 0.1 + 0.2, datetime.datetime(2024, 1, 31), " a "]
    raw = workbook(data=[["x"], *([cell] for cell in cells)])
    assert labels(raw) == ["TRUE", "FALSE", "2020", "0.3", "2024-01-31", "a"]


def test_a_date_among_numbers_is_refused(workbook, numbers, refused):
    raw = workbook(data=[*TABLE, ["C", datetime.datetime(2024, 5, 1)]])
    assert "(sheet 'data', cell B4)" in refused(numbers, raw)


def test_the_sheet_is_the_one_with_the_columns(workbook, numbers, refused):
    assert numbers(workbook(notes=[["Read me"], ["first"]], data=TABLE, empty=[])) == [1.286, 800]
    two = workbook(May=TABLE, June=[["x"], [5]])
    assert "`sheet: May`" in refused(numbers, two)
    assert numbers(two, sheet="june") == [5]
    assert "did you mean 'June'" in refused(numbers, two, sheet="Jun")


def test_a_hidden_sheet_is_read_only_by_name(workbook, numbers):
    raw = workbook(lambda book: setattr(book["old"], "sheet_state", "hidden"), new=TABLE, old=[["x"], [5]])
    assert numbers(raw) == [1.286, 800]
    assert numbers(raw, sheet="old") == [5]


def test_hidden_rows_are_read_and_the_report_says_so(workbook, read):
    rows = read(workbook(lambda book: setattr(book["data"].row_dimensions[2], "hidden", True), data=TABLE))
    assert len(rows) == 2
    assert "hides" in str(rows.account({}))


def test_an_error_cell_is_refused(workbook, numbers, refused):
    assert "data.csv:4:2:" in refused(numbers, workbook(data=[*TABLE, ["C", "#DIV/0!"]]))


def test_a_formula_counts_only_with_a_stored_value(workbook, numbers, labels, refused):
    raw = rewritten(workbook(data=[*TABLE, ["C", "=1+1"]]), (b"<v></v>", b"<v />"), (b"<v/>", b"<v />"))
    calculated = (b' fullCalcOnLoad="1"', b"")
    for reader in (numbers, labels):
        assert "data.csv:4:2: column 'x' has a formula with no stored value" in refused(reader, raw)
    assert numbers(rewritten(raw, (b"<v />", b"<v>2</v>")))[2] == 2
    assert numbers(rewritten(raw, (b"<v />", b"<v>0</v>"), calculated))[2] == 0
    as_text = rewritten(raw, (b'r="B4"', b'r="B4" t="str"'), calculated)
    assert numbers(as_text)[2] is None
    assert "no stored value" in refused(numbers, rewritten(as_text, (b"<v />", b"")))
    assert "no stored value" in refused(numbers, rewritten(raw, (b"<v />", b"<v>0</v>")))


def test_a_merged_label_belongs_to_each_of_its_rows(workbook, numbers):
    raw = workbook(lambda book: book["data"].merge_cells("A2:A3"), data=[*TABLE, ["C", 5]])
    assert numbers(raw, where={"lot": "A"}) == [1.286, 800]


def test_a_merged_number_is_neither_repeated_nor_missing(workbook, numbers, refused):
    raw = workbook(lambda book: book["data"].merge_cells("B2:B3"), data=TABLE)
    assert "data.csv:3:2: column 'x' has a cell merged" in refused(numbers, raw)


def test_a_wrong_stated_size_loses_no_rows(workbook, numbers):
    assert numbers(rewritten(workbook(data=TABLE), (b'ref="A1:B3"', b'ref="A1"'))) == [1.286, 800]


@pytest.mark.parametrize(
    "damage", [lambda raw: raw[:500], lambda raw: rewritten(raw, (b"</sheetData>", b""))], ids=["zip", "xml"]
)
def test_a_damaged_workbook_is_refused(damage, workbook, numbers, refused):
    assert "damaged" in refused(numbers, damage(workbook(data=TABLE)))


def test_a_workbook_with_a_password_is_refused_with_advice(numbers, refused):
    assert "password" in refused(numbers, b"\xd0\xcf\x11\xe0" + bytes(100))


def test_the_unpacked_size_has_a_limit(workbook, numbers, refused, monkeypatch):
    raw = workbook(data=TABLE)
    monkeypatch.setattr(limits, "UNPACKED_BYTES", len(raw))
    assert "limit" in refused(numbers, raw)


def styled(code, *cells):
    def edit(book):
        for cell in cells:
            book["data"][cell].number_format = code

    return edit


def test_strict_open_xml_and_odd_styles_are_read(workbook, numbers):
    strict = (
        b"schemas.openxmlformats.org/spreadsheetml/2006/main",
        b"purl.oclc.org/ooxml/spreadsheetml/main",
    )
    odd = (b"<cellXfs", b'<fills><fill/></fills><fonts><font><family val="99"/></font></fonts><cellXfs')
    assert numbers(rewritten(workbook(data=TABLE), strict, odd)) == [1.286, 800]


def test_an_id_is_read_as_it_is_shown(workbook, numbers, labels):
    raw = workbook(styled("00000", "A2", "A3"), data=[["id", "x"], [42, 1], [43, 2]])
    assert labels(raw, "id") == ["00042", "00043"]
    assert numbers(raw, where={"id": "00042"}) == [1]
    assert numbers(raw, "id") == [42, 43]


def test_a_percentage_among_bare_numbers_is_refused_however_it_is_stored(workbook, numbers, refused):
    typed = workbook(data=[["x"], [98], ["97.5%"]])
    formatted = workbook(styled("0.0%", "A3"), data=[["x"], [98], [0.975]])
    for raw in (typed, formatted):
        assert "has '98' among percentages such as '97.5%'" in refused(numbers, raw)
    assert numbers(workbook(styled("0%", "A2"), data=[["x"], [1.2], ["97.5%"], [0.5]])) == [1.2, 0.975, 0.5]
    assert numbers(workbook(styled('0.0"%"', "A3"), data=[["x"], [98], [97.5]])) == [98, 97.5]


def test_the_rounding_of_a_formula_leaves_a_count_whole(workbook, counted):
    raw = workbook(data=[["ok", "n"], [7777, 10], [4, 9]])
    assert counted(rewritten(raw, (b">7777<", b">2.9999999999999996<"))) == (7, 19)


def test_one_long_text_in_many_cells_counts_towards_the_limit(workbook, numbers, refused, monkeypatch):
    saved = io.BytesIO(
        rewritten(
            workbook(data=[["x"], *[[7777]] * 100]),
            (b't="n"><v>7777', b't="s"><v>0'),
            (b"sharedStrings", b"unused"),
            (
                b"</Relationships>",
                b'<Relationship Id="s" Type="x/sharedStrings" Target="/xl/s.xml"/></Relationships>',
            ),
        )
    )
    with zipfile.ZipFile(saved, "a") as archive:
        archive.writestr("xl/s.xml", f"<sst><si><t>{'a' * 30_000}</t></si></sst>")
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 1_000_000)
    assert "when unpacked" in refused(numbers, saved.getvalue())
