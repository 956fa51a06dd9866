"""The blocks of the report, in the order of reading."""

from collections.abc import Iterator

from bayesreport import Block
from bayesreport_conjugate_beta.report import (
    arms,
    evidence,
    findings,
    groups,
    model,
    prediction,
    result,
)
from bayesreport_conjugate_beta.report.facts import Facts


def blocks(facts: Facts) -> Iterator[Block]:
    keys, data = facts.keys, facts.arm.data
    yield from findings.findings(facts)
    yield from model.model_and_prior(facts)
    yield from result.result(facts)
    if data.order is not None and data.trials:
        yield from result.path(facts)
    if data.groups:
        yield from groups.groups(facts, data.groups)
    if keys.test:
        yield from evidence.point_test(facts, keys.test)
    if facts.study.control:
        yield from arms.comparison(facts, facts.study.control)
    if facts.study.design:
        yield from facts.study.design.blocks()
    if keys.predict:
        yield from prediction.prediction(facts, keys.predict)
    yield from prediction.prior_checks(facts)
    yield model.methods(facts)
