"""The recovery and allocation plans of a study, with their uncertainty where the covariance is unknown."""

import math
from collections.abc import Callable, Hashable, Iterator
from functools import cached_property
from typing import TypeVar

import numpy as np

from bayesreport import InputError
from bayesreport_normal_missing_data import limits
from bayesreport_normal_missing_data.key_parts import AllocationKeys, Held, RecoveryKeys, Targeted
from bayesreport_normal_missing_data.maths import allocation
from bayesreport_normal_missing_data.maths.convergence import standard_error
from bayesreport_normal_missing_data.maths.design import Design
from bayesreport_normal_missing_data.maths.linear import Floats
from bayesreport_normal_missing_data.maths.recovery import Recovery
from bayesreport_normal_missing_data.study import Study

T = TypeVar("T")


def whole(rows: float | Floats) -> int | None:
    return int(rows) if math.isfinite(rows) else None


class Scatter:
    """A number under each draw of the covariance. It may be infinite."""

    def __init__(self, values: Floats, chains: int) -> None:
        self.values, self._chains, self._sorted = values, chains, np.sort(values)

    def quantile(self, probability: float) -> float:
        return float(
            self._sorted[min(max(math.ceil(probability * len(self._sorted)), 1), len(self._sorted)) - 1]
        )

    def interval(self, level: float) -> tuple[float, float]:
        return self.quantile((1 - level) / 2), self.quantile((1 + level) / 2)

    def share_below(self, bound: float) -> float:
        return int(self._sorted.searchsorted(bound)) / len(self._sorted)

    def share_error(self, bound: float) -> float:
        """Never less than one draw's worth, since no draw beyond the bound does not mean no chance."""
        return max(standard_error((self.values < bound).astype(float), self._chains), 1 / len(self.values))

    def quantile_error(self, probability: float) -> float:
        point = self.quantile(probability)
        error = self.share_error(point)
        ends = [self.quantile(probability + side * error) for side in (-1, 1)]
        return max((abs(end - point) for end in ends if math.isfinite(end - point)), default=0.0)


class _Planning:
    def __init__(self, study: Study, keys: Targeted) -> None:
        self.study, self._keys, self.held = study, keys, (0, 0)
        self.drawn: Floats | None = None
        self.targets = [study.names.index(name) for name in keys.targets]

    @property
    def auxiliaries(self) -> list[str]:
        return [name for name in self.study.names if name not in self._keys.targets]

    def _shared(self, what: Hashable, compute: Callable[[], T], numbers: int) -> T:
        if self.drawn is not None:
            return compute()
        study, keys = self.study, self.study.keys
        basis = study.names, study.model, keys.covariance, keys.covariance_prior, keys.prior
        return study.context.once(
            (what, self._keys, self.held, *basis, keys.draws, keys.seed), compute, numbers
        )

    @cached_property
    def design(self) -> Design:
        study = self.study
        covariance, numbers = (
            study.covariance if self.drawn is None else self.drawn,
            8 * len(study.names) ** 2,
        )
        return self._shared(
            "design", lambda: Design(covariance, study.prior, self.targets, self.held), numbers
        )

    def _scatter(self, what: str, measure: Callable[[Design], Floats]) -> Scatter:
        study = self.study

        def compute() -> Scatter:
            parts = study.covariance_draws()
            values = [measure(Design(part, study.prior, self.targets, self.held)) for part in parts]
            return Scatter(np.concatenate(values), study.draws.chains if study.draws else 0)

        return self._shared(what, compute, 2 * study.keys.draws)


