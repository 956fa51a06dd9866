"""What page one says was counted, left out and borrowed, and what all this assumes."""

from collections.abc import Iterator

from bayesreport import Assumption, Finding, Observation, Plural
from bayesreport.kit.wording import capitalised, listed, quoted
from bayesreport_conjugate_beta.arm import Arm
from bayesreport_conjugate_beta.maths.mixture import Mixture
from bayesreport_conjugate_beta.observations import Groups
from bayesreport_conjugate_beta.prior_keys import parts_of
from bayesreport_conjugate_beta.report.facts import Facts, share

_WORTH_SAYING = 20
"""A stated prior is mentioned unless the data are this many times its worth."""


def observations(facts: Facts) -> Iterator[Finding]:
    study, words = facts.study, facts.words
    if facts.is_about_groups and (groups := facts.arm.data.groups) and not study.control:
        yield from _of_groups(facts, groups)
    else:
        for arm, name in zip(study.arms, (words.name, words.control), strict=False):
            yield _totals(facts, arm, name)
        yield from _failure_labels(facts)
    yield from _left_out(facts)
    yield from borrowing(facts)


def _of_groups(facts: Facts, groups: Groups) -> Iterator[Observation]:
    """The counts of the groups that page one is about."""
    league = facts.study.league
    names = [league.names[entry] for entry in facts.rivals] if league else facts.claimed_groups[:2]
    for name in names:
        index = groups.names.index(name)
        if tried := int(groups.trials[index]):
            won = int(groups.successes[index])
            outcome = facts.words.outcome(won, tried)
            yield Observation(
                "{name}: {outcome} ({share}).", name=quoted(name), outcome=outcome, share=share(won, tried)
            )
    yield from _failure_labels(facts)
    if (count := int((groups.trials > 0).sum())) > len(names):
        yield Observation("There are {count:count} groups in all.", count=count)


def _failure_labels(facts: Facts) -> Iterator[Observation]:
    if labels := facts.failure_labels:
        yield Observation(
            "Counted as the other outcome: {labels}."
            if facts.counts_mishaps
            else "Counted as {failures}: {labels}.",
            failures=facts.words.failure.many,
            labels=listed(labels),
        )


def _totals(facts: Facts, arm: Arm, name: str) -> Observation:
    data = arm.data
    if not data.trials:
        if facts.study.control:
            return Observation("There are no data for {name}.", name=name)
        return Observation("There are no data.")
    slots = {
        "outcome": facts.words.outcome(data.successes, data.trials),
        "share": share(data.successes, data.trials),
    }
    if proxy := data.proxy:
        rows = data.trials + int(proxy.unlabelled.sum())
        return Observation(
            "{name}: {outcome} with a costly label, among {rows:count} rows labelled by “{proxy}”."
            if facts.study.control
            else "The costly labels show {outcome}, among {rows:count} rows labelled by “{proxy}”.",
            name=capitalised(name),
            rows=rows,
            proxy=proxy.column,
            **slots,
        )
    if facts.study.control:
        return Observation("{name}: {outcome} ({share}).", name=capitalised(name), **slots)
    if facts.claims or not data.groups or (count := int((data.groups.trials > 0).sum())) < 2:
        return Observation("The data show {outcome} ({share}).", **slots)
    return Observation("The data show {outcome}, in {count:count} groups.", count=count, **slots)


def borrowing(facts: Facts) -> Iterator[Observation]:
    study, words = facts.study, facts.words
    for arm, prefix, name in zip(study.arms, ("", "control."), (words.name, words.control), strict=False):
        size, history = arm.worth, arm.keys.history
        is_earlier = any(path.startswith(f"{prefix}prior") for path in study.context.looked_up)
        if history and history.weight and Mixture.weighted(parts_of(arm.keys.prior)).is_vague:
            # The vague prior that they update is no earlier result.
            size, is_earlier = min(size, history.weight * history.trials), True
        if (
            arm.prior.is_vague
            or size < 1
            or not (is_earlier or (size > 2 and size * _WORTH_SAYING > arm.data.trials))
        ):
            continue
        if arm.keys.robust and arm.posterior.weights[-1] > max(0.5, 2 * arm.keys.robust):
            yield Observation(
                "The data for {name} differ from what was expected, so the prior counts for little."
                if study.control
                else "The data differ from what was expected, so the prior counts for little.",
                name=name,
            )
        elif study.control:
            yield Observation(
                "For {name}, earlier results are worth {size}."
                if is_earlier
                else "For {name}, prior belief is worth {size}.",
                name=name,
                size=facts.worth(size),
            )
        else:
            yield Observation(
                "Earlier results are worth {size}." if is_earlier else "Prior belief is worth {size}.",
                size=facts.worth(size),
            )


def _left_out(facts: Facts) -> Iterator[Observation]:
    study = facts.study
    tallies = [arm.data.rows for arm in study.arms if arm.data.rows and not arm.data.proxy]
    if blank := sum(rows.blank_rows for rows in tallies):
        yield Observation(
            Plural(
                "Of {rows} rows, {count} has no result.", "Of {rows} rows, {count} have no result.", blank
            ),
            rows=sum(len(rows.successes) for rows in tallies),
            count=blank,
        )
    if stray := sum(
        int(((rows.group < 0) & (rows.trials > 0)).sum()) for rows in tallies if rows.group is not None
    ):
        plural = Plural(
            "The total includes {count} row with no group.",
            "The total includes {count} rows with no group.",
            stray,
        )
        yield Observation(plural, count=stray)
    if (groups := facts.arm.data.groups) and not study.strata:
        empty = [groups.names[index] for index in (groups.trials == 0).nonzero()[0].tolist()]
        if empty:
            yield Observation("There are no data for {name}.", name=listed(empty, 3))
    if study.pairs is not None:
        _, first, second, _ = (counts := study.joint_counts()).tolist()
        yield Observation(
            Plural(
                "{count} item is in both arms; the outcomes differ on {differing}.",
                "{count} items are in both arms; the outcomes differ on {differing}.",
                counts.sum(),
            ),
            count=int(counts.sum()),
            differing=first + second,
        )
    elif study.league and study.league.is_paired:
        count = len(study.league.outcomes)
        plural = Plural(
            "All are compared on the same {count} item.",
            "All are compared on the same {count} items.",
            count,
        )
        yield Observation(plural, count=count)


def assumption(facts: Facts) -> Assumption:
    study = facts.study
    if any(arm.data.proxy for arm in study.arms):
        return Assumption("This assumes a random sample, and that chance chose the rows for a costly label.")
    if study.pairs is not None or (study.league and study.league.is_paired):
        return Assumption("This assumes that the items are a random sample.")
    if study.strata:
        return Assumption("This assumes that, within each stratum, the arms were alike to begin with.")
    if study.control or study.league:
        return Assumption(
            "This assumes that the groups were alike to begin with, as after random assignment."
        )
    return Assumption("This assumes a random sample.")
