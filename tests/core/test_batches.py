import json
import re
from pathlib import Path

import pytest
from pypdf import PdfReader

import bayesreport

SPEC = """\
title: Lot {{ row.lot }}
for_each: {file: lots.csv, name: lot}
analyses:
  - {id: e, plugin: echo, x: "{{ row.x }}", trouble: "{{ row.trouble }}",
     claim: x > 10, text: "{{ row.lot }}"}
"""


def build(desk, rows, *options):
    desk.write("lots.yaml", SPEC)
    desk.write("lots.csv", "lot,x,trouble\n" + "\n".join(rows))
    return desk.command("build", "lots.yaml", "--plugins-dir", "mine", *options)


def written():
    return sorted(file.relative_to("reports").as_posix() for file in Path("reports").rglob("*.*"))


@pytest.mark.slow
def test_each_report_has_its_own_values_and_figure(desk):
    assert build(desk, [f"L{x},{x},no" for x in (5, 20, 31)], "--require-claims").returncode == 3
    for x in (5, 20, 31):
        text = "".join(page.extract_text() for page in PdfReader(f"reports/lots/L{x}.pdf").pages)
        assert re.findall(r"(?:It is|drawn for) (\d+)", text) == [str(x)] * 2
    index = Path("reports/lots.html").read_text()
    assert re.findall(r'href="(lots/.*?)"', index) == ["lots/L5.html", "lots/L20.html", "lots/L31.html"]
    links = [link["/A"]["/URI"] for link in PdfReader("reports/lots.pdf").pages[0].annotations]
    assert links == ["lots/L5.pdf", "lots/L20.pdf", "lots/L31.pdf"]
    rows = json.loads(Path("reports/lots.json").read_bytes())["reports"]
    assert [row["claim_holds"] for row in rows.values()] == [False, True, True]
    assert desk.command("verify", "reports/lots/L20.pdf", "--plugins-dir", "mine").stdout.startswith("same")
    assert desk.command("verify", "reports/lots.pdf", "--data", ".", "--plugins-dir", "mine").returncode == 0


@pytest.mark.slow
@pytest.mark.parametrize(("row", "status"), [("B,two,no", 2), ("B,,no", 2), ("B,2,crash", 1), ("B,2,die", 1)])
def test_a_bad_row_stops_no_other_and_its_old_report_is_marked(desk, row, status):
    desk.write("reports/lots/B.json", "earlier")
    done = build(desk, ["A,1,no", row, "C,3,no"], "--format", "json", "--jobs", "1")
    assert done.returncode == status
    assert "lots.csv:3:1: no report for row 'B'" in done.stderr
    assert written() == ["lots.json", "lots/A.json", "lots/B.json.outdated", "lots/C.json"]
    rows = json.loads(Path("reports/lots.json").read_bytes())["reports"]
    assert [row["built"] for row in rows.values()] == [True, False, True]


@pytest.mark.slow
def test_if_no_row_builds_nothing_changes(desk):
    desk.write("reports/lots/A.json", "earlier")
    assert build(desk, ["A,one,no", "B,two,no"], "--format", "json").returncode == 2
    assert written() == ["lots/A.json"]


@pytest.mark.slow
def test_row_names_stay_in_their_folder_and_apart(desk):
    names = ["../../up", "/etc/x", "NUL", "a/b", "a:b", "Año", "AÑO", ""]
    done = build(desk, [f"{name},{x},no" for x, name in enumerate(names)], "--format", "json")
    assert (done.returncode, done.stderr.count("give each row a name of its own")) == (2, 3)
    assert written() == [
        "lots.json",
        *(f"lots/{n}.json" for n in ["Año", "_._.._up", "_NUL", "_etc_x", "a_b"]),
    ]
    assert json.loads(Path("reports/lots/a_b.json").read_bytes())["analyses"]["e"]["values"]["x"] == 3


@pytest.mark.slow
def test_a_cell_is_never_markup_or_a_look_up(desk):
    assert build(desk, ["*a* <b> {{ e.x }} $x$,1,no"], "--format", "html").returncode == 0
    (report,) = Path("reports/lots").iterdir()
    assert "<p>*a* &lt;b&gt; {{ e.x }} $x$</p>" in report.read_text()


def test_run_keeps_the_values_of_each_row(desk):
    desk.write("lots.csv", "lot;x;trouble\nA;1,5;no\nB;2;no")
    assert [row.values["e"]["x"] for row in desk.run(SPEC).reports.values()] == [1.5, 2]
    with pytest.raises(bayesreport.InputError, match=r"s\.yaml:4:.*'y'"):
        desk.run(SPEC.replace("row.x", "row.y"))


@pytest.mark.slow
def test_several_specs(desk):
    for name in ("a.yaml", "b.yaml", "other/A.yaml"):
        desk.write(name, desk.coin)
    desk.write("bad.yaml", "title: T")
    done = desk.command("build", "a.yaml", "other/A.yaml", "--format", "json")
    assert (done.returncode, written()) == (2, [])
    assert "would overwrite" in done.stderr
    assert (
        desk.command("build", "a.yaml", "bad.yaml", "b.yaml", "./a.yaml", "--format", "json").returncode == 2
    )
    assert written() == ["a.json", "b.json"]


@pytest.mark.slow
def test_a_bad_row_marks_no_file_of_a_row_whose_name_starts_with_its_own(desk):
    desk.write("reports/lots/7.e.names.csv", "earlier")
    assert build(desk, ["7,two,no", "7.1,2,no"], "--format", "csv").returncode == 2
    assert written() == ["lots/7.1.e.names.csv", "lots/7.e.names.csv.outdated"]


@pytest.mark.slow
def test_the_index_gives_the_rule_once_and_the_worst_first(desk, gauge):
    desk.write("lots.csv", "lot,x,repaired\nA,77,77\nB,78,40\nC,30,30\nD,Quillfeather,1\n")
    report = {"title": "Lot {{ row.lot }}", "for_each": {"file": "lots.csv", "name": "lot"}}
    keys = {"x": "{{ row.x }}", "faults": {"drift": {"repairs": ["{{ row.repaired }}"]}}, "claim": "x > 50"}
    desk.write("lots.yaml", json.dumps(gauge(report=report, answer={"holds": "Release"}, **keys)))
    done = desk.command("build", "lots.yaml", "--plugins-dir", "mine", "--format", "html")
    assert "B: Cannot be judged" in done.stdout
    index = Path("reports/lots.html").read_text("utf-8")
    assert "<title>Lot A, B and 2 more</title>" in index
    assert index.count("more than 50") == 1
    assert "Quillfeather" not in index
    rows = [
        re.findall(r">([^<>\n]+)</", row)[:3] for row in re.findall(r"<tr>\n<td.*?</tr>", index, re.DOTALL)
    ]
    assert rows == [
        ["D", "Not built", "–"],
        ["C", "Does not hold", "30"],
        ["B", "Cannot be judged", "–"],
        ["A", "Release", "77"],
    ]
    assert 'href="../lots.html"' in Path("reports/lots/A.html").read_text("utf-8")
