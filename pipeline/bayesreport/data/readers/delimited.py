"""Text files with a separator between cells: CSV, TSV and TXT."""

import csv
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial

import numpy as np
import polars as pl

from bayesreport.base.decoding import decode, encoding_of
from bayesreport.base.errors import InputError
from bayesreport.contract.readers import DataFile
from bayesreport.contract.table_keys import TableSource
from bayesreport.data.header import Header, filled, find_header
from bayesreport.data.raw import EMPTY, Mask, RawTable, check_size, filled_rows, gathered, is_filled, matches
from bayesreport.data.readers.splitting import Body, below_line, sampled, split
from bayesreport.data.spelling import ONE_COLUMN
from bayesreport.text.messages import Text

_SEPARATORS = (ONE_COLUMN, ",", ";", "\t", "|", " ")
_SAMPLE_BYTES = 1_000_000


class DelimitedText:
    """A text file, which gives a table once a spec's keys are known."""

    def __init__(self, file: DataFile) -> None:
        self._file = file
        self._decoded = cache(self._decode)
        self._tables: dict[tuple[object, ...], RawTable] = {}

    def __call__(self, source: TableSource) -> RawTable:
        if source.sheet is not None:
            raise InputError(f"{self._file.path.name} is a text file, which has no sheets", ("sheet",))
        data, guessed = self._decoded(source.encoding)
        sample = data[:_SAMPLE_BYTES]
        check_size(self._file.path, 1, max(map(sample.partition(b"\n")[0].count, b",;\t")) + 1)
        declared = re.match(rb'"?sep=([,;\t|])', sample)
        given = source.separator or (declared and declared[1].decode())
        separator, header = self._layout(sample, [given] if given else _SEPARATORS, source.named_columns())
        key = (source.encoding, separator, header.line, *header.names)
        if key not in self._tables:
            table = self._read(data, separator, header)
            if guessed:
                remark = Text("Its text was taken to be in the encoding {name}.", name=guessed)
                table = replace(table, remarks=(remark,), guessed_encoding=guessed)
            self._tables[key] = table
        return self._tables[key]

    def _decode(self, stated: str | None) -> tuple[bytes, str | None]:
        """The text as UTF-8 with one kind of line end, and its code page if that was a guess."""
        raw, name = self._file.content, self._file.path.name
        encoding = stated or encoding_of(raw)
        text = decode(raw, encoding) if encoding else None
        if text is None or encoding is None:
            if stated:
                raise InputError(f"{name} is not in {stated}; name another, or leave this out", ("encoding",))
            message = (
                f"{name} is neither text nor of a kind that a reader knows; if it is text, add `encoding`"
            )
            raise InputError(message, ("file",))
        data = raw if encoding == "ascii" else text.encode(errors="replace")
        if b"\r" in data:
            # Windows doubles the CR when a program writes CR LF to a file in text mode.
            data = data.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        return data, None if stated or encoding.startswith(("ascii", "utf")) else encoding

    def _layout(self, sample: bytes, separators: Sequence[str], wanted: Sequence[str]) -> tuple[str, Header]:
        """The separator that shows the wanted names, and then gives rows as wide as the header."""
        headers = {
            separator: _with_row_names(header, separator, sample)
            for separator in separators
            if (separator.encode() in sample or separator == separators[0])
            and (header := find_header(sampled(sample, separator), wanted))
        }
        if not headers and max(map(len, sample.split(b"\n"))) > csv.field_size_limit():
            raise self._file.refusal(f"a cell is past the limit of {csv.field_size_limit():,} characters")
        if not headers:
            raise self._file.refusal(EMPTY)

        def merit(separator: str) -> tuple[float, ...]:
            header = headers[separator]
            width = len(header.names)
            even = sum(len(cells) == width for cells in header.below) / max(len(header.below), 1)
            if separator == " " and (even < 0.5 or not header.found or "|" in header.names):
                return -1, 0, 0  # Spaces are more often part of a name.
            if separator == ONE_COLUMN:
                return header.found, 0, -header.rows_above, 1
            if width == 1:
                return -1, 0, 0
            return header.found, even, -header.rows_above, filled(header.names) + 1

        best = max(headers, key=merit)
        return best, headers[best]

    def _read(self, data: bytes, separator: str, header: Header) -> RawTable:
        path, width = self._file.path, len(header.names)
        check_size(path, data.count(b"\n"), width)
        body = split(self._file, data, header, separator)
        kept, blank_rows = filled_rows(path, header, body.columns)
        absent = [pl.repeat(None, len(kept), dtype=pl.String, eager=True)] * (width - len(body.columns))
        body = Body(
            [gathered(cells, kept) for cells in body.columns] + absent, body.lines[kept], body.widths[kept]
        )
        return RawTable(
            path,
            header,
            body.columns[:width],
            body.lines,
            blank_rows,
            separator=separator,
            widths=body.widths,
            check_widths=partial(self._check_widths, body, header, separator),
            # R quotes every name, and leaves a missing one bare.
            bare_na_is_missing=_quotes_names(data[:_SAMPLE_BYTES], header) and b'"NA"' not in data,
        )

    def _check_widths(self, body: Body, header: Header, separator: str, rows: Mask) -> Text | None:
        """Refuse rows whose cells may stand in the wrong columns. Remark on those that just end early."""
        width, widths = len(header.names), body.widths
        wrong = np.zeros(len(rows), bool)
        for cells in body.columns[width:]:
            wrong |= is_filled(cells)
        short = rows & (widths <= max(index for index, name in enumerate(header.names) if name))
        if separator == " ":
            wrong |= widths < width
        elif separator == "," and widths[rows].min() <= width < widths[rows].max():
            # Where the last cell is often empty, `1,286,` need not be a harmless trailing comma.
            last = is_filled(body.columns[width - 1])
            if not last[rows].all():
                wrong |= (widths > width) & last
        for cells in body.columns if short.any() else ():
            wrong |= short & matches(
                cells, f"^\\x{ord(separator):02x}"
            )  # Two ditto marks have made one cell.
        if (wrong := wrong & rows).any():
            row = int(wrong.argmax())
            raise self._file.refusal(
                f"the header on line {header.line} has {width} cells, but this row has {widths[row]}; give "
                f"each column a name and each row a cell for it, put a cell that holds {separator!r} in "
                "quotes, or set `separator`",
                int(body.lines[row]),
                min(int(widths[row]), width) + 1,
            )
        return Text("Where a row ends early, its last cells were taken as missing.") if short.any() else None


def _quotes_names(sample: bytes, header: Header) -> bool:
    return below_line(sample, header.line - 1).startswith(b'"')


def _with_row_names(header: Header, separator: str, sample: bytes) -> Header:
    """R's write.table gives each row a name of its own, and that column no cell in the header."""
    rows = header.below
    if not rows or any(len(cells) != len(header.names) + 1 for cells in rows):
        return header
    names = [cells[0] for cells in rows]
    if not any(cells[-1] for cells in rows) or len(set(names)) < len(names):
        return header
    quoted = _quotes_names(sample, header) and below_line(sample, header.line).startswith(b'"')
    # Between commas, a cell too many is more often a decimal comma.
    numbered = separator != "," and all(name.isdecimal() for name in names) and len(names) > 1
    if quoted or (numbered and names == sorted(names, key=lambda name: (len(name), name))):
        return replace(header, names=["", *header.names], full_names=[])
    return header
