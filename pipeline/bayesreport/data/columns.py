"""A raw table as a spec's keys interpret it: columns by name, as labels or as numbers."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from bayesreport.base.errors import InputError, KeyPath, did_you_mean, excerpt
from bayesreport.contract.table_keys import TableSource, listed
from bayesreport.data import numerals, spelling
from bayesreport.data.labels import LabelColumn
from bayesreport.data.number_columns import NumberColumns
from bayesreport.data.raw import Indices, Mask, RawTable, as_text, matches
from bayesreport.data.screening.notes import find_asides
from bayesreport.data.screening.summaries import find_summaries
from bayesreport.data.screening.survey import Survey


@dataclass(frozen=True)
class Distinct:
    """The different tidy cells of a column in order of first appearance, and each row's position in them."""

    names: list[str]
    codes: Indices
    missing: Mask
    faulty: Mask
    labels: LabelColumn
    """Finds the names that a spec's label may mean."""


class Columns:
    """All the records of a table, before any filter. Columns are given by position."""

    def __init__(self, raw: RawTable, source: TableSource) -> None:
        self.survey = Survey(raw, source)
        self.asides = find_asides(self.survey, source.notes)
        self.raw = raw.without(np.union1d(self.asides.headers, self.asides.notes))
        if len(self.raw) < len(raw):
            self.survey = Survey(self.raw, source)
        self.summaries = find_summaries(self.survey, np.arange(len(self.raw)), source.totals)
        self.match_case = source.match_case
        self._compared = spelling.exact if source.match_case else spelling.folded
        missing = [spelling.tidy(name) for name in listed(source.missing)]
        self._missing_keys = set(map(self._compared, missing))
        self._numbers = NumberColumns(self.raw, source.decimal, missing, self._is_missing)
        self.refuse = self.raw.refuse
        self.distinct = cache(self._distinct)

    def has_column(self, name: str) -> bool:
        return spelling.folded(spelling.tidy(name)) in self._positions

    def find(self, name: str, at: KeyPath) -> int:
        """The position of the column that a spec names."""
        raw, wanted = self.raw, spelling.tidy(name)
        names = raw.header.names
        found = self._positions.get(spelling.folded(wanted), [])
        if self.match_case and len(found) > 1:
            found = [index for index in found if names[index] == wanted] or found
        if not found:
            known = [name for name in names if name]
            advice = did_you_mean(wanted, [excerpt(name)[1:-1] if len(name) > 60 else name for name in known])
            if len(known) == 1 and raw.separator and any(mark in known[0] for mark in ",;:|~^ "):
                advice += " (if that is several columns, set `separator`)"
            place = f"sheet {raw.sheet!r} of {raw.path.name}" if raw.sheet else raw.path.name
            header = "" if raw.typed else f" in its header, line {raw.header.line}"
            raise InputError(
                f"{place} has no column {name!r}{header}; {advice}{self.encoding_advice(name)}", at
            )
        if len(found) > 1:
            first, second = found[:2]
            advice = (
                "rename one" if names[first] == names[second] else "rename one, or add `match_case: true`"
            )
            message = f"columns {first + 1} and {second + 1} are both named {name!r}; {advice}"
            raise InputError([raw.problem(raw.header.line, second, message)])
        return found[0]

    def encoding_advice(self, *sought: str) -> str:
        """The end of a message about names that a wrong code page may have garbled."""
        if self.raw.guessed_encoding and not all(name.isascii() for name in sought):
            return f" (the file was taken for {self.raw.guessed_encoding}; if it is not, add `encoding`)"
        return ""

    @cached_property
    def _positions(self) -> dict[str, list[int]]:
        positions: dict[str, list[int]] = {}
        for index, name in enumerate(self.raw.header.names):
            positions.setdefault(spelling.folded(name), []).append(index)
        for index, name in enumerate(self.raw.header.full_names):
            positions.setdefault(spelling.folded(name), [index])
        return positions

    def _is_missing(self, name: str) -> bool:
        return spelling.is_gap(name) or self._compared(name) in self._missing_keys

    def _distinct(self, column: int) -> Distinct:
        cells = as_text(self.raw.columns[column]).fill_null("")
        written = cells.unique(maintain_order=True)
        positions: dict[str, int] = {}
        tidied = [positions.setdefault(spelling.tidy(cell), len(positions)) for cell in written]
        codes = np.array(tidied)[cells.cast(pl.Enum(written)).to_physical().to_numpy()]
        names = list(positions)
        missing = np.array([self._is_missing(name) for name in names])
        for spelt in {"NA", "na"}.intersection(positions):
            if self._compared(spelt) not in self._missing_keys:
                missing[positions[spelt]] = not self._na_is_a_name(column, spelt)
        faulty = np.array([spelling.fault(name) is not None for name in names]) & ~missing
        return Distinct(names, codes, missing, faulty, LabelColumn(names, codes, bool(self.match_case)))

    def _na_is_a_name(self, column: int, spelt: str) -> bool:
        """North America or Namibia, unless the file shows that it writes a missing value so."""
        usual = self.survey.usual(column)
        if not usual.cells or usual.numeric or self.raw.bare_na_is_missing:
            return False
        if self.raw.typed or (
            all(re.fullmatch("[A-Z]{2,5}", cell) for cell in usual.cells)
            and any(len(cell) == 2 for cell in usual.cells)
        ):
            return True
        if usual.pattern or (spelt.islower() and not all(cell.islower() for cell in usual.cells)):
            return False
        numeric = (each for each in self.survey.columns if self.survey.usual(each).numeric)
        return not any(matches(self.raw.columns[each], rf"^\s*{spelt}\s*$").any() for each in numeric)

    def has_label(self, column: int, label: str) -> bool:
        """Whether a cell is this text, spaces aside."""
        pattern = r"\s*".join(f"\\x{{{ord(character):x}}}" for character in "".join(label.split())[:200])
        return bool(matches(self.raw.columns[column], rf"(?i)^\s*{pattern}\s*$").any())

    def labels(self, column: int, rows: Indices, outcome: bool = False) -> LabelColumn:
        """The labels of these rows, each spelt as it first appears. NA is never an outcome."""
        distinct = self.distinct(column)
        codes, missing = distinct.codes[rows], distinct.missing
        self.refuse(column, rows[distinct.faulty[codes]])
        if outcome:
            missing = missing | [spelling.is_gap(name) for name in distinct.names]
        present, first_rows = np.unique(codes, return_index=True)
        positions: dict[str, int] = {}
        names: list[str] = []
        renumbered = np.full(len(distinct.names), -1)
        for code in present[np.argsort(first_rows)].tolist():
            if not missing[code]:
                renumbered[code] = positions.setdefault(self._compared(distinct.names[code]), len(names))
                if len(positions) > len(names):
                    names.append(distinct.names[code])
        known = (
            name for name, skip in zip(distinct.names, missing | distinct.faulty, strict=True) if not skip
        )
        if not (outcome and (len(names) <= 2 and _are_two(names, known))):
            self.check_case(column, names)
        return LabelColumn(names, renumbered[codes], bool(self.match_case))

    def check_case(self, column: int, names: Iterable[str]) -> None:
        """Refuse if the column, filtered or not, has one of these names in two cases that no key explains."""
        if self.match_case is not None:
            return
        distinct = self.distinct(column)
        for name in names if distinct.labels.has_twins else ():
            twins = [code for code in distinct.labels.spelt(name) if not distinct.missing[code]]
            spellings = [spelling.exact(distinct.names[code]) for code in twins]
            if others := [code for code, each in zip(twins, spellings, strict=True) if each != spellings[0]]:
                message = (
                    f"{excerpt(distinct.names[others[0]])} and {excerpt(distinct.names[twins[0]])}, which "
                    "differ only in case; add `match_case: true` if they are different labels, or "
                    "`match_case: false` if they are one"
                )
                self.refuse(column, np.flatnonzero(distinct.codes == others[0])[:1], message)

    def numbers(self, column: int, rows: Indices, counts: bool = False) -> NDArray[np.float64]:
        """The numbers in these rows, with NaN where one is missing."""
        return self._numbers.read(column, rows, counts)

    def texts(self, column: int, rows: Indices) -> list[str | None]:
        """The tidy cells of these rows, with numbers as a spec writes them."""
        distinct = self.distinct(column)
        codes = distinct.codes[rows]
        self.refuse(column, rows[distinct.faulty[codes]])
        cells = as_text(self.raw.columns[column].gather(rows))
        numbers = numerals.with_point(cells, self._numbers.settled_mark(column, rows))
        return [
            None if distinct.missing[code] else number or distinct.names[code]
            for code, number in zip(codes.tolist(), numbers, strict=True)
        ]


def _are_two(names: list[str], in_column: Iterable[str]) -> bool:
    return 2 in (len(names), len(set(map(spelling.folded, in_column))))
