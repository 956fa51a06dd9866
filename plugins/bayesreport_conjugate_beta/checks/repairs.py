"""The values that a failed check puts in doubt, and the same analysis with the fault allowed for."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from fnmatch import fnmatchcase
from functools import partial

from bayesreport import Claim, InputError, Repair, Text, look_up, say
from bayesreport_conjugate_beta.design.trial import Trial
from bayesreport_conjugate_beta.design.values import design_values
from bayesreport_conjugate_beta.labels import terms
from bayesreport_conjugate_beta.report.facts import Facts
from bayesreport_conjugate_beta.report.findings import under_repair
from bayesreport_conjugate_beta.study import Study
from bayesreport_conjugate_beta.values import Values, values_of

LEVEL = 0.01
"""How often each kind of test may fail on data that fit the model, over all the arms."""

OF_ARMS = (
    *("posterior", "estimate", "as_prior", "test", "rope", "predictive", "proxy"),
    *("control.posterior", "control.as_prior"),
    *("design.success", "design.predictive_probability", "design.decision", "design.posterior_probability"),
)
OF_CLASSICAL = ("confidence_interval", "control.confidence_interval")
OF_CONTRAST = ("difference", "ratio", "odds_ratio")
OF_LEAGUE = ("best", "groups.*.prob_best", "groups.*.expected_loss", "groups.*.difference")
OF_GROUPS = ("groups.*.posterior", "groups.*.test", *OF_LEAGUE)
RESULTS = (*OF_ARMS, *OF_CONTRAST, *OF_GROUPS)


def again(facts: Facts, study: Study, average: bool = False) -> Facts:
    """The values of a repaired study. With `average`, its rate is the mean of rates that differ."""
    words = facts.words
    if average:
        rate = say("average {rate}", rate=words.rate)
        study.words = replace(words, rate=rate, own_rate=say("average {rate}", rate=words.own_rate))
    values = values_of(study)
    if facts.study.design:
        values["design"] = partial(_design_again, facts, study)
    return Facts(study, values)


def _design_again(facts: Facts, study: Study) -> Values:
    """The same rule and size, applied to the repaired arms."""
    stated = facts.study.design
    assert stated
    design, plan = stated.design, stated.course.applied
    if all(isinstance(arm.data.trials, int) for arm in study.arms):
        held = {
            "trials": plan.size.arm,
            "control_trials": plan.size.control or None,
            "probability": plan.probability,
        }
        fixed = design.model_copy(
            update=held | dict.fromkeys(("power", "acceptance", "false_positive_limit"))
        )
        with suppress(InputError):  # Blanks that are counted may take the study past its size.
            keys = study.keys.model_copy(update={"design": fixed})
            return design_values(Trial(keys, study.arm, study.control, study.context))
    if study.control:
        chance = study.comparison.prob_past(design.threshold, design.upper)
    else:
        chance = study.arm.posterior.probability(design.threshold, design.upper)
    if not stated.course.is_complete:
        return {"posterior_probability": chance}
    is_met = chance >= plan.probability
    return {
        "posterior_probability": chance,
        "success": is_met,
        "decision": "success" if is_met else "failure",
    }


def trial(name: Text, repaired: Facts) -> Repair:
    """A repair that only tries the claim, such as a worst case."""
    return Repair(name, repaired.values)


def better(name: Text, repaired: Facts) -> Repair:
    """A repair whose estimates take the place of the stated ones."""
    return Repair(name, repaired.values, partial(under_repair, repaired, name), terms(repaired.study))


def holds(facts: Facts, claim: Claim) -> bool:
    return claim.holds(look_up(facts.values, claim.path))


def is_about(claim: Claim, start: str) -> bool:
    return fnmatchcase(f"{claim.path}.", f"{start}.*")


def under(claims: Iterable[Claim], starts: Iterable[str]) -> list[Claim]:
    """The claims about any of these values."""
    return [claim for claim in claims if any(is_about(claim, start) for start in starts)]


def main_estimate(facts: Facts) -> str:
    """The path of the distribution that page one is about."""
    if league := facts.study.league:
        return f"groups.{league.names[facts.rivals[0]]}.posterior"
    return "difference" if facts.study.control else "posterior"


def moves(facts: Facts, repaired: Facts) -> bool:
    """Whether a repair moves that distribution by more than its own sd, or widens it by half."""
    path = main_estimate(facts)
    shift, sd = abs(repaired[f"{path}.mean"] - facts[f"{path}.mean"]), facts[f"{path}.sd"]
    return bool(shift > sd or repaired[f"{path}.sd"] > 1.5 * sd)
