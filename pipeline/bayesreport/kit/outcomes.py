"""Which labels of a column or a typed sequence are successes, and which are failures."""

import re
from collections.abc import Callable, Sequence
from difflib import SequenceMatcher

import numpy as np

from bayesreport.base.errors import InputError, KeyPath, did_you_mean
from bayesreport.contract.rows import BinaryOutcomes, Labels
from bayesreport.contract.table_keys import OutcomeKeys, listed
from bayesreport.text.outcome_words import bare, negates, says_no_value, side


def classify(
    labels: Labels,
    keys: OutcomeKeys,
    at: KeyPath,
    refusal: Callable[[int, str], InputError],
    heading: str | None,
) -> BinaryOutcomes:
    """The outcomes, once it is certain that whatever is counted as a failure is one.

    `at` leads to `keys`, and `refusal` makes an error that points at a row. `heading` is the name of the
    column, or None for outcomes typed beside their keys, which need not include a success.
    """
    typed = heading is None
    names, codes = labels.names, labels.codes
    counts = np.bincount(codes[codes >= 0], minlength=len(names))
    wins, losses = (
        {found for label in listed(given) if (found := labels.position(label)) is not None}
        for given in (keys.success, keys.failure)
    )
    if both := wins & losses:
        raise InputError(f"{names[min(both)]!r} cannot be a success and a failure too", (*at, "failure"))
    others = [code for code in range(len(names)) if code not in wins and code not in losses]

    def refused(code: int, message: str) -> InputError:
        return refusal(int(np.argmax(codes == code)), f"{names[code]!r} {message}")

    if keys.failure is not None and others:
        raise refused(others[0], "is neither a success nor a failure; add it to success or failure")
    if others and not wins and (len(others) > 1 or not typed):
        label = listed(keys.success)[0]
        raise InputError(
            f"{label!r} never occurs; {did_you_mean(label, names)} "
            "(If there was truly no success, list the labels of the failures under failure.)",
            (*at, "success"),
        )
    if len(others) > 1:
        odd, *_, usual = sorted(others, key=lambda code: (side(names[code]) == -1, counts[code]))
        raise refused(
            odd,
            f"is a third outcome, beside {names[min(wins)]!r} and {names[usual]!r}; "
            "correct it, or list the labels of all failures under failure",
        )
    for code in others:
        if doubt := _doubt(names[code], listed(keys.success), int(counts[code]), int(counts.sum()), heading):
            raise refused(code, f"{doubt}; correct it, or list it under failure if it is one")
    won = np.isin(codes, list(wins))
    failed = tuple(name for code, name in enumerate(names) if code not in wins)
    return BinaryOutcomes(won, ~won & (codes >= 0), failed)


def _doubt(label: str, successes: Sequence[str], count: int, total: int, heading: str | None) -> str | None:
    """Why the one label that is no success may be no failure either, but a typo, a gap or a note."""
    if any(negates(label, success) for success in successes):
        return None
    if len(successes) == 1 and {bare(label), bare(successes[0])} in ({"h", "t"}, {"t", "f"}, {"+", "-"}):
        return None
    sides = {side(success) for success in successes}
    if side(label) and sides == {side(label)} and label.casefold() != successes[0].casefold():
        return f"seems to mean the same as {successes[0]!r}"
    if side(label) == -1 or (side(label) and sides == {-1}) or (heading is None and len(label) == 1):
        return None
    if says_no_value(label) or re.fullmatch(r"-?9+", label):
        return "may stand for a missing value"
    if heading is not None and bare(label) == bare(heading):
        return "is the name of its column, and may be the header again"
    for success in successes:
        shorter, longer = sorted((bare(label), bare(success)), key=len)
        # Signs and letter case may be all that tells A+ from A-, or BB from Bb.
        extends = (
            longer.startswith(shorter) and label.casefold() != success.casefold() and label[-1] not in "+-"
        )
        if extends or (count < max(3, total / 10) and SequenceMatcher(None, shorter, longer).ratio() >= 0.75):
            return f"looks like another spelling of {success!r}"
    is_rare = count < total / 5 and (count < 3 or len(label.split()) > 2)
    if heading is not None and (is_rare or (count == 1 and any(sides))):
        return f"stands in only {count} of {total:,} rows, and may be a slip or a note"
    return None


def of_sequence(outcomes: Sequence[str], keys: OutcomeKeys, at: KeyPath) -> BinaryOutcomes:
    """Outcomes typed in a spec. `at` is the key that holds them, beside `success` and `failure`."""

    def refusal(row: int, message: str) -> InputError:
        return InputError(f"at outcome {row + 1}, {message}", at)

    labels = _TypedLabels(outcomes, {*listed(keys.success), *listed(keys.failure)})
    return classify(labels, keys, at[:-1], refusal, None)


class _TypedLabels:
    def __init__(self, outcomes: Sequence[str], stated: set[str]) -> None:
        # Letter case tells outcomes apart only where nothing else does, as in AaAA.
        distinct = dict.fromkeys(outcomes)
        by_case = len(stated.union(distinct)) <= max(2, len(stated)) and not stated.isdisjoint(distinct)
        self._fold: Callable[[str], str] = str if by_case else str.casefold
        self.names = list({self._fold(label): label for label in distinct}.values())
        self._positions = {self._fold(label): index for index, label in enumerate(self.names)}
        self.codes = np.array([self._positions[self._fold(label)] for label in outcomes], np.intp)

    def position(self, label: str) -> int | None:
        return self._positions.get(self._fold(label))
