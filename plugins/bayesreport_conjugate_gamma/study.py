"""The arms of an analysis, and the values that follow from them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from bayesreport import Context, InputError, Plural, Text
from bayesreport.kit.events import Events, refuse_rows
from bayesreport.kit.gamma import Gamma
from bayesreport.kit.numerics import Array
from bayesreport_conjugate_gamma.keys import (
    GROUP_LIMIT,
    PREDICTED_LIMIT,
    ArmKeys,
    GammaKeys,
    GroupedTable,
    Groups,
)

JEFFREYS = Gamma(0.5, 0.0)
Values = dict[str, Any]


@dataclass(frozen=True)
class Arm:
    """A prior and rows of data. `codes` gives each row's position in `names`, if there are groups."""

    prior: Gamma
    events: Array
    exposure: Array
    names: Sequence[str] = ()
    codes: Array | None = None
    account: Callable[[], Text] | None = None
    blank: "Arm | None" = None
    """The rows that have an exposure and no count."""

    @classmethod
    def of(cls, keys: ArmKeys, context: Context, *under: str) -> "Arm":
        prior = JEFFREYS if isinstance(keys.prior, str) else Gamma(keys.prior.shape, keys.prior.rate)
        data, at = keys.data or Events(events=0, exposure=0), (*under, "data")
        if isinstance(data, GroupedTable):
            arm = _read(prior, data, context, at)
        else:
            typed = data.groups if isinstance(data, Groups) else {}
            given = [data] if isinstance(data, Events) else typed.values()
            rows = np.array([(row.events, row.exposure) for row in given], np.float64)
            arm = cls(prior, rows[:, 0], rows[:, 1], list(typed), np.arange(len(typed)) if typed else None)
        if not arm.posterior.rate:
            raise InputError("needs an exposure above 0, since the prior's rate is 0", at)
        return arm

    @cached_property
    def totals(self) -> tuple[float, float]:
        return float(self.events.sum()), float(self.exposure.sum())

    @cached_property
    def groups(self) -> tuple[Array, Array]:
        """The events and the exposure of each group."""
        codes = np.zeros(len(self.events), int) if self.codes is None else self.codes
        return np.bincount(codes, self.events, len(self.names)), np.bincount(
            codes, self.exposure, len(self.names)
        )

    @property
    def posterior(self) -> Gamma:
        return self.prior.updated(*self.totals)

    def scaled(self, factor: float) -> "Arm":
        return replace(self, events=self.events * factor, exposure=self.exposure * factor)

    def conflict_p(self) -> float | None:
        """Twice the prior probability of a count at least as far out on its side."""
        events, exposure = self.totals
        if not (self.prior.rate and exposure):
            return None
        fewer, at_least = self.prior.count_tails(exposure, np.array([events + 1, events]))
        return min(1.0, 2 * float(min(fewer[0], at_least[1])))


def _read(prior: Gamma, data: GroupedTable, context: Context, at: tuple[str, ...]) -> Arm:
    rows = context.table(data, at)
    events, exposure = data.read(rows, at)
    labels = rows.labels(data.by, (*at, "by")) if data.by else None
    if labels and data.by:
        refuse_rows(
            rows, (labels.codes < 0) & (exposure > 0), data.by, "this row has no group; name it, or use where"
        )
    if labels and len(labels.names) > GROUP_LIMIT:
        raise InputError(f"has {len(labels.names):,} groups; the limit is {GROUP_LIMIT:,}", (*at, "by"))

    def part(chosen: Array) -> Arm:
        grouping = (labels.names, labels.codes[chosen]) if labels else ((), None)
        return Arm(prior, events[chosen], exposure[chosen], *grouping)

    blank = np.isnan(events) & (exposure > 0)
    account = partial(
        rows.account,
        Plural("{count} row has no outcome.", "{count} rows have no outcome.", int(blank.sum())),
        Plural("{count} row has no exposure.", "{count} rows have no exposure.", int((exposure == 0).sum())),
    )
    return replace(part(~blank & (exposure > 0)), account=account, blank=part(blank) if blank.any() else None)


