import io
import re
import shutil
import subprocess
import zipfile
from dataclasses import replace
from xml.etree import ElementTree

import docx
import PIL.Image
import pytest
from pypdf import PdfReader

import bayesreport
from bayesreport.building.builder import Builder
from bayesreport.building.options import Options
from bayesreport.compute import printed
from bayesreport.formats.docx.equations import equation
from bayesreport.spec.registry import Registry
from bayesreport.text.language import Language

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
# The sequences of ECMA-376, less the elements that are never written.
ORDERS = {
    "pPr": "pStyle keepNext keepLines pageBreakBefore widowControl numPr pBdr shd spacing ind jc outlineLvl",
    "rPr": "rStyle rFonts b bCs i iCs strike color sz szCs vertAlign rtl lang",
    "pBdr": "top left bottom right",
    "tblPr": "tblStyle tblW jc tblBorders tblLayout tblCellMar tblLook tblCaption",
    "tcPr": "tcW gridSpan tcBorders vAlign",
    "style": "name basedOn next qFormat pPr rPr tblPr tblStylePr",
    "lvl": "start numFmt pStyle lvlText lvlJc pPr",
    "numbering": "abstractNum num",
    "sectPr": "headerReference footerReference pgSz pgMar titlePg",
    "settings": "autoHyphenation footnotePr compat mathPr",
}
BIB = "@book{a, author={Ann Adams}, title={A Book}, year=1999, doi={10.1/x}}"


def local(element):
    return element.tag.rpartition("}")[2]


def parts_of(file):
    with zipfile.ZipFile(file) as archive:
        names = [name for name in archive.namelist() if name.endswith((".xml", ".rels"))]
        return {name: ElementTree.fromstring(archive.read(name)) for name in names}


def values(parts, tag, key="val"):
    return [element.get(W + key) for part in parts.values() for element in part.iter(W + tag)]


def fields(parts):
    return [code.text.split() for part in parts.values() for code in part.iter(W + "instrText")]


def assert_sound(file):
    """What Word demands of a file: elements in order, names that it allows, and no reference to nothing."""
    parts = parts_of(file)
    for name, part in parts.items():
        listed = parts.get(name.replace("word/", "word/_rels/") + ".rels", ())
        for element in part.iter():
            if element.tag.startswith(W) and local(element) in ORDERS:
                places = [ORDERS[local(element)].split().index(local(child)) for child in element]
                assert places == sorted(places)
            related = {value for key, value in element.items() if "relationships}" in key}
            assert related <= {relation.get("Id") for relation in listed}
            assert element.tag != W + "tc" or local(element[-1]) == "p"
    bookmarks, numbers = values(parts, "bookmarkStart", "name"), values(parts, "bookmarkStart", "id")
    assert all(re.fullmatch(r"[A-Za-z_]\w{0,39}", name) for name in bookmarks)
    assert len(set(bookmarks)) == len(bookmarks) == len(set(numbers))
    assert sorted(numbers) == sorted(values(parts, "bookmarkEnd", "id"))
    referred = [code[1] for code in fields(parts) if code[0].endswith("REF")]
    assert {*referred, *values(parts, "hyperlink", "anchor")} <= {*bookmarks, None}
    used = {name for tag in ("pStyle", "rStyle", "tblStyle", "basedOn") for name in values(parts, tag)}
    assert used <= set(values(parts, "style", "styleId"))
    assert set(values(parts, "numId")) <= {"0", *values(parts, "num", "numId")}
    assert set(values(parts, "footnoteReference", "id")) == set(values(parts, "footnote", "id")) - {"-1", "0"}
    ends = values(parts, "fldChar", "fldCharType")
    assert ends.count("begin") == ends.count("separate") == ends.count("end")


@pytest.fixture
def report(desk, make, awkward):
    desk.write("refs.bib", BIB)
    keys = {"bibliography": "refs.bib", "summary": "So [@a]; see @sec-e and @fig-e-line.^[Note.]"}
    keys |= {"logo": "logo.svg", "author": "A & B", "subtitle": "שלום עולם <1>"}
    return lambda **more: make("docx", keys | more, **awkward)


