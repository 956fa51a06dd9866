"""The keys of a design, and their limits."""

from itertools import pairwise
from typing import Annotated, Self

from pydantic import Field, model_validator

from bayesreport import Count, InputError, Number, OpenProbability, Params, PositiveCount, Probability
from bayesreport_conjugate_beta.data_keys import TRIALS_LIMIT

LOOKS_LIMIT = 1_000
_TRIALS_LIMITS = {
    # (two arms, looks): with all stated, the probability sought, the size sought, and both sought
    (False, False): (TRIALS_LIMIT, TRIALS_LIMIT, 100_000_000, 100_000_000),
    (True, False): (200_000, 10_000, 200_000, 1_000),
    (False, True): (10_000, 2_000, 2_000, 500),
    (True, True): (500, 300, 300, 100),
}

Rates = Annotated[Probability | tuple[Probability, Probability], Field(union_mode="left_to_right")]
"""A true rate or, with two arms, that of this arm and that of the control."""
Threshold = Annotated[Number, Field(gt=-1, lt=1)]


def pair(rates: Rates) -> tuple[float, float]:
    return rates if isinstance(rates, tuple) else (rates, 0.0)


class Power(Params):
    rate: Rates = Field(description="The true rate that the study should show; with two arms, both rates.")
    at_least: OpenProbability | None = Field(None, description="Find the fewest trials with this power.")
    ratio: Annotated[Number, Field(ge=0.01, le=100)] | None = Field(
        None, description="With two arms, this arm's trials for each of the control's; 1 by default."
    )


class Acceptance(Params):
    allowed: Count | None = Field(None, description="The number of bad outcomes that a sample may have.")
    good: Probability | None = Field(None, description="A true rate that should be accepted.")
    producer_risk: OpenProbability | None = Field(
        None, description="In place of allowed: the highest chance of rejecting the good rate."
    )

    @model_validator(mode="after")
    def _check(self) -> Self:
        _one_of(self, "allowed", "producer_risk")
        if self.producer_risk and self.good is None:
            raise InputError("needs the key 'good', the rate at which it applies", ("producer_risk",))
        return self


class Schedule(Params):
    start: PositiveCount = Field(alias="from", description="The trials at the first look.")
    every: PositiveCount = Field(1, description="The trials from one look to the next.")


def _one_of(keys: Params, *names: str) -> None:
    given = [name for name in names if getattr(keys, name) is not None]
    if not given:
        raise InputError(f"needs the key {' or '.join(map(repr, names))}")
    if len(given) > 1:
        raise InputError(f"does not go with {given[0]!r}: give one of the two", (given[1],))


