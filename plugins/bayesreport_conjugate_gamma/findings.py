"""What page one says."""

from collections.abc import Iterator

import numpy as np

from bayesreport import Answer, Assumption, Finding, Observation, Value, look_up
from bayesreport.kit.estimates import at_level, probably
from bayesreport.kit.sides import likelier_side
from bayesreport.kit.wording import capitalised, quoted
from bayesreport_conjugate_gamma.study import Arm, Study
from bayesreport_conjugate_gamma.words import Wording, group_of


def _claimed_group(words: Wording) -> str:
    """The group that the first claim is about, if it has an estimate."""
    group = next((group_of(side) for claim in words.context.claims if (side := words.side(claim))), "")
    return group if group and look_up(words.study.values, "groups")[group]["posterior"] else ""


def observations(words: Wording) -> Iterator[Finding]:
    study, group = words.study, _claimed_group(words)
    for arm, name, key in zip(study.arms, words.names, ("prior", "control.prior"), strict=False):
        events, exposure = arm.totals
        if group and arm is study.arm:
            (events, exposure), name = (each[arm.names.index(group)] for each in arm.groups), quoted(group)
        is_named, outcome = bool(study.control or group), words.counted(events, exposure)
        if not exposure:
            yield Observation(
                "There are no data for {name}." if is_named else "There are no data.", name=name
            )
        else:
            yield Observation(
                "{name}: {outcome}." if is_named else "The data show {outcome}.",
                name=capitalised(name),
                outcome=outcome,
            )
        if arm.prior.rate > exposure / 10 or key in words.context.looked_up:
            yield Observation(
                "For {name}, prior belief counts as {size}."
                if study.control
                else "Prior belief counts as {size}.",
                name=name,
                size=words.counted(*(float(f"{each:.3g}") for each in arm.prior)),
            )


def findings(words: Wording, study: Study) -> Iterator[Finding]:
    """Of the stated study, or of a repair."""
    keys, values, claimed = study.keys, study.values, {claim.path for claim in words.context.claims}
    subjects = {side.subject for claim in words.context.claims if (side := words.side(claim))}
    is_compared = study.control and (not subjects or subjects & {"ratio", "efficacy"})
    yield from _comparison(words, study) if is_compared else _rate(words, study)
    if keys.test and not any("test.prob_" in path for path in claimed):
        below, above = values["test"].values()
        yield likelier_side(words.own_rate, words.scale.typed(keys.test.value), above, below)
    if keys.margin and not any(path.endswith("_margin") for path in claimed):
        above, below = (values["ratio"][f"prob_{way}_margin"] for way in ("above", "below"))
        yield likelier_side(words.own_rate, words.times(keys.margin), above, below)
    if keys.predict:
        yield from _prediction(words, study, claimed)
    if np.count_nonzero(study.arm.groups[1]) > 1 and (not claimed or study is not words.study):
        yield _range(words, study.arm)
    yield Assumption(
        "This assumes that {events} occur independently, at a steady rate.", events=words.event.many
    )


def _rate(words: Wording, study: Study) -> Iterator[Finding]:
    group, scale, level = _claimed_group(words), words.scale, study.keys.level
    belief = (look_up(study.values, "groups")[group] if group else study.values)["posterior"]
    rate = words.rate_for(quoted(group)) if group else words.own_rate
    low, high = scale.between(belief["eti"])
    if belief["eti"][0] < belief["eti"][1] / 1000 and not words.context.claims:
        # With next to nothing seen, the estimate would be the prior's.
        yield Answer("The {rate} is probably below {high}.", rate=rate, high=high)
        yield from at_level(level)
        return
    if study is words.study:
        yield Answer(
            "The {rate} is about {mean}.", rate=rate, mean=scale.shown(belief["mean"], belief["eti"])
        )
    yield from probably(rate, level, low, high)


def _comparison(words: Wording, study: Study) -> Iterator[Finding]:
    median, (low, high) = study.values["ratio"]["median"], study.values["ratio"]["eti"]
    slots = {"rate": words.rate, "name": words.names[0], "other": words.names[1]}
    if low < 1 < high:
        yield Answer("The {rate} is not clearly different for {name} and for {other}.", **slots)
    else:
        yield Answer(
            "The {rate} is higher for {name} than for {other}."
            if median > 1
            else "The {rate} is lower for {name} than for {other}.",
            **slots,
        )
    if high < 1:
        first, second = (Value(1 - end, "percent", min((high - low) / 4, 3 * end)) for end in (high, low))
        yield Finding(
            "The {rate} is probably between {low} and {high} lower for {name} than for {other}.",
            low=first,
            high=second,
            **slots,
        )
    else:
        first, second = (Value(end, "number", min((high - low) / 4, end)) for end in (low, high))
        yield Finding(
            "The {rate} for {name} is probably between {low} and {high} times that for {other}.",
            low=first,
            high=second,
            **slots,
        )
    yield from at_level(study.keys.level)


def _prediction(words: Wording, study: Study, claimed: set[str]) -> Iterator[Finding]:
    predictive, terms = look_up(study.values, "predictive"), words.terms()
    low, high = look_up(predictive, "eti")
    if high:
        yield Finding(
            "In a further {future}, expect {low:count} to {high}.",
            low=low,
            high=words.event.counted(high),
            **terms,
        )
    if "prob_at_least" in predictive and "predictive.prob_at_least" not in claimed:
        chance = predictive["prob_at_least"]
        yield Finding("The chance of at least {at_least} in {future} is {p:chance}.", p=chance, **terms)
    elif not low and "predictive.prob_none" not in claimed:
        chance = predictive["prob_none"]
        yield Finding("The chance of no {events} in {future} is {p:chance}.", p=chance, **terms)


def _range(words: Wording, arm: Arm) -> Finding:
    rates = [(events / size, name) for events, size, name in zip(*arm.groups, arm.names, strict=True) if size]
    (low, lowest), (high, highest) = min(rates), max(rates)
    if low == high:
        return Finding("The observed rate is the same in every group.")
    return Finding(
        "The observed rates run from {low} for {lowest} to {high} for {highest}.",
        low=words.scale.bare(low, (low, high)),
        high=words.scale.shown(high, (low, high)),
        lowest=quoted(lowest),
        highest=quoted(highest),
    )
