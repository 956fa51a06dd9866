"""What page one says of a plan, before there are data."""

from collections.abc import Iterator

from bayesreport import (
    Answer,
    Assumption,
    Claim,
    Finding,
    Observation,
    Plural,
    Text,
    message,
    sentences,
)
from bayesreport.kit.wording import apart, percent
from bayesreport_conjugate_beta.design.maths.errors import feasible
from bayesreport_conjugate_beta.design.maths.plan import Plan
from bayesreport_conjugate_beta.design.planning import average_size, chance_of_success, endings_at
from bayesreport_conjugate_beta.design.trial import Trial
from bayesreport_conjugate_beta.design.values import allowed
from bayesreport_conjugate_beta.design_keys import Rates

_INFORMATIVE = 5
"""A control's prior with a part worth more trials than this says what rate to expect."""


def is_claimed(trial: Trial, *paths: str) -> bool:
    return any(claim.path in paths for claim in trial.claims)


def hoped_for(trial: Trial) -> Rates | None:
    """The true rates at which to quote the power."""
    design = trial.design
    return next(filter(design.is_goal, design.rates), None) if design.hoped is None else design.hoped


def expected_null(trial: Trial) -> Rates:
    """True rates at the threshold: with two arms, where the control's is as planned or believed."""
    design, hoped = trial.design, hoped_for(trial)
    if not design.has_two_arms:
        return design.threshold
    rate = hoped[1] if isinstance(hoped, tuple) else float(f"{trial.arms[1].prior.mean():.2g}")
    low, high = trial.planning.control_range
    rate = min(max(rate, low), high)
    return min(max(round(rate + design.threshold, 12), 0), 1), rate


def boundary(trial: Trial, plan: Plan) -> Text:
    """What the study must see at its end."""
    words, misses = trial.phrases.words, allowed(plan)
    trials = words.trial.counted(sum(plan.size))
    if misses is None:
        return Text("No result of {trials} would meet it.", trials=trials)
    if trial.design.has_two_arms:
        return Text("The plan has {trials} in all.", trials=trials)
    if not misses:
        return Text("That allows no {misses} out of {trials}.", misses=trial.phrases.miss.many, trials=trials)
    if trial.design.acceptance or not trial.upper:
        counted = trial.phrases.miss.counted(misses)
        return Text("That allows at most {misses} out of {trials}.", misses=counted, trials=trials)
    hits = words.success.counted(plan.size.arm - misses)
    return Text("That takes at least {hits} out of {trials}.", hits=hits, trials=trials)


def false_positives(trial: Trial) -> Text:
    design, planning, phrases, plan = trial.design, trial.planning, trial.phrases, trial.course.applied
    peak = planning.false_positive if plan is trial.plan else planning.false_positive_of(plan)
    chance = (
        peak.chance if isinstance(peak.chance, int) else apart(peak.chance, *_limits(trial), kind="chance")
    )
    if design.has_two_arms and peak.chance > 0.9999:
        chance = 1  # A bound of "at most over 99.99%" would say nothing.
    if not design.has_two_arms:
        return Text(
            "At {truth}, the chance of accepting, or consumer's risk, is {chance:chance}."
            if design.acceptance
            else "At {truth}, the chance of a false success is {chance:chance}.",
            truth=phrases.truth(design.threshold),
            chance=chance,
        )
    slots = {"chance": chance, "control": phrases.words.control}
    if not design.control_range:
        return Text(
            "The chance of a false success is at most {chance:chance}, at any true rate for {control}.",
            **slots,
        )
    low, high = map(percent, planning.control_range)
    worst = planning.false_positive_of(plan, feasible(design.threshold)).chance
    return sentences(
        Text(
            "The chance of a false success is at most {chance:chance}, if the true rate for {control} is "
            "between {low} and {high}.",
            low=low,
            high=high,
            **slots,
        ),
        Text("Outside that range it reaches {worst:chance}.", worst=worst)
        if worst > 1.01 * peak.chance
        else None,
    )


def _limits(trial: Trial) -> list[float]:
    return [trial.design.false_positive_limit] if trial.design.false_positive_limit else []


