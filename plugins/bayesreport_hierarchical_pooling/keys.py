"""The keys of a hierarchical-pooling analysis, and their limits."""

from typing import Annotated, ClassVar, Literal, Self

from pydantic import Field, model_validator

from bayesreport import (
    Count,
    InputError,
    Name,
    Number,
    OpenProbability,
    OutcomeKeys,
    Params,
    Positive,
    TableSource,
    Word,
)
from bayesreport.kit.events import Events, EventTable, Trials

GROUP_LIMIT = 20_000
COUNT_LIMIT = 10**10
SMALLEST, LARGEST = 1e-15, 1e15
"""Of an estimate's standard error, and of the prior's numbers."""
SIGNAL_LIMIT = 1e9
"""Of an estimate, in its standard errors."""
RATE_PRIOR_LIMITS = {"mean": 100.0, "sd": 100.0, "half_normal": 10.0}
"""On the logit and the log, where the largest already span more than any real rates do."""

Size = Annotated[Positive, Field(ge=SMALLEST, le=LARGEST)]
Measure = Annotated[Number, Field(ge=-LARGEST, le=LARGEST)]


class Failures(Params):
    successes: Count = Field(description="The number of successes.")
    failures: Count = Field(description="The number of failures.")


class Estimate(Params):
    estimate: Measure = Field(
        description="The group's own estimate, such as a difference or a log odds ratio."
    )
    se: Size = Field(description="Its standard error.")


class TypedGroups(Params):
    groups: dict[
        Name, Annotated[Trials | Failures | Events | Estimate, Field(union_mode="left_to_right")]
    ] = Field(max_length=GROUP_LIMIT, description="Each group's data, by name, all of one kind.")

    @model_validator(mode="after")
    def _check(self) -> Self:
        kinds = {type(group): name for name, group in reversed(self.groups.items())}
        if len(kinds) > 1:
            first, other = [name for name in self.groups if name in kinds.values()][:2]
            wanted = " and ".join(type(self.groups[first]).model_fields)
            raise InputError(f"must have {wanted}, as the group {first!r} has", ("groups", other))
        return self


class GroupTable(TableSource):
    column_keys: ClassVar[tuple[str, ...]] = (
        *EventTable.column_keys,
        *("successes", "trials", "failures", "estimate", "se", "column"),
    )

    by: Name | None = Field(None, description="The column that names the groups. With none, each row is one.")


class TrialTable(GroupTable):
    successes: Name = Field(description="The column of successes. The rows of a group are added up.")
    trials: Name = Field(description="The column of trials.")


class FailureTable(GroupTable):
    successes: Name = Field(description="The column of successes. The rows of a group are added up.")
    failures: Name = Field(description="The column of failures.")


class ExposureTable(GroupTable, EventTable):
    pass


class EstimateTable(GroupTable):
    estimate: Name = Field(description="The column of estimates, with one row for each group.")
    se: Name = Field(description="The column of their standard errors.")


class OutcomeTable(GroupTable, OutcomeKeys):
    by: Name = Field(description="The column that names the groups.")
    column: Name = Field(description="The column of outcomes, with a row for each trial.")


class Centre(Params):
    mean: Measure = Field(description="The prior mean of the centre.")
    sd: Size = Field(description="Its prior standard deviation.")


class Spread(Params):
    half_normal: Size = Field(description="The scale of the half-normal prior of the sd between groups.")


class PriorKeys(Params):
    centre: Centre = Field(description="A normal prior, on the logit, the log or the estimates' own scale.")
    spread: Spread = Field(description="The prior of the standard deviation between groups, on that scale.")


class PointTest(Params):
    value: Number = Field(description="The rate, or the effect, to compare with.")


class Words(Params):
    group: Word | None = Field(None, description="Such as study or lot. By default, the name of `by`.")
    trial: Word | None = Field(None, description="Such as patient.")
    success: Word | None = Field(None, description="Such as response.")
    failure: Word | None = Field(None, description="Taken so that one `words` serves other plugins too.")
    event: Word | None = Field(None, description="Such as breakdown.")
    exposure: Word | None = Field(None, description="Its unit, such as hour.")
    rate: Word | None = Field(None, description="What is estimated, such as response rate or weight loss.")


class PoolingKeys(Params):
    data: TypedGroups | TrialTable | FailureTable | ExposureTable | EstimateTable | OutcomeTable = Field(
        union_mode="left_to_right", description="Successes in trials, events over an exposure, or estimates."
    )
    prior: Literal["weak"] | PriorKeys = Field(
        union_mode="left_to_right", description="{centre, spread}, or weak for successes in trials."
    )
    test: PointTest | None = Field(None, description="Compare each estimate with one value.")
    level: OpenProbability = Field(0.95, description="The probability in every interval.")
    leave_out: list[Name] | Name = Field([], description="Groups whose data are set aside.")
    words: Words = Field(
        default_factory=lambda: Words.model_validate({}),
        description="Your nouns: each a word, or [singular, plural].",
    )

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not 0.01 <= self.level <= 0.999:
            raise InputError(f"is past the limit of 0.01 to 0.999; got {self.level}", ("level",))
        return self
