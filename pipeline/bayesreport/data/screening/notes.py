"""Rows that are no records: a header said again or said twice over, comments, and notes below a table.

A row is left out only if nothing in it looks like data. One that is part note and part record is refused.
"""

import re
from dataclasses import dataclass

import numpy as np
import polars as pl

from bayesreport.data.raw import Indices, Mask, is_filled, matches
from bayesreport.data.screening.headers import continues_header, repeated_headers
from bayesreport.data.screening.survey import NUMBER_LIKE, PROSE, Survey
from bayesreport.data.spelling import fault, folded, tidy

_COMMENT = r"^\s*(?:#|//)"
# A comment sign, a footnote's sign, "Source:", or a remark in brackets.
_MARKED = r"^\s*(?:#|//|[*†‡¹²³©※]|[^\W\d][^:：\d]{0,30}[:：](?:\s|$|[^\d/\\])|[(\[].*[)\]]\s*$)"
_RULE = r"^[\s:+|]*[-=_─*~`]{2}[-=_─*~`\s:+|]*$"
_CAPTION = r"[^\d?:：]{3,25}[?:：]$"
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
    headers = {*repeated_headers(survey)}
    notes = {*_rules(survey), *_lone_remarks(survey), *_comments(survey, declared)} - headers
    top = next((row for row in range(len(survey.raw)) if row not in notes), 0)
    for row in range(top, min(top + _HEADER_ROWS, len(survey.raw) - 1)):
        if row not in headers and not continues_header(survey, row):
            break
        headers.add(row)
    notes.update(_foot(survey, notes | headers, declared))
    return Asides(np.array(sorted(headers), np.intp), np.array(sorted(notes - headers), np.intp))


def _rules(survey: Survey) -> list[int]:
    """Ruled lines and fences, as databases and Markdown draw them. A short dash may be a value."""
    raw = survey.raw
    rows = np.flatnonzero(matches(raw.columns[raw.lead], _RULE))
    for column in survey.columns if len(rows) else ():
        cells = raw.columns[column].gather(rows)
        rows = rows[matches(cells, _RULE) | ~is_filled(cells)]
    return [
        row
        for row in rows.tolist()
        if sum(map(len, survey.row(row).values())) > 4 or "```" in raw.cell(row, raw.lead)
    ]


def _lone_remarks(survey: Survey) -> list[int]:
    """Rows with nothing but some words, unlike any label, in a table whose records fill several cells."""
    raw, found = survey.raw, list[int]()
    if len(raw.columns) - raw.lead < 2:
        return found
    grouping = [column for column in survey.named if survey.measures and column not in survey.measures]
    for column in {raw.lead, *grouping}:
        if raw.columns[column].dtype != pl.String or survey.usual(column).is_free_text:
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


def _unlike(survey: Survey, column: int, rows: Indices, records: pl.Series) -> Mask:
    """Whether each cell is wordier than the labels of all records, or a word among numbered ones."""
    cells = survey.raw.columns[column].gather(rows)
    wordier = cells.str.count_matches(r"\S+") > (records.str.count_matches(r"\S+").max() or 0)
    longer = cells.str.len_chars() // 2 - 1 > (records.str.len_chars().max() or 0)
    unlike = (wordier | longer).fill_null(False).to_numpy(writable=True)
    unnumbered = ~matches(cells, r"\d")
    if matches(records, r"\d").all():
        unlike |= unnumbered
    if survey.raw.widths is not None and survey.measures:
        unlike |= unnumbered & (survey.raw.widths[rows] == 1)
    is_stray_date = matches(cells, r"^\s*\d+[-./]\d+[-./]\d+") & ~matches(records, r"\d").any()
    return np.asarray(unlike & matches(cells, r"[^\W\d]{2}") | is_stray_date)


def _comments(survey: Survey, declared: bool | None) -> list[int]:
    """Lines that start with a comment sign. Their commas may have spread them over several cells."""
    raw = survey.raw
    cells = raw.columns[raw.lead]
    rows = np.flatnonzero(matches(cells, _COMMENT))
    plain = len(raw) - len(rows)
    if not len(rows) or not plain or survey.usual(raw.lead).is_free_text:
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
        elif len(rows) > plain:
            return []  # Names such as #general.
        else:
            raise _doubt(survey, row, "starts like a comment, but is filled in like a row of data")
    return found


def _is_whole(survey: Survey, row: int) -> bool:
    """Whether the cells after the first are those of a record."""
    cells, widths = survey.row(row), survey.raw.widths
    cells.pop(survey.raw.lead, None)
    if widths is not None and widths[row] < len(survey.raw.header.names):
        return False
    return survey.has_data(cells) and not survey.has_misfit(cells)


