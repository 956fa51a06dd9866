"""Whether the rows, groups or stretches that are added up share one rate."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from bayesreport import Block, Check, Text
from bayesreport.kit.dispersion import dispersion
from bayesreport_conjugate_beta.arm import Arm
from bayesreport_conjugate_beta.checks import spreads, uneven
from bayesreport_conjugate_beta.checks.mixes import Split, splits
from bayesreport_conjugate_beta.checks.repairs import (
    LEVEL,
    OF_ARMS,
    OF_CLASSICAL,
    OF_CONTRAST,
    OF_GROUPS,
    again,
    better,
    holds,
    under,
)
from bayesreport_conjugate_beta.checks.spreads import Spread
from bayesreport_conjugate_beta.maths.mixture import Mixture
from bayesreport_conjugate_beta.maths.shrinkage import another_rate
from bayesreport_conjugate_beta.report.facts import Facts, share
from bayesreport_conjugate_beta.study import Study
from bayesreport_conjugate_beta.values import predictive_values

_OF_ONE_GROUP = ("groups.*.posterior", "groups.*.test")
_MATCHED_GROUPS = 20


def asks_of_one_arm(facts: Facts) -> bool:
    return bool(under(facts.claims, OF_ARMS))


def _scopes(facts: Facts) -> Iterator[tuple[Sequence[str], list[Spread]]]:
    """The values that the question is about, each set with the spreads that would put it in doubt."""
    study, indices = facts.study, range(len(facts.study.arms))
    is_matched = study.strata is not None or study.pairs is not None
    if asks_of_one_arm(facts) if is_matched else not facts.is_about_groups:
        bears_on = (*OF_ARMS, *OF_CLASSICAL, *(() if is_matched else OF_CONTRAST))
        yield bears_on, [each for index in indices for each in spreads.in_arm(study, index)]
    wanted = None if study.league or study.strata else facts.claimed_groups
    within = [
        each for index in indices for each in spreads.within_groups(study.arms[index].data, index, wanted)
    ]
    if is_matched and not facts.is_about_groups:
        yield OF_CONTRAST, [*spreads.of_difference(study), *within]
    if study.league or facts.claimed_groups:
        yield OF_GROUPS, within


def _accounting(facts: Facts, entries: tuple[int, int] | None = None) -> Split | None:
    """Strata that account for the spread between rows: it is the same in both arms, and so cancels."""
    for split in splits(facts, entries):
        left = [each for data in split.data for each in spreads.within_groups(data, 0)]
        left += spreads.between_strata(facts.study, split.strata)
        if split.strata.weights[split.strata.in_both].sum() > 1 - 1e-9 and all(
            each.found.p_value * len(left) >= LEVEL for each in left
        ):
            return split
    return None


def _uncancelled(facts: Facts, failed: list[Spread]) -> list[Spread]:
    """In a league, those spreads that do not cancel between groups with the same mix of some column."""
    league = facts.study.league
    if not league or len(league.names) > _MATCHED_GROUPS or under(facts.claims, (*OF_ARMS, *_OF_ONE_GROUP)):
        return failed
    own = facts.rivals[0]
    found = (_accounting(facts, (own, other)) for other in range(len(league.names)) if other != own)
    return [] if all(split and split.shift < 0.5 for split in found) else failed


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
        failed = [each for each in tried if each.found.p_value * len(p_values) < LEVEL]
        if failed and not _uncancelled(facts, failed):
            yield Check("homogeneity", True, Text("The rows differ, but alike in all that is compared."))
        elif failed and (check := _in_strata(facts, failed, evidence)):
            yield check
        elif failed:
            blocks = [] if is_shown else list(uneven.blocks(facts, failed[0]))
            is_shown = is_shown or bool(blocks)
            yield _failure(facts, bears_on, failed, evidence)
            yield from blocks


def _in_strata(facts: Facts, failed: list[Spread], evidence: Text) -> Check | None:
    """For a question about two arms' difference alone, strata are a better repair than a discount."""
    if not facts.study.control or under(facts.claims, (*OF_ARMS, *OF_GROUPS)) or facts.study.design:
        return None
    if any(each.kind != "rows" for each in failed) or not (split := _accounting(facts)):
        return None
    repair = better(split.name, again(facts, split.applied_to(_unrefuted(facts))))
    return Check(
        "homogeneity",
        False,
        Text("The rows differ too much to be added up."),
        (*OF_ARMS, *OF_CLASSICAL, *OF_CONTRAST),
        [repair],
        cure=Text("Compare two arms in strata, by “{column}”.", column=split.strata.column),
        evidence=evidence,
    )


def _unrefuted(facts: Facts) -> Study:
    """A prior that the data have refuted must not win again in a repair."""
    arms = []
    for prefix, arm in zip(("", "control."), facts.study.arms, strict=False):
        surprise = None if arm.prior.is_vague else facts[f"{prefix}conflict_p"]
        arms.append(arm.under_uniform() if surprise is not None and surprise < LEVEL else arm)
    return facts.study.with_arms(*arms)


def _allowing_for(facts: Facts, failed: list[Spread]) -> Facts:
    """Beside discounted trials even a vague prior pulls hard towards 50%. No claim may hold by that pull."""
    repaired = _discounted(facts, failed, False)
    held = [
        claim for claim in under(facts.claims, (*OF_ARMS, *OF_CONTRAST)) if not repaired.lacks(claim.path)
    ]
    if held := [claim for claim in held if holds(repaired, claim) and holds(facts, claim)]:
        unpulled = _discounted(facts, failed, True)
        if not all(holds(unpulled, claim) for claim in held):
            return unpulled
    return repaired


def _discounted(facts: Facts, failed: list[Spread], prior_too: bool) -> Facts:
    """The analysis with each trial counting for as little as the spread leaves of it."""
    study, arms = facts.study, []
    for index, arm in enumerate(_unrefuted(facts).arms):
        inflation = np.ones(len(arm.data.rows.successes) if arm.data.rows else 1)
        for each in failed:
            if each.arm in (index, None):
                rows = slice(None) if each.rows is None else each.rows
                inflation[rows] = np.maximum(inflation[rows], each.found.inflation)
        data, prior = arm.data.scaled(1 / inflation if arm.data.rows else 1 / inflation.item()), arm.prior
        if prior_too and prior.is_vague and data.trials < arm.data.trials:
            _, a, b = prior.components[0]
            kept = data.trials / arm.data.trials
            prior = Mixture.beta(a * kept, b * kept)
        arms.append(Arm.updated(arm.keys, data, prior) if data.trials < arm.data.trials else arm)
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
    repair = better(Text("Allowing for the unevenness"), _allowing_for(facts, failed))
    return Check("homogeneity", False, sentence, bears_on, [repair], detail, cure, evidence, figure)
