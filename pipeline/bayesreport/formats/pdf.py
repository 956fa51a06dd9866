"""HTML to an archival, accessible PDF. Nothing is fetched: WeasyPrint sees only what it is handed."""

import atexit
import io
import logging
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, redirect_stdout, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from typing import TYPE_CHECKING, Any
from warnings import catch_warnings

import bayesreport_templates
from bayesreport.base.carried import RESULTS
from bayesreport.base.errors import ReportError
from bayesreport.contract.hooks import hookimpl
from bayesreport.formats import archival
from bayesreport.formats.base import Format, FormatUnavailable, Opened
from bayesreport.graphics.shaping import set_lines_whole

if TYPE_CHECKING:
    from bayesreport.document.model import Plot
    from bayesreport.formats.report import Report

_FEW_FIGURES = 20
"""With so few, the worker waits for them. With more, layout takes longer than drawing."""
_MARGIN = 60
"""The running head and the page number lie within this many points of the top and the foot."""
# A fixed date, so that the same inputs give the same bytes.
_NO_DATE = datetime(1980, 1, 1, tzinfo=UTC)
_INSTALL_PANGO = {
    "darwin": "brew install pango",
    "win32": "pacman -S mingw-w64-ucrt-x86_64-pango (in MSYS2), "
    "and set WEASYPRINT_DLL_DIRECTORIES to its bin folder",
}
_INSTALL_ON_LINUX = (
    "sudo apt install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0 (Debian, Ubuntu), "
    "sudo dnf install pango (Fedora) or sudo pacman -S pango (Arch)"
)


@dataclass(frozen=True)
class Pdf:
    content: bytes
    warnings: tuple[str, ...]


@hookimpl
def bayesreport_format() -> Format:
    return Format(_write, warm_up, _read)


def _write(report: "Report") -> Callable[[], bytes]:
    """The worker lays the page out, with a stand-in for each figure, while this process draws them."""
    typeset, worker = report.typeset, report.worker
    from markupsafe import Markup

    from bayesreport.document.images import Image
    from bayesreport.formats.pages import templates

    plots: list[Plot] = []

    def awaited(plot: "Plot") -> Markup:
        plots.append(plot)
        image = Image("image/svg+xml", stand_in(plot.anchor, plot.picture.width, plot.picture.height))
        return Markup('<img alt="{}" src="{}">').format(plot.alt, str(image))

    page = templates.render(report, "pdf", "print", awaited)
    hurry = len(plots) <= _FEW_FIGURES
    figures = ((plot.anchor, plot.guarded(plot.picture.svg, hurry)) for plot in plots)
    if worker:
        typeset.wait()
        worker.start(render, page.html, page.carried, stream=figures)

    def finish() -> bytes:
        made: Pdf = worker.answer() if worker else render(page.html, page.carried, figures)
        report.warnings += made.warnings
        return made.content

    return finish


def _read(content: bytes) -> Opened:
    from pypdf import PdfReader

    logging.getLogger("pypdf").setLevel(logging.ERROR)
    reader = PdfReader(io.BytesIO(content))
    carried = {name: versions[-1] for name, versions in reader.attachments.items()}
    return Opened(carried, lambda: map(_body_text, reader.pages))


def _body_text(page: Any) -> str:
    parts = []

    def take(text: str, space: list[float], place: list[float], *_: object) -> None:
        height = place[4] * space[1] + place[5] * space[3] + space[5]
        if _MARGIN < height < page.mediabox.height - _MARGIN:
            parts.append(text)

    page.extract_text(visitor_text=take)
    return "".join(parts)


def stand_in(anchor: str, width: float, height: float) -> bytes:
    """An image of a figure's size that asks for the figure only when the page is painted, after layout."""
    size = f'width="{width}" height="{height}"'
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}pt" height="{height}pt" '
        f'viewBox="0 0 {width} {height}"><image href="figure:{anchor}" {size}/></svg>'
    ).encode()


def warm_up() -> None:
    """What a worker loads while it waits for its first page."""
    if sys.platform == "linux":
        # WeasyPrint tries the library names of other systems first, and for each one ctypes runs any
        # compiler and linker that it finds on the path.
        path, os.environ["PATH"] = os.environ.get("PATH", ""), os.devnull
        with suppress(FormatUnavailable):
            _fonts()
        os.environ["PATH"] = path
    _fonts()
    import bayesreport.graphics.latex.outlines  # noqa: F401


