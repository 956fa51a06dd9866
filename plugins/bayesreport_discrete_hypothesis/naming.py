"""Checks that mappings name the right hypotheses and outcomes, and their values in one order."""

import math
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

import numpy as np

from bayesreport import Problem, did_you_mean
from bayesreport.kit.wording import joined
from bayesreport_discrete_hypothesis.maths.likelihoods import Floats

KeyPath = tuple[str | int, ...]
Chances = Mapping[str, Mapping[str, float]]
"""The probability of each outcome under each hypothesis."""

_SUM_TOLERANCE = 1e-6
_NAMED = 5


def check_names(given: Mapping[str, Any], names: Mapping[str, Any], at: KeyPath) -> Iterator[Problem]:
    """`given` must have an entry for each hypothesis and no other."""
    if given.keys() == names.keys():
        return
    forgotten = [name for name in names if name not in given]
    strangers = [name for name in given if name not in names]
    for name in strangers[:_NAMED]:
        yield Problem(f"is not a hypothesis; {did_you_mean(name, forgotten or names)}", (*at, name))
    if len(forgotten) > len(strangers):
        yield Problem(
            f"needs a value for every hypothesis, but has none for {joined(map(repr, forgotten))}", at
        )


def check_members(members: Collection[str], names: Collection[str], at: KeyPath) -> Iterator[Problem]:
    """`members` must be hypotheses, each listed once."""
    seen = set()
    for index, name in enumerate(members):
        if name not in names:
            yield Problem(f"{name!r} is not a hypothesis; {did_you_mean(name, names)}", (*at, index))
            return
        if name in seen:
            yield Problem(f"{name!r} is listed twice", (*at, index))
        seen.add(name)


def check_sum(probabilities: Iterable[float], at: KeyPath, advice: str = "") -> Iterator[Problem]:
    total = math.fsum(probabilities)
    if abs(total - 1) > _SUM_TOLERANCE:
        yield Problem(f"must add up to 1, but adds up to {total:.9g}; write a third as 1/3{advice}", at)


def outcomes_of(chances: Chances) -> list[str]:
    """The outcomes of the fullest row. Other rows may leave out those that they make impossible."""
    return list(max(chances.values(), key=len, default=()))


def check_chances(chances: Chances) -> list[Problem]:
    outcomes = dict.fromkeys(outcomes_of(chances))

    def problems() -> Iterator[Problem]:
        for name, row in chances.items():
            at = ("probabilities", name)
            yield from check_sum(row.values(), at)
            for outcome in row:
                if outcome not in outcomes:
                    advice = did_you_mean(outcome, outcomes)
                    yield Problem(f"every hypothesis must list the same outcomes; {advice}", (*at, outcome))

    return list(islice(problems(), 20))


def in_order(values: Mapping[str, float], names: Sequence[str]) -> Floats:
    return np.array([values[name] for name in names], float)


def chance_matrix(chances: Chances, names: Sequence[str]) -> Floats:
    """Hypotheses by outcomes."""
    outcomes = outcomes_of(chances)
    return np.array([[chances[name].get(outcome, 0) for outcome in outcomes] for name in names], float)
