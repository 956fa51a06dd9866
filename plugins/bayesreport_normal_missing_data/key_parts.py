"""The parts of the keys: data, priors, comparisons and plans."""

from collections import Counter
from typing import Annotated, ClassVar, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from bayesreport import (
    Count,
    InputError,
    Name,
    NonNegative,
    NumberOrGap,
    Params,
    PositiveCount,
    TableSource,
    Word,
)
from bayesreport_normal_missing_data import limits
from bayesreport_normal_missing_data.matrices import Matrix, Measure, Size, Spread


def _distinct(names: tuple[str, ...]) -> tuple[str, ...]:
    if not names:
        raise InputError("must name at least one variable")
    if len(names) > limits.VARIABLES:
        raise InputError(f"names {len(names):,} variables; the limit is {limits.VARIABLES}")
    name, times = Counter(names).most_common(1)[0]
    if times > 1:
        raise InputError(f"names {name!r} more than once")
    return names


Names = Annotated[tuple[Name, ...], AfterValidator(_distinct)]


def several(names: tuple[str, ...] | str | None) -> tuple[str, ...]:
    """The names under a key that takes one or a list."""
    return (names,) if isinstance(names, str) else names or ()


class FileData(TableSource):
    """Data in a file, one row for each unit."""

    column_keys: ClassVar[tuple[str, ...]] = ("columns", "by")

    columns: Names = Field(description="The columns to model.")
    by: Name | None = Field(None, description="The column of each row's group.")

    @model_validator(mode="after")
    def _groups_are_no_variable(self) -> Self:
        if self.by in self.columns:
            raise InputError(f"{self.by!r} holds the groups, so it cannot be among the 'columns'", ("by",))
        return self


Typed = Annotated[list[list[NumberOrGap]], Field(min_length=1)]


class InlineData(Params):
    """Data written in the spec."""

    columns: Names = Field(description="The names of the variables.")
    rows: Typed | None = Field(None, description="One list for each unit; null is a gap.")
    groups: dict[Name, Typed] | None = Field(None, min_length=1, description="Such rows for each group.")

    @property
    def typed(self) -> dict[tuple[str, ...], list[list[float | None]]]:
        """The lists of rows, by their keys."""
        if self.rows:
            return {("rows",): self.rows}
        return {("groups", name): rows for name, rows in (self.groups or {}).items()}

    @model_validator(mode="after")
    def _rows_are_whole(self) -> Self:
        if (self.rows is None) == (self.groups is None):
            raise InputError("needs exactly one of the keys 'file', 'rows' and 'groups'")
        size = len(self.columns)
        for at, rows in self.typed.items():
            for index, row in enumerate(rows):
                if len(row) != size:
                    hint = (
                        "write null for a gap"
                        if len(row) < size
                        else "a decimal comma splits a number in two"
                    )
                    problem = (
                        f"must have one entry for each column, which makes {size}; got {len(row)}: {hint}"
                    )
                    raise InputError(problem, (*at, index))
        return self


class Words(Params):
    """The user's own nouns."""

    row: Word | None = Field(None, description="What a row is, such as tablet or patient.")
    variables: dict[Name, Name] = Field({}, description="What to call each variable, if not by its name.")


class Compare(Params):
    """Each group's difference from one of them."""

    baseline: Name = Field(description="The group with which the others are compared.")
    adjust: Names | Name | None = Field(None, description="Variables to hold equal, such as a first reading.")
    dropouts: Literal["at-random", "jump-to-reference"] = Field(
        "at-random", description="Whether those who drop out go on like their own group or like the baseline."
    )


class Regression(Params):
    """A straight line for one variable."""

    outcome: Name = Field(description="The variable to predict.")
    predictors: Names | Name = Field(description="The variables that predict it.")


class MeanPrior(Params):
    """A normal prior on the means."""

    mean: tuple[Measure, ...] | Measure = Field(description="The centre for each variable, or one for all.")
    covariance: Matrix | Spread = Field(description="How uncertain those means are.")
    variables: Names | None = Field(None, description="Their names, if they are in another order or more.")


class CovariancePrior(Params):
    """An inverse Wishart prior on the covariance of p variables, with mean scale / (df − p − 1)."""

    df: Size = Field(description="The degrees of freedom; the prior is proper above p − 1.")
    scale: Matrix | Spread | Size = Field(description="The scale matrix, or a multiple of the identity.")


class Targeted(Params):
    target: Names | Name = Field(description="The costly variables. All the others are auxiliary.")

    @property
    def targets(self) -> tuple[str, ...]:
        return several(self.target)


class RecoveryKeys(Targeted):
    """How many auxiliary rows make up for lost measurements of the target."""

    planned: PositiveCount | None = Field(None, description="The complete rows that were planned.")
    complete: Count | None = Field(None, description="The rows that kept the target.")

    @model_validator(mode="after")
    def _within_limit(self) -> Self:
        if (self.planned or 0) > limits.PLANNED_ROWS:
            raise InputError(f"is past the limit of {limits.PLANNED_ROWS:,} rows", ("planned",))
        return self


class Cost(Params):
    """What one row costs."""

    complete: Size = Field(description="A row with every variable.")
    auxiliary: Annotated[NonNegative, Field(le=limits.MAGNITUDE)] = Field(
        description="A row that lacks the target. It may be 0."
    )


class Held(Params):
    """Rows that are already in hand."""

    complete: Annotated[Count, Field(le=limits.PLANNED_ROWS)] = Field(0, description="With every variable.")
    auxiliary: Annotated[Count, Field(le=limits.PLANNED_ROWS)] = Field(
        0, description="With all but the target."
    )


class AllocationKeys(Targeted):
    """The best mix of complete and auxiliary rows to collect."""

    cost: Cost = Field(description="What one row of each kind costs.")
    budget: Size | None = Field(None, description="The most that may be spent.")
    sd: Size | None = Field(None, description="The posterior sd to reach for each target's mean.")
    held: bool | Held = Field(False, description="Count rows in hand: those of the data, or these numbers.")

    @model_validator(mode="after")
    def _has_one_aim(self) -> Self:
        if (self.budget is None) == (self.sd is None):
            raise InputError("needs exactly one of the keys 'budget' and 'sd'")
        cheapest = min(self.cost.complete, self.cost.auxiliary or self.cost.complete)
        if max(self.budget or 0, self.cost.complete) > cheapest * limits.PLANNED_ROWS:
            raise InputError(
                f"makes a row so cheap that a plan may pass the limit of {limits.PLANNED_ROWS:,}", ("cost",)
            )
        return self
