"""The ways to state the data: counts, a sequence of outcomes, or a table."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from bayesreport import Count, InputError, Name, OutcomeKeys, Params, TableSource

TRIALS_LIMIT = 10**12
GROUP_LIMIT = 100_000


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


class OutcomeSequence(OutcomeKeys):
    sequence: str | list[Name] = Field(description="Outcomes in order: letters as in TTHT, or a list.")


class GroupedTable(TableSource):
    column_keys = ("column", "successes", "trials", "failures", "by")

    by: Name | None = Field(None, description="A column whose labels split the rows into groups.")


class OutcomeTable(GroupedTable, OutcomeKeys):
    column: Name = Field(description="The column of outcomes, with a row for each trial.")


class CountTable(GroupedTable):
    successes: Name = Field(description="The column of successes; rows are added up.")
    trials: Name = Field(description="The column of trials.")


class FailureTable(GroupedTable):
    successes: Name = Field(description="The column of successes; rows are added up.")
    failures: Name = Field(description="The column of failures.")


Data = Annotated[
    Trials | Failures | OutcomeSequence | OutcomeTable | CountTable | FailureTable | None,
    Field(union_mode="left_to_right"),
]
