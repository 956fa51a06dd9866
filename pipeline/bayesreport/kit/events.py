"""Successes in trials, and events over an exposure, as a spec types them or a table holds them."""

from typing import ClassVar, Self

import numpy as np
from pydantic import Field, model_validator

from bayesreport.base.errors import InputError
from bayesreport.contract.params import Count, Name, NonNegative, Params
from bayesreport.contract.rows import Rows
from bayesreport.contract.table_keys import TableSource
from bayesreport.kit.numerics import Array

_EXPOSURES = 1e-15, 1e18
_NO_EXPOSURE = "the exposure must be above 0 where there are events"
_RANGE = "the exposure is past the limit of 1e-15 to 1e18"


def refuse_rows(rows: Rows, wrong: Array, column: str, message: str) -> None:
    """Refuse the first row that is `wrong`, if any is."""
    if wrong.any():
        raise rows.refusal(int(wrong.argmax()), column, message)


class Trials(Params):
    successes: Count = Field(description="The number of successes.")
    trials: Count = Field(description="The number of trials.")

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.successes > self.trials:
            raise InputError(
                f"must not exceed the {self.trials} trials; got {self.successes}", ("successes",)
            )
        return self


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


class EventTable(TableSource):
    column_keys: ClassVar[tuple[str, ...]] = ("events", "exposure", "by")

    events: Name = Field(description="The column of event counts.")
    exposure: Name = Field(description="The column of exposures, such as hours or person-years.")

    def read(self, rows: Rows, at: tuple[str, ...] = ("data",)) -> tuple[Array, Array]:
        """Each row's events, NaN if blank, and its exposure, 0 if blank beside no events."""
        events = rows.counts(self.events, (*at, "events"))
        exposure = np.nan_to_num(rows.numbers([self.exposure], (*at, "exposure"))[:, 0])
        for wrong, message in (
            (exposure < 0, "the exposure must not be negative"),
            ((events > 0) & (exposure == 0), _NO_EXPOSURE),
            ((exposure > 0) & ((exposure < _EXPOSURES[0]) | (exposure > _EXPOSURES[1])), _RANGE),
        ):
            refuse_rows(rows, wrong, self.exposure, message)
        return events, exposure
