"""A design with its arms: all that the rest of the plugin asks of it."""

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any

from bayesreport import Block, Checks, Context, Finding, InputError, Result, Text, sentences
from bayesreport_conjugate_beta.design.keys import SIZE_SEARCH_LIMIT
from bayesreport_conjugate_beta.design.maths.one_arm import Plan, Rule

if TYPE_CHECKING:
    from bayesreport_conjugate_beta.keys import BetaKeys
    from bayesreport_conjugate_beta.study import Arm


class Trial:
    """Making one refuses a design that does not go with the other keys or with the data."""

    def __init__(self, keys: "BetaKeys", arm: "Arm", control: "Arm | None", context: Context) -> None:
        assert keys.design
        self.design = design = keys.design
        self.arm, self.control = arm, control
        self.rule = Rule(arm.prior, design.threshold, design.probability, design.upper)
        self.has_data = bool(arm.data.trials)
        self.threshold: float | None = design.threshold
        """The rate that one arm is to beat. None if it is to beat a control."""
        self.upper = design.upper
        if design.trials and arm.data.trials > design.trials:
            raise InputError(
                f"must be at least the {arm.data.trials} trials that the data already hold; "
                f"got {design.trials}",
                ("design", "trials"),
            )

    @property
    def trials(self) -> int:
        return self.sizes[0]

    def values(self) -> dict[str, Any]:
        design, (trials, stable), data = self.design, self.sizes, self.arm.data
        return {
            "trials": trials,
            "trials_stable": stable,
            "critical_successes": lambda: self.plan.critical_successes,
            "false_positive_rate": lambda: self.plan.success_probability(design.threshold),
            "power": lambda: design.power and self.plan.success_probability(design.power.rate),
            "success_probability": lambda: [self.plan.success_probability(rate) for rate in design.rates],
            "assurance": lambda: self.plan.predictive_probability(0, 0),
            "predictive_probability": lambda: (
                self.plan.predictive_probability(data.successes, data.failures)
                if data.trials <= trials
                else None
            ),
            "success": lambda: (
                bool(self.rule.is_met(data.successes, data.failures)) if data.trials >= trials else None
            ),
        }

    def __getitem__(self, name: str) -> Any:
        value = self.values()[name]
        return value() if callable(value) else value

    def added_to(self, result: Result) -> Result:
        """The analysis's result with the design's checks, terms and conclusions."""
        return result

    def findings(self) -> Iterator[Block]:
        """What page one says of the design."""
        from bayesreport_conjugate_beta.design import report

        yield Finding("{text}", text=report.finding(self, self.design))

    def blocks(self) -> Iterator[Block]:
        """The design's part of the section."""
        from bayesreport_conjugate_beta.design import report

        return report.design(self, self.design)

    def method(self) -> Text:
        """Sentences for the appendix."""
        return sentences(
            Text("The design's error rates are exact binomial tails."),
            Text("Every study size up to {limit:count} is accounted for.", limit=SIZE_SEARCH_LIMIT)
            if self.design.power
            else None,
        )

    def tracked(self) -> list[str]:
        """The values that a sensitivity analysis follows."""
        if self.has_data:
            return ["design.predictive_probability"] if self.arm.data.trials < self.trials else []
        size = "design.trials" if self.design.power else "design.critical_successes"
        return [size, "design.false_positive_rate", "design.assurance"]

    def sensitivity(self, checks: Checks) -> Checks:
        """The analysis's standard checks, as they suit a design."""
        return checks

    @cached_property
    def sizes(self) -> tuple[int, int | None]:
        """The design's trials and, if they were searched for, the size from which the power stays."""
        design = self.design
        if not design.power:
            return design.trials or 0, None
        first, stable = self.rule.sizes(design.power.rate, design.power.at_least, SIZE_SEARCH_LIMIT)
        if first is None:
            raise InputError(
                f"no study within the limit of {SIZE_SEARCH_LIMIT:,} trials has a power of "
                f"{design.power.at_least:g} at a rate of {design.power.rate:.12g}; "
                f"choose a rate further from {design.threshold:.12g}",
                ("design", "power"),
            )
        return first, stable

    @cached_property
    def plan(self) -> Plan:
        return Plan(self.rule, self.trials)
