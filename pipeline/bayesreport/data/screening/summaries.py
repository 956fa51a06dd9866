"""Rows that sum up others. Read as data, a total would count every trial twice.

Two things speak for such a row: its numbers, which would seldom agree by chance, and its label. A row is
left out if both do. If one alone does, it is in doubt, and the key `totals` must decide.
"""

import re
from dataclasses import dataclass, field

import numpy as np

from bayesreport.data.raw import Indices, Mask, matches
from bayesreport.data.screening.coincidence import Statistics
from bayesreport.data.screening.sums import sums_among
from bayesreport.data.screening.survey import Survey
from bayesreport.data.screening.suspects import (
    DOUBT,
    MEAN,
    MENTION,
    NAMED,
    NEUTRAL,
    PEER,
    SEARCHED_ROWS,
    STATISTICS,
    SUMMARY,
    TOTAL,
    WHOLE,
    Suspects,
    called,
    mentioning,
)

_EDGE_ROWS = 12
_DOUBTS = {"certain": "", "doubtful": "holds the sums of other rows", "near": "nearly sums up the others"}


@dataclass
class Summaries:
    """`doubts` gives each row that may be one, and why. `equal` are rows of data that add up by chance."""

    certain: set[int] = field(default_factory=set)
    doubts: dict[int, str] = field(default_factory=dict)
    equal: set[int] = field(default_factory=set)


@np.errstate(all="ignore")  # Numbers so large that they overflow are the sum of nothing.
def find_summaries(survey: Survey, rows: Indices, declared: bool | None) -> Summaries:
    """The summaries among these rows. `declared` is the key `totals`."""
    found = Summaries()
    # Totals may nest, as do those of a country, its regions and each sex.
    for _ in range(0 if declared is False else 4):
        before = found.certain | found.doubts.keys()
        rest = np.setdiff1d(rows, list(before), assume_unique=True) if before else rows
        if len(rest) < 2 or not _Search(Suspects(survey, rest), found, bool(declared)).run():
            break
    return Summaries(found.certain | found.doubts.keys() or found.equal) if declared else found


