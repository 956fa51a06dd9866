import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from pypdf import PdfReader

import bayesreport
from bayesreport.building.builder import Builder
from bayesreport.building.options import Options
from bayesreport.building.verification import compare
from bayesreport.formats.pages.printed import visible_text
from bayesreport.spec.parsing import read
from bayesreport.spec.source import Source

# Made-up works.
BIB = r"""
% Kept by someone@example.org
@string{jn = "Journal of " # "Notes"}
@comment{jabref-meta: databaseType:bibtex;}
@Article{one, Author = {M{\"u}ller, Hans-Peter and van der Berg, A. B.},
  title = {On 5% of {DNA} \& $\alpha$ <i>},
  journal = jn, year = 2001, month = jan, volume = 3, number = 2, pages = {10-19}, doi = {10.1/a\_b}}
@book{two, author = {Ann Adams and Bo Brown and Cy Clark}, title = {A \emph{Book}?}, edition = 2,
  publisher = {Smith & Sons}, address = {Leeds}, date = {1999-05-01}}
@book{twin, author = {Ann Adams and others}, title = {Another}, year = 1999}
@online{web:3, author = {{Bureau of Weights and Measures}}, title = {Units}, url = {https://example.org/~a%20b}}
@inproceedings{part, author = {Zed, Jr., Z.}, title = {A Part}, crossref = {whole}, pages = {1--2}}
@proceedings{whole, editor = {Eve Eng}, title = {The Whole}, year = 2010, publisher = {Press}}
@phdthesis{thesis, author = {\'{E}mile Fort}, title = {Th\`ese}, school = {A School}, year = 1980}
@misc{script, title = {Bare}, url = {javascript:alert(1)}}
"""
SPEC = """\
title: T
bibliography: refs.bib
analyses:
  - id: e
    plugin: echo
    text: |
      Fine.

      {}
"""


@pytest.fixture
def page(desk, make):
    desk.write("refs.bib", BIB)
    return lambda text, **report: make("html", {"bibliography": "refs.bib", **report}, text=text).read_text(
        "utf-8"
    )


def entries(html):
    return [visible_text(entry) for entry in re.findall(r'<p id="ref-\d+">(.*?)</p>', html)]


def test_the_forms_of_a_citation(page):
    forms = {
        "[@one]": "(Müller and van der Berg, 2001)",
        "[see *also* @one, p. 3; @thesis]": "(see also Müller and van der Berg, 2001, p. 3; Fort, 1980)",
        "@thesis says": "Fort (1980) says",
        "[-@thesis]": "(1980)",
        "[@two; @twin]": "(Adams et al., 1999a; Adams et al., 1999b)",
        "[@web:3].": "(Bureau of Weights and Measures, n.d.).",
        r"\[@one] `[@one]` @nobody me@one [me@one.org]": "[@one] [@one] @nobody me@one [me@one.org]",
        "[@one](https://example.org) [@sec-e] {{ e.x }}": "@one [Section\u00a01] 0",
    }
    text = visible_text(page("\n\n".join(f"«{typed} »" for typed in forms)))
    assert re.findall("«(.*) »", text) == list(forms.values())


def test_the_list_has_what_is_cited_in_order_and_as_text(page):
    html = page("[@thesis; @one; @part; @web:3; @two; @script; @whole]")
    assert entries(html) == [
        "Adams, A., Brown, B. and Clark, C. (1999). A Book?, Edition 2. Smith & Sons, Leeds.",
        "Bare (n.d.). javascript:alert(1)",
        "Bureau of Weights and Measures (n.d.). Units. https://example.org/~a%20b",
        "Eng, E. (ed.) (2010). The Whole. Press.",
        "Fort, É. (1980). Thèse. Doctoral thesis, A School.",
        "Müller, H.-P. and van der Berg, A. B. (2001). On 5% of DNA & α <i>. Journal of Notes, 3(2), 10–19. "
        "https://doi.org/10.1/a_b",
        "Zed, Z., Jr. (2010). A Part. The Whole, Eng, E. (ed.), 1–2. Press.",
    ]
    assert 'href="javascript' not in html
    assert len(set(re.findall(r'href="#(ref-\d+)"', html))) == 7