def _expected_error(trial: Trial) -> Text | None:
    """Borrowing errs least where history is right, so the worst case alone would mislead."""
    if not trial.design.has_two_arms or trial.design.control_range:
        return None
    if all(a + b <= _INFORMATIVE for _, a, b in trial.arms[1].prior.parts):
        return None
    rates = expected_null(trial)
    assert isinstance(rates, tuple)
    return Text(
        "If the true rate for {control} is {rate}, the chance of a false success is {chance:chance}.",
        control=trial.phrases.words.control,
        rate=percent(rates[1]),
        chance=chance_of_success(trial.plan, rates),
    )


def _power(trial: Trial) -> Text | None:
    if (hoped := hoped_for(trial)) is None or not trial.plan.can_succeed:
        return None
    chance, truth = chance_of_success(trial.plan, hoped), trial.phrases.truth(hoped)
    if trial.design.acceptance:
        template = message("At {truth}, the chance of rejecting, or producer's risk, is {chance:chance}.")
        return Text(template, truth=truth, chance=1 - chance)
    return Text("At {truth}, the chance of success is {chance:chance}.", truth=truth, chance=chance)


def _savings(trial: Trial) -> Text | None:
    plan, hoped = trial.plan, hoped_for(trial)
    if not plan.looks:
        return None
    rates = expected_null(trial) if plan.futility or hoped is None else hoped
    average = average_size(plan, endings_at(plan, [rates]))
    return Text(
        Plural(
            "With its one early look, the study takes {average} on average at {truth}.",
            "With its {looks:count} early looks, the study takes {average} on average at {truth}.",
            len(plan.looks),
        ),
        looks=len(plan.looks),
        average=trial.phrases.words.trial.counted(round(float(average[0]))),
        truth=trial.phrases.truth(rates),
    )


def against_classical(trial: Trial) -> Text | None:
    """The classical plan's size beside ours, and why they differ."""
    if not (classical := trial.planning.classical):
        return None
    if classical.size == trial.plan.size:
        return Text("The classical plan, which uses no prior, has the same size.")
    size = trial.phrases.size(classical.size)
    if trial.arms[0].prior.is_uniform:
        return Text(
            "The classical plan takes {size}: it uses no prior, and the uniform prior counts as {one} more.",
            size=size,
            one=trial.phrases.hit.counted(1),
        )
    return Text(
        "The classical plan takes {size}: it uses no prior, and limits false successes to {risk}.",
        size=size,
        risk=percent(round(1 - classical.probability, 12)),
    )


def is_acceptance_plan(trial: Trial) -> bool:
    return bool(trial.design.acceptance) or (trial.planning.is_simple and allowed(trial.plan) == 0)


def _recommendation(trial: Trial) -> Text:
    size = trial.phrases.size(trial.plan.size)
    if not trial.plan.can_succeed:
        return Text("A study of {size} cannot succeed.", size=size)
    if trial.design.acceptance:
        return Text("Test {size}.", size=size)
    return Text("The plan is for {size}." if trial.design.trials else "Plan for {size}.", size=size)


def findings(trial: Trial) -> Iterator[Finding]:
    plan = trial.plan
    yield Answer(_recommendation(trial))
    yield Observation(sentences(trial.phrases.goal(plan.probability), boundary(trial, plan)))
    # The core states a claimed number itself.
    if not is_claimed(trial, "design.false_positive_rate"):
        yield Observation(false_positives(trial))
    power = None if is_claimed(trial, "design.power", "design.producer_risk") else _power(trial)
    classical = against_classical(trial) if is_acceptance_plan(trial) else None
    if (more := sentences(_expected_error(trial), power, _savings(trial), classical)).slots:
        yield Finding(more)
    if trial.design.acceptance:
        yield Assumption("This assumes a random sample that is a small part of the whole.")
    else:
        yield Assumption("This assumes that the study stops only as planned.")


def conclusion(trial: Trial, claim: Claim, holds: bool) -> Text | None:
    if not claim.path.startswith("design."):
        return None
    if holds and not trial.design.trials:
        return _recommendation(trial)
    return Text(
        "The plan for {size} meets the requirement."
        if holds
        else "The plan for {size} does not meet the requirement.",
        size=trial.phrases.size(trial.plan.size),
    )
