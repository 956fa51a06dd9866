"""Columns of labels, and the matching of a spec's spelling to them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from bayesreport.base.errors import excerpt
from bayesreport.data import spelling

if TYPE_CHECKING:
    from bayesreport.data.table import Table

# Not 010, which is a code, nor 1,286, which has two readings.
_DECIMAL = re.compile(
    r"(?![-+]?[1-9]\d{0,2},\d{3}$)[-+]?(?:0|[1-9]\d{0,14})?(?:[.,]\d+)?(?:(?<=\d)e[-+]\d+)?(?<=\d)"
)


def quantity(name: str) -> float | None:
    """The number that a tidy label plainly stands for. TRUE is 1 and FALSE is 0."""
    name = name.casefold()
    return float(name.replace(",", ".")) if _DECIMAL.fullmatch(name) else spelling.TRUTHS.get(name)


@dataclass(frozen=True)
class Labels:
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


def read_labels(table: "Table", column: int, rows: NDArray[np.intp], outcome: bool) -> Labels:
    """The labels of these rows, each spelt as it first appears."""
    distinct = table.distinct(column)
    codes = distinct.codes[rows]
    table.refuse(column, rows[distinct.faulty[codes]])
    present, first_rows = np.unique(codes, return_index=True)
    used = [code for code in present[np.argsort(first_rows)].tolist() if not distinct.missing[code]]
    positions: dict[str, int] = {}
    names: list[str] = []
    renumbered = np.full(len(distinct.names), -1)
    for code in used:
        renumbered[code] = positions.setdefault(table.compared(distinct.names[code]), len(names))
        if len(positions) > len(names):
            names.append(distinct.names[code])
    if not (outcome and 2 in (len(names), _count_folded(distinct.names, distinct.missing | distinct.faulty))):
        check_case(table, column, names)
    codes = renumbered[codes]
    codes.flags.writeable = False
    return Labels(names, codes, bool(table.match_case))


def _count_folded(names: list[str], skipped: NDArray[np.bool_]) -> int:
    return len({spelling.folded(name) for name, skip in zip(names, skipped, strict=True) if not skip})


def check_case(table: "Table", column: int, names: Iterable[str]) -> None:
    """Refuse if the column, filtered or not, has one of these names in two cases that no key explains."""
    if table.match_case is not None:
        return
    distinct = table.distinct(column)
    for name in names if distinct.labels.has_twins else ():
        twins = [code for code in distinct.labels.spelt(name) if not distinct.missing[code]]
        others = [
            code
            for code in twins[1:]
            if spelling.exact(distinct.names[code]) != spelling.exact(distinct.names[twins[0]])
        ]
        if others:
            message = (
                f"{excerpt(distinct.names[others[0]])} and {excerpt(distinct.names[twins[0]])}, which differ "
                "only in case; add `match_case: true` if they are different labels, or `match_case: false` "
                "if they are one"
            )
            table.refuse(column, np.flatnonzero(distinct.codes == others[0])[:1], message)
