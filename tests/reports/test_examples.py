import logging
import re
from pathlib import Path

import pytest
from pypdf import PdfReader

import bayesreport
from bayesreport.building.verification import compare

SPECS = Path(__file__).parents[2] / "specs"

# Text of a figure that leaves its frame, or lies on other text.
MISPLACED_LABELS = """() => [...document.querySelectorAll('figure svg.wide')].flatMap(svg => {
    const frame = svg.getBoundingClientRect(), slack = 4;
    const slanted = text => /rotate\\((?!-90)/.test(text.getAttribute('transform'));
    const texts = [...svg.querySelectorAll('text')].filter(text => !slanted(text));
    const boxes = texts.map(text => text.getBoundingClientRect());
    const meet = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1.5 * slack
        && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1.5 * slack;
    return texts.filter((text, i) => boxes[i].left < frame.left - slack
        || boxes[i].right > frame.right + slack
        || boxes[i].top < frame.top - slack || boxes[i].bottom > frame.bottom + slack
        || boxes.slice(0, i).some(other => meet(boxes[i], other))).map(text => text.textContent);
})"""


def fonts_of(resources):
    names = {font.get_object()["/BaseFont"] for font in resources.get("/Font", {}).values()}
    return {name.partition("+")[2] for name in names}


def structure(element):
    yield element
    children = element.get("/K", [])
    for child in children if isinstance(children, list) else [children]:
        if isinstance(child.get_object(), dict):
            yield from structure(child.get_object())


@pytest.mark.slow
@pytest.mark.filterwarnings("error::UserWarning")  # What WeasyPrint logs reaches the API as a warning.
@pytest.mark.parametrize("spec", sorted(SPECS.glob("*.yaml")), ids=lambda spec: spec.stem)
def test_example(spec, tmp_path, view, caplog):
    with caplog.at_level(logging.WARNING):
        results = bayesreport.build(spec, tmp_path)
    assert caplog.records == []
    pdf, html = (tmp_path / f"{spec.stem}.{end}" for end in ("pdf", "html"))

    reader = PdfReader(pdf)
    first_page = re.sub(r"\s|‐\n", "", reader.pages[0].extract_text())  # Less hyphens that end a line.
    for analysis in results.analyses.values():
        assert all(
            "".join(finding.split())[:25].replace("'", "’") in first_page for finding in analysis.findings
        )
    assert all(name.startswith("Report-") for page in reader.pages for name in fonts_of(page["/Resources"]))
    assert reader.outline[0].title == results.title
    assert reader.root_object["/MarkInfo"]["/Marked"]
    pictures = [
        part for part in structure(reader.root_object["/StructTreeRoot"]) if part.get("/S") == "/Figure"
    ]
    assert all(picture["/Alt"] for picture in pictures)
    assert not compare(pdf, SPECS, ()).differences

    view(html, width=360)
    page = view(html)
    assert page.evaluate("document.fonts.check('12px \"Report Serif\"')")
    assert page.evaluate(MISPLACED_LABELS) == []
    assert len(pictures) == page.locator("img, [role=img][aria-label]:visible").count()
    anchors = re.findall(r' id="([^"]+)"', html.read_text("utf-8"))
    assert len(anchors) == len(set(anchors))
    linked = set(re.findall(r'href="#([^"]+)"', html.read_text("utf-8")))
    assert {anchor for anchor in anchors if re.fullmatch(r"(fig|tbl)-\d+", anchor)} <= linked <= set(anchors)