def test_it_is_made_of_words_own_parts(report, awkward):
    file = report()
    assert_sound(file)
    document, parts = docx.Document(file), parts_of(file)
    said = [(each.style.name, each.text) for each in document.paragraphs]
    assert ("Title", "Echo") in said
    assert [text for style, text in said if style == "Heading 1"] == ["e", "References", "Appendix"]
    assert [text for style, text in said if style == "Caption"][:2] == [
        "Figure\u00a01. A line.",
        "Table\u00a01. The names.",
    ]
    assert ("Body Text", "So (Adams, 1999); see Section\u00a01 and Figure\u00a01.") in said
    codes = [code[:2] for code in fields(parts)]
    assert all(
        code in codes for code in (["SEQ", "Figure"], ["SEQ", "Table"], ["REF", "_Ref_sec_1"], ["PAGE"])
    )
    assert [row.cells[0].text for row in document.tables[2].rows[1:]] == awkward["names"]
    assert len(values(parts, "tblHeader")) == len(document.tables)
    assert len(values(parts, "footnoteReference")) == 7
    assert document.sections[0].header.paragraphs[0].text == "Echo"


def test_pictures_are_sharp_and_described(report):
    document = docx.Document(report())
    shapes = {shape._inline.docPr.get("descr"): shape for shape in document.inline_shapes}
    assert {"Logo", "Lines from the origin.", "Inks", "Drawn"} <= set(shapes)
    for alt in ("Logo", "Lines from the origin."):
        content = document.part.related_parts[shapes[alt]._inline.xpath(".//a:blip/@r:embed")[0]].blob
        assert PIL.Image.open(io.BytesIO(content)).width / shapes[alt].width.inches > 295
    assert (shapes["Drawn"].width.pt, shapes["Drawn"].height.pt) == pytest.approx((90, 30), abs=0.1)


def test_paper_and_accent(report):
    file = report(paper="letter", accent="#a1b")
    assert_sound(file)
    document = docx.Document(file)
    assert (document.sections[0].page_width.inches, document.sections[0].page_height.inches) == (8.5, 11)
    assert str(document.styles["Heading 1"].font.color.rgb) == "AA11BB"


@pytest.mark.slow
def test_the_language_reaches_word_and_the_pdf(desk):
    results = replace(bayesreport.run(desk.echo(), plugins_dir="mine"), language=Language("fr", "fr"))
    made = Builder(Options(formats=("docx", "pdf"))).render(results).contents
    word = io.BytesIO(made[".docx"])
    assert (values(parts_of(word), "lang"), docx.Document(word).core_properties.language) == (["fr-FR"], "fr")
    assert PdfReader(io.BytesIO(made[".pdf"])).root_object["/Lang"] == "fr"


def test_the_brief_is_page_one(report):
    file = report(template="brief")
    assert_sound(file)
    document = docx.Document(file)
    assert not document.tables
    assert [each.text for each in document.paragraphs if each.style.name == "Heading 1"] == ["References"]


@pytest.mark.slow
def test_the_bytes_repeat_and_tell_nothing_of_their_maker(desk, report):
    first = report().read_bytes()
    assert report().read_bytes() == first
    with zipfile.ZipFile(io.BytesIO(first)) as archive:
        assert {entry.date_time[0] for entry in archive.infolist()} == {1980}
        assert not any(str(desk.folder).encode() in archive.read(name) for name in archive.namelist())
    properties = {local(each): each.text for each in parts_of(io.BytesIO(first))["docProps/core.xml"]}
    assert properties == {"title": "Echo", "creator": "A & B", "language": "en"}


@pytest.mark.slow
def test_long_and_wide_tables_and_many_sections(desk):
    wide = "|" + "|".join(f"heading {n}" for n in range(30)) + "|\n" + "|-" * 30 + "|\n|a^[Once.]" + "|1" * 29
    analyses = [{"id": "a", "plugin": "echo", "text": wide, "names": [f"n{n}" for n in range(40)]}]
    analyses += [{"id": f"b{n}", "plugin": "echo", "names": ["x"]} for n in range(22)]
    bayesreport.build({"title": "T", "analyses": analyses}, formats="docx", plugins_dir="mine")
    assert_sound("reports/report.docx")
    tables = docx.Document("reports/report.docx").tables
    assert all(sum(column.width.pt for column in table.columns) <= 460.5 for table in tables)
    assert "10 rows left out" in [row.cells[0].text for table in tables for row in table.rows]
    assert ["TOC"] in [code[:1] for code in fields(parts_of("reports/report.docx"))]


