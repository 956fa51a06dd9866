import getpass
import json
import shutil
from pathlib import Path

import pytest
from pypdf import PdfReader, PdfWriter

import bayesreport
from bayesreport.building.verification import compare

CLAIM = "    claim: test.prob_above > 0.95\n"
# The stored reports in which a later fix changes an analysis, which verify must then name.
CHANGED = {"trial-plan-0.1.0.json": "checks"}
ROWS = "patient,result\nQuillfeather,yes\nb,no\nc,yes\n"


@pytest.fixture
def built(desk):
    data = desk.write("private/d.csv", ROWS)
    keys = f"{{file: '{data}', column: result, success: yes}}"
    spec = desk.write("private/s.yaml", desk.coin.replace("{successes: 9, trials: 12}", keys))
    return lambda formats: bayesreport.build(spec, formats=formats, overrides={"coin.level": 0.9})


@pytest.mark.slow
def test_a_pdf_carries_its_inputs_but_no_rows_or_folders(desk, built):
    files = built("html,pdf,json,csv").files
    reader = PdfReader("reports/s.pdf")
    carried = {name: content for name, (content,) in reader.attachments.items()}
    assert sorted(carried) == ["overrides.txt", "results.json", "spec.yaml"]
    assert carried["results.json"] == Path("reports/s.json").read_bytes()
    assert carried["overrides.txt"] == b"coin.level=0.9\n"
    texts = [page.extract_text().encode() for page in reader.pages]
    for content in [*texts, *carried.values(), *(file.read_bytes() for file in files)]:
        for secret in (str(desk.folder), "private", "Quillfeather", f"/{getpass.getuser()}/"):
            assert secret.encode() not in content

    done = desk.command("verify", "reports/s.pdf", "--data", "private")
    assert (done.returncode, done.stdout.split()[0]) == (0, "same")
    assert "Compared the printed title, verdicts and findings" in done.stdout

    forged = PdfWriter(clone_from="reports/s.pdf")
    next(file for file in forged.attachment_list if file.name == "spec.yaml").content = b"title: Other"
    forged.write("forged.pdf")
    assert "attachment spec.yaml" in str(compare(Path("forged.pdf"), Path("private"), ()))


def test_changed_data_are_named(desk, built):
    built("json")
    with pytest.raises(bayesreport.InputError, match=r"'d\.csv' is not in reports.*--data"):
        compare(Path("reports/s.json"), None, ())
    shutil.copy("private/d.csv", "reports")
    assert not compare(Path("reports/s.json"), None, ()).differences
    desk.write("reports/d.csv", ROWS + "d,yes\n")
    done = desk.command("verify", "reports/s.json")
    assert done.returncode == 3
    assert "d.csv: its SHA-256" in done.stdout
    assert "coin.data.trials: the report has 3; recomputed, it is 4" in done.stdout


def edited(desk, change):
    bayesreport.build(desk.write("s.yaml", desk.coin + CLAIM), formats="json")
    report = json.loads(Path("reports/s.json").read_bytes())
    change(report, report["analyses"]["coin"])
    return compare(desk.write("edited.json", json.dumps(report)), None, ())


def test_an_edited_value_or_finding_is_named(desk):
    (difference,) = edited(desk, lambda _, coin: coin["values"].update(mle=0.750001)).differences
    assert difference == "coin.mle: the report has 0.750001; recomputed, it is 0.75"
    assert edited(desk, lambda _, coin: coin["values"].pop("mle")).differences
    assert edited(desk, lambda _, coin: coin.update(findings=["All is well."])).differences


def aged(report):
    report["provenance"]["versions"]["bayesreport"] = "0.1.9"


@pytest.mark.parametrize(
    "change",
    [
        lambda report, coin: (aged(report), coin["claims"][0].update(holds=False)),
        lambda report, coin: (aged(report), coin["claims"][0].update(claim="mle > 0.7")),
        lambda report, coin: (aged(report), coin.update(claims=[])),
        lambda report, coin: (aged(report), coin.update(verdict="fails")),
        lambda report, coin: (aged(report), coin.update(values={})),
        lambda report, coin: (aged(report), coin["values"].pop("test")),
        lambda report, coin: (aged(report), report.update(analyses={})),
        lambda report, coin: report["provenance"]["spec"].update(sha256="0" * 64),
        lambda report, coin: report["provenance"]["spec"].pop("seal"),
        lambda report, coin: (
            aged(report),
            report["provenance"]["spec"].pop("seal"),
            report["provenance"]["spec"].update(sha256="0" * 64),
        ),
    ],
)
def test_no_edit_hides_behind_another_version(desk, change):
    assert edited(desk, change).differences