def test_the_brief_lists_only_what_its_page_cites(page):
    html = page("[@one]", template="brief", summary="Yes.^[After @thesis.]")
    assert [entry[:4] for entry in entries(html)] == ["Fort"]


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        (
            "[@thesis; @thesi]",
            "s.yaml:9:17: text: the bibliography has no key 'thesi'; did you mean 'thesis'?",
        ),
        ("A note[^a].", "s.yaml:9:13: text: the footnote [^a] has no text"),
        ("[^a]: Unused.", "s.yaml:9:7: text: the footnote [^a] is never used"),
        ("x[^a]\n\n      [^a]: 1\n      [^a]: 2", "is defined twice"),
        ("x[^a]\n\n      [^a]: y[^a]", "holds another footnote"),
        ("x[^a]\n\n      [^a]: - y", "may hold paragraphs only"),
        ("x^[$\\nonsense$]", "unknown command"),
    ],
)
def test_a_fault_in_the_text_is_told_at_its_line(desk, typed, expected):
    desk.write("refs.bib", BIB)
    assert expected in desk.refusal(SPEC.format(typed))


@pytest.mark.parametrize(
    ("bib", "expected"),
    [
        ("@book{a,\n title = {A}\n year = 1}", "refs.bib:3:1: this is not valid BibTeX"),
        ("\n@book{a,\n title = {A {B},\n\n", "refs.bib:2:1: this is not valid BibTeX: premature end"),
        ("@book{a,\n title = what}", "refs.bib:2:1: this is not valid BibTeX: undefined string: what"),
        (
            "@book{a, title={A}}\n\n@book{a,\n title={B}}",
            "refs.bib:3:1: the key 'a' is that of another entry",
        ),
        ("\n@book{a, year=1}", "refs.bib:2:1: in the entry 'a', there is neither"),
        ("@book{a, author={A, B, C, D}}", "refs.bib:1:1: in the entry 'a', the name"),
        ("TY  - JOUR", "refs.bib:1:1: there is no BibTeX entry"),
    ],
)
def test_a_broken_file_is_told_at_its_line(desk, bib, expected):
    desk.write("refs.bib", bib)
    assert expected in desk.refusal(SPEC.format("[@a]"))


def test_a_missing_file_and_a_missing_key(desk):
    assert desk.refusal(SPEC.format("")).startswith("s.yaml:2:1: bibliography:")
    without = SPEC.replace("bibliography: refs.bib", "#")
    assert "s.yaml:9:8: text: [@a] is a citation; add `bibliography" in desk.refusal(without.format("[@a]"))
    assert desk.run(without.format(r"\[@a] [thanks, @a] @a [^a-z]"))


def test_the_file_is_hashed_verified_and_watched_and_its_folder_hidden(desk, make):
    bib = desk.write("private/refs.bib", BIB)
    file = make("json", {"bibliography": str(bib)}, text="[@one]")
    assert "private" not in file.read_text("utf-8")
    assert list(json.loads(file.read_bytes())["provenance"]["data"]) == ["refs.bib"]
    assert not compare(file, bib.parent, [Path("mine")]).differences
    bib.write_text(BIB + "\n", "utf-8")
    assert "SHA-256" in compare(file, bib.parent, [Path("mine")]).differences[0]
    builder = Builder(Options(plugin_folders=(Path("mine"),)))
    builder.compute(read(Source.of("report.yaml")))
    assert bib in builder.inputs


def test_footnotes_are_numbered_in_the_order_of_reading(desk):
    note = "Text[^n] again[^n].\n\n[^n]: {} note."
    analyses = [
        {"id": name, "plugin": "echo", "text": note.format(name), "rationale": note.format(f"why {name}")}
        for name in "ab"
    ]
    spec = {"title": "T", "summary": note.format("top"), "analyses": analyses}
    bayesreport.build(spec, formats="html", plugins_dir="mine")
    html = Path("reports/report.html").read_text("utf-8")
    notes = [visible_text(each) for each in re.findall(r'<p id="note-.*?</p>', html)]
    assert notes == ["1 top note.", "2 a note.", "3 b note.", "4 why a note.", "5 why b note."]
    assert re.findall(r'href="#note-(\d)', html) == list("1122334455")


@pytest.mark.slow
def test_on_paper_a_note_is_at_the_foot_of_its_page(desk, make):
    desk.write("refs.bib", BIB)
    file = make(
        "pdf", {"bibliography": "refs.bib", "summary": "Yes.^[Footed, after @thesis.]"}, text="Later."
    )
    pages = [page.extract_text() for page in PdfReader(file).pages]
    assert pages[0].index("Later.") < pages[0].index("Footed, after Fort (1980).")
    assert "Doctoral thesis" in "".join(pages)


@pytest.mark.slow
def test_the_libraries_are_loaded_only_for_a_bibliography(desk):
    spec = desk.echo(text="A note.^[Here.]")
    code = f"import sys, bayesreport; bayesreport.run({spec}, plugins_dir='mine'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert "document.footnotes" in loaded
    assert "pybtex" not in loaded
