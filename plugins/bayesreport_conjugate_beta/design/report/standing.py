"""What page one says of a study with data: its decision, and the numbers behind it."""

from collections.abc import Iterator

from bayesreport import (
    Answer,
    Claim,
    Finding,
    Observation,
    Text,
    message,
    sentences,
)
from bayesreport.kit.wording import apart, percent
from bayesreport_conjugate_beta.design.course import OF_THE_DECISION, Decision
from bayesreport_conjugate_beta.design.report.plan import false_positives, is_claimed
from bayesreport_conjugate_beta.design.trial import Trial

_DECISIONS: dict[Decision, str] = {
    "continue": message("Continue the study."),
    "stop-success": message("Stop the study: it has met its goal early."),
    "stop-futility": message("Stop the study: it is unlikely to meet its goal."),
    "success": message("The study met its goal."),
    "failure": message("The study did not meet its goal."),
}


def _decision(trial: Trial) -> Text:
    course = trial.course
    if trial.design.acceptance and course.is_complete:
        return Text("The sample passes." if course.success else "The sample does not pass.")
    if course.decision == "continue" and trial.foregone is not None:
        return Text(
            "The study is sure to meet its goal, whatever the rest bring."
            if trial.foregone
            else "The study can no longer meet its goal."
        )
    return Text(_DECISIONS[course.decision])


def _certainty(trial: Trial) -> Text | None:
    """The posterior probability of the goal beside the bar that applies now, if one does."""
    course, plan = trial.course, trial.plan
    if course.is_complete:
        bar, needs = plan.probability, message("The study needed {bar}.")
    elif course.look and plan.early_success and course.decision != "stop-futility":
        bar, needs = plan.early_success, message("An early stop needs {bar}.")
    else:
        bar, needs = plan.probability, message("At its end, the study needs {bar}.")
    claims = [claim.threshold for claim in trial.claims_of_the_goal]
    return sentences(
        None if claims else trial.phrases.certainty(apart(1 - course.doubt, bar, kind="chance")),
        None if course.is_complete and bar in claims else Text(needs, bar=percent(bar)),
    )


def _prospect(trial: Trial) -> Text | None:
    course, bar = trial.course, trial.plan.futility
    if course.decision not in ("continue", "stop-futility") or is_claimed(
        trial, "design.predictive_probability"
    ):
        return None
    chance = course.prospect
    if not (bar and course.look):
        return Text("The chance of ending in success is {chance:chance}.", chance=chance)
    return Text(
        "The chance of ending in success is {chance:chance}; below {bar}, the study stops.",
        chance=chance if isinstance(chance, int) else apart(chance, bar, kind="chance"),
        bar=percent(bar),
    )


def findings(trial: Trial) -> Iterator[Finding]:
    course, size = trial.course, trial.phrases.size
    yield Answer(_decision(trial))
    if course.overran or not is_claimed(trial, "design.false_positive_rate"):
        yield Observation(false_positives(trial))
    # Beside a claim about something else, the headline is that claim's.
    is_displaced = trial.claims and not is_claimed(trial, *OF_THE_DECISION)
    yield Finding(
        sentences(
            _certainty(trial),
            _prospect(trial),
            _decision(trial) if is_displaced else None,
            Text("The next analysis is at {size}.", size=size(course.next_analysis))
            if course.decision == "continue"
            else None,
            Text("The plan was for {size}; all the data are used.", size=size(trial.plan.size))
            if course.overran
            else None,
        )
    )


def conclusion(trial: Trial, claim: Claim, holds: bool) -> Text | None:
    return _decision(trial) if claim.path in OF_THE_DECISION else None
