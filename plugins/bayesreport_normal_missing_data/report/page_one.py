"""What page one says: the answer, what was measured, the estimates, and what they assume."""

from collections.abc import Iterator

from bayesreport import Assumption, Claim, Finding, Observation, Plural, Text, say
from bayesreport.kit.sides import Side
from bayesreport.kit.wording import joined, quoted
from bayesreport_normal_missing_data.plans import Work
from bayesreport_normal_missing_data.report import allocation, recovery
from bayesreport_normal_missing_data.report.sentences import (
    LISTED,
    direction,
    estimate_of,
    slots_of,
    unclaimed,
)
from bayesreport_normal_missing_data.report.wording import Wording
from bayesreport_normal_missing_data.study import Study


def is_led_by_plan(work: Work) -> bool:
    """“How many more?” is a question of its own, whatever the data estimate."""
    is_asked = not work.study.is_estimating or bool(work.allocation and work.allocation.keys.held)
    return is_asked and not work.study.context.claims


def findings(work: Work, repair: Text | None = None) -> Iterator[Finding]:
    study = work.study
    words, claims = Wording(study), study.context.claims
    parts = {claim.path.partition(".")[0] for claim in claims}
    plan_leads = is_led_by_plan(work)
    if study.is_estimating:
        yield from _observations(study, words)
        if parts - {"recovery", "allocation"}:
            yield from _beside_claims(study, words, repair)
        elif not (claims or plan_leads):
            yield from unclaimed(study, words, repair)
    if work.recovery:
        leads = plan_leads and not study.is_estimating
        yield from recovery.findings(work.recovery, leads, brief=bool(claims) and "recovery" not in parts)
    if work.allocation:
        leads = plan_leads and (study.is_estimating or not work.recovery)
        yield from allocation.findings(
            work.allocation, leads, brief=bool(claims) and "allocation" not in parts
        )
    yield from _assumptions(study)


def conclusion(work: Work, claim: Claim, holds: bool) -> Text | None:
    study = work.study
    if work.recovery and claim.path.startswith("recovery."):
        return recovery.conclusion(work.recovery, claim, holds)
    if not (aim := study.subjects.aim(claim)):
        return None
    words, subject, natural = Wording(study), aim.place.subject, aim.place.natural
    if aim.level and not aim.threshold and (said := direction(study, words, subject, aim.above, holds)):
        return said
    is_chance = aim.place.summary.startswith("prob_")
    natural = natural or (is_chance and subject.logged)
    number = float(natural) if is_chance else claim.threshold
    side = Side(claim.path, aim.above, number, (1 + aim.level) / 2)
    return side.conclusion(holds, words.label(subject, natural), words.threshold(subject, number, natural))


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


def _beside_claims(study: Study, words: Wording, repair: Text | None) -> Iterator[Finding]:
    """The core gives each claimed number, and names any repair."""
    if len(study.context.claims) == 1 and (place := study.subjects.locate(study.context.claims[0].path)):
        subject, slots = place.subject, slots_of(study, words, place.subject)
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
            yield estimate_of(study, words, subject, None if study.claimed else repair)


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
