"""When two pieces of text are the same name, and which cells hold no value."""

import re
import unicodedata

# A workbook's reader marks cells with characters that XML cannot hold.
STORED = "\x01"
"""Leads a number that the workbook stores as one, so that its point is a decimal point."""
PERCENT = "\x04"
"""Leads a stored number that is shown as a percentage."""
MERGED = "\x02"
"""Leads a copy of the cell above, with which this one is merged."""
UNCALCULATED = "\x03"
"""Stands for a formula with no stored value."""

ONE_COLUMN = "\x1f"
"""The separator of a text file that has none."""

TRUTHS = {"true": 1.0, "false": 0.0}

_INVISIBLE = dict.fromkeys(map(ord, f"{STORED}{PERCENT}{MERGED}\x00\x1a\u200b\u200e\u200f\u2060\ufeff"))
_WHOLE_WITH_ZEROS = re.compile(r"(-?\d+)[.,](?:00?|0{4,})")
_SPREADSHEET_ERROR = re.compile(r"#(?:N/?[ADV]|GETTING_DATA|[^\sa-z]+[!?]|##+)|Err:\d{3}")
_GAPS = frozenset({"", "na", "n/a", "nan", "."})


def tidy(text: str) -> str:
    """Text without stray spaces and invisible characters, and with composed accents."""
    return " ".join(unicodedata.normalize("NFC", text.translate(_INVISIBLE)).split())


def exact(name: str) -> str:
    """What a tidy name is compared by when case matters. Exports write 1 as 1.0, but 1.000 may be 1000."""
    whole = _WHOLE_WITH_ZEROS.fullmatch(name)
    return whole[1] if whole else name


def folded(name: str) -> str:
    """What a tidy name is compared by when case does not matter."""
    return exact(name).casefold()


def is_gap(name: str) -> bool:
    """Whether a tidy cell is missing by default. Sodium and a person called Nan are not."""
    return name.casefold() in _GAPS and name not in ("Na", "Nan")


def fault(name: str) -> str | None:
    """Why a tidy cell is neither a value nor missing, if it is so."""
    if name == UNCALCULATED:
        return "a formula with no stored value; open the workbook in a spreadsheet program and save it again"
    if _SPREADSHEET_ERROR.fullmatch(name):
        return f"the spreadsheet error {name}; correct the cell, or add `missing: ['{name}']` to leave it out"
    return None
