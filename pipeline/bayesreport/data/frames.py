"""Tables whose cells have types already: DataFrames, and columns of Python's values."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, time
from decimal import Decimal
from numbers import Real
from pathlib import Path
from types import NoneType
from typing import Any

import numpy as np
import polars as pl

from bayesreport.base.errors import InputError
from bayesreport.data.header import Header
from bayesreport.data.raw import EMPTY, RawTable, check_size, refusal
from bayesreport.data.spelling import STORED, tidy


@dataclass(frozen=True)
class GivenFrame:
    """A DataFrame from Python, which a spec names as if it were a file."""

    name: str
    digest: str
    frame: pl.DataFrame = field(compare=False, repr=False)

    @classmethod
    def of(cls, name: str, given: object) -> "GivenFrame":
        """The hash is that of its cells as CSV, and so the same whichever library holds them."""
        try:
            frame = frame_of(given)
        except (TypeError, ValueError, ImportError, pl.exceptions.PolarsError) as error:
            raise InputError(f"data[{name!r}]: {error}") from None
        digest = hashlib.sha256()
        check_size(Path(name), *frame.shape)
        for rows in frame.iter_slices(100_000):
            digest.update(rows.select(_plain(cells) for cells in rows).write_csv().encode())
        return cls(name, digest.hexdigest(), frame)


def frame_of(table: Any) -> pl.DataFrame:
    """A DataFrame of pandas, polars or Arrow, or a mapping of names to columns, as one of polars."""
    if isinstance(table, pl.LazyFrame):
        return table.collect()
    if isinstance(table, pl.DataFrame):
        return table
    if hasattr(table, "columns") and hasattr(table, "reset_index"):
        if any(table.index.names) or table.index.dtype.kind not in "iu":
            kept = [name for name in table.index.names if name is not None and name in table.columns]
            table = table.reset_index(drop=len(kept) == table.index.nlevels)
    elif not isinstance(table, Mapping):
        if not hasattr(table, "columns") or not hasattr(table, "__arrow_c_stream__"):
            raise TypeError(f"a table is a DataFrame or a mapping of columns, not {type(table).__name__}")
        return pl.DataFrame(table)
    columns = [_series(values).alias(_name(name)) for name, values in table.items()]
    if len({len(cells) for cells in columns}) > 1:
        raise ValueError("the columns differ in length")
    return pl.DataFrame(columns)


def _name(name: object) -> str:
    return " ".join(map(str, name)).strip() if isinstance(name, tuple) else str(name)


def _series(values: Any) -> pl.Series:
    if isinstance(values, pl.Series):
        return values
    if isinstance(values, str) or not hasattr(values, "__iter__"):
        raise TypeError("each column must be a list of cells")
    if isinstance(dtype := getattr(values, "dtype", None), np.dtype) and dtype.kind in "iuf":
        return pl.Series(
            np.ma.filled(values.astype(float), np.nan) if np.ma.isMA(values) else np.array(values)
        )
    if hasattr(values, "notna"):  # pandas has several kinds of null.
        values = values.astype(object).where(values.notna(), None)
    return column_of(values.tolist() if hasattr(values, "tolist") else list(values))


def table_of(path: Path, frame: pl.DataFrame, lines: Sequence[int] | None = None) -> RawTable:
    """Rows count from 1, unless they stand on `lines` of a file."""
    check_size(path, *frame.shape)
    if frame.is_empty():
        raise refusal(path, 1, 0, EMPTY)
    while nested := [name for name, dtype in frame.schema.items() if dtype == pl.Struct]:
        frame = frame.unnest(nested, separator=".")
    header = Header(1, [tidy(name) for name in frame.columns])
    numbered = np.arange(1, len(frame) + 1) if lines is None else np.array(lines)
    return RawTable(path, header, [_plain(cells) for cells in frame], numbered, typed=True)


def _plain(cells: pl.Series) -> pl.Series:
    """A column of any type, as numbers or as text."""
    dtype = cells.dtype
    if dtype.is_integer() or dtype == pl.String:
        return cells
    if dtype.is_numeric():
        # By way of text, 0.1 in single precision stays 0.1.
        return (cells if dtype == pl.Float64 else cells.cast(pl.String).cast(pl.Float64)).fill_nan(None)
    if dtype == pl.Boolean:
        return cells.cast(pl.String).str.to_uppercase()
    if dtype == pl.Datetime:
        return cells.dt.to_string("%F %T%.f").str.strip_suffix(" 00:00:00")
    if dtype in (pl.Categorical, pl.Enum, pl.Date, pl.Null):
        return cells.cast(pl.String)
    return column_of(cells.to_list()).alias(cells.name)


def column_of(values: Sequence[Any]) -> pl.Series:
    """Python's values as numbers if they all are, and else as text."""
    kinds = set(map(type, values)) - {NoneType}
    if kinds and kinds <= {int, float}:
        numbers = pl.Series("", values, pl.Float64, strict=False).fill_nan(None)
        # Whole numbers of over 15 digits are names, and must keep them all.
        if int not in kinds or (numbers.abs() < 1e15).all():
            return numbers if float in kinds else numbers.cast(pl.Int64)
    return pl.Series("", values if kinds <= {str} else [text_of(value) for value in values], pl.String)


def text_of(value: object) -> str | None:
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, bool | np.bool_):
        return "TRUE" if value else "FALSE"
    if isinstance(value, Real | Decimal):
        return None if value != value else f"{STORED}{str(value).removesuffix('.0')}"
    if isinstance(value, datetime) and value.time() == time():
        return str(value.date())
    return str(value)
