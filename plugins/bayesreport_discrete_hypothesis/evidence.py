"""The keys of the five kinds of evidence, and the likelihood that each stands for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from math import fsum, prod, sqrt
from typing import Annotated, Any, Self

import numpy as np
from pydantic import Field, model_validator

from bayesreport import (
    Count,
    InputError,
    Name,
    NonNegative,
    Number,
    Params,
    Positive,
    Probability,
    did_you_mean,
)
from bayesreport.kit.events import Trials
from bayesreport_discrete_hypothesis.maths import fit, fractions, likelihoods
from bayesreport_discrete_hypothesis.maths.fit import Counts, Observed
from bayesreport_discrete_hypothesis.maths.likelihoods import Floats
from bayesreport_discrete_hypothesis.naming import (
    KeyPath,
    chance_matrix,
    check_chances,
    in_order,
    outcomes_of,
)

MAX_CHANCES = 2_000_000
"""Hypotheses × outcomes."""
MAX_BETA_SHAPE = 1e15

KINDS = ("likelihood", "binomial", "categorical", "poisson", "normal")


class BetaRate(Params):
    """A rate that a hypothesis leaves uncertain."""

    alpha: Positive = Field(description="The first parameter of the rate's Beta prior.")
    beta: Positive = Field(description="The second parameter of the rate's Beta prior.")

    @model_validator(mode="after")
    def _check(self) -> Self:
        if max(self.alpha, self.beta) > MAX_BETA_SHAPE or min(self.alpha, self.beta) < 1 / MAX_BETA_SHAPE:
            raise InputError("is past the limits of 1e-15 and 1e15 for alpha and beta; give a single rate")
        return self


class Binomial(Trials):
    """Successes in independent trials."""

    rate: dict[Name, Probability | BetaRate] = Field(
        description="The chance of success under each hypothesis: a number, or {alpha, beta}."
    )

    def by_hypothesis(self) -> dict[KeyPath, Mapping[str, Any]]:
        return {("rate",): self.rate}

    def likelihood(self, names: Sequence[str]) -> Floats:
        rates, counts = [self.rate[name] for name in names], (self.successes, self.trials - self.successes)
        logs = likelihoods.binomial(*counts, np.array([0.5 if isinstance(r, BetaRate) else r for r in rates]))
        if shapes := {index: (r.alpha, r.beta) for index, r in enumerate(rates) if isinstance(r, BetaRate)}:
            logs[list(shapes)] = likelihoods.beta_binomial(*counts, *np.array(list(shapes.values())).T)
        return logs

    def observed(self, name: str) -> Observed:
        rate, successes, trials = self.rate[name], self.successes, self.trials
        if isinstance(rate, BetaRate):
            return Observed(parts=(fit.uncertain_rate(successes, trials, rate.alpha, rate.beta),))
        counts = Counts((successes, trials - successes), (trials * rate, trials * (1 - rate)), True)
        return Observed(counts, "binomial", rate)

    def factors(self) -> int:
        return self.trials

    def fraction(self, name: str) -> Fraction:
        rate, counts = self.rate[name], (self.successes, self.trials - self.successes)
        if isinstance(rate, BetaRate):
            return fractions.beta_binomial(*counts, rate.alpha, rate.beta)
        return fractions.binomial(*counts, rate)


class Observation(Params):
    """Something that has one of several outcomes."""

    probabilities: dict[Name, dict[Name, Probability]] = Field(
        description="Under each hypothesis, the probability of each outcome."
    )

    @model_validator(mode="after")
    def _check_chances(self) -> Self:
        if len(self.probabilities) * len(outcomes_of(self.probabilities)) > MAX_CHANCES:
            raise InputError(
                f"is past the limit of {MAX_CHANCES:,} hypotheses × outcomes", ("probabilities",)
            )
        if problems := check_chances(self.probabilities):
            raise InputError(problems)
        return self


class Categorical(Observation):
    """Counts of outcomes."""

    counts: dict[Name, Count] = Field(min_length=1, description="How often each outcome was seen.")

    @model_validator(mode="after")
    def _check_counts(self) -> Self:
        outcomes = dict.fromkeys(outcomes_of(self.probabilities))
        for outcome in self.counts:
            if outcome not in outcomes:
                advice = did_you_mean(outcome, outcomes)
                raise InputError(f"is not an outcome under `probabilities`; {advice}", ("counts", outcome))
        return self

    def by_hypothesis(self) -> dict[KeyPath, Mapping[str, Any]]:
        return {("probabilities",): self.probabilities}

    def likelihood(self, names: Sequence[str]) -> Floats:
        counts = [self.counts.get(outcome, 0) for outcome in outcomes_of(self.probabilities)]
        return likelihoods.categorical(counts, chance_matrix(self.probabilities, names))

    def observed(self, name: str) -> Observed:
        outcomes, total = tuple(sorted(outcomes_of(self.probabilities))), self.factors()
        seen = tuple(self.counts.get(outcome, 0) for outcome in outcomes)
        chances = tuple(self.probabilities[name].get(outcome, 0) for outcome in outcomes)
        return Observed(Counts(seen, tuple(total * p for p in chances), True), outcomes, chances)

    def factors(self) -> int:
        return sum(self.counts.values())

    def fraction(self, name: str) -> Fraction:
        row = self.probabilities[name]
        powers = (fractions.typed(row.get(outcome, 0)) ** n for outcome, n in self.counts.items() if n)
        return prod(powers, start=Fraction(1))


class Poisson(Params):
    """A count of events."""

    count: Count = Field(description="The number of events.")
    exposure: Positive = Field(1, description="The time, area or other amount in which they were counted.")
    rate: dict[Name, NonNegative] = Field(description="Events for each unit of exposure, by hypothesis.")

    def by_hypothesis(self) -> dict[KeyPath, Mapping[str, Any]]:
        return {("rate",): self.rate}

    def likelihood(self, names: Sequence[str]) -> Floats:
        return likelihoods.poisson(self.count, self.exposure, in_order(self.rate, names))

    def observed(self, name: str) -> Observed:
        rate = self.rate[name]
        return Observed(Counts((self.count,), (rate * self.exposure,), False), "poisson", rate)


class Normal(Params):
    """Independent measurements with normal errors."""

    values: Annotated[list[Number], Field(min_length=1)] = Field(description="The measurements.")
    mean: dict[Name, Number] = Field(description="Their mean under each hypothesis.")
    sd: Positive | dict[Name, Positive] = Field(
        description="The sd of one measurement, or one by hypothesis."
    )

    def by_hypothesis(self) -> dict[KeyPath, Mapping[str, Any]]:
        given: dict[KeyPath, Mapping[str, Any]] = {("mean",): self.mean}
        return given | {("sd",): self.sd} if isinstance(self.sd, dict) else given

    def likelihood(self, names: Sequence[str]) -> Floats:
        sds = in_order(self.sd, names) if isinstance(self.sd, dict) else np.full(len(names), self.sd)
        return likelihoods.normal(np.array(self.values), in_order(self.mean, names), sds)

    def sd_under(self, name: str) -> float:
        return self.sd[name] if isinstance(self.sd, dict) else self.sd

    def observed(self, name: str) -> Observed:
        values, mean, sd = self.values, self.mean[name], self.sd_under(name)
        count, total = len(values), fsum(values)
        tally = fit.Mean(count, total, count * mean, fsum(value - mean for value in values) / sd)
        # Values as typed lie within half a unit, in their last digit, of the true ones.
        unit = 10.0 ** min(
            int(Decimal(repr(value)).normalize().as_tuple().exponent) for value in values[:100]
        )
        return Observed(
            tally, "normal", (mean, sd), (fit.spread(values, sd),), sqrt(count) * min(unit, 1) / 2
        )


@dataclass(frozen=True)
class Stated:
    """Likelihoods that the spec gives as numbers."""

    values: Mapping[str, float]

    def by_hypothesis(self) -> dict[KeyPath, Mapping[str, Any]]:
        return {(): self.values}

    def likelihood(self, names: Sequence[str]) -> Floats:
        return likelihoods.stated(in_order(self.values, names))

    def observed(self, name: str) -> None:
        """Only the ratios of such numbers have a meaning, so there is no fit to test."""

    def factors(self) -> int:
        return 1

    def fraction(self, name: str) -> Fraction:
        return fractions.typed(self.values[name])


Rational = Stated | Binomial | Categorical
"""The kinds whose likelihood is a `fraction`: a product of so many `factors`."""
Evidence = Rational | Poisson | Normal


class Step(Params):
    """One piece of evidence, of exactly one kind."""

    name: Name | None = Field(None, description="What the report calls this evidence.")
    likelihood: dict[Name, NonNegative] | None = Field(
        None, description="The probability, or density, of what was seen under each hypothesis."
    )
    binomial: Binomial | None = Field(None, description="Successes in independent trials.")
    categorical: Categorical | None = Field(None, description="Counts of several outcomes.")
    poisson: Poisson | None = Field(None, description="A count of events.")
    normal: Normal | None = Field(None, description="Measurements with normal errors.")
    times: Count = Field(1, description="How many times this was seen, independently.")

    @model_validator(mode="after")
    def _check(self) -> Self:
        given = [kind for kind in KINDS if getattr(self, kind) is not None]
        if not given:
            raise InputError(f"needs one of the keys {', '.join(KINDS)}")
        if len(given) > 1:
            raise InputError(f"does not go with {given[0]}; start a new step with a dash", (given[1],))
        return self

    @cached_property
    def kind(self) -> str:
        return next(kind for kind in KINDS if getattr(self, kind) is not None)

    @cached_property
    def evidence(self) -> Evidence:
        return getattr(self, self.kind) if self.likelihood is None else Stated(self.likelihood)

    @cached_property
    def scores(self) -> dict[str, Floats]:
        """Likelihoods by order of the hypotheses. Re-runs that vary the prior share this step, and these."""
        return {}

    def score(self, names: Sequence[str], order: str) -> Floats:
        if order not in self.scores:
            once = self.evidence.likelihood(names)
            with np.errstate(over="ignore"):
                self.scores[order] = once * self.times if self.times else np.zeros(len(names))
        return self.scores[order]
