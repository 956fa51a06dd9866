"""Rows that are no records: a header said again or said twice over, comments, and notes below a table.

A row is left out only if nothing in it looks like data. One that is part note and part record is refused.
"""

import re
from dataclasses import dataclass

import numpy as np
import polars as pl

from bayesreport.data import numerals
from bayesreport.data.raw import Indices, is_filled, matches
from bayesreport.data.spelling import fault, folded, tidy
from bayesreport.data.survey import Survey
from bayesreport.text.outcome_words import is_outcome_word

_COMMENT = r"^\s*(?:#|//)"
# A comment sign, a footnote's sign, "Source:", or a remark in brackets.
_MARKED = r"^\s*(?:#|//|[*†‡¹²³©※]|[^\W\d][^:：\d]{0,30}[:：](?:\s|$|[^\d/\\])|[(\[].*[)\]]\s*$)"
_PROSE = r"[^\W\d]{2}.*\s.*[^\W\d]{2}|[\u3040-\u9fff]{6}"
_RULE = r"^[\s:+|]*[-=_─]{2}[-=_─\s:+|]*$"
_NUMBER_LIKE = r"[-+<>≤≥~]*\s*[.,]?\d"
_HEADER_ROWS = 3
_FOOT_ROWS = 40


@dataclass(frozen=True)
class Asides:
    headers: Indices
    notes: Indices


def find_asides(survey: Survey, declared: bool | None) -> Asides:
    """`declared` is the key `notes`."""
    if declared is False or survey.raw.typed:
        return Asides(np.empty(0, np.intp), np.empty(0, np.intp))
    headers = {*_repeated_headers(survey)}
    notes = {*_rules(survey), *_lone_remarks(survey), *_comments(survey, declared)} - headers
    top = next((row for row in range(len(survey.raw)) if row not in notes), 0)
    for row in range(top, min(top + _HEADER_ROWS, len(survey.raw) - 1)):
        if row not in headers and not _continues_header(survey, row):
            break
        headers.add(row)
    notes.update(_foot(survey, notes | headers, declared))
    return Asides(np.array(sorted(headers), np.intp), np.array(sorted(notes - headers), np.intp))


def _repeated_headers(survey: Survey) -> list[int]:
    """The header again, as where files were joined or pages printed."""
    raw = survey.raw
    names = {
        column: folded(raw.header.names[column]) for column in survey.columns if raw.header.names[column]
    }
    # Alone, a column called "cracked" may well hold that label.
    if all(map(numerals.is_number, names.values())) or (len(names) == 1 and not survey.usual(*names).numeric):
        return []
    rows, spellings = np.arange(len(raw)), [raw.header.names[column].lower() for column in names]
    for column in list(names)[:4]:
        if raw.columns[column].dtype == pl.String and len(rows):
            cells = raw.columns[column].gather(rows).str.strip_chars(' \t\ufeff"').str.to_lowercase()
            rows = rows[cells.is_in(spellings).fill_null(False).to_numpy()]
        elif not numerals.is_number(names[column]):
            return []
    if 2 * len(rows) > len(raw):
        return []
    repeats = []
    for row in rows.tolist():
        found = {column: folded(tidy(raw.cell(row, column)).strip('"')) for column in names}
        if found == names:
            repeats.append(row)
        elif sorted(found.values()) == sorted(names.values()):
            message = "the header stands here again with its columns in another order; give them one order"
            raise raw.refusal(row, raw.lead, message)
    return repeats


def _rules(survey: Survey) -> list[int]:
    """Ruled lines, as databases and Markdown draw them."""
    raw = survey.raw
    rows = np.flatnonzero(matches(raw.columns[raw.lead], _RULE))
    for column in survey.columns if len(rows) else ():
        cells = raw.columns[column].gather(rows)
        rows = rows[matches(cells, _RULE) | ~is_filled(cells)]
    return [row for row in rows.tolist() if sum(map(len, survey.row(row).values())) > 4]


