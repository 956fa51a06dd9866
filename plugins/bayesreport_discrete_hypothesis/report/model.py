"""The evidence, and what each hypothesis says of it."""

from collections.abc import Iterator
from statistics import fmean

from bayesreport import Block, Column, Plural, Table, Text, Value, say
from bayesreport.kit.wording import as_typed, joined, percent, quoted
from bayesreport_discrete_hypothesis.evidence import (
    BetaRate,
    Binomial,
    Categorical,
    Evidence,
    Normal,
    Poisson,
    Step,
)
from bayesreport_discrete_hypothesis.report.wording import ROWS, abridged, leading, step_name
from bayesreport_discrete_hypothesis.study import Study


def blocks(study: Study) -> Iterator[Block]:
    names = [study.names[index] for index in leading(study)]
    yield Text("@tbl-evidence gives what each hypothesis says of the evidence.")
    yield Table(
        "evidence",
        abridged(study, Text("The evidence, and its model under each hypothesis.")),
        [Column(heading, "text") for heading in (say("Evidence"), say("Model"), *names)],
        [
            [_described(step_name(study, index), step, _data(step.evidence)), *_model(step.evidence, names)]
            for index, step in enumerate(study.keys.evidence)
        ],
        rows_shown=ROWS,
    )


def seen(study: Study, index: int) -> str:
    """A step as a sentence names it."""
    step = study.keys.evidence[index]
    if not step.name and (data := _data(step.evidence)):
        return _described(data, step)
    return _described(quoted(step_name(study, index)), step, _data(step.evidence))


def _described(name: str, step: Step, data: str | None = None) -> str:
    repeats = None if step.times == 1 else say("seen {times:count} times", times=step.times)
    details = "; ".join(filter(None, [data, repeats]))
    return f"{name} ({details})" if details else name


def _data(evidence: Evidence) -> str | None:
    match evidence:
        case Binomial(successes=successes, trials=trials):
            return say("{successes:count} of {trials:count}", successes=successes, trials=trials)
        case Categorical(counts=counts):
            return joined(f"{Value(count)} × {outcome}" for outcome, count in counts.items())
        case Poisson(count=count, exposure=exposure):
            return say(
                "a count of {count:count}"
                if exposure == 1
                else "a count of {count:count} in an exposure of {exposure}",
                count=count,
                exposure=as_typed(exposure),
            )
        case Normal(values=values):
            count, error = len(values), evidence.sd_under(next(iter(evidence.mean))) / len(values) ** 0.5
            centre = fmean(values)
            mean = (
                as_typed(values[0])
                if count == 1
                else Value(centre, uncertainty=max(error, abs(centre) * 1e-12))
            )
            forms = Plural(
                "a measurement of {mean}", "{count:count} measurements with a mean of {mean}", count
            )
            return say(forms, count=count, mean=mean)
    return None


def _model(evidence: Evidence, names: list[str]) -> list[str]:
    """What the numbers are, and then those of each hypothesis."""
    match evidence:
        case Binomial(rate=rates):
            return [say("Binomial rate"), *(_rate(rates[name]) for name in names)]
        case Poisson(rate=means):
            return [say("Poisson rate"), *(as_typed(means[name]) for name in names)]
        case Categorical(counts=counts, probabilities=chances):
            rows = (joined(percent(chances[name].get(outcome, 0)) for outcome in counts) for name in names)
            return [say("Chances, in that order"), *rows]
        case Normal(mean=means):
            pairs = (f"{as_typed(means[name])} ({as_typed(evidence.sd_under(name))})" for name in names)
            return [say("Normal mean (sd)"), *pairs]
    printed = percent if max(evidence.values.values()) <= 1 else as_typed
    return [say("Likelihood"), *(printed(evidence.values[name]) for name in names)]


def _rate(rate: float | BetaRate) -> str:
    return (
        say("Beta({alpha},\u00a0{beta})", alpha=as_typed(rate.alpha), beta=as_typed(rate.beta))
        if isinstance(rate, BetaRate)
        else percent(rate)
    )
