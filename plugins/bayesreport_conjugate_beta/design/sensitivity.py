"""The standard sensitivity analysis of a design: the same study and rule, under other priors or data."""

from dataclasses import replace
from typing import Any

from bayesreport import Checks, Overrides
from bayesreport_conjugate_beta.design.course import OF_THE_DECISION
from bayesreport_conjugate_beta.design.trial import Trial

_SOUGHT = (
    "design.trials",
    "design.trials_stable",
    "design.control_trials",
    "design.probability",
    "design.classical",
)
_QUICK_TRIALS = {(True, False): 150, (False, True): 200, (True, True): 30}
"""By (two arms, looks): up to so many trials in an arm, a plan is quick enough to make hundreds of."""


def _claims_what_was_sought(trial: Trial) -> bool:
    return any(claim.path.startswith(_SOUGHT) for claim in trial.claims)


def tracked(trial: Trial) -> list[str]:
    design = trial.design
    if trial.has_data:
        return ["design.predictive_probability"] if trial.course.decision == "continue" else []
    if _claims_what_was_sought(trial):
        return ["design.trials", "design.probability"] if design.false_positive_limit else ["design.trials"]
    return [
        "design.false_positive_rate",
        *([] if design.has_two_arms else ["design.critical_successes"]),
        "design.assurance" if design.hoped is None else "design.power",
    ]


def _held(trial: Trial) -> Overrides:
    """The size and probability that were found, as if stated. A re-run would otherwise plan another study."""
    design, plan = trial.design, trial.plan
    keys: dict[str, Any] = {}
    if not design.trials:
        hoped = design.hoped
        keys |= {
            "design.trials": plan.size.arm,
            "design.control_trials": plan.size.control or None,
            "design.power": None
            if hoped is None
            else {"rate": list(hoped) if isinstance(hoped, tuple) else hoped},
            "design.acceptance": None,
        }
        if trial.course.overran:
            keys["design.trials"] = trial.course.seen.arm
    if not design.probability:
        keys |= {"design.probability": plan.probability, "design.false_positive_limit": None}
    return keys


def _is_slow(trial: Trial) -> bool:
    """Whether the values that re-runs need take too long for a search."""
    design = trial.design
    if trial.planning.is_simple:
        return False
    if _claims_what_was_sought(trial):
        return True
    needs_plan = not trial.has_data or not trial.course.is_complete
    needs_plan |= any(
        claim.path.startswith("design.") and claim.path != "design.success" for claim in trial.claims
    )
    return needs_plan and max(trial.plan.size) > _QUICK_TRIALS[design.has_two_arms, bool(design.looks)]


def suited(trial: Trial, checks: Checks) -> Checks:
    # Searches over counts of outcomes leave the plan as it is, so it is made only once.
    searches = [search for search in checks.searches if search.whole or not _is_slow(trial)]
    awaits_data = not trial.has_data and any(claim.path in OF_THE_DECISION for claim in trial.claims)
    # The number that decides comes first, since that is the one to be plotted.
    deciding = (
        ["design.posterior_probability"]
        if trial.course.success is not None and not trial.claims_of_the_goal
        else []
    )
    return replace(
        checks,
        track=[*deciding, *checks.track],
        searches=[] if awaits_data else searches,
        held=_held(trial),
        found=_SOUGHT,
    )