@pytest.mark.slow
def test_a_first_page_from_another_report_is_found(desk):
    spec = desk.write("s.yaml", desk.coin + CLAIM)
    bayesreport.build(spec, "good", formats="pdf")
    bayesreport.build(desk.write("s.yaml", desk.coin.replace("9", "8") + CLAIM), "bad", formats="pdf")
    forged = PdfWriter(clone_from="bad/s.pdf")
    forged.remove_page(0)
    forged.insert_page(PdfReader("good/s.pdf").pages[0])
    forged.write("forged.pdf")
    assert not compare(Path("bad/s.pdf"), None, ()).differences
    assert "its pages do not print" in str(compare(Path("forged.pdf"), None, ()))


def test_the_html_verifies_with_what_it_prints(desk):
    (file,) = bayesreport.build(desk.echo(x=12.5), formats="html", plugins_dir="mine").files
    assert not compare(file, None, [Path("mine")]).differences
    file.write_text(file.read_text("utf-8").replace("It is 12.5", "It is 125"), "utf-8")
    assert "do not print 'It is 12.5" in str(compare(file, None, [Path("mine")]))
    desk.write("looks/default.html.j2", "<p>Nothing</p>")
    bayesreport.build(desk.echo(), formats="html", plugins_dir="mine", templates="looks")
    comparison = compare(file, None, [Path("mine")])
    assert (comparison.differences, "pages were not compared" in str(comparison)) == ([], True)


@pytest.mark.parametrize(
    ("error", "change", "is_same"),
    [(0, 1e-3, False), (0.01, 1e-3, True), (0.01, 0.03, True), (0.01, 0.5, False)],
)
def test_values_from_draws_agree_within_their_error(desk, gauge, error, change, is_same):
    (file,) = bayesreport.build(gauge(error=error), formats="json", plugins_dir="mine").files
    report = json.loads(file.read_bytes())
    report["analyses"]["g"]["values"]["x"] += change
    file.write_text(json.dumps(report))
    assert (not compare(file, None, [Path("mine")]).differences) == is_same


def test_another_release_may_word_things_differently(desk):
    def age(report, coin):
        report["provenance"]["versions"]["bayesreport"] = "0.0.1"
        coin.update(findings=["Old words."])
        del coin["values"]["mle"]

    comparison = edited(desk, age)
    assert not comparison.differences
    assert "bayesreport was 0.0.1" in str(comparison)


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.pdf", "not a PDF", "not a whole report"),
        ("a.json", "[]", "not a whole report"),
        ("a.json", '{"format": 1, "analyses": {}, "provenance": {}}', "not a whole report"),
        ("a.json", '{"format": 2}', "later release"),
        ("a.html", "", "not a whole report"),
        ("a.csv", "", "name its .html or .json or .pdf"),
    ],
)
def test_other_files_are_refused(desk, name, text, expected):
    with pytest.raises(bayesreport.InputError, match=expected):
        compare(desk.write(name, text), None, ())


@pytest.mark.parametrize(
    "report", sorted((Path(__file__).parent / "stored").glob("*.*")), ids=lambda file: file.name
)
def test_reports_of_every_release_still_verify(report):
    """If only wording or tables differ, raise the version: those are compared within one version alone."""
    comparison = compare(report, None, ())
    changed = CHANGED.get(report.name)
    assert {difference.partition(".")[0] for difference in comparison.differences} == ({changed} - {None})
    assert any(note.startswith("Since ") for note in comparison.notes) == bool(changed)


@pytest.mark.parametrize("address", ["/", "/2"])
def test_taking_folders_off_paths_changes_nothing_else_in_the_carried_spec(desk, address):
    text = f"{desk.coin}    level: 9 / 10\nsummary: See [the site]({address}).\n"
    (report,) = bayesreport.build(desk.write("s.yaml", text), formats="json").files
    assert desk.coin + "    level: 9 / 10\n" in json.loads(report.read_bytes())["provenance"]["spec"]["text"]
    assert compare(report, None, ()).differences == []


def test_a_file_that_a_sensitivity_analysis_swaps_in_shows_no_folder(desk):
    first, second = (str(desk.write(f"private/{name}.csv", ROWS)) for name in "ab")
    data = {"file": first, "column": "result", "success": "yes"}
    study = {"id": "s", "plugin": "sensitivity", "target": "a", "grid": {"data.file": [first, second]}}
    study["scenarios"] = {"Other": {"data.file": second}}
    analyses = [{"id": "a", "plugin": "conjugate-beta", "prior": "uniform", "data": data}, study]
    html, stored = bayesreport.build({"title": "T", "analyses": analyses}, formats="html,json").files
    assert "private" not in html.read_text("utf-8") + stored.read_text("utf-8")
    assert not compare(stored, Path("private"), ()).differences
