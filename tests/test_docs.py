import re
import shutil
from fractions import Fraction
from pathlib import Path

import mpmath
import pytest
from pypdf import PdfReader

import bayesreport
from bayesreport.contract.analysis import ABILITIES

PROJECT = Path(__file__).parent.parent
PAGES = [PROJECT / "README.md", *sorted((PROJECT / "docs").rglob("*.md"))]
TUTORIAL = PROJECT / "docs/writing-a-plugin.md"
EXTENDING = PROJECT / "docs/extending.md"


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if page not in (TUTORIAL, EXTENDING)], ids=lambda page: page.stem
)
def test_specs_and_scripts_run_and_links_lead_somewhere(desk, page):
    shutil.copytree(PROJECT / "specs", "specs")
    for text in blocks(page, "yaml"):
        if text.startswith("title:"):
            assert bayesreport.build(desk.write("specs/from-docs.yaml", text), formats="html").files
    for code in blocks(page, "python"):
        exec(code, {})
    for link in re.findall(r"\]\((?!http|rig\.png)([^)#\s]+)", page.read_text("utf-8")):
        assert (page.parent / link).exists()


@pytest.mark.slow
def test_the_tutorial(desk):
    plugin, check = blocks(TUTORIAL, "python")
    desk.write("my_plugins/gamma_poisson.py", plugin)
    desk.write("faults.yaml", blocks(TUTORIAL, "yaml")[0])
    assert desk.command(*blocks(TUTORIAL, "sh")[0].split()[1:]).returncode == 0
    first_page = " ".join(PdfReader("reports/faults.pdf").pages[0].extract_text().split())
    assert all(words in first_page for words in ("36.0%", "The claim holds", "would change if the prior "))
    exec(check, {})

    results = bayesreport.run("faults.yaml", plugins_dir="my_plugins")
    assert results["faults.quiet"] == pytest.approx(float(Fraction(2 + 1, 2 + 3) ** (1 + 1)))
    # (3/5)^(a + 1) = 0.3, and ((b + 1)/(b + 3))² = 0.3.
    root = mpmath.sqrt(0.3)
    assert results["checks.searches.prior.shape.at"] == pytest.approx([float(mpmath.log(0.3, 0.6) - 1)])
    assert results["checks.searches.prior.rate.at"] == pytest.approx([float((3 * root - 1) / (1 - root))])


def test_the_template_examples(desk):
    page, style = blocks(PROJECT / "docs/templates.md", "jinja")
    desk.write("looks/default.html.j2", page)
    desk.write("looks/style.css.j2", style)
    bayesreport.build(desk.echo(), formats="pdf", plugins_dir="mine", templates="looks")
    text = "".join(page.extract_text() for page in PdfReader("reports/report.pdf").pages)
    assert all(words in text for words in ("ECHO", "Findings", "Approved by"))


def test_the_example_of_a_check_and_of_every_ability(desk):
    code = blocks(EXTENDING, "python")[0]
    assert all(f"{name}={name}" in code for name in ABILITIES)
    desk.write("mine/mean.py", code)
    mean = {"id": "m", "plugin": "mean", "prior_sd": 1, "data": [1, 2, 0], "claim": "positive > 0.9"}
    study = {"plugin": "sensitivity", "target": "m"}
    asked = {"id": "b", **study, "power_scaling": True, "contamination": 0.1}
    spec = {"title": "T", "analyses": [mean, {"id": "a", **study}, asked]}
    bayesreport.check_plugin("mean", spec, "mine")
    results = bayesreport.run(spec, plugins_dir="mine")
    assert results["a.scenarios.Wider.tracked.mean"] == pytest.approx(3 / (3 + 1 / 16))
    assert results["b.power_scaling.prior.mean"] == pytest.approx(-3 / 16, rel=1e-3)
    low, high = results["b.contamination.bounds.positive"]
    assert low < results["m.positive"] < high
    overrides = {"m.prior_sd": 0.05, "m.data": [3, 3, 3]}
    assert bayesreport.run(spec, plugins_dir="mine", overrides=overrides).analyses["m"].verdict == "undecided"


def test_the_example_of_a_format(desk):
    desk.write("mine/txt.py", blocks(EXTENDING, "python")[1])
    (file,) = bayesreport.build(desk.echo(x=3, claim="x > 2"), formats="txt", plugins_dir="mine").files
    assert file.name == "report.txt"
    assert all(words in file.read_text("utf-8") for words in ("The claim holds.", "It is 3.", "1. A line."))
