"""What page one says: the answer, what was measured, the estimates, and what they assume."""

from collections.abc import Iterator
from typing import Any

from bayesreport import Answer, Assumption, Claim, Finding, Observation, Plural, Text, say
from bayesreport.kit.wording import joined, quoted
from bayesreport_normal_missing_data.plans import Work
from bayesreport_normal_missing_data.report import allocation, recovery
from bayesreport_normal_missing_data.report.wording import RELATIVE, Wording
from bayesreport_normal_missing_data.study import Study
from bayesreport_normal_missing_data.subjects import Subject

LISTED = 8
"""The most estimates that page one lists after the first."""


def findings(work: Work, repair: Text | None = None) -> Iterator[Finding]:
    study = work.study
    words, claims = Wording(study), study.context.claims
    parts = {claim.path.partition(".")[0] for claim in claims}
    if study.is_estimating:
        yield from _observations(study, words)
        if claims:
            yield from _beside_claims(study, words, repair)
        else:
            yield from _unclaimed(study, words, repair)
    leads = not (claims or study.is_estimating)
    if work.recovery:
        yield from recovery.findings(
            work.recovery, leads, brief=study.is_estimating and "recovery" not in parts
        )
    if work.allocation:
        is_aside = bool(study.is_estimating or work.recovery) and "allocation" not in parts
        yield from allocation.findings(work.allocation, leads and not work.recovery, brief=is_aside)
    yield from _assumptions(study)


def conclusion(work: Work, claim: Claim, holds: bool) -> Text | None:
    study = work.study
    if work.recovery and claim.path.startswith("recovery."):
        return recovery.conclusion(work.recovery, claim, holds)
    if not (aim := study.subjects.aim(claim)):
        return None
    words, subject, natural = Wording(study), aim.place.subject, aim.place.natural
    if aim.level and not aim.threshold and (said := _direction(study, words, subject, aim.above, holds)):
        return said
    is_chance = aim.place.summary.startswith("prob_")
    natural = natural or (is_chance and subject.logged)
    number = float(natural) if is_chance else claim.threshold
    slots = {"label": words.label(subject, natural), "limit": words.threshold(subject, number, natural)}
    if not aim.level and holds:
        return Text(
            "The estimated {label} is above {limit}."
            if aim.above
            else "The estimated {label} is below {limit}.",
            **slots,
        )
    if holds:
        return Text(
            "The {label} is above {limit}." if aim.above else "The {label} is below {limit}.", **slots
        )
    return Text(
        "The {label} is not shown to be above {limit}."
        if aim.above
        else "The {label} is not shown to be below {limit}.",
        **slots,
    )


def _direction(study: Study, words: Wording, subject: Subject, above: bool, shown: bool) -> Text | None:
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


def _observations(study: Study, words: Wording) -> Iterator[Observation]:
    if not (sample := study.sample):
        yield Observation("There are no data yet: these figures come from the prior alone.")
        return
    patterns, main = sample.patterns, study.main
    rows, own = words.rows(patterns.rows), main.estimand.weights.nonzero()[0]
    name = words.name(study.names[own[0]])
    groups = [index for index in main.estimand.groups.nonzero()[0] if index < len(sample.groups)]
    if patterns.complete == patterns.rows:
        yield Observation("The data cover {rows}, with no gaps.", rows=rows)
    elif len(own) > 1 or patterns.seen[own[0]] != patterns.seen.min() or main.kind == "slope":
        whole = Plural(
            "Of {rows}, {count:count} was measured in full.",
            "Of {rows}, {count:count} were measured in full.",
            patterns.complete,
        )
        yield Observation(whole, rows=rows, count=patterns.complete)
    elif main.kind == "difference" and len(sample.groups) == 2:
        counts = [
            say(
                "{seen:count} of {rows} in {group}",
                seen=patterns.group_seen[g, own[0]],
                rows=words.rows(patterns.group_rows[g]),
                group=quoted(sample.groups[g]),
            )
            for g in sorted(groups, key=lambda g: -main.estimand.groups[g])
        ]
        yield Observation("The data give {name} for {counts}.", name=name, counts=joined(counts))
    else:
        yield Observation(
            "The data give {name} for {seen:count} of {rows}.",
            name=name,
            seen=patterns.seen[own[0]],
            rows=rows,
        )
    if sample.left_out:
        yield Observation("Left out for lack of a group: a further {rows}.", rows=words.rows(sample.left_out))
    if sample.ungrouped:
        yield Observation("Counted in the total but in no group: {rows}.", rows=words.rows(sample.ungrouped))
    if study.prior and main.kind not in ("slope", "intercept"):
        weights = main.estimand.weights
        worth = float(weights @ study.covariance @ weights / (weights @ study.prior.covariance @ weights))
        rows = words.rows(round(worth) if worth > 3 else float(f"{worth:.1g}"))
        if source := study.context.looked_up.get("prior"):
            yield Observation(
                "The analysis {source} adds as much as {rows}.", source=quoted(source), rows=rows
            )
        else:
            yield Observation("The prior adds as much as {rows}.", rows=rows)


