"""The values under `design`. A function stands for each that a re-run may not want."""

from functools import cache
from typing import Any

import numpy as np

from bayesreport.kit.numerics import Array
from bayesreport_conjugate_beta.design.maths import errors
from bayesreport_conjugate_beta.design.maths.hits import Counts
from bayesreport_conjugate_beta.design.maths.looks import Stage
from bayesreport_conjugate_beta.design.maths.plan import Plan
from bayesreport_conjugate_beta.design.planning import Planning, chance_of_success, endings_at
from bayesreport_conjugate_beta.design.trial import Trial

Values = dict[str, Any]


def in_successes(hits: Array, size: Counts, upper: bool) -> list[int | None]:
    """A boundary as counts of successes, by the control's successes. None where no count is on it."""
    counts = (hits if upper else size.arm - hits[::-1]).tolist()
    return [count if 0 <= count <= size.arm else None for count in counts]


def _boundary(hits: Array, size: Counts, plan: Plan) -> Any:
    counts = in_successes(hits, size, plan.rule.upper)
    return counts if plan.size.control else counts[0]


def _stage(stage: Stage, plan: Plan) -> Values:
    return {
        "trials": stage.size.arm,
        **({"control_trials": stage.size.control} if plan.size.control else {}),
        "success": _boundary(stage.success, stage.size, plan),
        "futility": _boundary(stage.failure, stage.size, plan),
    }


def allowed(plan: Plan) -> int | None:
    """With one arm, the most misses that still succeed."""
    misses = plan.size.arm - int(plan.needed[0])
    return misses if misses >= 0 else None


def _risks(planning: Planning, plan: Plan) -> Values:
    hoped = planning.design.hoped
    return {
        "allowed": lambda: allowed(plan),
        "producer_risk": lambda: None if hoped is None else 1 - chance_of_success(plan, hoped),
    }


def _classical(planning: Planning) -> Values | None:
    if not (plan := planning.classical):
        return None
    error = planning.false_positive_of(plan).chance
    return {"trials": plan.size.arm, "false_positive_rate": error, **_risks(planning, plan)}


def _curve(planning: Planning) -> Values:
    threshold = planning.design.threshold
    rates = np.linspace(*errors.feasible(threshold), 101)
    return {"control_rate": rates, "rate": errors.curve(planning.plan, threshold, rates)}


def design_values(trial: Trial) -> Values:
    design, planning, plan, course = trial.design, trial.planning, trial.plan, trial.course
    endings = cache(lambda: endings_at(plan, design.rates))

    def stopped() -> Array:
        """The chance of stopping at each look (down), at each of the rates."""
        return endings().either[:-1]

    def expected(arm: int) -> Array:
        saved = np.array([plan.size[arm] - look[arm] for look in plan.looks], float)
        return np.asarray(plan.size[arm] - saved @ stopped())

    values = {
        "trials": plan.size.arm,
        "trials_stable": planning.found.stable,
        "probability": plan.probability,
        "critical_successes": lambda: _boundary(plan.needed, plan.size, plan),
        "boundaries": lambda: [_stage(stage, plan) for stage in plan.stages],
        "false_positive_rate": lambda: planning.false_positive.chance,
        "power": lambda: None if design.hoped is None else chance_of_success(plan, design.hoped),
        "success_probability": lambda: (
            np.minimum(endings().success.sum(0), 1)
            if plan.looks
            else [chance_of_success(plan, rates) for rates in design.rates]
        ),
        "early_stop_probability": lambda: np.minimum(stopped().sum(0), 1),
        "expected_trials": lambda: expected(0),
        "assurance": plan.assurance,
        "posterior_probability": lambda: 1 - course.doubt,
        "predictive_probability": lambda: None if course.overran else course.prospect,
        "success": lambda: course.success,
        "decision": lambda: course.decision if trial.has_data else None,
    }
    if not design.has_two_arms:
        return values | _risks(planning, plan) | {"classical": lambda: _classical(planning)}
    return values | {
        "control_trials": plan.size.control,
        "expected_control_trials": lambda: expected(1),
        "worst_control_rate": lambda: planning.false_positive.control_rate,
        "false_positive_curve": lambda: _curve(planning),
    }
