"""Columns that the spec does not use, and that would split two things compared into the same strata."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from bayesreport import InputError, TableSource, Text
from bayesreport_conjugate_beta.data_keys import STRATA_LIMIT
from bayesreport_conjugate_beta.observations import Observed, Tally
from bayesreport_conjugate_beta.report.facts import Facts
from bayesreport_conjugate_beta.strata import Strata
from bayesreport_conjugate_beta.study import Study

_COLUMNS_TRIED = 20
_OUTCOME_LABELS = 50
"""Beside single outcomes, a column with more labels is a measurement or an ID."""


class Split(NamedTuple):
    strata: Strata
    data: tuple[Observed, Observed]

    @property
    def name(self) -> Text:
        """That of the repair."""
        return Text("At the same mix of “{column}”", column=self.strata.column)

    @property
    def shift(self) -> float:
        """How far the strata move the observed difference, in its standard errors."""
        tried = self.strata.trials.sum(1)
        rates = self.strata.successes.sum(1) / tried
        noise = (rates * (1 - rates) / tried).sum() ** 0.5
        one, other = self.strata.observed()
        return float(abs(rates[0] - rates[1] - one + other) / noise) if noise else 0.0

    def applied_to(self, study: Study) -> Study:
        """The two arms in these strata."""
        stratified = study.with_arms(
            *(arm.given(each) for arm, each in zip(study.arms, self.data, strict=True))
        )
        stratified.strata = self.strata.only(self.strata.in_both)
        return stratified


def _sides(facts: Facts, entries: tuple[int, int] | None) -> list[Tally]:
    """The rows of the two things compared, if they are independent and come from tables."""
    study, rows = facts.study, [arm.data.rows for arm in facts.study.arms]
    if (league := study.league) and not league.is_paired and (whole := rows[0]):
        masks = (whole.group == whole.names.index(league.names[entry]) for entry in entries or facts.rivals)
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


def _candidates(facts: Facts, sides: list[Tally]) -> Iterator[Split]:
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
                yield Split(strata, (one, other))


def splits(facts: Facts, entries: tuple[int, int] | None = None) -> list[Split]:
    """Of the two arms or, in a league, of these two entries: by default those that page one compares."""
    sides = _sides(facts, entries)
    return list(_candidates(facts, sides)) if sides else []
