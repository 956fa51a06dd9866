"""The design: its boundary and error rates before the study, its prospects during, its verdict after."""

from collections.abc import Iterator
from functools import partial

from bayesreport import Block, Column, Figure, Heading, Table, Text, sentences
from bayesreport_conjugate_beta.design import figures
from bayesreport_conjugate_beta.design.keys import SIZE_SEARCH_LIMIT, Design, Power
from bayesreport_conjugate_beta.design.trial import Trial
from bayesreport_conjugate_beta.report.facts import percent, stated, successes, trials


def _aim(design: Design) -> Text:
    template = (
        "a rate above {rate} with {probability} probability"
        if design.upper
        else "a rate below {rate} with {probability} probability"
    )
    return Text(template, rate=percent(design.threshold), probability=percent(design.probability))


def boundary(trial: Trial, design: Design) -> Text:
    """What the study must see in order to succeed."""
    plan = trial.plan
    if plan.critical_successes is None:
        template = "A study of {trials} cannot succeed: no result would show {aim}."
    elif plan.hits == 0:
        template = "A study of {trials} cannot fail: the prior is so strong that any result would show {aim}."
    elif design.upper:
        template = "To show {aim}, a study of {trials} needs at least {critical}."
    elif plan.critical_successes == 0:
        template = "To show {aim}, a study of {trials} must see no successes."
    else:
        template = "To show {aim}, a study of {trials} may see at most {critical}."
    return Text(
        template,
        trials=trials(plan.trials),
        aim=_aim(design),
        critical=successes(plan.critical_successes or 0),
    )


def verdict(trial: Trial, design: Design) -> Text:
    """Where a study stands that has some or all of its data."""
    data, plan, met = trial.arm.data, trial.plan, trial["success"]
    if met is None:
        chance = trial["predictive_probability"]
        if isinstance(chance, float):
            template = "After {done:count} of them, the probability of ending in success is {p:chance}."
        elif chance:
            template = "After {done:count} of them, success is certain, whatever the rest bring."
        else:
            template = "After {done:count} of them, success is out of reach, whatever the rest bring."
        return sentences(boundary(trial, design), Text(template, done=data.trials, p=chance))
    return sentences(
        Text(
            "The study met its goal of showing {aim}: that probability is {p:chance}."
            if met
            else "The study did not meet its goal of showing {aim}: that probability is {p:chance}.",
            aim=_aim(design),
            p=float(trial.arm.posterior.tail(design.threshold, design.upper)),
        ),
        Text(
            "It ran past the {trials} of its plan, and is judged on all its data.", trials=trials(plan.trials)
        )
        if data.trials > plan.trials
        else None,
    )


def design(trial: Trial, keys: Design) -> Iterator[Block]:
    plan, data = trial.plan, trial.arm.data
    yield Heading("Design")
    yield sentences(
        Text(
            "The study succeeds if it ends with P(θ {side} {rate} | data) ≥ {probability}.",
            side=">" if keys.upper else "<",
            rate=stated(keys.threshold),
            probability=stated(keys.probability),
        ),
        Text("The rule concerns this arm alone, not the control.") if trial.control else None,
        None if 0 < data.trials < plan.trials else boundary(trial, keys),
        verdict(trial, keys) if data.trials else None,
    )
    yield Text(
        "The false-positive rate, the probability that the study succeeds when θ = {rate}, is "
        "{alpha:probability}. The assurance, its probability of succeeding averaged over the prior, is "
        "{assurance:probability}. Both hold before any data, for one analysis at the end. @fig-design "
        "shows the boundary and the power curve, and @tbl-design the power at single rates.",
        rate=stated(keys.threshold),
        alpha=trial["false_positive_rate"],
        assurance=trial["assurance"],
    )
    rates = sorted({keys.threshold, *keys.rates, *([keys.power.rate] if keys.power else [])})
    yield Figure(
        "design",
        Text("Left: what each final count would show. Right: the probability of success at each true rate."),
        Text("The decision boundary and the power curve of a study of {trials}.", trials=trials(plan.trials)),
        [partial(figures.boundary, plan), partial(figures.power_curve, plan, rates)],
        height=2.2,
    )
    yield Table(
        "design",
        Text("The probability that a study of {trials} succeeds.", trials=trials(plan.trials)),
        [
            Column("True rate", "rate"),
            Column("Probability of success", "probability"),
            Column("To succeed would be", "text"),
        ],
        [
            [stated(rate), plan.success_probability(rate), "right" if keys.is_goal(rate) else "wrong"]
            for rate in rates
        ],
    )
    if keys.power:
        yield from _size(trial, keys.power)


def _size(trial: Trial, power: Power) -> Iterator[Block]:
    first, stable = trial.sizes
    if stable is None:
        later = Text(
            "The power has not settled above the target by {limit:count} trials.", limit=SIZE_SEARCH_LIMIT
        )
    elif stable > first:
        later = Text(
            "Some larger studies fall short; from {trials} on, all reach the target.", trials=trials(stable)
        )
    else:
        later = Text("All larger studies reach the target too.")
    yield sentences(
        Text(
            "At θ = {rate}, the first size with a power of at least {target} is {trials}, where it is "
            "{power:probability}. Power moves in a saw-tooth, because the boundary moves by whole counts "
            "(@fig-size).",
            rate=stated(power.rate),
            target=stated(power.at_least),
            trials=trials(first),
            power=trial["power"],
        ),
        later,
    )
    yield Figure(
        "size",
        Text("Power at θ = {rate} by the number of trials.", rate=stated(power.rate)),
        Text("A saw-tooth that first reaches the target at {trials}.", trials=trials(first)),
        figures.saw_tooth(trial.rule, power.rate, power.at_least, first, stable),
        height=2.2,
    )


def finding(trial: Trial, design: Design) -> Text:
    if trial.arm.data.trials:
        return verdict(trial, design)
    if trial["critical_successes"] is None:
        return boundary(trial, design)
    chances = [(design.power.rate, trial["power"])] if design.power else []
    chances += zip(design.rates, trial["success_probability"], strict=True)
    hoped = [(rate, chance) for rate, chance in chances if design.is_goal(rate)]
    stable = trial["trials_stable"]
    return sentences(
        Text(
            "It takes {trials} for the chance of success to reach {power} when the true rate is {rate}.",
            power=percent(design.power.at_least),
            rate=percent(design.power.rate),
            trials=trials(trial["trials"]),
        )
        if design.power
        else None,
        Text("Some larger studies fall short, but none from {trials} on.", trials=trials(stable))
        if stable and stable > trial["trials"]
        else None,
        boundary(trial, design),
        Text(
            "If the true rate is {rate}, the chance of a false success is {p:chance}.",
            rate=percent(design.threshold),
            p=trial["false_positive_rate"],
        ),
        Text(
            "If it is {rate}, the chance of success is {p:chance}.", rate=percent(hoped[0][0]), p=hoped[0][1]
        )
        if hoped
        else None,
    )
