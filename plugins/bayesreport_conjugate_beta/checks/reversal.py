"""Whether another column of the table turns a comparison round: Simpson's paradox."""

from collections.abc import Iterator

import numpy as np

from bayesreport import Block, Check, Text
from bayesreport.kit.dispersion import dispersion
from bayesreport.kit.wording import quoted
from bayesreport_conjugate_beta.checks.mixes import Split, splits
from bayesreport_conjugate_beta.checks.repairs import (
    LEVEL,
    OF_CONTRAST,
    OF_LEAGUE,
    again,
    better,
    holds,
    trial,
    under,
)
from bayesreport_conjugate_beta.differences import difference_values
from bayesreport_conjugate_beta.report import strata as report
from bayesreport_conjugate_beta.report.facts import Facts


def _explained(split: Split, level: float) -> float:
    """The share of the pooled difference that the mixes account for, if they differ beyond chance."""
    strata = split.strata
    mixes = dispersion(strata.trials[0], strata.trials.sum(0))
    if not (mixes and mixes.p_value < level and split.shift > 1):
        return 0
    pooled, within = (
        np.subtract(*strata.successes.sum(1) / strata.trials.sum(1)),
        np.subtract(*strata.observed()),
    )
    return float(1 - within / pooled) if pooled else -np.inf


def _stratified(facts: Facts, split: Split) -> Facts:
    """In a league, only the difference from the baseline has a value in strata."""
    if not (league := facts.study.league):
        return again(facts, split.applied_to(facts.study))
    difference = difference_values(split.strata.only(split.strata.in_both).comparison, facts.keys)
    groups = {} if league.baseline is None else {league.names[facts.rivals[0]]: {"difference": difference}}
    return Facts(facts.study, {"groups": groups})


def _overturns(facts: Facts, repaired: Facts) -> bool:
    claims = under(facts.claims, (*OF_CONTRAST, *OF_LEAGUE))
    return any(
        holds(repaired, claim) != holds(facts, claim) for claim in claims if not repaired.lacks(claim.path)
    )


def reversal(facts: Facts) -> Iterator[Check | Block]:
    if not (found := splits(facts)):
        return
    shares = [(_explained(split, LEVEL / len(found)), split) for split in found]
    # Mixes that hide a difference, or explain a small part of it, matter only if the verdict turns on them.
    telling = (
        (share, split)
        for share, split in sorted(shares, key=lambda each: -each[0])
        if share >= 0.5 or (share and _overturns(facts, _stratified(facts, split)))
    )
    if not (first := next(telling, None)):
        yield Check("reversal", True, Text("No other column of the table explains the difference away."))
        return
    (share, split), league, names = first, facts.study.league, (facts.words.name, facts.words.control)
    strata, repairs = split.strata, [(trial if league else better)(split.name, _stratified(facts, split))]
    if league:
        names = quoted(league.names[facts.rivals[0]]), quoted(league.names[facts.rivals[1]])
        # Its stated estimates must not reach page one, as they would beside a verdict that a trial upholds.
        repairs *= _overturns(facts, _stratified(facts, split))
    yield Check(
        "reversal",
        False,
        Text(
            "The difference turns round once “{column}” is allowed for."
            if share > 1
            else "The difference changes once “{column}” is allowed for.",
            column=strata.column,
        ),
        OF_LEAGUE if league else OF_CONTRAST,
        repairs,
        Text("Its mix is not the same for {name} and {other}.", name=names[0], other=names[1]),
        Text("Compare two arms in strata, by “{column}”.", column=strata.column),
        figure="strata",
    )
    yield Text(
        "@fig-strata splits the comparison by “{column}”. To compare like with like, state two arms and add "
        "`by: {column}` to the data of both.",
        column=strata.column,
    )
    yield report.figure(facts, strata, names)
