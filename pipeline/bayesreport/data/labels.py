"""A column of labels, and the matching of a spec's spelling to them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from bayesreport.data import spelling

# Not 010, which is a code, nor 1,286, which has two readings.
_DECIMAL = re.compile(
    r"(?![-+]?[1-9]\d{0,2},\d{3}$)[-+]?(?:0|[1-9]\d{0,14})?(?:[.,]\d+)?(?:(?<=\d)e[-+]\d+)?(?<=\d)"
)


def quantity(name: str) -> float | None:
    """The number that a tidy label plainly stands for. TRUE is 1 and FALSE is 0."""
    name = name.casefold()
    return float(name.replace(",", ".")) if _DECIMAL.fullmatch(name) else spelling.TRUTHS.get(name)


@dataclass(frozen=True)
class LabelColumn:
    """A column of labels: each row's position in `names`, or -1 where it is missing."""

    names: list[str]
    codes: NDArray[np.intp]
    match_case: bool = False

    def position(self, label: str) -> int | None:
        """The position in `names` of a label as a spec spells it, or None if no row has it."""
        found = self.spelt(label) or self.equal(label)
        return found[0] if len(found) == 1 else None

    def spelt(self, label: str) -> list[int]:
        """The positions of the names that are spelt like a label."""
        return self._by_spelling.get(self._key(spelling.tidy(label)), [])

    def equal(self, label: str) -> list[int]:
        """The positions of the names that are the same number as a label, as 0,5 and 0.50 are."""
        number = quantity(spelling.tidy(label))
        return [] if number is None else self._by_quantity.get(number, [])

    @property
    def has_twins(self) -> bool:
        """Whether any two names are spelt alike."""
        return len(self._by_spelling) < len(self.names)

    def _key(self, name: str) -> str:
        return spelling.exact(name) if self.match_case else spelling.folded(name)

    @cached_property
    def _by_spelling(self) -> dict[object, list[int]]:
        return _positions(map(self._key, self.names))

    @cached_property
    def _by_quantity(self) -> dict[object, list[int]]:
        return _positions(map(quantity, self.names))


def _positions(keys: Iterable[object]) -> dict[object, list[int]]:
    positions: dict[object, list[int]] = {}
    for index, key in enumerate(keys):
        positions.setdefault(key, []).append(index)
    return positions