class RecoveryPlan(_Planning):
    def __init__(self, study: Study, keys: RecoveryKeys) -> None:
        super().__init__(study, keys)
        self.keys, patterns = keys, study.patterns
        planned, complete = keys.planned, keys.complete
        if planned is None or complete is None:
            if not (patterns and patterns.lack_only(self.targets)):
                why = (
                    "the data have gaps other than rows that lack just the target"
                    if patterns
                    else "there are no data"
                )
                raise InputError(f"needs the counts 'planned' and 'complete', since {why}", ("recovery",))
            planned = planned or patterns.rows
            complete = patterns.complete if complete is None else complete
        if complete > planned:
            raise InputError(
                f"the complete rows ({complete:,}) must not exceed the planned ones ({planned:,})",
                ("recovery", "planned" if keys.complete is None else "complete"),
            )
        self.planned, self.complete = planned, complete

    @cached_property
    def answer(self) -> Recovery:
        """At the stated or estimated covariance."""
        counts = self.planned, self.complete
        return self._shared(
            ("recovery", counts), lambda: Recovery(self.design, *counts), 3 * len(self.study.names) ** 2
        )

    @property
    def required(self) -> int | None:
        return whole(self.answer.required)

    @cached_property
    def required_each(self) -> dict[str, int | None]:
        """The rows that restore the variance of each target's mean by itself."""
        return dict(zip(self.keys.targets, map(whole, self.answer.required_each), strict=True))

    @cached_property
    def uncertain_required(self) -> Scatter:
        return self._scatter(
            "required", lambda design: Recovery(design, self.planned, self.complete).required
        )


class AllocationPlan(_Planning):
    def __init__(self, study: Study, keys: AllocationKeys) -> None:
        super().__init__(study, keys)
        self.keys, self.prices = keys, allocation.Prices(keys.cost.complete, keys.cost.auxiliary)
        if isinstance(keys.held, Held):
            self.held = keys.held.complete, keys.held.auxiliary
        elif keys.held and (patterns := study.patterns):
            auxiliary = patterns.having(list(study.keys.positions(self.auxiliaries))) - patterns.complete
            self.held = patterns.complete, auxiliary if self.auxiliaries else 0
        if not (study.prior or self.held[0] or keys.sd or self.prices.rows(keys.budget or 0)):
            raise InputError(
                "must buy at least one complete row, since none is held", ("allocation", "budget")
            )
        if keys.sd and study.covariance.diagonal()[self.targets].max() > keys.sd**2 * limits.PLANNED_ROWS:
            raise InputError(
                f"is so small that the plan would pass the limit of {limits.PLANNED_ROWS:,} rows; got "
                f"{keys.sd:g}",
                ("allocation", "sd"),
            )

    @cached_property
    def best(self) -> allocation.Plan:
        return self._shared("allocation", self._search, 0)

    def _search(self) -> allocation.Plan:
        if self.keys.sd:
            return allocation.reaching(self.design, self.prices, self.keys.sd)
        return allocation.within_budget(self.design, self.prices, self.keys.budget or 0)

    @cached_property
    def complete_only(self) -> allocation.Plan:
        """The plan with the same aim and no auxiliary rows."""
        sd, budget = self.keys.sd, self.keys.budget or 0
        rows = allocation.complete_only_rows(self.design, sd) if sd else self.prices.rows(budget)
        return allocation.Plan.of(self.design, self.prices, rows, 0)

    @cached_property
    def uncertain_sd(self) -> Scatter:
        """The largest of the targets' posterior sds under the best plan."""
        best = self.best
        return self._scatter(
            "sd", lambda design: np.sqrt(design.variances(best.complete).at(best.auxiliary).max(-1))
        )


class Work:
    """A study with its plans."""

    def __init__(self, study: Study) -> None:
        self.study, keys = study, study.keys
        self.recovery = RecoveryPlan(study, keys.recovery) if keys.recovery else None
        self.allocation = AllocationPlan(study, keys.allocation) if keys.allocation else None

    def under_draws(self, most: int) -> Iterator["Work"]:
        """The plans that would be made if one draw of an unknown covariance were the true one."""
        step = max(self.study.keys.draws // most, 1)
        for covariance in (each for part in self.study.covariance_draws() for each in part[::step]):
            other = Work(self.study)
            for plan in filter(None, (other.recovery, other.allocation)):
                plan.drawn = covariance
            yield other
