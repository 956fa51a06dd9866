"""The keys of a conjugate-beta analysis, and their limits."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from bayesreport import (
    Count,
    InputError,
    Name,
    Number,
    OpenProbability,
    Params,
    Positive,
    PositiveCount,
    Probability,
    Word,
)
from bayesreport_conjugate_beta.data_keys import Data, OutcomeTable, Trials, has_groups, refuse_past
from bayesreport_conjugate_beta.design_keys import Design
from bayesreport_conjugate_beta.prior_keys import Prior, parts_of

PREDICTION_LIMIT = 1_000_000


class History(Trials):
    weight: Probability = Field(1.0, description="What one earlier trial is worth, as a share of a new one.")


class Nouns(Params):
    trial: Word | None = Field(None, description="What was tried, such as seal or [person, people].")
    success: Word | None = Field(None, description="What is counted, such as pass or death.")
    failure: Word | None = Field(None, description="The other outcome, such as leak.")
    rate: Word | None = Field(None, description="What the rate is called, such as pass rate.")


_NO_WORDS = Nouns.model_construct()


class ArmKeys(Params):
    name: Name | None = Field(None, description="What the report calls this arm.")
    prior: Prior = Field(
        description="Belief before the data: uniform, jeffreys, {alpha, beta}, {mean, sd}, "
        "{mean, strength}, {quantiles} or {mixture}."
    )
    history: History | None = Field(None, description="Earlier data, which update the prior at a discount.")
    robust: Probability | None = Field(None, description="Weight of a uniform part, mixed in after history.")
    data: Data = Field(None, description="Counts, a sequence or a table. Leave out to study the prior alone.")


class LinearLoss(Params):
    under: Positive = Field(description="Cost of estimating one unit too low.")
    over: Positive = Field(description="Cost of estimating one unit too high.")

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not 1e-12 <= self.under / self.over <= 1e12:
            raise InputError(
                f"the costs {self.under:g} and {self.over:g} differ past the limit of 1e12 times"
            )
        return self


class PointTest(Params):
    value: Probability = Field(description="The rate to compare with.")
    alternative: Literal["greater", "less"] | None = Field(None, description="Adds one-sided p-values.")


class Prediction(Params):
    trials: PositiveCount = Field(description="The number of future trials.")
    at_least: Count | None = Field(None, description="Adds the probability of this many successes or more.")

    @model_validator(mode="after")
    def _check(self) -> Self:
        refuse_past(PREDICTION_LIMIT, self.trials, "trials")
        if self.at_least is not None and self.at_least > self.trials:
            raise InputError(f"must not exceed the {self.trials} trials; got {self.at_least}", ("at_least",))
        return self


class Compare(Params):
    best: Literal["highest", "lowest"] | None = Field(None, description="Which rate is the best.")
    baseline: Name | None = Field(None, description="The group with which each other one is compared.")

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not (self.best or self.baseline):
            raise InputError("needs the key 'best' or 'baseline'")
        return self


class BetaKeys(ArmKeys):
    words: Nouns = Field(default_factory=lambda: _NO_WORDS, description="Your own nouns for the report.")
    level: OpenProbability = Field(0.95, description="The probability in every interval.")
    loss: Literal["quadratic", "absolute", "zero-one"] | LinearLoss = Field(
        "quadratic", description="The cost of error that the estimate minimises."
    )
    test: PointTest | None = Field(None, description="Compare the rate with one value.")
    rope: Annotated[list[Probability], Field(min_length=2)] | None = Field(
        None, description="A region of practical equivalence: [low, high]."
    )
    predict: Prediction | None = Field(None, description="Predict the successes in future trials.")
    control: ArmKeys | None = Field(None, description="A second arm to compare with.")
    compare: Compare | None = Field(None, description="Compare the groups with each other.")
    margin: Annotated[Number, Field(gt=-1, lt=1)] | None = Field(
        None, description="A threshold for the difference, such as -10% for non-inferiority."
    )
    design: Design | None = Field(None, description="A rule for the study's success, to plan or to apply.")

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.rope and (len(self.rope) > 2 or self.rope[0] >= self.rope[1]):
            given = ", ".join(f"{end:g}" for end in self.rope[:6])
            raise InputError(f"must be [low, high], with low below high; got [{given}]", ("rope",))
        if not 1e-3 <= self.level <= 1 - 1e-9:
            raise InputError(f"is past the limit of 0.001 to 0.999999999; got {self.level}", ("level",))
        self._check_comparison()
        self._check_pairs_and_proxy()
        return self

    def _check_comparison(self) -> None:
        if self.margin is not None and not (self.control or (self.compare and self.compare.baseline)):
            raise InputError("is for a difference, so it needs a control or compare.baseline", ("margin",))
        if self.compare and not has_groups(self.data):
            raise InputError("needs groups: give data.by or data.groups", ("compare",))
        if self.compare and (self.control or self.design):
            advice = "name the control group under compare.baseline" if self.control else "leave one out"
            raise InputError(
                f"does not go with {'control' if self.control else 'design'}: {advice}", ("compare",)
            )
        if self.control and has_groups(self.control.data):
            if not has_groups(self.data):
                message = "has groups, and the other arm has none; for strata, give both arms the same by"
                raise InputError(message, ("control", "data"))
            if self.design:
                raise InputError("does not go with strata; leave out the control's groups", ("design",))

    def _check_pairs_and_proxy(self) -> None:
        arms: dict[tuple[str, ...], ArmKeys] = {("data",): self}
        if self.control:
            arms["control", "data"] = self.control
        pairs = [at for at, arm in arms.items() if getattr(arm.data, "pair", None)]
        if pairs and not (self.compare or len(pairs) == 2):
            raise InputError("needs by and compare, or a pair in each of two arms", (*pairs[0], "pair"))
        if self.design and self.is_paired:
            raise InputError("is for independent arms, and these are measured on the same items", ("design",))
        for at, arm in arms.items():
            if not getattr(arm.data, "proxy", None):
                continue
            if arm.robust or len(parts_of(arm.prior)) > 1:
                raise InputError("needs a prior of one Beta, with no mixture and no robust", (*at, "proxy"))
            if self.design or self.is_paired:
                other = "a design" if self.design else "two arms that read the same rows"
                raise InputError(f"does not go with {other}", (*at, "proxy"))

    @property
    def is_paired(self) -> bool:
        """Whether the rates that are compared were measured on the same items."""
        one, other = self.data, self.control.data if self.control else None
        if not isinstance(one, OutcomeTable) or one.pair:
            return isinstance(one, OutcomeTable)
        return isinstance(other, OutcomeTable) and one.rows_read() == other.rows_read()
