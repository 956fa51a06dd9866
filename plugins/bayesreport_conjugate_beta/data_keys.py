"""The ways to state the data: counts, a sequence of outcomes, or a table."""

from pathlib import PurePath
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from bayesreport import Count, InputError, Name, OutcomeKeys, Params, Positive, TableSource

TRIALS_LIMIT = 10**12
GROUP_LIMIT = 100_000
COMPARED_LIMIT = 10_000
STRATA_LIMIT = 1_000
PAIRED_LIMIT = 100
PROXY_LABEL_LIMIT = 20


def refuse_past(limit: int, count: int, key: str) -> None:
    if count > limit:
        raise InputError(f"is past the limit of {limit:,} trials; got {count:,}", (key,))


class Trials(Params):
    successes: Count = Field(description="The number of successes.")
    trials: Count = Field(description="The number of trials.")

    @property
    def failures(self) -> int:
        return self.trials - self.successes

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.successes > self.trials:
            raise InputError(
                f"must not exceed the {self.trials} trials; got {self.successes}", ("successes",)
            )
        refuse_past(TRIALS_LIMIT, self.trials, "trials")
        return self


class Failures(Params):
    successes: Count = Field(description="The number of successes.")
    failures: Count = Field(description="The number of failures.")

    @model_validator(mode="after")
    def _check(self) -> Self:
        refuse_past(TRIALS_LIMIT, self.successes + self.failures, "failures")
        return self


class TypedGroups(Params):
    groups: dict[Name, Annotated[Trials | Failures, Field(union_mode="left_to_right")]] = Field(
        min_length=1, max_length=GROUP_LIMIT, description="The counts of each group, by its name."
    )


class OutcomeSequence(OutcomeKeys):
    sequence: str | list[Name] = Field(description="Outcomes in order: letters as in TTHT, or a list.")


class GroupedTable(TableSource):
    column_keys = ("column", "successes", "trials", "failures", "by", "pair", "proxy")

    by: Name | None = Field(None, description="A column whose labels split the rows into groups.")

    def rows_read(self) -> object:
        """Two tables that agree in this have the same rows."""
        return PurePath(self.file), self.sheet, sorted(self.conditions()), self.wide


class OutcomeTable(GroupedTable, OutcomeKeys):
    column: Name = Field(description="The column of outcomes, with a row for each trial.")
    pair: Name | None = Field(None, description="A column whose labels tell which rows are the same item.")
    proxy: Name | None = Field(None, description="A cheap label on every row, where column has gaps.")
    target_sd: Positive | None = Field(None, description="With proxy: find the costly labels for this sd.")

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.target_sd and not self.proxy:
            raise InputError("needs a proxy", ("target_sd",))
        for key in ("by", "pair") if self.proxy else ():
            if getattr(self, key):
                raise InputError("does not go with proxy; pick one group's rows with where", (key,))
        for key in ("pair", "proxy"):
            if (other := getattr(self, key)) and other in (self.column, self.by):
                raise InputError(f"must be a column of its own; got {other!r}", (key,))
        return self


class ReversedRows(OutcomeTable):
    """The same table with the opposite outcome in some rows. A search makes it; no spec can state it."""

    positions: Any = Field(exclude=True)

    @classmethod
    def of(cls, table: OutcomeTable, positions: Any) -> Self:
        return cls.model_construct(table.model_fields_set, **dict(table), positions=positions)


class CountTable(GroupedTable):
    successes: Name = Field(description="The column of successes; rows are added up.")
    trials: Name = Field(description="The column of trials.")


class FailureTable(GroupedTable):
    successes: Name = Field(description="The column of successes; rows are added up.")
    failures: Name = Field(description="The column of failures.")


Data = Annotated[
    Trials | Failures | TypedGroups | OutcomeSequence | OutcomeTable | CountTable | FailureTable | None,
    Field(union_mode="left_to_right"),
]


def has_groups(data: Data) -> bool:
    return isinstance(data, TypedGroups) or (isinstance(data, GroupedTable) and data.by is not None)
