"""Counts that a belief predicts: future ones from the posterior, and the observed one from the prior."""

from collections.abc import Iterator
from functools import partial

from bayesreport import Block, Figure, Text, Value, sentences
from bayesreport_conjugate_beta.keys import Prediction
from bayesreport_conjugate_beta.maths import evidence
from bayesreport_conjugate_beta.maths.counts import Predictive
from bayesreport_conjugate_beta.report import count_figures
from bayesreport_conjugate_beta.report.facts import Facts

_ILLUSTRATION_TRIALS = 100


def prediction(facts: Facts, predict: Prediction) -> Iterator[Block]:
    words, count, least, mle = facts.words, predict.trials, predict.at_least, facts.arm.observed
    variance, trials = facts["predictive.variance"], words.trial.counted(count)
    counts = facts.count_range(facts["predictive.eti"])
    texts = [
        Text(
            "Another {trials} would bring {counts}, with a chance of at least {level} "
            "(@fig-prediction). The mean is "
            "{mean} and the variance {variance}, of which {share:percent} comes from the uncertain {rate}.",
            trials=trials,
            counts=counts,
            level=facts.level,
            mean=Value(facts["predictive.mean"], "number", variance**0.5 / 10),
            variance=variance,
            share=facts["predictive.variance_parameter"] / variance,
            rate=words.rate,
        ),
        None
        if mle is None
        else Text("A plug-in takes the observed share for the truth, and omits that part."),
    ]
    if least is not None:
        slots = {"count": words.success.counted(least), "p": facts["predictive.prob_at_least"]}
        texts.append(
            Text(
                "The chance of at least {count} is {p:chance}."
                if mle is None
                else "The chance of at least {count} is {p:chance}, where the plug-in gives "
                "{plug_in:chance}.",
                plug_in=None if mle is None else evidence.at_least(least, count - least, mle),
                **slots,
            )
        )
    yield sentences(*texts)
    yield Figure(
        "prediction",
        Text(
            "The chance of each number of {successes} in another {trials}.",
            successes=words.success.many,
            trials=trials,
        ),
        Text("The likely range is {counts}.", counts=counts),
        partial(count_figures.prediction, words, Predictive(facts.arm.posterior, count), mle, least),
        height=1.7,
    )


def shows_expectation(facts: Facts) -> bool:
    """A prior studied alone is easier to judge by the counts that it expects."""
    arm, keys = facts.arm, facts.keys
    return not (arm.data.trials or arm.prior.is_vague or keys.design or keys.control or keys.predict)


def before_the_data(facts: Facts) -> Iterator[Block]:
    if shows_expectation(facts):
        yield from expectation(facts, Predictive(facts.arm.prior, _ILLUSTRATION_TRIALS), None)


def expectation(facts: Facts, expected: Predictive, seen: int | None) -> Iterator[Block]:
    trials, counts = facts.words.trial.counted(expected.trials), facts.count_range(expected.interval(0.95))
    yield Text("In {trials} the prior expects {counts} (@fig-prior-check).", trials=trials, counts=counts)
    draw, note = count_figures.prior_check(facts.words, expected, seen)
    caption = sentences(Text("What the prior predicts for {trials}.", trials=trials), note)
    yield Figure(
        "prior-check", caption, Text("The likely range is {counts}.", counts=counts), draw, height=1.6
    )
