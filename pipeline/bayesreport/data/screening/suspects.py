"""Rows among which summaries are sought, and what their labels say."""

import re
from functools import cached_property

import numpy as np

from bayesreport.data.raw import Indices, Mask, gathered, is_filled, matches
from bayesreport.data.screening.coincidence import Values
from bayesreport.data.screening.survey import Survey, skeleton
from bayesreport.data.spelling import folded

TOTAL = (
    "(?:sub-?)?total(?:s|e|es|en|i)?|totaal|totalt|totaux|sum|summe|suma|somme|summa|soma|gesamt|insgesamt"
    "|gesamtergebnis|razem|ogółem|celkem|spolu|összesen|yhteensä|toplam|итого|всего|合计|总计|合計|総計|합계"
)
WHOLE = "all|alle|tous|todos|both|overall|combined|pooled|ensemble"
MEAN = "mean|average|avg|mittelwert|moyenne|promedio|média"
STATISTICS = {
    "mean": f"{MEAN}|media",
    "rank": "median[ae]?|médiane",
    "spread": r"s\.?d|std\.? ?dev(?:iation)?|stdev|std|standard (?:deviation|error)|sem?|var(?:iance)?|range"
    r"|%? ?(?:cv|rsd) ?%?",
    "extreme": "min(?:imum)?|max(?:imum)?",
    "count": "n|count",
}

# By how much a label changes the odds that its row is data.
PEER, NEUTRAL, ODD, NAMED = 200.0, 1.0, 0.1, 0.01
DOUBT = 0.02
"""A row is in doubt if the chance of a coincidence, times the weight of its label, is less."""
SEARCHED_ROWS = 5_000
"""In a longer table, only a label draws suspicion to a subtotal or a statistic."""


def called(*words: str) -> str:
    """A pattern for a label that is one of these words, as "Mean:" and "SD (mg)" are."""
    return rf"(?i)^\s*(?:grand )?(?:{'|'.join(words)})[\s:.]*(?:[(\[].*[)\]])?\s*$"


def mentioning(*words: str) -> str:
    """For a short label with one of them in it. "North total" may be a subtotal, and "Total knee" data."""
    return rf"(?i)^.{{0,25}}\b(?:{'|'.join(words)})\b.{{0,25}}$"


SUMMARY = called(TOTAL, WHOLE, *STATISTICS.values())
MENTION = mentioning(TOTAL, WHOLE, MEAN)


class Suspects:
    """Some `rows` of a table, which the methods count from 0. `numeric` are the columns to compare."""

    def __init__(self, survey: Survey, rows: Indices) -> None:
        self.survey, self.rows = survey, rows
        self.labels = {each: gathered(survey.raw.columns[each], rows) for each in survey.label_columns}
        self.numeric = survey.measures or [each for each in survey.columns[1:] if survey.usual(each).numeric]

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def values(self) -> Values:
        values = np.empty((len(self), len(self.numeric)), order="F")
        for index, column in enumerate(self.numeric):
            values[:, index] = self.survey.numbers(column).to_numpy()[self.rows]
        return values

    def marked(self, pattern: str) -> Mask:
        marked = np.zeros(len(self), bool)
        for labels in self.labels.values():
            marked |= matches(labels, pattern)
        return marked

    def label(self, row: int, column: int) -> str:
        return self.survey.cell(int(self.rows[row]), column)

    def says(self, row: int, pattern: str) -> bool:
        return any(re.search(pattern, self.label(row, column)) for column in self.labels)

    def kinds(self, row: int) -> set[str]:
        """The kinds of statistic that a row's labels name."""
        kinds = {kind for kind, words in STATISTICS.items() if self.says(row, called(words))}
        return kinds or ({"mean"} if self.says(row, mentioning(MEAN)) else set())

    def weight(self, row: int) -> float:
        """Whether a row is labelled like its peers, by a name of any kind, oddly, or as a summary."""
        weights = []
        for column, labels in self.labels.items():
            cell, usual = self.label(row, column), self.survey.usual(column)
            is_single = usual.counts[folded(cell)] < 2
            if not cell:
                weights += [ODD] if column == self.survey.raw.lead and is_filled(labels).mean() > 0.6 else []
            elif skeleton(cell) == usual.pattern:
                weights += [] if usual.recurs else [PEER]
            elif re.search(SUMMARY, cell) or re.search(MENTION, cell):
                weights.append(NAMED if is_single else NEUTRAL)
            elif usual.breaks_pattern(cell) and (is_single or not usual.recurs):
                weights.append(ODD)
            elif not usual.recurs:
                weights.append(NEUTRAL)
        # A running number goes on through a row of totals, so the most telling label counts.
        return min(weights, default=NEUTRAL)
