"""Rows below the header that belong with it: the same names again, or units and longer names."""

import re

import numpy as np
import polars as pl

from bayesreport.data import numerals
from bayesreport.data.screening.survey import NUMBER_LIKE, PROSE, Survey, skeleton
from bayesreport.data.spelling import folded, tidy

_BRACKETED = r"^[(\[{].*[)\]}]$"
_UNIT = r"^(?:%|°.|pp[mb]|[kcdmµn]?(?:[glLmsVAWN]|mol|Pa|Hz)[²³]?(?:/\w+)?)$"


def repeated_headers(survey: Survey) -> list[int]:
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


def continues_header(survey: Survey, row: int) -> bool:
    """Whether a row holds units or longer names. A first record whose values read "lost" or "<5" does not."""
    cells, lead = survey.row(row), survey.raw.lead
    over_numbers = [cell for column, cell in cells.items() if survey.usual(column).numeric]
    if survey.has_data(cells) or skeleton(cells.get(lead, "")) == survey.usual(lead).pattern:
        return False
    unnamed = lead not in cells or (
        lead not in survey.measures and survey.usual(lead).breaks_pattern(cells[lead])
    )
    if not survey.measures:
        # Over labels, only a phrase is a heading: a single word may be one more label.
        headings = [cells[each] for each in survey.named if each in cells and each != lead]
        if not all(re.search(f"{PROSE}|{_BRACKETED}", heading) for heading in headings):
            return False
        if unnamed and headings and len(survey.raw.columns) > 1:
            return True
    if not survey.has_misfit(cells):
        return False
    if any(re.match(NUMBER_LIKE, cell) for cell in over_numbers):
        return False
    if all(re.search(f"{_BRACKETED}|{_UNIT}", cell) for cell in over_numbers):
        return True
    differ = len(set(map(folded, over_numbers))) == len(over_numbers) > 1
    return differ or (unnamed and (lead not in cells or not survey.measures or len(over_numbers) > 1))
