"""The groups' data, from the spec or from a table."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from bayesreport import Context, InputError, Plural, Rows, Text, did_you_mean
from bayesreport.kit.events import Events, refuse_rows
from bayesreport_hierarchical_pooling import keys as k
from bayesreport_hierarchical_pooling.maths.likelihoods import Array, Binomial, Likelihood, Normal, Poisson


@dataclass(frozen=True)
class Groups:
    """`blank` holds the trials, or the exposure, of each group whose outcome is missing."""

    names: Sequence[str]
    data: Likelihood
    blank: Array
    blank_rows: int = 0
    left_out: frozenset[str] = frozenset()
    account: Callable[[], Text] | None = None

    @cached_property
    def used(self) -> Array:
        """Whether each group has data that count."""
        return np.asarray((self.data.size > 0) & [name not in self.left_out for name in self.names])

    def without(self, *names: str) -> "Groups":
        return replace(self, left_out=self.left_out.union(names))


def read(keys: k.PoolingKeys, context: Context) -> Groups:
    groups = _typed(keys.data) if isinstance(keys.data, k.TypedGroups) else _table(keys.data, context)
    left_out = [keys.leave_out] if isinstance(keys.leave_out, str) else keys.leave_out
    for name in set(left_out).difference(groups.names):
        raise InputError(f"there is no group {name!r}; {did_you_mean(name, groups.names)}", ("leave_out",))
    groups, data = groups.without(*left_out), groups.data
    if (count := int(groups.used.sum())) < 2:
        raise InputError(
            f"pooling needs at least 2 groups with data; got {count}. "
            "For one group, use conjugate-beta or conjugate-gamma",
            ("leave_out",) if left_out else ("data",),
        )
    if isinstance(data, Normal):
        past, what = (
            np.abs(data.observed) > k.SIGNAL_LIMIT * data.size,
            "an estimate past the limit of 1e9 standard errors",
        )
    else:
        past = (data.size if isinstance(data, Binomial) else data.observed) > k.COUNT_LIMIT
        what = "a count past the limit of 1e10"
    if past.any():
        raise InputError(f"the group {groups.names[int(past.argmax())]!r} has {what}", ("data",))
    return groups


def _typed(data: k.TypedGroups) -> Groups:
    first = next(iter(data.groups.values()), None)
    kind = {Events: Poisson, k.Estimate: Normal}.get(type(first), Binomial)  # type: ignore[arg-type]
    rows = [list(vars(group).values()) for group in data.groups.values()]
    pairs = np.array(rows, np.float64).reshape(-1, 2)
    pairs[:, 1] += pairs[:, 0] * isinstance(first, k.Failures)
    return Groups(list(data.groups), kind(pairs[:, 0], pairs[:, 1]), np.zeros(len(pairs)))


def _table(data: k.GroupTable, context: Context) -> Groups:
    rows = context.table(data)
    kind, observed, size = _columns(data, rows)
    empty = (size == 0) & (np.nan_to_num(observed) == 0)
    if data.by:
        labels = rows.labels(data.by, ("data", "by"))
        names, codes = labels.names, labels.codes
        refuse_rows(rows, (codes < 0) & ~empty, data.by, "this row has no group; name it, or use where")
    else:
        names, codes = [str(row + 1) for row in range(min(len(rows), 10**6))], np.arange(len(rows))
    if (count := len(names) if data.by else len(rows)) > k.GROUP_LIMIT:
        raise InputError(f"has {count:,} groups; the limit is {k.GROUP_LIMIT:,}", ("data",))
    blank = np.isnan(observed) & ~empty
    used = ~blank & ~empty
    if kind is Normal and data.by:
        again = used.copy()
        again[np.flatnonzero(used)[np.unique(codes[used], return_index=True)[1]]] = False
        refuse_rows(
            rows, again, data.by, "this group already has an estimate; keep one row for each, with where"
        )

    def total(column: Array, chosen: Array) -> Array:
        return np.bincount(codes[chosen], column[chosen], len(names)).astype(float)

    unknown = int((blank | empty).sum())
    account = partial(
        rows.account, Plural("{count} row has no outcome.", "{count} rows have no outcome.", unknown)
    )
    return Groups(
        names,
        kind(total(observed, used), total(size, used)),
        total(size, blank),
        int(blank.sum()),
        account=account,
    )


def _columns(data: k.GroupTable, rows: Rows) -> tuple[type[Likelihood], Array, Array]:
    """What each row observed, NaN if that is blank, and its size, 0 if that is blank."""
    if isinstance(data, k.ExposureTable):
        return Poisson, *data.read(rows)
    if isinstance(data, k.OutcomeTable):
        outcomes = rows.outcomes(data.column, data, ("data", "column"))
        return Binomial, np.where(outcomes.blank, np.nan, outcomes.successes), np.ones(len(rows))
    if isinstance(data, k.TrialTable):
        successes = rows.counts(data.successes, ("data", "successes"))
        trials = rows.counts(data.trials, ("data", "trials"))
        refuse_rows(rows, np.isnan(trials) & (successes > 0), data.trials, "the number of trials is missing")
        refuse_rows(rows, successes > trials, data.successes, "the successes must not exceed the trials")
        return Binomial, successes, np.nan_to_num(trials)
    if isinstance(data, k.FailureTable):
        successes = rows.counts(data.successes, ("data", "successes"))
        failures = rows.counts(data.failures, ("data", "failures"))
        refuse_rows(rows, np.isnan(failures) > np.isnan(successes), data.failures, "this count is missing")
        refuse_rows(rows, np.isnan(successes) > np.isnan(failures), data.successes, "this count is missing")
        return Binomial, successes, np.nan_to_num(successes + failures)
    assert isinstance(data, k.EstimateTable)
    estimate = rows.numbers([data.estimate], ("data", "estimate"))[:, 0]
    se = rows.numbers([data.se], ("data", "se"))[:, 0]
    refuse_rows(rows, np.isnan(se) & ~np.isnan(estimate), data.se, "this estimate has no standard error")
    refuse_rows(
        rows,
        (se < k.SMALLEST) | (se > k.LARGEST),
        data.se,
        "a standard error must be above 0, from 1e-15 to 1e15",
    )
    return Normal, estimate, np.nan_to_num(se)
