"""The cells of a table as a page prints them, and which rows of a long one are printed."""

from collections.abc import Iterable
from itertools import pairwise
from typing import Any

from bayesreport.contract.blocks import Column, Table
from bayesreport.text.messages import Plural, Text, say
from bayesreport.text.numbers import pasteable, show


def printed(table: Table, positions: Iterable[int] | None = None) -> list[list[str]]:
    """The rows at these positions, or all of them."""
    rows = table.rows if positions is None else [table.rows[position] for position in positions]
    return [[_cell(raw, column) for raw, column in zip(row, table.columns, strict=True)] for row in rows]


def _cell(raw: Any, column: Column) -> str:
    if getattr(raw, "raw", raw) is None:
        return "–"
    text = show(raw, column.kind, column.uncertainty)
    return text if isinstance(raw, str | Text) and column.kind == "text" else pasteable(text)


def kept(table: Table) -> list[int]:
    """The positions of the rows for paper: those to keep, and then as many from each end."""
    count, chosen = len(table.rows), set(table.keep)
    if count <= table.rows_shown + 3:
        return list(range(count))  # A note on so few rows would save no room.
    for step in range(count):
        if len(chosen) >= table.rows_shown and step >= 2:
            break
        chosen.add(count - 1 - step // 2 if step % 2 else step // 2)
    return sorted(chosen)


def gaps(positions: Iterable[int]) -> dict[int, str]:
    """Each printed row after which others are left out, with the words that say so."""
    counts = {row: after - before - 1 for row, (before, after) in enumerate(pairwise(positions))}
    return {
        row: say(Plural("{count:count} row left out", "{count:count} rows left out", count), count=count)
        for row, count in counts.items()
        if count
    }
