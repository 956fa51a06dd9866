"""Reads the data, and refuses those from which the posterior cannot be had."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from bayesreport import Context, InputError, did_you_mean
from bayesreport_normal_missing_data import limits
from bayesreport_normal_missing_data.key_parts import FileData, InlineData
from bayesreport_normal_missing_data.keys import Keys
from bayesreport_normal_missing_data.maths.linear import SINGULAR, Floats, Ints, Mask, least_eigenvalue
from bayesreport_normal_missing_data.maths.model import Model
from bayesreport_normal_missing_data.maths.patterns import Patterns


@dataclass(frozen=True, eq=False)
class Sample:
    """The `values` on the model's scale, in the order of the table, where they are the `rows`.

    `codes` gives each one's position in `groups`. Rows with no group make one more, which has no name, or
    are `left_out` if they alone cannot give every mean.
    """

    values: Floats
    codes: Ints
    rows: Ints
    groups: tuple[str, ...] = ()
    left_out: int = 0
    spelling: Callable[[str], int | None] = field(default=lambda name: None)

    @cached_property
    def patterns(self) -> Patterns:
        return Patterns.of(self.values, self.codes)

    @property
    def ungrouped(self) -> int:
        return int(self.patterns.group_rows[len(self.groups) :].sum()) if self.groups else 0

    def only(self, kept: Mask) -> "Sample":
        return replace(self, values=self.values[kept], codes=self.codes[kept], rows=self.rows[kept])

    def group(self, name: str, at: tuple[str, ...]) -> int:
        found = self.groups.index(name) if name in self.groups else self.spelling(name)
        if found is None:
            raise InputError(f"there is no group {name!r}; {did_you_mean(name, self.groups)}", at)
        return found


def table_values(data: FileData | InlineData, context: Context) -> Floats:
    if isinstance(data, FileData):
        return context.table(data).numbers(data.columns, ("data", "columns"))
    return np.array([row for rows in data.typed.values() for row in rows], dtype=float)


def read(data: FileData | InlineData, logged: list[int], context: Context) -> Sample:
    values = table_values(data, context)
    if not len(values):
        raise InputError(
            "has no rows; to plan before there are any, give 'variables' in its place", ("data",)
        )
    for faulty, problem in _faults(values, logged):
        if faulty.any():
            row, column = np.argwhere(faulty)[0].tolist()
            raise _refusal(data, context, row, column, f"{values[row, column]:g} {problem}")
    if logged:
        values = values.copy()
        values[:, logged] = np.log(values[:, logged])
    sample = Sample(values, np.zeros(len(values), np.intp), np.arange(len(values)))
    if isinstance(data, InlineData) and data.groups:
        codes = np.repeat(np.arange(len(data.groups)), [len(rows) for rows in data.groups.values()])
        sample = replace(sample, codes=codes, groups=tuple(data.groups))
    elif isinstance(data, FileData) and data.by:
        labels = context.table(data).labels(data.by, ("data", "by"))
        if not labels.names:
            raise InputError(f"{data.by!r} has no values", ("data", "by"))
        blank = labels.codes < 0
        codes = np.where(blank, len(labels.names), labels.codes)
        sample = replace(sample, codes=codes, groups=tuple(labels.names), spelling=labels.position)
        if blank.any() and np.isnan(values[blank]).all(axis=0).any():
            sample = replace(sample.only(~blank), left_out=int(blank.sum()))
    if len(sample.groups) > limits.GROUPS:
        at = "data", "by" if isinstance(data, FileData) else "groups"
        raise InputError(f"makes {len(sample.groups):,} groups; the limit is {limits.GROUPS}", at)
    return sample


def _faults(values: Floats, logged: list[int]) -> Iterator[tuple[Mask, str]]:
    huge = (values > limits.MAGNITUDE) | (values < -limits.MAGNITUDE)
    yield huge, f"is past the limit of {limits.MAGNITUDE:g}; use a larger unit"
    if logged:
        unfit = (values <= 0) & np.isin(range(values.shape[1]), logged)
        yield unfit, "has no logarithm: every value of a variable under 'log' must be above 0"


def _refusal(
    data: FileData | InlineData, context: Context, row: int, column: int, problem: str
) -> InputError:
    if isinstance(data, FileData):
        return context.table(data).refusal(row, data.columns[column], problem)
    places: list[tuple[str | int, ...]] = [
        (*at, index) for at, rows in data.typed.items() for index in range(len(rows))
    ]
    return InputError(problem, ("data", *places[row], column))


def require_every_variable(keys: Keys, sample: Sample) -> None:
    """A variable with no values can be known only through proper priors."""
    patterns, unknown = sample.patterns, keys.covariance == "unknown"
    if len(patterns.origin) < len(sample.groups) or not patterns.group_rows.all():
        raise InputError("leaves a group with no rows", ("data",))
    if not patterns.seen.all() and (keys.prior == "diffuse" or (unknown and not keys.wishart().df)):
        index = int(patterns.seen.argmin())
        priors = "a normal 'prior' and a 'covariance_prior'" if unknown else "a normal 'prior'"
        raise InputError(
            f"{keys.names[index]!r} has no values, so the data say nothing of its mean; "
            f"leave it out, or give {priors}",
            ("data", "columns", index),
        )
    if keys.prior == "diffuse" and not patterns.group_seen.all():
        group, index = np.argwhere(patterns.group_seen == 0)[0].tolist()
        name = (*sample.groups, "")[group]
        raise InputError(
            f"{keys.names[index]!r} has no values in the group {name!r}, so the data say nothing of its "
            "mean there; leave out the variable or the group, or give a normal 'prior'",
            ("data", "columns", index),
        )


def fit(keys: Keys, patterns: Patterns, context: Context) -> Model:
    """The model of an unknown covariance, if its posterior is sure to be proper.

    Enough complete rows with a regular scatter make it so by themselves, and further rows keep it so.
    """
    prior, size, complete = keys.wishart(), len(keys.names), patterns.complete
    groups = max(complete - patterns.spare, 1)
    if not prior.df:
        if patterns.spare < size:
            problem = f"its prior needs at least {size + groups} complete rows, and the data have {complete}"
            raise too_little(keys, patterns, problem)
        rows = patterns.complete_cases.deviations
        flat = np.ptp(rows, axis=0) < 1 / limits.MAGNITUDE
        if flat.any():
            name = keys.names[int(flat.argmax())]
            where = " of a group" if groups > 1 else ""
            raise too_little(keys, patterns, f"{name!r} has the same value in every complete row{where}")
        if least_eigenvalue(rows.T @ rows) < SINGULAR:
            raise too_little(
                keys, patterns, "in the complete rows one variable is a combination of the others"
            )
    elif prior.df <= size - 1 and complete - groups + 1 + prior.df <= size:
        raise InputError(
            f"must be above {min(size - 1, size - complete + groups - 1)} for these data, or "
            "the posterior may be "
            f"improper; got {prior.df:g}",
            ("covariance_prior", "df"),
        )
    model = Model(patterns, keys.belief_in_covariance(), context.progress)
    if model.starts is not None and (lacking := int(1 - model.tails.min())) > 0:
        problem = f"gaps in the regressors need {complete + lacking} complete rows, not {complete}"
        raise too_little(keys, patterns, problem)
    if model.work > limits.STEP_NUMBERS:
        raise InputError(
            f"has so many patterns of gaps that one step of a chain would handle {model.work:,} numbers; "
            f"the limit is {limits.STEP_NUMBERS:,}. Model fewer columns, or state the covariance",
            ("data",),
        )
    return model


def suggested_prior(patterns: Patterns, extra_df: int = 2) -> tuple[int, list[float]]:
    """The df and the sds of the scale of a prior whose mean has the observed variances and no correlation."""
    variances = patterns.squares / np.maximum(patterns.seen - len(patterns.origin), 1)
    # The mean of equal values can differ from them by rounding.
    usable = variances > (1e-14 * np.abs(patterns.origin).max(axis=0)) ** 2
    scales = np.sqrt(np.where(usable, variances, 1) * (extra_df - 1)).clip(
        1 / limits.MAGNITUDE, limits.MAGNITUDE
    )
    return len(scales) + extra_df, [float(f"{sd:.2g}") for sd in scales]


def too_little(keys: Keys, patterns: Patterns, cause: str, slow: bool = False) -> InputError:
    """A refusal with a prior to try: the weakest that has a mean or, for chains or EM that are too `slow`,
    one that weighs enough beside the rows to speed them."""
    stated = keys.wishart().df
    df, sds = suggested_prior(patterns, max(int(4 * stated), patterns.rows // 25, 10) if slow else 2)
    scale = ", ".join(f"{sd:g}" for sd in sds)
    return InputError(
        f"the data say too little about the covariance: {cause}. Model fewer columns, state the covariance, "
        f"or try 'covariance_prior: {{df: {df}, scale: {{sd: [{scale}], correlation: 0}}}}'",
        ("covariance_prior" if stated else "covariance",),
    )
