import io
import os
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import PIL.Image
import pytest
from pypdf import PdfReader

import bayesreport
from bayesreport.document.images import Images

pytestmark = pytest.mark.slow


def faults(files, flavour):
    """The rules of a standard that each file breaks, as veraPDF finds them."""
    done = subprocess.run(["verapdf", "--flavour", flavour, *files], capture_output=True, check=False)
    jobs = list(ElementTree.fromstring(done.stdout).iter("job"))
    assert len(jobs) == len(files)
    return {
        Path(job.findtext("item/name")).name: [
            f"{rule.findtext('description')} {rule.findtext('check/context')}" for rule in job.iter("rule")
        ]
        for job in jobs
        if job.find("validationReport").get("isCompliant") != "true"
    }


def test_every_pdf_passes_verapdf(desk, make, awkward, batch):
    if not shutil.which("verapdf"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no verapdf on PATH")
    for spec in [*sorted((desk.project / "specs").glob("*.yaml")), batch]:
        bayesreport.build(spec, formats="pdf", plugins_dir="mine")
    make("pdf", {"logo": "logo.svg", "author": "A & B <c>"}, "awkward", **awkward)
    make("pdf", {"logo": "inks.jpg", "template": "brief", "summary": "### Why\nSee @fig-e-line."}, "brief")
    make("pdf", {"title": "試験の結果"}, "cjk", names=["对照组", "시험"], text="日本語の**文章**。")
    make(
        "pdf",
        {},
        "long",
        names=[f"name {n}" for n in range(90)],
        text="| a | b |\n|-|-|\n" + "| 1 | |\n" * 90,
    )
    with_contents = {"title": "T", "analyses": [{"id": f"a{n}", "plugin": "echo"} for n in range(22)]}
    bayesreport.build(with_contents, formats="pdf", plugins_dir="mine")
    files = sorted(desk.folder.glob("reports/**/*.pdf"))
    assert len(files) > 20
    assert {flavour: faults(files, flavour) for flavour in ("3a", "ua1")} == {"3a": {}, "ua1": {}}


def test_the_standards_are_declared_and_the_bytes_repeat(make, awkward):
    first = make("pdf", **awkward).read_bytes()
    reader = PdfReader(io.BytesIO(first))
    declared = reader.root_object["/Metadata"].get_data()
    assert all(part in declared for part in (b'pdfaid:part="3"', b'conformance="A"', b'pdfuaid:part="1"'))
    carried = [(file["/UF"], file["/AFRelationship"]) for file in reader.root_object["/AF"]]
    assert sorted(carried) == [("results.json", "/Data"), ("spec.yaml", "/Source")]
    assert make("pdf", **awkward).read_bytes() == first


def test_a_character_with_no_font_withdraws_the_declaration(make):
    with pytest.warns(UserWarning, match=r"U\+10FFF0.*neither PDF/A nor PDF/UA"):
        file = make("pdf", text="A \U0010fff0 sign.")
    declared = PdfReader(file).root_object["/Metadata"].get_data()
    assert b"pdfaid:part" not in declared
    assert b"pdfuaid" not in declared


def test_inks_and_deep_greys_keep_their_look(awkward):
    inks, grey = (PIL.Image.open(io.BytesIO(Images(Path).read(n).content)) for n in ("inks.jpg", "grey.png"))
    assert inks.getpixel((5, 5)) == pytest.approx((0, 255, 255), abs=3)
    assert grey.getpixel((5, 5)) == pytest.approx(30_000 / 257, abs=1)


def test_a_script_that_made_a_pdf_ends_in_silence_and_leaves_no_fonts(tmp_path):
    code = (
        "import os, sys; from bayesreport.formats import pdf;"
        "pdf.render('<html lang=en><title>T</title>Text', {}, []);"
        "os.kept = dict(sys.modules)"  # Modules that outlive the last collection are cleared one by one.
    )
    environment = {**os.environ, "TMPDIR": str(tmp_path)}
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, env=environment, check=True)
    assert done.stderr == b""
    assert not list(tmp_path.iterdir())
