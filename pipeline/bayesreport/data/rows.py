"""The rows of a table that pass its filter. `contract/rows.py` says what each method gives a plugin."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache

import numpy as np
from numpy.typing import NDArray

from bayesreport.base.errors import InputError, KeyPath, Problem
from bayesreport.contract.rows import BinaryOutcomes
from bayesreport.contract.table_keys import OutcomeKeys, TableSource, listed
from bayesreport.data import limits
from bayesreport.data.columns import Columns
from bayesreport.data.filters import Filter
from bayesreport.data.labels import LabelColumn
from bayesreport.data.raw import Indices
from bayesreport.data.screening.notes import refuse_doubtful_foot
from bayesreport.data.screening.summaries import find_summaries
from bayesreport.data.wide import Widened
from bayesreport.kit.outcomes import classify
from bayesreport.text.lists import joined
from bayesreport.text.messages import Plural, Text, sentences


class SelectedRows:
    def __init__(self, table: Columns, source: TableSource, at: KeyPath) -> None:
        self._table, self._source = table, source
        self._filter = Filter(table, source, at)
        self._equal: set[int] = set()
        self._used = self._without_summaries(self._filter.rows)
        if not len(self._used):
            raise InputError(f"{table.raw.path.name} has no rows here but totals", (*at, "totals"))
        if source.notes is None and not table.raw.typed and len(self._used) > 2:
            refuse_doubtful_foot(table.survey, self._used)
        self._wide = source.wide and Widened(table, self._used, source.wide, (*at, "wide"))
        self._rows = self._wide.first_rows if self._wide else self._used
        self._locate = cache(self._find)
        self._numbers: dict[tuple[tuple[str, ...], bool], NDArray[np.float64]] = {}
        self._labels: dict[tuple[str, bool], LabelColumn] = {}
        self._keeping_na: dict[str, None] = {}

    def _without_summaries(self, rows: Indices) -> Indices:
        table = self._table
        found = table.summaries
        suspects = np.isin(rows, [*found.certain, *found.doubts])
        if suspects.all() and self._filter.by_label:
            return rows  # The filter asks for the totals themselves.
        if not suspects.any() and 2 < len(rows) < len(table.raw):
            found = find_summaries(table.survey, rows, self._source.totals)
        for row in rows[np.isin(rows, list(found.doubts))][:1].tolist():
            advice = "add `totals: true` to leave it out, or `totals: false` to read it as data"
            raise table.raw.refusal(row, table.raw.lead, f"this row {found.doubts[row]}; {advice}")
        self._equal = found.equal - found.certain
        return rows[~np.isin(rows, list(found.certain))] if found.certain else rows

    def __len__(self) -> int:
        return len(self._rows)

    def _find(self, name: str, at: KeyPath) -> tuple[int, Indices]:
        """A column of the file, and its row for each of these rows, or -1 where `wide` found none."""
        return self._wide.locate(name, at) if self._wide else (self._table.find(name, at), self._rows)

    def label_columns(self, most: int) -> list[str]:
        raw, first = self._table.raw, self._rows[: 4 * most]
        return [
            name
            for name, cells in zip(raw.header.names, raw.columns, strict=True)
            if name
            and cells.gather(first).n_unique() <= most
            and 1 < cells.gather(self._rows).n_unique() <= most
        ]

    def numbers(self, columns: Sequence[str], at: KeyPath) -> NDArray[np.float64]:
        return self._read(tuple(columns), at, counts=False)

    def _read(self, names: tuple[str, ...], at: KeyPath, counts: bool) -> NDArray[np.float64]:
        if (names, counts) not in self._numbers:
            values = np.full((len(self), len(names)), np.nan, order="F")
            problems: list[Problem] = []
            for index, name in enumerate(names):
                try:
                    column, rows = self._locate(name, at)
                    present = rows >= 0 if self._wide else slice(None)
                    values[present, index] = self._table.numbers(column, rows[present], counts)
                except InputError as error:
                    problems.extend(error.problems)
            if problems:
                raise InputError(problems)
            values.flags.writeable = False
            self._numbers[names, counts] = values
        return self._numbers[names, counts]

    def counts(self, column: str, at: KeyPath) -> NDArray[np.float64]:
        counts = self._read((column,), at, counts=True)[:, 0]
        if (wrong := (counts < 0) | (np.floor(counts) < counts) | (counts > limits.COUNT)).any():
            row = int(wrong.argmax())
            message = f"must be a whole number, from 0 to the limit of 1e12; got {counts[row]:.15g}"
            raise self.refusal(row, column, f"{at[-1] if at else column} {message}")
        return counts

    def outcomes(self, column: str, keys: OutcomeKeys, at: KeyPath) -> BinaryOutcomes:
        def refusal(row: int, message: str) -> InputError:
            return self.refusal(row, column, f"{message}; or, to leave such rows out, under missing")

        labels = self.labels(column, at, outcome=True)
        try:
            return classify(labels, keys, at[:-1], refusal, column)
        except InputError as error:
            advice = self._table.encoding_advice(*listed(keys.success), *listed(keys.failure))
            raise InputError(
                replace(each, message=each.message + advice) for each in error.problems
            ) from None

    def labels(self, column: str, at: KeyPath, outcome: bool = False) -> LabelColumn:
        if (column, outcome) not in self._labels:
            position, rows = self._locate(column, at)
            labels = self._table.labels(position, rows[rows >= 0], outcome)
            codes = np.full(len(rows), -1)
            codes[rows >= 0] = labels.codes
            codes.flags.writeable = False
            self._labels[column, outcome] = replace(labels, codes=codes)
            if "NA" in labels.names and not self._table.raw.typed:
                self._keeping_na[column] = None
        return self._labels[column, outcome]

    def cells(self, column: str, at: KeyPath) -> list[str | None]:
        position, rows = self._locate(column, at)
        texts = iter(self._table.texts(position, rows[rows >= 0]))
        return [next(texts) if row >= 0 else None for row in rows.tolist()]

    def position(self, row: int, column: str) -> str:
        return self._table.raw.position(*self._place(row, column))

    def refusal(self, row: int, column: str, message: str) -> InputError:
        return InputError([self._table.raw.problem(*self._place(row, column), message)])

    def _place(self, row: int, name: str) -> tuple[int, int]:
        column, rows = self._locate(name, ())
        return int(self._table.raw.lines[rows[row] if rows[row] >= 0 else self._rows[row]]), column

    def account(self, *left_out: Plural | Mapping[str, int]) -> Text:
        raw = self._table.raw
        dropped = list(_counted(left_out))
        skipped = [
            (reason.number, Text(reason, count=reason.number, filter=self._filter.text))
            for reason in self._skipped()
        ]
        used = len(self._used) - (0 if self._wide else sum(number for number, _ in dropped))
        count = len(self._used) + sum(number for number, _ in skipped)
        return sentences(
            Text(
                "The data come from {file}."
                if raw.sheet is None
                else "The data come from sheet “{sheet}” of {file}.",
                file=raw.path.name,
                sheet=raw.sheet,
            ),
            Text("Rows used: {used:count} of {count:count}.", used=used, count=count)
            if used < count
            else Text(
                Plural("Its one row was used.", "All {count:count} rows were used.", count), count=count
            ),
            *(text for number, text in skipped if number),
            None
            if self._source.wide is None
            else Text(
                Plural(
                    "Gathered by {id}, they make {count:count} row.",
                    "Gathered by {id}, they make {count:count} rows.",
                    len(self),
                ),
                id=joined(listed(self._source.wide.id)),
                count=len(self),
            ),
            *(text for number, text in dropped if number),
            *self._remarks(),
        )

    def _skipped(self) -> Iterator[Plural]:
        table = self._table
        unselected = (
            table.summaries.certain.difference(self._filter.rows.tolist()) if table.summaries.certain else ()
        )
        totals = len(self._filter.rows) - len(self._used) + len(unselected)
        outside = len(table.raw) - len(self._used) - totals
        headers, notes = len(table.asides.headers), len(table.asides.notes)
        yield Plural("{count} row is blank.", "{count} rows are blank.", table.raw.blank_rows)
        yield Plural("{count} row is a further header.", "{count} rows are further headers.", headers)
        yield Plural("{count} row is a note.", "{count} rows are notes.", notes)
        yield Plural("{count} row sums up others.", "{count} rows sum up others.", totals)
        yield Plural(
            "{count} row is outside the filter {filter}.",
            "{count} rows are outside the filter {filter}.",
            outside,
        )

    def _remarks(self) -> Iterator[Text]:
        raw = self._table.raw
        if raw.header.rows_above:
            yield Text("What stands above the header on line {line} was skipped.", line=str(raw.header.line))
        for row in sorted(self._equal)[:1]:
            yield Text(
                "Line {line} equals the sum of other rows, and was read as data.", line=str(raw.lines[row])
            )
        for column in self._keeping_na:
            yield Text("In the column “{column}”, NA was read as a name.", column=column)
        yield from raw.remarks


def _counted(left_out: Sequence[Plural | Mapping[str, int]]) -> Iterator[tuple[float, Text]]:
    for given in left_out:
        if isinstance(given, Plural):
            yield given.number, Text(given, count=given.number)
        else:
            for reason, count in given.items():
                yield count, Text("Left out: {count} {reason}.", count=count, reason=reason)
