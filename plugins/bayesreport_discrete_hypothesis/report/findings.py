"""The sentences for page one."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from bayesreport import Answer, Assumption, Claim, Finding, Observation, Text, message, sentences
from bayesreport.kit.wording import apart, joined, listed
from bayesreport_discrete_hypothesis.checks import supports
from bayesreport_discrete_hypothesis.maths.belief import probability_of
from bayesreport_discrete_hypothesis.report.model import seen
from bayesreport_discrete_hypothesis.report.wording import stated
from bayesreport_discrete_hypothesis.study import Study

_NAMED = 2
_FEW = 5
_MOST = 0.95
_LEVEL = 0.9
"""A runner-up with this share of the leader's probability is as good as level with it."""

# By the threshold, or by the probability if that says more; and by whether the probability is over it.
_ANSWERS = {
    ("certain", True): message("Only “{name}” is still possible."),
    ("certain", False): message("The hypothesis “{name}” is ruled out."),
    ("extreme", True): message("The hypothesis “{name}” is very likely."),
    ("extreme", False): message("The hypothesis “{name}” is very unlikely."),
    ("high", True): message("The hypothesis “{name}” is more likely than not."),
    ("high", False): message("The hypothesis “{name}” is not established."),
    ("low", True): message("The hypothesis “{name}” cannot be ruled out."),
    ("low", False): message("The hypothesis “{name}” is less likely than not."),
}


def conclusion(study: Study, claim: Claim, holds: bool) -> Text | None:
    if claim.path == "decision.action":
        return _best_action(study)
    if claim.path == "most_probable":
        return _leader(study)
    (kind, _, name), members = claim.path.partition("."), study.event(claim.path)
    if kind == "log10_bayes_factor" and claim.operator[0] == ">" and claim.threshold >= 0:
        return Text(
            "The evidence favours “{name}”." if holds else "The evidence for “{name}” falls short.", name=name
        )
    if members is None or claim.operator in ("==", "!="):
        return None
    p = probability_of(members, study.belief.log_posterior)
    bar = 10 ** min(claim.threshold, 0) if kind == "log10_posterior" else claim.threshold
    upward = claim.operator[0] == ">"
    is_over, is_high = holds == upward, bar > 0.5 or (bar == 0.5 and upward)
    strength = "high" if is_high else "low"
    if isinstance(p, int) or (p > _MOST if is_over else p < 1 - _MOST):
        is_over, strength = p > 0.5, "certain" if isinstance(p, int) else "extreme"
    return Text(_ANSWERS[strength, is_over], name=name)


def blocks(study: Study, claims: Sequence[Claim]) -> Iterator[Finding]:
    keys, claimed = study.keys, [claim.path for claim in claims]
    yield Answer(_best_action(study) if keys.loss else _leader(study))
    if len(study.scores) > _FEW or any(step.likelihood and not step.name for step in keys.evidence):
        count = sum(step.times for step in keys.evidence)
        if count > 1:
            yield Observation("There are {count:count} pieces of evidence.", count=count)
    elif study.scores:
        steps = joined(seen(study, index) for index in range(len(study.scores)))
        yield Observation("The evidence is {steps}.", steps=steps)
    else:
        yield Observation("There is no evidence yet: this is the prior alone.")
    yield Finding(sentences(*_beliefs(study, claimed), _spread(study), _against(study, claims)))
    if keys.loss:
        yield Finding(sentences(_losses(study), _worth(study)))
    elif keys.next:
        name, p, _ = max(study.outcomes, key=lambda outcome: outcome.probability)
        yield Finding("The chance that the next observation is “{name}” is {p:chance}.", name=name, p=p)
    yield Assumption(
        "This assumes that one of the hypotheses is true, and that the pieces of evidence are independent."
        if sum(step.times for step in keys.evidence) > 1
        else "This assumes that one of the hypotheses is true."
    )


def _leader(study: Study) -> Text:
    leaders = [study.names[index] for index in study.belief.leaders]
    first, second = study.belief.ranking[:2]
    if len(leaders) > 1:
        return Text("No hypothesis leads: there is a tie between {names}.", names=listed(leaders))
    if isinstance(study.posterior[first], int):
        return Text(_ANSWERS["certain", True], name=leaders[0])
    if study.posterior[second] > _LEVEL * study.posterior[first]:
        slots = {"name": leaders[0], "other": study.names[second]}
        return Text("The most probable hypothesis is “{name}”, with “{other}” almost level.", **slots)
    return Text("The most probable hypothesis is “{name}”.", name=leaders[0])


def _beliefs(study: Study, claimed: Sequence[str]) -> Iterator[Text]:
    """How belief moved: in what is claimed, or else in the leading hypotheses; and in the first groups."""
    paths = [path for path in claimed if study.event(path) is not None][:_NAMED]
    leading = [study.focus] if len(study.names) == 2 else study.belief.ranking[:_NAMED]
    paths = paths or [f"posterior.{study.names[index]}" for index in leading]
    groups = [f"groups.{name}" for name in study.keys.groups]
    for path in list(dict.fromkeys([*paths, *groups]))[: _NAMED + 1]:
        members, name = study.event(path), path.partition(".")[2]
        assert members is not None
        before, after = (
            probability_of(members, logs) for logs in (study.belief.log_prior, study.belief.log_posterior)
        )
        slots = {"name": name, "before": stated(before), "after": after}
        if path not in claimed:
            yield Text(
                "The probability of “{name}” is {after:chance}; before the evidence it was {before}."
                if study.scores
                else "The probability of “{name}” is {before}.",
                **slots,
            )
        elif study.scores:
            yield Text("Before the evidence, the probability of “{name}” was {before}.", **slots)


def _spread(study: Study) -> Text | None:
    needed = int(np.searchsorted(np.sort(study.posterior)[::-1].cumsum(), _MOST - 1e-12)) + 1
    spread = Text(
        "It takes {needed:count} of the {count:count} hypotheses to hold {most:percent} of the probability.",
        needed=needed,
        count=len(study.names),
        most=_MOST,
    )
    return spread if needed > _FEW else None


def _against(study: Study, claims: Sequence[Claim]) -> Text | None:
    least = min(supports(study, claims).values(), default=0)
    sentence = Text(
        "The evidence points the other way, by {factor:log10} to 1, so the verdict rests on the prior.",
        factor=-least / math.log(10),
    )
    return sentence if least < -0.01 else None


def _best_action(study: Study) -> Text:
    best = [study.actions[index] for index in study.decision.best]
    if len(best) > 1:
        return Text("The actions {names} are equally good.", names=listed(best))
    return Text("The best action is “{name}”.", name=best[0])


def _losses(study: Study) -> Text:
    expected, best = study.decision.expected_loss.tolist(), study.decision.best[0]
    second = min((index for index in range(len(expected)) if index != best), key=expected.__getitem__)
    return Text(
        "The expected loss is {loss} for “{name}” and {other_loss} for “{other}”.",
        name=study.actions[best],
        other=study.actions[second],
        loss=apart(expected[best], expected[second]),
        other_loss=apart(expected[second], expected[best]),
    )


def _worth(study: Study) -> Text | None:
    if study.value_of_next is None:
        return None
    return Text(
        "One more observation is worth making first if it costs less than {worth}."
        if study.value_of_next
        else "One more observation would not change the action.",
        worth=study.value_of_next,
    )
