"""Rows that sum up others. Read as data, a total would count every trial twice.

Two things speak for such a row: its numbers, which would seldom agree by chance, and its label. A row is
left out if both do. If the numbers alone do, it is in doubt, and the key `totals` must decide.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from bayesreport.data.raw import Indices, Mask, gathered, is_filled, matches
from bayesreport.data.spelling import folded, tidy
from bayesreport.data.statistics import Statistics, Values, chance_of_sums
from bayesreport.data.survey import Survey, skeleton

_TOTAL = (
    "(?:sub-?)?total(?:s|e|es|en|i)?|totaal|totalt|totaux|sum|summe|suma|somme|summa|soma|gesamt|insgesamt"
    "|gesamtergebnis|razem|ogółem|celkem|spolu|összesen|yhteensä|toplam|итого|всего|合计|总计|合計|総計|합계"
)
_WHOLE = "all|alle|tous|todos|both|overall|combined|pooled|ensemble"
_MEAN = "mean|average|avg|mittelwert|moyenne|promedio|média"
_OTHER = (
    r"media|median[ae]?|médiane|s\.?d|std\.? ?dev(?:iation)?|stdev|std|standard (?:deviation|error)|sem?"
    r"|var(?:iance)?|%? ?(?:cv|rsd)[ (%)]*|min(?:imum)?|max(?:imum)?|range|n|count"
)
_SUMMARY = rf"(?i)^\s*(?:grand )?(?:{_TOTAL}|{_WHOLE}|{_MEAN}|{_OTHER})[\s:.]*$"
# "North total" may be a subtotal, but "Total knee replacement" is data.
_MENTION = rf"(?i)\b(?:{_TOTAL}|{_WHOLE}|{_MEAN})\b"
_MUST_ADD_UP = rf"(?i)^\s*(?:grand )?(?:{_TOTAL})[\s:.]*$"
_MUST_AT_FOOT = rf"(?i)^\s*(?:{_MEAN}|overall|pooled)[\s:.]*$"

# How much less probable a label makes it that its row is data.
_PEER, _NEUTRAL, _ODD, _NAMED = 200.0, 1.0, 0.1, 0.01
_DOUBT = 0.02
_EDGE_ROWS = 12
_SEARCHED_ROWS = 5_000


@dataclass
class Summaries:
    """`doubts` gives each row that may be one, and why. `equal` are rows of data that add up by chance."""

    certain: set[int] = field(default_factory=set)
    doubts: dict[int, str] = field(default_factory=dict)
    equal: set[int] = field(default_factory=set)


def find_summaries(survey: Survey, rows: Indices, declared: bool | None) -> Summaries:
    """The summaries among these rows. `declared` is the key `totals`."""
    found = Summaries()
    if declared is False:
        return found
    # Totals may nest, as do those of a country, its regions and each sex.
    for _ in range(4):
        before = found.certain | found.doubts.keys()
        rest = np.setdiff1d(rows, list(before), assume_unique=True) if before else rows
        if len(rest) < 2 or not _Search(survey, rest, found, bool(declared)).run():
            break
    if declared:
        return Summaries(found.certain | found.doubts.keys() or found.equal)
    return found


class _Search:
    """Rows are counted among those given."""

    def __init__(self, survey: Survey, rows: Indices, found: Summaries, declared: bool) -> None:
        self._survey, self._rows, self._found, self._declared = survey, rows, found, declared
        self._labels = {each: gathered(survey.raw.columns[each], rows) for each in survey.label_columns}

    @cached_property
    def _values(self) -> Values:
        survey = self._survey
        columns = survey.measures or [each for each in survey.columns[1:] if survey.usual(each).numeric]
        values = np.empty((len(self._rows), len(columns)), order="F")
        for index, column in enumerate(columns):
            values[:, index] = survey.numbers(column)[self._rows]
        return values

    def run(self) -> bool:
        """Whether anything new was found."""
        if len(self._survey.raw.columns) == 1:
            return False
        return (
            self._by_name()
            or self._by_sums()
            or self._by_statistics()
            or self._unexplained()
            or self._among_summaries()
        )

    def _settle(self, rows: Indices, doubt: str = "") -> bool:
        for row in self._rows[rows].tolist():
            if doubt:
                self._found.doubts[row] = doubt
            else:
                self._found.certain.add(row)
        return bool(len(rows))

    def _marked(self, pattern: str) -> Mask:
        marked = np.zeros(len(self._rows), bool)
        for labels in self._labels.values():
            marked |= matches(labels, pattern)
        return marked

    def _weight(self, row: int) -> float:
        """What the labels of a row say."""
        survey, weight = self._survey, _NEUTRAL
        cells = survey.row(int(self._rows[row]))
        for column, labels in self._labels.items():
            cell, usual = cells.get(column, ""), survey.usual(column)
            if usual.pattern and skeleton(cell) == usual.pattern and not usual.recurs:
                weight = _PEER
            elif re.search(_SUMMARY, cell) or re.search(_MENTION, cell):
                return _NAMED
            elif (usual.breaks_pattern(cell) and usual.counts[folded(cell)] < 2) or (
                not cell and column == survey.raw.lead and is_filled(labels).mean() > 0.6
            ):
                return _ODD
        return weight

    def _by_name(self) -> bool:
        """Rows called "Total", "Mean" or the like that hold just that, for the table or for a block of it."""
        named = self._marked(_SUMMARY)
        each_column = (matches(labels, _MENTION) for labels in self._labels.values())
        for marked in (named | self._marked(_MENTION), named, *each_column):
            if marked.any() and not marked.all() and self._chance_of_runs(marked) < 0.2:
                return self._settle(np.flatnonzero(marked))
        return False

    def _chance_of_runs(self, marked: Mask) -> float:
        """That every run of marked rows would sum up the block above it, the one below, or the table."""
        bounds = [0, *(np.flatnonzero(np.diff(marked)) + 1).tolist(), len(marked)]
        values, chance = self._values, 1.0
        whole = Statistics(values[~marked], ranks=len(values) <= _SEARCHED_ROWS or marked[-1])
        for index in range(int(not marked[0]), len(bounds) - 1, 2):
            run = range(bounds[index], bounds[index + 1])
            if len(run) > _EDGE_ROWS:
                return 1.0
            sides = (bounds[max(index - 1, 0) : index + 1], bounds[index + 1 : index + 3])
            blocks = [values[side[0] : side[1]] for side in sides if len(side) == 2]
            chances = [
                each
                for summaries in (whole, *(Statistics(block, True) for block in blocks if len(bounds) > 3))
                for row in run
                if (each := self._chance_as_named(row, summaries)) is not None
            ]
            if not chances:
                return 1.0
            chance *= min(chances)
        return chance

    def _chance_as_named(self, row: int, summaries: Statistics) -> float | None:
        """An extreme, a count or a quartile proves nothing: a row of data often equals one."""
        values = self._values[row]
        is_total = any(
            re.search(rf"(?i)\b(?:{_TOTAL})\b", str(labels[row])) for labels in self._labels.values()
        )
        if is_total:
            return summaries.match_sum(values)
        kind, chance = summaries.match(values)
        return chance if kind in ("mean", "sum", "spread") else None

    def _by_sums(self) -> bool:
        """Rows under any name that hold the sums of the others."""
        values, every_column = self._values, bool(self._survey.measures)
        if not values.size or np.isnan(values).all():
            return False
        for rows, parts, count in self._partitions(
            np.nan_to_num(values[:, np.nanargmax(np.nanmax(np.nan_to_num(values), 0))])
        ):
            stated = np.where(np.isnan(values[rows]).all(0), np.nan, np.nansum(values[rows], 0)) / count
            chance = chance_of_sums(values[parts], stated, every_column)
            if chance == 1:
                continue
            weight = self._weight(int(rows[-1]))
            if weight == _NAMED or (weight == _ODD and self._is_bare(int(rows[-1]))):
                return self._settle(rows)
            # A total mostly stands at an end, unless the table was sorted.
            at_an_end = len(rows) > 1 or rows[0] in (0, len(values) - 1)
            if chance * weight * (1 if at_an_end else 5) < _DOUBT:
                return self._settle(rows, "holds the sums of other rows")
            if weight < _PEER and at_an_end and every_column:
                self._found.equal.update(self._rows[rows].tolist())
        return False

    def _is_bare(self, row: int) -> bool:
        last = row == len(self._rows) - 1
        return last and not self._survey.row(int(self._rows[row])).keys() - self._numeric_columns

    @cached_property
    def _numeric_columns(self) -> set[int]:
        return {each for each in self._survey.columns[1:] if self._survey.usual(each).numeric}

    def _partitions(self, sizes: Values) -> Iterator[tuple[Indices, Indices, int]]:
        """Rows that may be totals by one column, the rows that they sum up, and how many times they do."""
        everything, largest = np.arange(len(sizes)), int(sizes.argmax())
        suspects = [np.array([largest])]
        for labels in self._labels.values():
            alike = np.flatnonzero(labels.eq_missing(labels[largest]).to_numpy())
            if 1 < len(alike) <= len(sizes) / 3:
                suspects.append(alike)
        for rows in suspects:
            if np.isclose(2 * sizes[rows].sum(), sizes.sum(), 0.01):
                yield rows, np.delete(everything, rows), 1
        if 6 <= len(sizes) <= _SEARCHED_ROWS:
            for order in (everything, everything[::-1]):
                totals, grand = _subtotals(sizes[order].tolist())
                if len(totals) > 1:
                    rows = np.sort(order[totals + grand])
                    yield rows, np.delete(everything, rows), 1 + len(grand)

    def _by_statistics(self) -> bool:
        """A block at the foot or the top, under any names, of rounded means, deviations and extremes."""
        count = len(self._rows)
        if not self._values.size:
            return False
        for order in (np.arange(count), np.arange(count)[::-1]):
            weights: list[float] = []
            best: tuple[float, int] = (1.0, 0)
            for size in range(1, min(_EDGE_ROWS, count - 3) + 1):
                weights.insert(0, self._weight(int(order[-size])))
                told = max(weights) < _NEUTRAL
                searched = told or (self._survey.measures and count <= _SEARCHED_ROWS)
                if weights[0] == _PEER or not searched:
                    break
                best = min(best, (self._chance_of_block(order, weights), size))
            chance, size = best
            named = size and max(weights[-size:]) < _NEUTRAL and _NAMED in weights[-size:]
            if size and chance < (_DOUBT if named else 1e-3):
                return self._settle(
                    order[-size:], "" if named else "holds a mean or another summary of the others"
                )
        return False

    def _chance_of_block(self, order: Indices, weights: list[float]) -> float:
        size, told = len(weights), max(weights) < _NEUTRAL
        summaries = Statistics(self._values[order[:-size]], ranks=told)
        chance, kinds = 1.0, set()
        for row, weight in zip(order[-size:].tolist(), weights, strict=True):
            kind, matched = summaries.match(self._values[row])
            if not kind and (weight >= _NEUTRAL or row == order[-size]):
                return 1.0
            # Any of several summaries would have counted, and the extremes repeat values that are there.
            chance *= min(4 * matched, 1) * weight if kind else 1
            kinds.add(kind)
        if not kinds & {"mean", "spread"} and not (told and (size > 1 or "rank" in kinds)):
            return 1.0
        return chance if told else chance * (10 if {"mean", "spread"} <= kinds else 1e4)

    def _unexplained(self) -> bool:
        """A label that many rows share is a category. One that stands alone may be a total out of date."""
        for labels in self._labels.values():
            suspect = matches(labels, _MUST_ADD_UP)
            suspect[-_EDGE_ROWS:] |= matches(labels.tail(_EDGE_ROWS), _MUST_AT_FOOT) & (
                self._declared or self._marked(_SUMMARY)[-1]
            )
            if self._declared:
                suspect |= matches(labels, rf"(?i)^\s*(?:{_WHOLE}|{_MEAN})[\s:.]*$")
            elif suspect.any():
                suspect &= labels.is_unique().to_numpy()
            if suspect.any() and not suspect.all():
                label = tidy(labels[int(suspect.argmax())])
                doubt = f"is marked {label!r}, but does not clearly sum up the others"
                return self._settle(np.flatnonzero(suspect), doubt)
        return False

    def _among_summaries(self) -> bool:
        """Oddly named rows below the last summary, such as "Upper limit" after "Mean" and "SD"."""
        below = np.flatnonzero(self._rows > max(self._found.certain, default=np.inf))
        if not 0 < len(below) <= min(_EDGE_ROWS, len(self._rows) / 2):
            return False
        odd = all(self._weight(row) < _NEUTRAL for row in below.tolist())
        return odd and self._settle(below, "stands below a summary, and is named unlike the rows of data")


def _subtotals(sizes: list[float]) -> tuple[list[int], list[int]]:
    """Rows that each close a block with its sum, if such blocks make up the table, and any grand total."""
    totals: list[int] = []
    running, start = 0.0, 0
    for row, size in enumerate(sizes):
        if row - start > 1 and size > 0 and abs(size - running) <= 1e-9 * size:
            totals.append(row)
            running, start = 0.0, row + 1
        else:
            running += size
    if start == len(sizes) - 1 and np.isclose(running, sum(sizes[row] for row in totals)):
        return totals, [start]
    return (totals if start == len(sizes) else []), []