@cache
def _fonts() -> tuple[Any, Any]:
    """Load WeasyPrint and the bundled fonts. Returns its font configuration and their style sheet."""
    try:
        # It gives advice of its own, such as to install fonts, which we bring.
        with redirect_stdout(io.StringIO()), catch_warnings(action="ignore"):
            from weasyprint import CSS
            from weasyprint.text.fonts import FontConfiguration
    except OSError:
        command = _INSTALL_PANGO.get(sys.platform, _INSTALL_ON_LINUX)
        raise FormatUnavailable(
            f"no PDF was written: it needs the Pango library. Install it with: {command}"
        ) from None
    set_lines_whole()
    files = {f"font:{file.name}": file for file in bayesreport_templates.FONTS.glob("*.ttf")}
    fetcher = _fetcher((address, file.read_bytes()) for address, file in files.items())
    fonts = FontConfiguration()
    # It deletes its folder when it is freed, which fails once Python has begun to clear modules.
    atexit.register(_fonts.cache_clear)
    faces = bayesreport_templates.font_faces(".ttf", lambda file: f"font:{file.name}")
    return fonts, CSS(string=faces, font_config=fonts, url_fetcher=fetcher)


def _fetcher(resources: Iterable[tuple[str, bytes]]) -> Any:
    """Serves data URIs, and these resources, waiting for each only when it is asked for."""
    from weasyprint.urls import URLFetcher, URLFetcherResponse

    coming = iter(resources)
    arrived: dict[str, bytes] = {}

    class Fetcher(URLFetcher):  # type: ignore[misc]
        def fetch(self, url: str, headers: Any = None) -> Any:
            if not url.startswith(("figure:", "font:")):
                return super().fetch(url, headers)
            while url not in arrived:
                arrived.update([next(coming)])
            return URLFetcherResponse(url, arrived[url])

    return Fetcher(allowed_protocols={"data"}, fail_on_errors=True)


@contextmanager
def _log_records() -> Iterator[list[logging.LogRecord]]:
    records: list[logging.LogRecord] = []
    handler = logging.Handler(logging.WARNING)
    handler.emit = records.append  # type: ignore[method-assign, assignment]
    logger = logging.getLogger("weasyprint")
    logger.addHandler(handler)
    try:
        yield records
    finally:
        logger.removeHandler(handler)


def _unfonted(records: Iterable[logging.LogRecord]) -> list[logging.LogRecord]:
    """Those that tell of a character that no font has."""
    return [record for record in records if record.getMessage().startswith(".notdef")]


def render(page: str, attachments: Mapping[str, bytes], figures: Iterable[tuple[str, str]]) -> Pdf:
    """`figures` gives the anchor and SVG of each figure. They may still be on their way."""
    fonts, font_sheet = _fonts()
    from weasyprint import HTML, Attachment
    from weasyprint.urls import FatalURLFetchingError

    fetcher = _fetcher((f"figure:{anchor}", svg.encode()) for anchor, svg in figures)
    carried = [
        Attachment(
            file_obj=io.BytesIO(content),
            name=name,
            created=_NO_DATE,
            modified=_NO_DATE,
            relationship="Data" if name == RESULTS else "Source",
        )
        for name, content in attachments.items()
    ]
    with _log_records() as records:
        try:
            document = HTML(string=page, url_fetcher=fetcher).render(
                fonts, stylesheets=[font_sheet], pdf_variant=archival.VARIANT
            )
            archival.keep_outer_links(document)
            content = document.write_pdf(
                finisher=lambda _, pdf: archival.finish(pdf, conforms=not _unfonted(records)),
                pdf_variant=archival.VARIANT,
                attachments=carried,
            )
        except FatalURLFetchingError as error:
            raise ReportError(
                f"the PDF failed: {str(error)[:200]}; a report loads nothing from outside"
            ) from None
        except Exception as error:
            raise ReportError(f"the PDF failed: {type(error).__name__}: {error}") from error
    # A broken image is only logged, and would leave a hole in the page.
    if errors := [record.getMessage()[-300:] for record in records if record.levelno >= logging.ERROR]:
        raise ReportError(f"the PDF failed: {'; '.join(errors)}")
    unfonted = _unfonted(records)
    characters = sorted({record.getMessage().split('"', 1)[1][0] for record in unfonted})
    messages = [record.getMessage() for record in records if record not in unfonted]
    # Without HarfBuzz-Subset, WeasyPrint makes the same pages by other means.
    warnings = [f"PDF: {message}" for message in messages if "HarfBuzz-Subset" not in message]
    if characters:
        listed = ", ".join(f"{character} (U+{ord(character):04X})" for character in characters[:30])
        warnings.append(
            f"no font on this system has {listed}, so the PDF is neither PDF/A nor PDF/UA; "
            "install one that does, such as Noto"
        )
    return Pdf(content, tuple(dict.fromkeys(warnings)))
