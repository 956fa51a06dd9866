"""The estimates on page one, in words that need no statistics."""

from collections.abc import Iterator

from bayesreport import Answer, Finding, Text, Value
from bayesreport.kit.dispersion import dispersion
from bayesreport.kit.wording import percent, quoted
from bayesreport_conjugate_beta.report.facts import Facts
from bayesreport_conjugate_beta.report.sizes import of_contrast, of_league, size
from bayesreport_conjugate_beta.words import points


def estimates(facts: Facts, repair: Text | None = None) -> Iterator[Finding]:
    """The answer, the chances that no claim states already, and one size with its interval."""
    study, words = facts.study, facts.words
    if study.league:
        yield from of_league(facts, study.league)
    elif study.control and not facts.is_about_groups:
        yield from of_contrast(facts, facts.contrast())
    elif facts.is_about_groups and study.strata:
        yield from of_contrast(facts, facts.contrast(facts.claimed_groups[0]))
    elif facts.is_about_groups:
        for name in facts.claimed_groups[:2]:
            yield from size(facts, f"groups.{name}.", words.rate_for(quoted(name)))
    else:
        yield _estimate(facts)
    if facts.is_about_groups:
        return
    if not repair:
        yield from _chances(facts)
    if not study.control or facts.is_claimed("test.", "posterior.", "rope.", "estimate"):
        yield from size(facts, "", words.own_rate, repair)
    if repair:
        yield from _chances(facts)
    yield from _prediction(facts)
    yield from _proxy(facts)


def _estimate(facts: Facts) -> Answer:
    estimate = facts["posterior.mean"] if facts["estimate"] is None else facts["estimate"]
    return Answer(
        "The {rate} is about {estimate}."
        if facts.arm.data.trials
        else "Before any data, the {rate} is put at about {estimate}.",
        rate=facts.words.own_rate,
        estimate=Value(estimate, "percent", 2 * facts["posterior.sd"]),
    )


def _chances(facts: Facts) -> Iterator[Finding]:
    test, rope, rate = facts.keys.test, facts.keys.rope, facts.words.own_rate
    if test and test.value in (0, 1):
        if (factor := facts["test.log10_bf10"]) and facts.arm.data.trials:
            yield Finding(
                "The data rule out exactly {value}."
                if factor == float("inf")
                else "Exactly {value} remains possible, and the data favour it by a factor of "
                "{factor:log10}.",
                value=percent(test.value),
                factor=-factor,
            )
    elif test and not facts.is_said("test.prob_"):
        above, below = facts["test.prob_above"], facts["test.prob_below"]
        upper = test.alternative == "greater" or (not test.alternative and above >= below)
        yield Finding(
            "The chance that the {rate} is above {value} is {p:chance}."
            if upper
            else "The chance that the {rate} is below {value} is {p:chance}.",
            rate=rate,
            value=percent(test.value),
            p=above if upper else below,
        )
    if rope and not facts.is_claimed("rope."):
        yield Finding(
            "The chance that the {rate} is between {low} and {high} is {p:chance}.",
            rate=rate,
            low=percent(rope[0]),
            high=percent(rope[1]),
            p=facts["rope.probability"],
        )


def _prediction(facts: Facts) -> Iterator[Finding]:
    predict = facts.keys.predict
    is_unsaid = "predictive" in facts.values and not facts.is_claimed("predictive.prob_at_least")
    if predict and predict.at_least is not None and is_unsaid:
        yield Finding(
            "Looking ahead, the chance of at least {outcome} is {p:chance}.",
            outcome=facts.words.outcome(predict.at_least, predict.trials),
            p=facts["predictive.prob_at_least"],
        )


def _proxy(facts: Facts) -> Iterator[Finding]:
    if not facts.arm.data.proxy:
        return
    if (worth := round(facts["proxy.worth"])) > 1:
        yield Finding("The cheap labels are worth about {count:count} more costly ones.", count=worth)
    else:
        yield Finding("The cheap labels add next to nothing.")
    if wanted := getattr(facts.keys.data, "target_sd", None):
        needed = facts["proxy.labels_needed"]
        if needed is None:
            yield Finding(
                "A standard deviation of {sd} needs more rows, not just more labels.", sd=points(wanted)
            )
        else:
            yield Finding(
                "Costly labels still needed for a standard deviation of {sd}: {count:count}.",
                sd=points(wanted),
                count=needed,
            )


def likeness(facts: Facts) -> Iterator[Finding]:
    """Groups that were added up are not ranked: either they are alike, or a check speaks."""
    groups = facts.arm.data.groups
    if groups and not (facts.claims or facts.study.league or facts.study.control):
        found = dispersion(groups.successes, groups.trials)
        if found and found.p_value > 0.05:
            yield Finding("The groups differ no more than chance would explain.")


def like_with_like(facts: Facts) -> Iterator[Finding]:
    if (strata := facts.study.strata) and facts.study.pairs is None and not facts.is_about_groups:
        yield Finding(
            "That compares like with like; the totals mislead, since the arms have different mixes."
            if strata.is_reversed
            else "That compares like with like, at the same mix in both arms."
        )


def under_repair(facts: Facts, repair: Text) -> Iterator[Finding]:
    """With a claim, its sentence has already named the repair."""
    is_comparison = facts.study.control or facts.study.league
    if is_comparison and not facts.claims:
        yield Finding("{repair}, the comparison is as follows.", repair=repair)
    found = estimates(facts, None if facts.claims or is_comparison else repair)
    yield from (finding for finding in found if finding.role != "answer")
