"""The cells of a table as data: what the page shows, at full precision."""

import math
from typing import Any

from bayesreport.contract.blocks import Table
from bayesreport.contract.values import plain
from bayesreport.text.numbers import Value


def exported_rows(table: Table) -> list[list[Any]]:
    kinds = [column.kind for column in table.columns]
    rows: list[list[Any]] = plain(table.rows)
    for given, row in zip(table.rows, rows, strict=True):
        for index, cell in enumerate(given):
            if (cell.kind if type(cell) is Value else kinds[index]) == "log10":
                row[index] = _power_of_ten(row[index])
    return rows


def _power_of_ten(logarithm: Any) -> Any:
    """The number itself, since that is what its heading names. One that no float can hold is text."""
    if isinstance(logarithm, list):
        return [_power_of_ten(item) for item in logarithm]
    if not isinstance(logarithm, int | float):
        return logarithm
    if abs(logarithm) < 300 or math.isinf(logarithm):
        return 10.0**logarithm
    exponent = math.floor(logarithm)
    return f"{10 ** (logarithm - exponent):.10f}e{exponent:+d}"
