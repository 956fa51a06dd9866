"""The design's part of a section, worded so that it can go into a protocol."""

from collections.abc import Iterator

from bayesreport import Block, Heading, Text, Value, sentences
from bayesreport.kit.wording import percent
from bayesreport_conjugate_beta.design.maths.search import decimals_for
from bayesreport_conjugate_beta.design.report import figures, tables
from bayesreport_conjugate_beta.design.report.plan import against_classical, boundary, is_acceptance_plan
from bayesreport_conjugate_beta.design.trial import Trial


def blocks(trial: Trial) -> Iterator[Block]:
    design = trial.design
    yield Heading(Text("Design"))
    boundaries = tables.boundaries(trial)
    yield _rule(trial, bool(boundaries))
    if boundaries:
        yield boundaries
    if _draws_boundaries(trial):
        yield figures.boundaries(trial)
    yield _errors(trial)
    yield tables.characteristics(trial)
    if _draws_errors(trial):
        yield figures.characteristics(trial)
    if not design.trials and not trial.has_data:
        classical = trial.planning.classical if is_acceptance_plan(trial) else None
        yield sentences(_size(trial), Text("@tbl-classical compares the two.") if classical else None)
        if classical:
            yield tables.against_classical(trial, classical)


def _draws_errors(trial: Trial) -> bool:
    return not trial.has_data or trial.design.has_two_arms


def _draws_boundaries(trial: Trial) -> bool:
    return bool(trial.plan.looks) and (trial.has_data or not trial.design.has_two_arms)


def _rule(trial: Trial, has_table: bool) -> Text:
    design, plan, phrases = trial.design, trial.plan, trial.phrases
    limit = design.false_positive_limit
    return sentences(
        Text("The final analysis is at {size}.", size=phrases.size(plan.size)),
        phrases.goal(plan.probability),
        None if design.has_two_arms and plan.can_succeed else boundary(trial, plan),
        Text("“Sure” means the posterior probability, under the prior given here."),
        Text(
            "No lower probability, in steps of {step}, keeps the false-positive rate within {limit}.",
            step=percent(10.0 ** -max(decimals_for(limit), len(f"{plan.probability:.12f}".rstrip("0")) - 2)),
            limit=percent(limit),
        )
        if limit
        else None,
        Text(
            "At a look, the study stops for success if that probability is at least {bar}.",
            bar=percent(plan.early_success),
        )
        if plan.early_success
        else None,
        Text(
            "At a look, the study stops for futility if the predictive probability of success at the final "
            "analysis is below {bar}.",
            bar=percent(plan.futility),
        )
        if plan.futility
        else None,
        Text("If both apply, success prevails.") if plan.futility and plan.early_success else None,
        Text("@tbl-boundaries gives the rule in counts.") if has_table else None,
        Text("@fig-boundaries draws the boundaries.") if _draws_boundaries(trial) else None,
    )


def _errors(trial: Trial) -> Text:
    plan, planning = trial.plan, trial.planning
    peak = planning.false_positive
    if trial.design.has_two_arms:
        false_positive = Text(
            "The false-positive rate is the chance of success when the true difference is at the threshold. "
            "It depends on the true rate for {control}: from {low} to {high} it is at most {chance:chance}, "
            "which it reaches at {rate}.",
            control=trial.phrases.words.control,
            low=percent(planning.control_range[0]),
            high=percent(planning.control_range[1]),
            chance=peak.chance,
            rate=Value(peak.control_rate, "percent"),
        )
    else:
        false_positive = Text(
            "The false-positive rate, the chance of success when the true rate is at the threshold, is "
            "{chance:chance}.",
            chance=peak.chance,
        )
    return sentences(
        false_positive,
        Text(
            "If stops for futility may be ignored, it is {chance:chance}.",
            chance=planning.unbound_false_positive,
        )
        if plan.futility
        else None,
        Text(
            "The assurance, the chance of success averaged over the prior, is {chance:chance}.",
            chance=plan.assurance(),
        ),
        Text(
            "@tbl-design and @fig-design give other true rates."
            if _draws_errors(trial)
            else "@tbl-design gives other true rates."
        ),
    )


def _size(trial: Trial) -> Text:
    planning, phrases, hoped = trial.planning, trial.phrases, trial.design.hoped
    size, stable = planning.found
    if not planning.target or hoped is None:
        smallest = Text("No smaller sample meets the goal with that many {misses}.", misses=phrases.miss.many)
        return sentences(smallest, against_classical(trial))
    if not planning.is_simple:
        later = Text("Power rises in a saw-tooth, so work it out again for any other size.")
    elif stable is None:
        later = Text("Some larger studies fall short, because the boundary moves by whole counts.")
    elif stable > size.arm:
        later = Text(
            "Some larger studies fall short, because the boundary moves by whole counts; none does from "
            "{stable} on.",
            stable=phrases.words.trial.counted(stable),
        )
    else:
        later = Text("All larger studies have that power too.")
    return sentences(
        Text(
            "At {truth}, the smallest study found with a power of at least {target} has {size}.",
            truth=phrases.truth(hoped),
            target=percent(round(planning.target, 12)),
            size=phrases.size(size),
        ),
        later,
        against_classical(trial),
    )


def method(trial: Trial) -> Text:
    design = trial.design
    return sentences(
        Text("The design's error rates are exact sums over all possible results."),
        Text("They allow for the looks, and take every stop as binding.") if design.looks else None,
        None
        if design.trials
        else Text("Every study size up to {limit:count} is accounted for.", limit=design.trials_limit)
        if trial.planning.is_simple
        else Text(
            "The size is found by halving, and then by stepping down until a run of sizes falls short."
        ),
    )
