"""The standard searches for what would change a verdict: other outcomes, and other weights of the priors."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from bayesreport import Overrides, Search, Text, Value, say
from bayesreport.kit.standard import sceptical_prior
from bayesreport.kit.wording import percent
from bayesreport_conjugate_beta.outcome_searches import FEW_POINTS, outcome_searches, whose
from bayesreport_conjugate_beta.prior_keys import LARGEST_PARAMETER
from bayesreport_conjugate_beta.report.facts import Facts
from bayesreport_conjugate_beta.study import Study

FACTOR = 4
"""A prior worth this many times fewer or more trials would surprise nobody."""
FAR = 10
"""The distance of a prior that hardly anyone would hold."""
_QUANTILE_OF_A_COMPARISON = re.compile(r"(difference|ratio)\.(eti|median)")


def rounded(rate: float) -> float:
    """A rate to three digits of its distance from the nearer end."""
    near = float(f"{max(min(rate, 1 - rate), 1e-12):.3g}")
    return near if rate <= 0.5 else 1 - near


def is_spike(mean: float, strength: float) -> bool:
    """Whether a prior is so weak for its mean that it piles up at the nearer end, and not round the mean."""
    near = min(mean, 1 - mean)
    return near < 0.2 and near * strength < 0.25


def centre_of(study: Study) -> float:
    """The rate that a sceptic expects: the one that the analysis compares with, or else the prior mean."""
    keys = study.keys
    if keys.test and 0 < keys.test.value < 1:
        return keys.test.value
    if study.design and study.design.threshold:
        return study.design.threshold
    if study.control:
        return rounded(study.control.posterior.mean() + (keys.margin or 0))
    return rounded((study.arm.posterior if study.league else study.arm.prior).mean())


def instead(prior: Any, prefix: str = "") -> dict[str, Any]:
    """This prior in place of the whole stated one."""
    return {f"{prefix}prior": prior, f"{prefix}history": None, f"{prefix}robust": None}


def searches(facts: Facts) -> Iterator[Search]:
    # A quantile of a comparison is a search of its own, over integrals.
    is_costly = any(_QUANTILE_OF_A_COMPARISON.search(claim.path) for claim in facts.claims)
    return (replace(search, points=FEW_POINTS) if is_costly else search for search in _searches(facts))


def _searches(facts: Facts) -> Iterator[Search]:
    study, words = facts.study, facts.words
    arms = list(zip(study.arms, ("", "control."), (words.name, words.control), strict=False))
    for arm, prefix, name in arms:
        yield from outcome_searches(facts, arm, prefix, name if study.control else None)
    # A strong prior also says that a proxy tells nothing, so it would be no sceptic's.
    if not facts.arm.data.proxy:
        yield _strength(facts)
    for arm, prefix, name in arms:
        if arm.keys.history:
            yield _borrowing(facts, arm.keys.history.weight, prefix, name if study.control else None)
        if arm.keys.robust:
            yield _safeguard(arm.keys.robust, prefix, name if study.control else None)


def _apart(number: float, other: float, kind: Any = "number") -> Value:
    """A number to two digits, or to as many as tell it from the stated one."""
    gap = abs(number - other)
    return Value(number, kind, min(number, 5 * gap) if gap > 1e-6 * number else number)


def _strength(facts: Facts) -> Search:
    study, prior, centre = facts.study, facts.arm.prior, centre_of(facts.study)
    largest = 100 * max(10, facts.arm.data.trials, float(f"{prior.ess():.1g}"))
    is_stated = prior.is_one_beta and abs(prior.mean() - centre) < 1e-9 * centre and prior.ess() >= 0.1
    slots = {"centre": percent(round(centre, 15)), "trials": facts.words.trial.many}

    def overrides(strength: float) -> Overrides:
        sceptic = {"mean": centre, "strength": strength}
        return instead(sceptic) | (instead(sceptic, "control.") if study.pairs is not None else {})

    def sentence(strength: float, upward: bool, holds: bool) -> Text:
        rate = facts.words.own_rate if study.pairs is None else facts.words.rate
        if not upward and is_spike(centre, strength):
            return Text(
                "A prior belief that the {rate} is most likely very close to {end} would change the verdict.",
                rate=rate,
                end=percent(round(centre)),
            )
        return sceptical_prior(upward, rate, size=_apart(strength, prior.ess()), **slots)

    return Search(
        "prior_strength",
        say("worth of a prior at {centre}, in {trials}", **slots),
        overrides,
        0.1,
        min(largest, 0.99 * LARGEST_PARAMETER),
        "log",
        stated=prior.ess() if is_stated else None,
        sentence=sentence,
        distance=lambda strength: (
            FAR if is_spike(centre, strength) else 1 + abs(math.log(strength / facts.arm.worth, FACTOR))
        ),
        subject="prior",
    )


def _weight_search(name: str, label: str, path: str, weight: float) -> Search:
    def sentence(value: float, upward: bool, holds: bool) -> Text:
        return Text(
            "The verdict would change if the {label} were above {value}, and not {stated}."
            if upward
            else "The verdict would change if the {label} were below {value}, and not {stated}.",
            label=label,
            value=_apart(value, weight, "percent"),
            stated=percent(weight),
        )

    return Search(
        name,
        label,
        lambda value: {path: value},
        0,
        1,
        stated=weight,
        sentence=sentence,
        distance=lambda value: abs(value - weight) / 0.25,
        subject="prior",
        kind="percent",
    )


def _borrowing(facts: Facts, weight: float, prefix: str, name: str | None) -> Search:
    label = whose(say("weight of the earlier {trials}", trials=facts.words.trial.many), name)
    return _weight_search(
        "control_borrowing" if prefix else "borrowing", label, f"{prefix}history.weight", weight
    )


def _safeguard(weight: float, prefix: str, name: str | None) -> Search:
    label = whose(say("allowance for a wrong prior"), name)
    return _weight_search("control_robust" if prefix else "robust", label, f"{prefix}robust", weight)