class _Search:
    """Each step adds to `found`, and says whether it did."""

    def __init__(self, suspects: Suspects, found: Summaries, declared: bool) -> None:
        self._suspects, self._found, self._declared = suspects, found, declared
        self._are_analysed = bool(suspects.survey.measures)

    def run(self) -> bool:
        steps = (self._by_name, self._by_sums, self._by_statistics, self._unexplained, self._below_summaries)
        return any(step() for step in steps)

    def _settle(self, rows: Indices, doubt: str = "") -> bool:
        settled = self._suspects.rows[rows].tolist()
        if doubt:
            self._found.doubts.update(dict.fromkeys(settled, doubt))
        else:
            self._found.certain.update(settled)
        return bool(settled)

    def _by_name(self) -> bool:
        """Rows called "Total", "Mean" or the like that hold just that, for the table or for a block of it."""
        named = self._suspects.marked(SUMMARY)
        mentions = [matches(labels, MENTION) for labels in self._suspects.labels.values()]
        for marked in (np.any([named, *mentions], 0), named, *mentions):
            if marked.any() and not marked.all() and self._chance_of_runs(marked) < 0.2:
                return self._settle(np.flatnonzero(marked))
        return False

    def _chance_of_runs(self, marked: Mask) -> float:
        """That every run of marked rows would sum up the block above it, the one below, or the table."""
        bounds = [0, *(np.flatnonzero(np.diff(marked)) + 1).tolist(), len(marked)]
        values, chance = self._suspects.values, 1.0
        whole = Statistics(values[~marked], ranks=False)
        for index in range(int(not marked[0]), len(bounds) - 1, 2):
            run = range(bounds[index], bounds[index + 1])
            sides = (bounds[max(index - 1, 0) : index + 1], bounds[index + 1 : index + 3])
            blocks = [values[side[0] : side[1]] for side in sides if len(side) == 2 and len(bounds) > 3]
            chances = [
                each
                for statistics in (whole, *(Statistics(block, ranks=False) for block in blocks))
                for row in (run if len(run) <= _EDGE_ROWS else ())
                if (each := self._chance_as_named(row, statistics, marked[0] or marked[-1])) is not None
            ]
            if not chances:
                return 1.0
            chance *= min(chances)
        return chance

    def _chance_as_named(self, row: int, statistics: Statistics, reach_an_end: bool) -> float | None:
        """That a row would hold what its label names. An extreme or a median often would, and is no proof."""
        suspects = self._suspects
        values = suspects.values[row]
        if suspects.says(row, mentioning(TOTAL, WHOLE)):
            # Beside "Total", a column that does not add up may be a rate. Beside "Combined", it is data.
            every = self._are_analysed and not suspects.says(row, called(TOTAL))
            if (chance := statistics.match_sum(values, every)) is not None:
                return chance
            kind, chance = statistics.match(values, {"mean"})
            return chance if kind and chance < DOUBT / 10 else None
        kind, chance = statistics.match(values, suspects.kinds(row) & {"mean", "spread"})
        # "Average" may be a grade between "poor" and "good", and SD a state.
        return chance if kind and ((reach_an_end and kind == "mean") or chance < DOUBT / 10) else None

    def _by_sums(self) -> bool:
        for rows, standing in sums_among(self._suspects, self._declared):
            if standing != "coincidence":
                return self._settle(rows, _DOUBTS[standing])
            self._found.equal.update(self._suspects.rows[rows].tolist())
        return False

    def _by_statistics(self) -> bool:
        """A block at the foot or the top, under any names, of rounded means, deviations and extremes."""
        suspects, count = self._suspects, len(self._suspects)
        for order in (np.arange(count), np.arange(count)[::-1]) if suspects.numeric else ():
            weights: list[float] = []
            chance, size = 1.0, 0
            for row in order[:2:-1][:_EDGE_ROWS].tolist():
                weights.insert(0, suspects.weight(row))
                searched = max(weights) < NEUTRAL or (self._are_analysed and count <= SEARCHED_ROWS)
                if weights[0] == PEER or not searched:
                    break
                chance, size = min((chance, size), (self._chance_of_block(order, weights), len(weights)))
            block = order[count - size :]
            if chance < DOUBT and max(weights[-size:]) < NEUTRAL and any(map(suspects.kinds, block.tolist())):
                return self._settle(block)
            if chance < DOUBT / 2 and self._are_analysed:
                return self._settle(block, "holds a mean or another summary of the others")
        return False

    def _chance_of_block(self, order: Indices, weights: list[float]) -> float:
        suspects, size, labels_tell = self._suspects, len(weights), max(weights) < NEUTRAL
        statistics = Statistics(suspects.values[order[:-size]], ranks=labels_tell)
        chance, kinds = 1.0, set()
        for row, weight in zip(order[-size:].tolist(), weights, strict=True):
            named = suspects.kinds(row) if weight == NAMED else None
            kind, matched = statistics.match(suspects.values[row], named)
            if not kind and (weight >= NEUTRAL or row == order[-size]):
                return 1.0
            # Any of several summaries would have counted.
            chance *= min(4 * matched, 1) * weight if kind else 1
            kinds.add(kind)
        is_whole = not np.nansum(suspects.values[order[-size:]] % 1)
        if labels_tell and is_whole and size == 1:
            return 1.0
        if labels_tell:
            is_median = weights == [NAMED] and "rank" in kinds
            return chance if kinds & {"mean", "spread"} or is_median or NAMED in weights[1:] else 1.0
        if not kinds & {"mean", "spread"}:
            return 1.0
        # With no label to go by, every block at either end has had its chance, and whole numbers have many.
        return chance * (1e2 if {"mean", "spread"} <= kinds else 1e5) * (1e3 if is_whole else 1)

    def _unexplained(self) -> bool:
        """A label that many rows share is a category. One that stands alone may be a total out of date."""
        suspects, survey = self._suspects, self._suspects.survey
        for column, labels in suspects.labels.items() if len(survey.raw.columns) > 1 else ():
            marked = matches(labels, called(TOTAL))
            for end in (0, len(labels) - 1) if self._are_analysed else ():
                label = suspects.label(end, column)
                is_statistic = re.search(called(*STATISTICS.values()), label)
                marked[end] |= bool(is_statistic and survey.usual(column).breaks_pattern(label))
            if suspects.says(len(labels) - 1, SUMMARY):
                marked[-_EDGE_ROWS:] |= matches(labels.tail(_EDGE_ROWS), called(MEAN, "overall|pooled"))
            if self._declared:
                marked |= matches(labels, called(MEAN, "all|overall|pooled"))
            elif marked.any():
                marked &= labels.is_unique().to_numpy()
            if marked.any() and not marked.all():
                label = suspects.label(int(marked.argmax()), column)
                doubt = f"is marked {label!r}, but does not clearly sum up the others"
                return self._settle(np.flatnonzero(marked), doubt)
        return False

    def _below_summaries(self) -> bool:
        """A few rows below the last summary, such as "Upper limit" after "Mean" and "SD"."""
        suspects = self._suspects
        below = np.flatnonzero(suspects.rows > max(self._found.certain, default=np.inf))
        if not self._are_analysed or not 0 < len(below) <= min(_EDGE_ROWS, len(suspects) / 2):
            return False
        no_peers = all(suspects.weight(row) < PEER for row in below.tolist())
        return no_peers and self._settle(below, "stands below a summary, apart from the rows of data")
