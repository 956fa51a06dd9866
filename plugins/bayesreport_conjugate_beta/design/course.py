"""Where a study with data stands under its plan."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from bayesreport.kit.numerics import Array
from bayesreport_conjugate_beta.design.maths.hits import Counts, reaches
from bayesreport_conjugate_beta.design.maths.looks import is_futile
from bayesreport_conjugate_beta.design.maths.plan import Plan

Decision = Literal["continue", "stop-success", "stop-futility", "success", "failure"]

SUCCESSES = ("success", "stop-success")
OF_THE_DECISION = ("design.success", "design.decision")
"""The values that give the decision."""


class MissedStop(NamedTuple):
    look: Counts
    decision: Decision


@dataclass(frozen=True)
class Course:
    """`orders` marks each arm's hits as they came, where the data say so."""

    plan: Plan
    hits: Counts
    seen: Counts
    orders: tuple[Array | None, Array | None]

    @property
    def overran(self) -> bool:
        return self.seen.arm > self.plan.size.arm

    @cached_property
    def applied(self) -> Plan:
        """The plan by which the study is judged: at its actual size, if it ran past the planned one."""
        return replace(self.plan, size=self.seen) if self.overran else self.plan

    @property
    def is_complete(self) -> bool:
        return self.seen == self.applied.size

    @property
    def look(self) -> Counts | None:
        """The look that is due. Arms seldom fill evenly, so this arm's count or that of both may mark it."""
        due = (look for look in self.plan.looks if look.arm == self.seen.arm or sum(look) == sum(self.seen))
        return next(due, None)

    @property
    def next_analysis(self) -> Counts:
        later = (look for look in self.plan.looks if look != self.look and look.arm > self.seen.arm)
        return next(later, self.plan.size)

    @cached_property
    def doubt(self) -> float:
        return self.plan.rule.doubt(self.hits, self.seen)

    @cached_property
    def prospect(self) -> float:
        return self.applied.prospect(self.hits, self.seen)

    @cached_property
    def decision(self) -> Decision:
        plan = self.plan
        if self.is_complete:
            return "success" if reaches(self.doubt, plan.probability) else "failure"
        if self.look and plan.early_success and reaches(self.doubt, plan.early_success):
            return "stop-success"
        if self.look and plan.futility and is_futile(self.prospect, plan.futility):
            return "stop-futility"
        return "continue"

    @property
    def success(self) -> bool | None:
        return None if self.decision == "continue" else self.decision in SUCCESSES

    @cached_property
    def _running(self) -> list[Array | None]:
        return [None if order is None else np.append(0, np.cumsum(order)) for order in self.orders]

    def hits_after(self, arm: int, trials: int) -> tuple[int, int]:
        """The fewest and the most hits that an arm can have had after its first trials."""
        if (running := self._running[arm]) is not None:
            return int(running[trials]), int(running[trials])
        return max(self.hits[arm] - (self.seen[arm] - trials), 0), min(self.hits[arm], trials)

    @property
    def past_looks(self) -> list[Counts]:
        seen, due = self.seen, self.look
        return [
            look for look in self.plan.looks if look != due and look < seen and look.control <= seen.control
        ]

    def missed_stop(self) -> MissedStop | None:
        """The first earlier look at which the rule must have said to stop."""
        past = set(self.past_looks)
        for look, success, failure in self.plan.stages:
            if look in past:
                (fewest, most), control = self.hits_after(0, look.arm), self.hits_after(1, look.control)
                if fewest >= success[control[1]]:
                    return MissedStop(look, "stop-success")
                if most <= failure[control[0]]:
                    return MissedStop(look, "stop-futility")
        return None
