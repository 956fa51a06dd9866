"""The user's nouns, and numbers on the scale of the data."""

import math
from dataclasses import dataclass
from typing import Any

from bayesreport import Claim, Kind, Plural, Text, Value, say
from bayesreport.kit.events import Per
from bayesreport.kit.sides import Side
from bayesreport.kit.wording import Noun, as_typed, percent, quoted
from bayesreport_hierarchical_pooling.maths.likelihoods import Binomial, Poisson
from bayesreport_hierarchical_pooling.study import Study

_GROUP_NOUNS = frozenset(
    [
        "arm",
        "batch",
        "branch",
        "centre",
        "center",
        "class",
        "clinic",
        "country",
        "experiment",
        "farm",
        "hospital",
        "lab",
        "line",
        "lot",
        "machine",
        "plant",
        "region",
        "school",
        "site",
        "store",
        "study",
        "supplier",
        "team",
        "trial",
        "ward",
    ]
)
"""Names of a `by` column that are plainly nouns."""


@dataclass
class Wording:
    study: Study

    def __post_init__(self) -> None:
        keys, given = self.study.keys, self.study.keys.words
        self.is_share, self.is_count = (isinstance(self.study.kind, kind) for kind in (Binomial, Poisson))
        self.kind: Kind = "percent" if self.is_share else "number"
        column = str(getattr(keys.data, "by", "")).casefold()
        usual = column if column in _GROUP_NOUNS else None
        self.group = Noun.of(given.group or usual, Plural("group", "groups", 1))
        if self.is_share:
            self.outcome = Noun.of(given.success, Plural("success", "successes", 1))
            self.unit = Noun.of(given.trial, Plural("trial", "trials", 1))
        else:
            self.outcome = Noun.of(given.event or given.success, Plural("event", "events", 1))
            self.unit = Noun.of(
                given.exposure or given.trial, Plural("unit of exposure", "units of exposure", 1)
            )
        self.rate = (
            say("success rate" if self.is_share else "event rate") if self.study.kind.bend else say("effect")
        )
        if self.study.kind.bend and (given.success or given.event):
            self.rate = say("rate of {noun}", noun=self.outcome.many)
        if given.rate:
            self.rate = given.rate if isinstance(given.rate, str) else given.rate[0]
        self.subjects = {
            "typical": say("typical {rate}", rate=self.rate),
            "average": say("average {rate}", rate=self.rate),
            "new_group": say("{rate} of a new {group}", rate=self.rate, group=self.group.one),
        }
        self.level = percent(keys.level)
        self.per = Per(self.unit, 1)
        if self.is_count:
            overall = (self.study.kind.observed.sum() + 0.5) / self.study.kind.size.sum()
            self.per = Per.suiting(self.unit, keys.test.value if keys.test else overall)

    def with_unit(self, value: object) -> str:
        return self.per.text(value) if self.is_count else str(value)

    def typed(self, value: float) -> str:
        return (
            self.per.typed(value) if self.is_count else percent(value) if self.is_share else as_typed(value)
        )

    def value(self, number: float, summary: dict[str, Any] | None = None) -> Value:
        """With the digits that the summary's interval allows. A rate near its limit keeps more."""
        scale, uncertainty = self.per.scale, None
        if summary:
            room = min(number, 1 - number) if self.is_share else number if self.is_count else math.inf
            uncertainty = scale * min((summary["eti"][1] - summary["eti"][0]) / 4, 3 * room)
        return Value(number * scale, self.kind, uncertainty)

    def estimate(self, summary: dict[str, Any]) -> Value:
        return self.value(summary["median"], summary)

    def interval(self, summary: dict[str, Any]) -> Text:
        low, high = (self.value(end, summary) for end in summary["eti"])
        return Text("{low} to {high}", low=low, high=high)

    def terms(self) -> dict[str, object]:
        test = self.study.keys.test
        threshold = test and self.typed(test.value)
        return {**self.subjects, "rate": self.rate, "groups": self.group.many, "threshold": threshold}

    def side(self, claim: Claim) -> Side | None:
        keys = self.study.keys
        thresholds = dict.fromkeys(("prob_above", "prob_below"), keys.test.value if keys.test else None)
        side = Side.of(claim, thresholds, keys.level)
        return side if side and side.subject != "spread" else None

    def conclusion(self, claim: Claim, holds: bool) -> Text | None:
        if not (side := self.side(claim)):
            return None
        return side.conclusion(holds, self.quantity(side.subject), self.typed(side.value))

    def quantity(self, path: str) -> str:
        """Of `typical`, `average`, `new_group` or `groups.NAME`."""
        name = quoted(path.removeprefix("groups."))
        return self.subjects.get(path) or say("{rate} for {name}", rate=self.rate, name=name)
