"""Which labels of a column or a typed sequence are successes, and which are failures."""

from collections.abc import Callable, Sequence

import numpy as np

from bayesreport.base.errors import InputError, KeyPath, did_you_mean
from bayesreport.contract.rows import BinaryOutcomes, Labels
from bayesreport.contract.table_keys import OutcomeKeys, listed


def classify(
    labels: Labels,
    keys: OutcomeKeys,
    at: KeyPath,
    refusal: Callable[[int, str], InputError],
    typed: bool = False,
) -> BinaryOutcomes:
    """The outcomes, once it is certain that whatever is counted as a failure is one.

    `at` leads to `keys`, and `refusal` makes an error that points at a row. Outcomes `typed` beside
    their keys need not include a success.
    """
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
        usual = max(others, key=lambda code: counts[code])
        raise refused(
            min((code for code in others if code != usual), key=lambda code: counts[code]),
            f"is a third outcome, beside {names[min(wins)]!r} and {names[usual]!r}; "
            "correct it, or list the labels of all failures under failure",
        )
    won = np.isin(codes, list(wins))
    failed = tuple(name for code, name in enumerate(names) if code not in wins)
    return BinaryOutcomes(won, ~won & (codes >= 0), failed)


def of_sequence(outcomes: Sequence[str], keys: OutcomeKeys, at: KeyPath) -> BinaryOutcomes:
    """Outcomes typed in a spec. `at` is the key that holds them, beside `success` and `failure`."""

    def refusal(row: int, message: str) -> InputError:
        return InputError(f"at outcome {row + 1}, {message}", at)

    labels = _TypedLabels(outcomes, {*listed(keys.success), *listed(keys.failure)})
    return classify(labels, keys, at[:-1], refusal, typed=True)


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
