"""Numbers as spreadsheets write them, with either decimal mark and with or without grouped thousands."""

import re
from collections.abc import Iterable

import polars as pl

from bayesreport.data.spelling import PERCENT, STORED

OTHER_MARK = {".": ",", ",": "."}
MARK_NAMES = {".": "point", ",": "comma"}

_AMBIGUOUS = r"^[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}%?$"
_SAMPLE_ROWS = 1_000


def _grouped(mark: str) -> str:
    group = f"[{OTHER_MARK[mark]} '’]"
    # The second form is India's: 12,34,567.
    return rf"(?:[1-9][0-9]{{0,2}}(?:{group}[0-9]{{3}})+|[1-9][0-9]?(?:{group}[0-9]{{2}})+{group}[0-9]{{3}})"


def _pattern(mark: str) -> str:
    digits = rf"(?:(?:[0-9]+|{_grouped(mark)})(?:[{mark}][0-9]*)?|[{mark}][0-9]+)"
    return rf"^[-+]?{digits}(?:[eE][-+]?[0-9]+)?%?$"


_NUMBER = re.compile(f"{_pattern('.')}|{_pattern(',')}")


def is_number(cell: str) -> bool:
    """Whether a tidy cell is a number under either mark."""
    return bool(_NUMBER.match(cell.replace("−", "-").replace(" %", "%")))


def _plain(cells: pl.Series) -> pl.Series:
    """Cells with ordinary digits, minus signs and spaces. Not NFKC throughout, which reads 10² as 102."""
    usual = dict(zip("０１２３４５６７８９．，－％−–\u00a0\u202f\u2009", "0123456789.,-%--   ", strict=True))
    invisible = dict.fromkeys("\x00\x1a\u200b\u200e\u200f\u2060\ufeff", "")
    return cells.str.replace_many(usual | invisible).str.strip_chars().str.replace(" %", "%", literal=True)


def with_point(cells: pl.Series, mark: str) -> pl.Series:
    """Each number written with a decimal point and no grouping; null for other cells."""
    text = pl.first()
    rewritten = text.str.replace_many(dict.fromkeys(f"{OTHER_MARK[mark]} '’", "") | {mark: "."})
    return (
        _plain(cells)
        .to_frame()
        .select(
            pl.when(text.str.contains(f"^[{STORED}{PERCENT}]"))
            .then(text.str.slice(1))
            .when(text.str.contains(_pattern(mark)))
            .then(rewritten)
        )
        .to_series()
    )


def read(cells: pl.Series, mark: str) -> pl.Series:
    """The number in each cell; null where there is no finite one."""
    if cells.dtype != pl.String:
        numbers = cells.cast(pl.Float64)
        return numbers.set(~numbers.is_finite().fill_null(True), None)
    simple = cells if mark == "." else cells.str.replace_many({",": ".", ".": "?"})
    numbers = simple.cast(pl.Float64, strict=False)
    if numbers.null_count() > cells.null_count():
        rest = (numbers.is_null() & cells.is_not_null()).arg_true()
        rest = rest.filter(cells.gather(rest).str.contains(r"\d"))
        written = with_point(cells.gather(rest), mark).str.replace("%", "e-2", literal=True)
        numbers = numbers.scatter(rest, written.cast(pl.Float64, strict=False))
    return numbers.set(~numbers.is_finite().fill_null(True), None)


def ambiguous(cells: pl.Series) -> pl.Series:
    """Whether each cell is like 1,286, which is a number under either mark, but not the same one."""
    return _plain(cells).str.contains(_AMBIGUOUS).fill_null(False)


def mark_shown(cells: pl.Series) -> str | None:
    """The decimal mark of the first cell that is a number under one mark alone."""
    for part in (cells.head(_SAMPLE_ROWS), cells.slice(_SAMPLE_ROWS)):
        text = _plain(part.filter(part.str.contains("[.,．，]")))
        point, comma = (text.str.contains(_pattern(mark)) for mark in ".,")
        if len(settling := (point ^ comma).arg_true()):
            return "." if point[settling[0]] else ","
    return None


def looks_grouped(cells: pl.Series, doubtful: pl.Series, counts: bool) -> bool:
    """Whether cells such as 1.200 are thousands by the look of their column, which shows no decimal mark.

    What writes the zeros of 1.200 as decimals would write 800 as 800.000. And a count has no fraction.
    """
    if counts:
        return not doubtful.str.contains(r"000\s*$").all() or cells.str.contains(r"^\s*[1-9][0-9]*\s*$").any()
    return doubtful.str.contains(r"0\s*$").any() and cells.str.contains(r"^\s*-?[1-9][0-9]{1,2}\s*$").any()


def shows_grouping(cells: pl.Series, mark: str) -> bool:
    """Whether some cell groups its thousands beyond doubt, as 1,234.5 and 1,234,567 do."""
    text = _plain(cells)
    grouped = text.str.contains(_pattern(mark)) & text.str.contains(OTHER_MARK[mark], literal=True)
    return bool((grouped & ~ambiguous(cells)).any())


def mark_of_file(columns: Iterable[pl.Series]) -> str | None:
    """The decimal mark on which the first rows of all columns of numbers agree."""
    marks = set()
    for column in columns:
        cells = column.head(_SAMPLE_ROWS).drop_nulls()
        mark = mark_shown(cells) if cells.dtype == pl.String else None
        if mark and read(cells, mark).null_count() < len(cells) / 2:
            marks.add(mark)
    return marks.pop() if len(marks) == 1 else None
