"""Whether a design's success means anything: its false-positive rate, and whether it was followed."""

from collections.abc import Iterator, Mapping
from typing import Any

from bayesreport import Check, Claim, Text, Value, look_up, sentences
from bayesreport.kit.wording import apart, percent
from bayesreport_conjugate_beta.assertions import assertion
from bayesreport_conjugate_beta.design.course import OF_THE_DECISION, SUCCESSES
from bayesreport_conjugate_beta.design.maths.errors import Range, feasible
from bayesreport_conjugate_beta.design.trial import Trial
from bayesreport_conjugate_beta.design_keys import pair

ERROR_LIMIT = 0.25

_OUTCOME = (
    *OF_THE_DECISION,
    "design.predictive_probability",
    "design.posterior_probability",
)
_PROMISE = ("design.trials", "design.power", "design.success_probability", "design.assurance")


def of(trial: Trial, values: Mapping[str, Any]) -> Iterator[Check]:
    # It is refused here because re-runs make no checks: a sensitivity analysis must see such priors' errors.
    if not trial.has_data:
        trial.refuse_a_prior_that_passes()
    yield _error_rate(trial, values)
    if trial.has_data and (check := _too_soon(trial, values) or _stopping_rule(trial)):
        yield check


def _plausible(trial: Trial) -> Range:
    """The control's rates at which an error matters: those seen or, with no data, stated or believed."""
    design, control = trial.design, trial.arms[1]
    if control.mle is not None:
        rates = [*map(float, control.posterior.eti(0.95)), control.mle]
    elif design.control_range:
        rates = list(design.control_range)
    else:
        stated = [*design.rates, *([] if design.hoped is None else [design.hoped])]
        rates = [*map(float, control.prior.eti(0.95)), *(pair(each)[1] for each in stated)]
    low, high = feasible(design.threshold)
    return min(max(min(rates), low), high), max(min(max(rates), high), low)


def _error_rate(trial: Trial, values: Mapping[str, Any]) -> Check:
    within = _plausible(trial) if trial.design.has_two_arms else None
    peak = trial.planning.false_positive_of(trial.course.applied, within)
    low, high = (Value(end, "percent", 0.1) for end in within or (0, 1))
    evidence = Text(
        "At true rates of {low} to {high} for {control}, the chance of a false success is at most {chance}."
        if within
        else "The chance of a false success is {chance}.",
        chance=Value(1, "chance")
        if within and peak.chance > 0.9999
        else apart(peak.chance, ERROR_LIMIT, kind="chance"),
        low=low,
        high=high,
        control=trial.phrases.words.control,
    )
    limit = Text("This check allows up to {limit}.", limit=percent(ERROR_LIMIT))
    if peak.chance <= ERROR_LIMIT * (1 + 1e-10):
        return Check("error_rate", True, evidence, evidence=limit)
    return Check(
        "error_rate",
        False,
        Text("The rule for success is too easily met by chance."),
        _flattered(trial, values),
        detail=Text("The prior meets it with no data at all.") if trial.passing_prior else None,
        cure=Text("Give the prior less weight, or ask for more certainty."),
        evidence=sentences(evidence, limit),
    )


def _verdict_paths(trial: Trial) -> list[str]:
    """The values that say whether the goal was shown, in whatever terms the claims put it."""
    subjects = ("difference", "ratio", "odds_ratio") if trial.design.has_two_arms else ("rate",)
    sided = {claim.path: assertion(claim, trial.keys) for claim in trial.claims}
    claimed = [
        path
        for path, said in sided.items()
        if said and said.subject in subjects and said.upper == trial.upper
    ]
    if trial.design.has_two_arms:
        tails = (
            ("prob_positive", "prob_above_margin") if trial.upper else ("prob_negative", "prob_below_margin")
        )
        return [*_OUTCOME, *claimed, *(f"difference.{tail}" for tail in tails)]
    return [*_OUTCOME, *claimed, f"test.prob_{trial.design.side}"]


def _flattered(trial: Trial, values: Mapping[str, Any]) -> list[str]:
    """What too easy a rule puts in doubt. It cannot be the reason that a study or a claim falls short."""
    if trial.course.success is False:
        return []
    short = {claim.path for claim in trial.claims if _falls_short(trial, claim, values)}
    return [path for path in (_verdict_paths(trial) if trial.has_data else _PROMISE) if path not in short]


def _falls_short(trial: Trial, claim: Claim, values: Mapping[str, Any]) -> bool:
    said = assertion(claim, trial.keys)
    asks_for_goal = said.upper == trial.upper if said else claim.operator in (">", ">=")
    value = look_up(values, claim.path)
    return asks_for_goal and isinstance(value, int | float) and not claim.holds(value)


def _restates_goal(trial: Trial, claim: Claim) -> bool:
    if claim in trial.claims_of_the_goal:
        return claim.operator in (">", ">=")
    said = assertion(claim, trial.keys)
    subject = "difference" if trial.design.has_two_arms else "rate"
    goal = subject, None, trial.upper, trial.design.threshold, False
    return (
        said is not None and (said.subject, said.group, said.upper, said.threshold, said.of_estimate) == goal
    )


def _too_soon(trial: Trial, values: Mapping[str, Any]) -> Check | None:
    """A claim that the goal is shown, made before the design allows it, escapes the design's error rates."""
    course = trial.course
    shown = [claim for claim in trial.claims if _restates_goal(trial, claim)]
    paths = [claim.path for claim in shown if claim.holds(look_up(values, claim.path))]
    if not paths or course.decision != "continue":
        return None
    return Check(
        "stopping_rule",
        False,
        Text("The study has not ended, and its design allows no stop here."),
        paths,
        detail=Text("The error rates hold for a study that stops when the rule says so."),
        cure=Text("The next analysis is at {size}.", size=trial.phrases.size(course.next_analysis)),
    )


def _stopping_rule(trial: Trial) -> Check | None:
    course = trial.course
    if not course.past_looks:
        return None
    if not (missed := course.missed_stop()):
        # Totals alone can prove that a stop was missed, but never that none was.
        is_known = all(order is not None for order in course.orders[: len(trial.arms)])
        return Check("stopping_rule", True, Text("No earlier look called for a stop.")) if is_known else None
    is_success = missed.decision in SUCCESSES
    return Check(
        "stopping_rule",
        False,
        Text(
            "The rule said to stop for success after {size}, but the study went on."
            if is_success
            else "The rule said to stop for futility after {size}, but the study went on.",
            size=trial.phrases.size(missed.look),
        ),
        [] if course.success == is_success else _verdict_paths(trial),
        detail=Text("The error rates hold for a study that stops when the rule says so."),
    )
