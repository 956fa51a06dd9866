"""A design's keys and priors turned into a plan. Nothing here depends on the data."""

import math
from dataclasses import replace
from functools import cached_property
from itertools import count
from typing import NamedTuple

import numpy as np

from bayesreport import Context, InputError
from bayesreport.kit.numerics import Array
from bayesreport_conjugate_beta.design.maths import errors, search
from bayesreport_conjugate_beta.design.maths.errors import Peak, Range
from bayesreport_conjugate_beta.design.maths.hits import Counts
from bayesreport_conjugate_beta.design.maths.one_arm import RateRule
from bayesreport_conjugate_beta.design.maths.plan import Endings, Plan
from bayesreport_conjugate_beta.design.maths.two_arms import DifferenceRule
from bayesreport_conjugate_beta.design_keys import Design, Rates, pair
from bayesreport_conjugate_beta.maths.mixture import Mixture

_PATIENCE = 12, 60
"""The fewest and the most sizes in a row that must fall short before a search looks no lower."""


class Found(NamedTuple):
    """A size and, where that is known, the one from which all larger studies have the power too."""

    size: Counts
    stable: int | None = None


def chance_of_success(plan: Plan, rates: Rates) -> float:
    """It is the `int` 0 or 1 only if it is exactly that."""
    chance = float(plan.success(*np.transpose([pair(rates)]))[0])
    is_fixed = all(rate in (0, 1) for rate in pair(rates)) or plan.stages[0].success[-1] == 0
    return round(chance) if is_fixed or not plan.can_succeed else chance


def average_size(plan: Plan, endings: Endings) -> Array:
    """The expected trials in both arms together, at each rate."""
    return np.asarray(np.array([sum(stage.size) for stage in plan.stages]) @ endings.either)


def endings_at(plan: Plan, rates: list[Rates]) -> Endings:
    return plan.endings(*np.reshape([pair(each) for each in rates], (-1, 2)).T)