def _slots(study: Study, words: Wording, subject: Subject) -> dict[str, Any]:
    belief = study.belief(subject)
    return {
        "label": words.label(subject),
        "estimate": words.amount(subject, words.estimate(subject, belief)),
        "low": words.value(subject, belief.eti[0]),
        "high": words.amount(subject, belief.eti[1]),
        "level": words.level,
    }


def _estimate(study: Study, words: Wording, subject: Subject, repair: Text | None = None) -> Finding:
    slots = _slots(study, words, subject)
    if repair:
        return Finding(
            "{repair}, the {label} is about {estimate} ({level} interval {low} to {high}).",
            repair=repair,
            **slots,
        )
    return Finding("The {label} is about {estimate} ({level} interval {low} to {high}).", **slots)


def _beside_claims(study: Study, words: Wording, repair: Text | None) -> Iterator[Finding]:
    """The core gives each claimed number, and names any repair."""
    if len(study.context.claims) == 1 and (place := study.subjects.locate(study.context.claims[0].path)):
        subject, slots = place.subject, _slots(study, words, place.subject)
        if place.natural == subject.logged and place.summary in ("mean", "median"):
            yield Finding("The {level} interval runs from {low} to {high}.", **slots)
            return
        if place.natural == subject.logged and place.summary.startswith("eti"):
            other = words.amount(subject, study.belief(subject).eti[place.summary == "eti.0"])
            yield Finding(
                "The best estimate is {estimate}, and the other limit is {other}.", other=other, **slots
            )
            return
    distinct = {subject.estimand.key: subject for subject in study.claimed or [study.main]}
    for subject in list(distinct.values())[:3]:
        if not subject.estimand.weights[study.two_valued].any():
            yield _estimate(study, words, subject, None if study.claimed else repair)


def _unclaimed(study: Study, words: Wording, repair: Text | None) -> Iterator[Finding]:
    main, *others = study.focus
    belief, slots = study.belief(main), _slots(study, words, main)
    low, high = belief.eti
    if repair:
        yield _estimate(study, words, main, repair)
    elif main.kind == "group" or (main.kind == "difference" and len(study.subjects.compared) > 1):
        # With no claim to single one out, groups are listed as they come and not ranked.
        yield Answer(
            "The mean of {name} was estimated in {count:count} groups.",
            name=words.name(main.name),
            count=len(study.subjects.groups),
        )
        others = [subject for subject in study.focus if subject.name == main.name]
    elif main.kind in RELATIVE and (
        said := _direction(study, words, main, belief.median > 0, low * high > 0)
    ):
        unclear = Text("No difference in {name} between the groups is shown.", name=words.name(main.name))
        yield Answer(unclear if main.kind == "difference" and low * high <= 0 else said)
        yield _estimate(study, words, main)
    else:
        yield Answer("The {label} is about {estimate}.", **slots)
        yield Finding("The {level} interval runs from {low} to {high}.", **slots)
    items = [_item(study, words, subject) for subject in others[:LISTED]]
    if len(others) > LISTED:
        yield Finding("The tables give the {count:count} estimates.", count=len(study.focus))
    elif others and others[0] is main:
        yield Finding("With {level} intervals: {items}.", level=words.level, items="; ".join(items))
    elif others:
        yield Finding("Likewise: {items}.", items="; ".join(items))


def _item(study: Study, words: Wording, subject: Subject) -> str:
    slots = _slots(study, words, subject)
    if (
        subject.kind == study.main.kind
        and subject.logged == study.main.logged
        and subject.kind != "difference"
    ):
        slots["label"] = (
            subject.group
            if subject.kind == "group"
            else words.scaled(subject.name)
            if subject.kind == "slope"
            else words.name(subject.name)
        )
    elif subject.kind == "difference" and subject is not study.main and subject.logged == study.main.logged:
        slots["label"] = words.name(subject.name) if len(study.subjects.compared) == 1 else subject.group
    slots["high"] = words.value(subject, study.belief(subject).eti[1])
    return say("{label}, {estimate} ({low} to {high})", **slots)


def _assumptions(study: Study) -> Iterator[Assumption]:
    patterns = study.patterns
    if not patterns:
        if study.known is not None and (study.keys.recovery or study.keys.allocation):
            yield Assumption("This assumes the stated spreads and correlations.")
        return
    concerned = sorted({index for subject in study.focus[: LISTED + 1] for index in subject.estimand.used})
    if study.keys.jumps:
        yield Assumption(
            "This assumes that those who dropped out went on like {baseline}.",
            baseline=quoted(study.subjects.baseline),
        )
    if (study.gap_shifts * patterns.share_missing)[:, concerned].any():
        yield Assumption(
            "This allows for the stated shift of the missing values from what the observed ones predict."
        )
    elif patterns.share_missing[:, concerned].any() and not study.keys.jumps:
        yield Assumption("This assumes that the missing values are as the observed ones predict.")
    elif not study.keys.jumps:
        yield Assumption("This assumes a random sample.")
