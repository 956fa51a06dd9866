"""`{{ row.COLUMN }}`: one row of a `for_each` table, put into a spec."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from bayesreport.base.errors import InputError, KeyPath, Problem

ROW_LOOK_UP = re.compile(r"\{\{\s*row\.([^{}]+?)\s*\}\}")

# These are filled in with the other live values, in one pass, so that a cell is never read as markup.
_LIVE_KEYS = {"title", "subtitle", "summary", "text", "rationale"}


@dataclass(frozen=True)
class Row:
    """The name of a report, and the cells that its spec uses. A missing cell is None."""

    name: str
    cells: Mapping[str, str | None]

    def cell(self, column: str) -> str:
        cell = self.cells.get(column)
        if cell is None:
            raise InputError(f"row {self.name!r} has nothing in column {column!r}")
        return cell


def fill(data: Any, row: Row, problems: list[Problem], at: KeyPath = ()) -> Any:
    """`data` with the row's cells in place of its look-ups."""
    if isinstance(data, dict):
        live = _LIVE_KEYS if not at or (len(at) == 2 and at[0] == "analyses") else ()
        return type(data)(
            (
                fill(key, row, problems, (*at, key)),
                value if key in live else fill(value, row, problems, (*at, key)),
            )
            for key, value in data.items()
        )
    if isinstance(data, list):
        return [fill(item, row, problems, (*at, index)) for index, item in enumerate(data)]
    try:
        return ROW_LOOK_UP.sub(lambda found: row.cell(found[1]), data) if isinstance(data, str) else data
    except InputError as error:
        problems.append(Problem(str(error), at))
        return data


def columns_used(data: Any, at: KeyPath = ()) -> dict[str, KeyPath]:
    """The columns that a spec looks up, each with a key that names it."""
    if isinstance(data, str):
        return dict.fromkeys(ROW_LOOK_UP.findall(data), at)
    used: dict[str, KeyPath] = {}
    for key, value in data.items() if isinstance(data, dict) else enumerate(data or ()):
        used = columns_used(str(key), (*at, key)) | columns_used(value, (*at, key)) | used
    return used
