"""What the columns of a table usually hold, against which a single row may look out of place."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cache, cached_property

import polars as pl

from bayesreport.contract.table_keys import TableSource, listed
from bayesreport.data import numerals
from bayesreport.data.raw import RawTable, as_text
from bayesreport.data.spelling import fault, folded, is_gap, tidy
from bayesreport.text.outcome_words import is_outcome_word

PROSE = r"[^\W\d]{2}.*\s.*[^\W\d]{2}|[\u3040-\u9fff]{6}"
NUMBER_LIKE = r"[-+<>≤≥~]*\s*[.,]?\d"

_SAMPLE_ROWS = 300
_FIRST_COLUMNS = 20
_LABEL_COLUMNS = 3


def skeleton(label: str) -> str:
    """What the labels of a series share: "Lot 7" and "Lot 12" are "lot 9", and "Site B" is "site a"."""
    return re.sub(r"(?<![^\W\d])[a-z](?![^\W\d])", "a", re.sub(r"\d+(?:[.,]\d+)*", "9", label.casefold()))


@dataclass(frozen=True)
class Usual:
    """A sample of one column. `pattern` is the skeleton of most of its labels, if they have one."""

    cells: list[str]
    numeric: bool

    @cached_property
    def counts(self) -> Counter[str]:
        return Counter(map(folded, self.cells))

    @cached_property
    def pattern(self) -> str | None:
        common = Counter(map(skeleton, self.counts)).most_common(1)
        return common[0][0] if common and common[0][1] >= max(2, len(self.counts) / 2) else None

    @property
    def recurs(self) -> bool:
        """Whether it holds categories, and not a name for each row."""
        return 2 * len(self.counts) <= len(self.cells)

    @cached_property
    def is_free_text(self) -> bool:
        """Whether it holds sentences, such as prompts, which may start with anything and say anything."""
        words = sorted(len(cell.split()) for cell in self.cells if not cell.startswith(("#", "//")))
        return len(words) > 1 and words[(len(words) - 1) // 2] > 3

    def fits(self, cell: str) -> bool:
        if self.numeric:
            return numerals.is_number(cell)
        return self.counts[folded(cell)] > 1 or is_outcome_word(cell)

    def breaks_pattern(self, cell: str) -> bool:
        """Whether a cell is a word where the others are numbered or lettered."""
        is_word = re.search(r"[^\W\d]", cell) and not re.search(r"\d", cell)
        return bool(self.pattern and is_word and skeleton(cell) != self.pattern)


class Survey:
    """Looks at the columns that a spec names, and at the first few others."""

    def __init__(self, raw: RawTable, source: TableSource) -> None:
        self.raw = raw
        self._decimal: str | None = source.decimal
        self._missing = {folded(tidy(name)) for name in listed(source.missing)}
        self.named = self._positions(source.named_columns())
        self._grouping = self._positions(source.grouping_columns())
        first = range(raw.lead, min(raw.lead + _FIRST_COLUMNS, len(raw.columns)))
        self.columns = sorted({*first, *self.named})
        self.usual = cache(self._usual)

    def _positions(self, names: tuple[str, ...]) -> list[int]:
        keys, header = {folded(tidy(name)) for name in names}, self.raw.header
        spellings = (*enumerate(header.names), *enumerate(header.full_names))
        return sorted({index for index, name in spellings if folded(name) in keys})

    def _usual(self, column: int) -> Usual:
        cells = self.raw.columns[column]
        sample = as_text(cells.gather_every(len(cells) // _SAMPLE_ROWS + 1).drop_nulls())
        values = [cell for cell in map(tidy, sample) if self.is_value(cell)]
        numbers = sum(map(numerals.is_number, values))
        return Usual(values, bool(values) and 2 * numbers >= len(values))

    def is_value(self, cell: str) -> bool:
        return not (is_gap(cell) or fault(cell) or folded(cell) in self._missing)

    @cached_property
    def measures(self) -> list[int]:
        """The named columns whose numbers an analysis takes."""
        return [each for each in self.named if each not in self._grouping and self.usual(each).numeric]

    @cached_property
    def label_columns(self) -> list[int]:
        """Where the name of a row may stand."""
        first = self.columns[:_LABEL_COLUMNS]
        worded = [each for each in self.columns if not self.usual(each).numeric][:_LABEL_COLUMNS]
        places = sorted({*first, *worded, *self.named} - set(self.measures))
        return [each for each in places if not self.usual(each).is_free_text]

    def cell(self, row: int, column: int) -> str:
        return tidy(self.raw.cell(row, column))

    def row(self, row: int) -> dict[int, str]:
        """The tidy cells of a row that are not empty, by column."""
        return {column: cell for column in self.columns if (cell := self.cell(row, column))}

    def has_data(self, cells: dict[int, str]) -> bool:
        """Whether any cell is a number among numbers, a label that other rows have, or an outcome."""
        return any(fault(cell) or self.usual(column).fits(cell) for column, cell in cells.items())

    def has_misfit(self, cells: dict[int, str]) -> bool:
        """Whether any cell is a word among numbers."""
        return any(
            self.usual(column).numeric and self.is_value(cell) and not numerals.is_number(cell)
            for column, cell in cells.items()
        )

    def after_gap(self, row: int) -> bool:
        """Whether a blank line stands above a row."""
        return bool(self.raw.blank_rows and row and self.raw.lines[row] - self.raw.lines[row - 1] > 1)

    def numbers(self, column: int) -> pl.Series:
        """The most probable reading of a column, with null for all that is no number. Nothing is refused."""
        cells, mark = self.raw.columns[column], self._decimal
        if cells.dtype == pl.String and not mark:
            top = cells.head(1_000)
            mark = numerals.mark_shown(top)
            if not mark and len(doubtful := top.filter(numerals.ambiguous(top))):
                mark = "." if "," in doubtful[0] else ","
        return self.raw.numbers(column, mark or ".")
