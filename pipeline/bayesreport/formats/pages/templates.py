"""The Jinja templates, and what they see of a document."""

import base64
import re
import traceback
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, is_dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import (
    ChoiceLoader,
    Environment,
    FileSystemLoader,
    PrefixLoader,
    StrictUndefined,
    TemplateSyntaxError,
)
from markupsafe import Markup

import bayesreport_templates
from bayesreport.base.carried import OWN_TEMPLATE
from bayesreport.base.errors import InputError, Problem, ReportError
from bayesreport.compute import printed
from bayesreport.document import model
from bayesreport.document.images import Image
from bayesreport.document.prose import Prose
from bayesreport.formats.pages import tables
from bayesreport.formats.pages.markup import as_html
from bayesreport.formats.pages.printed import visible_text
from bayesreport.formats.report import Report
from bayesreport.text.messages import say


@dataclass(frozen=True)
class Page:
    html: str
    carried: dict[str, bytes]


def screen_page(report: Report, suffix: str = "") -> str:
    page = render(report, suffix, "screen", _inline)
    link = '<a download="{0}" href="data:application/octet-stream;base64,{1}">{0}</a>'
    links = [link.format(name, base64.b64encode(content).decode()) for name, content in page.carried.items()]
    # Added here, so that the page of any template can be verified.
    footer = Markup('<p class="carried">{} {}</p>\n').format(
        say("Save the files that this page carries:"), Markup(" · ".join(links))
    )
    start, end, rest = page.html.rpartition("</body>")
    return "".join([start, footer, end, rest] if end else [rest, footer])


def render(report: Report, suffix: str, medium: str, picture: Callable[[model.Plot], Markup]) -> Page:
    """The page for "screen" or "print", on which `picture` gives each figure.

    Links to other reports lead to their files with this `suffix`.
    """
    name = report.results.spec.keys.template + bayesreport_templates.SUFFIX
    key = f"templates {report.template_folders}"
    if key not in report.memory:
        report.memory[key] = _environment(report.template_folders)

    def formula(latex: str, inline: bool) -> Markup:
        return report.typeset(latex, inline, medium)

    variables = {
        "report": _view(report.document, lambda prose: as_html(prose, formula, medium == "print"), {}),
        "medium": medium,
        "suffix": suffix,
        "picture": picture,
        "formula": lambda equation: equation.guarded(formula, equation.latex, False),
        "grids": lambda table: tables.of_plugin(table, whole=medium == "screen"),
        "font_faces": _font_faces() if medium == "screen" else "",
        "say": say,
    }
    page = _filled(report.memory[key], name, variables)
    # A template may leave out what the text refers to, as the brief one does.
    anchors = set(re.findall(r' id="([^"]*)"', page))
    page = re.sub(r'<a href="#([^"]*)"', lambda link: link[0] if link[1] in anchors else "<a", page)
    carried = dict(report.carried)
    if report.template_folders and printed.lacking(printed.of_results(report.results), [visible_text(page)]):
        carried[OWN_TEMPLATE] = b"A template of the author's chose what this report prints.\n"
    return Page(page, carried)


def _view(node: Any, html: Callable[[Prose], Markup], done: dict[int, Any]) -> Any:
    """A part of the document with HTML in place of its prose. What was one object stays one."""
    if id(node) not in done:
        if isinstance(node, Prose):
            done[id(node)] = html(node)
        elif isinstance(node, Image):
            done[id(node)] = str(node)
        elif isinstance(node, list | tuple):
            done[id(node)] = [_view(part, html, done) for part in node]
        elif is_dataclass(node) and not isinstance(node, type) and type(node).__module__ == model.__name__:
            parts = {field.name: _view(getattr(node, field.name), html, done) for field in fields(node)}
            done[id(node)] = replace(node, **parts)
    return done.get(id(node), node)


def _environment(folders: Sequence[Path]) -> Environment:
    """The given folders come before ours. `bayesreport/NAME` is always ours."""
    ours = FileSystemLoader(bayesreport_templates.FOLDER)
    theirs = FileSystemLoader(list(folders), encoding="utf-8-sig")
    return Environment(
        loader=ChoiceLoader([PrefixLoader({"bayesreport": ours}), theirs, ours]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )


def _filled(environment: Environment, name: str, variables: dict[str, Any]) -> str:
    try:
        return environment.get_template(name).render(variables)
    except ReportError:
        raise
    except TemplateSyntaxError as error:
        raise InputError([Problem(str(error.message), (), f"{error.filename}:{error.lineno}:1")]) from None
    except Exception as error:
        frames = [
            frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename.endswith(".j2")
        ]
        position = f"{frames[-1].filename}:{frames[-1].lineno}:1" if frames else name
        raise InputError([Problem(f"{type(error).__name__}: {error}", (), position)]) from None


def _inline(plot: model.Plot) -> Markup:
    """Inline, since an SVG in an `img` cannot use the page's fonts. The style sheet shows one of the two."""
    forms = {"wide": plot.picture.svg, "narrow": plot.picture.narrow_svg}
    return Markup().join(
        Markup('<svg class="{}" role="img" aria-label="{}"').format(form, plot.alt)
        + Markup(plot.guarded(draw).removeprefix("<svg"))
        for form, draw in forms.items()
    )


@cache
def _font_faces() -> Markup:
    return Markup(
        bayesreport_templates.font_faces(".woff2", lambda file: str(Image("font/woff2", file.read_bytes())))
    )
