"""JSON Lines: one object on each line. The keys of an inner object are named with a dot, as in `score.f1`."""

import io
import json
from collections.abc import Iterator
from typing import Any

import polars as pl

from bayesreport.base.decoding import decode
from bayesreport.contract.readers import DataFile
from bayesreport.data.frames import column_of, table_of
from bayesreport.data.raw import RawTable, check_size


def read(file: DataFile) -> RawTable:
    """Python's parser, since that of polars refuses the NaN that Python writes, and names no line."""
    columns: dict[str, list[Any]] = {}
    lines: list[int] = []
    for line, record in _records(file):
        for name, value in record:
            cells = columns.get(name)
            if cells is None:
                cells = columns[name] = []
                check_size(file.path, len(lines) + 1, len(columns))
            if len(cells) != len(lines):
                if len(cells) > len(lines):
                    raise file.refusal(f"the key {name!r} is given twice; keep one", line)
                cells += [None] * (len(lines) - len(cells))
            cells.append(value)
        lines.append(line)
        if len(lines) % 10_000 == 0:
            check_size(file.path, len(lines), len(columns))
    filled = {name: column_of(cells + [None] * (len(lines) - len(cells))) for name, cells in columns.items()}
    return table_of(file.path, pl.DataFrame(filled), lines)


def _records(file: DataFile) -> Iterator[tuple[int, list[tuple[str, Any]]]]:
    text = decode(file.content)
    if text is None:
        raise file.refusal("the file is not text; save it in UTF-8")
    for line, record in _parsed(file, text):
        if not isinstance(record, tuple):
            raise file.refusal('this is not a JSON object, such as {"result": "pass"}; correct it', line)
        yield line, list(_flat(record))


def _parsed(file: DataFile, text: str) -> Iterator[tuple[int, object]]:
    """Objects come as tuples of pairs. Those of one array are numbered, in place of their lines."""
    parse = json.JSONDecoder(object_pairs_hook=tuple).decode
    line = 0
    try:
        if text[:1_000].lstrip().startswith("["):
            yield from enumerate(parse(text), 1)
            return
        for line, written in enumerate(io.StringIO(text, None), 1):
            if written.strip():
                yield line, parse(written)
    except (ValueError, RecursionError) as error:
        why = getattr(error, "msg", "too deep or too long").lower()
        message = f"not valid JSON ({why}); write one whole object on each line, or one array of them"
        raise file.refusal(message, line or getattr(error, "lineno", 1)) from None


def _flat(pairs: tuple[tuple[str, Any], ...], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in pairs:
        if type(value) is tuple:
            yield from _flat(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value
