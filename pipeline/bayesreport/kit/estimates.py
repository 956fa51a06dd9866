"""An estimate with its interval: what its values are called, and how it prints on the scale of the data."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bayesreport.contract.blocks import Column, Finding
from bayesreport.contract.result import Quantity
from bayesreport.kit.plots import Mark
from bayesreport.kit.wording import Noun, as_typed, percent
from bayesreport.text.messages import message, say
from bayesreport.text.numbers import Kind, Per, Value

_BESIDE_THE_ESTIMATE = {
    "mean": message("mean estimate of the {quantity}"),
    "median": message("median estimate of the {quantity}"),
    "sd": message("standard deviation of the {quantity}"),
}


def estimate_labels(
    path: str, of: str, main: str, *others: str, kind: Kind = "number"
) -> dict[str, Quantity]:
    """For the `main` estimate under `path`, any `others` of mean, median and sd, and the ends of `eti`."""
    sd = f"{path.replace('*', '{0}')}.sd" if "sd" in others else None
    labels = {
        main: message("estimated {quantity}"),
        **{name: _BESIDE_THE_ESTIMATE[name] for name in others},
        "eti.0": message("lower limit for the {quantity}"),
        "eti.1": message("upper limit for the {quantity}"),
    }
    return {
        f"{path}.{name}": Quantity(label, kind, sd if name != "sd" else None, of)
        for name, label in labels.items()
    }


def chance_labels(path: str, of: str) -> dict[str, Quantity]:
    """For `prob_above` and `prob_below` under `path`. The result's terms must give the `threshold`."""
    labels = {
        "above": message("chance that the {quantity} is above {threshold}"),
        "below": message("chance that the {quantity} is below {threshold}"),
    }
    return {f"{path}.prob_{way}": Quantity(label, "probability", of=of) for way, label in labels.items()}


def probably(quantity: str, level: float, low: object, high: object) -> Iterator[Finding]:
    yield Finding("The {rate} is probably between {low} and {high}.", rate=quantity, low=low, high=high)
    yield from at_level(level)


def at_level(level: float) -> Iterator[Finding]:
    """The word “probably” stands for the usual level alone."""
    if level != 0.95:
        yield Finding("That range has a chance of {level}.", level=percent(level))


def interval_name(level: float) -> str:
    return say("{level} interval", level=percent(level))


class Scale(NamedTuple):
    """Of a share, whose `kind` is percent; of a rate `per` some exposure; or of any other number."""

    kind: Kind = "number"
    per: Per | None = None

    @classmethod
    def of_events(cls, unit: Noun, usual: float) -> "Scale":
        """Rates near the `usual` one as a reader would say them: 2.5 per 10,000 hours, not 0.00025."""
        factor = 10.0 ** min(math.ceil(-math.log10(usual)), 12) if 0 < usual < 0.01 else 1
        return cls(per=Per(factor, unit.one if factor == 1 else str(unit.counted(factor))))

    @property
    def factor(self) -> float:
        return self.per.factor if self.per else 1

    @property
    def amount(self) -> str:
        """Such as "10,000 hours"."""
        return self.per.amount if self.per else ""

    def with_unit(self, scaled: object) -> str:
        return self.per.after(scaled) if self.per else str(scaled)

    def typed(self, number: float) -> str:
        if self.kind == "percent":
            return percent(number)
        return self.with_unit(as_typed(self.per.times(number) if self.per else number))

    def bare(self, number: float, ends: Sequence[float] = ()) -> Value:
        """With no unit, and the digits that an interval allows. A number near its limit keeps more."""
        room = min(number, 1 - number) if self.kind == "percent" else number if self.per else math.inf
        uncertainty = min((ends[1] - ends[0]) / 4, 3 * room) if ends else None
        return Value(number, self.kind, uncertainty, per=self.per).bare

    def shown(self, number: float, ends: Sequence[float] = ()) -> str:
        return self.with_unit(self.bare(number, ends))

    def between(self, ends: Sequence[float]) -> tuple[Value, str]:
        """The ends for a sentence. A lower one that is as nothing beside the upper is given as 0."""
        low, high = ends
        least = 1e-5 if self.kind == "percent" else 0.01 / self.factor
        is_nothing = self != Scale() and low < min(least, high / 1000)
        return self.bare(0 if is_nothing else low, ends), self.shown(high, ends)

    def interval(self, ends: Sequence[float]) -> Value:
        """For a table: both ends to the same place."""
        low, high = (self.bare(end, ends) for end in ends)
        least = (high.raw - low.raw) / (400 if self.kind == "percent" else 20)
        finest = max(min(low.uncertainty or 0, high.uncertainty or 0), least)
        return Value([low.raw, high.raw], self.kind, finest)

    def marks(self, threshold: float | None) -> list[Mark]:
        if threshold is None:
            return []
        return [Mark(threshold * self.factor, say("Threshold, {value}", value=self.typed(threshold)))]

    def columns(self, estimate: str, level: float, threshold: float | None) -> list[Column]:
        """An estimate under this heading, its interval, and the chance above any threshold."""
        columns = [Column(estimate), Column(interval_name(level))]
        if threshold is not None:
            columns.append(Column(say("Chance above {value}", value=self.typed(threshold)), "chance"))
        return columns
