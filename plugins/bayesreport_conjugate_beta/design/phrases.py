"""A design's goal, sizes and rates in the user's words."""

from dataclasses import dataclass
from typing import Any

from bayesreport import Text, Value, message, say
from bayesreport.kit.wording import Noun, as_typed, percent
from bayesreport_conjugate_beta.design.maths.hits import Counts
from bayesreport_conjugate_beta.design_keys import Design, Rates
from bayesreport_conjugate_beta.words import Words

_GOALS = {
    # (upper, with two arms the sign of the threshold): the goal, and how probable it is
    (True, None): (
        message("The goal is to be {sure} sure that the {rate} is above {threshold}."),
        message("The chance that the {rate} is above {threshold} is {sure}."),
    ),
    (False, None): (
        message("The goal is to be {sure} sure that the {rate} is below {threshold}."),
        message("The chance that the {rate} is below {threshold} is {sure}."),
    ),
    (True, 0): (
        message("The goal is to be {sure} sure that the {rate} is higher for {name} than for {other}."),
        message("The chance that the {rate} is higher for {name} than for {other} is {sure}."),
    ),
    (False, 0): (
        message("The goal is to be {sure} sure that the {rate} is lower for {name} than for {other}."),
        message("The chance that the {rate} is lower for {name} than for {other} is {sure}."),
    ),
    (True, 1): (
        message(
            "The goal is to be {sure} sure that the {rate} is over {gap} points higher for {name} than "
            "for {other}."
        ),
        message(
            "The chance that the {rate} is over {gap} points higher for {name} than for {other} is {sure}."
        ),
    ),
    (False, -1): (
        message(
            "The goal is to be {sure} sure that the {rate} is over {gap} points lower for {name} than "
            "for {other}."
        ),
        message(
            "The chance that the {rate} is over {gap} points lower for {name} than for {other} is {sure}."
        ),
    ),
    (True, -1): (
        message(
            "The goal is to be {sure} sure that the {rate} is at most {gap} points lower for {name} than "
            "for {other}."
        ),
        message(
            "The chance that the {rate} is at most {gap} points lower for {name} than for {other} is {sure}."
        ),
    ),
    (False, 1): (
        message(
            "The goal is to be {sure} sure that the {rate} is at most {gap} points higher for {name} than "
            "for {other}."
        ),
        message(
            "The chance that the {rate} is at most {gap} points higher for {name} than for {other} is {sure}."
        ),
    ),
}


@dataclass(frozen=True)
class Phrases:
    design: Design
    words: Words

    @property
    def hit(self) -> Noun:
        return self.words.success if self.design.upper else self.words.failure

    @property
    def miss(self) -> Noun:
        return self.words.failure if self.design.upper else self.words.success

    @property
    def chance(self) -> str:
        """What a table or an axis calls the chance of success."""
        return say("Chance of accepting" if self.design.acceptance else "Chance of success")

    def goal(self, probability: float) -> Text:
        return self._of_the_goal(0, percent(probability))

    def certainty(self, chance: Value) -> Text:
        """How probable the goal is."""
        return self._of_the_goal(1, chance)

    def _of_the_goal(self, form: int, sure: str | Value) -> Text:
        design, words, threshold = self.design, self.words, self.design.threshold
        sign = (threshold > 0) - (threshold < 0) if design.has_two_arms else None
        return Text(
            _GOALS[design.upper, sign][form],
            sure=sure,
            rate=words.rate if design.has_two_arms else words.own_rate,
            threshold=percent(threshold),
            gap=as_typed(round(100 * abs(threshold), 6)),
            name=words.name,
            other=words.control,
        )

    def size(self, size: Counts) -> Text:
        """Such as "40 patients"."""
        trials = self.words.trial.counted(size.arm)
        if not self.design.has_two_arms:
            return trials
        if size.arm == size.control:
            return Text("{trials} in each arm", trials=trials)
        return Text(
            "{trials} for {name} and {count:count} for {control}",
            trials=trials,
            name=self.words.name,
            count=size.control,
            control=self.words.control,
        )

    def truth(self, rates: Rates) -> Text:
        """Such as "a true response rate of 40%"."""
        if not isinstance(rates, tuple):
            return Text("a true {rate} of {value}", rate=self.words.rate, value=percent(rates))
        return Text(
            "true rates of {value} for {name} and {other} for {control}",
            value=percent(rates[0]),
            name=self.words.name,
            other=percent(rates[1]),
            control=self.words.control,
        )

    @property
    def terms(self) -> dict[str, Any]:
        """The slots of the design's labels."""
        hoped = self.design.hoped
        return {
            "misses": self.miss.many,
            "hoped": str(Text("the rate hoped for") if hoped is None else self.truth(hoped)),
            "true_rates": [self.truth(rates) for rates in self.design.rates],
        }
