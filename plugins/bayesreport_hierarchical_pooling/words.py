"""The user's nouns, and numbers on the scale of the data."""

from dataclasses import dataclass

from bayesreport import Claim, Kind, Per, Plural, Text, say
from bayesreport.kit.estimates import Scale
from bayesreport.kit.sides import Side
from bayesreport.kit.wording import Noun, percent, quoted
from bayesreport_hierarchical_pooling.labels import SUBJECTS
from bayesreport_hierarchical_pooling.maths.likelihoods import Binomial, Poisson
from bayesreport_hierarchical_pooling.study import Study

_GROUP_NOUNS = (
    "arm batch branch centre center class clinic country experiment farm hospital lab line lot machine "
    "plant region school site store study supplier team trial ward"
)
"""Names of a `by` column that are plainly nouns."""


@dataclass
class Wording:
    study: Study

    def __post_init__(self) -> None:
        keys, given = self.study.keys, self.study.keys.words
        self.is_share, self.is_count = (isinstance(self.study.kind, kind) for kind in (Binomial, Poisson))
        column = str(getattr(keys.data, "by", "")).casefold()
        usual = column if column in _GROUP_NOUNS.split() else None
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
        self.threshold = keys.test.value if keys.test else None
        self.scale = Scale("percent" if self.is_share else "number")
        if self.is_count:
            overall = (self.study.kind.observed.sum() + 0.5) / self.study.kind.size.sum()
            self.scale = Scale.of_events(self.unit, self.threshold or overall)

    def terms(self) -> dict[str, object]:
        threshold = None if self.threshold is None else self.scale.typed(self.threshold)
        return {**self.subjects, "rate": self.rate, "groups": self.group.many, "threshold": threshold}

    def units(self) -> dict[str, Kind | Per]:
        paths = [f"{start}.{name}" for start in SUBJECTS for name in ("mean", "sd", "median", "eti")]
        return dict.fromkeys(paths, self.scale.per or self.scale.kind)

    def side(self, claim: Claim) -> Side | None:
        thresholds = dict.fromkeys(("prob_above", "prob_below"), self.threshold)
        side = Side.of(claim, thresholds, self.study.keys.level)
        return side if side and side.subject != "spread" else None

    def conclusion(self, claim: Claim, holds: bool) -> Text | None:
        if not (side := self.side(claim)):
            return None
        return side.conclusion(holds, self.quantity(side.subject), self.scale.typed(side.value))

    def quantity(self, path: str) -> str:
        """Of `typical`, `average`, `new_group` or `groups.NAME`."""
        name = quoted(path.removeprefix("groups."))
        return self.subjects.get(path) or say("{rate} for {name}", rate=self.rate, name=name)
