"""Estimates in sentences, and what page one says of them where there is no claim."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from bayesreport import Answer, Finding, Text, say
from bayesreport.kit.wording import joined, quoted
from bayesreport_normal_missing_data.maths.assumptions import ChiSquare
from bayesreport_normal_missing_data.report.wording import Wording
from bayesreport_normal_missing_data.study import Study
from bayesreport_normal_missing_data.subjects import Subject

LISTED = 8
"""The most estimates that page one gives after the first."""


def direction(study: Study, words: Wording, subject: Subject, above: bool, shown: bool) -> Text | None:
    """The sign of a difference or a slope, in plain words."""
    name = words.name(subject.name)
    if subject.kind == "difference":
        slots = {"name": name, "group": quoted(subject.group), "baseline": quoted(study.subjects.baseline)}
        if shown:
            return Text(
                "On average, {name} is higher in {group} than in {baseline}."
                if above
                else "On average, {name} is lower in {group} than in {baseline}.",
                **slots,
            )
        return Text(
            "It is not shown that {name} is higher in {group} than in {baseline}."
            if above
            else "It is not shown that {name} is lower in {group} than in {baseline}.",
            **slots,
        )
    if subject.kind != "slope" or not study.keys.regression:
        return None
    slots = {"name": name, "outcome": words.name(study.keys.regression.outcome)}
    if shown:
        return Text(
            "On average, {outcome} rises with {name}."
            if above
            else "On average, {outcome} falls as {name} rises.",
            **slots,
        )
    return Text(
        "It is not shown that {outcome} rises with {name}."
        if above
        else "It is not shown that {outcome} falls as {name} rises.",
        **slots,
    )


def slots_of(study: Study, words: Wording, subject: Subject) -> dict[str, Any]:
    belief = study.belief(subject)
    return {
        "label": words.label(subject),
        "estimate": words.amount(subject, words.estimate(subject, belief)),
        "low": words.value(subject, belief.eti[0]),
        "high": words.amount(subject, belief.eti[1]),
        "level": words.level,
    }


def estimate_of(study: Study, words: Wording, subject: Subject, repair: Text | None = None) -> Finding:
    slots = slots_of(study, words, subject)
    if repair:
        return Finding(
            "{repair}, the {label} is about {estimate} ({level} interval {low} to {high}).",
            repair=repair,
            **slots,
        )
    return Finding("The {label} is about {estimate} ({level} interval {low} to {high}).", **slots)


def unclaimed(study: Study, words: Wording, repair: Text | None) -> Iterator[Finding]:
    main, *others = study.focus
    if main.kind == "group" or (main.kind == "difference" and len(study.subjects.compared) > 1):
        yield from _groups(
            study,
            words,
            [each for each in study.focus if (each.kind, each.name) == (main.kind, main.name)],
            repair,
        )
        return
    if others and not repair and _are_peers(study):
        yield _all_means(study, words)
        return
    belief, slots = study.belief(main), slots_of(study, words, main)
    is_clear = belief.eti[0] * belief.eti[1] > 0
    if said := not repair and direction(study, words, main, belief.median > 0, is_clear):
        yield Answer(said if is_clear or main.kind == "slope" else _alike(words, main))
    if said or repair:
        yield estimate_of(study, words, main, repair)
    else:
        yield Answer("The {label} is about {estimate}.", **slots)
        yield Finding("The {level} interval runs from {low} to {high}.", **slots)
    if repair and 0 < len(others) <= LISTED:  # The tables hold only the discredited estimates.
        yield Finding(
            "Likewise: {items}.",
            items="; ".join(_item(study, words, each, _short_label(study, words, each)) for each in others),
        )
    elif len(others) > LISTED and not repair:
        yield Finding("The tables give all {count:count} estimates.", count=len(study.focus))


def _are_peers(study: Study) -> bool:
    """Whether only means are asked for, and no plan, log or count of gaps marks one as the outcome."""
    keys = study.keys
    if study.main.kind != "mean" or keys.recovery or keys.allocation or keys.log:
        return False
    seen = np.sort(study.patterns.seen) if study.patterns else [0, 0]
    return bool(seen[0] >= 0.9 * seen[1])


def _all_means(study: Study, words: Wording) -> Answer:
    means = sorted(study.focus, key=lambda subject: study.names.index(subject.name))
    if len(means) > LISTED + 1:
        return Answer("The tables give all {count:count} estimates.", count=len(means))
    items = (
        say(
            "{estimate} for {name}",
            name=words.name(each.name),
            estimate=slots_of(study, words, each)["estimate"],
        )
        for each in means
    )
    return Answer("The means are about {items}.", items=joined(items, LISTED + 1))


def _alike(words: Wording, subject: Subject) -> Text:
    return Text("No difference in {name} between the groups is shown.", name=words.name(subject.name))


def _groups(study: Study, words: Wording, subjects: list[Subject], repair: Text | None) -> Iterator[Finding]:
    """Groups are listed as they come, and said to differ only if chance does not explain it."""
    main, beliefs = subjects[0], [study.belief(subject) for subject in subjects]
    slots = {
        "name": words.name(main.name),
        "level": words.level,
        "baseline": quoted(study.subjects.baseline),
        "repair": repair,
    }
    chance = 1 - study.keys.level
    if main.kind == "difference":
        tails = [2 * min(belief.prob_positive, belief.prob_negative) for belief in beliefs]
        apart = [
            quoted(each.group) for each, p in zip(subjects, tails, strict=True) if p * len(tails) < chance
        ]
        answer = (
            Text("Compared with {baseline}, {name} differs in {groups}.", groups=joined(apart), **slots)
            if apart
            else _alike(words, main)
        )
    else:
        centres, errors = np.array([[belief.median, belief.scale] for belief in beliefs]).T
        spread = float((((centres - np.average(centres, weights=errors**-2)) / errors) ** 2).sum())
        differ = len(subjects) > 1 and ChiSquare(spread, len(subjects) - 1).p < chance / 2
        answer = (
            Text("The mean of {name} differs between the groups.", **slots) if differ else _alike(words, main)
        )
    if not repair:  # A repair may widen the groups together, so that they cannot be compared.
        yield Answer(answer) if len(subjects) > 1 else estimate_of(study, words, main)
        if len(subjects) > LISTED + 1:
            yield Finding("The tables give all {count:count} estimates.", count=len(study.focus))
    elif len(subjects) <= LISTED:
        items = "; ".join(_item(study, words, subject, subject.group) for subject in subjects)
        yield Finding(
            "{repair}, the estimates and their {level} intervals are: {items}.", items=items, **slots
        )


def _short_label(study: Study, words: Wording, subject: Subject) -> str:
    """Its name is enough beside a main subject of the same kind."""
    if (subject.kind, subject.logged) != (study.main.kind, study.main.logged):
        return words.label(subject)
    return words.scaled(subject.name) if subject.kind == "slope" else words.name(subject.name)


def _item(study: Study, words: Wording, subject: Subject, label: str) -> str:
    slots = slots_of(study, words, subject) | {
        "label": label,
        "high": words.value(subject, study.belief(subject).eti[1]),
    }
    return say("{label}, {estimate} ({low} to {high})", **slots)
