"""Claims that put a quantity on one side of a value, and their outcome in a sentence."""

from collections.abc import Mapping
from typing import NamedTuple

from bayesreport.contract.blocks import Finding
from bayesreport.contract.claims import Claim
from bayesreport.text.messages import Text

_SURE = 0.9


class Side(NamedTuple):
    """The quantity at the path `subject` is claimed to be `above` a `value`, or else below it.

    `sureness` is the probability that the claim asks for: 0.5 if it is about a mean or a median.
    """

    subject: str
    above: bool
    value: float
    sureness: float

    @classmethod
    def of(cls, claim: Claim, thresholds: Mapping[str, float | None], level: float) -> "Side | None":
        """None for any other claim. `thresholds` has the value that each `prob_…` name is about."""
        if claim.operator in ("==", "!=") or claim.constant == "null":
            return None
        more = claim.operator.startswith(">")
        subject, _, name = claim.path.rpartition(".")
        if (value := thresholds.get(name)) is not None:
            sureness = claim.threshold if more else 1 - claim.threshold
            return cls(subject, ("above" in name) == more, value, sureness) if sureness >= 0.5 else None
        if subject.endswith(".eti") and name == ("0" if more else "1"):
            return cls(subject.removesuffix(".eti"), more, claim.threshold, (1 + level) / 2)
        return cls(subject, more, claim.threshold, 0.5) if name in ("mean", "median") else None

    def agrees(self, observed: float) -> bool:
        return observed > self.value if self.above else observed < self.value

    def conclusion(self, holds: bool, quantity: str, value: object) -> Text:
        """`quantity` is a noun phrase with no article, and `value` the threshold as it is printed."""
        slots = {"quantity": quantity, "value": value}
        if not holds:
            return Text(
                "It is not shown that the {quantity} is above {value}."
                if self.above
                else "It is not shown that the {quantity} is below {value}.",
                **slots,
            )
        if self.sureness < _SURE:
            return Text(
                "The {quantity} is estimated to be above {value}."
                if self.above
                else "The {quantity} is estimated to be below {value}.",
                **slots,
            )
        return Text(
            "The {quantity} is above {value}." if self.above else "The {quantity} is below {value}.", **slots
        )


def likelier_side(quantity: str, value: object, above: float, below: float) -> Finding:
    """For a threshold about which nothing is claimed, given the probability of each side."""
    return Finding(
        "The chance that the {quantity} is above {value} is {chance:chance}."
        if above >= below
        else "The chance that the {quantity} is below {value} is {chance:chance}.",
        quantity=quantity,
        value=value,
        chance=max(above, below),
    )
