"""The findings and main tables in GitHub's Markdown, short enough for a comment on a pull request."""

from typing import TYPE_CHECKING

from bayesreport.contract.hooks import hookimpl
from bayesreport.formats.base import Format

if TYPE_CHECKING:
    from bayesreport.formats.report import Report


@hookimpl
def bayesreport_format() -> Format:
    return Format(_write)


def _write(report: "Report") -> bytes:
    from bayesreport.formats.md.comment import comment

    return comment(report.document, is_brief=report.results.spec.keys.template == "brief").encode()