class Planning:
    def __init__(
        self, design: Design, prior: Mixture, control_prior: Mixture | None, context: Context
    ) -> None:
        self.design = design
        self._progress = context.progress
        self.rule: RateRule | DifferenceRule = (
            DifferenceRule(prior, control_prior, design.threshold, design.upper)
            if control_prior
            else RateRule(prior, design.threshold, design.upper)
        )
        self.control_range: Range = errors.feasible(design.threshold, design.control_range or (0, 1))

    @property
    def is_simple(self) -> bool:
        """Whether there is one arm and one look."""
        return isinstance(self.rule, RateRule) and not self.design.looks

    @cached_property
    def found(self) -> Found:
        design = self.design
        if design.trials:
            return Found(Counts(design.trials, design.control_trials or 0))
        if self.is_simple:
            assert isinstance(self.rule, RateRule)
            found = self._simple_size(self._exact_test if design.false_positive_limit else self.rule)
        else:
            found = self._searched_size()
        if found:
            return found
        limit = f"no study within the limit of {design.trials_limit:,} trials for this kind of design"
        if not design.power:
            raise InputError(f"{limit} meets this plan", ("design", "acceptance"))
        rate, control_rate = pair(design.power.rate)
        what = "difference" if design.has_two_arms else "rate"
        raise InputError(
            f"{limit} has a power of {design.power.at_least:g} at a {what} of {rate - control_rate:.12g}; "
            f"choose a {what} further from {design.threshold:.12g}"
            + (", or a lower futility" if design.futility else ""),
            ("design", "power"),
        )

    @cached_property
    def plan(self) -> Plan:
        plan = self._plan_of(self.found.size)
        if plan and (self.design.probability or plan.can_succeed):
            return plan
        cure = "raise early_success" if self.design.early_success else "weaken the prior, as with robust"
        cure = "add trials" if plan else cure
        raise InputError(
            f"no probability lets the study succeed with a false-positive rate within "
            f"{self.design.false_positive_limit:g}; {cure}",
            ("design", "false_positive_limit"),
        )

    @cached_property
    def false_positive(self) -> Peak:
        return self.false_positive_of(self.plan)

    @property
    def unbound_false_positive(self) -> float:
        """The false-positive rate of a study that never stops for futility."""
        plan = self.plan
        return self.false_positive_of(
            replace(plan, futility=None, looks=plan.looks if plan.early_success else ())
        ).chance

    def false_positive_of(self, plan: Plan, within: Range | None = None) -> Peak:
        """With two arms, the highest over a range of the control's rates."""
        if isinstance(self.rule, RateRule):
            return Peak(chance_of_success(plan, self.design.threshold), 0)
        peak = errors.highest(plan, self.design.threshold, within or self.control_range)
        return peak if plan.can_succeed else peak._replace(chance=0)

    @cached_property
    def classical(self) -> Plan | None:
        """The plan of the exact binomial test, for the same demands, if one arm's size was sought."""
        found = self.is_simple and not self.design.trials and self._simple_size(self._exact_test)
        return Plan(self._exact_test, found.size, self._confidence) if found else None

    @property
    def _exact_test(self) -> RateRule:
        return RateRule.classical(self.design.threshold, self.design.upper)

    @property
    def _confidence(self) -> float:
        return self.design.probability or 1 - (self.design.false_positive_limit or 0)

    @property
    def target(self) -> float | None:
        """The power that the size is to give."""
        power, acceptance = self.design.power, self.design.acceptance
        if acceptance and acceptance.producer_risk:
            return 1 - acceptance.producer_risk
        return power.at_least if power else None

    def _simple_size(self, rule: RateRule) -> Found | None:
        design = self.design
        if design.acceptance and design.acceptance.allowed is not None:
            trials = rule.size_allowing(design.acceptance.allowed, self._confidence, design.trials_limit)
            return Found(Counts(trials)) if trials else None
        assert design.hoped is not None and self.target
        first, stable = rule.sizes(self._confidence, pair(design.hoped)[0], self.target, design.trials_limit)
        return Found(Counts(first), stable) if first else None

    def _searched_size(self) -> Found | None:
        design, rule, target = self.design, self.rule, self.target
        assert design.power and target
        rates, ratio = pair(design.power.rate), design.power.ratio or 1
        # The search steps through the smaller arm, so that each step is a study at the stated ratio.
        factors = max(ratio, 1), max(1 / ratio, 1) if design.has_two_arms else 0
        steps = self._progress(count(), "sizes")

        def size_of(step: int) -> Counts:
            return Counts(*(math.ceil(step * factor - 1e-9) for factor in factors))

        def power(step: int) -> float:
            next(steps)
            if isinstance(rule, DifferenceRule) and design.probability and not design.looks:
                return rule.power(size_of(step), design.probability, *rates)
            plan = self._plan_of(size_of(step))
            return chance_of_success(plan, rates) if plan else 0

        sizes = range(
            math.ceil(design.fewest_trials / factors[0]), int(design.trials_limit / max(factors)) + 1
        )
        # A tooth of the saw is about as long as the wait for the rarer outcome.
        rate = rates[1] if design.has_two_arms else design.threshold
        patience = int(np.clip(3 / max(min(rate, 1 - rate), 0.01), *_PATIENCE))
        step = sizes and search.smallest_size(power, target, sizes, patience)
        return Found(size_of(step)) if step else None

    def _plan_of(self, size: Counts) -> Plan | None:
        design, limit = self.design, self.design.false_positive_limit
        looks = [
            Counts(look, (2 * look * size.control + size.arm) // (2 * size.arm))
            for look in design.looks_before(size.arm)
        ]
        plan = Plan(self.rule, size, self._confidence, looks, design.futility, design.early_success)
        if not limit:
            return plan
        if isinstance(self.rule, RateRule) and not looks:
            probability = search.probability_of_the_exact_test(self.rule, size.arm, limit)
        else:
            steps = self._progress(count(), "probabilities")

            def error(probability: float) -> float:
                next(steps)
                return self.false_positive_of(replace(plan, probability=probability)).chance

            probability = search.lowest_probability(error, limit)
        return replace(plan, probability=probability) if probability else None
