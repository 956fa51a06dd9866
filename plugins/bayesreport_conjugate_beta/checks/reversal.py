"""Whether another column of the table turns a comparison round: Simpson's paradox."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from bayesreport import Block, Check, InputError, TableSource, Text
from bayesreport.kit.dispersion import dispersion
from bayesreport.kit.wording import quoted
from bayesreport_conjugate_beta.checks.repairs import LEVEL, OF_CONTRAST, OF_LEAGUE, again, better
from bayesreport_conjugate_beta.data_keys import STRATA_LIMIT
from bayesreport_conjugate_beta.observations import Observed, Tally
from bayesreport_conjugate_beta.report import strata as report
from bayesreport_conjugate_beta.report.facts import Facts
from bayesreport_conjugate_beta.strata import Strata

_COLUMNS_TRIED = 20
_OUTCOME_LABELS = 50
"""Beside single outcomes, a column with more labels is a measurement or an ID."""


def _sides(facts: Facts) -> list[Tally]:
    """The rows of the two things compared, if they are independent and come from tables."""
    study, rows = facts.study, [arm.data.rows for arm in facts.study.arms]
    if (league := study.league) and not league.is_paired and (whole := rows[0]):
        masks = (whole.group == whole.names.index(league.names[entry]) for entry in facts.rivals)
        rows = [
            replace(whole, successes=whole.successes * mask, failures=whole.failures * mask) for mask in masks
        ]
    elif not study.is_plain:
        return []
    sides = [each for each in rows if each and each.table]
    return sides if len(sides) == 2 else []


def _regrouped(rows: Tally, column: str) -> Observed | None:
    assert rows.table
    with suppress(InputError):  # The spec does not use this column, so it need not be readable.
        labels = rows.table.labels(column, ())
        return Observed.of(replace(rows, names=labels.names, group=labels.codes, column=column))
    return None


def _follows_outcome(strata: Strata) -> bool:
    """A column such as the value of an order says what the outcome was, and is no cause of it."""
    tried = strata.trials.sum(0)
    return any(
        ((counts.sum(0) == 0) & (tried * counts.sum() / tried.sum() > 5)).any()
        for counts in (strata.successes, strata.failures)
    )


def _candidates(facts: Facts, sides: list[Tally]) -> Iterator[tuple[Strata, list[Observed]]]:
    arms = facts.study.arms
    used = {
        name.casefold()
        for arm in arms
        if isinstance(arm.keys.data, TableSource)
        for name in arm.keys.data.named_columns()
    }
    most = _OUTCOME_LABELS if sides[0].are_outcomes else STRATA_LIMIT // 2
    first, second = (rows.table.label_columns(most) if rows.table else [] for rows in sides)
    for column in [name for name in first if name in second and name.casefold() not in used][:_COLUMNS_TRIED]:
        one = _regrouped(sides[0], column)
        other = one and _regrouped(sides[1], column)
        if one and other and one.groups and other.groups:
            strata = Strata.of(one.groups, other.groups, (arms[0].prior, arms[-1].prior))
            is_shared = strata.in_both.sum() > 1 and strata.weights[strata.in_both].sum() > 0.5
            if is_shared and not (sides[0].are_outcomes and _follows_outcome(strata)):
                yield strata, [one, other]


def _explained(strata: Strata, level: float) -> float:
    """The share of the pooled difference that the mixes account for, if they differ beyond chance."""
    mixes = dispersion(strata.trials[0], strata.trials.sum(0))
    rates = strata.successes.sum(1) / strata.trials.sum(1)
    pooled, within = rates[0] - rates[1], np.subtract(*strata.observed())
    noise = (rates * (1 - rates) / strata.trials.sum(1)).sum() ** 0.5
    if not (mixes and mixes.p_value < level and pooled and abs(pooled - within) > noise):
        return 0
    return float(1 - within / pooled)


def reversal(facts: Facts) -> Iterator[Check | Block]:
    sides = _sides(facts)
    if not (found := list(_candidates(facts, sides)) if sides else []):
        return
    shares = [_explained(strata, LEVEL / len(found)) for strata, _ in found]
    if max(shares) < 0.5:
        yield Check("reversal", True, Text("No other column of the table explains the difference away."))
        return
    (strata, data), study = found[int(np.argmax(shares))], facts.study
    repairs, names = [], (facts.words.name, facts.words.control)
    if league := study.league:
        names = quoted(league.names[facts.rivals[0]]), quoted(league.names[facts.rivals[1]])
    else:
        stratified = study.with_arms(*(arm.given(each) for arm, each in zip(study.arms, data, strict=True)))
        stratified.strata = strata.only(strata.in_both)
        repairs = [
            better(Text("At the same mix of “{column}”", column=strata.column), again(facts, stratified))
        ]
    yield Check(
        "reversal",
        False,
        Text(
            "The difference turns round once “{column}” is allowed for."
            if max(shares) > 1
            else "The difference changes once “{column}” is allowed for.",
            column=strata.column,
        ),
        OF_LEAGUE if league else OF_CONTRAST,
        repairs,
        Text("Its mix is not the same for {name} and {other}.", name=names[0], other=names[1]),
        Text("Compare two arms in strata, by “{column}”.", column=strata.column),
        figure="strata",
    )
    yield Text(
        "@fig-strata splits the comparison by “{column}”. To compare like with like, state two arms and add "
        "`by: {column}` to the data of both.",
        column=strata.column,
    )
    yield report.figure(facts, strata, names)
