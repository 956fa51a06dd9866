"""A Word document that can be edited: styles, fields, footnotes and equations are all Word's own."""

from typing import TYPE_CHECKING

from bayesreport.contract.hooks import hookimpl
from bayesreport.formats.base import Format

if TYPE_CHECKING:
    from bayesreport.formats.report import Report


@hookimpl
def bayesreport_format() -> Format:
    return Format(_write)


def _write(report: "Report") -> bytes:
    from bayesreport.formats.docx.body import Body

    return Body(report.document, is_brief=report.results.spec.keys.template == "brief").packed()
