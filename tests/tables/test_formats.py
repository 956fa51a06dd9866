import datetime
import decimal
import gzip
import hashlib
import io
import json
import re
import sqlite3
import zipfile
from contextlib import closing

import polars as pl
import pytest
import xlwt

import bayesreport
from bayesreport.data import limits

TABLE = {"site": ["A", "NA", "C"], "ok": [3, 4, 5], "n": [11, 9, 10]}
ROWS = [list(TABLE), *map(list, zip(*TABLE.values(), strict=True))]
CSV = b"site,ok,n\nAB,3,11\nNA,4,9\nCD,5,10\n"
RATE = {"id": "a", "plugin": "conjugate-beta", "prior": "uniform"}
SPEC = {"title": "T", "analyses": [{**RATE, "data": {"file": "evals", "successes": "ok", "trials": "n"}}]}


def parquet(table):
    saved = io.BytesIO()
    pl.DataFrame(table).write_parquet(saved)
    return saved.getvalue()


def json_lines(rows):
    return "".join(json.dumps(dict(zip(rows[0], row, strict=False))) + "\n" for row in rows[1:]).encode()


def xls(rows, edit=None):
    book, saved = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("data", cell_overwrite_ok=True)
    for line, row in enumerate(rows):
        for column, cell in enumerate(row):
            sheet.write(line, column, cell)
    if edit:
        edit(sheet)
    book.save(saved)
    return saved.getvalue()


def ods(rows, more=""):
    """A cell that starts with < is XML, and `more` follows the rows."""

    def cell(value):
        if isinstance(value, str):
            text = f'<t:table-cell o:value-type="string"><x:p>{value}</x:p></t:table-cell>'
            return value if value.startswith("<") else text
        return f'<t:table-cell o:value-type="float" o:value="{value}"/>'

    spaces = " ".join(
        f'xmlns:{short}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for short, name in (("o", "office"), ("t", "table"), ("x", "text"))
    )
    body = "".join(f"<t:table-row>{''.join(map(cell, row))}</t:table-row>" for row in rows)
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("content.xml", f'<o:d {spaces}><t:table t:name="data">{body}{more}</t:table></o:d>')
    return saved.getvalue()


def repeated(rows, columns, value=""):
    filled = value and f' o:value-type="float" o:value="{value}"'
    cell = f'<t:table-cell t:number-columns-repeated="{columns}"{filled}/>'
    return f'<t:table-row t:number-rows-repeated="{rows}">{cell}</t:table-row>'


SAVED = {"parquet": parquet(TABLE), "jsonl": json_lines(ROWS), "xls": xls(ROWS), "ods": ods(ROWS), "csv": CSV}


@pytest.mark.parametrize("kind", SAVED)
def test_a_format_is_known_by_its_content_whatever_its_name(kind, counted):
    for name, content in [
        (f"a.{kind}", SAVED[kind]),
        ("a.xls", SAVED[kind]),
        ("a.gz", gzip.compress(SAVED[kind])),
    ]:
        assert counted(content, name) == (12, 30)


