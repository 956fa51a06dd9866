"""The keys of a conjugate-gamma analysis, and their limits."""

from typing import Annotated, Literal, Self

from pydantic import AliasChoices, Field, model_validator

from bayesreport import InputError, Name, NonNegative, OpenProbability, Params, Positive, PositiveCount, Word
from bayesreport.kit.events import Events, EventTable

GROUP_LIMIT = 100_000
PREDICTED_LIMIT = 1e12


class Shapes(Params):
    shape: Positive = Field(description="Like a count of events already seen.")
    rate: NonNegative = Field(description="Like the exposure over which they were seen. It may be 0.")

    @model_validator(mode="after")
    def _check(self) -> Self:
        _check_range(self.shape, self.rate, "shape", "rate")
        return self


class MeanSd(Params):
    mean: Positive = Field(description="The prior mean of the rate.")
    sd: Positive = Field(description="The prior standard deviation of the rate.")

    @property
    def shape(self) -> float:
        return self.rate * self.mean

    @property
    def rate(self) -> float:
        return self.mean / self.sd / self.sd

    @model_validator(mode="after")
    def _check(self) -> Self:
        _check_range(self.shape, self.rate, "sd", "sd")
        return self


def _check_range(shape: float, rate: float, shape_key: str, rate_key: str) -> None:
    if not 1e-6 <= shape <= 1e13:
        raise InputError(f"a shape of {shape:g} is past the limit of 1e-6 to 1e13", (shape_key,))
    if rate and not 1e-30 <= rate <= 1e30:
        raise InputError(f"a rate of {rate:g} is past the limit of 1e-30 to 1e30", (rate_key,))


class Groups(Params):
    groups: dict[Name, Events] = Field(min_length=1, max_length=GROUP_LIMIT, description="Counts by name.")


class GroupedTable(EventTable):
    by: Name | None = Field(None, description="A column whose labels split the rows into groups.")


class ArmKeys(Params):
    prior: Literal["jeffreys"] | Shapes | MeanSd = Field(
        union_mode="left_to_right",
        description="Belief before the data: jeffreys, {shape, rate} or {mean, sd}.",
    )
    data: Events | Groups | GroupedTable | None = Field(
        None, union_mode="left_to_right", description="Events and exposure: typed, by group, or in a table."
    )
    name: Name | None = Field(None, description="What the report calls this arm.")


class Words(Params):
    event: Word | None = Field(
        None, validation_alias=AliasChoices("event", "success", "failure"), description="Such as breakdown."
    )
    exposure: Word | None = Field(
        None, validation_alias=AliasChoices("exposure", "trial"), description="Its unit, such as hour."
    )
    rate: Word | None = Field(None, description="Such as breakdown rate.")


Rate = Annotated[Positive, Field(le=1e30)]


class PointTest(Params):
    value: Rate = Field(description="The rate to compare with, in events for each unit of exposure.")


class Prediction(Params):
    exposure: Rate = Field(description="The exposure to come.")
    at_least: PositiveCount | None = Field(None, description="Adds the chance of this many events or more.")


class GammaKeys(ArmKeys):
    level: OpenProbability = Field(0.95, description="The probability in every interval.")
    test: PointTest | None = Field(None, description="Compare the rate with one value.")
    predict: Prediction | None = Field(None, description="Predict the events in a further exposure.")
    control: ArmKeys | None = Field(None, description="A second arm to compare with.")
    margin: Rate | None = Field(None, description="A threshold for the ratio of this rate to the control's.")
    words: Words = Field(
        default_factory=lambda: Words.model_validate({}),
        description="Your nouns: each a word, or [singular, plural].",
    )

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not 0.001 <= self.level <= 0.9999:
            raise InputError(f"is past the limit of 0.001 to 0.9999; got {self.level}", ("level",))
        if self.margin and not self.control:
            raise InputError("is a threshold for a ratio, so it needs a control", ("margin",))
        if self.control and (isinstance(self.control.data, Groups) or getattr(self.control.data, "by", None)):
            raise InputError("a control has no groups; pick its rows with where", ("control", "data"))
        return self
