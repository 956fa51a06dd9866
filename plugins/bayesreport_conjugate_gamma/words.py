"""What the report calls things, and what page one says."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from bayesreport import (
    Answer,
    Assumption,
    Claim,
    Context,
    Finding,
    Observation,
    Plural,
    Quantity,
    Text,
    Value,
    look_up,
    message,
    say,
)
from bayesreport.kit.events import Per
from bayesreport.kit.sides import Side, likelier_side
from bayesreport.kit.wording import Noun, as_typed, percent, quoted
from bayesreport_conjugate_gamma.study import Arm, Study

QUANTITIES = {
    "posterior.mean": Quantity("estimated {own_rate}", sd="posterior.sd"),
    "posterior.median": Quantity("median estimate of the {own_rate}", sd="posterior.sd"),
    "posterior.sd": Quantity("standard deviation of the {own_rate}"),
    "posterior.eti.0": Quantity("lower limit for the {own_rate}", sd="posterior.sd"),
    "posterior.eti.1": Quantity("upper limit for the {own_rate}", sd="posterior.sd"),
    "test.prob_above": Quantity("chance that the {own_rate} is above {threshold}", "probability"),
    "test.prob_below": Quantity("chance that the {own_rate} is below {threshold}", "probability"),
    "predictive.mean": Quantity("expected number of {events} in {future}"),
    "predictive.eti.0": Quantity("lower limit for the number of {events} in {future}", "count"),
    "predictive.eti.1": Quantity("upper limit for the number of {events} in {future}", "count"),
    "predictive.prob_none": Quantity("chance of no {events} in {future}", "probability"),
    "predictive.prob_at_least": Quantity("chance of at least {at_least} in {future}", "probability"),
    "control.posterior.mean": Quantity("estimated {rate} for {control_name}", sd="control.posterior.sd"),
    "ratio.median": Quantity("estimated {ratio}"),
    "ratio.eti.0": Quantity("lower limit for the {ratio}"),
    "ratio.eti.1": Quantity("upper limit for the {ratio}"),
    "ratio.prob_below_margin": Quantity("chance that the {own_rate} is below {bound}", "probability"),
    "ratio.prob_above_margin": Quantity("chance that the {own_rate} is above {bound}", "probability"),
    "ratio.prob_below_one": Quantity("chance that the {rate} is lower for {name}", "probability"),
    "ratio.prob_above_one": Quantity("chance that the {rate} is higher for {name}", "probability"),
    "efficacy.median": Quantity("estimated efficacy", "percent"),
    "efficacy.eti.0": Quantity("lower limit for the efficacy", "percent"),
    "efficacy.eti.1": Quantity("upper limit for the efficacy", "percent"),
    "groups.*.posterior.mean": Quantity("estimated {rate} for “{0}”", sd="groups.{0}.posterior.sd"),
    "groups.*.posterior.eti.0": Quantity("lower limit for the {rate} for “{0}”"),
    "groups.*.posterior.eti.1": Quantity("upper limit for the {rate} for “{0}”"),
    "groups.*.test.prob_above": Quantity(
        "chance that the {rate} for “{0}” is above {threshold}", "probability"
    ),
    "groups.*.test.prob_below": Quantity(
        "chance that the {rate} for “{0}” is below {threshold}", "probability"
    ),
    "data.events": Quantity("number of {events}", "count"),
    "data.exposure": Quantity("number of {units}"),
    "data.rate": Quantity("observed {own_rate}"),
}
KEY_LABELS = {
    "prior.shape": message("shape of the prior"),
    "prior.rate": message("weight of the prior, in {units}"),
    "prior.mean": message("mean of the prior"),
    "prior.sd": message("standard deviation of the prior"),
    "data.events": message("number of {events}"),
    "data.exposure": message("number of {units}"),
    "test.value": message("threshold"),
}


@dataclass
class Wording:
    study: Study
    context: Context

    def __post_init__(self) -> None:
        keys, given = self.study.keys, self.study.keys.words
        self.event = Noun.of(given.event, Plural("event", "events", 1))
        self.unit = Noun.of(given.exposure, Plural("unit of exposure", "units of exposure", 1))
        usual = say("rate of {noun}", noun=self.event.many) if given.event else say("event rate")
        self.rate = Noun.of(given.rate, Plural("rate", "rates", 1)).one if given.rate else usual
        self.names = [
            keys.name or say("the test arm"),
            (keys.control and keys.control.name) or say("the control"),
        ]
        self.own_rate = self.rate_for(self.names[0]) if keys.name or keys.control else self.rate
        self.ratio = say("ratio of the {rate} to that for {name}", rate=self.own_rate, name=self.names[1])
        self.level = percent(keys.level)
        self.per = Per.suiting(self.unit, keys.test.value if keys.test else self.study.arm.posterior.mean)

    def rate_for(self, name: str) -> str:
        return say("{rate} for {name}", rate=self.rate, name=name)

    def exposure(self, amount: float) -> str:
        return f"{as_typed(float(f'{amount:.10g}'))} {self.unit.form(amount)}"

    def counted(self, events: float, exposure: float) -> str:
        return say(
            "{events} in {exposure}", events=self.event.counted(events), exposure=self.exposure(exposure)
        )

    def terms(self) -> dict[str, object]:
        test, predict = self.study.keys.test, self.study.keys.predict
        return {
            **{"rate": self.rate, "own_rate": self.own_rate, "ratio": self.ratio},
            **{"events": self.event.many, "units": self.unit.many},
            **{"name": self.names[0], "control_name": self.names[1]},
            "threshold": test and self.per.typed(test.value),
            "bound": self._times(self.study.keys.margin or 1),
            "future": predict and self.exposure(predict.exposure),
            "at_least": predict and self.event.counted(predict.at_least or 1),
        }

    def side(self, claim: Claim) -> Side | None:
        keys = self.study.keys
        values = {"": keys.test.value if keys.test else None, "_one": 1.0, "_margin": keys.margin}
        thresholds = {
            f"prob_{way}{end}": value for end, value in values.items() for way in ("above", "below")
        }
        side = Side.of(claim, thresholds, keys.level)
        return None if not side or side.subject.startswith(("predictive", "prior", "control")) else side

    def _times(self, ratio: float) -> str:
        slots = {"times": as_typed(ratio), "name": self.names[1]}
        return say("that for {name}" if ratio == 1 else "{times} times that for {name}", **slots)

    def conclusion(self, claim: Claim, holds: bool) -> Text | None:
        if not (side := self.side(claim)):
            return None
        if side.subject == "efficacy":
            return side.conclusion(holds, say("efficacy"), percent(side.value))
        if side.subject == "ratio":
            return side.conclusion(holds, self.own_rate, self._times(side.value))
        rate = self.rate_for(quoted(group)) if (group := _group(side.subject)) else self.own_rate
        return side.conclusion(holds, rate, self.per.typed(side.value))

    def observations(self) -> Iterator[Finding]:
        arms, control = self.study.arms, self.study.control
        for arm, name, key in zip(arms, self.names, ("prior", "control.prior"), strict=False):
            slots = {"counted": self.counted(*arm.totals), "name": name}
            if arm.totals[1]:
                yield Observation(
                    "Counted for {name}: {counted}." if control else "Counted: {counted}.", **slots
                )
            else:
                yield Observation(
                    "There are no data for {name}." if control else "There are no data.", **slots
                )
            if arm.prior.rate > arm.totals[1] / 10 or key in self.context.looked_up:
                worth = self.counted(*(float(f"{each:.3g}") for each in arm.prior))
                yield Observation("The prior belief counts as {worth}.", worth=worth)

    def findings(self, study: Study) -> Iterator[Finding]:
        """Of the stated study, or of a repair."""
        claimed = {claim.path for claim in self.context.claims}
        keys, values = study.keys, study.values
        yield from self._comparison(study) if study.control else self._rate(study)
        if keys.test and claimed.isdisjoint(("test.prob_above", "test.prob_below")):
            below, above = values["test"].values()
            yield likelier_side(self.own_rate, self.terms()["threshold"], above, below)
        if keys.margin and not any(path.endswith("_margin") for path in claimed):
            above, below = (values["ratio"][f"prob_{way}_margin"] for way in ("above", "below"))
            yield likelier_side(self.own_rate, self._times(keys.margin), above, below)
        if keys.predict:
            yield from self._prediction(study, claimed)
        if np.count_nonzero(study.arm.groups[1]) > 1 and (not claimed or study is not self.study):
            yield self._range(study.arm)
        yield Assumption(
            "This assumes that {events} occur independently, at a steady rate.", events=self.event.many
        )

    def _rate(self, study: Study) -> Iterator[Finding]:
        belief, rate = study.values["posterior"], self.own_rate
        sides = [side.subject for claim in self.context.claims if (side := self.side(claim))]
        if sides and (group := _group(sides[0])):
            belief, rate = (
                look_up(study.values, "groups")[group]["posterior"] or belief,
                self.rate_for(quoted(group)),
            )
        elif study is self.study:
            mean = self.per.text(self.per.value(belief["mean"], belief["sd"]))
            yield Answer("The {rate} is about {mean}.", rate=rate, mean=mean)
        ends = self.per.text(self.per.value(belief["eti"]))
        yield Finding(
            "With {level} probability, the {rate} is {range}.", level=self.level, rate=rate, range=ends
        )

    def _comparison(self, study: Study) -> Iterator[Finding]:
        ratio = study.values["ratio"]
        slots = {"rate": self.own_rate, "name": self.names[1], "level": self.level}
        if ratio["eti"][0] < 1 < ratio["eti"][1]:
            yield Answer("The {rate} is not clearly different from that for {name}.", **slots)
        elif ratio["median"] < 1:
            lower = Value(1 - ratio["median"], "percent", (ratio["eti"][1] - ratio["eti"][0]) / 4)
            yield Answer("The {rate} is about {lower} lower than that for {name}.", lower=lower, **slots)
        else:
            yield Answer("The {rate} is about {times} times that for {name}.", times=ratio["median"], **slots)
        if ratio["eti"][1] < 1:
            lower = Value(study.values["efficacy"]["eti"], "percent")
            yield Finding("With {level} probability, the {rate} is {lower} lower.", lower=lower, **slots)
        else:
            times = {"low": Value(ratio["eti"][0], digits=3), "high": Value(ratio["eti"][1], digits=3)}
            yield Finding(
                "With {level} probability, the {rate} is {low} to {high} times as high.", **times, **slots
            )

    def _prediction(self, study: Study, claimed: set[str]) -> Iterator[Finding]:
        predictive, terms = look_up(study.values, "predictive"), self.terms()
        low, high = look_up(predictive, "eti")
        if high:
            yield Finding(
                "In a further {future}, expect {low:count} to {high}.",
                low=low,
                high=self.event.counted(high),
                **terms,
            )
        if "prob_at_least" in predictive and "predictive.prob_at_least" not in claimed:
            yield Finding(
                "The chance of at least {at_least} in {future} is {p:chance}.",
                p=predictive["prob_at_least"],
                **terms,
            )
        elif not low and "predictive.prob_none" not in claimed:
            yield Finding(
                "The chance of no {events} in {future} is {p:chance}.", p=predictive["prob_none"], **terms
            )

    def _range(self, arm: Arm) -> Finding:
        rates = [
            (events / size, name) for events, size, name in zip(*arm.groups, arm.names, strict=True) if size
        ]
        (low, lowest), (high, highest) = min(rates), max(rates)
        if low == high:
            return Finding("The observed rate is the same in every group.")
        slots = {
            "low": self.per.value(low),
            "high": self.per.text(self.per.value(high)),
            "lowest": quoted(lowest),
            "highest": quoted(highest),
        }
        return Finding("The observed rates run from {low} for {lowest} to {high} for {highest}.", **slots)


def _group(subject: str) -> str:
    """The name in `groups.NAME.test` or `groups.NAME.posterior`, or nothing."""
    return subject.removeprefix("groups.").rpartition(".")[0]
