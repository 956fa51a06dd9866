import base64
import os
import shutil
import subprocess

import pytest
from playwright.sync_api import sync_playwright

import bayesreport_templates
from bayesreport.formats import pdf


def data_uri(media_type, content):
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


@pytest.fixture(scope="module")
def show():
    """Puts markup in a page 390 px wide, with the report's fonts and margins, and gives the page."""
    names = ("chromium", "chromium-browser", "google-chrome")
    program = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, names)), None)
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no Chromium on PATH or in $CHROMIUM")
    faces = bayesreport_templates.font_faces(".woff2", lambda file: data_uri("font/woff2", file.read_bytes()))
    style = (
        ":root{color-scheme:light dark}body{margin:16px}figure{margin:0}figure svg{width:100%;height:auto}"
    )
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=program).new_page(offline=True)
        page.set_viewport_size({"width": 390, "height": 800})

        def put(markup, color_scheme="light", forced_colors="none"):
            page.emulate_media(color_scheme=color_scheme, forced_colors=forced_colors)
            page.set_content(f"<!doctype html><style>{faces}{style}</style>{markup}")
            page.evaluate("document.fonts.ready")
            return page

        yield put


@pytest.fixture
def printed():
    """The text of an SVG image in a PDF, as Poppler reads it from where the glyphs stand."""
    if not shutil.which("pdftotext"):
        pytest.skip("no pdftotext on PATH")

    def text_of(svg):
        page = (
            f'<html lang="en"><title>T</title><img alt="a" src="{data_uri("image/svg+xml", svg.encode())}">'
        )
        content = pdf.render(page, {}, []).content
        return subprocess.run(
            ["pdftotext", "-", "-"], input=content, capture_output=True, check=True
        ).stdout.decode()

    return text_of
