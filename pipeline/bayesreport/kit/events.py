"""Events over an exposure, as a spec types them or a table holds them."""

import math
from typing import ClassVar, NamedTuple, Self

import numpy as np
from pydantic import Field, model_validator

from bayesreport.base.errors import InputError
from bayesreport.contract.params import Count, Name, NonNegative, Params
from bayesreport.contract.rows import Rows
from bayesreport.contract.table_keys import TableSource
from bayesreport.kit.numerics import Array, Real
from bayesreport.kit.wording import Noun
from bayesreport.text.messages import say
from bayesreport.text.numbers import Value, exact

_EXPOSURES = 1e-15, 1e18
_NO_EXPOSURE = "the exposure must be above 0 where there are events"
_RANGE = "the exposure is past the limit of 1e-15 to 1e18"


class Events(Params):
    events: Count = Field(le=10**12, description="The number of events.")
    exposure: NonNegative = Field(description="The time, distance or amount over which they were counted.")

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.events and not self.exposure:
            raise InputError(f"{_NO_EXPOSURE}; got 0", ("exposure",))
        if self.exposure and not _EXPOSURES[0] <= self.exposure <= _EXPOSURES[1]:
            raise InputError(f"{_RANGE}; got {self.exposure:g}", ("exposure",))
        return self


class EventRows(NamedTuple):
    """An entry for each row. A blank count is NaN, and a blank exposure beside no events is 0."""

    events: Array
    exposure: Array


class EventTable(TableSource):
    column_keys: ClassVar[tuple[str, ...]] = ("events", "exposure", "by")

    events: Name = Field(description="The column of event counts.")
    exposure: Name = Field(description="The column of exposures, such as hours or person-years.")

    def read(self, rows: Rows, at: tuple[str, ...] = ("data",)) -> EventRows:
        events = rows.counts(self.events, (*at, "events"))
        exposure = np.nan_to_num(rows.numbers([self.exposure], (*at, "exposure"))[:, 0])
        for wrong, message in (
            (exposure < 0, "the exposure must not be negative"),
            ((events > 0) & (exposure == 0), _NO_EXPOSURE),
            ((exposure > 0) & ((exposure < _EXPOSURES[0]) | (exposure > _EXPOSURES[1])), _RANGE),
        ):
            if wrong.any():
                raise rows.refusal(int(wrong.argmax()), self.exposure, message)
        return EventRows(events, exposure)


class Per(NamedTuple):
    """Rates as a reader would say them: 2.5 per 10,000 hours, not 0.00025 per hour."""

    unit: Noun
    scale: float

    @classmethod
    def suiting(cls, unit: Noun, rate: float) -> "Per":
        return cls(unit, 10.0 ** min(math.ceil(-math.log10(rate)), 12) if 0 < rate < 0.01 else 1)

    @property
    def amount(self) -> str:
        """Such as "hour" or "10,000 hours"."""
        return self.unit.one if self.scale == 1 else str(self.unit.counted(self.scale))

    def value(self, rate: Real, uncertainty: float | None = None) -> Value:
        """A rate, or an interval, without its unit."""
        return Value(
            np.multiply(rate, self.scale).tolist(), "number", uncertainty and uncertainty * self.scale
        )

    def text(self, scaled: object) -> str:
        """What is already on this scale, with the unit."""
        return say("{rate} per {unit}", rate=scaled, unit=self.amount)

    def typed(self, rate: float) -> str:
        return self.text(exact(float(f"{rate * self.scale:.15g}")))
