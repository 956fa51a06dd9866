"""The keys of a design, and their limits."""

from typing import Self

from pydantic import Field, model_validator

from bayesreport import InputError, OpenProbability, Params, PositiveCount, Probability
from bayesreport_conjugate_beta.data_keys import TRIALS_LIMIT, refuse_past

SIZE_SEARCH_LIMIT = 100_000_000


class Power(Params):
    rate: Probability = Field(description="The true rate that the study should be able to show.")
    at_least: OpenProbability = Field(description="The probability of success wanted at that rate.")


class Design(Params):
    trials: PositiveCount | None = Field(None, description="The number of trials in the whole study.")
    power: Power | None = Field(None, description="In place of trials: find the fewest with this power.")
    above: OpenProbability | None = Field(None, description="The study is to show a rate above this.")
    below: OpenProbability | None = Field(None, description="The study is to show a rate below this.")
    probability: OpenProbability = Field(description="The posterior probability that counts as showing it.")
    rates: list[Probability] = Field(
        [], max_length=10_000, description="True rates at which to give the probability of success."
    )

    @property
    def threshold(self) -> float:
        return self.above or self.below or 0.0

    @property
    def upper(self) -> bool:
        return self.above is not None

    def is_goal(self, rate: float) -> bool:
        """Whether a true rate is one that the study sets out to show."""
        return rate > self.threshold if self.upper else rate < self.threshold

    @model_validator(mode="after")
    def _check(self) -> Self:
        for one, other in (("above", "below"), ("trials", "power")):
            given = [name for name in (one, other) if getattr(self, name) is not None]
            if not given:
                raise InputError(f"needs the key {one!r} or {other!r}")
            if len(given) == 2:
                raise InputError(f"does not go with {one!r}: give one of the two", (other,))
        refuse_past(TRIALS_LIMIT, self.trials or 0, "trials")
        if self.power and not self.is_goal(self.power.rate):
            side = "above" if self.upper else "below"
            raise InputError(
                f"must be {side} {self.threshold:g}, or more trials bring no power; got {self.power.rate:g}",
                ("power", "rate"),
            )
        return self
