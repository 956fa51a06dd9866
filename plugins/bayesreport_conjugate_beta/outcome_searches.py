"""The searches for the fewest other outcomes that would change a verdict."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from bayesreport import Overrides, Search, Text, say
from bayesreport.kit.numerics import Array
from bayesreport.kit.standard import other_count
from bayesreport.kit.wording import quoted
from bayesreport_conjugate_beta.arm import Arm
from bayesreport_conjugate_beta.data_keys import OutcomeTable, ReversedRows
from bayesreport_conjugate_beta.observations import Groups
from bayesreport_conjugate_beta.report.facts import Facts

FEW_POINTS = 21
"""The first pass of a search whose points are costly. Bisection finds each change all the same."""
_GROUPS_RETYPED = 200
_GROUPS_REDRAWN = 5


def outcome_searches(facts: Facts, arm: Arm, prefix: str, name: str | None) -> Iterator[Search]:
    """Counts are typed in place of the data wherever they can stand for them."""
    study, data, key = facts.study, arm.data, f"{prefix}data"
    if not data.trials or facts.is_claimed("path."):
        return
    if data.proxy or study.keys.is_paired:
        yield from _rows_of(facts, arm, prefix, name)
    elif not (data.groups and (study.league or study.strata or facts.claimed_groups)):
        yield _outcomes(
            facts,
            prefix,
            name,
            data.successes,
            data.trials,
            lambda won: {key: {"successes": won, "trials": data.trials}},
        )
    elif len(data.groups.names) <= _GROUPS_RETYPED and not any(data.groups.ungrouped):
        groups: Groups = data.groups
        group = groups.names[int(groups.trials.argmax())]
        if study.league:
            group = study.league.names[facts.rivals[0]]
        group = next((each for each in facts.claimed_groups if each in groups.names), group)
        counts = zip(groups.names, groups.successes.tolist(), groups.trials.tolist(), strict=True)
        typed = {each: {"successes": won, "trials": tried} for each, won, tried in counts}
        name = say("{name} in “{group}”", name=name, group=group) if name else quoted(group)

        def overrides(won: float) -> Overrides:
            return {key: {"groups": typed | {group: typed[group] | {"successes": won}}}}

        if typed[group]["trials"]:
            yield _outcomes(facts, prefix, name, typed[group]["successes"], typed[group]["trials"], overrides)


def _rows_of(facts: Facts, arm: Arm, prefix: str, name: str | None) -> Iterator[Search]:
    """Pairs and cheap labels need their rows, so the outcomes of some are reversed."""
    study, rows, keys = facts.study, arm.data.rows, arm.keys.data
    is_slow = study.league and study.league.is_drawn and len(study.league.names) > _GROUPS_REDRAWN
    if is_slow or (study.control and facts.claimed_groups):
        return
    assert rows and isinstance(keys, OutcomeTable)
    if study.league:
        name = quoted(study.league.names[facts.rivals[0]])
    order = _reversible(facts, arm)
    wins, losses = order[rows.successes[order]], order[rows.failures[order]]

    def overrides(won: float) -> Overrides:
        change = round(won) - len(wins)
        return {f"{prefix}data": ReversedRows.of(keys, losses[:change] if change > 0 else wins[:-change])}

    search = _outcomes(facts, prefix, name, len(wins), len(order), overrides)
    yield replace(search, points=FEW_POINTS)


def _reversible(facts: Facts, arm: Arm) -> Array:
    """An arm's rows in the order of reversal: pairs that agree first, or the rows that stand for the most."""
    study, rows = facts.study, arm.data.rows
    assert rows
    if proxy := arm.data.proxy:
        known, labelled = np.flatnonzero(rows.trials), proxy.successes + proxy.failures
        later = -(proxy.unlabelled / np.maximum(labelled, 1))[proxy.codes[known]]
    elif league := study.league:
        assert rows.items
        own, other = (
            np.flatnonzero((rows.group == rows.names.index(league.names[entry])) & (rows.trials > 0))
            for entry in facts.rivals
        )
        _, here, there = np.intersect1d(rows.items.codes[own], rows.items.codes[other], return_indices=True)
        known, later = own[here], rows.successes[own[here]] != rows.successes[other[there]]
    else:
        pairs, (first, second) = study.pairs, (each.data.rows for each in study.arms)
        if pairs is None or not (first and second):
            return np.flatnonzero(rows.trials)
        known, later = (
            pairs[int(arm is study.control)],
            first.successes[pairs[0]] != second.successes[pairs[1]],
        )
    return np.asarray(known[np.argsort(later, kind="stable")])


def _outcomes(
    facts: Facts, prefix: str, name: str | None, won: int, tried: int, overrides: Callable[[float], Overrides]
) -> Search:
    words = facts.words
    error = max(math.sqrt(won * (tried - won) / tried), 1)

    def sentence(successes: float, upward: bool, holds: bool) -> Text:
        if facts.keys.words.failure and 2 * won > tried:
            return other_count(name, words.failure, won - successes)
        return other_count(name, words.success, successes - won)

    return Search(
        "control_successes" if prefix else "successes",
        whose(say("number of {successes}", successes=words.success.many), name),
        overrides,
        0,
        tried,
        whole=True,
        stated=won,
        sentence=sentence,
        distance=lambda successes: abs(successes - won) / error,
        subject="data",
    )


def whose(label: str, name: str | None) -> str:
    return say("{label} for {name}", label=label, name=name) if name else label
