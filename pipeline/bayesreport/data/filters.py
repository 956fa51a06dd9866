"""The key `where`: which rows of a table an analysis takes."""

import operator
import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from bayesreport.base.errors import InputError, KeyPath, did_you_mean, excerpt
from bayesreport.contract.params import read_number
from bayesreport.contract.table_keys import TableSource
from bayesreport.data.columns import Columns
from bayesreport.data.raw import Indices, Mask

_COMPARISON = re.compile(r"\s*(>=|<=|!=|<>|[<>≥≤≠])\s*(\S.*?)\s*")
_SIGNS = {">=": "≥", "<=": "≤", "!=": "≠", "<>": "≠"}
_ORDERS: dict[str, Callable[[Any, Any], Any]] = {
    ">": operator.gt,
    "≥": operator.ge,
    "<": operator.lt,
    "≤": operator.le,
}
_DATE = re.compile(r"\d{4}-\d\d-\d\d(?:[ T]\d\d:\d\d(?::\d\d)?)?")


class Filter:
    """The rows that meet every condition. It is `by_label` if it compares nothing."""

    def __init__(self, table: Columns, source: TableSource, at: KeyPath) -> None:
        self._table = table
        conditions = [
            _Condition(table, name, values, (*at, "where", name)) for name, values in source.conditions()
        ]
        self.by_label = bool(conditions) and not any(each.bounds or each.excluded for each in conditions)
        self.text = "; ".join(each.text for each in conditions)
        self.rows = np.arange(len(table.raw))
        # Labels go first, since the rows that they leave out may hold anything where numbers are compared.
        for condition in sorted(conditions, key=lambda each: bool(each.bounds)):
            self.rows = self.rows[condition.holds(self.rows)]
        for condition in conditions:
            condition.refuse_faults(self.rows)
        if not len(self.rows):
            raise InputError(
                f"no row of {table.raw.path.name} has {self.text}; loosen `where`", (*at, "where")
            )


class _Condition:
    """One column's values to keep, bounds to keep within, and values to leave out."""

    def __init__(self, table: Columns, name: str, values: Sequence[str], at: KeyPath) -> None:
        if not values:
            raise InputError("must list at least one value to keep", at)
        self._table, self._at, self._column = table, at, table.find(name, at)
        self.kept: list[str] = []
        self.excluded: list[str] = []
        self.bounds: list[tuple[str, str]] = []
        for value in values:
            compared = _COMPARISON.fullmatch(value)
            # An age group may be called "> 80".
            if not compared or table.has_label(self._column, value):
                self.kept.append(value)
            elif (sign := _SIGNS.get(compared[1], compared[1])) == "≠":
                self.excluded.append(compared[2])
            else:
                self.bounds.append((sign, compared[2]))
        parts = [f"= {' | '.join(self.kept)}"] if self.kept else []
        parts += [
            f"{sign} {bound}" for sign, bound in (*self.bounds, *(("≠", each) for each in self.excluded))
        ]
        self.text = f"{name} {', '.join(parts)}"

    def holds(self, rows: Indices) -> Mask:
        held = self._within(rows) if self.bounds else np.full(len(rows), not self.kept)
        if self.kept or self.excluded:
            distinct = self._table.distinct(self._column)
            codes = distinct.codes[rows]
            # A faulty cell might have matched, so it stays until the other conditions have had their say.
            held |= np.isin(codes, self._codes(self.kept)) | distinct.faulty[codes]
            held &= ~np.isin(codes, self._codes(self.excluded))
        return held

    def refuse_faults(self, rows: Indices) -> None:
        if self.kept or self.excluded:
            distinct = self._table.distinct(self._column)
            self._table.refuse(self._column, rows[distinct.faulty[distinct.codes[rows]]])

    def _within(self, rows: Indices) -> Mask:
        """Between a lower and an upper bound, or beyond either if they leave nothing between them."""
        dated = all(_DATE.fullmatch(bound) for _, bound in self.bounds)
        limits = [bound.replace("T", " ") if dated else self._number(bound) for _, bound in self.bounds]
        compared = ~np.isin(rows, list(self._table.summaries.certain))
        if self.kept or self.excluded:
            codes = self._table.distinct(self._column).codes[rows]
            compared &= ~np.isin(codes, self._codes(self.kept + self.excluded))
        cells = self._dates(rows[compared]) if dated else self._table.numbers(self._column, rows[compared])
        sides = []
        for (sign, _), limit in zip(self.bounds, limits, strict=True):
            # A day as a bound takes in all its hours.
            known = (cells != "") if dated else ~np.isnan(cells)
            sides.append(
                known & _ORDERS[sign](cells.astype(f"U{len(str(limit))}") if dated else cells, limit)
            )
        lower, upper = (
            [limit for (sign, _), limit in zip(self.bounds, limits, strict=True) if sign in signs]
            for signs in (">≥", "<≤")
        )
        outside = lower and upper and max(lower) >= min(upper) and not np.all(sides, 0).any()  # type: ignore[operator]
        compared[compared.copy()] = np.any(sides, 0) if outside else np.all(sides, 0)
        return compared

    def _number(self, bound: str) -> float:
        try:
            return read_number(bound)
        except ValueError as error:
            message = f"cannot compare with {excerpt(bound)}: {error}, or a date such as 2024-01-31"
            raise InputError(message, self._at) from None

    def _dates(self, rows: Indices) -> Any:
        cells = [cell or "" for cell in self._table.texts(self._column, rows)]
        other = [index for index, cell in enumerate(cells) if cell and not _DATE.match(cell)]
        self._table.refuse(
            self._column,
            rows[other],
            lambda cell: f"{excerpt(cell)}; to compare dates, write them as 2024-01-31",
        )
        return np.array([cell[:19].replace("T", " ") for cell in cells], str)

    def _codes(self, values: Sequence[str]) -> list[int]:
        table, column = self._table, self._column
        distinct = table.distinct(column)
        labels = distinct.labels
        table.check_case(column, values)
        matches: set[int] = set()
        for value in values:
            found = labels.spelt(value) or labels.equal(value)
            if not found:
                names = [
                    name for name, missing in zip(labels.names, distinct.missing, strict=True) if not missing
                ]
                raise InputError(
                    f"no row of {table.raw.path.name} has {excerpt(value)} in column "
                    f"{table.raw.header.names[column]!r}, so `where` cannot use it; "
                    f"{did_you_mean(value, names[:10_000])}{table.encoding_advice(value)}",
                    self._at,
                )
            matches.update(found)
        for value in () if table.match_case else values:
            for code in sorted(set(labels.equal(value)) - matches):
                table.refuse(
                    column,
                    np.flatnonzero(distinct.codes == code)[:1],
                    f"{labels.names[code]!r}, which equals {value} but is written differently; list both "
                    "under `where`, or add `match_case: true` to keep only the one",
                )
        return list(matches)
