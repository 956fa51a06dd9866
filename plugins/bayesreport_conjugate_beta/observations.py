"""Successes and failures, counted from the keys or from a table."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from bayesreport import Context, InputError, Plural, Rows, Text
from bayesreport.kit.numerics import Array
from bayesreport.kit.outcomes import of_sequence
from bayesreport_conjugate_beta.data_keys import (
    GROUP_LIMIT,
    TRIALS_LIMIT,
    CountTable,
    Data,
    Failures,
    FailureTable,
    OutcomeSequence,
    OutcomeTable,
    Trials,
)

At = tuple[str, ...]


@dataclass(frozen=True)
class Groups:
    column: str
    names: list[str]
    successes: Array
    failures: Array


@dataclass
class Observed:
    """The totals. `order` marks the successes of a sequence, and `account` says what a file held."""

    successes: int
    failures: int
    order: Array | None = None
    groups: Groups | None = None
    account: Callable[[], Text] | None = field(default=None, repr=False)
    failure_labels: tuple[str, ...] = ()

    @property
    def trials(self) -> int:
        return self.successes + self.failures


def observe(data: Data, context: Context, at: At) -> Observed:
    if data is None:
        return Observed(0, 0)
    if type(data) is Trials or type(data) is Failures:
        return Observed(data.successes, data.failures)
    if isinstance(data, OutcomeSequence):
        return context.once((at, data.model_dump_json()), lambda: _from_sequence(data, at))
    assert isinstance(data, OutcomeTable | CountTable | FailureTable)
    return context.once((at, data.model_dump_json()), lambda: _from_table(data, context.table(data, at), at))


def _listed(labels: str | list[str] | None) -> list[str]:
    return [labels] if isinstance(labels, str) else labels or []


def _split(text: str, stated: list[str], at: At) -> Sequence[str]:
    """Outcomes between commas; or else words, or letters if every stated label is one."""
    if re.search("[,;]", text):
        return [label for part in re.split("[,;]", text) if (label := part.strip())]
    words = text.split()
    are_letters = all(len(label) == 1 for label in stated)
    distinct = {word.casefold() for word in words}
    longer = [word for word in distinct if len(word) > 1]
    is_word = distinct.intersection(label.casefold() for label in stated)
    # "R NR R" reads as well by word as by letter, and "passfail" by neither.
    if longer and ((len(distinct) == 2 and is_word) if are_letters else (len(words) == 1 and not is_word)):
        raise InputError("it is unclear where one outcome ends; put commas between them", (*at, "sequence"))
    return "".join(words) if are_letters else words


def _from_sequence(data: OutcomeSequence, at: At) -> Observed:
    stated = _listed(data.success) + _listed(data.failure)
    outcomes = _split(data.sequence, stated, at) if isinstance(data.sequence, str) else data.sequence
    found = of_sequence(outcomes, data, (*at, "sequence"))
    successes, failures = int(found.successes.sum()), int(found.failures.sum())
    return Observed(successes, failures, found.successes, failure_labels=found.failure_labels)


def _counts(data: CountTable | FailureTable, rows: Rows, at: At) -> tuple[Array, Array, Array]:
    key, other = ("trials", data.trials) if isinstance(data, CountTable) else ("failures", data.failures)
    successes, second = rows.counts(data.successes, (*at, "successes")), rows.counts(other, (*at, key))
    failures = second - successes if key == "trials" else second
    if (wrong := failures < 0).any():
        row = int(wrong.argmax())
        message = f"successes must not exceed the row's {second[row]:.0f} trials; got {successes[row]:.0f}"
        raise rows.refusal(row, data.successes, message)
    return successes, failures, ~np.isnan(successes + failures)


def _from_table(data: OutcomeTable | CountTable | FailureTable, rows: Rows, at: At) -> Observed:
    failure_labels: tuple[str, ...] = ()
    if isinstance(data, OutcomeTable):
        found = rows.outcomes(data.column, data, (*at, "column"))
        successes, failures, used = found.successes, found.failures, ~found.blank
        failure_labels, key = found.failure_labels, "column"
        left_out = [Plural("{count} row has no outcome.", "{count} rows have no outcome.", (~used).sum())]
    else:
        (successes, failures, used), key = _counts(data, rows, at), "successes"
        left_out = [Plural("{count} row lacks a count.", "{count} rows lack a count.", (~used).sum())]
    if not used.any():
        raise InputError("no row has a result; to study the prior alone, leave out data", (*at, key))
    groups = None
    if data.by is not None:
        labels = rows.labels(data.by, (*at, "by"))
        if len(labels.names) > GROUP_LIMIT:
            message = f"makes {len(labels.names):,} groups, past the limit of {GROUP_LIMIT:,}"
            raise InputError(message, (*at, "by"))
        if not labels.names:
            raise InputError(f"the column {data.by!r} is empty in every row", (*at, "by"))
        ungrouped = (used & (labels.codes < 0)).sum()
        left_out.append(Plural("{count} row has no group.", "{count} rows have no group.", ungrouped))
        used = used & (labels.codes >= 0)
        totals = (
            np.bincount(labels.codes[used], part[used], len(labels.names)) for part in (successes, failures)
        )
        groups = Groups(data.by, labels.names, *(total.astype(np.int64) for total in totals))
    won, lost = int(successes[used].sum()), int(failures[used].sum())
    observed = Observed(won, lost, None, groups, lambda: rows.account(*left_out), failure_labels)
    if observed.trials > TRIALS_LIMIT:
        raise InputError(f"the rows add up to {observed.trials:,} trials, past the limit of 1e12", at)
    return observed