def _foot(survey: Survey, known: set[int], declared: bool | None) -> list[int]:
    """The notes below the last record."""
    last = len(survey.raw) - 1
    window = range(max(last - _FOOT_ROWS, 1), last + 1)
    gaps = [row for row in window if survey.after_gap(row)]
    # Blank lines that part the records too set nothing apart.
    apart_from = gaps[0] if gaps and len(gaps) < 5 else last + 1
    found: list[int] = []
    for row in reversed(window):
        if row in known:
            continue
        cells = survey.row(row)
        is_lone_name = survey.measures and cells.keys() == {survey.raw.lead} - {*survey.measures}
        heads_notes = is_lone_name and (row + 1 in known or row + 1 in found)
        if not cells or heads_notes or _is_foot_note(survey, row, cells, row >= apart_from):
            found += [row] if cells else []
        elif declared and (
            _is_caption(survey, row) or (row >= apart_from and _is_oddly_named(survey, cells))
        ):
            found.append(row)
        else:
            break
    return found


def _is_foot_note(survey: Survey, row: int, cells: dict[int, str], apart: bool) -> bool:
    """`apart` says whether a blank line stands between the row and the table."""
    (column, first), lead = next(iter(cells.items())), survey.raw.lead
    usual, prose = survey.usual(column), bool(re.search(PROSE, first))
    marks = sum(bool(re.match(_MARKED, label)) for label in usual.counts)
    marked = re.match(_MARKED, first) and 2 * marks <= len(usual.counts) + 1
    if fault(first) or usual.counts[folded(first)] > 1:
        return False
    if len(survey.raw.columns) - lead == 1:
        return bool((marked and re.search(r"\w \w|: ", first)) or (prose and apart and usual.numeric))
    if marked and (len(cells) == 1 or not _is_whole(survey, row)):
        return column not in survey.measures or bool(re.search(r"[^\W\d]{3}", first))
    if survey.has_data(cells) or (column in survey.measures and re.match(NUMBER_LIKE, first)):
        return False
    if len(cells) > 1:
        labels = [cells.get(each, "") for each in survey.named if not survey.measures]
        if not prose and any(label.isalpha() for label in labels):
            return False  # "spare, leak" may be a trial.
        out_of_place = prose or survey.usual(lead).breaks_pattern(first)
        short = len(cells) < len(survey.columns)
        return survey.has_misfit(cells) and apart + out_of_place + short > 1
    if column in survey.named and (column in survey.measures or not survey.measures):
        return (apart and column in survey.measures) if column == lead else prose
    return apart or (prose and column != lead)


def _is_oddly_named(survey: Survey, cells: dict[int, str]) -> bool:
    lead = survey.raw.lead
    return survey.usual(lead).breaks_pattern(cells.get(lead, ""))


def _is_caption(survey: Survey, row: int) -> bool:
    """Whether this row alone is led by "Lot size:" or "Retested?", or reads as "Source: ONS, 2024, 12"."""
    raw, lead = survey.raw, survey.raw.lead
    usual, first = survey.usual(lead), survey.cell(row, lead)
    if lead + 1 == len(raw.columns) or lead in survey.measures or usual.is_free_text:
        return False
    is_sentence = raw.cell(row, lead + 1).startswith(" ") and not raw.cell(row - 1, lead + 1).startswith(" ")
    alike = [label for label in usual.cells if re.search("[:：?]", label)]
    return bool(re.match(_CAPTION, first) or (is_sentence and re.match(_MARKED, first))) and len(alike) < 2


def refuse_doubtful_foot(survey: Survey, rows: Indices) -> None:
    """A last row such as "Limit, 12", set apart from numbered records, may be a note or one more record."""
    raw, last = survey.raw, int(rows[-1])
    if last == len(raw) - 1 and _is_caption(survey, last):
        raise _doubt(survey, last, "starts like a note, but is filled in like a row of data")
    for row in rows[-5:][::-1].tolist():
        if not _is_oddly_named(survey, survey.row(row)):
            return
        if survey.after_gap(row) and raw.lines[row - 1] - raw.lines[0] == row - 1 and last - row < row:
            raise _doubt(survey, row, "stands apart from the table, and is named unlike its rows")


def _doubt(survey: Survey, row: int, why: str) -> Exception:
    message = f"this row {why}; add `notes: true` to leave it out, or `notes: false` to read it as data"
    return survey.raw.refusal(row, survey.raw.lead, message)
