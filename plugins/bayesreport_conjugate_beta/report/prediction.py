"""Counts that a belief predicts: future ones from the posterior, and the observed one from the prior."""

from collections.abc import Iterator
from functools import partial

from bayesreport import Block, Column, Figure, Formula, Heading, Table, Text, Value, sentences
from bayesreport_conjugate_beta.keys import Prediction
from bayesreport_conjugate_beta.maths import evidence
from bayesreport_conjugate_beta.maths.counts import Predictive
from bayesreport_conjugate_beta.report import count_figures
from bayesreport_conjugate_beta.report.facts import (
    CONFLICT_BELOW,
    Facts,
    count_range,
    successes,
    trials,
)
from bayesreport_conjugate_beta.study import Arm

_ILLUSTRATION_TRIALS = 100
_BETA_BINOMIAL = (
    r"P(y \mid s) = \binom{m}{y} \frac{B(\alpha + s + y, \; \beta + n - s + m - y)}"
    r"{B(\alpha + s, \; \beta + n - s)}"
)
_AVERAGED = (
    r"P(y \mid s) = \int_0^1 \binom{m}{y} \, \theta^y (1 - \theta)^{m - y} \, p(\theta \mid s) \, d\theta"
)


def prediction(facts: Facts, predict: Prediction) -> Iterator[Block]:
    mle, count = facts.arm.mle, predict.trials
    sd = facts["predictive.variance"] ** 0.5
    mean = Value(facts["predictive.mean"], "number", sd / 10)
    yield Heading("Prediction")
    yield Text("Averaged over the uncertain rate, the probability of *y* successes in *m* further trials is")
    yield Formula(_BETA_BINOMIAL if facts.arm.posterior.is_one_beta else _AVERAGED, "predictive")
    yield sentences(
        Text(
            "In {trials} the expected number of successes is {mean}, and the probability of {counts} is at "
            "least {level}. Uncertainty about the rate makes up {share:percent} of the variance "
            "(@tbl-prediction).",
            trials=trials(count),
            mean=mean,
            counts=count_range(facts["predictive.eti"]),
            level=facts.level,
            share=facts["predictive.variance_parameter"] / facts["predictive.variance"],
        ),
        Text(
            "@fig-prediction shows the distribution. With no data there is no plug-in prediction to compare."
        )
        if mle is None
        else Text(
            "A plug-in takes the observed share for the true rate and omits that part (@fig-prediction)."
        ),
    )
    names = {
        "variance": "Variance",
        "variance_sampling": "Variance from sampling",
        "variance_parameter": "Variance from the uncertain rate",
    }
    rows: list[list[object]] = [
        ["Mean", mean],
        *([label, facts[f"predictive.{name}"]] for name, label in names.items()),
    ]
    columns = [Column("Number of successes", "text"), Column("Prediction")]
    if (least := predict.at_least) is not None:
        rows.append(
            [f"Probability of at least {least:,}", Value(facts["predictive.prob_at_least"], "probability")]
        )
    if mle is not None:
        variance = count * mle * (1 - mle)
        plug_in: list[object] = [Value(count * mle, "number", sd / 10), variance, variance, 0]
        if least is not None:
            plug_in.append(Value(evidence.at_least(least, count - least, mle), "probability"))
        rows = [[*row, other] for row, other in zip(rows, plug_in, strict=True)]
        columns.append(Column("Plug-in"))
    yield Table("prediction", Text("Successes in {trials} to come.", trials=trials(count)), columns, rows)
    yield Figure(
        "prediction",
        Text("The probability of each number of successes in {trials} to come.", trials=trials(count)),
        Text("The predicted counts have mean {mean} and sd {sd}.", mean=mean, sd=sd),
        partial(count_figures.prediction, Predictive(facts.arm.posterior, count), mle, least),
        height=2.0,
    )


def prior_checks(facts: Facts) -> Iterator[Block]:
    yield Heading("Check of the prior")
    yield from _prior_check(facts, facts.arm, "")
    if control := facts.study.control:
        yield from _prior_check(facts, control, "control.")


def _prior_check(facts: Facts, arm: Arm, prefix: str) -> Iterator[Block]:
    seen, name = arm.data, f"{prefix}prior-check".replace(".", "-")
    if arm.prior.is_uniform:
        yield Text(
            "The control's uniform prior makes every count equally probable, so no data can conflict with it."
            if prefix
            else "A uniform prior makes every count equally probable, so no data can conflict with it."
        )
        return
    size = seen.trials or (facts.study.design.trials if facts.study.design else _ILLUSTRATION_TRIALS)
    expected = Predictive(arm.prior, size)
    ends = facts[f"{prefix}prior_predictive.eti"] if seen.trials else expected.interval(facts.keys.level)
    is_drawn = not facts.is_vague(prefix)
    yield sentences(
        Text(
            "In {trials} the control's prior predicts {counts}, with a probability of at least {level}."
            if prefix
            else "In {trials} the prior predicts {counts}, with a probability of at least {level}.",
            trials=trials(size),
            counts=count_range(ends),
            level=facts.level,
        ),
        Text(f"@fig-{name} shows the whole distribution.") if is_drawn else None,
        _conflict(facts, prefix, seen.successes) if seen.trials else None,
    )
    if not is_drawn:
        return
    draw, note = count_figures.prior_check(expected, seen.successes if seen.trials else None)
    caption = (
        "What the control's prior predicts for {trials}."
        if prefix
        else "What the prior predicts for {trials}."
    )
    yield Figure(
        name,
        sentences(Text(caption, trials=trials(size)), note),
        Text("The probability of each count; the likely range is {counts}.", counts=count_range(ends)),
        draw,
        height=1.7,
    )


def _conflict(facts: Facts, prefix: str, seen: int) -> Text:
    p = facts[f"{prefix}conflict_p"]
    if facts.conflicts(prefix):
        reading = Text(
            "That is below {bar}: the data conflict with the prior, which needs a second look.",
            bar=CONFLICT_BELOW,
        )
    elif p < CONFLICT_BELOW:
        reading = Text("That is small only because a vague prior spreads its middling counts thinly.")
    else:
        reading = Text("This check shows no conflict.")
    measure = "Counts no more probable than the observed {seen} have a total probability of {p:probability}."
    return sentences(Text(measure, seen=successes(seen), p=p), reading)