class Design(Params):
    trials: PositiveCount | None = Field(None, description="The number of trials in this arm, at the end.")
    control_trials: PositiveCount | None = Field(
        None, description="Those of the control. The rule is then about the difference of the rates."
    )
    power: Power | None = Field(None, description="In place of trials: find the fewest with this power.")
    acceptance: Acceptance | None = Field(None, description="In place of trials: find an acceptance plan.")
    above: Threshold | None = Field(None, description="The study is to show a rate or difference above this.")
    below: Threshold | None = Field(None, description="The study is to show a rate or difference below this.")
    probability: OpenProbability | None = Field(
        None, description="The posterior probability that counts as showing it."
    )
    false_positive_limit: Annotated[Number, Field(ge=1e-6, le=0.5)] | None = Field(
        None, description="In place of probability: find the lowest that errs at most this often."
    )
    control_range: tuple[Probability, Probability] | None = Field(
        None,
        description="The control's true rates over which the false-positive rate is judged; all by default.",
    )
    rates: list[Rates] = Field(
        [], max_length=10_000, description="True rates at which to give the probability of success."
    )
    looks: Annotated[list[PositiveCount], Field(min_length=1, max_length=LOOKS_LIMIT)] | Schedule | None = (
        Field(None, description="This arm's trials at each look before the end: a list, or {from, every}.")
    )
    futility: OpenProbability | None = Field(
        None, description="Stop at a look if the chance of success at the end is below this."
    )
    early_success: OpenProbability | None = Field(
        None, description="Stop at a look if the posterior probability reaches this."
    )

    @property
    def threshold(self) -> float:
        return self.above or self.below or 0.0

    @property
    def upper(self) -> bool:
        return self.above is not None

    @property
    def side(self) -> str:
        """The key that holds the threshold."""
        return "above" if self.upper else "below"

    @property
    def has_two_arms(self) -> bool:
        return bool(self.control_trials or (not self.trials and isinstance(self.hoped, tuple)))

    @property
    def hoped(self) -> Rates | None:
        """The true rates at which the power is given."""
        return self.power.rate if self.power else self.acceptance.good if self.acceptance else None

    @property
    def trials_limit(self) -> int:
        """The most trials in an arm. The more there is to search for, the fewer."""
        sought = 2 * (self.trials is None) + (self.probability is None)
        return _TRIALS_LIMITS[self.has_two_arms, bool(self.looks)][sought]

    def is_goal(self, rates: Rates) -> bool:
        """Whether true rates are such as the study sets out to show."""
        rate, control_rate = pair(rates)
        # Rounding in a difference must not lift it off the threshold.
        lead, noise = rate - control_rate - self.threshold, 1e-12 * self.has_two_arms
        return lead > noise if self.upper else lead < -noise

    def looks_before(self, trials: int) -> range | list[int]:
        looks = self.looks or []
        return range(looks.start, trials, looks.every) if isinstance(looks, Schedule) else looks

    @property
    def fewest_trials(self) -> int:
        """The least size that leaves room for the looks."""
        return 1 + (self.looks.start if isinstance(self.looks, Schedule) else max(self.looks or [0]))

    @model_validator(mode="after")
    def _check(self) -> Self:
        _one_of(self, "above", "below")
        _one_of(self, "probability", "false_positive_limit")
        self._check_size()
        self._check_rates()
        self._check_looks()
        return self

    def _check_size(self) -> None:
        if self.control_trials and not self.trials:
            raise InputError("needs the key 'trials'; with power, give power.ratio", ("control_trials",))
        # Beside a stated size, power may still name the rate at which to give it.
        if self.acceptance or not (self.trials and self.power and self.power.at_least is None):
            _one_of(self, "trials", "power", "acceptance")
        if self.power and not self.trials and self.power.at_least is None:
            raise InputError("needs the key 'at_least', the power wanted", ("power",))
        if self.power and self.power.ratio and (self.trials or not self.has_two_arms):
            raise InputError("is for finding the size of two arms, from a pair of rates", ("power", "ratio"))
        for key in ("trials", "control_trials"):
            if (count := getattr(self, key) or 0) > self.trials_limit:
                limit = f"{self.trials_limit:,} trials for this kind of design"
                raise InputError(f"is past the limit of {limit}; got {count:,}", (key,))

    def _check_rates(self) -> None:
        two = self.has_two_arms
        if not two and self.threshold <= 0:
            raise InputError(
                f"must be above 0 for one arm; got {self.threshold:g}. "
                "For a difference from a control, add control_trials",
                (self.side,),
            )
        hoped_at = ("power", "rate") if self.power else ("acceptance", "good")
        typed: list[tuple[tuple[str | int, ...], Rates | None]] = [(hoped_at, self.hoped)]
        typed += [(("rates", place), each) for place, each in enumerate(self.rates)]
        for at, rates in typed:
            if rates is not None and isinstance(rates, tuple) != two:
                wanted = (
                    "a pair [this arm, control]" if two else "one rate, or the design needs control_trials"
                )
                raise InputError(f"must be {wanted}", at)
        if self.hoped is not None and not self.is_goal(self.hoped):
            rate, control_rate = pair(self.hoped)
            verb = "have a difference, this arm less the control," if two else "be"
            raise InputError(
                f"must {verb} {self.side} {self.threshold:g}, or more trials bring no power; "
                f"got {rate - control_rate:g}",
                hoped_at,
            )
        if self.control_range:
            low, high = self.control_range
            if not two:
                raise InputError("is for a design of two arms", ("control_range",))
            if low > high:
                raise InputError(f"must be [low, high]; got [{low:g}, {high:g}]", ("control_range",))
            if high + self.threshold < 0 or low + self.threshold > 1:
                message = f"has no rate from which a difference of {self.threshold:g} is possible"
                raise InputError(message, ("control_range",))

    def _check_looks(self) -> None:
        stops = [key for key in ("futility", "early_success") if getattr(self, key)]
        if not self.looks:
            if stops:
                raise InputError("needs the key 'looks', which says when it applies", (stops[0],))
            return
        if self.acceptance:
            raise InputError("do not go with 'acceptance': give trials or power", ("looks",))
        if not stops:
            raise InputError("need a reason to stop: add 'futility' or 'early_success'", ("looks",))
        if isinstance(self.looks, list):
            for place, (earlier, later) in enumerate(pairwise(self.looks), 1):
                if later <= earlier:
                    raise InputError(f"must come after the look at {earlier}; got {later}", ("looks", place))
        last, end = self.fewest_trials - 1, self.trials or self.trials_limit
        if last >= end:
            end_is = "the end at" if self.trials else "the limit of"
            raise InputError(f"must come before {end_is} {end:,} trials; got {last:,}", ("looks",))
        if (count := len(self.looks_before(self.trials or 0))) > LOOKS_LIMIT:
            raise InputError(f"are past the limit of {LOOKS_LIMIT:,}; got {count:,}", ("looks",))
