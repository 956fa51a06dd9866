"""What the data say of one value of the rate: probabilities, Bayes factors and p-values."""

import math
from collections.abc import Iterator

from bayesreport import Block, Column, Table, Text, Value, say, sentences
from bayesreport.kit.wording import capitalised, percent
from bayesreport_conjugate_beta.keys import PointTest
from bayesreport_conjugate_beta.report.facts import Facts, cell


def _bayes_factor(log10_factor: float, value: str) -> Text:
    if math.isinf(log10_factor):
        return Text("The data rule out exactly {value}.", value=value)
    if abs(log10_factor) < math.log10(3):
        return Text("The data do little to tell the prior from exactly {value}.", value=value)
    return Text(
        "The data are {factor:log10} times as probable under the prior as at exactly {value}."
        if log10_factor > 0
        else "The data are {factor:log10} times as probable at exactly {value} as under the prior.",
        factor=abs(log10_factor),
        value=value,
    )


def point_test(facts: Facts, test: PointTest) -> Iterator[Block]:
    value = percent(test.value)
    if not facts.arm.data.trials or facts.arm.data.proxy:
        yield Text(
            "The chance that the {rate} is above {value} is {p:chance}.",
            rate=facts.words.own_rate,
            value=value,
            p=facts["test.prob_above"],
        )
        return
    yield sentences(
        Text("@tbl-test weighs the evidence about {value}.", value=value),
        _bayes_factor(facts["test.log10_bf10"], value),
        _stopping_rules(facts) if test.alternative else None,
    )
    sides = {
        say("Above {value}", value=value): ("prob_above", "log10_bf_above"),
        say("Below {value}", value=value): ("prob_below", "log10_bf_below"),
        say("Either side"): (None, "log10_bf10"),
    }
    rows = [
        [
            side,
            chance and Value(facts[f"test.{chance}"], "chance"),
            cell(Value(facts[f"test.{factor}"], "log10")),
        ]
        for side, (chance, factor) in sides.items()
    ]
    columns = [
        Column(capitalised(facts.words.own_rate), "text"),
        Column(say("Chance"), "chance"),
        Column(say("Bayes factor against exactly {value}", value=value)),
    ]
    caption = Text(
        "Evidence about {value}. A one-sided Bayes factor cuts the prior to that side.", value=value
    )
    yield Table("test", caption, columns, rows)


def _stopping_rules(facts: Facts) -> Text:
    fixed, open_ended = (
        Value(facts[f"test.p_value.{name}"], "probability") for name in ("binomial", "negative_binomial")
    )
    if open_ended.raw is None or str(fixed) == str(open_ended):
        return Text("The one-sided p-value is {fixed}.", fixed=fixed)
    return Text(
        "The one-sided p-value depends on why the study stopped: it is {fixed} if the number of {trials} was "
        "fixed in advance, and {open_ended} if the number of {failures} was. The posterior is the same "
        "in both "
        "cases, since the two likelihoods are proportional.",
        fixed=fixed,
        open_ended=open_ended,
        trials=facts.words.trial.many,
        failures=facts.words.failure.many,
    )
