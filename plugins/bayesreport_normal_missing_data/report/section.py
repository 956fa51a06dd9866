"""The blocks of the report, in reading order."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from bayesreport import Block, Check, Figure
from bayesreport_normal_missing_data.plans import Work
from bayesreport_normal_missing_data.report import allocation, comparisons, data, estimates, recovery
from bayesreport_normal_missing_data.report.methods import methods
from bayesreport_normal_missing_data.report.page_one import findings, is_led_by_plan


def blocks(work: Work, checks: Sequence[Check]) -> Iterator[Block]:
    study = work.study
    parts: dict[str, list[Block]] = {}
    if study.is_estimating:
        parts["estimates"] = [*comparisons.section(study), *estimates.section(study)]
    if work.recovery:
        parts["recovery"] = list(recovery.section(work.recovery))
    if work.allocation:
        parts["allocation"] = list(allocation.section(work.allocation))
    # What is claimed comes first, and so gives page one its picture.
    claimed = {claim.path.partition(".")[0] for claim in study.context.claims if not study.claimed}
    ordered = [block for name in sorted(parts, key=lambda name: name not in claimed) for block in parts[name]]
    first = next((block for block in ordered if isinstance(block, Figure)), None)
    yield from findings(work)
    if study.is_estimating and not (study.context.claims or is_led_by_plan(work)):
        ordered = list(estimates.with_leading_table(study, ordered))
    yield from (replace(first, leading=True) if first and block is first else block for block in ordered)
    yield from data.section(study, show_shape=any(check.figure == "normality" for check in checks))
    yield methods(work, checks)
