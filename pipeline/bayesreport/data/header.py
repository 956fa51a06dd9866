"""Finds the row of column names below any title, notes or export details."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, islice, zip_longest
from statistics import median_low

from bayesreport.data import limits
from bayesreport.data.spelling import folded, tidy

Record = tuple[int, list[str]]
"""The line on which a row starts, and its cells."""


@dataclass(frozen=True)
class Header:
    """`found` counts the wanted names in it. `below` holds the first rows under it.

    Under a row of headings that each span some columns, `full_names` are such as "March passed".
    """

    line: int
    names: list[str]
    found: int = 0
    rows_above: int = 0
    below: list[list[str]] = field(default_factory=list)
    full_names: list[str] = field(default_factory=list)

    def cut(self, width: int) -> "Header":
        return replace(self, names=self.names[:width], full_names=self.full_names[:width])


def filled(cells: Iterable[str]) -> int:
    return sum(map(bool, cells))


def find_header(records: Iterable[Record], wanted: Sequence[str]) -> Header | None:
    """The first row with the most of the wanted names; failing that, the first as full as those below."""
    tidied = ((line, [cell and tidy(cell) for cell in cells]) for line, cells in records)
    top = list(islice((record for record in tidied if any(record[1])), limits.HEADER_ROWS))
    if not top:
        return None
    keys = {folded(tidy(name)) for name in wanted}
    found = [len(keys.intersection(map(folded, filter(None, cells)))) for _, cells in top]
    rows, most = [cells for _, cells in top], max(found)
    index = _first_full(rows)
    if most:
        named = _past_title(top, [index for index, count in enumerate(found) if count == most], keys)
        if named <= index or not _are_labels(rows[named], rows[named + 1 :], keys):
            index = named
    header = Header(*top[index], found[index], index, rows[index + 1 :])
    if header.names[0].startswith("#"):  # As NumPy writes a header.
        header = replace(header, full_names=[header.names[0].lstrip("# ")])
    if header.found == len(keys) == sum(folded(name) in keys for name in header.names):
        return header
    lowers = {index, index + 1, *range(1, 6)} & set(range(1, len(top)))
    stacked = (_stacked(top, lower, keys) for lower in sorted(lowers))
    doubled = (each for each in stacked if each.found > most or each.line == header.line)
    return max(doubled, key=lambda each: each.found, default=header)


def _stacked(top: list[Record], lower: int, keys: set[str]) -> Header:
    """A header of two rows. Where the lower name is absent or doubled, a column takes the upper too."""
    higher = top[lower - 2][1] if lower > 1 and filled(top[lower - 2][1]) > 1 else []
    stacks = zip_longest(higher, top[lower - 1][1], top[lower][1], fillvalue="")
    pairs = [(above or ("" if name else highest), name) for highest, above, name in stacks]
    uppers: list[str] = [above for above, _ in pairs]
    spans = list(accumulate(uppers, _spanning))
    full = [
        f"{span} {name}".strip() if name else above for span, (above, name) in zip(spans, pairs, strict=True)
    ]
    uses = Counter(name for _, name in pairs)
    spanning = filled(uppers) > 1
    names = [
        whole if not name or (uses[name] > 1 and spanning) else name
        for whole, (_, name) in zip(full, pairs, strict=True)
    ]
    found = len(keys.intersection(map(folded, names + full)))
    return Header(top[lower][0], names, found, lower - 1, [cells for _, cells in top[lower + 1 :]], full)


def _spanning(left: str, heading: str) -> str:
    return heading or left


def _are_labels(cells: list[str], below: list[list[str]], keys: set[str]) -> bool:
    """Whether the wanted names recur in their own columns, as when a label is given for a column."""
    places = [(index, key) for index, key in enumerate(map(folded, cells)) if key in keys]
    others = [row for row in below if row != cells]
    return all(any(index < len(row) and folded(row[index]) == key for row in others) for index, key in places)


def _past_title(top: list[Record], candidates: list[int], keys: set[str]) -> int:
    """A title or a note may use a column's name too. A wider row after a blank line is then the header."""
    first, *later = candidates
    if not later:
        return first
    (line, cells), (next_line, next_cells) = top[first], top[later[0]]
    after_blank = next_line - line > later[0] - first and next_line - top[later[0] - 1][0] > 1
    places = [[folded(cell) in keys for cell in row].index(True) for row in (cells, next_cells)]
    lone_title = filled(cells) == 1 and places[0] != places[1]
    is_title = filled(next_cells) > filled(cells) and (lone_title or (after_blank and len(later) == 1))
    return later[0] if is_title else first


def _first_full(rows: list[list[str]]) -> int:
    counts = [filled(cells) for cells in rows]
    for index, cells in enumerate(rows[:-1]):
        below = rows[index + 1 :]
        # R and pandas leave the column of row names without a name.
        unnamed_first = not cells[0] and all(row[0] for row in below)
        if counts[index] + unnamed_first >= median_low(counts[index + 1 :]):
            return index
    return counts.index(max(counts))
