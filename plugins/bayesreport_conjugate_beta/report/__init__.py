"""The blocks of the report, in the order of reading."""

from collections.abc import Iterator, Sequence

from bayesreport import Block, Check, Finding
from bayesreport_conjugate_beta.design.report import plan, section, standing
from bayesreport_conjugate_beta.report import (
    arms,
    counted,
    evidence,
    findings,
    groups,
    methods,
    prediction,
    priors,
    proxy,
    result,
    strata,
)
from bayesreport_conjugate_beta.report.facts import Facts


def blocks(facts: Facts, examined: Sequence[Check | Block]) -> Iterator[Block]:
    """`examined` holds the checks, and the blocks that show what the failed ones found."""
    yield from _page_one(facts)
    study, keys = facts.study, facts.keys
    yield from priors.account(facts)
    is_plan = study.design and not study.design.has_data
    if study.control:
        yield from () if is_plan else arms.comparison(facts)
    elif not (study.league and facts.is_about_groups) and not (is_plan and facts.arm.prior.is_vague):
        yield from result.result(facts)
    yield from proxy.cheap_labels(facts)
    if study.strata:
        yield from strata.within(facts, study.strata)
    elif facts.arm.data.groups:
        yield from groups.groups(facts, facts.arm.data.groups)
    if facts.arm.data.order is not None and facts.arm.data.trials:
        yield from result.path(facts)
    if keys.test and not facts.is_about_groups:
        yield from evidence.point_test(facts, keys.test)
    if keys.predict:
        yield from prediction.prediction(facts, keys.predict)
    yield from prediction.before_the_data(facts)
    yield from (each for each in examined if not isinstance(each, Check))
    if study.design:
        yield from section.blocks(study.design)
    yield methods.methods(facts, {each.name for each in examined if isinstance(each, Check)})


def _page_one(facts: Facts) -> Iterator[Finding]:
    design = facts.study.design
    if design and not design.has_data:
        yield from plan.findings(design)
        yield from counted.borrowing(facts)
        return
    yield from counted.observations(facts)
    if design:
        yield from standing.findings(design)
    yield from findings.estimates(facts)
    yield from findings.likeness(facts)
    yield from findings.like_with_like(facts)
    if any(arm.data.trials for arm in facts.study.arms):
        yield counted.assumption(facts)
