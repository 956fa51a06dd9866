"""What a claim says about the world: that a rate, or a difference, lies in a range."""

import math
import re
from dataclasses import dataclass
from typing import Literal

from bayesreport import Claim
from bayesreport_conjugate_beta.keys import BetaKeys

Subject = Literal["rate", "control", "difference", "ratio", "odds_ratio", "future", "best", "loss"]
"""`future` is the share of successes in the predicted trials, and `loss` a group's distance from the best."""

_GROUP = re.compile(r"groups\.(.+)\.((?:test|posterior|difference|data)\..+|prob_best|expected_loss|mle)")
_SUMMARY = re.compile(r"(.+?)\.(?:mean|median|mode|(?:eti|hdi\.0)\.([01]))")
_SUBJECTS: dict[str, Subject] = {
    "posterior": "rate",
    "control.posterior": "control",
    "difference": "difference",
    "ratio": "ratio",
    "odds_ratio": "odds_ratio",
    "predictive": "future",
}


@dataclass(frozen=True)
class Assertion:
    """The subject, of a `group` or of all the data, is between `low` and `high`, or only its estimate is."""

    subject: Subject
    group: str | None
    low: float = -math.inf
    high: float = math.inf
    of_estimate: bool = False
    is_denied: bool = False
    """The claim is that the subject is not in that range."""

    @property
    def upper(self) -> bool:
        return self.high == math.inf

    @property
    def is_of_league(self) -> bool:
        return self.subject in ("best", "loss")

    @property
    def is_of_contrast(self) -> bool:
        return self.subject in ("difference", "ratio", "odds_ratio")

    @property
    def threshold(self) -> float:
        return self.low if self.upper else self.high


def split_group(path: str) -> tuple[str | None, str]:
    """The group that a path is about, if any, and the rest of it."""
    found = _GROUP.fullmatch(path)
    return (found[1], found[2]) if found else (None, path)


def assertion(claim: Claim, keys: BetaKeys) -> Assertion | None:
    """None for a claim that takes no side, such as one that a chance is above 20%."""
    if claim.path == "best" and claim.operator == "==" and claim.constant != "null":
        return Assertion("best", claim.constant)
    if claim.operator in ("==", "!=") or claim.constant == "null":
        return None
    group, path = split_group(claim.path)
    more = claim.operator.startswith(">")

    def sided(subject: Subject, value: float, upper: bool, of_estimate: bool = False) -> Assertion:
        return Assertion(
            subject, group, value if upper else -math.inf, math.inf if upper else value, of_estimate
        )

    found = _SUMMARY.fullmatch("posterior.mean" if path == "estimate" else path)
    if found and (subject := _SUBJECTS.get(found[1])):
        if found[2] == ("1" if more else "0"):
            return None
        scale = keys.predict.trials if keys.predict and subject == "future" else 1
        return sided(subject, claim.threshold / scale, more, found[2] is None)
    if path == "expected_loss":
        return None if more else sided("loss", claim.threshold, False)
    is_sure = claim.threshold >= 0.5 if more else claim.threshold <= 0.5
    if not is_sure:
        return None
    if keys.test and path in ("test.prob_above", "test.prob_below"):
        return sided("rate", keys.test.value, more == path.endswith("above"))
    if keys.predict and keys.predict.at_least and path == "predictive.prob_at_least":
        return sided("future", (keys.predict.at_least - (not more)) / keys.predict.trials, more)
    if path.startswith("difference.prob_"):
        margin = keys.margin or 0.0 if path.endswith("margin") else 0.0
        return sided("difference", margin, more == path.endswith(("positive", "above_margin")))
    if keys.rope and path == "rope.probability":
        return Assertion("rate", None, keys.rope[0], keys.rope[1], is_denied=not more)
    return Assertion("best", group) if path == "prob_best" and more else None