def test_the_index_leads_to_each_report_and_back(desk, batch):
    bayesreport.build(batch, formats="docx", plugins_dir="mine", jobs=1)
    assert_sound("reports/batch.docx")
    links = [
        row.cells[0].paragraphs[0].hyperlinks[0]
        for row in docx.Document("reports/batch.docx").tables[0].rows[1:]
    ]
    assert [link.text for link in links] == ["@second (b)", "first", "third"]
    assert docx.Document(f"reports/{links[1].address}").paragraphs[0].hyperlinks[0].address == "../batch.docx"


def outline(element):
    """An equation in short: the text of a run, or an object's name with its arguments."""
    if local(element) == "r":
        return "".join(element.itertext()).strip()
    inner = [outline(child) for child in element if not local(child).endswith("Pr")]
    is_argument = local(element) in ("oMath", "e", "num", "den", "sub", "sup", "deg", "lim", "x")
    return "".join(inner) if is_argument else f"{local(element)}({';'.join(inner)})"


@pytest.mark.parametrize(
    ("latex", "expected"),
    [
        (r"\frac{\alpha+1}{n}", "f(α+1;n)"),
        (r"x_i^2 + \sqrt[3]{h}", "sSubSup(x;i;2)+rad(3;h)"),
        (r"\sum_{i=1}^n (a+b) c + d", "nary(i=1;n;d(a+b)c)+d"),
        (r"(1-p)^{12} 10^{-3} \mathrm{BF}_1", "sSup(d(1−p);12)sSup(10;−3)sSub(BF;1)"),
        (r"\left(\int_0^1 x\right)^2", "sSup(d(nary(0;1;x));2)"),
        (r"\max_j \hat\phi \le \mathbb{E}", "limLow(max;j)acc(ϕ)≤𝔼"),
        (r"\binom{n}{k}", "d(f(n;k))"),
        (r"\begin{cases} 1 & x \\ 0 \end{cases}", "d(m(mr(1;x);mr(0;\u200b)))"),
        (r"\text{a < b \& c}\overline{x}", "a < b & cbar(x)"),
    ],
)
def test_an_equation_keeps_its_structure(latex, expected):
    assert outline(ElementTree.fromstring(f'<x xmlns:m="m" xmlns:w="w">{equation(latex)}</x>')) == expected


@pytest.mark.slow
def test_libreoffice_counts_and_refers_as_the_pdf_does(desk, report):
    if not shutil.which("soffice"):
        pytest.skip("no LibreOffice on PATH")
    profile = f"-env:UserInstallation={(desk.folder / 'profile').as_uri()}"
    subprocess.run(
        ["soffice", profile, "--headless", "--convert-to", "pdf", report()], check=True, timeout=120
    )
    first = " ".join(PdfReader("report.pdf").pages[0].extract_text().split())
    assert all(words in first for words in ("see Section 1 and Figure 1.", "Figure 1. A line.", "Note."))


@pytest.mark.slow
def test_every_example_builds_in_every_format(desk):
    formats = Registry(()).names("format")
    assert {"docx", "md", "pdf"} <= set(formats)
    for spec in sorted((desk.project / "specs").glob("*.yaml")):
        results = bayesreport.build(spec, formats=",".join(formats))
        stem = desk.folder / "reports" / spec.stem
        assert all(stem.with_suffix(f".{name}").stat().st_size for name in formats if name != "csv")
        assert_sound(stem.with_suffix(".docx"))
        pages = [" ".join(each.text for each in docx.Document(stem.with_suffix(".docx")).paragraphs)]
        assert not printed.lacking(printed.of_results(results), pages)
        comment = re.sub(r"&#8203;|</?\w+>", "", stem.with_suffix(".md").read_text("utf-8"))
        assert not printed.lacking(printed.of_results(results), [comment])
        assert len(comment) < 20_000
