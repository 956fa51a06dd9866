"""Successes and failures, counted from the keys or from a table."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bayesreport import Context, InputError, Labels, Rows
from bayesreport.kit.numerics import Array
from bayesreport.kit.outcomes import of_sequence
from bayesreport_conjugate_beta.data_keys import (
    GROUP_LIMIT,
    PROXY_LABEL_LIMIT,
    TRIALS_LIMIT,
    CountTable,
    Data,
    Failures,
    FailureTable,
    OutcomeSequence,
    OutcomeTable,
    ReversedRows,
    Trials,
    TypedGroups,
)
from bayesreport_conjugate_beta.observations import Observed, Proxy, Tally

At = tuple[str, ...]


def observe(data: Data, context: Context, at: At) -> Observed:
    if data is None:
        return Observed(0, 0)
    if isinstance(data, Trials | Failures):
        return Observed(data.successes, data.failures)
    if isinstance(data, TypedGroups):
        observed = _from_groups(data)
    elif isinstance(data, OutcomeSequence):
        observed = context.once((at, data.model_dump_json()), lambda: _from_sequence(data, at))
    else:
        observed = context.once(
            (at, data.model_dump_json()), lambda: _from_table(data, context.table(data, at), at)
        )
    if observed.trials > TRIALS_LIMIT:
        raise InputError(f"the rows add up to {observed.trials:,} trials, past the limit of 1e12", at)
    return observed.reversed_at(data.positions) if isinstance(data, ReversedRows) else observed


def _from_groups(data: TypedGroups) -> Observed:
    successes, failures = np.array([(each.successes, each.failures) for each in data.groups.values()]).T
    return Observed.of(Tally(successes, failures, list(data.groups), np.arange(len(data.groups))))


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


def _counts(data: CountTable | FailureTable, rows: Rows, at: At) -> Tally:
    key, other = ("trials", data.trials) if isinstance(data, CountTable) else ("failures", data.failures)
    successes, second = rows.counts(data.successes, (*at, "successes")), rows.counts(other, (*at, key))
    # With no trials there can be no successes, so that blank has only one meaning.
    successes = np.where(np.isnan(successes) & (second == 0) & (key == "trials"), 0, successes)
    if (half := np.isnan(successes) != np.isnan(second)).any():
        row = int(half.argmax())
        empty, filled = (other, data.successes) if np.isnan(second[row]) else (data.successes, other)
        message = f"{empty!r} is blank, though {filled!r} has a count; write the number, even if it is 0"
        raise rows.refusal(row, empty, f"{message}, or leave both blank to skip the row")
    failures = second - successes if key == "trials" else second
    if (wrong := failures < 0).any():
        row = int(wrong.argmax())
        message = f"successes must not exceed the row's {second[row]:.0f} trials; got {successes[row]:.0f}"
        raise rows.refusal(row, data.successes, message)
    counts = (np.nan_to_num(each).astype(np.int64) for each in (successes, failures))
    return Tally(next(counts), next(counts), blank=np.isnan(successes))


def _labels(rows: Rows, column: str, at: At, limit: int) -> Labels:
    labels = rows.labels(column, at)
    if len(labels.names) > limit:
        raise InputError(f"{column!r} has {len(labels.names):,} labels, past the limit of {limit:,}", at)
    if not labels.names:
        raise InputError(f"the column {column!r} is empty in every row", at)
    return labels


def _items(rows: Rows, column: str, at: At, group: Array | None) -> Labels:
    items = rows.labels(column, at)
    if (items.codes < 0).any():
        raise rows.refusal(
            int(items.codes.argmin()), column, f"{column!r} is blank, so the row cannot be paired"
        )
    places = items.codes + (0 if group is None else len(items.names) * group)
    repeated = np.ones(len(places), bool)
    repeated[np.unique(places, return_index=True)[1]] = False
    if repeated.any():
        row = int(repeated.argmax())
        message = (
            f"{items.names[items.codes[row]]!r} comes twice in one arm; pairs need one row for each item"
        )
        raise rows.refusal(row, column, message)
    return items


def _proxy(rows: Rows, column: str, at: At, tally: Tally) -> Proxy:
    labels = _labels(rows, column, at, PROXY_LABEL_LIMIT)
    # A missing cheap label is a label too, and comes last.
    return Proxy.of(column, labels.names, labels.codes % (len(labels.names) + 1), tally)


def _from_table(data: OutcomeTable | CountTable | FailureTable, rows: Rows, at: At) -> Observed:
    failure_labels: tuple[str, ...] = ()
    if isinstance(data, OutcomeTable):
        found = rows.outcomes(data.column, data, (*at, "column"))
        tally = Tally(found.successes, found.failures, blank=found.blank, are_outcomes=True)
        failure_labels = found.failure_labels
    else:
        tally = _counts(data, rows, at)
    if tally.blank_rows == len(rows):
        key = "column" if tally.are_outcomes else "successes"
        raise InputError("no row has a result; to study the prior alone, leave out data", (*at, key))
    if data.by is not None:
        labels = _labels(rows, data.by, (*at, "by"), GROUP_LIMIT)
        tally = replace(tally, names=labels.names, group=labels.codes, column=data.by)
    if isinstance(data, OutcomeTable) and data.pair:
        tally = replace(tally, items=_items(rows, data.pair, (*at, "pair"), tally.group))
    observed = replace(Observed.of(replace(tally, table=rows)), failure_labels=failure_labels)
    if isinstance(data, OutcomeTable) and data.proxy:
        observed.proxy = _proxy(rows, data.proxy, (*at, "proxy"), tally)
    return observed
