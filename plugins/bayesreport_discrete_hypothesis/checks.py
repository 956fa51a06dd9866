"""Checks that the evidence bears the verdict: that some hypothesis fits, and that no tie or prior decides."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from bayesreport import Check, Claim, Repair, Text, look_up, message
from bayesreport.kit.wording import apart, listed
from bayesreport_discrete_hypothesis.maths.belief import Belief, normalised
from bayesreport_discrete_hypothesis.maths.decision import Decision
from bayesreport_discrete_hypothesis.maths.fit import Fit
from bayesreport_discrete_hypothesis.study import Study
from bayesreport_discrete_hypothesis.values import belief_values

TITLES = {
    "fit": message("Some hypothesis fits"),
    "conflict": message("Prior and data agree"),
    "support": message("The data support the claim"),
    "tie": message("No tie"),
}

RARE = 0.002
"""Evidence contradicts a hypothesis if its chance under that hypothesis is below this."""
_MOST_TESTED = 20
_OF_THE_POSTERIOR = (
    *("posterior", "log10_posterior", "exact", "steps", "as_prior"),
    *("most_probable", "groups", "decision", "next"),
)
_MISSES = {
    "count": message("“{name}” expects a total of about {expected}, and {seen} was seen."),
    "mean": message("“{name}” expects a mean of {expected}, and {seen} was seen."),
    "spread": message("“{name}” expects a standard deviation of {expected}, and {seen} was seen."),
}


def checks(study: Study, claims: Sequence[Claim]) -> Iterator[Check]:
    yield from _fit(study)
    yield from _evidence(study, claims)
    yield from _tie(study, claims)


def _fit(study: Study) -> Iterator[Check]:
    """Hypotheses that misfit must hold half of the posterior, which bounds the rate of false alarms."""
    belief, misfitting = study.belief, 0.0
    for index in belief.ranking[:_MOST_TESTED]:
        if not (found := study.fit(index)):
            return
        if found.p >= RARE:
            sentence = Text("The evidence is within what “{name}” predicts.", name=study.names[index])
            yield Check("fit", True, sentence, evidence=_p_value(found))
            return
        if (misfitting := misfitting + study.posterior[index]) > 0.5:
            break
    yield _misfit(study)


def _misfit(study: Study) -> Check:
    logs, leader = study.belief.log_likelihood, study.names[study.belief.ranking[0]]
    found = study.fit(study.belief.ranking[0])
    assert found
    aspect, seen, expected, *_ = found.worst
    miss = Text(_MISSES[aspect], name=leader, seen=apart(seen, expected), expected=apart(expected, seen))
    cure = Text("Check the figures, or add a hypothesis that can explain them.")
    sentence, doubted = Text("No hypothesis fits the evidence."), (*_OF_THE_POSTERIOR, "log10_bayes_factor")
    check = Check("fit", False, sentence, doubted, (), miss, cure, _p_value(found))
    likeliest = [index for index in np.argsort(-logs)[:_MOST_TESTED].tolist() if logs[index] > -math.inf]
    fitting = next((i for i in likeliest if not (other := study.fit(i)) or other.p >= RARE), None)
    if fitting is None:
        return check
    slots = {"name": study.names[fitting], "leader": leader}
    sentence = Text("The evidence fits “{name}”, but not “{leader}”, which comes out most probable.", **slots)
    if fitting != likeliest[0]:
        return replace(check, sentence=sentence)
    equal = Study(study.keys, Belief(normalised(np.zeros(len(logs))), logs))
    repair = Repair(Text("With an equal prior"), belief_values(equal))
    return Check("conflict", False, sentence, _OF_THE_POSTERIOR, [repair], miss, None, check.evidence)


def _p_value(found: Fit) -> Text:
    return Text("Deviance tests; the least p is {p:chance}.", p=max(found.p, 1e-9))


def supports(study: Study, claims: Sequence[Claim]) -> dict[str, float]:
    """By path, the log Bayes factor for each claim on belief that holds; NaN if the prior is certain."""
    values = belief_values(study)
    return {
        claim.path: support
        for claim in claims
        if (support := _log_support(study, claim)) is not None and claim.holds(look_up(values, claim.path))
    }


def _log_support(study: Study, claim: Claim) -> float | None:
    belief, members = study.belief, study.event(claim.path)
    if claim.path == "most_probable" and claim.operator == "==" and claim.constant in study.keys.weights:
        # The claim ranks one hypothesis above each rival, so it is weighed against the strongest.
        members, logs = study.members([claim.constant]), belief.log_likelihood
        rivals = ~members & (belief.log_prior > -math.inf)
        return float(logs[members][0]) - float(logs[rivals].max()) if rivals.any() else math.nan
    if members is None or claim.operator in ("==", "!="):
        return None
    return (1 if claim.operator[0] == ">" else -1) * belief.log_bayes_factor(members)


def _evidence(study: Study, claims: Sequence[Claim]) -> Iterator[Check]:
    """A rare disease stays unlikely after one positive test: weak evidence to the contrary is no fault."""
    if not (found := supports(study, claims)):
        return
    if unmoved := [path for path, support in found.items() if math.isnan(support) or not study.is_informed]:
        sentence = Text("The rule is met by the prior alone, not by any evidence.")
        yield Check("support", False, sentence, unmoved)
        return
    least = min(found.values())
    factor = Text("The Bayes factor for the claim is {factor:log10}.", factor=least / math.log(10))
    if against := [path for path, support in found.items() if support < math.log(RARE)]:
        sentence = Text("The rule is met only because the prior outweighs strong evidence to the contrary.")
        yield Check("support", False, sentence, against, evidence=factor)
    else:
        sentence = Text(
            "Among these hypotheses, the evidence favours the claim."
            if least > 0
            else "The evidence does not favour the claim, but is far from ruling it out."
        )
        yield Check("support", True, sentence, evidence=factor)


def _tie(study: Study, claims: Sequence[Claim]) -> Iterator[Check]:
    choices = [(claim, names) for claim in claims if (names := _best(study, claim.path))]
    if tied := [(claim, names) for claim, names in choices if len(names) > 1 and claim.constant in names]:
        sentence = Text("There is a tie between {names}.", names=listed(tied[0][1]))
        yield Check("tie", False, sentence, [claim.path for claim, _ in tied])
    elif choices:
        yield Check("tie", True, Text("No tie decides the claim."))


def _best(study: Study, path: str) -> list[str]:
    """All that are level in first place, for a value that names just one."""
    if path == "most_probable":
        return [study.names[index] for index in study.belief.leaders]
    beliefs = {"decision.action": study.belief.log_posterior} if study.keys.loss else {}
    if study.keys.loss and path.startswith("next.action."):
        beliefs = {
            f"next.action.{o.name}": o.log_posterior for o in study.outcomes if o.log_posterior is not None
        }
    best = Decision(study.loss, np.exp(beliefs[path])).best if path in beliefs else []
    return [study.actions[index] for index in best]
