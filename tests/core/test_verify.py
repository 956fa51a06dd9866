import getpass
import json
import shutil
from pathlib import Path

import pytest
from pypdf import PdfReader, PdfWriter

import bayesreport
from bayesreport.building.verification import compare

ROWS = "patient,result\nQuillfeather,yes\nb,no\nc,yes\n"


@pytest.fixture
def built(desk):
    data = desk.write("private/d.csv", ROWS)
    keys = f"{{file: '{data}', column: result, success: yes}}"
    spec = desk.write("private/s.yaml", desk.coin.replace("{successes: 9, trials: 12}", keys))
    return lambda formats: bayesreport.build(spec, formats=formats, overrides={"coin.level": 0.9})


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
    bayesreport.build(desk.write("s.yaml", desk.coin), formats="json")
    report = json.loads(Path("reports/s.json").read_bytes())
    change(report, report["analyses"]["coin"])
    return compare(desk.write("edited.json", json.dumps(report)), None, ())


def test_an_edited_value_or_finding_is_named(desk):
    (difference,) = edited(desk, lambda _, coin: coin["values"].update(mle=0.750001)).differences
    assert difference == "coin.mle: the report has 0.750001; recomputed, it is 0.75"
    assert edited(desk, lambda _, coin: coin["values"].pop("mle")).differences
    assert edited(desk, lambda _, coin: coin.update(findings=["All is well."])).differences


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
    "report", sorted((Path(__file__).parent / "stored").iterdir()), ids=lambda file: file.name
)
def test_reports_of_every_release_still_verify(report):
    """If only wording or tables differ, raise the version: those are compared within one version alone."""
    assert compare(report, None, ()).differences == []


@pytest.mark.parametrize("address", ["/", "/2"])
def test_taking_folders_off_paths_changes_nothing_else_in_the_carried_spec(desk, address):
    text = f"{desk.coin}    level: 9 / 10\nsummary: See [the site]({address}).\n"
    (report,) = bayesreport.build(desk.write("s.yaml", text), formats="json").files
    assert desk.coin + "    level: 9 / 10\n" in json.loads(report.read_bytes())["provenance"]["spec"]["text"]
    assert compare(report, None, ()).differences == []
