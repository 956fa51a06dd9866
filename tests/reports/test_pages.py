import csv
import http.server
import math
import os
import threading
from fractions import Fraction
from pathlib import Path

import pytest
from PIL import Image
from pypdf import PdfReader

import bayesreport

MARKUP = [
    "<script>alert(1)</script>",
    "$x^2$ & $",
    "*a* [b](c)",
    "_under",
    "=1+1",
    "a {{ e.x }}",
    '"><img src=x>',
]


def build(spec, formats="html", **options):
    return bayesreport.build(spec, formats=formats, plugins_dir="mine", **options)


def html():
    return Path("reports/report.html").read_text("utf-8")


def pdf_text():
    return " ".join(" ".join(page.extract_text() for page in PdfReader("reports/report.pdf").pages).split())


@pytest.mark.slow
def test_markup_stays_text_everywhere(desk, view):
    title = "<i>T</i> & </title></style>"
    build(
        desk.echo({"title": title, "summary": "<b>raw</b> [x](javascript:alert(1))"}, names=MARKUP),
        "html,pdf,csv",
    )
    page = view(Path("reports/report.html"))
    assert page.title() == page.inner_text("h1") == title
    assert page.locator("script, img, a[href^=javascript], .findings b").count() == 0
    assert page.locator("#tbl-1 td:first-child").all_inner_texts() == MARKUP
    assert set(MARKUP) <= set(page.locator("svg text").all_text_contents())
    assert all(pdf_text().count(text) == 3 for text in MARKUP)  # The finding, the legend and the table.
    with Path("reports/report.e.names.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.reader(file))
    assert rows[0] == ["Name", "Span (low)", "Span (high)"]
    assert rows[5] == ["'=1+1", "-1.5", "0"]


def test_markdown_maths_images_and_references(desk, view):
    Image.new("RGB", (40, 20), "red").save("my rig.png")
    text = (
        "**Bold** $\\theta = {{ e.x }}$ costs $5 and $10; see @fig-line, @tbl-e-names and [it](#sec-e).\n\n"
        "$$\\frac{1}{2}$$\n\n![The rig](<my rig.png>) a@fig-mail.org"
    )
    build(desk.echo({"logo": "my rig.png"}, x=2, text=text), "html,pdf")
    page = view(Path("reports/report.html"), width=360)
    assert "costs $5 and $10; see Figure 1, Table 1 and it." in pdf_text().replace(" ,", ",").replace(
        " .", "."
    )
    images = page.evaluate("[...document.images].filter(image => image.naturalWidth).map(image => image.alt)")
    assert images == ["Logo", "The rig"]
    formulas = [formula.get_attribute("aria-label") for formula in page.locator(".maths").all()]
    assert formulas == [r"\theta = \text{2}", r"\frac{1}{2}"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("@fig-lime", "did you mean '@fig-line'"),
        ("[a](#nowhere)", "nothing called"),
        (r"$\thetta$", "unknown command"),
        (r"$\frac{1$", "not valid LaTeX"),
        ("$合$", "font of formulas has no"),
        ("![](absent.png)", "no image file"),
        ("![](mine/echo.py)", "not a whole PNG"),
        ("![](fake.svg)", "not an SVG"),
        ("![](linked.svg)", "refers to another file"),
        ("![](https://example.invalid/a.png)", "must be a local file"),
    ],
)
def test_faults_in_text_are_bad_input_in_any_format(desk, text, expected):
    desk.write("fake.svg", "<secret>key</secret>")
    desk.write("linked.svg", '<svg xmlns="http://www.w3.org/2000/svg"><image href="fake.svg"/></svg>')
    with pytest.raises(bayesreport.InputError, match=f"text: .*{expected}"):
        build(desk.echo(text=text), "json")


@pytest.mark.slow
def test_the_pdf_fetches_nothing_even_for_a_template(desk):
    asked = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)

    Image.new("RGB", (4, 4)).save("local.png")
    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        for address in (f"http://127.0.0.1:{server.server_port}/a.png", (desk.folder / "local.png").as_uri()):
            desk.write("looks/default.html.j2", f'<img alt="a" src="{address}">')
            with pytest.raises(bayesreport.ReportError, match="loads nothing from outside"):
                build(desk.echo(), "pdf", templates="looks")
        server.shutdown()
    assert asked == []


def test_other_scripts_and_characters_with_no_font(desk):
    with pytest.warns(UserWarning, match=r"no font on this system has . \(U\+10FFF0\),"):
        build(desk.echo(names=["\U0010fff0"]), "pdf")
    build(desk.echo(names=["Ωμέγα", "Жизнь"]), "pdf")
    assert pdf_text().count("Ωμέγα") == pdf_text().count("Жизнь") == 3


def test_cjk_is_shown_or_reported(desk, recwarn):
    build(desk.echo(names=["合格"]), "pdf")
    reported = any("U+5408" in str(warning.message) for warning in recwarn)
    assert (pdf_text().count("合格") == 3 and not reported) or (reported and not os.environ.get("CI"))


def test_branding_and_the_brief_template(desk):
    spec = desk.project / "specs/coin.yaml"
    build(
        spec, "html,pdf", overrides={"template": "brief", "paper": "Letter", "accent": "#a00", "author": "QA"}
    )
    reader = PdfReader("reports/coin.pdf")
    (page,) = reader.pages
    assert (page.mediabox.width, page.mediabox.height, reader.metadata.author) == (612, 792, "QA")
    assert "The coin favours tails" in page.extract_text()
    assert "color: #a00" in Path("reports/coin.html").read_text("utf-8")


def test_a_fault_in_a_template_has_its_line(desk):
    desk.write("looks/default.html.j2", "<p>\n{{ report.titel }}")
    with pytest.raises(bayesreport.InputError, match=r"default\.html\.j2:2:1: .*titel"):
        build(desk.echo(), templates="looks")


def test_the_appendix_says_what_is_left_to_supply(desk):
    build(desk.echo())
    assert "To supply: add a rationale" in html()
    build(desk.echo(rationale="From *earlier* lots."))
    assert "To supply: add a rationale" not in html()
    assert "From <em>earlier</em> lots." in html()


@pytest.mark.slow
def test_the_same_inputs_give_the_same_bytes_alone_or_in_a_batch(desk):
    coin, other = desk.project / "specs/coin.yaml", desk.write("other.yaml", desk.coin)
    desk.write("matplotlibrc", "lines.linewidth: 9\nxtick.labelsize: 20")
    desk.command(
        "build", other, coin, "--jobs", "1", "-o", "first", env={**os.environ, "PYTHONHASHSEED": "1"}
    )
    Path("matplotlibrc").unlink()
    desk.command("build", coin, "-o", "second", env={**os.environ, "PYTHONHASHSEED": "2", "TZ": "Asia/Tokyo"})
    for name in ("coin.html", "coin.pdf", "coin.json"):
        assert Path("first", name).read_bytes() == Path("second", name).read_bytes(), name


@pytest.mark.slow
def test_exported_tables_hold_a_bayes_factor_and_not_its_logarithm(desk):
    def exported(successes, trials):
        spec = desk.write("s.yaml", desk.coin)
        files = build(spec, "csv", overrides={"coin.data": {"successes": successes, "trials": trials}}).files
        rows = [row for file in files for row in csv.reader(file.read_text("utf-8-sig").splitlines())]
        return Fraction(next(row[2] for row in rows if row[0] == "Either side"))

    for successes, trials in ((9, 12), (9000, 10_000)):
        exact = Fraction(2**trials, (trials + 1) * math.comb(trials, successes))
        assert float(exported(successes, trials) / exact) == pytest.approx(1)
