"""Rows under any name that hold the sums of others."""

from collections.abc import Iterator
from typing import Literal

import numpy as np

from bayesreport.data.raw import Indices, gathered
from bayesreport.data.screening.coincidence import Values, chance_of_sums
from bayesreport.data.screening.suspects import DOUBT, NAMED, ODD, PEER, SEARCHED_ROWS, Suspects

Standing = Literal["certain", "doubtful", "near", "coincidence"]


def sums_among(suspects: Suspects, expected: bool) -> Iterator[tuple[Indices, Standing]]:
    """`expected` says whether the spec declares that there are totals."""
    are_analysed = bool(suspects.survey.measures)
    for rows, parts, times in _partitions(suspects) if suspects.numeric else ():
        values, last = suspects.values, int(rows[-1])
        stated = np.where(np.isnan(values[rows]).all(0), np.nan, np.nansum(values[rows], 0)) / times
        chance = chance_of_sums(values[parts], stated, are_analysed, len(rows) - (times - 1))
        weight = suspects.weight(last)
        # A total mostly stands at an end, unless the table was sorted.
        at_an_end = len(rows) > 1 or last in (0, len(suspects) - 1)
        if chance < 1 and (weight == NAMED or (weight == ODD and _is_bare(suspects, last))):
            yield rows, "certain"
        elif not are_analysed:
            continue
        elif chance < 1 and chance * weight * (1 if at_an_end else 5) < DOUBT:
            yield rows, "doubtful"
        elif weight < PEER and at_an_end:
            if chance < 1:
                yield rows, "coincidence"
            elif len(rows) == 1 and _is_near(values[parts], stated, expected or weight == NAMED):
                yield rows, "near"


def _is_near(parts: Values, stated: Values, announced: bool) -> bool:
    """A total may take in small counts that were withheld, or be rounded apart from its parts."""
    sums = np.nansum(parts, 0)
    is_near = len(parts) > 2 and sums.max() > 20 and np.all(np.abs(stated - sums) <= 0.05 * sums + 1)
    return bool(is_near and (announced or (len(sums) > 1 and stated[sums.argmax()] == sums.max())))


def _is_bare(suspects: Suspects, row: int) -> bool:
    """Whether it is the last row, with nothing but numbers and an empty first cell."""
    survey = suspects.survey
    filled = survey.row(int(suspects.rows[row]))
    are_numbers = all(column != survey.raw.lead and survey.usual(column).numeric for column in filled)
    return row == len(suspects) - 1 and are_numbers


def _partitions(suspects: Suspects) -> Iterator[tuple[Indices, Indices, int]]:
    """Rows that may be totals by the largest column, the rows they sum up, and how many times they do."""
    columns = [gathered(suspects.survey.numbers(each), suspects.rows) for each in suspects.numeric]
    sizes = max(columns, key=lambda cells: cells.max() or 0).fill_null(0).to_numpy()
    everything, largest = np.arange(len(sizes)), int(sizes.argmax())
    candidates = [np.array([largest])]
    for labels in suspects.labels.values():
        alike = np.flatnonzero(labels.eq_missing(labels[largest]).to_numpy())
        if 1 < len(alike) <= len(sizes) / 3:
            candidates.append(alike)
    for rows in candidates:
        if np.isclose(2 * sizes[rows].sum(), sizes.sum(), 0.06):
            yield rows, np.delete(everything, rows), 1
    if 6 <= len(sizes) <= SEARCHED_ROWS:
        for order in (everything, everything[::-1]):
            totals, grand = _subtotals(sizes[order].tolist())
            if len(totals) > 1:
                rows = np.sort(order[totals + grand])
                yield rows, np.delete(everything, rows), 1 + len(grand)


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
