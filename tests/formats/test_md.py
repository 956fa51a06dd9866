import re
from xml.etree import ElementTree

import cmarkgfm
import pytest
from cmarkgfm.cmark import Options

import bayesreport

NAMES = [
    *[
        "a|b",
        "a\\|b\\",
        "*x* _y_ `z` ~~w~~ ~v~ a_b",
        "<b>&amp; <!-- x",
        "[a](b) ![c](d) [^1]",
        "# 1 #",
        "1. x",
    ],
    *["- x", "> x", "@octocat @org/team me@example.org", "#12 GH-3 o/r#4 a5c3785", "$5$ and $$6$$"],
    *["www.example.org a_www.b.org https://example.org", ":tada: :+1:", "two\nlines", "[!NOTE]"],
]


def rendered(file):
    """As GitHub's own parser reads it."""
    options = Options.CMARK_OPT_FOOTNOTES | Options.CMARK_OPT_UNSAFE
    html = cmarkgfm.github_flavored_markdown_to_html(file.read_text("utf-8"), options)
    html = re.sub(r" data-footnote[\w-]*(=\"[^\"]*\")?", "", html).replace("<br>", "<br/>")
    return ElementTree.fromstring(f"<body>{html}</body>")


def text(element):
    return "".join(element.itertext()).replace("\u200b", "").strip()


def test_names_stay_text_in_every_place(make):
    page = rendered(make("md", {"title": " ".join(NAMES), "subtitle": "1. First"}, names=NAMES, x=2))
    flat = [name.replace("\n", " ") for name in NAMES]
    assert [text(row[0]) for row in page.find("table/tbody")] == flat
    assert text(page.find("h2")) == " ".join(flat)
    assert text(page.find("p")) == "1. First"
    assert " ".join(flat) in text(page.find("blockquote"))
    assert not {element.tag for element in page.iter()} & {"a", "em", "del", "code", "img", "b", "li"}
    # What GitHub would go on to find in the parsed text.
    for piece in page.itertext():
        assert not re.search(r"@\w|#\d|GH-\d|a5c3785|:[\w+]+:|\$.|.\$", piece)


@pytest.mark.parametrize("name", NAMES)
def test_a_name_that_opens_a_paragraph_or_is_stressed(make, name):
    page = rendered(make("md", {"summary": "{{ e.names.0 }}\n\nx**{{ e.names.0 }}**y"}, names=[name]))
    flat = name.replace("\n", " ")
    opened, stressed = page.findall("p")[:2]
    assert (text(opened), text(stressed.find("strong"))) == (flat, flat)


def test_the_authors_markdown_keeps_its_meaning(desk, make, awkward):
    desk.write("refs.bib", "@book{a, author={Ann Adams}, title={A Book}, year=1999, doi={10.1/(x)}}")
    file = make("md", {"bibliography": "refs.bib", "summary": "So [@a, p. 3]."}, **awkward)
    page = rendered(file)
    assert text(page.find("blockquote/h3")).startswith("✅")
    assert [text(item) for item in page.findall("ol/li/ul/li")] == ["inner", "struck"]
    assert text(page.find("p/a[@href='https://example.org/a?b=1&c=2']/strong")) == "bold"
    assert [cell.get("align") for cell in page.find("table/tbody/tr")] == [None, "right", "center"]
    assert "\\frac{x_i}{n}" in text(page.find("pre[@lang='math']"))
    assert "$`x^2`$" in file.read_text("utf-8")
    notes = [text(note) for note in page.find("section/ol")]
    assert len(notes) == 6
    assert "Second paragraph, which refers to Table\u00a01." in notes[1]
    assert "So (Adams, 1999, p. 3)." in text(page)
    assert page.find("ul/li/a[@href='https://doi.org/10.1/(x)']") is not None


def test_a_long_table_says_what_it_leaves_out(make):
    rows = rendered(make("md", names=[f"n{n}" for n in range(100)])).find("table/tbody")
    assert [text(row[0]) for row in rows][14:17] == ["n14", "70 rows left out", "n85"]


def test_too_much_is_cut_and_a_failure_is_the_last_to_go(desk):
    names = ["é" * 90] * 8
    analyses = [
        {"id": f"a{n}", "plugin": "echo", "x": n, "claim": "x < 59", "names": names} for n in range(60)
    ]
    bayesreport.build({"title": "Many", "analyses": analyses}, formats="md", plugins_dir="mine")
    file = desk.folder / "reports/report.md"
    assert 55_000 < len(file.read_bytes()) < 65_536
    assert text(rendered(file).findall("blockquote/h3")[-1]).startswith("❌")
    assert "cut short" in text(rendered(file)[-1])


def test_the_index_leads_to_each_report(desk, batch):
    bayesreport.build(batch, formats="md", plugins_dir="mine", jobs=1)
    rows = rendered(desk.folder / "reports/batch.md").find("table/tbody")
    assert [(text(row[0]), text(row[1])[0]) for row in rows] == [
        ("@second (b)", "❌"),
        ("first", "✅"),
        ("third", "✅"),
    ]
    assert (desk.folder / "reports" / rows[1].find("td/a").get("href")).is_file()
