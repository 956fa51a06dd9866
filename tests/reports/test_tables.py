import re
from pathlib import Path

import pytest
from PIL import Image
from pypdf import PdfReader

import bayesreport

pytestmark = pytest.mark.slow

TABULAR = """\
import bayesreport as br

class Keys(br.Params):
    rows: br.Count = 3
    columns: br.Count = 3
    leading: bool = False

def run(keys, context):
    columns = [br.Column("Name", "text"), *(br.Column(f"Column {n}") for n in range(keys.columns))]
    numbers = [-0.156, 12.5, 1.2e-7, 123456]
    rows = [[f"n{row}", *(numbers[(row + n) % 4] for n in range(keys.columns))] for row in range(keys.rows)]
    table = br.Table("t", "Numbers.", columns, rows, keep=[keys.rows // 2], leading=keys.leading)
    return br.Result({}, lambda: [br.Finding("See."), br.Heading("Part"), br.Text("@tbl-t"), table])

@br.hookimpl
def bayesreport_analysis():
    return br.Analysis("tabular", Keys, run)
"""
NOTE = " ".join(f"word{index}" for index in range(400))
AUTHORS = (
    f"| Lot | Units | Note |\n|---|---|---|\n| A-1042 | 12,500 | {NOTE} |\n| $P(A|B)$ | 0.9 | `a|b` |\n\n"
    + "".join(f"|Station{index:02}" for index in range(12))
    + "|\n"
    + "|---" * 12
    + "|\n"
    + "|123456.78" * 12
    + "|"
)

# Cells whose text leaves the page or the cell, and numbers that are broken over lines.
UNFIT = """() => [...document.querySelectorAll('td')].filter(cell => {
    const range = document.createRange();
    range.selectNodeContents(cell);
    const text = range.getBoundingClientRect(), box = cell.getBoundingClientRect();
    const broken = /^[-\\d.,e]+$/.test(cell.textContent) && range.getClientRects().length > 1;
    return broken || text.right > Math.min(box.right, innerWidth) + 1 || text.left < box.left - 1;
}).map(cell => cell.textContent)"""


@pytest.fixture
def build(desk):
    desk.write("mine/tabular.py", TABULAR)

    def build(formats, **keys):
        spec = {"title": "T", "analyses": [{"id": "a", "plugin": "tabular", **keys}]}
        return bayesreport.build(spec, formats=formats, plugins_dir="mine").files[0]

    return build


def text_of(pdf):
    return " ".join(word for page in PdfReader(pdf).pages for word in page.extract_text().split())


@pytest.mark.parametrize("columns", [2, 5, 8, 30])
def test_tables_fit_at_every_width_and_in_print(build, view, columns):
    page = view(build("html", columns=columns, rows=4, text=AUTHORS))
    for width in (320, 390, 500, 640, 720, 800, 1280):
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate(UNFIT) == [], width
        assert page.evaluate("document.documentElement.scrollWidth") <= width
    page.pdf(path="printed.pdf")
    assert text_of("printed.pdf").count("-0.156") == columns
    assert text_of("printed.pdf").count("123456.78") == 12


def test_copied_numbers_are_numbers_and_their_points_line_up(build, view):
    page = view(build("html", columns=1, rows=4))
    cells = page.locator("#tbl-1 td.right").all_text_contents()
    assert [float(cell.replace(",", "")) for cell in cells] == [-0.156, 12.5, 1.2e-7, 123456]
    points = page.evaluate("""() => [...document.querySelectorAll('td.right')].slice(0, 2).map(cell => {
        const range = document.createRange(), at = cell.textContent.indexOf('.');
        range.setStart(cell.firstChild, at);
        range.setEnd(cell.firstChild, at + 1);
        return range.getBoundingClientRect().left;
    })""")
    assert points[0] == pytest.approx(points[1], abs=1.5)


def test_paper_keeps_both_ends_and_named_rows_and_the_screen_all(build, view):
    names = re.findall(r"\bn(\d+)", text := text_of(build("pdf,html", rows=100)))
    assert names == [*map(str, [*range(15), 50, *range(86, 100)])]
    assert all(words in text for words in ("35 rows left out", "all 100 rows"))
    page = view(Path("reports/report.html"))
    assert page.locator("#tbl-1 tbody tr").count() == 100
    assert page.locator("nav a").all_inner_texts()[1:3] == ["1.1 Part", "Table\u00a01. Numbers."]


def test_an_authors_table_loses_and_breaks_nothing(build):
    text = text_of(build("pdf", text=AUTHORS))
    assert all(cell in text for cell in ("A-1042", "12,500", "word399", "0.9", "a|b", "Station11"))
    assert text.count("123456.78") == 12
    with pytest.raises(bayesreport.InputError, match="more cells than its table has columns"):
        build("json", text="|a|b|\n|-|-|\n|1|2|3|")


def test_a_tall_image_fits_the_page_of_its_heading(build):
    Image.new("RGB", (300, 3000)).save("tall.png")
    pages = PdfReader(build("pdf", title="Screenshot", text="![Tall](tall.png)")).pages
    (text,) = (text for page in pages if "1 Screenshot" in (text := " ".join(page.extract_text().split())))
    assert "1.1 Part" in text


def test_a_leading_table_stands_once_before_the_sections(build):
    page = build("html", leading=True).read_text("utf-8")
    assert page.count('id="tbl-1"') == 1
    assert page.index('id="tbl-1"') < page.index('id="sec-1"')