def _lone_remarks(survey: Survey) -> list[int]:
    """Rows with nothing but some words, unlike any label, in a table whose records fill several cells."""
    raw, found = survey.raw, list[int]()
    if len(raw.columns) - raw.lead < 2:
        return found
    grouping = [column for column in survey.named if survey.measures and column not in survey.measures]
    for column in {raw.lead, *grouping}:
        if raw.columns[column].dtype != pl.String:
            continue
        rows = np.arange(len(raw))
        for other in survey.columns:
            if other != column and len(rows):
                rows = rows[~is_filled(raw.columns[other].gather(rows))]
        if not len(rows) or len(rows) == len(raw):
            continue
        cells = raw.columns[column].gather(rows)
        records = raw.columns[column].clone().scatter(rows, None).drop_nulls()
        remark = matches(cells, _MARKED) & ~matches(records.head(1_000), _MARKED).all()
        # In the column that is analysed, a few words may be a value, such as "below the limit".
        is_analysed = column in survey.measures or (
            column in survey.named and not survey.measures and survey.usual(column).recurs
        )
        if not is_analysed:
            remark |= _unlike(survey, column, rows, records)
        remark &= ~cells.is_in(records.unique().implode()).fill_null(True).to_numpy()
        found += [row for row in rows[remark].tolist() if not fault(tidy(raw.cell(row, column)))]
    return found


def _unlike(survey: Survey, column: int, rows: Indices, records: pl.Series) -> np.ndarray:
    """Whether each cell is wordier than the labels of all records, or a word among numbered ones."""
    cells = survey.raw.columns[column].gather(rows)
    words = (part.str.count_matches(r"\S+").fill_null(0).to_numpy() for part in (cells, records))
    sizes = (part.str.len_chars().fill_null(0).to_numpy() for part in (cells, records))
    unlike = (next(words) > next(words).max(initial=0)) | (next(sizes) > 2 * next(sizes).max(initial=0) + 2)
    unnumbered = ~matches(cells, r"\d")
    if matches(records, r"\d").all():
        unlike |= unnumbered
    if survey.raw.widths is not None and survey.measures:
        unlike |= unnumbered & (survey.raw.widths[rows] == 1)
    return np.asarray(unlike & matches(cells, r"[^\W\d]{2}"))


def _comments(survey: Survey, declared: bool | None) -> list[int]:
    """Lines that start with a comment sign. Their commas may have spread them over several cells."""
    raw = survey.raw
    cells = raw.columns[raw.lead]
    rows = np.flatnonzero(matches(cells, _COMMENT))
    if not len(rows) or not (plain := len(raw) - len(rows)):
        return []
    found = []
    for row in rows.tolist():
        first = tidy(cells[row])
        if fault(first) or (re.fullmatch(r"#\d\S*", first) and not survey.usual(raw.lead).numeric):
            continue
        if len(raw.columns) == 1:
            found += [row] if re.match(r"(?:#|//)+ ", first) else []
        elif declared or not _is_whole(survey, row):
            found.append(row)
        elif len(rows) > plain or cells.str.len_chars().median() > 30:  # type: ignore[operator]
            return []  # Names such as #general, or free text.
        else:
            raise _doubt(survey, row, "starts like a comment, but is filled in like a row of data")
    return found


def _is_whole(survey: Survey, row: int) -> bool:
    """Whether the cells after the first are those of a record."""
    cells, widths = survey.row(row), survey.raw.widths
    cells.pop(survey.raw.lead, None)
    if widths is not None and widths[row] < len(survey.raw.header.names):
        return False
    return _has_data(survey, cells) and not _has_misfit(survey, cells)


def _has_data(survey: Survey, cells: dict[int, str]) -> bool:
    """Whether any cell is a number among numbers, a label that other rows have, or an outcome."""
    return any(
        bool(fault(cell))
        or (
            numerals.is_number(cell)
            if survey.usual(column).numeric
            else survey.usual(column).counts[folded(cell)] > 1 or is_outcome_word(cell)
        )
        for column, cell in cells.items()
    )


def _has_misfit(survey: Survey, cells: dict[int, str]) -> bool:
    return any(
        survey.usual(column).numeric and survey.is_value(cell) and not numerals.is_number(cell)
        for column, cell in cells.items()
    )


