"""Every value and table at full precision, as strict JSON."""

from bayesreport.base.carried import RESULTS
from bayesreport.contract.hooks import hookimpl
from bayesreport.formats.base import Format, Opened


@hookimpl
def bayesreport_format() -> Format:
    return Format(lambda report: report.carried[RESULTS], read=lambda content: Opened({RESULTS: content}))