@dataclass(frozen=True)
class Study:
    keys: GammaKeys
    arm: Arm
    control: Arm | None

    @classmethod
    def of(cls, keys: GammaKeys, context: Context) -> "Study":
        study = cls(
            keys, Arm.of(keys, context), Arm.of(keys.control, context, "control") if keys.control else None
        )
        if keys.predict and study.arm.posterior.mean * keys.predict.exposure > PREDICTED_LIMIT:
            raise InputError("would bring more than the limit of 1e12 events", ("predict", "exposure"))
        return study

    @property
    def arms(self) -> list[Arm]:
        return [self.arm, self.control] if self.control else [self.arm]

    def changed(self, change: Callable[[Arm], Arm]) -> "Study":
        return Study(self.keys, change(self.arm), self.control and change(self.control))

    @property
    def _points(self) -> Array:
        return np.array([0.5, (1 - self.keys.level) / 2, (1 + self.keys.level) / 2])

    @cached_property
    def values(self) -> Values:
        keys, values = self.keys, self._arm(self.arm)
        if keys.test:
            values["test"] = _tails(self.arm.posterior.tails(keys.test.value))
        if keys.predict:
            values["predictive"] = partial(self._predictive, keys.predict.exposure, keys.predict.at_least)
        if self.arm.names:
            values["groups"] = self._groups
        if self.control:
            values |= {"control": self._arm(self.control), **self._comparison(self.control.posterior)}
        return values

    def _belief(self, belief: Gamma) -> Values:
        median, *eti = (belief.quantile(point) for point in self._points)
        return {**belief._asdict(), "mean": belief.mean, "sd": belief.sd, "median": median, "eti": eti}

    def _arm(self, arm: Arm) -> Values:
        return {
            "data": _observed(*arm.totals),
            "prior": partial(self._belief, arm.prior) if arm.prior.rate else arm.prior._asdict(),
            "posterior": self._belief(arm.posterior),
            "conflict_p": arm.conflict_p,
            "as_prior": arm.posterior._asdict(),
        }

    def _predictive(self, exposure: float, at_least: int | None) -> Values:
        belief = self.arm.posterior
        return {
            "mean": exposure * belief.mean,
            "sd": (exposure * belief.mean * (1 + exposure / belief.rate)) ** 0.5,
            "eti": partial(belief.count_quantiles, exposure, self._points[1:]),
            "prob_none": np.exp(-belief.shape * np.log1p(exposure / belief.rate)),
            **({"prob_at_least": belief.count_tails(exposure, at_least)[1]} if at_least else {}),
        }

    def _groups(self) -> Values:
        events, exposure = self.arm.groups
        beliefs = self.arm.prior.updated(events, exposure)
        proper = beliefs.rate > 0
        beliefs = Gamma(beliefs.shape, np.where(proper, beliefs.rate, 1))
        columns = {"posterior": self._belief(beliefs)}
        if self.keys.test:
            columns["test"] = _tails(beliefs.tails(self.keys.test.value))
        rows = {
            part: [dict(zip(own, row, strict=True)) for row in zip(*map(_listed, own.values()), strict=True)]
            for part, own in columns.items()
        }
        return {
            name: {"data": _observed(events[at], exposure[at])}
            | {part: rows[part][at] if proper[at] else None for part in rows}
            for at, name in enumerate(self.arm.names)
        }

    def _comparison(self, control: Gamma) -> Values:
        belief = self.arm.posterior
        median, low, high = belief.ratio_quantiles(control, self._points)
        ratio = {"median": median, "eti": [low, high], **_tails(belief.ratio_tails(control, 1.0), "_one")}
        if self.keys.margin:
            ratio |= _tails(belief.ratio_tails(control, self.keys.margin), "_margin")
        return {"ratio": ratio, "efficacy": {"median": 1 - median, "eti": [1 - high, 1 - low]}}


def _listed(column: Any) -> Any:
    return np.transpose(column).tolist()


def _observed(events: float, exposure: float) -> Values:
    return {"events": round(events), "exposure": exposure, "rate": events / exposure if exposure else None}


def _tails(tails: tuple[Any, Any], ending: str = "") -> Values:
    return {f"prob_below{ending}": tails[0], f"prob_above{ending}": tails[1]}
