"""What page one says, in words that need no statistics."""

from collections.abc import Iterator

from bayesreport import Block, Finding, Text, Value, sentences
from bayesreport_conjugate_beta.report.facts import Facts, outcome, percent


def findings(facts: Facts) -> Iterator[Block]:
    design = facts.study.design
    rate = sentences(_estimate(facts), _test(facts), _rope(facts), _groups(facts), _conflict(facts))
    decision = sentences(_comparison(facts), _prediction(facts))
    # A plan is about its study, so what the prior alone says comes second.
    if design and not design.has_data:
        yield from design.findings()
    for text in (rate, decision):
        if text.slots:
            yield Finding("{text}", text=text)
    if design and design.has_data:
        yield from design.findings()


def _estimate(facts: Facts) -> Text:
    data, sd = facts.arm.data, facts["posterior.sd"]
    mean = Value(facts["posterior.mean"], "percent", sd)
    estimate = mean if facts["estimate"] is None else Value(facts["estimate"], "percent", sd)
    low, high = (Value(end, "percent", min(sd, 3 * end, 3 - 3 * end)) for end in facts["posterior.eti"])
    if not data.trials:
        opening = "Before any data, the rate of success is put at {estimate}."
    elif data.groups and len(data.groups.names) > 1:
        opening = "With {outcome} over all groups, a common rate of success is estimated at {estimate}."
    else:
        opening = "With {outcome}, the rate of success is estimated at {estimate}."
    return sentences(
        Text(opening, outcome=outcome(data.successes, data.trials), estimate=estimate),
        Text(
            "With {level} probability it is {low}, to the digits shown."
            if str(low) == str(high)
            else "With {level} probability it lies between {low} and {high}.",
            level=facts.level,
            low=low,
            high=high,
        ),
        Text(
            "The estimate is the one that keeps the stated cost of error lowest; the average of the possible "
            "rates is {mean}.",
            mean=mean,
        )
        if str(mean) != str(estimate)
        else None,
    )


def _test(facts: Facts) -> Text | None:
    if not (test := facts.keys.test):
        return None
    if test.value in (0, 1):
        return _test_at_end(facts["test.log10_bf10"], percent(test.value)) if facts.arm.data.trials else None
    above, below = facts["test.prob_above"], facts["test.prob_below"]
    if test.alternative == "greater" or (not test.alternative and above >= below):
        return Text(
            "The probability that the rate is above {value} is {p:chance}.",
            value=percent(test.value),
            p=above,
        )
    return Text(
        "The probability that the rate is below {value} is {p:chance}.", value=percent(test.value), p=below
    )


def _test_at_end(log10_factor: float, value: str) -> Text:
    if log10_factor == float("inf"):
        return Text("The data rule out a rate of exactly {value}.", value=value)
    return Text(
        "A rate of exactly {value} remains possible, and the data favour it by a factor of {factor:log10}.",
        value=value,
        factor=-log10_factor,
    )


def _rope(facts: Facts) -> Text | None:
    if not facts.keys.rope:
        return None
    low, high = map(percent, facts.keys.rope)
    template = "The probability of a rate between {low} and {high} is {p:chance}."
    return Text(template, low=low, high=high, p=facts["rope.probability"])


def _groups(facts: Facts) -> Text | None:
    groups = facts.arm.data.groups
    if not groups or len(groups.names) < 2:
        return None
    means = facts.arm.prior.updated(groups.successes, groups.failures).mean()
    low, high = (
        Value(means[index], "percent", (means.max() - means.min()) / 2)
        for index in (means.argmin(), means.argmax())
    )
    return Text(
        "Taken one by one, each of the {count:count} groups has an estimate of {low}."
        if str(low) == str(high)
        else "Taken one by one, the {count:count} groups have estimates from {low} for “{lowest}” "
        "to {high} for “{highest}”.",
        count=len(groups.names),
        low=low,
        high=high,
        lowest=groups.names[means.argmin()],
        highest=groups.names[means.argmax()],
    )


def _conflict(facts: Facts) -> Text | None:
    return Text("The data conflict with what was believed beforehand.") if facts.conflicts() else None


def _comparison(facts: Facts) -> Text | None:
    if not facts.study.control:
        return None
    mean, sd = facts["difference.mean"], 100 * facts["difference.sd"]
    low, high = (Value(100 * end, "number", 100 * facts.difference_unit()) for end in facts["difference.eti"])
    return sentences(
        Text(
            "The control's rate is estimated at {control}. The difference, this rate less the control's, is "
            "{mean} percentage points, and with {level} probability between {low} and {high}.",
            control=Value(facts["control.posterior.mean"], "percent", facts["control.posterior.sd"]),
            mean=Value(100 * mean, "number", sd),
            level=facts.level,
            low=low,
            high=high,
        ),
        Text(
            "The probability that this rate is the higher is {p:chance}.", p=facts["difference.prob_positive"]
        ),
        Text("The control's data conflict with what was believed beforehand.")
        if facts.conflicts("control.")
        else None,
    )


def _prediction(facts: Facts) -> Text | None:
    predict = facts.keys.predict
    if not predict or predict.at_least is None:
        return None
    return Text(
        "Looking ahead, the probability of at least {outcome} is {p:chance}.",
        outcome=outcome(predict.at_least, predict.trials),
        p=facts["predictive.prob_at_least"],
    )
