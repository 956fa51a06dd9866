"""A document as HTML: one file for a screen, or the page that the PDF is laid out from."""

import html
import re
import traceback
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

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
from bayesreport.base.errors import InputError, Problem, ReportError
from bayesreport.compute.results import Results
from bayesreport.document.assembly import assemble, render_typed
from bayesreport.document.images import data_uri
from bayesreport.document.model import Document, Plot
from bayesreport.formats.pdf import stand_in
from bayesreport.graphics.maths import Typesetter


@dataclass(frozen=True)
class PrintPage:
    """HTML with stand-ins for its figures, and the figures that it needs."""

    html: str
    plots: list[Plot]


class Templates:
    """A user's folders of templates, in front of ours. `bayesreport/NAME` is always ours."""

    def __init__(self, folders: Iterable[Path] = ()) -> None:
        ours = FileSystemLoader(bayesreport_templates.FOLDER)
        theirs = FileSystemLoader(list(folders), encoding="utf-8-sig")
        self._environment = Environment(
            loader=ChoiceLoader([PrefixLoader({"bayesreport": ours}), theirs, ours]),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )

    def screen(self, document: Document, name: str) -> str:
        return self._render(name, report=document, medium="screen", picture=_inline, font_faces=_font_faces())

    def print(self, document: Document, name: str) -> PrintPage:
        plots: list[Plot] = []

        def awaited(plot: Plot) -> Markup:
            plots.append(plot)
            source = data_uri("image/svg+xml", stand_in(plot.anchor, plot.width, plot.height))
            return Markup('<img alt="{}" src="{}">').format(plot.alt, source)

        return PrintPage(
            self._render(name, report=document, medium="print", picture=awaited, font_faces=""), plots
        )

    def _render(self, name: str, **variables: object) -> str:
        try:
            page = self._environment.get_template(name + bayesreport_templates.SUFFIX).render(variables)
        except ReportError:
            raise
        except TemplateSyntaxError as error:
            raise InputError(
                [Problem(str(error.message), (), f"{error.filename}:{error.lineno}:1")]
            ) from None
        except Exception as error:
            frames = [
                frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename.endswith(".j2")
            ]
            position = (
                f"{frames[-1].filename}:{frames[-1].lineno}:1"
                if frames
                else name + bayesreport_templates.SUFFIX
            )
            raise InputError([Problem(f"{type(error).__name__}: {error}", (), position)]) from None
        # A template may leave out what the text refers to, as the brief one does.
        anchors = set(re.findall(r' id="([^"]*)"', page))
        return re.sub(r'<a href="#([^"]*)"', lambda link: link[0] if link[1] in anchors else "<a", page)


def _inline(plot: Plot) -> Markup:
    """Inline, since an SVG in an `img` cannot use the page's fonts."""
    return Markup('<svg role="img" aria-label="{}"').format(plot.alt) + Markup(
        plot.svg().removeprefix("<svg")
    )


@cache
def _font_faces() -> Markup:
    return Markup(
        bayesreport_templates.font_faces(".woff2", lambda file: data_uri("font/woff2", file.read_bytes()))
    )


def notebook_frame(results: Results) -> str:
    """The report in a frame, so that its styles and the notebook's leave each other alone."""
    page = Templates().screen(
        assemble(results, render_typed(results, results.spec.source.folder.joinpath, Typesetter())), "default"
    )
    title = html.escape(results.title)
    style = "width:100%;height:48em;border:0"
    return f'<iframe title="{title}" srcdoc="{html.escape(page)}" style="{style}"></iframe>'