@pytest.mark.parametrize("kind", ["parquet", "xls", "ods"])
def test_a_file_cut_short_is_refused(kind, counted, refused):
    assert "damaged" in refused(counted, SAVED[kind][: len(SAVED[kind]) // 4])
    assert "damaged" in refused(counted, gzip.compress(SAVED[kind])[:-9])


def test_unpacking_stops_at_the_limits(counted, refused, monkeypatch):
    assert "limit of 30,000,000 cells" in refused(counted, ods(ROWS, repeated(10**6, 10**4, "1")))
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 100_000)
    assert "when unpacked" in refused(counted, gzip.compress(CSV * 100_000))
    assert "when unpacked" in refused(counted, ods(ROWS * 1_000))
    monkeypatch.setattr(limits, "CELLS", 8)
    for kind in ("parquet", "jsonl"):
        assert "limit of 8 cells" in refused(counted, SAVED[kind])


def test_typed_columns_need_no_guessing(read, numbers, labels):
    table = {
        "x": pl.Series([1.286, 800, None, float("nan")]),
        "single": pl.Series([0.1] * 4, dtype=pl.Float32),
        "exact": [decimal.Decimal("1.200")] * 4,
        "id": [2**62 + 1] * 4,
        "won": [True, False, None, True],
        "day": [datetime.datetime(2024, 1, 31)] * 4,
        "site": pl.Series(["NA", None, "# 1", "x"], dtype=pl.Categorical),
        "score": [{"f1": 0.5}] * 4,
        "tags": [["a"]] * 4,
    }
    raw = parquet(table)
    assert numbers(raw, decimal=",") == [1.286, 800, None, None]
    assert [numbers(raw, name)[0] for name in ("single", "exact", "score.f1")] == [0.1, 1.2, 0.5]
    assert numbers(raw, "won") == [1, 0, None, 1]
    assert [labels(raw, name)[0] for name in ("id", "day")] == [str(2**62 + 1), "2024-01-31"]
    assert labels(raw, "site") == ["NA", None, "# 1", "x"]


def test_infinity_is_not_a_missing_value(numbers, refused):
    assert "data.csv:2:1: column 'x' has 'inf'" in refused(numbers, parquet({"x": [1.0, float("inf")]}))


def test_json_lines_may_lack_keys_nest_them_and_mix_types(numbers, refused):
    text = '{"id": 1}\n\n{"x": 2, "s": {"ok": true}}\n{"x": NaN}\n{"x": "2.5", "s": null}\n'
    assert numbers(text) == [None, 2, None, 2.5]
    assert numbers(text, "s.ok") == [None, 1, None, None]
    assert "data.csv:6:2: column 'x' has 'lost'" in refused(numbers, text + '{"x": "lost"}')
    for line in ('{"x": 1', "[1]", '{"x": 1, "x": 2}', '{"x":' * 5000):
        assert "data.csv:6:1:" in refused(numbers, text + line)


def test_json_may_be_one_array_or_come_from_powershell(numbers):
    assert numbers(json.dumps([{"x": 1}, {"x": 2}], indent=2)) == [1, 2]
    assert numbers('{"x": 1}\r\n{"x": 2}\r\n'.encode("utf-16")) == [1, 2]


def test_xls_cells_mean_what_they_show(numbers, labels, refused):
    def styled(value, code):
        return xls(ROWS, lambda sheet: sheet.write(1, 1, value, xlwt.easyxf(num_format_str=code)))

    assert labels(styled(42, "00000"), "ok")[0] == "00042"
    assert "among percentages such as '97.5%'" in refused(numbers, styled(0.975, "0.0%"), "ok")
    assert "2024-01-31" in refused(numbers, styled(datetime.date(2024, 1, 31), "yyyy-mm-dd"), "ok")
    assert "#DIV/0!" in refused(numbers, xls(ROWS, lambda sheet: sheet.row(1).set_cell_error(1, 7)), "ok")
    assert labels(xls(ROWS, lambda sheet: sheet.write_merge(1, 2, 0, 0, "A")), "site") == ["A", "A", "C"]


def test_ods_cells_mean_what_they_show(numbers, labels, refused):
    def with_cell(attributes, shown=""):
        return ods([["x", "y"], [f"<t:table-cell {attributes}>{shown}</t:table-cell>", 1], [98, 2]])

    number = 'o:value-type="float" o:value='
    assert labels(with_cell(f'{number}"42"', "<x:p>00042</x:p>"))[0] == "00042"
    assert "97.5%" in refused(numbers, with_cell('o:value-type="percentage" o:value="0.975"'))
    assert "#DIV/0!" in refused(numbers, with_cell(f't:formula="=1/0" {number}"0"', "<x:p>#DIV/0!</x:p>"))
    assert "no stored value" in refused(numbers, with_cell('t:formula="=1+1"'))
    assert numbers(ods([["x", "y"]], repeated(2, 2, "7") + repeated(10**6, 10**4))) == [7, 7]
    top = '<t:table-cell t:number-rows-spanned="2"><x:p>A<x:s/>b</x:p></t:table-cell>'
    assert labels(ods([["x", "y"], [top, 1], ["<t:covered-table-cell/>", 2]])) == ["A b", "A b"]


def test_a_frame_has_one_hash_whatever_holds_it_and_is_not_carried(desk):
    import pandas as pd

    table = {**TABLE, "secret": ["swordfish"] * 3}
    frames = [table, pl.DataFrame(table), pl.LazyFrame(table), pd.DataFrame(table).set_index("site")]
    for frame in frames:
        results = bayesreport.run(SPEC, data={"evals": frame})
        assert results["a.data.successes"] == 12
        text = "site,ok,n,secret\nA,3,11,swordfish\nNA,4,9,swordfish\nC,5,10,swordfish\n"
        assert results.provenance["data"] == {"evals": hashlib.sha256(text.encode()).hexdigest()}
    (file,) = bayesreport.build(SPEC, data={"evals": table}, formats="json").files
    assert "swordfish" not in file.read_text()


def test_the_gaps_and_margins_of_pandas_are_understood(desk):
    import pandas as pd

    frame = pd.DataFrame({**TABLE, "ok": pd.array([3, None, 5], "Int64"), "n": [11, None, 10]}).set_index(
        "site"
    )
    frame.loc["All"] = frame.sum()
    assert bayesreport.run(SPEC, data={"evals": frame})["a.data.trials"] == 21


@pytest.mark.parametrize(
    "data", [{"evals": [1, 2]}, {"evals": {"ok": [1], "n": [1, 2]}}, pl.DataFrame(TABLE)]
)
def test_what_is_no_table_is_refused(data, refused):
    assert refused(bayesreport.run, SPEC, data=data).startswith("data")


@pytest.mark.slow
def test_a_frame_serves_a_batch_in_other_processes(desk):
    data = {**SPEC["analyses"][0]["data"], "where": {"site": "{{ row.site }}"}}
    spec = {"title": "T", "for_each": {"file": "evals", "name": "site"}, "analyses": [{**RATE, "data": data}]}
    bayesreport.build(spec, data={"evals": pl.DataFrame(TABLE)}, formats="json", jobs=2)
    stored = json.loads((desk.folder / "reports/report/NA.json").read_text())
    assert stored["analyses"]["a"]["values"]["data"]["successes"] == 4


def test_a_table_of_the_report_gives_its_records():
    columns = [bayesreport.Column("Site"), bayesreport.Column("Odds", "log10"), bayesreport.Column("Site")]
    table = bayesreport.Table(
        "t", "T", columns, [[bayesreport.Text("A"), 2, bayesreport.Value(0.25, "percent")]]
    )
    assert table.to_records() == [{"Site": "A", "Odds": 100, "Site (3)": 0.25}]


def test_the_reader_in_the_docs(desk):
    page = (desk.project / "docs/writing-a-reader.md").read_text("utf-8")
    code, keys = (re.search(rf"```{kind}\n(.*?)```", page, re.DOTALL)[1] for kind in ("python", "yaml"))
    desk.write("mine/sqlite.py", code)
    with closing(sqlite3.connect("lab.db")) as database:
        database.executescript(
            "CREATE TABLE seals (result); INSERT INTO seals VALUES ('pass'), ('fail'), (NULL)"
        )
    spec = f"title: T\nanalyses:\n  - id: a\n    plugin: conjugate-beta\n    prior: uniform\n    {keys}"
    assert desk.run(spec)["a.data.trials"] == 2
    assert re.search("s.yaml:6:.*data.sheet: .*'seals'", desk.refusal(spec.replace("seals", "seal")))


READER = """
import bayesreport as br

@br.hookimpl
def bayesreport_reader():
    return br.Reader("colons", lambda file: {}, (".col",))
"""


def test_a_reader_may_give_rows_and_its_failures_are_its_own(desk):
    def run(file):
        overrides = {"a.data.file": file}
        return bayesreport.run(SPEC, plugins_dir="mine", overrides=overrides)["a.data.trials"]

    desk.write("a.col", "Title\nok::n\n3::10\n")
    desk.write("a.csv", "ok,n\n3,11\n")
    desk.write(
        "mine/colons.py", READER.format("[line.split('::') for line in file.content.decode().split()]")
    )
    assert run("a.col") == 10
    for body, words in (("1 / 0", "reader 'colons' failed on a.col"), ("(", "cannot be loaded")):
        desk.write("mine/colons.py", READER.format(body))
        assert run("a.csv") == 11
        with pytest.raises(bayesreport.PluginError, match=words):
            run("a.col")
