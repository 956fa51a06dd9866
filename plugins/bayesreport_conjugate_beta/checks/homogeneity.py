"""Whether the rows, groups or stretches that are added up share one rate."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from bayesreport import Block, Check, Text
from bayesreport.kit.dispersion import dispersion
from bayesreport_conjugate_beta.checks import spreads
from bayesreport_conjugate_beta.checks.repairs import (
    LEVEL,
    OF_ARMS,
    OF_CONTRAST,
    OF_GROUPS,
    again,
    better,
    under,
)
from bayesreport_conjugate_beta.checks.spreads import Spread
from bayesreport_conjugate_beta.maths.shrinkage import another_rate
from bayesreport_conjugate_beta.report import uneven
from bayesreport_conjugate_beta.report.facts import Facts, share
from bayesreport_conjugate_beta.values import predictive_values

_CONFIDENCE_INTERVALS = ("confidence_interval", "control.confidence_interval")


def asks_of_one_arm(facts: Facts) -> bool:
    return bool(under(facts.claims, OF_ARMS))


def _scopes(facts: Facts) -> Iterator[tuple[Sequence[str], list[Spread]]]:
    """The values that the question is about, each set with the spreads that would put it in doubt."""
    study, indices = facts.study, range(len(facts.study.arms))
    is_matched = study.strata is not None or study.pairs is not None
    if asks_of_one_arm(facts) if is_matched else not facts.is_about_groups:
        bears_on = (*OF_ARMS, *_CONFIDENCE_INTERVALS, *(() if is_matched else OF_CONTRAST))
        yield bears_on, [each for index in indices for each in spreads.in_arm(study, index)]
    wanted = None if study.league or study.strata else facts.claimed_groups
    within = [each for index in indices for each in spreads.within_groups(study, index, wanted)]
    if is_matched and not facts.is_about_groups:
        yield OF_CONTRAST, [*spreads.of_difference(study), *within]
    if study.league or facts.claimed_groups:
        yield OF_GROUPS, within


def homogeneity(facts: Facts) -> Iterator[Check | Block]:
    scopes = list(_scopes(facts))
    p_values = [each.found.p_value for _, tried in scopes for each in tried]
    if not p_values:
        return
    p = min(min(p_values) * len(p_values), 1.0)
    evidence = Text("The p-value of a test of dispersion is {p:probability}.", p=p)
    if p >= LEVEL:
        yield Check(
            "homogeneity",
            True,
            Text("What is added up varies no more than chance allows."),
            evidence=evidence,
        )
    is_shown = False
    for bears_on, tried in scopes:
        if failed := [each for each in tried if each.found.p_value * len(p_values) < LEVEL]:
            blocks = [] if is_shown else list(uneven.blocks(facts, failed[0]))
            is_shown = is_shown or bool(blocks)
            yield _failure(facts, bears_on, failed, evidence)
            yield from blocks


def _discounted(facts: Facts, failed: list[Spread]) -> Facts:
    """The analysis with each trial counting for as little as the spread leaves of it."""
    study, arms = facts.study, []
    for index, stated in enumerate(study.arms):
        # A prior that the data have refuted must not win again because they now count for less.
        surprise = None if stated.prior.is_vague else facts["control.conflict_p" if index else "conflict_p"]
        arm = stated.under_uniform() if surprise is not None and surprise < LEVEL else stated
        inflation = np.ones(len(arm.data.rows.successes) if arm.data.rows else 1)
        for each in failed:
            if each.arm in (index, None):
                rows = slice(None) if each.rows is None else each.rows
                inflation[rows] = np.maximum(inflation[rows], each.found.inflation)
        arms.append(arm.given(arm.data.scaled(1 / inflation if arm.data.rows else 1 / inflation.item())))
    repaired = again(facts, study.with_arms(*arms), average=True)
    if all(each.rows is None for each in failed) and "groups" in facts.values:
        repaired.values["groups"] = lambda: facts["groups"]
    own = next((each for each in failed if each.arm == 0), None)
    if own and (predict := facts.keys.predict):
        # The next trials come from one more group, which is far less certain than the average of all.
        del repaired.values["predictive"]
        if own.kind in ("groups", "rows"):
            belief = another_rate(own.successes, own.trials)
            repaired.values["predictive"] = partial(
                predictive_values, belief, None, predict, facts.keys.level
            )
    return repaired


def _failure(facts: Facts, bears_on: Sequence[str], failed: list[Spread], evidence: Text) -> Check:
    first, words = failed[0], facts.words
    rate = words.rate_for(words.control) if first.arm else words.own_rate
    used = np.flatnonzero(first.trials)
    ordered = used[np.argsort(first.successes[used] / first.trials[used])]
    ends = used if first.kind == "order" else ordered[[0, -1]]
    one, other = (share(first.successes[end], first.trials[end]) for end in ends)
    detail: Text | None = Text(
        "Among them the {rate} runs from {low} to {high}.", rate=rate, low=one, high=other
    )
    cure = Text("The plugin hierarchical-pooling is made for such data; the section gives the lines to type.")
    figure: str | None = uneven.figure_name(facts, first)
    if first.kind == "order":
        sentence, cure = Text("The {rate} changes along the data.", rate=rate), Text("Find out what changed.")
        shift = dispersion(first.successes, first.trials)
        if shift and shift.p_value * first.trials.sum() < LEVEL:
            detail = Text(
                "It is {one} up to number {cut:count}, and {other} after that.",
                one=one,
                other=other,
                cut=first.trials[0],
            )
        else:
            detail = Text("Like outcomes come in runs.")
        if facts.study.arms[first.arm or 0].data.rows and not facts.claims:
            # The order of a table may mean nothing, so that alone does not take an estimate away.
            return Check("homogeneity", False, sentence, (), detail=detail, evidence=evidence)
    elif first.kind == "difference":
        sentence, detail = Text("The difference is not the same in every group."), None
        cure = Text("Judge each group on its own.")
    elif first.kind == "within":
        sentence = Text("The rows of “{group}” differ too much to be added up.", group=first.group)
        cure = Text("Find out what sets those rows apart.")
    else:
        sentence = Text(
            "The groups differ too much to be added up."
            if first.kind == "groups"
            else "The rows differ too much to be added up."
        )
    repair = better(Text("Allowing for the unevenness"), _discounted(facts, failed))
    return Check("homogeneity", False, sentence, bears_on, [repair], detail, cure, evidence, figure)
