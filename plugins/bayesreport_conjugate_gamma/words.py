"""The user's nouns, and claims in words."""

from dataclasses import dataclass

from bayesreport import Claim, Context, Per, Plural, Text, say
from bayesreport.kit.estimates import Scale
from bayesreport.kit.sides import Side
from bayesreport.kit.wording import Noun, as_typed, capitalised, percent, quoted
from bayesreport_conjugate_gamma.study import Study


@dataclass
class Wording:
    study: Study
    context: Context

    def __post_init__(self) -> None:
        keys, given = self.study.keys, self.study.keys.words
        self.event = Noun.of(given.event, Plural("event", "events", 1))
        self.unit = Noun.of(given.exposure, Plural("unit of exposure", "units of exposure", 1))
        usual = say("rate of {noun}", noun=self.event.many) if given.event else say("event rate")
        self.rate = given.rate[0] if isinstance(given.rate, tuple | list) else given.rate or usual
        self.names = [
            keys.name or say("the test arm"),
            (keys.control and keys.control.name) or say("the control"),
        ]
        self.own_rate = self.rate_for(self.names[0]) if keys.name or keys.control else self.rate
        self.threshold = keys.test.value if keys.test else None
        self.scale = Scale.of_events(self.unit, self.threshold or self.study.arm.posterior.mean)

    @property
    def axis(self) -> str:
        return capitalised(self.scale.with_unit(self.event.many))

    def rate_for(self, name: str) -> str:
        return say("{rate} for {name}", rate=self.rate, name=name)

    def exposure(self, amount: float) -> str:
        return f"{as_typed(float(f'{amount:.10g}'))} {self.unit.form(amount)}"

    def counted(self, events: float, exposure: float) -> str:
        return say(
            "{events} in {exposure}", events=self.event.counted(events), exposure=self.exposure(exposure)
        )

    def terms(self) -> dict[str, object]:
        predict = self.study.keys.predict
        return {
            **{"rate": self.rate, "own_rate": self.own_rate, "control_rate": self.rate_for(self.names[1])},
            **{"events": self.event.many, "units": self.unit.many},
            **{"name": self.names[0], "control_name": self.names[1]},
            "threshold": self.threshold and self.scale.typed(self.threshold),
            "bound": self.times(self.study.keys.margin or 1),
            "future": predict and self.exposure(predict.exposure),
            "at_least": predict and self.event.counted(predict.at_least or 1),
        }

    def units(self) -> dict[str, Per]:
        paths = [
            f"{part}.{name}" for part in ("prior", "posterior") for name in ("mean", "sd", "median", "eti")
        ]
        assert self.scale.per
        return {start + path: self.scale.per for start in ("", "*.") for path in [*paths, "data.rate"]}

    def side(self, claim: Claim) -> Side | None:
        keys = self.study.keys
        values = {"": self.threshold, "_one": 1.0, "_margin": keys.margin}
        thresholds = {
            f"prob_{way}{end}": value for end, value in values.items() for way in ("above", "below")
        }
        side = Side.of(claim, thresholds, keys.level)
        return None if not side or side.subject.startswith(("predictive", "prior", "control")) else side

    def times(self, ratio: float) -> str:
        slots = {"times": as_typed(ratio), "name": self.names[1]}
        return say("that for {name}" if ratio == 1 else "{times} times that for {name}", **slots)

    def conclusion(self, claim: Claim, holds: bool) -> Text | None:
        if not (side := self.side(claim)):
            return None
        if side.subject == "efficacy":
            return side.conclusion(holds, say("efficacy"), percent(side.value))
        if side.subject == "ratio":
            return side.conclusion(holds, self.own_rate, self.times(side.value))
        rate = self.rate_for(quoted(group)) if (group := group_of(side)) else self.own_rate
        return side.conclusion(holds, rate, self.scale.typed(side.value))


def group_of(side: Side) -> str:
    """The name in `groups.NAME.test` or `groups.NAME.posterior`, or nothing."""
    return side.subject.removeprefix("groups.").rpartition(".")[0]
