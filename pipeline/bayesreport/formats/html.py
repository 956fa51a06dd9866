"""One HTML file that works offline, and carries its spec and results."""

import base64
import re
from typing import TYPE_CHECKING

from bayesreport.contract.hooks import hookimpl
from bayesreport.formats.base import Format, Opened

if TYPE_CHECKING:
    from bayesreport.formats.report import Report

_CARRIED = re.compile(r'<a download="([^"]+)" href="data:application/octet-stream;base64,([^"]*)"')


@hookimpl
def bayesreport_format() -> Format:
    return Format(_write, read=_read)


def _write(report: "Report") -> bytes:
    from bayesreport.formats.pages.templates import screen_page

    return screen_page(report, "html").encode()


def _read(content: bytes) -> Opened:
    from bayesreport.formats.pages.printed import visible_text

    page = content.decode()
    carried = {name: base64.b64decode(encoded) for name, encoded in _CARRIED.findall(page)}
    return Opened(carried, lambda: [visible_text(page)])