def _continues_header(survey: Survey, row: int) -> bool:
    """Whether a row holds units or longer names. A first record whose values read "lost" or "<5" does not."""
    cells, lead = survey.row(row), survey.raw.lead
    over_numbers = [cell for column, cell in cells.items() if survey.usual(column).numeric]
    if not _has_misfit(survey, cells) or _has_data(survey, cells):
        return False
    if any(re.match(_NUMBER_LIKE, cell) for cell in over_numbers):
        return False
    if all(re.fullmatch(r"[(\[{].*[)\]}]", cell) for cell in over_numbers):
        return True
    if not survey.measures and any(
        not re.search(_PROSE, cells[each]) for each in survey.named if each in cells
    ):
        return False
    unnamed = lead not in cells or (
        lead not in survey.measures and survey.usual(lead).breaks_pattern(cells[lead])
    )
    differ = len(set(map(folded, over_numbers))) == len(over_numbers) > 1
    return differ or (unnamed and (lead not in cells or not survey.measures or len(over_numbers) > 1))


def _foot(survey: Survey, known: set[int], declared: bool | None) -> list[int]:
    """The notes below the last record."""
    last = len(survey.raw) - 1
    window = range(max(last - _FOOT_ROWS, 1), last + 1)
    gaps = [row for row in window if survey.after_gap(row)]
    # Blank lines that part the records too set nothing apart.
    apart_from = gaps[0] if gaps and len(gaps) < 5 else last + 1
    found = []
    for row in reversed(window):
        if row in known:
            continue
        cells = survey.row(row)
        if not cells or _is_foot_note(survey, row, cells, row >= apart_from):
            found += [row] if cells else []
        elif row >= apart_from and _is_key_and_value(survey, cells) and declared:
            found.append(row)
        else:
            break
    return found


def _is_foot_note(survey: Survey, row: int, cells: dict[int, str], apart: bool) -> bool:
    """`apart` says whether a blank line stands between the row and the table."""
    (column, first), lead = next(iter(cells.items())), survey.raw.lead
    usual, prose = survey.usual(column), bool(re.search(_PROSE, first))
    marks = sum(bool(re.match(_MARKED, label)) for label in usual.counts)
    marked = re.match(_MARKED, first) and 2 * marks <= len(usual.counts) + 1
    if fault(first) or usual.counts[folded(first)] > 1:
        return False
    if len(survey.raw.columns) - lead == 1:
        return bool((marked and re.search(r"\w \w|: ", first)) or (prose and apart and usual.numeric))
    if marked and (len(cells) == 1 or not _is_whole(survey, row)):
        return column not in survey.measures or bool(re.search(r"[^\W\d]{3}", first))
    if _has_data(survey, cells) or (column in survey.measures and re.match(_NUMBER_LIKE, first)):
        return False
    if len(cells) > 1:
        labels = [cells.get(each, "") for each in survey.named if not survey.measures]
        if not prose and any(label.isalpha() for label in labels):
            return False  # "spare, leak" may be a trial.
        out_of_place = prose or survey.usual(lead).breaks_pattern(first)
        short = len(cells) < len(survey.columns)
        return _has_misfit(survey, cells) and apart + out_of_place + short > 1
    if column in survey.named and (column in survey.measures or not survey.measures):
        return (apart and column in survey.measures) if column == lead else prose
    return apart or (prose and column != lead)


def _is_key_and_value(survey: Survey, cells: dict[int, str]) -> bool:
    lead = survey.raw.lead
    return survey.usual(lead).breaks_pattern(cells.get(lead, ""))


def refuse_doubtful_foot(survey: Survey, rows: Indices) -> None:
    """A last row such as "Limit, 12", set apart from numbered records, may be a note or one more record."""
    raw, last = survey.raw, int(rows[-1])
    for row in rows[-5:][::-1].tolist():
        if not _is_key_and_value(survey, survey.row(row)):
            return
        if survey.after_gap(row) and raw.lines[row - 1] - raw.lines[0] == row - 1 and last - row < row:
            raise _doubt(survey, row, "stands apart from the table, and is named unlike its rows")


def _doubt(survey: Survey, row: int, why: str) -> Exception:
    message = f"this row {why}; add `notes: true` to leave it out, or `notes: false` to read it as data"
    return survey.raw.refusal(row, survey.raw.lead, message)
