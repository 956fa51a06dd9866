"""Whether the data bear out the model. A check that fails may bring a figure or a text for the section."""

from collections.abc import Iterator

from bayesreport import Block, Check, message
from bayesreport.kit.common_checks import TITLES
from bayesreport_conjugate_beta.checks import gaps, homogeneity, prior, reversal, selection, support
from bayesreport_conjugate_beta.design import checks as design
from bayesreport_conjugate_beta.report.facts import Facts

CHECK_TITLES = {
    **TITLES,
    "reversal": message("No reversal"),
    "homogeneity": message("One common rate"),
    "overlap": message("Both arms in each stratum"),
    "proxy_coverage": message("Costly labels for each cheap one"),
    "many_groups": message("One of many groups"),
    "tie": message("No tie"),
}


def examine(facts: Facts) -> Iterator[Check | Block]:
    yield from prior.conflict(facts)
    mixes = list(reversal.reversal(facts))
    yield from mixes
    # Rows that differ are how a reversal comes about, and strata cure both.
    is_reversed = any(isinstance(each, Check) and not each.passed for each in mixes)
    if not is_reversed or homogeneity.asks_of_one_arm(facts):
        yield from homogeneity.homogeneity(facts)
    yield from gaps.blanks(facts)
    yield from gaps.overlap(facts)
    yield from gaps.proxy_coverage(facts)
    yield from support.support(facts)
    yield from selection.many_groups(facts)
    yield from selection.tie(facts)
    if facts.study.design:
        yield from design.of(facts.study.design, facts.values)
